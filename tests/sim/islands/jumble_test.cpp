#include "support/jumble.hpp"

#include "support/extent.hpp"

namespace invar2d::test {
namespace {

/// The energy of the accounts that may add some.
double energy_let_in(const Ledger& ledger) {
  double energy = 0;
  for (const Account account : {Account::input, Account::split, Account::supports, Account::spawn,
                                Account::remove, Account::overlap, Account::integrator}) {
    energy += ledger[account].energy;
  }
  return energy;
}

testing::AssertionResult stays_sound(std::uint64_t seed) {
  Jumble jumble(seed);
  const World& world = jumble.world;
  const auto failure = [&] {
    return testing::AssertionFailure() << "seed " << seed << ", step " << world.steps() << ": ";
  };
  double kept = world.ledger().start.energy;
  for (int step = 0; step < 240; ++step) {
    jumble.step();
    const Ledger ledger = world.ledger();
    if (!(worst(ledger.residual) <= 1e-13 && worst(ledger.split) <= 1e-14)) {
      return failure() << "residuals " << ledger.residual.momentum << " "
                       << ledger.residual.angular_momentum << " " << ledger.residual.energy;
    }
    const double now = ledger.end.energy - energy_let_in(ledger);
    if (now - kept > 1e-11 * (std::abs(ledger.start.potential) + ledger.start.kinetic)) {
      return failure() << "energy rose by " << now - kept;
    }
    kept = now;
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

}  // namespace
}  // namespace invar2d::test
