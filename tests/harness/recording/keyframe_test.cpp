#include "recording/keyframe.hpp"

#include <gmock/gmock.h>

#include "recording/blocks.hpp"
#include "recording/bytes.hpp"
#include "session/run.hpp"

namespace invar2d::test {
namespace {

/// A run of 10 steps that loses momentum in step 3, and its state after 5.
class KeyframeGates : public testing::Test {
 protected:
  KeyframeGates() {
    harness::Session session(spec.scenario, spec.input, {}, {});
    while (session.steps() < 5) {
      session.step();
    }
    session.save(state);
  }

  /// The metric and the step of each check that fails if the run goes on from that keyframe.
  std::vector<std::pair<std::string, std::uint64_t>> failures_after(const std::string& packed) {
    const harness::SessionState resumed = harness::unpack_keyframe({.step = 5, .packed = packed});
    spec.resume = &resumed;
    spec.resume_step = 5;
    std::vector<std::pair<std::string, std::uint64_t>> failures;
    for (const harness::CheckResult& check : offending_checks(harness::run(spec))) {
      failures.emplace_back(check.metric, check.step);
    }
    spec.resume = nullptr;
    return failures;
  }

  harness::RunSpec spec{.scenario = harness::parse_scenario(R"({
    "steps": 10, "bodies": [{"name": "a", "shape": {"circle": 1}, "position": [0, 0]}],
    "script": [{"step": 3, "tamper": {"body": "a", "velocity": [1, 0]}}],
    "checks": [{"metric": "bodies", "equals": 1}]})",
                                                            "tampered")};
  harness::SessionState state;
  const std::vector<std::pair<std::string, std::uint64_t>> of_whole_run{{"residual.momentum", 3},
                                                                        {"residual.energy", 3}};
};

TEST_F(KeyframeGates, AreKeptByNameInAnyOrder) {
  ASSERT_EQ(state.gate.broken.size(), 2U);
  std::swap(state.gate.broken[0], state.gate.broken[1]);
  EXPECT_EQ(failures_after(pack_keyframe(state)), of_whole_run);
}

TEST_F(KeyframeGates, OfTheFirstReleaseAreKnownByTheirPlaces) {
  state.joints.reset();
  state.gate.broken.clear();
  state.gate.checks.resize(1 + 9);
  state.gate.checks[1 + 1] = state.gate.checks[1 + 3] = {.failing = true, .since = 4};
  std::string bytes = harness::unpack(pack_keyframe(state), 1U << 20U);
  bytes.resize(bytes.size() - harness::word_bytes);  // the count of broken gates
  EXPECT_EQ(failures_after(harness::pack(bytes)), of_whole_run);
}

TEST_F(KeyframeGates, ThatThisProgramLacksAreNotPassedOver) {
  state.gate.broken = {{"laws.of.later", 2}};
  EXPECT_THAT([&] { failures_after(pack_keyframe(state)); },
              testing::ThrowsMessage<harness::InputError>(testing::HasSubstr("laws.of.later")));
}

}  // namespace
}  // namespace invar2d::test
