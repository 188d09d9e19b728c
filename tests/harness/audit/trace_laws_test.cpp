#include <cmath>

#include "harness/audit/made_up_log.hpp"
#include "io/errors.hpp"
#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class TraceLaws : public TraceTest {
 protected:
  static std::vector<std::string> broken(const std::string& log,
                                         const harness::AuditOptions& options = on_a_table()) {
    return failing(audit(log, options));
  }

  /// "METRIC STEP BODY..." of the best clue.
  static std::string first_failure(const std::string& log,
                                   const harness::AuditOptions& options = on_a_table()) {
    const std::vector<harness::CheckResult> failures = audit(log, options).failures();
    if (failures.empty()) {
      return "none";
    }
    std::string text = fmt::format("{} {}", failures[0].metric, failures[0].step);
    for (const std::string& body : failures[0].bodies) {
      text += " " + body;
    }
    return text;
  }
};

/// It meets the left wall in step 32.
std::string off_the_cushion(double restitution, const LoggedRows& others = {}) {
  LoggedRows bodies{{"ball", 5, 50, -8}};
  bodies.insert(bodies.end(), others.begin(), others.end());
  return played(bodies, 60,
                [&](int step, LoggedRows& all) { all[0].vx *= step == 32 ? -restitution : 1; });
}

TEST_F(TraceLaws, ACushionMayTakeEnergyButGiveNone) {
  EXPECT_EQ(first_failure(off_the_cushion(0.8)), "none");
  EXPECT_EQ(first_failure(off_the_cushion(1)), "none");
  const harness::AuditResult result = audit(off_the_cushion(1.5), on_a_table());
  EXPECT_THAT(failing(result), ElementsAre("residual.energy"));
  // It gains 144 − 64. At stake are half of J v̄ = 40 · 10, and next to nothing for a creep.
  EXPECT_NEAR(check_of(result, "residual.energy").value, 80.0 / 200, 1e-3);
}

TEST_F(TraceLaws, AnElasticTableMayTakeNoEnergy) {
  harness::AuditOptions options = on_a_table();
  options.elastic = true;
  EXPECT_EQ(first_failure(off_the_cushion(1), options), "none");
  EXPECT_EQ(first_failure(off_the_cushion(0.999), options), "residual.energy 32 ball");
}

TEST_F(TraceLaws, NoBystanderChangesAValue) {
  const auto gain = [](const LoggedRows& others) {
    return check_of(audit(off_the_cushion(1.5, others), on_a_table()), "residual.energy").value;
  };
  EXPECT_EQ(gain({{.id = "lorry", .x = 30, .y = 20, .vx = 40, .mass = 1e9}}), gain({}));
}

TEST_F(TraceLaws, OnlyWhatCanHaveReachedAWallMayTurn) {
  const auto turning_at = [](double x) {
    return played({{"ball", x, 50, 0, 8}}, 9,
                  [](int step, LoggedRows& all) { all[0].vy *= step == 5 ? -1 : 1; });
  };
  EXPECT_EQ(first_failure(turning_at(1.1)), "none");
  EXPECT_EQ(first_failure(turning_at(98.9)), "none");
  EXPECT_THAT(broken(turning_at(2)), ElementsAre("residual.momentum"));
  EXPECT_THAT(broken(turning_at(1.1), on_a_torus()), ElementsAre("residual.momentum"));
}

TEST_F(TraceLaws, TwoKicksThatCancelAreFoundApart) {
  const std::string log =
      played({{"a", 20, 50, 8}, {"b", 80, 50, -8}}, 9, [](int step, LoggedRows& all) {
        all[0].vx -= step == 5 ? 1 : 0;
        all[1].vx += step == 5 ? 1 : 0;
      });
  EXPECT_THAT(broken(log, {}), IsEmpty());
  EXPECT_EQ(first_failure(log), "residual.momentum 5 a");
}

