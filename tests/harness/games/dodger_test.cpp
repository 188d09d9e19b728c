#include "play.hpp"

namespace invar2d::test {
namespace {

/// The dodger with the given rocks, whose outlines are near their discs, and no spawner. The ship
/// is at (400, 300), facing up.
Play staged_dodger(const std::string& keys, const std::string& bodies = "",
                   std::vector<std::string> sets = {}) {
  sets.insert(sets.begin(), {"game.first_wait=1e6", "game.roughness=0", "game.min_vertices=400",
                             "game.max_vertices=400", "bodies=[" + bodies + "]"});
  return {"dodger", keys, sets};
}

std::string dodger_rock(const std::string& name, const std::string& keys, int radius = 30) {
  return R"({"name": ")" + name + R"(", "group": "rocks", "shape": {"circle": )" +
         std::to_string(radius) +
         R"(}, "mass": 900, "split": {"mode": "arcade", "lossy": true, "generations": 1}, )" +
         keys + "}";
}

std::string ship_set(const std::string& keys) {
  return R"(script=[{"step": 0, "set": {"body": "ship", )" + keys + "}}]";
}

TEST(DodgerShip, StartsAtTheCentreFacingUp) {
  const Play play("dodger", "");
  EXPECT_TRUE(play.shape("ship").is_circle());
  EXPECT_EQ(play.shape("ship").radius(), 16);
  EXPECT_EQ(play.body("ship").mass, 500);
  EXPECT_THAT(play.body("ship").position, IsAt(400, 300, 0));
  EXPECT_EQ(play.body("ship").angle, -std::numbers::pi / 2);
}

TEST(DodgerShip, TurnsThenThrustsThenSlows) {
  for (const double side : {-1.0, 1.0}) {
    Play play = staged_dodger(side < 0 ? "0 +left +thrust\n" : "0 +right +thrust\n");
    const double speed = 300 * game_dt * (1 - 1.8 * game_dt);
    const double turn = side * 3 * game_dt;
    EXPECT_THAT(play.step().body("ship").velocity,
                IsAt(speed * std::sin(turn), -speed * std::cos(turn), 1e-13));
  }
}

TEST(DodgerShip, IsCappedAfterTheDrag) {
  Play play = staged_dodger("", "", {ship_set(R"("velocity": [600, 800])")});
  EXPECT_THAT(play.step().body("ship").velocity, IsAt(0.6 * 420, 0.8 * 420, 1e-12));
  EXPECT_NEAR(play.world().ledger()[Account::drag].energy, 250 * (420.0 * 420 - 1e6), 1e-6);
}

TEST(DodgerShip, WrapsAndRocksDoNot) {
  Play play =
      staged_dodger("", dodger_rock("a", R"("position": [799, 100], "velocity": [120, 0])"),
                    {"game.drag=0", ship_set(R"("position": [799, 1], "velocity": [120, -120])")});
  EXPECT_THAT(play.step().body("ship").position, IsAt(1, 599, 1e-12));
  EXPECT_THAT(play.body("a").position, IsAt(801, 100, 1e-12));
  EXPECT_NEAR(play.world().ledger()[Account::wrap].angular_momentum, 500 * 120 * (800 - 600), 1e-6);
}

TEST(DodgerDamage, CostsTwentyOnceAStepAndThenNothingForOneAndAHalfSeconds) {
  Play play = staged_dodger("", dodger_rock("a", R"("position": [440, 300])") + "," +
                                    dodger_rock("b", R"("position": [360, 300])"));
  EXPECT_EQ(play.value("hp"), 100);
  EXPECT_EQ(play.step().value("hp"), 80);
  EXPECT_EQ(play.steps_until_change("hp"), 90);
  EXPECT_EQ(play.value("hp"), 60);
}

TEST(DodgerDamage, ComesFromTheOutlineAndNotTheDisc) {
  // A square outline has a corner at 30 along +x, and its sides are 21.2 from the centre.
  const auto hp = [](const std::string& position) {
    return staged_dodger("", dodger_rock("a", R"("position": )" + position),
                         {"game.min_vertices=4", "game.max_vertices=4"})
        .step()
        .value("hp");
  };
  EXPECT_EQ(hp("[358, 300]"), 80);
  EXPECT_EQ(hp("[370, 270]"), 100);
}

TEST(DodgerDamage, AtZeroTheWorldStandsStillUntilRestart) {
  Play play = staged_dodger("365 +fire +thrust\n500 -fire -thrust +restart\n",
                            dodger_rock("a", R"("position": [440, 300])") + "," +
                                dodger_rock("b", R"("position": [100, 100], "velocity": [10, 0])"));
  EXPECT_EQ(play.steps_until_change("over"), 1 + 4 * 90);
  const double x = play.body("b").position.x();
  EXPECT_EQ(play.step(139).body("b").position.x(), x);
  EXPECT_EQ(play.value("hp"), 0);
  EXPECT_EQ(play.value("shots"), 0);
  EXPECT_DOUBLE_EQ(play.value("score"), 361 * game_dt);

  EXPECT_EQ(play.step(30).value("over"), 0);
  EXPECT_EQ(play.value("hp"), 100);
  EXPECT_DOUBLE_EQ(play.value("score"), 0.5);
  EXPECT_TRUE(play.group("rocks").empty());
}

TEST(DodgerDamage, ShipAndRockBounceElasticallyAlongTheLineOfCentres) {
  Play play =
      staged_dodger("", dodger_rock("a", R"("position": [370, 260], "velocity": [60, 80])"));
  play.steps_until_change("hp");
  const double ship_share = 2.0 * 900 / 1400;
  const double rock_share = 400.0 / 1400;
  EXPECT_THAT(play.body("ship").velocity, IsAt(60 * ship_share, 80 * ship_share, 1e-10));
  EXPECT_THAT(play.body("a").velocity, IsAt(60 * rock_share, 80 * rock_share, 1e-10));
  EXPECT_EQ(play.body("a").spin, 0);
}

TEST(DodgerGun, FiresAtOnceAndThenEveryNineSteps) {
  Play play = staged_dodger("5 +fire\n24 -fire\n");
  EXPECT_EQ(play.steps_until_change("shots"), 6);
  EXPECT_EQ(play.steps_until_change("shots"), 9);
  EXPECT_EQ(play.steps_until_change("shots"), 9);
  EXPECT_EQ(play.step(60).value("shots"), 3);
}

TEST(DodgerGun, ABulletStartsAheadOfTheMovedShipWithoutItsVelocity) {
  Play play =
      staged_dodger("0 +fire\n1 -fire\n", "", {"game.drag=0", ship_set(R"("velocity": [60, 0])")});
  EXPECT_THAT(play.step().bullet(0), IsAt(401, 300 - 22 - 10, 1e-12));
  EXPECT_THAT(play.step().bullet(0), IsAt(401, 300 - 22 - 20, 1e-12));
  EXPECT_THAT(play.body("ship").velocity, IsAt(60, 0, 0));
}

TEST(DodgerGun, ABulletIsDroppedOffScreen) {
  Play play = staged_dodger("0 +fire\n1 -fire\n", dodger_rock("a", R"("position": [400, -60])"));
  EXPECT_EQ(play.step(27).value("bullets"), 1);
  EXPECT_EQ(play.step().value("bullets"), 0);
  EXPECT_EQ(play.step(30).value("hits"), 0);
}

TEST(DodgerGun, ABulletIsSweptAndSpentOnTheFirstRockWithoutPushingIt) {
  // Both rocks lie between the bullet's places at y = 208 and 198.
  Play play =
      staged_dodger("0 +fire\n1 -fire\n", dodger_rock("far", R"("position": [400, 200])", 1) + "," +
                                              dodger_rock("near", R"("position": [400, 206])", 1));
  EXPECT_EQ(play.steps_until_change("hits"), 8);
  EXPECT_TRUE(play.has("far") && play.has("near/0") && play.has("near/1"));
  EXPECT_EQ(play.value("bullets"), 0);
  EXPECT_THAT(play.world().ledger()[Account::input].momentum, IsAt(0, 0, 0));
}

TEST(DodgerGun, AShotThatHitsOnlyTheOutlineSplitsTheRock) {
  // The path passes a tenth of the radius beside the disc, where the outline has spikes.
  Play play = staged_dodger("0 +fire\n", dodger_rock("a", R"("position": [433, 100])"),
                            {"game.roughness=0.3"});
  for (int step = 0; step < 60 && play.value("hits") == 0; ++step) {
    play.step();
  }
  EXPECT_EQ(play.value("hits"), 1);
  EXPECT_EQ(play.group("rocks").size(), 2U);
}

TEST(DodgerGun, TwoBulletsInOneRockAreOneHit) {
  Play play = staged_dodger("0 +fire\n10 -fire\n", "",
                            {R"(script=[{"step": 12, "spawn": )" +
                             dodger_rock("a", R"("position": [400, 200])", 60) + "}]"});
  EXPECT_EQ(play.step(12).value("bullets"), 2);
  EXPECT_EQ(play.step().value("bullets"), 0);
  EXPECT_EQ(play.value("hits"), 1);
  EXPECT_EQ(play.group("rocks").size(), 2U);
}

TEST(DodgerSpawner, WaitsShrinkFromThreeSecondsToSixTenths) {
  Play play("dodger", "", {"game.damage=0"});
  for (int k = 0; k < 20; ++k) {
    EXPECT_EQ(play.steps_until_change("spawned"), std::max(36, 180 - 9 * k)) << k;
  }
}

TEST(DodgerSpawner, ARockIsRemovedTwoHundredOutside) {
  Play play =
      staged_dodger("", dodger_rock("a", R"("position": [998.5, 300], "velocity": [60, 0])") + "," +
                            dodger_rock("b", R"("position": [400, -198.5], "velocity": [0, -60])"));
  EXPECT_EQ(play.step().group("rocks").size(), 2U);
  EXPECT_EQ(play.step().group("rocks").size(), 0U);
  EXPECT_EQ(play.world().ledger()[Account::remove].mass, -1800);
}

/// The spawner makes a rock in every step, and the same step removes it.
std::vector<BodyState> spawned_rocks(const std::string& game) {
  Play play(game, "", {"game.first_wait=0", "game.min_wait=0", "game.remove_margin=0"});
  std::vector<BodyState> rocks;
  for (int k = 0; k < 400; ++k) {
    rocks.push_back(play.step().world().transfers().front().state);
  }
  return rocks;
}

TEST(DodgerSpawner, RocksStartOutsideEveryEdgeAndAimAtTheMiddle) {
  for (const char* game : {"dodger", "dodger-exact"}) {
    std::vector<int> edges(4);
    std::vector<double> speeds;
    std::vector<double> misses;
    for (const BodyState& rock : spawned_rocks(game)) {
      const Vec2 place = rock.position;
      const std::vector<bool> at{place.x() == -60, place.x() == 860, place.y() == -60,
                                 place.y() == 660};
      ++edges.at(std::find(at.begin(), at.end(), true) - at.begin());
      speeds.push_back(rock.velocity.norm());
      // The path's distance from the centre, over that of the farthest corner of the square aimed
      // at.
      const Vec2 centre = Vec2{400, 300} - place;
      misses.push_back(std::abs(centre.x() * rock.velocity.y() - centre.y() * rock.velocity.x()) /
                       (150 * rock.velocity.cwiseAbs().sum()));
    }
    EXPECT_THAT(edges, testing::Each(testing::Gt(60)));
    expect_spread(speeds, 60, 160);
    expect_spread(misses, 0, 1);
  }
}

TEST(DodgerRock, IsADiscOfMassRadiusSquaredThatDoesNotTurn) {
  std::vector<double> radii;
  for (const BodyState& rock : spawned_rocks("dodger")) {
    radii.push_back(std::sqrt(2 * rock.inertia / rock.mass));
    EXPECT_NEAR(rock.mass, radii.back() * radii.back(), 1e-11);
    EXPECT_EQ(rock.spin, 0);
  }
  expect_spread(radii, 20, 50);
}

TEST(DodgerRock, BouncesElasticallyOffOthers) {
  Play play("dodger", "", {"game.damage=0", "material.restitution=0.5", "material.friction=1"});
  const Ledger ledger = play.step(3000).world().ledger();
  EXPECT_GT(play.world().counters().impacts, 10U);
  EXPECT_NEAR(ledger[Account::restitution].energy / ledger[Account::spawn].energy, 0, 1e-14);
  for (const BodyId rock : play.group("rocks")) {
    EXPECT_NEAR(play.world().state(rock).angle, 0, 1e-12);
  }
}

/// What a long game shows of outlines and splits.
struct DodgerSurvey {
  std::array<std::vector<double>, 2> vertex_counts;  ///< by generation
  std::array<std::vector<double>, 2> vertex_reaches;
  std::vector<double> scales;
  std::vector<double> kicks;

