#include <invar2d/queries.hpp>
#include <set>

#include "play.hpp"

namespace invar2d::test {
namespace {

/// The wave with no rocks but the given ones. The ship is at (240, 180), facing up.
Play staged_wave(const std::string& keys, const std::string& bodies = "",
                 std::vector<std::string> sets = {}) {
  sets.emplace_back("game.rocks=0");
  sets.push_back("bodies=[" + bodies + "]");
  return {"wave", keys, sets};
}

/// A rock that a hit splits once.
std::string wave_rock(const std::string& keys) {
  return R"({"name": "rock", "group": "rocks", "split": {"mode": "halves", "generations": 1}, )" +
         keys + "}";
}

int inward_corners(const Shape& shape) {
  const std::vector<Vec2> points = shape.vertices();
  int count = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Vec2 in = points[(k + 1) % points.size()] - points[k];
    const Vec2 out = points[(k + 2) % points.size()] - points[(k + 1) % points.size()];
    count += in.x() * out.y() < in.y() * out.x() ? 1 : 0;
  }
  return count;
}

TEST(WaveRules, RocksAreConcaveTenGonsOfSixOutlines) {
  const Play play("wave", "", {"game.rocks=100"});
  std::set<long> hundredths;
  for (const BodyId rock : play.group("rocks")) {
    const Shape& shape = play.world().shape(rock);
    EXPECT_EQ(shape.vertices().size(), 10U);
    EXPECT_GT(inward_corners(shape), 0);
    EXPECT_NEAR(shape.radius(), 30, 1e-13);
    hundredths.insert(std::lround(100 * shape.area() / 900));
  }
  EXPECT_THAT(hundredths, testing::ElementsAre(160, 171, 182, 194, 205, 216));
}

TEST(WaveRules, RocksMayTakeTheScenariosOutlines) {
  const Play play("wave", "", {"game.own_outlines=true", R"(shapes={"slab": {"box": [4, 3]}})"});
  EXPECT_NEAR(play.shape("rock#0").area(), 48 * 36, 1e-9);
}

TEST(WaveRules, NoRockStartsNearTheShip) {
  const Play play("wave", "", {"game.rocks=100"});
  for (const BodyId rock : play.group("rocks")) {
    EXPECT_GE((play.world().state(rock).position - Vec2{240, 180}).norm(), 100);
  }
}

TEST(WaveRules, RocksPassThroughEachOtherUnlessToldToCollide) {
  const auto impacts = [](const std::string& collide) {
    Play play("wave", "", {"game.lives=1000", "game.rocks_collide=" + collide});
    return play.step(600).world().counters().impacts;
  };
  EXPECT_EQ(impacts("false"), 0U);
  EXPECT_GT(impacts("true"), 0U);
}

TEST(WaveRules, SteeringIsATorque) {
  Play play = staged_wave("0 +right\n2 -right\n5 +left\n", "", {"game.spin_damping=0"});
  EXPECT_EQ(play.shape("ship").vertices().size(), 4U);
  const double gain = 90'000 * game_dt / play.body("ship").inertia;
  EXPECT_NEAR(play.step().body("ship").spin, gain, 1e-14);
  EXPECT_NEAR(play.step().body("ship").spin, 2 * gain, 1e-14);
  EXPECT_NEAR(play.step(3).body("ship").spin, 2 * gain, 1e-14);
  EXPECT_NEAR(play.step(3).body("ship").spin, -gain, 1e-14);
}

TEST(WaveRules, ThrustPushesAlongTheNose) {
  Play play = staged_wave(
      "0 +thrust\n", "",
      {"game.damping=0", R"(script=[{"step": 0, "set": {"body": "ship", "angle": 1}}])"});
  const double speed = 25'000 * 10 * game_dt / play.body("ship").mass;
  EXPECT_THAT(play.step(10).body("ship").velocity,
              IsAt(speed * std::cos(1), speed * std::sin(1), 1e-12));
  // A force covers ½·a·t². An impulse before each step would go a tenth farther.
  const double way = speed * 10 * game_dt / 2;
  EXPECT_THAT(play.body("ship").position,
              IsAt(240 + way * std::cos(1), 180 + way * std::sin(1), 1e-11));
  EXPECT_NEAR(play.world().ledger()[Account::input].energy, play.world().ledger().end.energy, 1e-8);
}

TEST(WaveRules, TheShipLosesALifeWhenEdgesCrossOrOneIsInsideTheOther) {
  const auto lives = [](const std::string& rock) {
    return staged_wave("", wave_rock(rock)).step().value("lives");
  };
  EXPECT_EQ(lives(R"("shape": {"box": [100, 1]}, "position": [240, 180])"), 2);
  EXPECT_EQ(lives(R"("shape": {"box": [100, 100]}, "position": [240, 180])"), 2);
  EXPECT_EQ(lives(R"("shape": {"box": [1, 1]}, "position": [240, 178])"), 2);
  // In the notch of the ship's tail.
  EXPECT_EQ(lives(R"("shape": {"box": [1, 1]}, "position": [240, 187])"), 3);
}

TEST(WaveRules, ALostLifeGivesAShieldAndTheLastOneEndsTheGame) {
  Play play = staged_wave(
      "0 +fire\n", wave_rock(R"("shape": {"box": [1, 1]}, "position": [240, 178], "spin": 1)"));
  EXPECT_EQ(play.steps_until_change("lives"), 1);
  EXPECT_EQ(play.steps_until_change("lives"), 120);
  EXPECT_EQ(play.steps_until_change("lives"), 120);
  EXPECT_EQ(play.value("lives"), 0);
  const double angle = play.body("rock").angle;
  const double shots = play.value("shots");
  EXPECT_EQ(play.step(200).body("rock").angle, angle);
  EXPECT_EQ(play.value("shots"), shots);
}

TEST(WaveRules, ABulletFliesEightAndAHalfPixelsAStepAndThenFades) {
  Play play = staged_wave("0 +fire\n1 -fire\n");
  const Vec2 first = play.step().bullet(0);
  EXPECT_THAT(play.step(2).bullet(0), IsAt(240, first.y() - 17, 1e-12));
  EXPECT_EQ(play.steps_until_change("bullets"), 37);
}

TEST(WaveRules, ABulletCannotPassAThinRock) {
  Play play = staged_wave("0 +fire\n1 -fire\n",
                          wave_rock(R"("shape": {"box": [20, 0.01]}, "position": [240, 100])"));
  EXPECT_EQ(play.step(20).value("hits"), 1);
  EXPECT_EQ(play.value("bullets"), 0);
}

TEST(WaveRules, ABulletAtOneEdgeHitsARockAtTheOther) {
  Play play = staged_wave(
      "0 +fire\n1 -fire\n", wave_rock(R"("shape": {"box": [40, 40]}, "position": [5, 180])"),
      {R"(script=[{"step": 0, "set": {"body": "ship", "position": [450, 180], "angle": 0}}])"});
  EXPECT_EQ(play.step().value("hits"), 1);
  EXPECT_NEAR(play.body("rock/0").spin, 0, 1e-12);
}

TEST(WaveRules, AHitIsAnImpulseAtItsPointAndThenASplit) {
  Play play = staged_wave("0 +fire\n1 -fire\n",
                          wave_rock(R"("shape": {"box": [40, 20]}, "position": [250, 100])"));
  const BodyState rock = play.body("rock");
  play.steps_until_change("hits");
  const BodyState a = play.body("rock/0");
  const BodyState b = play.body("rock/1");
  // J = (0, −8000) at r = (−10, 10), and halves spin twice as fast.
  EXPECT_THAT(Vec2((a.velocity + b.velocity) / 2), IsAt(0, -8000 / rock.mass, 1e-12));
  EXPECT_NEAR(a.spin, 2 * 80'000 / rock.inertia, 1e-12);
  EXPECT_NEAR(play.world().ledger()[Account::input].momentum.y(), -8000, 1e-9);
  const double spin_energy = 0.5 * 80'000 * 80'000 / rock.inertia;
  EXPECT_NEAR(play.world().ledger()[Account::split].energy, spin_energy, 1e-8);
}

TEST(WaveRules, SevenHitsClearARockOfThreeSizesAndBringTheNextWave) {
  Play play("wave", "script", {"game.rocks=1", "game.lives=1000"});
  std::set<long> radii;
  while (play.value("wave") == 1 && play.world().steps() < 50'000) {
    for (const BodyId rock : play.group("rocks")) {
      radii.insert(std::lround(1e9 * play.world().shape(rock).radius()));
    }
    play.step();
  }
  EXPECT_THAT(radii, testing::ElementsAre(15'000'000'000, 21'213'203'436, 30'000'000'000));
  EXPECT_EQ(play.value("hits"), 7);
  EXPECT_EQ(play.value("score"), 700);
  EXPECT_EQ(play.world().ledger().split.count, 3U);
  EXPECT_EQ(play.group("rocks").size(), 2U);
}

TEST(WaveRules, RestartStartsOver) {
  Play play("wave", "0 +fire +right +thrust\n900 -fire -right -thrust +restart\n",
            {"bodies=[" + wave_rock(R"("shape": {"box": [1, 1]}, "position": [240, 180])") + "]"});
  EXPECT_GT(play.step(900).value("score"), 0);
  EXPECT_LT(play.value("lives"), 3);
  play.step();
  for (const char* name : {"score", "shots", "hits", "bullets"}) {
    EXPECT_EQ(play.value(name), 0) << name;
  }
  EXPECT_EQ(play.value("lives"), 3);
  EXPECT_EQ(play.value("wave"), 1);
  EXPECT_EQ(play.group("rocks").size(), 6U);
  EXPECT_THAT(play.body("ship").position, IsAt(240, 180, 0));
}

TEST(WaveRules, TheBuiltInRunFiresWithoutPauseAndSplitsAtNoise) {
  for (int seed = 0; seed < 10; ++seed) {
    Play play("wave", "script", {"seed=" + std::to_string(seed)});
    const SplitErrors split = play.step(330).world().ledger().split;
    EXPECT_EQ(play.value("shots"), 55) << seed;
    EXPECT_GE(split.count, 8U) << seed;
    EXPECT_THAT((std::vector{split.mass, split.momentum, split.angular_momentum, split.energy,
                             split.spin_momentum}),
                testing::Each(testing::Le(1e-14)));
  }
}

}  // namespace
}  // namespace invar2d::test