TEST_F(TraceLaws, BodiesMeetAcrossASeam) {
  const std::string log = logged_steps(
      {{{"a", 99, 99.5, 4, 4}, {"b", 0.5, 0.75}}, {{"a", 99, 99.5}, {"b", 0.5625, 0.8125, 4, 4}}});
  EXPECT_EQ(first_failure(log, on_a_torus()), "none");
}

TEST_F(TraceLaws, AFreeBodyKeepsItsSpinUnderGravityAndOnATorus) {
  const auto falling = [](double change) {
    return played({{"top", 50, 50, 1, 0, 3}}, 9, [&](int step, LoggedRows& all) {
      all[0].vy -= 8 * log_dt;
      all[0].spin += step == 4 ? change : 0;
    });
  };
  EXPECT_EQ(first_failure(falling(0), under_gravity(on_a_torus())), "none");
  EXPECT_THAT(broken(falling(-1e-6), under_gravity(on_a_torus())),
              ElementsAre("residual.angular_momentum"));
}

TEST_F(TraceLaws, DragOnlyShrinksAndOnlyByItsShare) {
  const auto scaled = [](double factor) {
    return played({{"ball", 50, 50, 8, -3, 2}}, 9, [&](int, LoggedRows& all) {
      all[0].vx *= factor;
      all[0].vy *= factor;
      all[0].spin *= factor;
    });
  };
  for (const harness::AuditOptions& options :
       {with_drag(1, on_a_table()), with_drag(1, {.elastic = true, .dt = log_dt})}) {
    for (const double factor : {1.0, 1 - log_dt, 1 / (1 + log_dt), std::exp(-log_dt)}) {
      EXPECT_THAT(broken(scaled(factor), options), IsEmpty()) << factor;
    }
    EXPECT_THAT(broken(scaled(1 - 1.01 * log_dt), options), testing::Contains("residual.momentum"));
    EXPECT_THAT(broken(scaled(1.0001), options), testing::Contains("residual.momentum"));
  }
}

TEST_F(TraceLaws, ATeleportFailsUnlessItIsAMove) {
  const auto jumping = [](const char* event) {
    return played({{"ship", 20, 20, 8}}, 9, [&](int step, LoggedRows& all) {
      all[0].y += step == 3 ? 6 : 0;
      all[0].event = step == 3 ? event : "";
    });
  };
  const harness::AuditResult result = audit(jumping(""), on_a_table());
  EXPECT_THAT(failing(result), ElementsAre("laws.motion"));
  EXPECT_EQ(check_of(result, "laws.motion").step, 3U);
  EXPECT_DOUBLE_EQ(check_of(result, "laws.motion").value, std::hypot(6, 0.125) - 2 * 0.125);
  EXPECT_THAT(broken(jumping("move")), IsEmpty());
  EXPECT_THAT(broken(jumping("move"), {}), IsEmpty());
  EXPECT_THAT(broken(jumping(""), {}), ElementsAre("residual.angular_momentum"));
}

TEST_F(TraceLaws, AMoveExcusesNoChangeOfVelocity) {
  EXPECT_EQ(first_failure(logged_steps(
                {{{"ship", 20, 20, 8}}, {{.id = "ship", .x = 70, .y = 70, .event = "move"}}})),
            "residual.momentum 1 ship");
}

TEST_F(TraceLaws, AMoveMayLiftABody) {
  const auto lifted = [](const char* event) {
    return logged_steps(
        {{{"a", 5, 5}}, {{.id = "a", .x = 5, .y = 50, .vy = -0.125, .event = event}}});
  };
  EXPECT_THAT(broken(lifted("move"), under_gravity({.dt = log_dt})), IsEmpty());
  EXPECT_THAT(broken(lifted(""), under_gravity({.dt = log_dt})), ElementsAre("residual.energy"));
}

TEST_F(TraceLaws, ACreepOrAStandstillInFreeFlightAddsUp) {
  const auto off_by = [](double speed, double way) {
    return played({{"ball", 20, 50, speed}}, 100, [=](int, LoggedRows& all) { all[0].x += way; });
  };
  EXPECT_THAT(broken(off_by(0, 0.02)), ElementsAre("laws.motion"));
  EXPECT_THAT(broken(off_by(8, -0.125)), ElementsAre("laws.motion"));
  EXPECT_THAT(broken(off_by(8, 0.02)), IsEmpty());
}

