#include "harness/audit/made_up_log.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Each test also follows the advice, which must then pass the trace.
class Remedy : public TraceTest {
 protected:
  static std::string advice(const std::string& log, const harness::AuditOptions& options = {}) {
    const std::vector<harness::CheckResult> failures = audit(log, options).failures();
    return failures.empty() ? "passed" : failures.front().note;
  }
};

TEST_F(Remedy, ABounceAsksForTheWalls) {
  const std::string log = logged_steps({{{"ball", 1, 50, -8, 1}}, {{"ball", 1, 50, 6, 1}}});
  EXPECT_THAT(advice(log), HasSubstr("--laws all --size W,H"));
  EXPECT_THAT(advice(log, {.dt = log_dt, .laws = true}), HasSubstr("give --size W,H"));
  EXPECT_EQ(advice(log, on_a_table()), "passed");
}

TEST_F(Remedy, DragGetsItsRate) {
  const std::string log = played({{"ball", 50, 50, 8, 1}}, 5, [](int, LoggedRows& all) {
    all[0].vx /= 1 + 0.4 * log_dt;
    all[0].vy /= 1 + 0.4 * log_dt;
  });
  EXPECT_THAT(advice(log), HasSubstr("--dt T and --damping C"));
  EXPECT_THAT(advice(log, on_a_table()), HasSubstr("--damping 0.4"));
  EXPECT_EQ(advice(log, with_drag(0.4, on_a_table())), "passed");
}

TEST_F(Remedy, AFallGetsItsGravity) {
  const std::string log = played({{"a", 50, 50, 3}, {"b", 20, 20, -1}}, 5,
                                 [](int, LoggedRows& all) { all[0].vy = all[1].vy -= 8 * log_dt; });
  EXPECT_THAT(advice(log, on_a_table()), testing::EndsWith("--gravity 0,-8"));
  EXPECT_EQ(advice(log, under_gravity(on_a_table())), "passed");
}

TEST_F(Remedy, AKickIsTakenForNeitherWallNorDragNorGravity) {
  const std::string log = played({{"a", 50, 50, 3}, {"b", 20, 20, -1}}, 5,
                                 [](int step, LoggedRows& all) { all[0].vx *= step == 3 ? 2 : 1; });
  EXPECT_THAT(advice(log, on_a_table()), testing::AllOf(HasSubstr("jx, jy"), Not(HasSubstr("--"))));
}

TEST_F(Remedy, GravityThatTheImpulsesHoldIsNamed) {
  const std::string log =
      "step,id,mass,x,y,vx,vy,jy,work\n0,a,2,0,0,0,0,,\n1,a,2,0,-1,0,-4,-8,16\n";
  EXPECT_THAT(advice(log, {.gravity = {0, -8}, .dt = 0.5}), HasSubstr("leave out --gravity"));
  EXPECT_EQ(advice(log), "passed");
}

TEST_F(Remedy, ABodyThatComesOrGoesAsksForAnEvent) {
  const Logged ship{"ship", 50, 50};
  const Logged shot{"shot", 20, 20, 8};
  for (const harness::AuditOptions& options : {harness::AuditOptions{}, on_a_table()}) {
    EXPECT_THAT(advice(logged_steps({{ship}, {ship, shot}}), options),
                HasSubstr("spawn in the event"));
    EXPECT_THAT(advice(logged_steps({{ship, shot}, {ship}}), options),
                HasSubstr("remove in the event"));
    Logged event = shot;
    event.event = "spawn";
    EXPECT_EQ(advice(logged_steps({{ship}, {ship, event, shot}}), options), "passed");
  }
}

TEST_F(Remedy, ADeadStopAsksAboutSleep) {
  EXPECT_THAT(advice(plain_header + "0,a,1,0,0,1,0\n1,a,1,0,0,0,0\n"),
              HasSubstr("sleeping column"));
}

TEST_F(Remedy, ASplitWithACollisionAsksForEventRows) {
  const auto half = [](const char* id, double x, double vx, const char* event = "") {
    return Logged{.id = id, .x = x, .y = 50, .vx = vx, .mass = 1, .event = event, .parent = "rock"};
  };
  const LoggedRows before{{"rock", 50, 50, 4}, {.id = "ball", .x = 52, .y = 50, .mass = 1}};
  LoggedRows after{
      half("a", 49.5, 4), half("b", 50.5, 0), {.id = "ball", .x = 52, .y = 50, .vx = 4, .mass = 1}};
  const std::string without_events = logged_steps({before, after});
  after.insert(after.begin(), {{.id = "rock", .x = 50, .y = 50, .vx = 4, .event = "remove"},
                               half("a", 49.5, 4, "spawn"),
                               half("b", 50.5, 4, "spawn")});
  for (const harness::AuditOptions& options : {harness::AuditOptions{}, on_a_table()}) {
    EXPECT_THAT(advice(without_events, options), HasSubstr("event rows would settle it"));
    EXPECT_EQ(advice(logged_steps({before, after}), options), "passed");
  }
}

TEST_F(Remedy, ALeakOfMassIsNotPutDownToACollision) {
  EXPECT_THAT(advice(logged_steps(
                  {{{"rock", 50, 50, 4}},
                   {{.id = "a", .x = 50, .y = 50, .vx = 4, .mass = 1.9, .parent = "rock"}}})),
              Not(HasSubstr(";")));
}

TEST_F(Remedy, AJumpAcrossTheWorldAsksAboutWrapping) {
  const std::string log =
      logged_steps({{{"a", 99.875, 50, 16, 4}}, {{"a", 0.125, 50.0625, 16, 4}}});
  EXPECT_THAT(advice(log), HasSubstr("--wrap"));
  EXPECT_THAT(advice(log, on_a_table()), HasSubstr("--wrap"));
  EXPECT_EQ(advice(log, on_a_torus()), "passed");
}

TEST_F(Remedy, VelocitiesPerStepAreNamed) {
  const std::string log = played({{"a", 20, 50, 0.25}}, 40,
                                 [](int, LoggedRows& all) { all[0].x += 0.25 * (1 - log_dt); });
  EXPECT_THAT(advice(log, on_a_table()), HasSubstr("64 times as far as their velocities say"));
}

}  // namespace
}  // namespace invar2d::test
