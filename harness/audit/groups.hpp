#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "audit/disc_tree.hpp"
#include "audit/step_tracks.hpp"
#include "audit/supports.hpp"

namespace invar2d::harness {

/// Bodies that can have touched in a step. Walls and static bodies connect nothing.
struct Group {
  std::span<const Track> tracks;
  Support support;
  double top_speed = 0;  ///< of any point in it that may push another

  [[nodiscard]] bool is_free_body() const { return tracks.size() == 1 && !support.exists(); }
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

  DiscTree reaches_;
  Supports supports_;
  double fastest_to_sleep_ = 0;  ///< the speed of the fastest body that was seen to fall asleep
  detail::DisjointSets sets_;
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> ends_;
  std::vector<Track> sorted_;
  std::vector<Group> groups_;
};

}  // namespace invar2d::harness
