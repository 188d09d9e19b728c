#include "scenario/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "io/json_skim.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// A pipe can be read only once, and `read_text` refuses a file beyond its limit unread.
bool is_worth_skimming(const std::string& path) {
  constexpr std::uintmax_t quickly_read_bytes = 1U << 20U;
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  return !no_size && size > quickly_read_bytes && size <= max_text_bytes;
}

double skimmed_number(const Skimmed& value) { return parse_number(value.text).value_or(0); }

void refuse_beyond(const std::string& file, const Skimmed& value, double count,
                   std::string_view things, std::uint64_t limit) {
  if (count > static_cast<double>(limit)) {
    throw InputError(
        {file, value.line},
        fmt::format("{} comes to {} {}; the limit is {}",
                    value.depth == 0 ? "the scenario" : value.path(), count, things, limit));
  }
}

/// What the members of an object say of it, if it is a layer of a Tiled map.
struct SkimmedLayer {
  std::string name;
  double width = 0;
  double height = 0;
  bool has_tiles = false;
  double listed_tiles = 0;
};

}  // namespace

void skim_scenario_for_limits(const std::string& path) {
  if (!is_worth_skimming(path)) {
    return;
  }
  double bodies = 0;
  skim_json(path, [&](const Skimmed& value) {
    const auto size = static_cast<double>(value.size);
    if (value.kind == Value::Kind::list) {
      if (value.size > max_polygon_vertices && value.has_key("polygon")) {
        refuse_beyond(path, value, size, "vertices", max_polygon_vertices);
      } else if (value.depth == 1 && (value.has_key("bodies") || value.has_key("populations"))) {
        bodies += size;
      } else if (value.depth == 2 && value.has_key("rows") && value.outer->has_key("tilemap")) {
        refuse_beyond(path, value, size * static_cast<double>(value.longest_text), "tiles",
                      max_tiles);
      }
    } else if (value.depth == 0) {
      refuse_beyond(path, value, bodies, "bodies", max_bodies);
    } else if (value.key.empty()) {
      return;
    } else if (value.depth == 3 && value.has_key("count") &&
               value.outer->outer->has_key("populations")) {
      bodies += skimmed_number(value) - 1;  // the population itself counts as one
    } else if (value.has_key("vertices") && value.outer->has_key("rock")) {
      refuse_beyond(path, value, skimmed_number(value), "vertices", max_polygon_vertices);
    }
  });
}

void skim_tiled_map_for_limits(const std::string& path, std::string_view layer) {
  if (!is_worth_skimming(path)) {
    return;
  }
  const std::string_view wanted = trimmed(layer.substr(layer.rfind('/') + 1));
  std::array<SkimmedLayer, max_json_depth + 1> open_layers;  // by depth
  skim_json(path, [&](const Skimmed& value) {
    if (value.kind == Value::Kind::object) {
      const SkimmedLayer seen = std::exchange(open_layers[value.depth], {});
      if (seen.has_tiles && (wanted.empty() || same_ignoring_case(trimmed(seen.name), wanted))) {
        refuse_beyond(path, value, std::max(seen.width * seen.height, seen.listed_tiles), "tiles",
                      max_tiles);
      }
    } else if (SkimmedLayer& owner = open_layers[value.depth - 1]; value.has_key("name")) {
      owner.name = value.text;
    } else if (value.has_key("width")) {
      owner.width = skimmed_number(value);
    } else if (value.has_key("height")) {
      owner.height = skimmed_number(value);
    } else if (value.has_key("data") || value.has_key("chunks")) {
      owner.has_tiles = true;
      owner.listed_tiles = value.kind == Value::Kind::list ? static_cast<double>(value.size) : 0;
    }
  });
}

}  // namespace invar2d::harness
