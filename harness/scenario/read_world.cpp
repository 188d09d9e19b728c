#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/text.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/format.hpp"
#include "scenario/parts.hpp"
#include "scenario/population.hpp"

namespace invar2d::harness {
namespace {

void read_pairs(const Fields& top, WorldDef& world) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Value item : top.items("pairs")) {
    const Fields pair(item);
    const std::vector<Value> groups = pair.items("groups");
    const std::string first = groups[0].text();
    const std::string second = groups[1].text();
    if (!seen.insert(std::minmax(first, second)).second) {
      item.fail(fmt::format("is a second entry for {} and {}; merge the two", in_quotes(first),
                            in_quotes(second)));
    }
    world.pairs.push_back({{first, second}, pair.number("restitution"), pair.number("friction")});
  }
}

/// Gives out the names of bodies and populations, each once.
class Names {
 public:
  Names(const Fields& top, const WorldDef& world) {
    for (const char* const list : {"bodies", "populations"}) {
      for (const Value item : top.items(list)) {
        const Value value = item.find("name");
        const std::string name = value ? value.text() : "";
        if ((name == "walls" && world.boundary == Boundary::walls) ||
            (name == "tiles" && world.tiles) || name == "$a" || name == "$b") {
          value.fail("cannot be " + in_quotes(name) + ", which has a meaning of its own");
        }
        if (const auto [first, fresh] = taken_.emplace(name, item); !fresh && !name.empty()) {
          value.fail(fmt::format("is {}, as is that of {}; names must be unique", in_quotes(name),
                                 first->second.path()));
        }
      }
    }
  }

  [[nodiscard]] std::string name_of(const Fields& fields, std::string fallback) const {
    while (taken_.contains(fallback)) {
      fallback += '_';
    }
    const std::string name = fields.text("name");
    return name.empty() ? fallback : name;
  }

 private:
  std::map<std::string, Value> taken_;
};

void read_populations(const Fields& top, const Names& names, Scenario& scenario) {
  std::uint64_t total = top["bodies"] ? top["bodies"].size() : 0;
  for (const Value item : top.items("populations")) {
    const Fields fields(item);
    const std::string fallback = fmt::format("population{}", scenario.populations.size());
    scenario.populations.push_back(
        read_population(fields, names.name_of(fields, fallback), scenario));
    total += scenario.populations.back().count;
    if (total > max_bodies) {
      item.fail(
          fmt::format("brings the count of bodies to {}; the limit is {}", total, max_bodies));
    }
  }
  std::sort(scenario.populations.begin(), scenario.populations.end(),
            [](const Population& a, const Population& b) { return natural_less(a.name, b.name); });
  check_room(scenario.populations);
}

const Population* population_of(const Scenario& scenario, std::string_view name) {
  for (const Population& population : scenario.populations) {
    if (member_number(population, name)) {
      return &population;
    }
  }
  return nullptr;
}

}  // namespace

void read_world(const Fields& top, Scenario& scenario) {
  WorldDef& def = scenario.world;
  if (top["dt"]) {
    def.dt = read_time_step(top["dt"]);
  }
  const Fields world(top["world"]);
  const std::string boundary = world.word("boundary");
  def.boundary = boundary == "walls"  ? Boundary::walls
                 : boundary == "wrap" ? Boundary::wrap
                                      : Boundary::open;
  if (boundary.empty() && scenario.game && scenario.game->rules == "wave") {
    def.boundary = Boundary::wrap;  // the only world that it is played in
  }
  def.size = world.vector("size").value_or(def.size);
  def.gravity = world.vector("gravity").value_or(def.gravity);
  if (world["attraction"]) {
    if (def.boundary == Boundary::wrap) {
      world["attraction"].fail(
          "cannot act on a torus (boundary \"wrap\"), where each body would pull through endless "
          "images; use \"open\" or \"walls\"");
    }
    const Fields attraction(world["attraction"]);
    def.attraction = {attraction.number("constant").value_or(1),
                      attraction.number("softening").value_or(0)};
  }
  const Fields material(top["material"]);
  def.density = material.number("density").value_or(def.density);
  def.restitution = material.number("restitution").value_or(def.restitution);
  def.friction = material.number("friction").value_or(def.friction);
  read_pairs(top, def);
}

