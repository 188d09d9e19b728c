#pragma once

#include <cstdint>

namespace invar2d {

struct ClockDef {
  /// A step lasts `step_numerator` / `step_denominator` seconds.
  std::int64_t step_numerator = 1;
  std::int64_t step_denominator = 60;
  /// The unit of the host's timer.
  std::int64_t ticks_per_second = 1'000'000'000;
  /// In seconds. What a frame takes beyond this is dropped, so that a slow host can catch up.
  double longest_frame = 0.25;
};

/// What a host has to do for one frame.
struct ClockFrame {
  std::int64_t steps = 0;
  /// From 0 to under 1: where to draw between the last two states. See `interpolated`.
  double fraction = 0;
  double dropped_seconds = 0;
};

/// Turns a host's frame times into whole steps. It counts in integers, so it never drifts, and it
/// reads no timer itself. Bad arguments throw `Error`.
class StepClock {
 public:
  explicit StepClock(const ClockDef& def = {});

  /// Takes the time since the last frame.
  ClockFrame advance_ticks(std::int64_t ticks);
  /// Rounds to ticks, and carries the rounding into the next frame.
  ClockFrame advance_seconds(double seconds);

 private:
  ClockDef def_;
  std::int64_t longest_ticks_ = 0;
  // These two count ticks × `step_denominator`.
  std::int64_t step_length_ = 0;
  std::int64_t unspent_ = 0;
  double tick_rounding_ = 0;
};

}  // namespace invar2d