TEST_F(TraceLaws, PositionsInWholePixelsDoNotAddUp) {
  const std::string log =
      played({{.id = "ball", .x = 20, .y = 50, .vx = 1, .radius = 4}}, 3000,
             [](int step, LoggedRows& all) { all[0].x = std::round(20 + step * log_dt); });
  EXPECT_THAT(broken(log), IsEmpty());
}

TEST_F(TraceLaws, ABodyThatLeavesFailsOnceItIsWhollyOutside) {
  const std::string log = played({{"ball", 50, 98, 0, 8}}, 40);
  for (const harness::AuditOptions& options : {on_a_table(), on_a_torus()}) {
    EXPECT_THAT(broken(log, options), ElementsAre("laws.tunnelling"));
    EXPECT_EQ(first_failure(log, options), "laws.tunnelling 25 ball");
  }
  EXPECT_EQ(first_failure(played({{"ball", -5, 50}}, 2)), "laws.tunnelling 0 ball");
}

TEST_F(TraceLaws, WhatIsPutOutsideMayStayThereUntilItHasComeIn) {
  const auto visiting = [](int steps) {
    const std::string log = played({{"rock", -5, 50, 64}}, steps);
    return full_header +
           logged_step(0, {{.id = "rock", .x = -5, .y = 50, .vx = 64, .event = "spawn"}}) +
           log.substr(full_header.size());
  };
  EXPECT_EQ(first_failure(visiting(100)), "none");
  EXPECT_EQ(first_failure(visiting(110)), "laws.tunnelling 107 rock");
}

std::string split_on_the_seam(double spin, double x_of_b = 99.5) {
  const auto half = [&](const char* id, double x) {
    return Logged{.id = id,
                  .x = x,
                  .y = 50,
                  .vy = -0.125,
                  .spin = spin,
                  .mass = 1,
                  .inertia = 0.25,
                  .parent = "rock"};
  };
  return logged_steps({{{"rock", 0, 50, 0, 0, 3}}, {half("a", 0.5), half("b", x_of_b)}});
}

TEST_F(TraceLaws, ASplitKeepsItsAngularMomentumOnASeamAndUnderGravity) {
  harness::AuditOptions options = under_gravity(on_a_torus());
  options.quantities = {true, true, true, false};
  EXPECT_EQ(first_failure(split_on_the_seam(6), options), "none");
  EXPECT_EQ(first_failure(split_on_the_seam(5.999), options), "split.angular_momentum 1 rock a b");
  EXPECT_EQ(first_failure(split_on_the_seam(6, 30), options), "laws.motion 1 b");
}

TEST_F(TraceLaws, ASplitAtAWallKeepsItsMassAndSaysWhatWasNotChecked) {
  const auto halves = [](double mass) {
    const auto half = [&](const char* id, double y) {
      return Logged{.id = id, .x = 1, .y = y, .vx = 3, .mass = mass, .parent = "rock"};
    };
    return logged_steps({{{"rock", 1, 50, -4}}, {half("a", 50.5), half("b", 49.5)}});
  };
  const harness::AuditResult result = audit(halves(1), on_a_table());
  EXPECT_TRUE(result.passed);
  EXPECT_THAT(result.notes, testing::Contains(HasSubstr("1 of 1 splits")));
  EXPECT_THAT(broken(halves(0.99)), ElementsAre("residual.mass", "split.mass"));
}

