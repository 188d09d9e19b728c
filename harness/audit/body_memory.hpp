#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "audit/track.hpp"

namespace invar2d::harness {

/// What the laws keep of a body from earlier steps.
struct BodyMemory {
  double stored_energy = 0;  ///< its share of what its contacts took lately, and may give back
  double moved_energy = 0;   ///< by its contacts, fading from step to step
  V2 drift;                  ///< from where its velocities have taken it in free flight
  std::optional<double> lowest_potential;
  std::uint32_t free_steps = 0;
  bool is_alone = false;
  bool is_out_on_purpose = false;
};

/// A memory for each state of two steps.
class BodyMemories {
 public:
  /// The last call's `after` must be this one's `before`.
  void turn_to(const TraceStep& before, const TraceStep& after) {
    before_ = before.states.data();
    after_ = after.states.data();
    earlier_.swap(later_);
    later_.assign(after.states.size(), {});
    earlier_.resize(before.states.size());
  }

  [[nodiscard]] BodyMemory recall(const Track& track) const {
    return is_state(track.start) ? earlier_[static_cast<std::size_t>(track.start - before_)]
                                 : BodyMemory{};
  }
  /// What is written for a body that is gone is dropped.
  BodyMemory& next(const Track& track) {
    return is_state(track.end) ? later_[static_cast<std::size_t>(track.end - after_)] : dropped_;
  }

 private:
  static bool is_state(const TraceRow* row) {
    return row != nullptr && row->kind == RowKind::state;
  }

  const TraceRow* before_ = nullptr;
  const TraceRow* after_ = nullptr;
  std::vector<BodyMemory> earlier_;
  std::vector<BodyMemory> later_;
  BodyMemory dropped_;
};

}  // namespace invar2d::harness
