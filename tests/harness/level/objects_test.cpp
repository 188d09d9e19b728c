#include <numbers>

#include "harness/level/levels.hpp"

namespace invar2d::harness {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class LevelObjects : public LevelTest {
 protected:
  static constexpr const char* keys = R"("tiled": "map.tmx", "objects": ["L"])";

  static void write_objects(const std::string& objects, const std::string& tilesets = "") {
    write_map(tilesets + "<objectgroup name='L' offsetx='100'>" + objects + "</objectgroup>");
  }

  static void expect_body(const BodyDef& body, ShapeKind kind, const Vec2& position, double area) {
    EXPECT_EQ(body.shape.kind(), kind) << body.name;
    EXPECT_LT((body.position - position).norm(), 1e-9) << body.name;
    EXPECT_NEAR(body.shape.area(), area, 0.01 * area) << body.name;
  }
};

TEST_F(LevelObjects, EachWithAnExtentIsAStaticBody) {
  write_objects(R"(<object id="1" width="8" height="4" rotation="90"/>
    <object id="2" x="20" width="8" height="8"><ellipse/></object>
    <object id="3" width="40" height="20"><ellipse/></object>
    <object id="4" width="4" height="10"><capsule/></object>
    <object id="5" x="1"><polygon points="0,0 6,0 6,0 0,6 0,0"/></object>
    <object id="6"><polygon points="0,0 4,4 4,0 0,4"/></object>
    <object id="7" y="5"><polyline points="0,0 10,0"/></object>
    <object id="8"><point/></object><object id="9"/>
    <object id="10" width="9" height="9"><text>sign</text></object>)");
  const Scenario loaded = level(keys);
  constexpr double pi = std::numbers::pi;
  ASSERT_EQ(loaded.bodies.size(), 7U);
  EXPECT_EQ(loaded.world.tiles, nullptr);
  expect_body(loaded.bodies[0].def, ShapeKind::polygon, {98, 4}, 32);
  expect_body(loaded.bodies[1].def, ShapeKind::circle, {124, 4}, 16 * pi);
  expect_body(loaded.bodies[2].def, ShapeKind::polygon, {120, 10}, 200 * pi);
  expect_body(loaded.bodies[3].def, ShapeKind::capsule, {102, 5}, 24 + 4 * pi);
  expect_body(loaded.bodies[4].def, ShapeKind::polygon, {103, 2}, 18);
  expect_body(loaded.bodies[5].def, ShapeKind::compound, {102, 2}, 8);
  expect_body(loaded.bodies[6].def, ShapeKind::chain, {105, 5}, 0);
  EXPECT_EQ(loaded.bodies[3].def.angle, pi / 2);
  EXPECT_EQ(loaded.bodies[6].def.name + loaded.bodies[6].def.group, "L#7L");
  EXPECT_EQ(loaded.bodies[6].def.type, BodyType::fixed);
  expect_body(level(std::string(keys) + R"(, "tile_size": 4)").bodies[0].def, ShapeKind::polygon,
              {24.5, 1}, 2);
}

TEST_F(LevelObjects, InheritFromTheirTemplateAndThatFromItsTile) {
  write(
      "art/things.tsj",
      R"({"type": "tileset", "tilewidth": 99, "tileheight": 99, "objectalignment": "bottom", "tiles": [
    {"id": 4, "image": "a.png", "imagewidth": 10, "imageheight": 20,
     "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 4, "height": 20}]}, "properties": [
      {"name": "type", "value": "dynamic"}, {"name": "density", "value": 7}, {"name": "friction", "value": 0.1},
      {"name": "restitution", "value": 0.2}, {"name": "oneWay", "value": true}]}]})");
  write("art/kinds/crate.tx", R"(<template><tileset firstgid="1" source="..\things.tsj"/>
    <object gid="5" width="20" height="40"><properties><property name="density" value="2"/>
    <property name="friction" value="0.3"/></properties></object></template>)");
  write_objects(R"(<object id="1" template="art/kinds/crate.tx" y="50">
      <properties><property name="friction" value="0.9"/></properties></object>
    <object id="2" template="art/kinds/crate.tx" gid="2147483662" x="40"/><object id="3" gid="14" x="80"/>)",
                "<tileset firstgid='10' source='art/things.tsj'/>");
  const Scenario loaded = level(keys);
  expect_body(loaded.bodies[0].def, ShapeKind::polygon, {94, 30}, 320);
  expect_body(loaded.bodies[1].def, ShapeKind::polygon, {146, -20}, 320);
  expect_body(loaded.bodies[2].def, ShapeKind::polygon, {177, -10}, 80);
  EXPECT_EQ(loaded.bodies[0].def.material, (Material{2, 0.2, 0.9}));
  EXPECT_EQ(loaded.bodies[2].def.type, BodyType::dynamic);
  EXPECT_THAT(loaded.warnings, ElementsAre(AllOf(HasSubstr("map.tmx:2:"), HasSubstr("oneWay"))));
  EXPECT_EQ(loaded.files.size(), 4U);

  const Scenario pushed = load_scenario("test.json", {.sets = {"bodies.L#3.velocity=[9,0]"}});
  EXPECT_EQ(pushed.bodies[2].def.velocity, Vec2(9, 0));
  EXPECT_EQ(pushed.warnings, loaded.warnings);
}

TEST_F(LevelObjects, MistakesAreRefusedWithThePlaceAndTheCause) {
  write("loop.tx", "<template>\n<object template='./loop.tx'/></template>");
  const auto with = [](const std::string& name, const std::string& value,
                       const std::string& shape = "") {
    return fmt::format(
        "<object width='1' height='1'>{}<properties><property name='{}' "
        "value='{}'/></properties></object>",
        shape, name, value);
  };
  for (const auto& [objects, place, cause] : std::vector<std::array<std::string, 3>>{
           {"<object template='loop.tx'/>", "loop.tx:2:1", "itself"},
           {"<object template='map.tmx'/>", "map.tmx:2:", "no template"},
           {"<object template='gone.tx'/>", "map.tmx:2:", "no file \"gone.tx\""},
           {"<object x='1,5'/>", "x of <object>", "must be a number"},
           {"<object><polygon points='0,0 1'/></object>", "map.tmx:2:", "no pair"},
           {"<object id='1' width='2'/><object id='1' width='2'/>",
            "map.tmx:2:", "as another object"},
           {with("bodyType", "dinamic"), "map.tmx:2:", "kinematic or dynamic"},
           {with("friction", "-1"), "map.tmx:2:", "from 0"},
           {with("sensor", "maybe"), "map.tmx:2:", "true or false"},
           {with("type", "dynamic", "<polyline points='0,0 1,1'/>"), "map.tmx:2:", "no mass"}}) {
    write_objects(objects);
    EXPECT_THAT(level_refusal(keys), AllOf(HasSubstr(place), HasSubstr(cause)));
  }
  write_objects("<object id='1' width='2'/>");
  EXPECT_THAT(test::refusal_of([] { return level(keys, R"(, "bodies": [{"name": "L#1"}])"); }),
              HasSubstr("unique"));
  EXPECT_THAT(level_refusal(std::string(keys) + R"(, "tile_size": [1, 2])"), HasSubstr("stretch"));
}

}  // namespace
}  // namespace invar2d::harness
