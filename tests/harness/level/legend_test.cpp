#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class TileLegend : public RunTest {};

const std::string level_with_legend = R"("steps": 120, "world": {"gravity": [0, 10]},
  "material": {"restitution": 0, "friction": 1},
  "tilemap": {"tile_size": [4, 2], "rows": ["◢.-.~~~~"], "legend": {
    "◢": {"polygon": [[0, 1], [1, 1], [1, 0]]}, "-": {"one_way": [0, -1]}, "~": {"material": {"friction": 0}}}},
  "bodies": [{"name": "jumper", "shape": {"box": [1, 1]}, "position": [10, 3], "velocity": [0, -10]},
             {"name": "skater", "shape": {"box": [1, 1]}, "position": [17, -0.5], "velocity": [5, 0]}],
  "script": [{"step": 0, "cast": {"from": [1, -5], "to": [1, 5]}}],
  "checks": [{"metric": "casts.cast.point.y", "equals": 1.5, "within": 1e-12},
             {"metric": "body.jumper.position.y", "equals": -0.5, "within": 0.01},
             {"metric": "body.skater.velocity.x", "equals": 5, "within": 1e-9},
             {"metric": "tilemap.solid_tiles", "equals": 6}])";

TEST_F(TileLegend, GivesSlopesLedgesAndIceAndARecordingKeepsThem) {
  const JsonReader run = report(0, level_with_legend, {"--record", "level.rec"});
  std::filesystem::remove("test.json");
  EXPECT_EQ(json(0, {"replay", "level.rec"})["hash"].text(), run["hash"].text());
}

TEST_F(TileLegend, MistakesAreRefusedWithThePlaceAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {R"("rows": ["#/?"], "legend": {"/": {}})", "rows[0]", R"("?" in column 2)"},
      {R"("rows": ["#"], "legend": {"ab": {}})", "legend", "one character"},
      {R"("runs": "0 1", "columns": 1, "legend": {})", "legend", "goes only with"},
      {R"("rows": ["/"], "legend": {"/": {"polygon": [[0, 0], [32, 0], [0, 1]]}})", "polygon",
       "from 0 to 1"},
      {R"("rows": ["/"], "legend": {"/": {"polygon": [[0, 0], [0.5, 0.5], [1, 1]]}})", "polygon",
       "no area"},
      {R"("rows": ["/"], "legend": {"/": {"material": {"density": 2}}})", "density", "no meaning"},
  };
  for (const auto& [keys, place, cause] : cases) {
    EXPECT_THAT(refusal(R"("tilemap": {)" + keys + "}"),
                AllOf(HasSubstr("test.json:1:"), HasSubstr(place), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace invar2d::test