  void note_outlines(const Play& play) {
    for (const Figure& outline : play.figures(true)) {
      note_outline(play, outline.points);
    }
  }

  void note_outline(const Play& play, const std::vector<Vec2>& points) {
    const auto count = static_cast<double>(points.size());
    for (const BodyId rock : play.group("rocks")) {
      // Its own rock is the one around which the vertices are evenly spaced.
      const Vec2 centre = play.world().state(rock).position;
      const Vec2 first = (points[0] - centre).normalized();
      if ((rotated(first, 2 * std::numbers::pi / count) - (points[1] - centre).normalized())
              .norm() > 1e-9) {
        continue;
      }
      const int generation = play.world().name(rock).find('/') == std::string::npos ? 0 : 1;
      vertex_counts[generation].push_back(count);
      for (const Vec2& point : points) {
        vertex_reaches[generation].push_back((point - centre).norm() /
                                             play.world().shape(rock).radius());
      }
      return;
    }
    ADD_FAILURE() << "an outline is evenly spaced around no rock";
  }

  /// Whether a fragment was born against a rock of another family, as seen up to a step later.
  static bool lies_against_a_stranger(const Play& play, const BodyState& fragment,
                                      const std::string& parent) {
    const std::vector<BodyId> rocks = play.group("rocks");
    return std::any_of(rocks.begin(), rocks.end(), [&](BodyId rock) {
      const BodyState other = play.world().state(rock);
      const double gap = (other.position - fragment.position).norm() - std::sqrt(other.mass) -
                         std::sqrt(fragment.mass);
      return !play.world().name(rock).starts_with(parent + "/") &&
             std::abs(gap) <= other.velocity.norm() * game_dt + 1e-9;
    });
  }

