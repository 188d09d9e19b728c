#include <nlohmann/json.hpp>

#include "harness/level/levels.hpp"
#include "report/html/stage.hpp"

namespace invar2d::harness {
namespace {

class TileShapes : public LevelTest {};

TEST_F(TileShapes, ALargeTileStandsOnItsCellAndFlipsWithItsPicture) {
  for (std::uint32_t flips = 0; flips < 8; ++flips) {
    write_map(tileset_of({"<object x='2' y='10' width='4' height='20'/>"},
                         "tilewidth='32' tileheight='48'") +
              row_of({1U | flips << 29U}));
    const bool swapped = (flips & 1U) != 0;
    const Vec2 picture = swapped ? Vec2(48, 32) : Vec2(32, 48);
    const Vec2 middle = swapped ? Vec2(20, 4) : Vec2(4, 20);
    const double x = (flips & 4U) != 0 ? picture.x() - middle.x() : middle.x();
    const double y = (flips & 2U) != 0 ? picture.y() - middle.y() : middle.y();
    const Scenario loaded = level();
    EXPECT_NEAR(top_at(loaded, x), 16 - picture.y() + y - (swapped ? 2 : 10), 1e-12) << flips;
    EXPECT_EQ(top_at(loaded, x + (swapped ? 11 : 3)), 999) << flips;
    EXPECT_EQ(loaded.solid_tiles, 1U);
    EXPECT_EQ(scenario_from_json(resolved(loaded), "s").solid_tiles, 1U);
  }
}

TEST_F(TileShapes, EachFormIsWhereItWasDrawn) {
  struct Case {
    std::string shape;
    double x;
    double top;
  };
  for (const Case& each : std::vector<Case>{
           {"<object x='8' y='2' width='6' height='6' rotation='45'/>", 10, 4},
           {"<object x='-2' y='4' width='20' height='10'><ellipse/></object>", 14, 5},
           {"<object x='2' y='4' width='12' height='4'><capsule/></object>", 5, 4},
           {"<object x='2' y='4'><polyline points='0,0 0,0 40,8'/></object>", 22, 8},
           {"<object x='2' y='4' width='8'/>", 5, 4},
           {"<object><polygon points='2,2 14,14 14,2 2,14'/></object>", 6, 6},
           {"<object><polygon points='2,4 14,4 14,14 2,14 2.2,3.8'/></object>", 8, 4},
           {"<object><polygon points='-8,2 4,2 4,9 20,9 20,2 30,2 30,12 -8,12'/></object>", 18, 9},
           {"<object x='3' y='3'><point/></object>", 8, 0}}) {
    write_map(tileset_of({each.shape}) + row_of({1}));
    EXPECT_NEAR(top_at(level(), each.x), each.top, 0.05) << each.shape;
    EXPECT_NEAR(top_at(level(R"("tiled": "map.tmx", "tile_size": [1, 2])"), each.x / 16),
                each.top / 8, 0.01);
  }
}

TEST_F(TileShapes, TilesetsAndLayersStretchAndMoveThem) {
  std::string tileset = tileset_of({"<object y='16' width='32' height='16'/>"},
                                   "tilewidth='32' tileheight='32' tilerendersize='grid'");
  tileset.insert(tileset.find('>') + 1, "<tileoffset x='0' y='4'/>");
  write_map(tileset + "<group offsety='-19'>" + row_of({1}, "name='A' offsetx='0.25'") +
            "</group>" + row_of({2, 2}, "name='B'"));
  const Scenario loaded = level(R"("tiled": "map.tmx", "layer": ["A", "B", "A"])");
  EXPECT_NEAR(top_at(loaded, 16.2), 8 + 2 - 19, 1e-12);
  EXPECT_EQ(top_at(loaded, 16.3), 0);
}

TEST_F(TileShapes, NothingSnagsOnAFloorThatWasDrawnByHand) {
  Random random = Random::stream(1, "hand");
  const auto about = [&](double place) { return place + random.between(-0.45, 0.45); };
  for (const double top : {0.0, 8.0}) {
    std::vector<std::string> shapes;
    for (int k = 0; k < 3; ++k) {
      shapes.push_back(fmt::format("<object><polygon points='{},{} {},{} {},{} {},{}'/></object>",
                                   about(0), about(top), about(16), about(top), about(16),
                                   about(16), about(0), about(16)));
      shapes.push_back(fmt::format("<object><polyline points='{},{} {},{}'/></object>", about(0),
                                   about(top), about(16), about(top)));
      shapes.push_back(fmt::format(
          "<object y='{}' width='7.8' height='5'/><object x='8.1' y='{}' width='11' height='4'/>",
          about(top), about(top)));
    }
    std::vector<std::uint32_t> tiles;
    tiles.reserve(45);
    for (std::uint32_t k = 0; k < 45; ++k) {
      tiles.push_back((k * 7 % 9 + 1) | (k % 2) << 31U);
    }
    write_map(tileset_of(shapes) + row_of(tiles));
    const double floor = top_at(level(), 20);
    EXPECT_NEAR(floor, top, 0.45);
    for (const char* shape : {R"({"box": [12, 10]})", R"({"circle": 5})"}) {
      for (const int speed : {40, 350}) {
        report(
            0,
            fmt::format(
                R"("steps": 100, "world": {{"gravity": [0, 500]}}, "tilemap": {{"tiled": "map.tmx"}},
          "bodies": [{{"name": "b", "shape": {0}, "position": [20, {1}], "velocity": [{2}, 0], "material": {{"restitution": 0}}}}],
          "checks": [{{"metric": "body.b.velocity.x", "equals": {2}, "within": 1e-6}},
                     {{"metric": "body.b.position.y", "equals": {1}, "within": 0.02}}])",
                shape, floor - 5, speed),
            {"--laws", "all"});
      }
    }
  }
}

TEST_F(TileShapes, TheSmallestStepsCloseAndWholePixelsStay) {
  std::vector<std::string> shapes;
  for (const double top : {7.0, 7.4, 7.6, 8.0, 5.33333, 5.3333}) {
    shapes.push_back(fmt::format("<object y='{}' width='16' height='6'/>", top));
  }
  write_map(tileset_of(shapes) + row_of({1, 2, 3, 4, 5, 6}));
  const Scenario loaded = level();
  double x = -8;
  for (const double top : {7.0, 7.5, 7.5, 8.0, 5.333315, 5.333315}) {
    EXPECT_NEAR(top_at(loaded, x += 16), top, 1e-9);
  }
}

TEST_F(TileShapes, BodiesThatRainOnTangledShapesKeepTheLaws) {
  Random random = Random::stream(2, "tangle");
  std::vector<std::string> shapes;
  for (int k = 0; k < 8; ++k) {
    std::string points;
    for (int point = 0; point < 5; ++point) {
      const double x = random.between(-4, 20);
      points += fmt::format("{},{} ", x, random.between(-4, 20));
    }
    shapes.push_back(fmt::format("<object><{} points='{}'/></object>",
                                 k % 2 == 0 ? "polygon" : "polyline", points));
  }
  write_map(tileset_of(shapes) + row_of({1, 2, 3, 4, 5, 6, 7, 8}, "offsety='50'"));
  const auto run = report(
      0,
      R"("steps": 150, "tilemap": {"tiled": "map.tmx"}, "material": {"restitution": 0.5, "friction": 0.4},
    "world": {"gravity": [0, 500], "boundary": "walls", "size": [128, 90]}, "populations": [
    {"count": 8, "shape": {"circle": 3}, "region": [[0, 0], [128, 40]], "speed": 300},
    {"count": 8, "shape": {"box": [7, 4]}, "region": [[0, 0], [128, 40]]}])",
      {"--laws", "all", "--record", "a.rec"});
  std::filesystem::remove("map.tmx");
  EXPECT_EQ(json(0, {"replay", "a.rec"})["hash"].text(), run["hash"].text());
}

