#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <invar2d/detail/gate.hpp>
#include <ostream>
#include <string>

// The gate, for GoogleTest. Only this header needs GoogleTest; the library does not.
//
//     EXPECT_THAT(world, invar2d::conserves());
//     EXPECT_TRUE(invar2d::conserves_for(world, 600));

namespace invar2d {

namespace detail {

struct ConservationMatcher {
  using is_gtest_matcher = void;

  ConservationLimits limits;

  bool MatchAndExplain(const World& world, std::ostream* out) const {
    const std::string failures = gate_failures(world, limits);
    if (out != nullptr && !failures.empty()) {
      *out << "which fails:" << failures;
    }
    return failures.empty();
  }
  static void DescribeTo(std::ostream* out) {
    *out << "conserves mass, momentum, angular momentum and energy, and breaks no law";
  }
  static void DescribeNegationTo(std::ostream* out) {
    *out << "fails a conservation gate or a law";
  }
};

}  // namespace detail

/// Matches a world whose books have closed in every step and split since they were opened, and
/// that has broken no law, if it has the laws on.
[[nodiscard]] inline detail::ConservationMatcher conserves(const ConservationLimits& limits = {}) {
  return {limits};
}

/// Steps the world, and stops after the first step whose books do not close, or that breaks a law.
[[nodiscard]] inline testing::AssertionResult conserves_for(World& world, std::uint64_t steps,
                                                            const ConservationLimits& limits = {}) {
  for (std::uint64_t k = 0; k < steps; ++k) {
    world.step();
    if (!detail::within_limits(world.audit(), limits)) {
      return testing::AssertionFailure() << detail::gate_failures(world, world.audit(), limits);
    }
  }
  return testing::AssertionSuccess();
}

/// How GoogleTest shows a world.
inline void PrintTo(const World& world, std::ostream* out) {
  *out << "a world of " << world.dynamic_body_count() << " dynamic bodies after " << world.steps()
       << " steps";
}

}  // namespace invar2d
