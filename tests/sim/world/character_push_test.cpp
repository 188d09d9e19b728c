#include "stroll.hpp"
#include "support/extent.hpp"

namespace invar2d::test {
namespace {

class CharacterPush : public testing::TestWithParam<StrollKind> {};
INSTANTIATE_TEST_SUITE_P(All, CharacterPush, stroll_kinds, testing::PrintToStringParamName());

void expect_a_row_to_stop_at_a_wall(const StrollKind& kind, const WorldDef& def, int count,
                                    double speed) {
  SCOPED_TRACE(testing::Message() << count << " at " << speed << ", e = " << def.restitution);
  Stroll stroll(kind, def);
  stroll.floor();
  stroll.block(300, 0, 1, 100);
  std::vector<BodyId> crates(static_cast<std::size_t>(count));
  for (std::size_t k = 0; k < crates.size(); ++k) {
    crates[k] = stroll.crate(31 + 35.0 * static_cast<double>(k));
  }
  stroll.enter(0, 0);
  for (int step = 0; step < 120; ++step) {
    stroll.run(speed);
    ASSERT_LE(stroll.place_of(crates.back()).x(), 286.3) << step;
  }
  EXPECT_NEAR(stroll.feet().x(), 288 - 28 * count, 0.2);
  EXPECT_TRUE(stroll.last.blocked_x);
  EXPECT_EQ(stroll.breach, "");
  EXPECT_LE(stroll.world.ledger().residual.energy, 1e-13);
}

TEST_P(CharacterPush, ARowOfCratesAgainstAWallStopsIt) {
  for (const int count : {1, 4}) {
    for (const double speed : {200.0, 5000.0}) {
      expect_a_row_to_stop_at_a_wall(GetParam(), {.restitution = 0, .friction = 0.5}, count, speed);
    }
    expect_a_row_to_stop_at_a_wall(GetParam(), {.restitution = 0.4}, count, 200);
    expect_a_row_to_stop_at_a_wall(GetParam(), {.restitution = 1}, count, 200);
  }
}

TEST_P(CharacterPush, PushesAtFullPaceAndTheWorkIsBooked) {
  Stroll stroll(GetParam());
  stroll.floor();
  const BodyId crate = stroll.crate(12);
  stroll.enter(0, 0);
  stroll.run(200, 60);
  EXPECT_NEAR(stroll.feet().x(), 200, 0.3);
  EXPECT_NEAR(stroll.place_of(crate).x(), 226, 0.3);
  // ½mv², and μmg over the way.
  const double unit = GetParam().unit;
  const double work = stroll.world.state(crate).mass * unit * unit * (20'000 + 500 * 200);
  const Ledger ledger = stroll.world.ledger();
  EXPECT_NEAR((ledger[Account::supports].energy + ledger[Account::restitution].energy) / work, 1,
              0.05);
}

TEST_P(CharacterPush, TooMuchMassStopsIt) {
  Stroll stroll(GetParam());
  stroll.floor();
  const BodyId first = stroll.crate(20);
  stroll.crate(60);
  const BodyId third = stroll.crate(150);
  stroll.options.max_push_mass = 2.5 * stroll.world.state(first).mass;
  stroll.enter(0, 0);
  stroll.run(20, 400);
  EXPECT_NEAR(stroll.place_of(third).x(), 164, 0.3);
  EXPECT_NEAR(stroll.feet().x(), 150 - 56 - 12, 0.3);
}

TEST_P(CharacterPush, PushesACrateUpAGentleRamp) {
  Stroll stroll(GetParam(), {.restitution = 0, .friction = 0.3});
  stroll.terrain({{-50, 0}, {100, 0}, {600, 100}}, true);
  const BodyId crate = stroll.crate(20);
  stroll.enter(0, 0);
  stroll.run(100, 180);
  EXPECT_GT(stroll.feet().x(), 0.95 * 300);
  EXPECT_GT(stroll.place_of(crate).x(), stroll.feet().x());
  EXPECT_EQ(stroll.breach, "");
}

TEST_P(CharacterPush, ACrateOnItsHeadEndsAJumpAtTheCeiling) {
  Stroll stroll(GetParam());
  stroll.floor();
  stroll.block(-50, 90, 100, 1);
  const BodyId crate = stroll.crate(-14, 32);
  stroll.enter(0, 0);
  stroll.jump();
  double highest = 0;
  for (int step = 0; step < 40; ++step) {
    stroll.run(0);
    highest = std::max(highest, stroll.feet().y());
    ASSERT_LE(stroll.place_of(crate).y(), 76.3) << step;
  }
  EXPECT_NEAR(highest, 30, 0.3);
  EXPECT_EQ(stroll.breach, "");
}

TEST_P(CharacterPush, OpensAHingedFlapButNotAWeldedOne) {
  for (const JointType type : {JointType::hinge, JointType::weld}) {
    Stroll stroll(GetParam());
    stroll.floor();
    const BodyId flap = stroll.world.spawn(stroll.box(BodyType::dynamic, 50, 4, 6, 80));
    stroll.world.add_joint({.type = type, .a = flap, .anchor = stroll.at(53, 84)});
    stroll.enter(0, 0);
    stroll.run(100, 180);
    if (type == JointType::hinge) {
      EXPECT_GT(stroll.feet().x(), 200);
    } else {
      EXPECT_NEAR(stroll.feet().x(), 38, 0.01);
    }
    EXPECT_EQ(stroll.breach, "");
  }
}

TEST_P(CharacterPush, OneThatIsPutIntoACrateComesOutOnTop) {
  Stroll stroll(GetParam());
  stroll.floor();
  stroll.world.spawn(stroll.box(BodyType::dynamic, -100, 0, 200, 60));
  stroll.enter(0, 0);
  EXPECT_NEAR((stroll.feet() - Vec2(0, 60)).norm(), 0, 1e-6);
}

/// A valley between walls, with loose things of many shapes.
std::vector<BodyId> furnish_valley(Stroll& stroll, Random& random, double unit) {
  std::vector<Vec2> hills{{-220, 300}};
  for (int k = -4; k <= 4; ++k) {
    hills.emplace_back(50 * k, random.between(0, 1) < 0.5 ? 0 : random.between(-40, 0));
  }
  hills.emplace_back(220, 300);
  stroll.terrain(hills, random.between(0, 1) < 0.5);
  stroll.block(random.between(-150, 100), 50, 50, 10);
  std::vector<BodyId> loose;
  for (const double x : {-160, -110, -60, 60, 110, 160}) {
    const double size = unit * random.between(14, 36);
    const std::array shapes{Shape::box(size, 24 * unit), Shape::circle(size / 2),
                            Shape::capsule(size / 2, 8 * unit)};
    loose.push_back(
        stroll.world.spawn({.shape = shapes.at(loose.size() % 3), .position = stroll.at(x, 22)}));
  }
  return loose;
}

TEST_P(CharacterPush, UnderRandomPlayNothingEndsInsideAnythingOrIsFlung) {
  for (std::uint64_t seed = 1; seed <= extent(12U, 2U); ++seed) {
    Random random = Random::stream(seed, "valley");
    Stroll stroll(GetParam(), {.restitution = 0.1, .friction = random.between(0.1, 0.9)});
    const std::vector<BodyId> loose = furnish_valley(stroll, random, GetParam().unit);
    stroll.enter(0, 0);
    double speed = 0;
    for (int step = 0; step < 900; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      speed = step % 45 == 0 ? 200 * static_cast<double>(random.integer(-1, 1)) : speed;
      if (random.between(0, 1) < 0.02) {
        stroll.jump();
      }
      const Vec2 before = stroll.feet();
      stroll.run(speed);
      ASSERT_LT((stroll.feet() - before).norm(), 20);
      ASSERT_TRUE(stroll.overlapped(stroll.hero, 0.03).empty());
      for (const BodyId other : stroll.overlapped(stroll.hero, 1e-7)) {
        ASSERT_EQ(stroll.world.state(other).type, BodyType::dynamic);
      }
      for (const BodyId body : loose) {
        ASSERT_LT(stroll.in_pixels(stroll.world.state(body).velocity).norm(), 1200);
        ASSERT_TRUE(stroll.overlapped(body, 0.25).empty());
      }
      ASSERT_EQ(stroll.breach, "");
    }
  }
}

}  // namespace
}  // namespace invar2d::test