TEST_F(TraceLaws, AStaticBodyExcusesWhatCanHaveReachedIt) {
  const auto bouncing = [](const Logged& peg, bool every_step) {
    return played({{"ball", 45, 50, 8}, peg}, 40, [&](int step, LoggedRows& all) {
      all[0].vx *= step == 24 ? -1 : 1;
      all.resize(every_step ? 2 : 1);
    });
  };
  const Logged peg{.id = "peg", .x = 50, .y = 50, .is_static = true};
  EXPECT_EQ(first_failure(bouncing(peg, true)), "none");
  EXPECT_EQ(first_failure(bouncing(peg, false)), "none");
  EXPECT_EQ(first_failure(bouncing(
                {.id = "peg", .x = 50, .y = 50, .mass = INFINITY, .inertia = INFINITY}, true)),
            "none");
  EXPECT_EQ(first_failure(bouncing({.id = "peg", .x = 50, .y = 50, .mass = 0, .inertia = 0}, true)),
            "none");
  EXPECT_EQ(first_failure(bouncing({.id = "peg", .x = 50, .y = 54, .is_static = true}, true)),
            "residual.momentum 24 ball");
  EXPECT_EQ(first_failure(
                bouncing({.id = "peg", .x = 50, .y = 50, .radius = 0, .is_static = true}, true)),
            "residual.momentum 24 ball");
}

TEST_F(TraceLaws, ABrickThatIsGoneExcusesItsLastStepAlone) {
  const LoggedRows whole{{"ball", 48, 50, 8}, {.id = "brick", .x = 50, .y = 50, .is_static = true}};
  EXPECT_EQ(
      first_failure(logged_steps({whole, whole, {{"ball", 48, 50, -8}}, {{"ball", 48, 50, 8}}})),
      "residual.momentum 3 ball");
}

TEST_F(TraceLaws, APaddleGivesNoMoreThanItsSpeedAllows) {
  const auto struck = [](double speed) {
    return logged_steps(
        {{{"ball", 50, 50}, {.id = "bat", .x = 48, .y = 50, .is_static = true}},
         {{"ball", 50, 50, speed}, {.id = "bat", .x = 48.125, .y = 50, .is_static = true}}});
  };
  EXPECT_EQ(first_failure(struck(16)), "none");
  EXPECT_EQ(first_failure(struck(24)), "residual.energy 1 ball");
}

TEST_F(TraceLaws, ABodyMayTurnStaticAndBeSetFree) {
  const std::string log =
      played({{"arrow", 50, 50, 8}, {"b", 9, 9}}, 9, [](int step, LoggedRows& all) {
        all[0].is_static = step >= 3 && step < 6;
        all[0].vx = step < 3 ? 8 : (step < 6 ? 0 : -2);
      });
  EXPECT_THAT(broken(log), IsEmpty());
  EXPECT_THAT(broken(log, {}), IsEmpty());
}

TEST_F(TraceLaws, AMassThatOverflowsOrVanishesIsNotStatic) {
  const auto turning = [](double mass) {
    return played({{"a", 50, 50}}, 4,
                  [&](int step, LoggedRows& all) { all[0].mass = step < 2 ? 2 : mass; });
  };
  EXPECT_EQ(first_failure(turning(INFINITY)), "finite 2 a");
  EXPECT_EQ(first_failure(turning(0)), "residual.mass 2 a");
}

TEST_F(TraceLaws, ABodyMayStopDeadOnlyAsItFallsAsleep) {
  const auto stopping = [](bool sleeps) {
    return played({{"ball", 50, 50, 1, -1, 1}}, 9, [&](int step, LoggedRows& all) {
      if (step == 4) {
        all[0] = {.id = "ball", .x = all[0].x, .y = all[0].y, .sleeping = sleeps};
      }
    });
  };
  for (const harness::AuditOptions& options :
       {on_a_table(), harness::AuditOptions{.elastic = true}}) {
    EXPECT_EQ(first_failure(stopping(true), options), "none");
    EXPECT_EQ(first_failure(stopping(false), options), "residual.momentum 4 ball");
  }
}

TEST_F(TraceLaws, ASleeperNeedsSomethingToLieOn) {
  const auto asleep_at = [](double y) {
    return played({{.id = "box", .x = 50, .y = y, .sleeping = true}}, 3);
  };
  EXPECT_EQ(first_failure(asleep_at(1), under_gravity(on_a_table())), "none");
  EXPECT_EQ(first_failure(asleep_at(30), under_gravity(on_a_table())), "residual.momentum 1 box");
}

