#include <algorithm>
#include <cmath>
#include <invar2d/clock.hpp>
#include <invar2d/error.hpp>

#include "math/float_mode.hpp"

namespace invar2d {

StepClock::StepClock(const ClockDef& def) : def_(def) {
  const detail::FloatMode mode;
  if (def.step_numerator <= 0 || def.step_denominator <= 0 || def.ticks_per_second <= 0 ||
      !(def.longest_frame > 0)) {
    throw Error("a clock's step, ticks per second and longest frame must be positive");
  }
  const auto rate = static_cast<double>(def.ticks_per_second);
  const double longest = std::max(1.0, std::round(def.longest_frame * rate));
  if (rate * static_cast<double>(def.step_numerator) > 0x1p61 ||
      longest * static_cast<double>(def.step_denominator) > 0x1p61) {
    throw Error("a clock's counts must fit 61 bits: use coarser ticks or a shorter longest frame");
  }
  longest_ticks_ = static_cast<std::int64_t>(longest);
  step_length_ = def.step_numerator * def.ticks_per_second;
}

ClockFrame StepClock::advance_ticks(std::int64_t ticks) {
  const detail::FloatMode mode;
  if (ticks < 0) {
    throw Error("a frame's time must not be negative");
  }
  const std::int64_t kept = std::min(ticks, longest_ticks_);
  const std::int64_t time = unspent_ + kept * def_.step_denominator;
  unspent_ = time % step_length_;
  const double fraction = static_cast<double>(unspent_) / static_cast<double>(step_length_);
  return {time / step_length_, std::min(fraction, 1 - 0x1p-53),
          static_cast<double>(ticks - kept) / static_cast<double>(def_.ticks_per_second)};
}

ClockFrame StepClock::advance_seconds(double seconds) {
  const detail::FloatMode mode;
  if (!(seconds >= 0) || !std::isfinite(seconds)) {
    throw Error("a frame's time must be finite and not negative");
  }
  const auto rate = static_cast<double>(def_.ticks_per_second);
  const double kept = std::min(seconds, static_cast<double>(longest_ticks_) / rate);
  const double ticks = kept * rate + tick_rounding_;
  const double whole = std::max(0.0, std::round(ticks));
  tick_rounding_ = ticks - whole;
  ClockFrame frame = advance_ticks(static_cast<std::int64_t>(whole));
  frame.dropped_seconds += seconds - kept;
  return frame;
}

}  // namespace invar2d
