#include <invar2d/queries.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "scenario/body_json.hpp"
#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

BodyDef body_with(const std::string& keys) {
  return parsed(R"({"bodies": [{)" + keys + "}]}").bodies[0].def;
}

const std::string written_hammer = R"({"parts": [{"shape": {"box": [4, 1]}},
  {"name": "head", "shape": {"box": [1, 2]}, "position": [3, 0], "material": {"density": 2}},
  {"shape": {"circle": 1}, "position": [9, 0], "sensor": true}]})";

TEST(WrittenShapes, RoundOnesHaveTheAreasOfTheirPieces) {
  EXPECT_NEAR(body_with(R"("shape": {"capsule": {"length": 3, "radius": 1}})").shape.area(),
              6 + std::numbers::pi, 1e-14);
  EXPECT_NEAR(
      body_with(R"("shape": {"polygon": [[0, 0], [4, 0], [0, 3]], "round": 1})").shape.area(),
      6 + 12 + std::numbers::pi, 1e-13);
}

TEST(WrittenShapes, PartsStayWhereTheyAreDrawnAtAnyDensity) {
  // At a density of 3 the handle weighs 12 and the head 4.
  for (const std::string& text :
       {R"({"bodies": [{"material": {"density": 3}, "shape": )" + written_hammer + "}]}",
        R"({"material": {"density": 3}, "bodies": [{"shape": )" + written_hammer + "}]}",
        R"({"bodies": [{"material": {"density": 3}, "shape": "h"}], "shapes": {"h": )" +
            written_hammer + "}}"}) {
    const World world = build_world(parsed(text)).world;
    const BodyId body = world.bodies()[0];
    EXPECT_NEAR(world.state(body).mass, 16, 1e-14) << text;
    EXPECT_NEAR(world.state(body).position.x(), 0.75, 1e-15) << text;
    EXPECT_NEAR(world.shape(body).parts()[1].position.value_or(Vec2(0, 0)).x(), 2.25, 1e-15)
        << text;
  }
}

TEST(WrittenShapes, APartMayNameAShapeThatIsListedLater) {
  const Scenario scenario = parsed(R"({"shapes": {
    "pair": {"parts": [{"shape": "tile"}, {"shape": "tile", "position": [2, 0]}]}, "tile": {"box": [2, 1]}}})");
  EXPECT_EQ(scenario.shapes.at("pair").area(), 4);
}

TEST(WrittenShapes, EachKindIsReadBackAsItWasWritten) {
  for (const std::string& text : std::vector<std::string>{
           R"({"circle": 2})", R"({"box": [2, 1], "round": 0.25})",
           R"({"capsule": {"length": 3, "radius": 1}})", R"({"segment": [[0, 0], [6, 8]]})",
           R"({"chain": {"points": [[0, 0], [4, 0], [4, 3]], "loop": true}})", written_hammer}) {
    const Shape first = body_with(R"("type": "static", "shape": )" + text).shape;
    const Shape again =
        body_with(R"("type": "static", "shape": )" + shape_json(first).dump()).shape;
    EXPECT_EQ(again.kind(), first.kind()) << text;
    EXPECT_EQ(again.is_loop(), first.is_loop()) << text;
    EXPECT_EQ(again.parts().size(), first.parts().size()) << text;
    EXPECT_NEAR(again.radius(), first.radius(), 1e-14) << text;
    EXPECT_NEAR(again.second_moment(), first.second_moment(), 1e-13) << text;
    EXPECT_NEAR(again.centroid().norm(), 0, 1e-14) << text;
  }
}

TEST(WrittenShapes, SenselessOnesAreRefusedWithThePlaceAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {R"("shape": {"segment": [[0, 0], [1, 0]]})", "shape", "must be static or kinematic"},
      {R"("shape": {"parts": [{"shape": {"segment": [[0, 0], [1, 0]]}}]})", "shape", "static"},
      {R"("shape": {"circle": 1, "round": 1})", "shape.round", "goes only with"},
      {R"("shape": {"polygon": [[0, 0], [4, 0], [1, 1], [0, 4]], "round": 1})", "shape.round",
       "convex"},
      {R"("shape": {"capsule": {"length": 1}})", "shape.capsule", "radius"},
      {R"("shape": {"parts": []})", "shape.parts", "at least 1 parts"},
      {R"("shape": {"parts": [{"shape": {"parts": []}}]})", "shape.parts[0].shape", "parts"},
      {R"("shape": {"parts": [{"shape": {"circle": 1}, "sensor": true}]})", "shape.parts",
       "not a sensor"},
      {R"("shape": {"capsule": {"length": 1, "radius": 1}}, "split": {"mode": "cut"})", "split",
       "cannot be cut"},
      {R"("split": {"mode": "parts"})", "split", "only a body of parts"},
  };
  for (const auto& [keys, place, cause] : cases) {
    // A trigger that never fires shows that the fault is found at load.
    EXPECT_THAT(
        refusal(R"({"script": [{"on": {"press": "x"}, "spawn": {)" + keys + "}}]}"),
        AllOf(StartsWith("s.json:1:"), HasSubstr("script[0].spawn." + place), HasSubstr(cause)));
  }
}

TEST(WrittenShapes, MembersOfEveryKindKeepClearOfEachOtherAndOfTheLevel) {
  const Scenario scenario = parsed(R"({"world": {"boundary": "walls", "size": [20, 20]},
    "tilemap": {"tile_size": 10, "rows": ["/"], "legend": {"/": {"polygon": [[0, 0], [1, 0], [0, 1]]}}},
    "bodies": [{"type": "static", "shape": {"chain": {"points": [[0, 15], [10, 12], [20, 15]]}}}],
    "populations": [
      {"count": 40, "shape": {"capsule": {"length": {"between": [0.5, 1.5]}, "radius": 0.3}}},
      {"count": 30, "shape": {"box": [1, 0.5], "round": {"between": [0.1, 0.3]}}},
      {"count": 20, "type": "static", "shape": {"segment": [[0, 0], [2, 0]]}},
      {"count": 30, "material": {"density": {"between": [1, 9]}}, "shape": {"parts": [
        {"shape": {"rock": {"radius": 0.4}}},
        {"shape": {"circle": 0.3}, "position": [{"between": [0.5, 0.8]}, 0], "material": {"density": {"between": [1, 2]}}}]}}]})");
  const World world = build_world(scenario).world;
  const Shape slope = Shape::polygon({{0, 0}, {10, 0}, {0, 10}});
  const auto pose = [&](BodyId body) {
    return Pose{world.state(body).position, world.state(body).angle};
  };
  int beside_the_slope = 0;
  for (const BodyId a : world.bodies()) {
    EXPECT_FALSE(overlaps(world.shape(a), pose(a), slope, {slope.centroid()})) << world.name(a);
    beside_the_slope += pose(a).position.maxCoeff() < 10 ? 1 : 0;
    for (const BodyId b : world.bodies()) {
      EXPECT_FALSE(a < b && overlaps(world.shape(a), pose(a), world.shape(b), pose(b)))
          << world.name(a) << " " << world.name(b);
    }
  }
  EXPECT_GT(beside_the_slope, 3);
  EXPECT_EQ(hash_after(parsed(spelled_out(scenario).dump()), 5), hash_after(scenario, 5));
}

TEST(WrittenShapes, LockedMembersStandUpright) {
  const World world =
      build_world(parsed(R"({"populations": [{"count": 3, "fixed_rotation": true}]})")).world;
  for (const BodyId body : world.bodies()) {
    EXPECT_EQ(world.state(body).angle, 0);
  }
}

}  // namespace
}  // namespace invar2d::harness
