#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scenario/placement/footprint.hpp"
#include "scenario/placement/obstacles.hpp"
#include "scenario/placement/place_grid.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {

/// The members of all populations while they are placed, numbered one population after another.
/// They may overlap each other, but one that has been dropped is always inside its region, and
/// clear of listed bodies and tiles.
class Crowd {
 public:
  Crowd(const Scenario& scenario, Obstacles& obstacles);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] const Footprint& operator[](std::uint32_t index) const { return members_[index]; }
  [[nodiscard]] std::uint32_t first_of(std::size_t population) const { return firsts_[population]; }
  /// Whether the scenario leaves the member's angle open.
  [[nodiscard]] bool may_turn(std::uint32_t index) const {
    return !population_at(index).plan->angle;
  }

  /// Tries `first`, then points within a few times `spread` of it, then any point. Both are shares
  /// of the region. False if the member still overlaps another.
  bool drop(std::uint32_t index, double angle, Spot first, Spot spread, Random& random);
  /// As far as the region and the obstacles allow; along them, if not all the way.
  void nudge(std::uint32_t index, Spot step, double turn);

  /// Lets `neighbours` and `drop` see a member that was dropped, or all members where they are now.
  void file(std::uint32_t index) { member_grid_.add(index); }
  void refile_members();
  /// Those that may touch the member, itself included. Lasts until the next call, or `drop`.
  [[nodiscard]] const std::vector<PlaceGrid::Near>& neighbours(std::uint32_t index);

  /// Refuses the member's population.
  [[noreturn]] void give_up(std::uint32_t index) const;
  [[nodiscard]] std::vector<PlacedMember> take_members();

 private:
  [[nodiscard]] const Population& population_at(std::uint32_t index) const;
  /// The centres at which the member, turned as it is, lies inside its region. There may be none.
  [[nodiscard]] std::optional<Extent> room_for(std::uint32_t index) const;
  [[nodiscard]] bool is_free(std::uint32_t index);
  /// Puts the member at a point of the unit square, which stands for its room.
  [[nodiscard]] bool put(std::uint32_t index, Spot share);

  const Scenario& scenario_;
  Obstacles& obstacles_;
  std::optional<Spot> torus_;
  std::vector<Footprint> members_;
  PlaceGrid member_grid_;
  std::vector<std::uint32_t> firsts_{0};  ///< of each population, and then the end
  std::vector<PlaceGrid::Near> near_;
};

}  // namespace invar2d::harness
