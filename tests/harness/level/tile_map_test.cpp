#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <nlohmann/json.hpp>

#include "harness/scenario/scenarios.hpp"
#include "level/readers.hpp"
#include "support/cli.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;

std::string base64_of(const std::string& bytes) {
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const unsigned pair = static_cast<unsigned char>(bytes[bit / 8]) * 256U +
                          static_cast<unsigned char>(bytes[bit / 8 + 1]);
    text += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[(pair >>
                                                                                (10 - bit % 8)) &
                                                                               63U];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

std::string packed_with(const std::string& method, std::string bytes) {
  std::string packed(bytes.size() + 100, '\0');
  if (method == "zstd") {
    return packed.substr(
        0, ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  }
  z_stream stream{reinterpret_cast<Bytef*>(bytes.data()), static_cast<uInt>(bytes.size()), 0,
                  reinterpret_cast<Bytef*>(packed.data()), static_cast<uInt>(packed.size())};
  deflateInit2(&stream, 1, Z_DEFLATED, method == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return method.empty() ? bytes : packed.substr(0, stream.total_out);
}

class TiledMaps : public test::CliTest {
 protected:
  /// The resolved `tilemap` of a map with these layers, or the message that refuses it.
  static std::string load(const std::string& layers, const std::string& choice = "null",
                          const std::string& orientation = "orthogonal") {
    write("level/map.tmj", fmt::format(R"({{"orientation": "{}", "tilewidth": 16, "tileheight": 8,
                                           "width": 3, "height": 2, "layers": [{}]}})",
                                       orientation, layers));
    write("level/s.json", R"({"tilemap": {"tiled": "map.tmj", "layer": )" + choice + "}}");
    try {
      return dump(resolved(load_scenario("level/s.json"))["tilemap"]);
    } catch (const InputError& error) {
      return error.what();
    }
  }

  static std::string packed_layer(const std::string& method, const std::string& packed) {
    return fmt::format(R"({{"compression": "{}", "data": "{}"}})", method, base64_of(packed));
  }
};

TEST_F(TiledMaps, EveryEncodingGivesTheSameCellsAndFlagsAloneAreNoTile) {
  const std::string wanted = R"({"tile_size":[16,8],"rows":["#..",".##"]})";
  EXPECT_EQ(load(R"({"data": [1, 0, 4026531840, 0, 2147483650, 300]})"), wanted);
  const std::string bytes("\1\0\0\0\0\0\0\0\0\0\0\xF0\0\0\0\0\2\0\0\x80\x2C\1\0\0", 24);
  for (const char* method : {"", "zlib", "gzip", "zstd"}) {
    EXPECT_EQ(load(packed_layer(method, packed_with(method, bytes))), wanted) << method;
  }
  EXPECT_THAT(load_scenario("level/s.json").files,
              testing::ElementsAre("level/s.json", "level/map.tmj"));
  EXPECT_TRUE(levels::format_of_file("level/map.tmj"));
  EXPECT_FALSE(levels::format_of_file("level/s.json") || levels::format_of_file("absent.json"));
}

