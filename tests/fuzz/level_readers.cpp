#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "fuzz/readers.hpp"
#include "io/text_file.hpp"
#include "level/readers.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::fuzz {

using namespace harness;

namespace {

/// Larger levels only make the fuzzer slow.
bool is_small_level(const levels::Level& level) {
  return std::ranges::all_of(level.layers, [](const levels::Layer& layer) {
    const levels::CellBlock extent = layer.extent ? layer.extent() : levels::CellBlock();
    return std::abs(extent.column) + std::abs(extent.row) + extent.columns + extent.rows +
               layer.offset.cwiseAbs().sum() <
           1000;
  });
}

void try_level(const std::string& bytes, const std::string& key, const std::string& file) {
  // It may name no file outside the fuzzer's own folder.
  const std::size_t end = std::min(bytes.find('\0'), bytes.size());
  const std::string text = decode_text(bytes);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    const bool is_absolute =
        (rest.starts_with("\"/") || rest.starts_with("'/")) && !rest.substr(2).starts_with('>');
    if (is_absolute || rest.starts_with("..") || rest.starts_with('\\') || rest.starts_with("&#")) {
      return;
    }
  }
  const std::string folder =
      std::filesystem::temp_directory_path() / ("invar2d-fuzz-" + file + "/");
  std::filesystem::create_directories(folder);
  std::ofstream(folder + file, std::ios::binary) << bytes.substr(0, end);
  std::ofstream(folder + "other", std::ios::binary)
      << bytes.substr(std::min(end + 1, bytes.size()));
  const levels::Level level = key == "ldtk"
                                  ? levels::read_ldtk(read_text(folder + file), folder + file, {})
                                  : levels::read_tiled_file(folder + file);
  if (!is_small_level(level)) {
    return;
  }
  Json tilemap{{key, file}};
  for (const levels::Layer& layer : level.layers) {
    if (layer.read_tiles || layer.read_objects) {
      tilemap[layer.read_tiles ? "layer" : "objects"].push_back(layer.path);
    }
  }
  const Scenario scenario = scenario_from_json({{"tilemap", tilemap}}, folder + "fuzz.json");
  const Json kept = resolved(scenario);
  try {
    const Scenario again = scenario_from_json(kept, "resolved.json");
    expect(nlohmann::json(resolved(again)) == nlohmann::json(kept) &&
               again.solid_tiles == scenario.solid_tiles,
           "a resolved level is the same level");
  } catch (const InputError& error) {
    expect(false, std::string("a resolved level loads: ") + error.what());
  }
  expect(build_world(scenario).world.bodies().size() == scenario.bodies.size(),
         "each object is a body");
}

}  // namespace

void try_tiled(const std::string& bytes) { try_level(bytes, "tiled", "map"); }
void try_ldtk(const std::string& bytes) { try_level(bytes, "ldtk", "project"); }
void try_layer(const std::string& bytes) { try_level(bytes, "tiled", "layer.csv"); }

}  // namespace invar2d::fuzz