TEST_F(TileShapes, PagesAndPicturesShowThem) {
  write_map(tileset_of({"<object width='16' height='16'><ellipse/></object><object><polyline "
                        "points='0,0 16,0'/></object>"}) +
            row_of(std::vector<std::uint32_t>(100, 1)));
  const Scenario loaded = level();
  const Stage page = stage_of(loaded, 50);
  ASSERT_EQ(page.shaped_tiles.size(), 1U);
  EXPECT_EQ(page.shaped_tiles[0].places.size(), 100U);
  EXPECT_EQ(page.shaped_tiles[0].shape.parts().size(), 2U);
  EXPECT_GT(stage_of(loaded, 80, Medium::picture).tile_block, 1);
  EXPECT_EQ(cropped_stage(loaded, 80, {800, 0}).shaped_tiles.size(), 1U);
}

TEST_F(TileShapes, ShapesBeyondTheLimitsAreRefused) {
  for (const char* size : {"1e5", "1e9", "1e300"}) {
    write_map(tileset_of({fmt::format("<object width='{0}' height='{0}'/>", size)}) + row_of({1}));
    EXPECT_THAT(level_refusal(), testing::ContainsRegex("map.tmx:2:.*(limit|million)")) << size;
  }
  const std::string kept =
      R"("rows": ["##"], "shaped": {"placed": 2, "kinds": [{"lines": [[[0, 0], [1, 1]]]}], "runs": )";
  EXPECT_EQ(top_at(level(kept + R"("1 0 1 1"})"), 40), 8);
  for (const char* runs : {R"("2 2"})", R"("3 1"})", R"("1 1"})", R"("2"})"}) {
    EXPECT_THAT(level_refusal(kept + runs), testing::HasSubstr("shaped.runs")) << runs;
  }
}

}  // namespace
}  // namespace invar2d::harness
