#include <gtest/gtest.h>

#include <cmath>
#include <invar2d/clock.hpp>
#include <invar2d/error.hpp>
#include <invar2d/random.hpp>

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

constexpr std::int64_t clock_step_rates[] = {24, 30, 50, 60, 90, 120, 144, 240};
constexpr std::int64_t clock_tick_rates[] = {1000, 32'768, 1'000'000, 10'000'000, 1'000'000'000};

/// Frames that last `steps` / `frames` of a step each, where one of the two is 1.
struct FramePace {
  std::int64_t steps = 1;
  std::int64_t frames = 1;

  /// The number of the first frame, from 1, to which `advance` gives other steps; or else 0.
  template <class Advance>
  [[nodiscard]] std::int64_t first_stumble(std::int64_t count, const Advance& advance) const {
    for (std::int64_t frame = 1; frame <= count; ++frame) {
      if (advance(frame).steps != (frame % frames == 0 ? steps : 0)) {
        return frame;
      }
    }
    return 0;
  }
};

constexpr FramePace frame_paces[] = {{1, 1}, {2, 1}, {3, 1}, {5, 1}, {1, 2}, {1, 3}, {1, 7}};

TEST(StepClock, FramesOfDtGiveOneStepEachForADay) {
  StepClock clock;
  EXPECT_EQ(FramePace().first_stumble(std::int64_t{24} * 3600 * 60,
                                      [&](auto) { return clock.advance_seconds(1 / 60.); }),
            0);
  EXPECT_LT(clock.advance_ticks(0).fraction, 1e-8);
}

TEST(StepClock, SecondsInPaceWithTheStepsGiveEvenStepsWhateverTheTick) {
  for (const std::int64_t hertz : clock_step_rates) {
    for (const std::int64_t ticks : {4, 60, 1000, 32'768, 1'000'000'000}) {
      for (const FramePace pace : frame_paces) {
        const double seconds = 1 / static_cast<double>(hertz) * static_cast<double>(pace.steps) /
                               static_cast<double>(pace.frames);
        for (const double given : {seconds, double{static_cast<float>(seconds)}}) {
          StepClock clock({.step_denominator = hertz, .ticks_per_second = ticks});
          EXPECT_EQ(pace.first_stumble(1000, [&](auto) { return clock.advance_seconds(given); }), 0)
              << given << " s at " << hertz << " Hz, with " << ticks << " ticks";
        }
      }
    }
  }
}

TEST(StepClock, AStepNeedNotDivideASecond) {
  StepClock clock({.step_numerator = 1001, .step_denominator = 60'000});
  EXPECT_EQ(
      FramePace().first_stumble(10'000, [&](auto) { return clock.advance_seconds(1001 / 60e3); }),
      0);
}

TEST(StepClock, ATimersReadingsInPaceWithTheStepsGiveEvenSteps) {
  for (const std::int64_t hertz : clock_step_rates) {
    for (const std::int64_t ticks : clock_tick_rates) {
      for (const FramePace pace : frame_paces) {
        const std::int64_t divisor = hertz * pace.frames;
        if (ticks * pace.steps < 4 * divisor) {
          continue;  // so few ticks count as exact
        }
        // The host starts anywhere within a tick.
        for (const std::int64_t start : {std::int64_t{0}, divisor / 2, divisor - 1}) {
          const auto reading = [&](std::int64_t frame) {
            return (start + frame * pace.steps * ticks) / divisor;
          };
          StepClock clock({.step_denominator = hertz, .ticks_per_second = ticks});
          const auto advance = [&](std::int64_t frame) {
            return clock.advance_ticks(reading(frame) - reading(frame - 1));
          };
          EXPECT_EQ(pace.first_stumble(1000, advance), 0)
              << pace.steps << "/" << pace.frames << " at " << hertz << " Hz, " << ticks
              << " ticks";
        }
      }
    }
  }
}

TEST(StepClock, FramesOfDtAreEvenAgainAfterAHitchOfAnyLength) {
  const auto reading = [](std::int64_t frame) { return frame * 1000 / 60; };
  for (std::int64_t hitch = 20; hitch < 70; ++hitch) {
    for (const std::int64_t start : {0, 1, 2}) {
      StepClock clock({.ticks_per_second = 1000});
      clock.advance_ticks(hitch);
      int uneven = 0;
      for (std::int64_t frame = start; frame < start + 100; ++frame) {
        uneven += clock.advance_ticks(reading(frame + 1) - reading(frame)).steps == 1 ? 0 : 1;
      }
      // These two hitches pass for whole steps, and one later frame may have to pay for that.
      EXPECT_LE(uneven, hitch == 33 || hitch == 66 ? 1 : 0) << hitch << " ms";
    }
  }
}

TEST(StepClock, DtInWholeNanosecondsGivesOneStepAFrame) {
  for (const std::int64_t ticks : {16'666'666, 16'666'667}) {
    StepClock clock;
    EXPECT_EQ(FramePace().first_stumble(20'000, [&](auto) { return clock.advance_ticks(ticks); }),
              0);
  }
}

TEST(StepClock, FramesJustOffDtDoNotDrift) {
  // 50,000 frames of 16 ms are 800 s, and of 17 ms 850 s.
  for (const std::int64_t milliseconds : {16, 17}) {
    StepClock clock({.ticks_per_second = 1000});
    std::int64_t steps = 0;
    for (int frame = 0; frame < 50'000; ++frame) {
      steps += clock.advance_ticks(milliseconds).steps;
    }
    steps += clock.advance_ticks(0).steps;
    EXPECT_EQ(steps, milliseconds * 50 * 60);
  }
}

TEST(StepClock, WhatIsDrawnIsWithinATickOfTheTimeThatPassed) {
  StepClock clock({.ticks_per_second = 1000});
  Random random{.seed = 1};
  std::int64_t ticks = 0;
  std::int64_t steps = 0;
  for (int count = 0; count < 20'000; ++count) {
    const std::int64_t length = random.integer(0, 40);
    const ClockFrame frame = clock.advance_ticks(length);
    ticks += length;
    steps += frame.steps;
    ASSERT_TRUE(frame.steps >= 0 && frame.fraction >= 0 && frame.fraction < 1);
    ASSERT_NEAR((static_cast<double>(steps) + frame.fraction) / 60,
                static_cast<double>(ticks) / 1000, 1e-3);
  }
}

TEST(StepClock, FramesOutOfPaceAreCountedExactly) {
  for (const std::int64_t hertz : {75, 144, 250}) {
    StepClock by_frames({.ticks_per_second = hertz});
    StepClock by_seconds({.ticks_per_second = 1000});
    for (std::int64_t frame = 1; frame <= 1000; ++frame) {
      const std::int64_t steps = frame * 60 / hertz - (frame - 1) * 60 / hertz;
      const double fraction = static_cast<double>(frame * 60 % hertz) / static_cast<double>(hertz);
      for (const ClockFrame given : {by_frames.advance_ticks(1),
                                     by_seconds.advance_seconds(1 / static_cast<double>(hertz))}) {
        ASSERT_EQ(given.steps, steps) << "frame " << frame << " at " << hertz << " Hz";
        ASSERT_NEAR(given.fraction, fraction, 1e-9);
      }
    }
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
