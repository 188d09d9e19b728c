#include "world/validate.hpp"

#include <functional>

#include "support/jumble.hpp"

namespace invar2d::test {
namespace {

TEST(Validate, TheGraphStaysWholeAsBodiesAndJointsComeAndGo) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Jumble jumble(seed);
    World& world = jumble.world;
    Random random = Random::stream(seed, "graph");
    for (int step = 0; step < 60; ++step) {
      const std::vector<BodyId> all = world.bodies();
      const BodyId old = all[random.bits() % all.size()];
      const BodyId young = world.spawn(disc(0.1, {random.between(1, 11), 11.8}));
      world.add_joint(
          {.type = step % 2 == 0 ? JointType::spring : JointType::distance, .a = young, .b = old});
      if (step % 3 == 0) {
        world.remove(world.joints()[random.bits() % world.joints().size()]);
      }
      world.remove(all[random.bits() % all.size()]);
      jumble.step();
      ASSERT_NO_THROW(validate(detail::WorldAccess::engine(world))) << seed << " " << step;
    }
    run(world, 1);
  }
}

TEST(Validate, FindsEachBrokenInvariant) {
  using Damage = std::function<void(detail::Engine&)>;
  const std::vector<Damage> damages{
      [](detail::Engine& engine) { ++engine.census.dynamic_bodies; },
      [](detail::Engine& engine) { engine.joint_graph.remove(0); },
      [](detail::Engine& engine) { engine.state.bodies.birth[3] = engine.state.bodies.birth[2]; },
      [](detail::Engine& engine) { engine.state.bodies.mark(2, detail::status::asleep); },
      [](detail::Engine& engine) { engine.state.bodies.mark(2, detail::status::stepped); },
      [](detail::Engine& engine) { engine.state.bodies.force_entry[2] = 1; }};
  for (std::size_t k = 0; k < damages.size(); ++k) {
    World world;
    const BodyId first = world.spawn(disc(1, {0, 0}));
    world.add_joint({.a = first, .b = world.spawn(disc(1, {3, 0}))});
    run(world, 1);
    auto& engine = const_cast<detail::Engine&>(detail::WorldAccess::engine(world));
    EXPECT_NO_THROW(validate(engine));
    damages[k](engine);
    EXPECT_THROW(validate(engine), Error) << k;
  }
}

}  // namespace
}  // namespace invar2d::test
