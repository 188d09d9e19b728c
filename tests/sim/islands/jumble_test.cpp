#include "support/jumble.hpp"

#include "support/extent.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// The energy of the accounts that have a physical cause to add some.
double energy_let_in(const Ledger& ledger) {
  double energy = 0;
  for (const Account account :
       {Account::input, Account::split, Account::supports, Account::spawn, Account::remove}) {
    energy += ledger[account].energy;
  }
  return energy;
}

testing::AssertionResult stays_sound(std::uint64_t seed) {
  Jumble jumble(seed, judged());
  const World& world = jumble.world;
  const auto failure = [&] {
    return testing::AssertionFailure() << "seed " << seed << ", step " << world.steps() << ": ";
  };
  double lowest = world.ledger().start.energy;
  for (int step = 0; step < 240; ++step) {
    jumble.step();
    const Ledger ledger = world.ledger();
    if (!(worst(ledger.residual) <= 1e-13 && worst(ledger.split) <= 1e-14)) {
      return failure() << "residuals " << ledger.residual.momentum << " "
                       << ledger.residual.angular_momentum << " " << ledger.residual.energy;
    }
    const double now = ledger.end.energy - energy_let_in(ledger);
    // The step's own error in a spring or an orbit comes and goes.
    if (now - lowest > 1e-3 * (std::abs(ledger.start.potential) + ledger.start.kinetic)) {
      return failure() << "energy rose by " << now - lowest;
    }
    lowest = std::min(lowest, now);
  }
  if (!broken_laws(world).empty()) {
    return failure() << "it broke " << broken_laws(world);
  }
  for (const BodyId body : world.bodies()) {
    const Vec2 position = world.state(body).position;
    if (!(position.minCoeff() > 0 && position.maxCoeff() < Jumble::side)) {
      return failure() << "body " << body.index << " is outside";
    }
  }
  if (!(world.ledger().numerical < 0.02)) {
    return failure() << "numerical is " << world.ledger().numerical;
  }
  return testing::AssertionSuccess();
}

TEST(Jumble, BooksCloseNothingEscapesAndEnergyNeverRises) {
  for (std::uint64_t seed = 0; seed < extent(300U, 20U); ++seed) {
    EXPECT_TRUE(stays_sound(seed));
  }
}

TEST(Jumble, ABoxThatHitsAChainWhichIsNearlyTautAddsNoEnergy) {
  World world(rough(walled(12, 12, {0, -10}), 0.6, 0.8));
  const auto pin = [](int k) { return Vec2{2 + k, 5 - 0.3 * (1 - (k / 4.0 - 1) * (k / 4.0 - 1))}; };
  std::optional<BodyId> last;
  for (int k = 0; k < 8; ++k) {
    const Vec2 along = pin(k + 1) - pin(k);
    BodyDef def = box(along.norm(), 0.12, pin(k) + 0.5 * along, {0, 0}, 1);
    def.angle = std::atan2(along.y(), along.x());
    const BodyId link = world.spawn(def);
    world.add_joint(hinge(link, pin(k), last));
    last = link;
  }
  world.add_joint(hinge(last.value(), pin(8)));
  BodyDef crate = box(0.65, 0.55, {9.12, 8.76}, {-1.54, -1.39}, 5.2);
  crate.angle = -1.9;
  world.spawn(crate);
  // It comes with a kinetic energy of 190.
  EXPECT_LT(range_over(world, 50, [&] { return booked_energy(world, Account::integrator); }).high,
            2);
}

TEST(Jumble, AHeavyBallComesOutOfALightBracketThatItHasWedgedAgainstAWall) {
  World world(rough(walled(12, 12, {0, -10}), 0.1, 0.5));
  BodyDef ball = disc(0.21, {1.0378, 0.21}, {-0.0136, -0.0008}, 10000);
  ball.spin = 0.0648;
  world.spawn(ball);
  const std::vector<Vec2> outline{{0, 0},       {0.84, 0},    {0.84, 0.18},
                                  {0.18, 0.18}, {0.18, 0.84}, {0, 0.84}};
  world.spawn({.shape = Shape::polygon(outline),
               .position = Vec2{0.5623, 0.2932},
               .angle = 1.6033,
               .mass = 1});
  run(world, 60);
  EXPECT_LT(world.deepest_overlap(), 3e-4);
}

}  // namespace
}  // namespace invar2d::test
