#include <nlohmann/json.hpp>

#include "harness/level/levels.hpp"

namespace invar2d::harness {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class LevelFiles : public LevelTest {
 protected:
  static std::string rows_of(const std::string& keys) {
    return dump(resolved(level(keys))["tilemap"]["rows"]);
  }

  static std::string hill(const std::string& name) {
    write(name, example(name));
    return R"("steps": 150, "world": {"gravity": [0, 400]}, "material": {"restitution": 0.2, "friction": 0.5},
      "bodies": [{"name": "ball", "shape": {"circle": 3}, "position": [6, 10]}],
      "tilemap": {"layer": "Ground", "solid": {"property": "collides"}, "objects": "Things", "tiled": ")" +
           name + "\"}";
  }
};

TEST_F(LevelFiles, BothSavesOfALevelAndItsRecordingGiveOneHash) {
  const std::string hash = report(0, hill("hill.tmx"), {"--record", "a.rec"})["hash"].text();
  EXPECT_EQ(report(0, hill("hill.tmj"))["hash"].text(), hash);
  EXPECT_EQ(load_scenario("test.json").solid_tiles, 22U);
  EXPECT_THAT(load_scenario("test.json").warnings, testing::IsEmpty());
  std::filesystem::remove("hill.tmx");
  EXPECT_EQ(json(0, {"replay", "a.rec"})["hash"].text(), hash);
}

TEST_F(LevelFiles, AFailureInALevelShrinksToAScenarioThatNeedsNoOtherFile) {
  const std::string fault =
      R"(, "script": [{"step": 90, "tamper": {"body": "Things#1", "velocity": [1, 0]}}])";
  expect_exit(0, {"shrink", scenario(hill("hill.tmx") + fault), "--out", "small.json"});
  std::filesystem::remove("hill.tmx");
  expect_exit(1, {"run", "small.json"});
  EXPECT_EQ(load_scenario("small.json").bodies.size(), 1U);
}

TEST_F(LevelFiles, WhatBearsOnCollisionsAndIsLeftUnusedIsWarnedOf) {
  write("map.tmx", example("hill.tmx"));
  EXPECT_THAT(level().warnings, ElementsAre(HasSubstr(R"("solid": {"property": "collides"})")));
  EXPECT_EQ(level(R"("tiled": "map.tmx", "solid": {"values": [3, 5]})").solid_tiles, 3U);
  EXPECT_THAT(level_refusal(R"("tiled": "map.tmx", "solid": {"property": "colides"})"),
              HasSubstr("did you mean \"collides\""));

  write_map("<tileset firstgid='1' source='gone.tsx'/>" + row_of({1}) +
            "<objectgroup name='Collision'/>");
  EXPECT_THAT(level().warnings, ElementsAre(HasSubstr("gone.tsx"), HasSubstr("\"Collision\"")));
  EXPECT_THAT(level_refusal(R"("tiled": "map.tmx", "solid": {"property": "a"})"),
              HasSubstr("gone.tsx"));
}

TEST_F(LevelFiles, SoAreClassesAndWhatGroupsAndTilesetsSay) {
  const std::string says = "<properties><property name='collides' value='true'/></properties>";
  write_map("<tileset firstgid='1'>" + says + "<tile id='0' type='OneWay'/></tileset>" +
            row_of({1}, "name='A'") + "<group name='G'>" + says + row_of({1}, "name='B'") +
            "</group>"
            "<objectgroup name='O'><object type='sensor' width='1' height='1'/></objectgroup>");
  EXPECT_THAT(level(R"("tiled": "map.tmx", "layer": "A", "objects": "O")").warnings,
              ElementsAre(HasSubstr("\"G/B\""), HasSubstr("\"OneWay\""), HasSubstr("\"collides\""),
                          HasSubstr("\"sensor\"")));
}

TEST_F(LevelFiles, NewCopesWithTwinLayersAndOneThatIsNamedAsItsBalls) {
  write_map(row_of({1, 0}, "name='Solid'") + row_of({0, 1}, "name='Solid'") +
            "<objectgroup name='ball'><object id='1' width='1' height='1'><properties>"
            "<property name='friction' value='1'/></properties></object></objectgroup>");
  expect_exit(0, {"new", "a", "--from", "map.tmx"});
  EXPECT_EQ(load_scenario("a.json", {.sets = {"populations.0.count=3"}}).solid_tiles, 2U);
}

TEST_F(LevelFiles, ADamagedTilesetIsRefusedUnlessTheScenarioLoadedBefore) {
  write("bad.tsx", "<tileset>\n<tile id='0'></tileset>\n\n");
  write_map("<tileset firstgid='1' source='bad.tsx'/>" + row_of({1}));
  EXPECT_THAT(level_refusal(), HasSubstr("bad.tsx:2:"));
  write("map.tmj",
        R"({"tilewidth": 8, "tileheight": 8, "width": 1, "height": 1, "layers": [{"data": [1]}],
                       "tilesets": [{"firstgid": 1, "source": "bad.tsx"}]})");
  EXPECT_THAT(level(R"("tiled": "map.tmj")").warnings, ElementsAre(HasSubstr("bad.tsx:2:")));
  write("map.tmj",
        R"({"tilewidth": 8, "tileheight": 8, "width": 1, "height": 1, "layers": [{"data": [1]}],
                       "tilesets": ["a.tsx"]})");
  EXPECT_THAT(level(R"("tiled": "map.tmj")").warnings, ElementsAre(HasSubstr("tilesets[0]")));
}

