#include "model/name_index.hpp"

#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

TEST(Names, ALookUpComparesFewHoweverManyThereAre) {
  constexpr std::uint32_t count = 20'000;
  detail::NameIndex index;
  for (std::uint32_t body = 0; body < count; ++body) {
    index.add(body, "b" + std::to_string(body));
  }
  std::size_t compared = 0;
  std::size_t found = 0;
  for (std::uint32_t body = 0; body < count; ++body) {
    index.for_each_namesake("b" + std::to_string(body), [&](std::uint32_t each) {
      ++compared;
      found += each == body ? 1 : 0;
    });
  }
  EXPECT_EQ(found, count);
  EXPECT_LT(compared, 2 * count);
}

TEST(Names, FindGivesTheFirstBodyThroughSpawnsRemovalsAndRollbacks) {
  Random random = Random::stream(1, "names");
  const auto name_for = [](std::int64_t k) {
    return k == 0 ? std::string() : "n" + std::to_string(k);
  };
  World world;
  Snapshot snapshot;
  world.save(snapshot);
  for (int turn = 0; turn < 2000; ++turn) {
    const std::vector<BodyId> bodies = world.bodies();
    const std::string name = name_for(random.integer(0, 40));
    const auto first =
        std::ranges::find_if(bodies, [&](BodyId body) { return world.name(body) == name; });
    ASSERT_EQ(world.find(name), first != bodies.end() ? std::optional{*first} : std::nullopt)
        << turn;
    if (const double choice = random.unit(); choice < 0.55 || bodies.empty()) {
      world.spawn({.name = name, .position = {3 * turn, 0}});
    } else if (choice < 0.96) {
      world.remove(bodies[random.integer(0, std::ssize(bodies) - 1)]);
    } else if (choice < 0.99) {
      world.save(snapshot);
    } else {
      world.restore(snapshot);
    }
  }
}

}  // namespace
}  // namespace invar2d::test
