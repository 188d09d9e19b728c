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
/// reads no timer itself. Frames of k steps give k steps each, and frames of 1/k step give one in
/// every k, however their times were rounded. Bad arguments throw `Error`.
class StepClock {
 public:
  explicit StepClock(const ClockDef& def = {});

  /// Takes the time since the last frame.
  ClockFrame advance_ticks(std::int64_t ticks);
  /// The same in seconds, which need not be a whole number of ticks.
  ClockFrame advance_seconds(double seconds);

 private:
  ClockFrame advance(std::int64_t length, std::int64_t rounding, double dropped_seconds);

  double ticks_per_second_ = 0;
  std::int64_t longest_ticks_ = 0;
  // These count in a unit that divides both the tick and the step.
  std::int64_t tick_length_ = 0;
  std::int64_t step_length_ = 0;
  std::int64_t unspent_ = 0;  ///< a little outside the step, if one came early or is held back
  double carry_ = 0;          ///< what `advance_seconds` has rounded away
};

}  // namespace invar2d