void read_bodies(const Fields& top, Scenario& scenario) {
  if (top["shapes"]) {
    for (const Member& shape : top["shapes"].members()) {
      DrawReader reader{scenario, "shape " + shape.key};
      scenario.shapes[shape.key] = read_shape_plan(shape.value, reader).at(0);
    }
  }
  const Names names(top, scenario.world);
  read_populations(top, names, scenario);
  for (const Value item : top.items("bodies")) {
    const Fields fields(item);
    std::string name = names.name_of(fields, fmt::format("body{}", scenario.bodies.size()));
    if (const Population* const population = population_of(scenario, name)) {
      item.fail(fmt::format("has the name {}, as does a member of {}; names must be unique",
                            in_quotes(name), population->source.path()));
    }
    scenario.bodies.push_back({read_body(fields, std::move(name), scenario), item});
  }
  std::sort(scenario.bodies.begin(), scenario.bodies.end(),
            [](const ListedBody& a, const ListedBody& b) {
              return natural_less(a.def.name, b.def.name);
            });
}

bool has_body(const Scenario& scenario, std::string_view name) {
  const auto found = std::partition_point(
      scenario.bodies.begin(), scenario.bodies.end(),
      [&](const ListedBody& body) { return natural_less(body.def.name, name); });
  return (found != scenario.bodies.end() && found->def.name == name) ||
         population_of(scenario, name) != nullptr;
}

void find_unknown_groups(const Fields& top, Scenario& scenario) {
  // A game's rules make bodies and groups of their own.
  if (scenario.game) {
    return;
  }
  std::set<std::string> groups{"walls", "tiles"};
  std::set<std::string> spawned;
  for (const ListedBody& body : scenario.bodies) {
    groups.insert(body.def.group);
  }
  for (const Population& population : scenario.populations) {
    groups.insert(population.plan->body.base.group);
  }
  for (const ScriptEntry& entry : scenario.script) {
    if (const auto* const spawn = std::get_if<SpawnAction>(&entry.action)) {
      groups.insert(spawn->body.group);
      spawned.insert(spawn->body.name);
    }
  }
  const auto check = [&](const Fields& owner, std::string_view key, bool names_too) {
    constexpr std::size_t most_warnings = 8;
    for (const Value value : owner.items(key)) {
      const std::string word = value.text();
      const std::string family = word.substr(0, word.find('/'));
      const bool known = groups.contains(word) ||
                         (names_too && (has_body(scenario, word) || has_body(scenario, family) ||
                                        spawned.contains(family)));
      if (!known && scenario.warnings.size() < most_warnings) {
        const std::vector<std::string> all(groups.begin(), groups.end());
        scenario.warnings.push_back(warning_at(
            value, fmt::format("is {}, but no body has that {}{}", in_quotes(word),
                               names_too ? "name or group" : "group", did_you_mean(word, all))));
      }
    }
  };
  for (const Value pair : top.items("pairs")) {
    check(Fields(pair), "groups", false);
  }
  for (const ListedBody& body : scenario.bodies) {
    if (!body.def.ignore.empty()) {
      check(Fields(body.source), "ignore", false);
    }
  }
  for (const Population& population : scenario.populations) {
    check(Fields(population.source), "ignore", false);
  }
  for (const ScriptEntry& entry : scenario.script) {
    const Fields trigger(entry.on ? entry.source.find("on") : Value());
    check(trigger, "touch", true);
    check(trigger, "impact", true);
  }
}

}  // namespace invar2d::harness
