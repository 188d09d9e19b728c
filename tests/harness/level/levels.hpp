#pragma once

#include <fmt/format.h>

#include <invar2d/queries.hpp>

#include "harness/scenario/scenarios.hpp"
#include "support/runs.hpp"

namespace invar2d::harness {

class LevelTest : public test::RunTest {
 protected:
  static std::string example(const std::string& name) {
    return read(INVAR2D_SOURCE_DIR "/examples/level/" + name);
  }

  static void write_map(const std::string& content) {
    write("map.tmx",
          "<map width='1' height='1' tilewidth='16' tileheight='16'>\n" + content + "</map>");
  }

  /// Tile k + 1 has `shapes[k]`.
  static std::string tileset_of(const std::vector<std::string>& shapes,
                                const std::string& attributes = "tilewidth='16' tileheight='16'") {
    std::string text = "<tileset firstgid='1' " + attributes + ">";
    for (std::size_t k = 0; k < shapes.size(); ++k) {
      text += fmt::format("<tile id='{}'><objectgroup>{}</objectgroup></tile>", k, shapes[k]);
    }
    return text + "</tileset>";
  }

  static std::string row_of(const std::vector<std::uint32_t>& tiles,
                            const std::string& attributes = "") {
    std::string text =
        fmt::format("<layer width='{}' {}><data encoding='csv'>", tiles.size(), attributes);
    for (const std::uint32_t tile : tiles) {
      text += std::to_string(tile) + ",";
    }
    return text + "</data></layer>";
  }

  static Scenario level(const std::string& keys = R"("tiled": "map.tmx")",
                        const std::string& more = "") {
    return load_scenario(scenario(R"("tilemap": {)" + keys + "}" + more));
  }

  static std::string level_refusal(const std::string& keys = R"("tiled": "map.tmx")") {
    return test::refusal_of([&] { return level(keys); });
  }

  /// The y at which a ray from above first meets something; 999 if it does not.
  static double top_at(const Scenario& scenario, double x) {
    const auto hit = cast_ray(build_world(scenario).world, {x, -200}, {x, 200});
    return hit ? hit->point.y() : 999;
  }
};

}  // namespace invar2d::harness
