#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Holds a new body to its definition.
void check_declared_mass(Inquiry& inquiry, std::uint32_t body, const BodyDef& def);

/// Holds each body's centroid, inertia and sizes to its outline.
class MassWatch {
 public:
  void check(Inquiry& inquiry, std::uint32_t body);
  /// Those of the sample whose measures are not the ones that passed.
  void check_in_turn(Inquiry& inquiry);

 private:
  std::vector<std::array<double, 4>> passed_;
};

}  // namespace invar2d::detail::laws
