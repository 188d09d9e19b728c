#pragma once

#include <array>
#include <optional>
#include <vector>

#include "audit/disc_tree.hpp"
#include "audit/static_bodies.hpp"

namespace invar2d::harness {

/// How a static body moves in a step. It may be logged with a velocity, or only be put in a new
/// place each time.
struct SupportMotion {
  std::array<V2, 3> velocities;  ///< before, after and by its way
  double rim_speed = 0;          ///< from its turning

  [[nodiscard]] double top_speed() const;
  /// The most work that it does by giving this impulse, where `gross` is the sum of its parts.
  [[nodiscard]] double most_work(V2 impulse, double gross) const;
};

/// The walls and static bodies that some bodies can have reached.
struct Support {
  const SupportMotion* fastest = nullptr;  ///< null if none of them moves
  bool has_other = false;                  ///< than `fastest`

  [[nodiscard]] bool exists() const { return fastest != nullptr || has_other; }
  [[nodiscard]] double top_speed() const { return fastest != nullptr ? fastest->top_speed() : 0; }
};

class Supports {
 public:
  /// `walls` is the size of a walled world.
  void place(const StaticBodies& statics, const Surroundings& surroundings,
             std::optional<V2> walls);
  /// Adds those within `reach`.
  void find(const DiscTree::Disc& reach, Support& support) const;

 private:
  void place_listed(const StaticBodies& statics, const Surroundings& surroundings);

  std::optional<V2> walls_;
  DiscTree standing_;
  std::size_t revision_ = 0;
  DiscTree listed_;
  std::vector<SupportMotion> motions_;  ///< by the owners in `listed_`
};

}  // namespace invar2d::harness
