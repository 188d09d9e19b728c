#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <invar2d/clock.hpp>
#include <invar2d/error.hpp>

#include "math/float_mode.hpp"

namespace invar2d {
namespace {

/// The steps that a frame gives, if `unspent` was left over before it. Its `length` may be off by
/// `rounding`, which is at most a quarter of a step.
///
/// Frames in pace with the steps all end at one point of a step. If that is its very end, the
/// rounding alone would decide, and give 1, 0, 2. So such a frame may take a step a little early,
/// or hold one back. The difference stays in the unspent time, and nothing drifts.
std::int64_t steps_of_frame(std::int64_t unspent, std::int64_t length, std::int64_t rounding,
                            std::int64_t step) {
  const std::int64_t time = unspent + length;
  // The readings of a timer are never off by more than one rounding in all. A constant such as
  // 0.02f is off by more with each frame: 1/1024 lasts it for 2^14 steps, and is too small to see.
  const std::int64_t slack = std::max(rounding, std::min(length, step) / 1024);
  const std::int64_t most = (time + slack) / step;

  const std::int64_t steps_in_frame = (length + step / 2) / step;
  if (steps_in_frame > 0 && std::abs(length - steps_in_frame * step) <= rounding) {
    return std::clamp(steps_in_frame, (time - slack) / step, most);
  }
  const std::int64_t frames_in_step = length > 0 ? (step + length / 2) / length : 0;
  if (std::abs(frames_in_step * length - step) <= frames_in_step * rounding) {
    return most;
  }
  return time / step;
}

}  // namespace

StepClock::StepClock(const ClockDef& def)
    : ticks_per_second_(static_cast<double>(def.ticks_per_second)) {
  const detail::FloatMode mode;
  if (def.step_numerator <= 0 || def.step_denominator <= 0 || def.ticks_per_second <= 0 ||
      !(def.longest_frame > 0)) {
    throw Error("a clock's step, ticks per second and longest frame must be positive");
  }
  const double longest = std::max(1.0, std::round(def.longest_frame * ticks_per_second_));
  if (ticks_per_second_ * static_cast<double>(def.step_numerator) > 0x1p61 ||
      longest * static_cast<double>(def.step_denominator) > 0x1p61) {
    throw Error("a clock's counts must fit 61 bits: use coarser ticks or a shorter longest frame");
  }
  longest_ticks_ = static_cast<std::int64_t>(longest);
  tick_length_ = def.step_denominator;
  step_length_ = def.step_numerator * def.ticks_per_second;
  // A fine unit, so that seconds lose nothing to a coarse tick.
  while (step_length_ < std::int64_t{1} << 30 && longest_ticks_ * tick_length_ < std::int64_t{1}
                                                                                     << 60) {
    tick_length_ *= 2;
    step_length_ *= 2;
  }
}

ClockFrame StepClock::advance(std::int64_t length, std::int64_t rounding, double dropped_seconds) {
  const std::int64_t steps = steps_of_frame(unspent_, length, rounding, step_length_);
  unspent_ += length - steps * step_length_;
  const double fraction = static_cast<double>(unspent_) / static_cast<double>(step_length_);
  return {steps, std::clamp(fraction, 0.0, 1 - 0x1p-53), dropped_seconds};
}

ClockFrame StepClock::advance_ticks(std::int64_t ticks) {
  const detail::FloatMode mode;
  if (ticks < 0) {
    throw Error("a frame's time must not be negative");
  }
  const std::int64_t kept = std::min(ticks, longest_ticks_);
  const std::int64_t length = kept * tick_length_;
  // A timer's count is off by less than a tick. A coarser count is one of frames, and exact.
  const bool from_timer = std::min(length, step_length_) / 4 >= tick_length_;
  return advance(length, from_timer ? tick_length_ - 1 : 0,
                 static_cast<double>(ticks - kept) / ticks_per_second_);
}

ClockFrame StepClock::advance_seconds(double seconds) {
  const detail::FloatMode mode;
  if (!(seconds >= 0) || !std::isfinite(seconds)) {
    throw Error("a frame's time must be finite and not negative");
  }
  const double kept = std::min(seconds, static_cast<double>(longest_ticks_) / ticks_per_second_);
  const double exact = kept * (ticks_per_second_ * static_cast<double>(tick_length_)) + carry_;
  const double whole = std::max(0.0, std::round(exact));
  carry_ = exact - whole;
  const auto length = static_cast<std::int64_t>(whole);
  // The carry moves it by up to one unit, and many hosts keep their times in a float.
  return advance(length, std::min(1 + (length >> 22), step_length_ / 4), seconds - kept);
}

}  // namespace invar2d
