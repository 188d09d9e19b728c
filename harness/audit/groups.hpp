#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "audit/disc_tree.hpp"
#include "audit/static_bodies.hpp"
#include "audit/step_tracks.hpp"

namespace invar2d::harness {

/// Bodies that can have touched in a step. Walls and static bodies connect nothing.
struct Group {
  std::span<const Track> tracks;
  bool is_supported = false;  ///< it can have reached a wall, a static body or a sleeper
  double support_speed = 0;   ///< of the fastest point of those

  [[nodiscard]] bool is_free_body() const { return tracks.size() == 1 && !is_supported; }
};

/// Finds the groups of each step, and keeps its memory for the next.
class GroupFinder {
 public:
  /// `walls` is the size of a walled world. The groups last until the next call.
  std::span<const Group> find(const StepTracks& step, const StaticBodies& statics,
                              const StepPair& steps, std::optional<V2> walls);
  [[nodiscard]] const Group& group_of(std::uint32_t track) const {
    return groups_[group_of_[track]];
  }

 private:
  void connect(const StepTracks& step, const Surroundings& surroundings);
  void gather(std::span<const Track> tracks);
  void allow_for_sleep(const Surroundings& surroundings);
  void place_statics(const StaticBodies& statics, const Surroundings& surroundings);

  DiscTree reaches_;
  DiscTree statics_;
  bool statics_moved_ = true;  ///< their tree has speeds or bodies that hold for one step only
  detail::DisjointSets sets_;
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> ends_;
  std::vector<Track> sorted_;
  std::vector<Group> groups_;
};

}  // namespace invar2d::harness
