#include "play.hpp"

namespace invar2d::test {
namespace {

/// A room 320 wide, whose floor is at y = 256. The hero, 24 × 30, stands on it at x = 100.
Play room(const std::string& keys, const std::string& more_bodies = "",
          std::vector<std::string> sets = {}) {
  std::string rows;
  for (int row = 0; row < 8; ++row) {
    rows += R"("..........", )";
  }
  sets.push_back("tilemap.rows=[" + rows + R"("##########"])");
  sets.push_back(R"(bodies=[{"name": "hero", "type": "kinematic", "shape": {"box": [24, 30]},
                             "position": [100, 241]})" +
                 more_bodies + "]");
  return {"platformer", keys, sets};
}

std::string block(const std::string& size, const std::string& position) {
  return R"(, {"name": "block", "type": "static", "shape": {"box": )" + size +
         R"(}, "position": )" + position + "}";
}

TEST(PlatformerRules, RunsOnlyWhileAKeyIsHeld) {
  Play play = room("0 +right\n30 -right\n40 +left\n55 +right\n");
  EXPECT_THAT(play.step(30).body("hero").position, IsAt(200, 241, 1e-6));
  EXPECT_THAT(play.body("hero").velocity, IsAt(200, 0, 0));
  EXPECT_THAT(play.step(10).body("hero").position, IsAt(200, 241, 1e-6));
  EXPECT_THAT(play.step(30).body("hero").position, IsAt(150, 241, 1e-6));
}

TEST(PlatformerRules, JumpsOnAParabolaAndOnlyFromTheGround) {
  Play play = room("0 +jump\n1 -jump\n10 +jump\n11 -jump\n");
  EXPECT_EQ(play.value("grounded"), 1);
  EXPECT_THAT(play.step(24).body("hero").position, IsAt(100, 241 - 400.0 * 400 / 2000, 1e-6));
  EXPECT_EQ(play.value("grounded"), 0);
  EXPECT_THAT(play.step(26).body("hero").position, IsAt(100, 241, 1e-6));
  EXPECT_EQ(play.value("grounded"), 1);
}

TEST(PlatformerRules, AHeavierHeroJumpsLower) {
  Play play("platformer", "0 +jump\n1 -jump\n", {"bodies.hero.gravity_scale=2"});
  EXPECT_THAT(play.step(12).body("hero").position, IsAt(48, 337 - 400.0 * 400 / 4000, 1e-6));
}

TEST(PlatformerRules, JumpsAgainstGravityWhicheverWayItPoints) {
  Play play = room("120 +jump\n121 -jump\n", "", {"world.gravity=[0, -1000]"});
  EXPECT_THAT(play.step(120).body("hero").position, IsAt(100, 15, 1e-6));
  EXPECT_THAT(play.step(24).body("hero").position, IsAt(100, 95, 1e-6));
}

TEST(PlatformerRules, ACeilingEndsAJump) {
  // The head has 10 of room, and the second step would take it to 12.8.
  Play play = room("0 +jump\n1 -jump\n", block("[100, 10]", "[100, 211]"));
  EXPECT_THAT(play.step(2).body("hero").position, IsAt(100, 231, 1e-6));
  EXPECT_EQ(play.value("grounded"), 0);
  EXPECT_THAT(play.step(6).body("hero").position, IsAt(100, 236, 1e-6));
}

TEST(PlatformerRules, StopsAtTilesAndStaticBodiesAtAnySpeed) {
  Play play = room("0 +right\n1 -right +left\n", block("[0.1, 100]", "[200.05, 206]"),
                   {"game.speed=90000"});
  EXPECT_THAT(play.step().body("hero").position, IsAt(188, 241, 1e-6));
  EXPECT_THAT(play.step().body("hero").position, IsAt(12, 241, 1e-6));
}

TEST(PlatformerRules, MovesAlongXBeforeY) {
  // The step is lower than the first rise of the jump, so moving along y first would clear it.
  Play play = room("0 +right +jump\n", block("[20, 3]", "[123, 254.5]"));
  EXPECT_NEAR(play.step().body("hero").position.x(), 101, 1e-6);
  EXPECT_NEAR(play.step().body("hero").position.x(), 101 + 200 * game_dt, 1e-6);
}

TEST(PlatformerRules, PushesLooseBodiesAndTheWorkIsBooked) {
  Play play = room("0 +right\n", R"(, {"name": "crate", "shape": {"box": [20, 20]},
      "position": [130, 246], "material": {"restitution": 0}})");
  EXPECT_NEAR(play.step(20).body("crate").velocity.x(), 200, 1);
  EXPECT_GT(play.world().ledger()[Account::supports].energy, 0);
  EXPECT_LE(play.world().ledger().residual.energy, 1e-13);
}

TEST(PlatformerRules, RestartPutsThePlayerBack) {
  Play play = room("0 +right +jump\n20 -right -jump +restart\n");
  EXPECT_THAT(play.step(21).body("hero").position, IsAt(100, 241, 1e-6));
}

TEST(PlatformerRules, TheBuiltInRunHitsACeilingAndClimbs) {
  Play play("platformer", "script");
  double highest = 1000;
  for (int step = 0; step < 60; ++step) {
    highest = std::min(highest, play.step().body("hero").position.y());
  }
  EXPECT_NEAR(highest, 9 * 32 + 15, 1e-6);
  EXPECT_NEAR(play.step(240).body("hero").position.y(), 5 * 32 - 15, 1e-6);
  EXPECT_EQ(play.value("grounded"), 1);
}

}  // namespace
}  // namespace invar2d::test
