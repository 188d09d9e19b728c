#include "scenario/read_level.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/object_bodies.hpp"
#include "level/readers.hpp"
#include "level/solid_grid.hpp"
#include "scenario/body_json.hpp"

namespace invar2d::harness {
namespace {

std::vector<const levels::Layer*> layers_named(const levels::Level& level, const Value& names,
                                               bool of_objects) {
  if (!names || names.kind() != Value::Kind::list) {
    return choose_layers(level, names, of_objects, false);
  }
  std::vector<const levels::Layer*> layers;
  for (const Value name : names.items()) {
    for (const levels::Layer* layer : choose_layers(level, name, of_objects, true)) {
      if (std::find(layers.begin(), layers.end(), layer) == layers.end()) {
        layers.push_back(layer);
      }
    }
  }
  return layers;
}

levels::Choice read_choice(const ObjectFields& fields, const levels::Level& level) {
  levels::Choice choice;
  if (fields["objects"]) {
    choice.object_layers = layers_named(level, fields["objects"], true);
  }
  if (fields["layer"] || choice.object_layers.empty()) {
    choice.tile_layers = layers_named(level, fields["layer"], false);
  } else {
    fields.refuse({"solid", "outside"},
                  R"(is about tiles, and with "objects" those need a "layer")");
  }
  const ObjectFields solid(fields["solid"]);
  choice.solid_property = solid.text("property");
  if (solid["values"]) {
    std::set<std::uint32_t>& values = choice.solid_values.emplace();
    for (const Value value : solid.items("values")) {
      values.insert(static_cast<std::uint32_t>(value.whole()));
    }
  }
  return choice;
}

/// A level that has lost its floor to a slip must not run.
void check_solidity(const ObjectFields& solid, const levels::Level& level,
                    const levels::SolidGrid& grid) {
  levels::Findings& findings = *level.findings;
  if (const Value property = solid["property"]) {
    if (findings.lacks_tileset) {
      property.fail("needs every tileset: " +
                    findings.warnings[0].substr(0, findings.warnings[0].rfind(';')));
    }
    const std::string wanted = property.text();
    const std::vector<std::string> names(findings.tile_properties.begin(),
                                         findings.tile_properties.end());
    if (!grid.ids.empty() && std::none_of(names.begin(), names.end(), [&](const std::string& name) {
          return same_ignoring_case(name, wanted);
        })) {
      property.fail(fmt::format("is {}, which no tile of {} has{}", in_quotes(wanted), level.file,
                                did_you_mean(wanted, names)));
    }
  }
  if (solid.source() && grid.drawings.placed == 0) {
    findings.warnings.push_back(warning_at(solid.source(), "leaves no tile solid"));
  }
  if (level.format == levels::Level::Format::csv && !solid["values"] && grid.ids.contains(1) &&
      grid.drawings.placed == grid.map.cells.size()) {
    findings.warnings.push_back(level.origin.warning(
        R"(has no -1, so every cell is solid; if 0 means empty, list the other ids in "solid": {"values": […]})"));
  }
}

void add_objects(const ObjectFields& fields, const levels::Level& level,
                 const levels::Choice& choice, Scenario& scenario) {
  const Vec2 pixels = choice.object_layers[0]->cell_size;
  const Vec2 scale = read_tile_size(fields, pixels).cwiseQuotient(pixels);
  if (std::abs(scale.x() - scale.y()) > 1e-9 * scale.x()) {
    fields["tile_size"].fail(fmt::format(
        "would stretch the objects, as the map's tiles are {} by {}", pixels.x(), pixels.y()));
  }
  std::string text = R"({"objects":[)";
  for (const BodyDef& body : object_bodies(level, choice, scale.x())) {
    text += dump(body_json(body)) + ',';
  }
  if (text.back() != ',') {
    level.findings->warnings.push_back(
        warning_at(fields["objects"], "has no object with an extent"));
  }
  scenario.objects =
      std::make_shared<const Document>(text + "]}", level.file, Document::Places::keys);
}

}  // namespace

Vec2 read_tile_size(const ObjectFields& fields, const Vec2& fallback) {
  const Value size = fields["tile_size"];
  return !size                              ? fallback
         : size.kind() == Value::Kind::list ? read_vector(size)
                                            : Vec2(size.number(), size.number());
}

std::optional<TileMap> read_level(const ObjectFields& fields, const std::string& key,
                                  Scenario& scenario) {
  const std::string path = levels::path_beside(scenario.document->file(), fields.text(key));
  if (!levels::is_plain_file(path)) {
    fields[key].fail(": there is no file " + path);
  }
  const levels::Level level = key == "ldtk"
                                  ? levels::read_ldtk(read_text(path), path, fields["level"])
                                  : levels::read_tiled_file(path);
  // Release 0.1 loaded such a scenario without a look at its tilesets.
  level.findings->forgives_tilesets =
      level.format == levels::Level::Format::tiled_json && !fields["solid"] && !fields["objects"] &&
      (!fields["layer"] || fields["layer"].kind() != Value::Kind::list);
  const levels::Choice choice = read_choice(fields, level);
  levels::SolidGrid grid;
  if (!choice.tile_layers.empty()) {
    grid = solid_grid_of(level, choice, fields.word("outside") != "solid");
    check_solidity(ObjectFields(fields["solid"]), level, grid);
    scenario.tile_drawings = std::make_shared<const levels::TileDrawings>(std::move(grid.drawings));
  }
  find_unused(level, choice, grid.ids);
  if (!choice.object_layers.empty()) {
    add_objects(fields, level, choice, scenario);
  }
  const levels::Findings& findings = *level.findings;
  scenario.files.insert(scenario.files.end(), findings.files.begin(), findings.files.end());
  scenario.warnings.insert(scenario.warnings.end(), findings.warnings.begin(),
                           findings.warnings.end());
  return choice.tile_layers.empty() ? std::nullopt : std::optional(std::move(grid.map));
}

}  // namespace invar2d::harness
