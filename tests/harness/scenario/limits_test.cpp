#include <fmt/format.h>

#include "scenarios.hpp"
#include "support/cli.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int k = 0; k < count; ++k) {
    all += text;
  }
  return all;
}

TEST(Limits, BodiesAndPopulationsCountTogether) {
  const auto with_count = [](int count) {
    return refusal(fmt::format(
        R"({{"bodies": [{{}}, {{}}], "populations": [{{"count": {}, "shape": "absent"}},
{{"Count": "4e6"}}, {{}}]}})",
        count));
  };
  // Within the limit, the reader goes on to the next mistake.
  EXPECT_THAT(with_count(5'999'997), HasSubstr(R"(names "absent")"));
  EXPECT_EQ(with_count(5'999'998),
            "s.json:2:19: populations[2] brings the count of bodies to 10000001; the limit is "
            "10000000");
}

TEST(Limits, APolygonEndsAt10000Vertices) {
  const std::string start =
      "{\"bodies\": [{},\n{\"shape\": {\"polygon\": [" + repeated("[0,0],", 10'000);
  EXPECT_THAT(refusal(start + "]}}]}"), HasSubstr("the polygon has no area"));
  EXPECT_EQ(refusal(start + "[0,0]]}}]}"),
            "s.json:2:23: bodies[1].shape.polygon must have at most 10000 vertices, not 10001");
  EXPECT_THAT(refusal(R"({"shapes": {"a": {"rock": {"vertices": 10001}}}})"),
              HasSubstr("shapes.a.rock.vertices must be from 3 to 10000, not 10001"));
}

TEST(Limits, RowsCountAsLongAsTheLongest) {
  EXPECT_EQ(refusal(R"({"tilemap": {"rows": [)" + repeated(R"("",)", 9999) + '"' +
                    repeated("é", 10'000) + "#\"]}}"),
            "s.json:1:22: tilemap.rows spans 10001 by 10000 tiles; the limit is 100000000");
}

class TiledLimits : public test::CliTest {};

TEST_F(TiledLimits, OnlyTheChosenLayerCounts) {
  write("map.tmj", R"({"tilewidth": 1, "tileheight": 1, "layers": [{"name": "G", "layers": [
    {"data": [1], "height": 1, "name": "Fits", "width": 1},
    {"data": [1], "height": 10001, "name": "Vast", "width": 10000}]}]})");
  const auto with_layer = [](const char* layer) {
    return load_scenario(write(
        "s.json", fmt::format(R"({{"tilemap": {{"tiled": "map.tmj", "layer": "{}"}}}})", layer)));
  };
  EXPECT_EQ(with_layer("Fits").solid_tiles, 1U);
  EXPECT_THAT(test::refusal_of([&] { return with_layer("G/vast"); }),
              HasSubstr("map.tmj:3:5: layers[0].layers[1] spans 10000 by 10001 tiles; the limit"));
}

TEST(Limits, PopulationsAreCountedBeforeAnyShapeIsMade) {
  EXPECT_THAT(refusal(R"({"populations": [{"count": 6e6, "shape": "absent"}, {"count": 6e6}]})"),
              HasSubstr("the limit is 10000000"));
}

}  // namespace
}  // namespace invar2d::harness