TEST_F(LevelFiles, JsonOfOlderTiledHasItsTilesByKey) {
  write("map.json",
        R"({"tilewidth": 8, "tileheight": 8, "width": 2, "height": 1, "layers": [{"data": [1, 2]}],
    "tilesets": [{"firstgid": 1, "tileproperties": {"1": {"solid": "true"}},
                  "tiles": {"1": {"objectgroup": {"objects": [{"y": 3, "width": 8, "height": 5}]}}}}]})");
  const Scenario loaded = level(R"("tiled": "map.json", "solid": {"property": "solid"})");
  EXPECT_EQ(top_at(loaded, 4), 999);
  EXPECT_NEAR(top_at(loaded, 12), 3, 1e-12);
}

TEST_F(LevelFiles, BadXmlIsRefusedAndNoEntityIsExpanded) {
  std::string deep;
  for (int depth = 0; depth < 40; ++depth) {
    deep = "<group>" + deep + "</group>";  // NOLINT(performance-inefficient-string-concatenation)
  }
  for (const auto& [content, cause] : std::vector<std::array<std::string, 2>>{
           {deep, "30 groups"},
           {"<layer></group>\n", "damaged"},
           {"<layer/>", "no <data>"},
           {"<layer><data encoding='csv'>1,2</data></layer>", "more tiles"},
           {"<layer><data encoding='hex'/></layer>", "csv and base64"},
           {"<layer width='20000' height='20000'/>", "limit"}}) {
    write_map(content);
    EXPECT_THAT(level_refusal(), AllOf(HasSubstr("map.tmx:2:"), HasSubstr(cause)));
  }
  write("map.tmx", "\n <?xml version='1.0'?><!DOCTYPE map SYSTEM 'map.dtd'>\n<map><layer");
  EXPECT_THAT(level_refusal(), AllOf(HasSubstr("map.tmx:3:6"), HasSubstr("cut short")));
  write_map("<layer><data encoding='csv'>&one;</data></layer>");
  write("map.tmx", "<!DOCTYPE map [<!ENTITY one '1'>]>" + read("map.tmx"));
  EXPECT_THAT(level_refusal(), AllOf(HasSubstr("map.tmx:1:"), HasSubstr("DOCTYPE")));
}