TEST_F(TiledMaps, XmlInEveryEncodingGivesThoseCellsToo) {
  const std::string bytes("\1\0\0\0\0\0\0\0\0\0\0\xF0\0\0\0\0\2\0\0\x80\x2C\1\0\0", 24);
  std::vector<std::string> all{
      "<data encoding='csv'>\r\n1,0,4026531840,\r\n0,2147483650,300\r\n</data>",
      "<data><tile gid='1'/><tile/><tile gid='0'/><tile/><tile gid='2'/><tile gid='3'/></data>",
      "<data encoding='csv'><chunk x='0' y='1' width='3' height='1'>0,2,3</chunk>"
      "<chunk x='0' y='0' width='1' height='1'>1</chunk></data>"};
  for (const char* method : {"", "zlib", "gzip", "zstd"}) {
    all.push_back(fmt::format("<data encoding='base64' compression='{}'>\n {}\n</data>", method,
                              base64_of(packed_with(method, bytes))));
  }
  write("s.json", R"({"tilemap": {"tiled": "map.tmx"}})");
  for (const std::string& data : all) {
    write("map.tmx",
          "\xEF\xBB\xBF<?xml version='1.0'?><map width='3' height='2' tilewidth='16' "
          "tileheight='8'><layer>" +
              data + "</layer></map>");
    EXPECT_EQ(dump(resolved(load_scenario("s.json"))["tilemap"]),
              R"({"tile_size":[16,8],"rows":["#..",".##"]})")
        << data;
  }
}

TEST_F(TiledMaps, DamagedOrSwollenDataIsRefused) {
  for (const char* method : {"zlib", "gzip", "zstd"}) {
    const std::string packed = packed_with(method, std::string(24, '\1'));
    EXPECT_THAT(load(packed_layer(method, packed.substr(0, packed.size() - 2))),
                HasSubstr("damaged"));
    EXPECT_THAT(load(packed_layer(method, packed_with(method, std::string(1'000'000, '\0')))),
                HasSubstr("more tiles than the 6"));
  }
  EXPECT_THAT(load(R"({"data": [1, 2]})"), HasSubstr("has 2 tiles, but"));
  EXPECT_THAT(load(R"({"data": "", "width": 20000, "height": 20000})"), HasSubstr("the limit"));
  EXPECT_THAT(load("", "null", "isometric"), HasSubstr("\"isometric\""));
}

TEST_F(TiledMaps, ChunksAndGroupOffsetsPlaceTheCells) {
  EXPECT_EQ(load(R"({"type": "group", "name": "G", "offsetx": 32, "layers": [
    {"name": "L", "offsety": -8, "chunks": [
      {"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]},
      {"x": -4, "y": -1, "width": 2, "height": 1, "data": [1, 0]}]}]})"),
            R"({"tile_size":[16,8],"first_cell":[-2,-2],"rows":["#.....",".....#"]})");
  EXPECT_THAT(load(R"({"x": 2147483648, "offsetx": 16, "data": [1, 1, 1, 1, 1, 1]})"),
              HasSubstr("tiles away"));
  EXPECT_THAT(load(R"({"offsetx": 4, "data": [1, 1, 1, 0, 0, 0]})"),
              testing::AllOf(HasSubstr(R"(["####","...."])"), HasSubstr("[0.25,1]"),
                             HasSubstr(R"("runs":"1 1 2 0 1 2 4 0","placed":3)")));
}

TEST_F(TiledMaps, ALayerIsChosenByNameOrPathAndNeverGuessed) {
  const std::string layers = R"({"name": "Things", "type": "objectgroup"},
    {"name": "A", "layers": [{"name": "Ground", "data": [1, 0, 0, 0, 0, 0]}]},
    {"name": "B", "layers": [{"name": "Ground", "data": [0, 1, 0, 0, 0, 0]},
                             {"name": "Sky", "data": [0, 0, 1, 0, 0, 0]}]})";
  EXPECT_THAT(load(layers, R"("B/Ground")"), HasSubstr(R"([".#.",)"));
  EXPECT_THAT(load(layers, R"("sky")"), HasSubstr(R"(["..#",)"));
  EXPECT_THAT(load(layers, R"("Ground")"), HasSubstr("fits 2 layers"));
  EXPECT_THAT(load(layers, R"("Things")"), HasSubstr("objectgroup"));
  EXPECT_THAT(load(layers), HasSubstr("must choose a \"layer\""));
}

TEST(TileRows, ShortRowsArePaddedAndStrangeMarksWarnedOf) {
  const Scenario scenario = parsed(R"({"tilemap": {"rows": ["#é 2", "0#"], "outside": "solid"}})");
  EXPECT_EQ(dump(resolved(scenario)["tilemap"]),
            R"({"tile_size":32,"rows":["#..#",".#.."],"outside":"solid"})");
  EXPECT_EQ(scenario.solid_tiles, 3U);
  EXPECT_EQ(scenario.warnings.size(), 1U);
}

TEST(TileRows, ALargeMapResolvesToRuns) {
  const std::string row = '"' + std::string(3, '#') + std::string(5997, '.') + '"';
  const Scenario scenario = parsed(R"({"tilemap": {"rows": [)" + row + "," + row + "]}}");
  const Json json = resolved(scenario);
  EXPECT_EQ(json["tilemap"]["runs"], "0 3 5997 3 5997");
  EXPECT_EQ(scenario_from_json(json, "s").world.tiles->cells, scenario.world.tiles->cells);
  EXPECT_THAT(refusal(R"({"tilemap": {"columns": 1, "runs": "100000001"}})"), HasSubstr("limit"));
}

}  // namespace
}  // namespace invar2d::harness
