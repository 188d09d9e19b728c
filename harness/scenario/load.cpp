#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/tiled.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/built_in.hpp"
#include "scenario/format.hpp"
#include "scenario/parts.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// So that "world.gravity.y=-10" works where the file leaves the vector out.
void spell_out_default_vector(Document& document, const std::string& path,
                              const std::string& origin) {
  const std::string outer = path.substr(0, path.find_last_of(".["));
  const std::string key = lower_case(outer.substr(outer.rfind('.') + 1));
  if (outer == path || document.find(outer)) {
    return;
  }
  const BodyKey* const row = find_body_key(key);
  const bool is_vector = key == "gravity" || (row != nullptr && row->is_vector());
  // A script's "force" is a record, so "force.torque" picks no part of a vector.
  const bool picks_part = lower_case(path).find_first_of("xy01", outer.size()) == outer.size() + 1;
  if (is_vector && picks_part) {
    document.set(outer, "[0, 0]", origin);
  } else if (same_ignoring_case(outer, "world.size")) {
    const Vec2 size = WorldDef{}.size;
    document.set(outer, fmt::format("[{}, {}]", size.x(), size.y()), origin);
  }
}

void apply_set(Document& document, const std::string& set) {
  constexpr std::size_t longest_shown = 80;
  const std::size_t equals = set.find('=');
  const std::string path = set.substr(0, equals);
  const std::string origin = fmt::format(
      "{} --set {}", document.file(),
      shell_word(set.size() > longest_shown || set.find('\n') != std::string::npos ? path + "=..."
                                                                                   : set));
  if (equals == std::string::npos) {
    throw InputError({origin}, "expected PATH=VALUE, such as material.restitution=0.5");
  }
  spell_out_default_vector(document, path, origin);
  document.set(path, std::string_view(set).substr(equals + 1), origin);
}

/// What would otherwise show as an unknown key.
void check_kind_and_version(const Value& root) {
  if (is_tiled_document(root)) {
    root.fail(R"(: this is a file of Tiled, not a scenario; a scenario takes a map as )"
              R"("tilemap": {"tiled": FILE})");
  }
  if (const Value version = root.find("version"); version && version.number() > scenario_version) {
    version.fail(fmt::format("is {}, but this invar2d reads only version {}; use a newer one",
                             version.number(), scenario_version));
  }
}

void read_game(const ObjectFields& top, Scenario& scenario) {
  if (const ObjectFields game(top["game"]); !game.members().empty()) {
    scenario.game = {lower_case(trimmed(game.source().at("rules").text())), game.source()};
  }
}

/// All that a seed can change.
void read_seeded_parts(const ObjectFields& top, Scenario& scenario) {
  scenario.shapes.clear();
  scenario.bodies.clear();
  scenario.populations.clear();
  scenario.joints.clear();
  scenario.script.clear();
  scenario.joins.clear();
  scenario.drawn = {};
  read_bodies(top, scenario);
  read_joints(top, scenario);
  read_script(top, scenario);
}

[[noreturn]] void fail_to_find(const std::string& source) {
  std::error_code error;
  std::string hint = did_you_mean(source, built_in_names());
  if (std::filesystem::is_regular_file(source + ".json", error)) {
    hint = "; did you mean " + in_quotes(source + ".json") + "?";
  } else if (source.find_first_of("/.") != std::string::npos) {
    throw InputError({source}, "cannot be read: No such file or directory");
  }
  throw InputError({source}, "there is no such file, and no built-in scenario of that name" +
                                 (hint.empty() ? "; `invar2d list` shows them" : hint));
}

}  // namespace

Scenario parse_scenario(std::string text, const std::string& file, const Overrides& overrides) {
  const auto document = std::make_shared<Document>(std::move(text), file);
  check_kind_and_version(document->root());
  for (const std::string& set : overrides.sets) {
    apply_set(*document, set);
  }
  check_format(document->root(), scenario_format());

  const ObjectFields top(document->root());
  Scenario scenario;
  scenario.document = document;
  scenario.name = top.text("name");
  if (scenario.name.empty()) {
    scenario.name = as_utf8(std::filesystem::path(file).stem().string());
  }
  scenario.description = top.text("description");
  scenario.steps = overrides.steps.value_or(top["steps"] ? top["steps"].whole() : scenario.steps);
  scenario.world.seed = overrides.seed.value_or(top["seed"] ? top["seed"].whole() : 0);
  read_game(top, scenario);
  read_world(top, scenario);
  read_tile_map(top, scenario);
  read_seeded_parts(top, scenario);
  read_checks(top, scenario);
  find_unknown_groups(top, scenario);
  find_idle_keys(top, scenario);
  return scenario;
}

Scenario load_scenario(const std::string& source, const Overrides& overrides) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(source, error);
  const bool missing = status.type() == std::filesystem::file_type::not_found;
  if (missing || std::filesystem::is_directory(status)) {
    if (const std::optional<std::string_view> text = built_in_text(source)) {
      return parse_scenario(decode_text(*text), lower_case(source), overrides);
    }
    if (missing) {
      fail_to_find(source);
    }
    throw InputError({source}, "is a folder; `invar2d check` runs the scenarios in one");
  }
  Scenario scenario = parse_scenario(read_text(source), source, overrides);
  scenario.files.insert(scenario.files.begin(), source);
  return scenario;
}

Scenario scenario_from_json(const Json& json, const std::string& file, const Overrides& overrides) {
  return parse_scenario(dump(json), file, overrides);
}

Scenario reseeded(const Scenario& scenario, std::uint64_t seed) {
  Scenario copy = scenario;
  if (seed != scenario.world.seed) {
    copy.world.seed = seed;
    read_seeded_parts(ObjectFields(copy.document->root()), copy);
  }
  return copy;
}

}  // namespace invar2d::harness
