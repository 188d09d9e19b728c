#include <fmt/format.h>

#include <set>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "scenario/parts.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {

void find_unknown_groups(const ObjectFields& top, Scenario& scenario) {
  // A game's rules make bodies and groups of their own.
  if (scenario.game) {
    return;
  }
  std::set<std::string> groups{"walls", "tiles"};
  std::set<std::string> others;  // spawned bodies, and parts
  const auto note_parts = [&](const Shape& shape) {
    for (const Part& part : shape.parts()) {
      if (!part.name.empty()) {
        others.insert(part.name);
      }
    }
  };
  for (const ListedBody& body : scenario.bodies) {
    groups.insert(body.def.group);
    note_parts(body.def.shape);
  }
  for (const Population& population : scenario.populations) {
    groups.insert(population.plan->body.base.group);
    note_parts(population.plan->body.shape.at(0));
  }
  for (const ScriptEntry& entry : scenario.script) {
    if (const auto* const spawn = std::get_if<SpawnAction>(&entry.action)) {
      groups.insert(spawn->body.group);
      others.insert(spawn->body.name);
      note_parts(spawn->body.shape);
    } else if (const auto* const set = std::get_if<SetAction>(&entry.action);
               set != nullptr && set->change && set->change->group) {
      groups.insert(*set->change->group);
    }
  }
  const auto check_one = [&](const Value& value, bool names_too) {
    constexpr std::size_t most_warnings = 8;
    const std::string word = value.text();
    const std::string family = word.substr(0, word.find('/'));
    const bool known = groups.contains(word) ||
                       (names_too && (has_body(scenario, word) || has_body(scenario, family) ||
                                      others.contains(word) || others.contains(family)));
    if (!known && scenario.warnings.size() < most_warnings) {
      const std::vector<std::string> all(groups.begin(), groups.end());
      scenario.warnings.push_back(warning_at(
          value, fmt::format("is {}, but no body has that {}{}", in_quotes(word),
                             names_too ? "name or group" : "group", did_you_mean(word, all))));
    }
  };
  const auto check = [&](const ObjectFields& owner, std::string_view key, bool names_too) {
    for (const Value value : owner.items(key)) {
      check_one(value, names_too);
    }
  };
  for (const Value pair : top.items("pairs")) {
    check(ObjectFields(pair), "groups", false);
  }
  for (const ListedBody& body : scenario.bodies) {
    if (!body.def.ignore.empty()) {
      check(ObjectFields(body.source), "ignore", false);
    }
  }
  for (const Population& population : scenario.populations) {
    check(ObjectFields(population.source), "ignore", false);
  }
  for (const ScriptEntry& entry : scenario.script) {
    const ObjectFields trigger(entry.on ? entry.source.find("on") : Value());
    check(trigger, "touch", true);
    check(trigger, "impact", true);
    if (trigger["crush"]) {
      check_one(trigger["crush"], true);
    }
    if (trigger["joint_break"] && joints_called(scenario, entry.on->a).empty()) {
      check_one(trigger["joint_break"], true);
    }
    if (std::holds_alternative<SetAction>(entry.action)) {
      check(ObjectFields(ObjectFields(entry.source)["set"]), "ignore", false);
    }
  }
}

}  // namespace invar2d::harness
