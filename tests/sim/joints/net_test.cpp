#include "support/laws.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// Of hinged discs, hung by its top row.
std::vector<BodyId> add_hung_net(World& world, int side) {
  std::vector<BodyId> knots;
  for (int k = 0; k < side * side; ++k) {
    const int row = k / side;
    const Vec2 place(k % side, -row);
    knots.push_back(world.spawn(disc(0.4, place)));
    world.add_joint(hinge(knots[k], place + Vec2{0, 0.5},
                          row > 0 ? std::optional{knots[k - side]} : std::nullopt));
    if (k % side > 0) {
      world.add_joint(hinge(knots[k], place - Vec2{0.5, 0}, knots[k - 1]));
    }
  }
  return knots;
}

TEST(Nets, AVastOneAtRestIsSeldomFactoredAndStillAnswersABlow) {
  World world(rough({.gravity = {0, -10}}), judged());
  const auto knots = add_hung_net(world, 24);
  run(world, 10);
  const Counters before = world.counters();
  run(world, 20);
  const auto substeps = (world.counters().body_substeps - before.body_substeps) / knots.size();
  const std::size_t rows = 2 * world.joints().size();
  EXPECT_LT(world.counters().solver_rows - before.solver_rows, 2 * rows * substeps);

  world.apply_angular_impulse(knots.back(), 1);
  run(world, 10);
  EXPECT_EQ(broken_laws(world), "");
  EXPECT_TRUE(near(world.state(knots.back()).position, {23, -23}, 0.5));
}

}  // namespace
}  // namespace invar2d::test