TEST_F(LevelFiles, ALayerAsCsvLoadsHoweverItWasSaved) {
  const std::string keys = R"("tiled": "a.csv")";
  for (const char* text : {"-1,-1,4\n0,-1,-2147483641\n", "sep=;\r\n-1;;4;\r\n0;-1;7;\r\n;;;\r\n",
                           "\"-1\"\t\"-1\"\t\"4\"\r0.0\t −1\t7"}) {
    write("a.csv", text);
    EXPECT_EQ(rows_of(keys), R"(["..#","#.#"])") << text;
    EXPECT_EQ(rows_of(keys + R"(, "solid": {"values": [0, 7]})"), R"(["...","#.#"])") << text;
  }
  for (const auto& [text, cause] :
       std::vector<std::array<std::string, 2>>{{"0,1\n2", "a.csv:2: the row has 1"},
                                               {"A,B\n0,1", "a.csv:1: cell 1"},
                                               {"\n", "no rows"}}) {
    write("a.csv", text);
    EXPECT_THAT(level_refusal(keys), HasSubstr(cause));
  }
  write("a.csv", "0,0,\n1,1,\n");
  EXPECT_THAT(level(keys).warnings, ElementsAre(HasSubstr("if 0 means empty")));
}

TEST_F(LevelFiles, AnLdtkLevelIsTheSameInAFileOfItsOwn) {
  Json project = Json::parse(example("cave.ldtk"));
  write("a.ldtk", dump(project));
  const std::string keys = R"("ldtk": "a.ldtk", "solid": {"values": [1]})";
  const std::string rows = R"(["#..#","#..#","####"])";
  EXPECT_EQ(rows_of(keys), rows);
  EXPECT_THAT(level(R"("ldtk": "a.ldtk")").warnings, ElementsAre(HasSubstr("2 \"ladder\"")));
  EXPECT_THAT(level_refusal(keys + R"(, "layer": "Actors")"), HasSubstr("\"Entities\""));
  EXPECT_THAT(level_refusal(R"("tiled": "a.ldtk")"), HasSubstr("\"ldtk\""));

  Json cave = project["levels"][0];
  cave["layerInstances"].push_back({{"__identifier", "Fine"},
                                    {"__type", "IntGrid"},
                                    {"__cWid", 1},
                                    {"__cHei", 1},
                                    {"__gridSize", 8},
                                    {"__pxTotalOffsetX", 16},
                                    {"intGridCsv", {1}}});
  write("a/Cave.ldtkl", dump(cave));
  project["levels"] = {{{"identifier", "Cave"}, {"externalRelPath", "a/Cave.ldtkl"}},
                       {{"identifier", "Lost"}, {"externalRelPath", "a/Lost.ldtkl"}}};
  write("a.ldtk", dump(project));
  EXPECT_EQ(rows_of(keys + R"(, "level": "Cave", "layer": "Collisions")"), rows);
  EXPECT_THAT(rows_of(keys + R"(, "level": "Cave", "layer": ["Collisions", "Fine"])"),
              testing::StartsWith(R"(["###...##","##....##",)"));
  EXPECT_THAT(level_refusal(keys), HasSubstr("Cave and Lost"));
  EXPECT_THAT(level_refusal(keys + R"(, "level": "Lost")"), HasSubstr("Lost.ldtkl"));
}

TEST_F(LevelFiles, RunPointsToNewWhichWritesAScenarioThatPasses) {
  std::filesystem::create_directory("gates");
  for (const std::string name : {"hill.tmx", "hill.tmj", "cave.ldtk", "floor.csv"}) {
    const std::string path = write("my levels/" + name, example(name));
    EXPECT_THAT(expect_exit(2, {"run", path}).err,
                HasSubstr("invar2d new NAME --from '" + path + "'"));
    expect_exit(0, {"new", "gates/" + name, "--from", path});
    expect_exit(0, {"run", "gates/" + name + ".json", "--steps", "60"});
  }
  EXPECT_THAT(
      read("gates/hill.tmx.json"),
      AllOf(
          HasSubstr("\"Ground\": 23 tiles, with drawn shapes"),
          HasSubstr("\"bodyType\", \"density\""),
          HasSubstr(R"("layer":["Ground"],"solid":{"property":"collides"},"objects":["Things"])")));
  EXPECT_THAT(read("gates/cave.ldtk.json"), HasSubstr("value 2: \"ladder\""));
}

}  // namespace
}  // namespace invar2d::harness