TEST_F(TraceLaws, ASpringsPotentialCountsAndJoinsItsBodies) {
  const auto swinging = [](double stiffness) {
    std::vector<LoggedRows> steps;
    for (int step = 0; step < 100; ++step) {
      const double stretch = std::cos(4 * step * log_dt);
      const double speed = -4 * std::sin(4 * step * log_dt);
      const double potential = stiffness * stretch * stretch;
      steps.push_back(
          {{.id = "a", .x = 70 + stretch, .y = 50, .vx = speed, .potential = potential},
           {.id = "b", .x = 30 - stretch, .y = 50, .vx = -speed, .potential = potential}});
    }
    return logged_steps(steps);
  };
  harness::AuditOptions options = on_a_table();
  options.elastic = true;
  EXPECT_THAT(broken(swinging(16), options), IsEmpty());
  EXPECT_THAT(broken(swinging(16), {.elastic = true}), IsEmpty());
  EXPECT_THAT(broken(swinging(17), options), ElementsAre("residual.energy"));
  EXPECT_THAT(broken(swinging(17), {}), ElementsAre("residual.energy"));
}

TEST_F(TraceLaws, APotentialThatOnlyRepeatsGravitysCountsOnce) {
  const std::string log =
      played({{.id = "a", .x = 5, .y = 5, .vy = 4, .potential = 80}}, 60, [](int, LoggedRows& all) {
        all[0].y -= 4 * log_dt * log_dt;
        all[0].vy -= 8 * log_dt;
        all[0].potential = 16 * all[0].y;
      });
  EXPECT_THAT(broken(log, under_gravity({.elastic = true, .dt = log_dt})), IsEmpty());
}

TEST_F(TraceLaws, APotentialsZeroHidesNothing) {
  const std::string log =
      logged_steps({{{.id = "a", .x = 1, .y = 50, .vx = -8, .potential = 1e9}},
                    {{.id = "a", .x = 1, .y = 50, .vx = 16, .potential = 1e9}}});
  EXPECT_EQ(first_failure(log), "residual.energy 1 a");
}

TEST_F(TraceLaws, ASlowCollisionKeepsItsMomentumUnlessOneBodyDozed) {
  const auto meeting = [](double a, double b) {
    return logged_steps(
        {{{"a", 50, 50, 2}, {"b", 52, 50, 1}}, {{"a", 50, 50, a}, {"b", 52, 50, b}}});
  };
  EXPECT_EQ(first_failure(meeting(1.5, 1.5)), "none");
  EXPECT_EQ(first_failure(meeting(1, 1)), "none");
  EXPECT_THAT(broken(meeting(0.75, 0.75)), ElementsAre("residual.momentum"));
  EXPECT_THAT(broken(meeting(0, 0)), ElementsAre("residual.momentum"));
}

TEST_F(TraceLaws, NeitherANeighbourNorSleepHidesACreep) {
  const auto creep = [](int, LoggedRows& all) {
    for (Logged& body : all) {
      body.y += 0.1;
    }
  };
  EXPECT_THAT(broken(played({{"a", 50, 20}, {"b", 52.2, 20}}, 60, creep)),
              ElementsAre("laws.motion"));
  EXPECT_THAT(broken(played({{.id = "a", .x = 1, .y = 20, .sleeping = true}}, 60, creep)),
              ElementsAre("laws.motion"));
}

TEST_F(TraceLaws, APaddleThatSlidesPastGivesNothing) {
  const auto sliding = [](double speed) {
    const Logged bat{.id = "bat", .x = 48, .y = 50, .vy = 20, .is_static = true};
    return logged_steps({{{"ball", 50, 50, -8}, bat}, {{"ball", 50, 50, speed}, bat}});
  };
  EXPECT_EQ(first_failure(sliding(8)), "none");
  EXPECT_EQ(first_failure(sliding(16)), "residual.energy 1 ball");
}

