#pragma once

#include <cstdint>
#include <invar2d/world.hpp>
#include <span>

#include "scenario/scenario.hpp"

// Changes to a first state that are far too small to see, as a change of rounding would bring.

namespace invar2d::harness {

/// Of a body's radius, speed and spin, and in radians.
inline constexpr double nudge_size = 1e-12;

/// The scenario with nudge `number`, from 1, on all its bodies, those of the script included.
[[nodiscard]] Scenario nudged(Scenario scenario, std::uint64_t number);

/// Draws a scenario's nudge, body by body. Without one it changes nothing.
class Nudger {
 public:
  /// Nudgers of different purposes draw independently.
  Nudger(const Scenario& scenario, std::string_view purpose);

  /// Static bodies stay as they are, and so does the speed of a body at rest.
  void nudge(BodyDef& body);
  /// All bodies of the world but `others`, which are sorted. One that a joint holds keeps its
  /// place. The caller opens the books afterwards.
  void nudge_all_but(std::span<const BodyId> others, World& world);

 private:
  bool active_;
  Random random_;
};

}  // namespace invar2d::harness
