#include "scenario/body_keys.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "scenario/body_json.hpp"
#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

void expect_every_body_key(const Json& body, std::span<const BodyKey> rows) {
  for (const BodyKey& row : rows) {
    ASSERT_TRUE(body.contains(row.key.name)) << row.key.name;
    expect_every_body_key(body[row.key.name], row.parts);
  }
}

TEST(BodyKeys, EveryKeyIsWrittenBackAsItWasRead) {
  Json body = Json::parse(R"({"name": "a", "type": "dynamic", "shape": {"circle": 2},
    "position": [1, 2], "angle": 3, "velocity": [4, 5], "spin": 6, "mass": 7,
    "material": {"density": 8, "restitution": 9, "friction": 10, "rolling_resistance": 25}, "damping": 11, "spin_damping": 12,
    "group": "red", "ignore": ["red"], "sensor": true,
    "split": {"mode": "arcade", "separation": 13, "generations": 14, "scale": 15, "spin_factor": 16,
              "child_shape": "random", "lossy": true, "min_scale": 17, "max_scale": 18,
              "min_kick": 19, "max_kick": 20},
    "force": [21, 22], "torque": 23, "gravity_scale": 24, "crushable": true,
    "fixed_rotation": true, "inertia": 26, "one_way": [27, 28], "surface_velocity": [29, 30]})");
  expect_every_body_key(body, body_keys());
  const Scenario scenario =
      parsed(R"({"shapes": {"dot": {"circle": 1}}, "bodies": [)" + body.dump() + "]}");
  const BodyDef& def = scenario.bodies[0].def;
  EXPECT_EQ(def.split.mode, SplitMode::arcade);
  EXPECT_EQ(def.force, Vec2(21, 22));
  body.erase("type");
  EXPECT_EQ(body_json(def), body);
}

TEST(BodyKeys, DefaultsAreNotWritten) {
  EXPECT_EQ(body_json({.name = "wall", .type = BodyType::fixed}),
            Json::parse(R"({"name": "wall", "type": "static", "shape": {"circle": 1},
                            "position": [0, 0], "angle": 0})"));
}

TEST(BodyKeys, EachMemberOfAPopulationDrawsItsOwnForces) {
  const Scenario scenario = parsed(R"({"populations": [{"count": 20,
    "force": [3, {"between": [1, 2]}], "torque": {"between": [-5, -4]},
    "gravity_scale": {"between": [0, 0.5]}}]})");
  const World world = build_world(scenario).world;
  std::set<double> drawn;
  for (const BodyId body : world.bodies()) {
    const BodyDef def = world.describe(body);
    EXPECT_EQ(def.force.x(), 3);
    EXPECT_NEAR(def.force.y(), 1.5, 0.5);
    EXPECT_NEAR(def.torque, -4.5, 0.5);
    EXPECT_NEAR(def.gravity_scale, 0.25, 0.25);
    drawn.insert({def.force.y(), def.torque, def.gravity_scale});
  }
  EXPECT_EQ(drawn.size(), 60U);
  EXPECT_EQ(hash_after(parsed(spelled_out(scenario).dump()), 5), hash_after(scenario, 5));
}

TEST(BodyKeys, OnlyADynamicBodyTakesAForce) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal(R"({"bodies": [{"type": "static", "force": [0, 1]}]})"),
              testing::AllOf(HasSubstr("force"), HasSubstr("cannot move a static")));
  EXPECT_THAT(refusal(R"({"populations": [{"torque": {"between": [0, 1]}, "type": "kinematic"}]})"),
              testing::AllOf(HasSubstr("torque"), HasSubstr("cannot move a static or kinematic")));
  EXPECT_EQ(refusal(R"({"bodies": [{"type": "static", "force": [0, 0], "gravity_scale": 2}]})"),
            "(accepted)");
}

TEST(BodyKeys, ForcesAndScalesMustBeFinite) {
  for (const char* keys : {R"("gravity_scale": 1e999)", R"("torque": "nan")", R"("force": [1])"}) {
    EXPECT_THAT(refusal(R"({"bodies": [{)" + std::string(keys) + "}]}"),
                testing::StartsWith("s.json:1:"));
  }
}

}  // namespace
}  // namespace invar2d::harness
