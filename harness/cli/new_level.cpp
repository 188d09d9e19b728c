#include "cli/new_level.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/quoting.hpp"
#include "io/text_file.hpp"
#include "level/choice.hpp"
#include "level/object_bodies.hpp"
#include "level/readers.hpp"
#include "platform/paths.hpp"
#include "scenario/format.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_names_shown = 24;

struct LayerSurvey {
  const levels::Layer* layer = nullptr;
  std::uint64_t count = 0;  ///< of its tiles or objects
  std::set<std::uint32_t> ids;
  std::set<std::string> properties;  ///< of those tiles or objects
  std::set<std::string> solidity;    ///< those of them that are true, and seem to mean solid
  bool has_shapes = false;
  bool is_called_solid = false;  ///< by its name or its own properties
};

LayerSurvey survey_of(const levels::Level& level, const levels::Layer& layer) {
  LayerSurvey survey{&layer};
  const auto says_solid = [](const auto& property) {
    return levels::tells_solidity(property.first) &&
           levels::truth_of(property.second).value_or(false);
  };
  const auto note = [&](const levels::Properties& properties) {
    for (const auto& property : properties) {
      survey.properties.insert(property.first);
      if (says_solid(property)) {
        survey.solidity.insert(property.first);
      }
    }
  };
  survey.is_called_solid =
      levels::tells_solidity(layer.name) || std::ranges::any_of(layer.properties, says_solid);
  if (layer.read_objects) {
    layer.read_objects([&](const levels::Object& object) {
      ++survey.count;
      note(object.properties);
    });
  } else if (layer.read_tiles && layer.extent().rows > 0) {
    layer.read_tiles([&](const levels::TileRun& run) {
      survey.count += static_cast<std::uint64_t>(run.length);
      survey.ids.insert(run.tile & levels::tile_id_bits);
    });
  }
  for (const std::uint32_t id : survey.ids) {
    if (const levels::Tile* tile = level.tile(id)) {
      note(tile->properties);
      survey.has_shapes = survey.has_shapes || !tile->shapes.empty();
    }
  }
  return survey;
}

template <class Names>
std::string shown_names(const Names& names) {
  std::string text;
  std::size_t count = 0;
  for (auto name = names.begin(); name != names.end() && count <= most_names_shown;
       ++name, ++count) {
    text += (count == 0 ? "" : ", ") + (count < most_names_shown ? in_quotes(*name) : "and more");
  }
  return text;
}

std::string comment_on(const LayerSurvey& survey) {
  const levels::Layer& layer = *survey.layer;
  std::string text = fmt::format("  //   {}: {} {}{}\n", in_quotes(layer.path), survey.count,
                                 layer.read_objects ? "objects" : "tiles",
                                 survey.has_shapes ? ", with drawn shapes" : "");
  std::vector<std::string> own;
  for (const auto& property : layer.properties) {
    own.push_back(property.first);
  }
  text += survey.properties.empty()
              ? ""
              : "  //     their properties: " + shown_names(survey.properties) + "\n";
  text += own.empty() ? "" : "  //     its own properties: " + shown_names(own) + "\n";
  for (const auto& [value, name] : layer.value_names) {
    text += survey.ids.contains(value)
                ? fmt::format("  //     value {}: {}\n", value, in_quotes(name))
                : "";
  }
  return text;
}

/// Takes the layers with the strongest sign of being solid: a name, then properties, then shapes.
void guess_layers(const std::vector<LayerSurvey>& surveys, Json& tilemap) {
  const auto sign_of = [](const LayerSurvey& survey) {
    const bool has_bodies = std::ranges::any_of(survey.properties, levels::is_body_property);
    return survey.count == 0        ? -1
           : survey.is_called_solid ? 3
           : !survey.solidity.empty() || (survey.layer->read_objects && has_bodies)
               ? 2
               : static_cast<int>(survey.has_shapes);
  };
  std::array<int, 2> best{-2, -2};  // of tiles, and of objects
  for (const LayerSurvey& survey : surveys) {
    int& own = best[survey.layer->read_objects ? 1 : 0];
    own = std::max(own, sign_of(survey));
  }
  const bool takes_tiles =
      best[0] > 0 || (best[1] < 3 && best[0] > -1) || (best[0] == -1 && best[1] < 0);
  for (const LayerSurvey& survey : surveys) {
    const int sign = sign_of(survey);
    if (survey.layer->read_objects && sign >= (takes_tiles ? 2 : std::min(best[1], 2))) {
      tilemap["objects"].push_back(survey.layer->path);
    } else if (survey.layer->read_tiles && takes_tiles && sign == best[0]) {
      tilemap["layer"].push_back(survey.layer->path);
      if (sign == 2 && !tilemap.contains("solid")) {
        tilemap["solid"]["property"] = *survey.solidity.begin();
      }
    }
  }
}

