#include <gtest/gtest.h>

#include <cmath>
#include <invar2d/clock.hpp>
#include <invar2d/error.hpp>

namespace invar2d {
namespace {

TEST(StepClock, TenSecondsAreExactly600StepsAtAnyFrameRate) {
  for (const std::int64_t hertz : {24, 30, 59, 60, 75, 144, 165, 240, 1000}) {
    StepClock by_frames({.ticks_per_second = hertz});
    StepClock by_stamps;
    StepClock by_seconds;
    const auto stamp = [&](std::int64_t frame) { return frame * 1'000'000'000 / hertz; };
    std::int64_t frame_steps = 0;
    std::int64_t stamp_steps = 0;
    std::int64_t second_steps = 0;
    for (std::int64_t frame = 0; frame < 10 * hertz; ++frame) {
      frame_steps += by_frames.advance_ticks(1).steps;
      stamp_steps += by_stamps.advance_ticks(stamp(frame + 1) - stamp(frame)).steps;
      second_steps += by_seconds.advance_seconds(1.0 / static_cast<double>(hertz)).steps;
    }
    EXPECT_EQ(frame_steps, 600) << hertz;
    EXPECT_EQ(stamp_steps, 600) << hertz;
    EXPECT_EQ(second_steps, 600) << hertz;
    EXPECT_EQ(by_seconds.advance_ticks(0).fraction, 0) << hertz;
  }
}

TEST(StepClock, TheFractionIsWhatIsLeftOfAStep) {
  StepClock clock({.step_numerator = 2, .step_denominator = 100, .ticks_per_second = 1000});
  EXPECT_EQ(clock.advance_ticks(5).fraction, 0.25);
  const ClockFrame frame = clock.advance_ticks(45);
  EXPECT_EQ(frame.steps, 2);
  EXPECT_EQ(frame.fraction, 0.5);
  EXPECT_EQ(frame.dropped_seconds, 0);
}

TEST(StepClock, ALongFrameIsCappedAndTheRestReported) {
  StepClock clock;
  for (const ClockFrame frame : {clock.advance_ticks(2'000'000'000), clock.advance_seconds(2)}) {
    EXPECT_EQ(frame.steps, 15);
    EXPECT_EQ(frame.dropped_seconds, 1.75);
  }
  EXPECT_EQ(clock.advance_ticks(INT64_MAX).steps, 15);
  EXPECT_EQ(clock.advance_seconds(1e300).steps, 15);
}

TEST(StepClock, BadTimesAreRefused) {
  EXPECT_THROW(StepClock({.step_denominator = 0}), Error);
  EXPECT_THROW(StepClock({.longest_frame = 1e12}), Error);
  EXPECT_THROW(StepClock().advance_ticks(-1), Error);
  EXPECT_THROW(StepClock().advance_seconds(std::nan("")), Error);
}

}  // namespace
}  // namespace invar2d