TEST_F(TraceLaws, ALevelThatIsGivenOnceStandsUntilItIsRemoved) {
  const Logged bat{.id = "bat", .x = 9, .y = 9, .is_static = true};
  Logged peg{.id = "peg", .x = 50, .y = 50, .is_static = true};
  const auto ball = [](double speed) { return Logged{"ball", 48, 50, speed}; };
  std::vector<LoggedRows> steps{
      {ball(8), peg, bat}, {ball(8), bat}, {ball(-8), bat}, {ball(8), bat}, {ball(-8), bat}};
  EXPECT_EQ(first_failure(logged_steps(steps)), "none");
  std::vector<LoggedRows> listed_twice = steps;
  listed_twice[1].push_back(peg);
  EXPECT_EQ(first_failure(logged_steps(listed_twice)), "residual.momentum 3 ball");
  peg.event = "remove";
  steps[3].push_back(peg);
  EXPECT_EQ(first_failure(logged_steps(steps)), "residual.momentum 4 ball");
}

TEST_F(TraceLaws, AnExactBounceUnderGravityIsElastic) {
  // v² + 2 g y is 129 in both rows.
  const auto bounce = [](double speed) {
    return logged_steps({{{"ball", 50, 1.125, 0, -std::sqrt(111.0)}}, {{"ball", 50, 1, 0, speed}}});
  };
  harness::AuditOptions options = under_gravity(on_a_table());
  options.elastic = true;
  EXPECT_EQ(first_failure(bounce(std::sqrt(113.0)), options), "none");
  EXPECT_EQ(first_failure(bounce(std::sqrt(113.1)), options), "residual.energy 1 ball");
}

TEST_F(TraceLaws, ThrustCountsAcrossASeam) {
  const auto thrusting = [](double spin) {
    return fmt::format(
        "step,id,mass,x,y,vx,vy,inertia,spin,radius,jx,jy,jl,work\n"
        "0,ship,2,99.875,50,16,0,1,0,1,,,,\n1,ship,2,0.125,50,16,1,1,{},1,0,2,199.75,1\n",
        spin);
  };
  EXPECT_EQ(first_failure(thrusting(0), on_a_torus()), "none");
  EXPECT_THAT(broken(thrusting(2), on_a_torus()), testing::Contains("residual.angular_momentum"));
}

TEST_F(TraceLaws, ABodyMayWrapOnceItIsOffTheScreen) {
  const std::string log = played({{"rock", 90, 50, 32}}, 60, [](int, LoggedRows& all) {
    all[0].x = all[0].x > 101 ? -1 : all[0].x;
  });
  EXPECT_EQ(first_failure(log, on_a_torus()), "none");
}

TEST_F(TraceLaws, AGroupThatGoesRoundTheTorusHasNoAngularMomentum) {
  LoggedRows ring;
  for (int k = 0; k < 50; ++k) {
    ring.push_back({std::to_string(k), 2.0 * k, 50});
  }
  ring[25].vy = 1;
  LoggedRows after = ring;
  after[25].vy = after[26].vy = 0.5;
  after[25].spin = after[26].spin = -1;
  EXPECT_THAT(broken(logged_steps({ring, after}), on_a_torus()),
              testing::Not(testing::Contains("residual.angular_momentum")));
}

TEST_F(TraceLaws, AFragmentMayKeepItsParentsIdAtTheMoment) {
  const auto halves = [](double mass) {
    const auto half = [&](const char* id, const char* event) {
      return Logged{.id = id, .x = 50, .y = 50, .mass = mass, .event = event, .parent = "p"};
    };
    return logged_steps({{{"p", 50, 50}},
                         {{.id = "p", .x = 50, .y = 50, .event = "remove"},
                          half("p", "spawn"),
                          half("q", "spawn"),
                          half("p", ""),
                          half("q", "")}});
  };
  EXPECT_EQ(first_failure(halves(1)), "none");
  EXPECT_EQ(first_failure(halves(0.9)), "split.mass 1 p q");
}

