#pragma once

#include <cstdint>
#include <vector>

#include "joints/mechanism.hpp"

namespace invar2d::detail {

/// Sorts the rigid joints of a world into mechanisms.
class Mechanisms {
 public:
  /// After a body or a joint came or went.
  void rebuild(const Context& context);

  /// Null for a body that is not dynamic, or that no rigid joint holds.
  [[nodiscard]] Mechanism* of(std::uint32_t body) {
    return all.empty() || index_[body] == Mechanism::no_link ? nullptr : &all[index_[body]];
  }

  std::vector<Mechanism> all;

 private:
  std::vector<std::uint32_t> index_;
};

}  // namespace invar2d::detail