std::string relative_to_folder_of(const std::string& file, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path way =
      fs::relative(as_path(file), fs::absolute(as_path(path)).parent_path(), error);
  return (error || way.empty() ? fs::absolute(as_path(file)) : way).generic_string();
}

/// Some balls within the level's tiles, or about its objects.
Json balls_for(const Scenario& scenario, double tile_size) {
  std::vector<Vec2> corners;
  if (const auto& map = scenario.world.tiles) {
    const Vec2 size(map->tile_width, map->tile_height);
    corners = {
        Vec2(map->first_column, map->first_row).cwiseProduct(size),
        Vec2(map->first_column + map->columns, map->first_row + map->rows).cwiseProduct(size)};
  }
  for (const ListedBody& body : scenario.bodies) {
    corners.push_back(body.def.position);
  }
  Vec2 low = corners.empty() ? Vec2(0, 0) : corners[0];
  Vec2 high = low;
  for (const Vec2& corner : corners) {
    low = low.cwiseMin(corner);
    high = high.cwiseMax(corner);
  }
  high = high.cwiseMax(low + Vec2(4, 4) * tile_size);
  const auto point = [](const Vec2& place) {
    return Json::array({plain_number(std::round(place.x())), plain_number(std::round(place.y()))});
  };
  return {{"name", "ball"},
          {"count", 10},
          {"shape", {{"circle", plain_number(tile_size / 4)}}},
          {"region", Json::array({point(low), point(high)})}};
}

}  // namespace

std::string level_scenario(const std::string& level_file, const std::string& path) {
  const bool is_ldtk = levels::format_of_file(level_file) == levels::Level::Format::ldtk;
  Json tilemap{{is_ldtk ? "ldtk" : "tiled", relative_to_folder_of(level_file, path)}};
  std::string comments;
  if (is_ldtk) {
    const std::vector<std::string> names =
        levels::ldtk_level_names(read_text(level_file), level_file);
    tilemap["level"] = names[0];
    comments = "  // The levels: " + shown_names(names) + "\n";
  }
  const Document choice(dump(tilemap), path);
  const levels::Level level =
      is_ldtk ? levels::read_ldtk(read_text(level_file), level_file, choice.find("level"))
              : levels::read_tiled_file(level_file);
  std::vector<LayerSurvey> surveys;
  for (const levels::Layer& layer : level.layers) {
    if (layer.read_tiles || layer.read_objects) {
      surveys.push_back(survey_of(level, layer));
    }
  }
  if (level.format != levels::Level::Format::csv) {
    comments += "  // The layers, of which those below are a guess:\n";
    for (const LayerSurvey& survey : surveys) {
      comments += comment_on(survey);
    }
    guess_layers(surveys, tilemap);
  }
  const Scenario scenario = scenario_from_json({{"tilemap", tilemap}}, path);
  const double tile_size = surveys[0].layer->cell_size.minCoeff();
  Json balls = balls_for(scenario, tile_size);
  while (std::ranges::any_of(
      level.layers, [&](const levels::Layer& layer) { return balls["name"] == layer.name; })) {
    balls["name"] = balls["name"].get<std::string>() + "_";
  }
  const TileMap* map = scenario.world.tiles.get();
  if (map != nullptr && std::count(map->cells.begin(), map->cells.end(), false) < 20) {
    balls["count"] = 0;
  }
  return fmt::format(
      R"(// An invar2d scenario for a level. Lengths are its pixels, and y points down.
{{
  "version": 1,
  "steps": 600,
  "world": {{"gravity": [0, {}]}},
  "material": {{"restitution": 0.2, "friction": 0.5}},

{}  // "layer" and "objects" take lists of layers. "solid" is {{"property": NAME}} or {{"values": [1, 2]}}.
  "tilemap": {},

  // Something to try it with. `--html page.html` shows the run.
  "populations": [
    {}
  ]
}}
)",
      30 * tile_size, comments, dump(tilemap), dump(balls));
}

}  // namespace invar2d::harness