TEST_F(TraceLaws, ATraceWithNoDynamicBodyDoesNotPass) {
  EXPECT_THAT(refusal(played({{.id = "a", .mass = INFINITY}}, 2)), HasSubstr("nothing to check"));
  EXPECT_THROW(audit(played({{.id = "a", .mass = 0}}, 2), on_a_table()), harness::InputError);
}

TEST_F(TraceLaws, WithoutThemALogsOwnRadiusAndSleepCounterStillLoad) {
  EXPECT_TRUE(
      audit("step,id,mass,x,y,vx,vy,radius,sleeping\n0,ball,1,0,0,0,0,2,0\n0,box,1,0,0,0,0,-1,7\n")
          .passed);
}

TEST_F(TraceLaws, ASoftWallGivesBackWhatItTookAndNoMore) {
  const auto sinking = [](double stiffer) {
    return played({{"ball", 2, 50, -8}}, 40, [&](int, LoggedRows& all) {
      Logged& ball = all[0];
      ball.vx += std::max(0.0, 1 - ball.x) * (ball.vx > 0 ? stiffer : 1) * 600 * log_dt;
    });
  };
  EXPECT_THAT(broken(sinking(1)), IsEmpty());
  EXPECT_THAT(broken(sinking(3)), ElementsAre("residual.energy"));
}

TEST_F(TraceLaws, ACrowdInWhichEveryBodyReachesEveryOtherIsOneGroup) {
  LoggedRows crowd;
  for (int k = 0; k < 20'000; ++k) {
    crowd.push_back({std::to_string(k), 50 + k * 1e-5, 50});
  }
  crowd.front().vx = 8;
  EXPECT_EQ(first_failure(played(
                crowd, 1, [](int, LoggedRows& all) { std::swap(all.front().vx, all.back().vx); })),
            "none");
}

/// Discs and boxes that this engine tosses about, logged as another engine would: with no impulses.
std::string tossed(std::uint64_t seed, double gravity, int kicked_in_step) {
  Random random = Random::stream(seed, "tossed");
  WorldDef def = walled(12, 12, {0, -gravity});
  def.dt = log_dt;
  def.sleep = true;
  World world(def);
  for (int cell = 0; cell < 16; ++cell) {
    const int row = cell / 4;
    BodyDef body = disc(random.between(0.3, 0.9), {1.5 + 3 * (cell % 4), 1.5 + 3 * row});
    body.shape = cell % 2 == 0 ? body.shape : Shape::box(random.between(0.5, 2), 0.8);
    body.velocity = rotated({6, 0}, random.angle());
    body.material.restitution = 0.5;
    body.material.friction = 0.5;
    body.damping = 0.3;
    world.spawn(body);
  }
  std::string log = full_header;
  for (int step = 0; step < 400; ++step) {
    if (const BodyId first = world.bodies().front(); step == kicked_in_step) {
      world.apply_impulse(first, {0, 5 * world.state(first).mass});
    }
    LoggedRows rows;
    for (const BodyId body : world.bodies()) {
      const BodyState now = world.state(body);
      rows.push_back({std::to_string(rows.size()), now.position.x(), now.position.y(),
                      now.velocity.x(), now.velocity.y(), now.spin, now.mass, now.inertia,
                      world.shape(body).radius(), false, now.asleep});
    }
    log += logged_step(step, rows);
    world.step();
  }
  return log;
}

TEST_F(TraceLaws, OurOwnWorldsPassWithoutTheirImpulsesAndFailWithAKick) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const double gravity = seed % 2 == 0 ? 10 : 0;
    const harness::AuditOptions options{.gravity = {0, -gravity},
                                        .dt = log_dt,
                                        .laws = true,
                                        .size = harness::V2{12, 12},
                                        .damping = 0.3};
    EXPECT_EQ(first_failure(tossed(seed, gravity, -1), options), "none") << seed;
    EXPECT_THAT(first_failure(tossed(seed, gravity, 350), options), testing::EndsWith(" 350 0"))
        << seed;
  }
}

}  // namespace
}  // namespace invar2d::test