  void note_split(const Play& play, const Transfer& split, const BodyState& a, const BodyState& b) {
    const BodyState& parent = split.state;
    const Vec2 direction = (a.velocity - b.velocity).normalized();
    for (const auto& [fragment, side] : {std::pair{a, 1.0}, std::pair{b, -1.0}}) {
      const double radius = std::sqrt(fragment.mass);
      const Vec2 kick = fragment.velocity - parent.velocity;
      scales.push_back(radius / std::sqrt(parent.mass));
      kicks.push_back(kick.norm());
      const Vec2 offset = fragment.position - parent.position;
      EXPECT_TRUE((offset - side * radius * direction).norm() < 1e-9 ||
                  lies_against_a_stranger(play, fragment, split.name));
      EXPECT_LT((kick.normalized() - side * direction).norm(), 1e-9);
    }
  }
};

TEST(DodgerRock, OutlinesAndArcadeSplitsKeepToTheirRanges) {
  Play play("dodger", "script", {"game.damage=0"});
  DodgerSurvey survey;
  int fragments_shot = 0;
  for (int step = 0; step < 6000; ++step) {
    const double hits = play.value("hits");
    const std::span<const Transfer> transfers = play.step().world().transfers();
    fragments_shot += static_cast<int>(play.value("hits") - hits);
    for (std::size_t k = 0; k < transfers.size(); ++k) {
      if (transfers[k].kind == Transfer::Kind::split) {
        EXPECT_EQ(transfers[k].name.find('/'), std::string::npos) << "a fragment was split";
        survey.note_split(play, transfers[k], transfers[k + 1].state, transfers[k + 2].state);
        --fragments_shot;
      }
    }
    if (step % 100 == 0) {
      survey.note_outlines(play);
    }
  }
  EXPECT_GT(fragments_shot, 0);
  expect_spread(survey.vertex_counts[0], 7, 12);
  expect_spread(survey.vertex_counts[1], 5, 8);
  expect_spread(survey.vertex_reaches[0], 0.7, 1.3);
  expect_spread(survey.vertex_reaches[1], 0.7, 1.3);
  expect_spread(survey.scales, 0.45, 0.55);
  expect_spread(survey.kicks, 40, 100);
  EXPECT_LT(play.world().ledger()[Account::split].mass, 0);
}

TEST(ExactDodger, RocksAreSpinningPolygonsWithTheMassOfTheirArea) {
  Play play("dodger-exact", "");
  play.steps_until_change("spawned");
  EXPECT_GE(play.shape("rock#0").vertices().size(), 7U);
  EXPECT_EQ(play.body("rock#0").mass, play.shape("rock#0").area());
  EXPECT_NE(play.body("rock#0").spin, 0);
}

TEST(ExactDodger, AHitCutsAlongThePathOfTheBullet) {
  Play play("dodger-exact", "0 +fire\n1 -fire\n",
            {R"(bodies=[{"name": "a", "group": "rocks", "shape": {"box": [40, 20]},
                         "position": [410, 200]}])"});
  play.steps_until_change("hits");
  EXPECT_THAT((std::vector{play.body("a/0").mass, play.body("a/1").mass}),
              testing::UnorderedElementsAre(testing::DoubleNear(200, 1e-9),
                                            testing::DoubleNear(600, 1e-9)));
}

TEST(ExactDodger, ItsSplitsLoseNothing) {
  Play play("dodger-exact", "script");
  const Ledger ledger = play.step(1800).world().ledger();
  EXPECT_GT(ledger.split.count, 0U);
  EXPECT_EQ(ledger[Account::split].mass, 0);
  EXPECT_LE(ledger.split.mass, 1e-14);
}

}  // namespace
}  // namespace invar2d::test
