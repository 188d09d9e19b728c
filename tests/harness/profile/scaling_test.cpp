#include "profile/scaling.hpp"

#include <gtest/gtest.h>

namespace invar2d::harness {
namespace {

TEST(Scaling, FourTimesTheBodiesGetTwiceTheLengths) {
  const std::string text = R"({
    "world": {"boundary": "walls", "size": [40, 20]},
    "bodies": [{"name": "post", "type": "static", "shape": {"circle": 1}, "position": [5, 5]}],
    "populations": [{"name": "a", "count": 10, "shape": {"circle": 0.5},
                     "region": [[30, 0], [40, 20]]}],
    "checks": [{"metric": "bodies", "equals": 10}]})";
  const Scenario scaled = scaled_scenario(parse_scenario(text, "test.json"), 40);
  EXPECT_EQ(scaled.world.size, Vec2(80, 40));
  EXPECT_EQ(scaled.bodies.at(0).def.position, Vec2(10, 10));
  EXPECT_TRUE(scaled.checks.empty());
  const World world = build_world(scaled).world;
  EXPECT_EQ(world.dynamic_body_count(), 40);
  for (const BodyId body : world.bodies()) {
    EXPECT_TRUE(world.name(body) == "post" || world.state(body).position.x() > 60);
  }
}

TEST(Scaling, PopulationsKeepTheirSharesAndAddUpExactly) {
  const std::string text = R"({"populations": [
    {"name": "c", "count": 20, "shape": {"circle": 1}},
    {"name": "a", "count": 10, "shape": {"circle": 1}},
    {"name": "b", "count": 10, "shape": {"circle": 1}}]})";
  const Scenario scenario = parse_scenario(text, "test.json");
  for (const std::uint64_t bodies : {1, 2, 7, 101}) {
    const std::vector<Population> populations = scaled_scenario(scenario, bodies).populations;
    EXPECT_EQ(populations[0].count + populations[1].count + populations[2].count, bodies);
    EXPECT_NEAR(populations[2].count, bodies / 2.0, 1);
  }
}

}  // namespace
}  // namespace invar2d::harness
