#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/readers.hpp"
#include "platform/paths.hpp"
#include "platform/streams.hpp"
#include "scenario/built_in.hpp"
#include "scenario/format.hpp"
#include "scenario/overrides.hpp"
#include "scenario/parts.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

[[noreturn]] void refuse_level(levels::Level::Format format, const std::string& file) {
  throw InputError(
      {file, 1, 1},
      fmt::format("this is a file of {}, not a scenario; `invar2d new NAME --from {}` "
                  "writes one whose \"tilemap\" takes a level",
                  format == levels::Level::Format::ldtk ? "LDtk" : "Tiled", shell_word(file)));
}

/// What would otherwise show as an unknown key.
void check_kind_and_version(const Document& document) {
  const Value root = document.root();
  if (const std::optional<levels::Level::Format> format = levels::format_of_document(root)) {
    refuse_level(*format, document.file());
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
  if (std::filesystem::is_regular_file(as_path(source + ".json"), error)) {
    hint = "; did you mean " + in_quotes(source + ".json") + "?";
  } else if (source.find_first_of("/.") != std::string::npos) {
    throw InputError({source}, "cannot be read: No such file or directory");
  }
  throw InputError({source}, "there is no such file, and no built-in scenario of that name" +
                                 (hint.empty() ? "; `invar2d list` shows them" : hint));
}

Scenario read_scenario(const std::shared_ptr<const Document>& document,
                       const Overrides& overrides) {
  check_format(document->root(), scenario_format());

  const ObjectFields top(document->root());
  Scenario scenario;
  scenario.document = document;
  scenario.name = top.text("name");
  if (scenario.name.empty()) {
    scenario.name = as_utf8(as_path(document->file()).stem().string());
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

}  // namespace

Scenario parse_scenario(std::string text, const std::string& file, const Overrides& overrides,
                        Document::Places places) {
  if (const std::optional<levels::Level::Format> format = levels::format_of_text(text)) {
    refuse_level(*format, file);
  }
  const std::string original = overrides.sets.empty() ? "" : text;
  auto document = std::make_shared<Document>(std::move(text), file, places);
  check_kind_and_version(*document);
  // A member has no keys of its own until its population is a list of bodies. That comes last, as
  // any other --set may yet change the population.
  std::vector<std::string> of_members;
  const auto apply = [&](const std::string& set) {
    const bool is_unlisted = names_unlisted_body(*document, set);
    const auto path =
        is_unlisted ? path_by_place(read_scenario(document, overrides), set) : std::nullopt;
    if (path || !is_unlisted) {
      apply_set(*document, set, path);
    }
    return path || !is_unlisted;
  };
  for (const std::string& set : overrides.sets) {
    if (!apply(set)) {
      of_members.push_back(set);
    }
  }
  Scenario listed = read_scenario(document, overrides);
  if (of_members.empty()) {
    return listed;
  }
  for (const std::string& set : of_members) {
    if (!names_made_body(listed, set)) {
      refuse_unknown_body(listed, set);
    }
  }
  document = std::make_shared<Document>(dump(spelled_out(listed)), file, Document::Places::keys);
  for (const std::string& set : of_members) {
    apply(set);
  }
  Scenario scenario = read_scenario(document, overrides);
  scenario.files = listed.files;
  // The level is not read again, so what was said of it is kept.
  for (const std::string& warning : listed.warnings) {
    if (std::ranges::any_of(
            listed.files, [&](const std::string& own) { return warning.starts_with(own + ":"); })) {
      scenario.warnings.push_back(warning);
    }
  }
  scenario.with_seed = [original, file, overrides, places](std::uint64_t seed) {
    return parse_scenario(original, file, {seed, overrides.steps, overrides.sets}, places);
  };
  return scenario;
}

Scenario load_scenario(const std::string& source, const Overrides& overrides) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(as_path(source), error);
  if (!std::filesystem::exists(status) && source.starts_with('{')) {
    return parse_scenario(as_utf8(source), "scenario", overrides, Document::Places::keys);
  }
  const bool missing =
      status.type() == std::filesystem::file_type::not_found && !names_stream(source);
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
  return parse_scenario(dump(json), file, overrides, Document::Places::keys);
}

Scenario reseeded(const Scenario& scenario, std::uint64_t seed) {
  if (scenario.with_seed && seed != scenario.world.seed) {
    return scenario.with_seed(seed);
  }
  Scenario copy = scenario;
  if (seed != scenario.world.seed) {
    copy.world.seed = seed;
    read_seeded_parts(ObjectFields(copy.document->root()), copy);
  }
  return copy;
}

}  // namespace invar2d::harness
