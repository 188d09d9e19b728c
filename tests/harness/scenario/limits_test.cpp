#include <fmt/core.h>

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

/// Each file is large and ends in a fault that `Document` would name, so only a skim of it can come
/// to speak of a limit.
class LargeFiles : public test::CliTest {
 protected:
  static std::string write_large(const std::string& name, const std::string& text) {
    return write(name, text + std::string(1U << 20U, ' ') + "]");
  }
  static std::string load_refusal(const std::string& path) {
    return test::refusal_of([&] { return load_scenario(path); });
  }
  static std::string refusal_of_large(const std::string& text) {
    return load_refusal(write_large("s.json", text));
  }
  static constexpr const char* passed = "expected the end of the file";
};

TEST_F(LargeFiles, BodiesAndPopulationsCountTogether) {
  const std::string text = R"(, {"Count": "4e6"}, {}], "bodies": [{}, {"count": 9},]})";
  EXPECT_THAT(refusal_of_large(R"({"populations": [{"count": 5999997})" + text), HasSubstr(passed));
  EXPECT_EQ(refusal_of_large(R"({"populations": [{"count": 5999998})" + text),
            "s.json:1: the scenario comes to 10000001 bodies; the limit is 10000000");
}

TEST_F(LargeFiles, APolygonEndsAt10000Vertices) {
  const std::string start =
      "{\"bodies\": [{},\n{\"shape\": {\"polygon\": [" + repeated("[0,0],", 10'000);
  EXPECT_THAT(refusal_of_large(start + "]}}]}"), HasSubstr(passed));
  EXPECT_EQ(refusal_of_large(start + "[0,0]]}}]}"),
            "s.json:2: bodies[1].shape.polygon comes to 10001 vertices; the limit is 10000");
  EXPECT_THAT(refusal_of_large(R"({"shapes": {"a": {"rock": {"vertices": 10001}}}})"),
              HasSubstr("shapes.a.rock.vertices comes to 10001"));
}

TEST_F(LargeFiles, RowsCountAsLongAsTheLongest) {
  const std::string start =
      R"({"tilemap": {"rows": [)" + repeated(R"("",)", 9999) + '"' + repeated("é", 10'000);
  EXPECT_THAT(refusal_of_large(start + "\"]}}"), HasSubstr(passed));
  EXPECT_THAT(refusal_of_large(start + "#\"]}}"),
              HasSubstr("tilemap.rows comes to 100010000 tiles"));
}

TEST_F(LargeFiles, OnlyTheChosenLayerOfATiledMapCounts) {
  write_large("map.tmj", R"({"layers": [{"name": "G", "layers": [
    {"data": [1], "height": 10000, "name": "Fits", "width": 10000},
    {"chunks": [{"data": "", "height": 1, "width": 1}], "height": 10001, "name": "Vast", "width": 10000}]}]})");
  const auto with_layer = [](const char* layer) {
    return load_refusal(write(
        "s.json", fmt::format(R"({{"tilemap": {{"tiled": "map.tmj", "layer": "{}"}}}})", layer)));
  };
  EXPECT_THAT(with_layer("Fits"), HasSubstr(passed));
  EXPECT_THAT(with_layer("G/vast"),
              HasSubstr("map.tmj:3: layers[0].layers[1] comes to 100010000 tiles"));
}

TEST(Limits, PopulationsAreCountedBeforeAnyShapeIsMade) {
  EXPECT_THAT(refusal(R"({"populations": [{"count": 6e6, "shape": "absent"}, {"count": 6e6}]})"),
              HasSubstr("the limit is 10000000"));
}

}  // namespace
}  // namespace invar2d::harness
