#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/quoting.hpp"
#include "io/text.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/parts.hpp"
#include "scenario/placement/population.hpp"
#include "scenario/placement/room.hpp"

namespace invar2d::harness {
namespace {

/// Gives out the names of bodies and populations, each once.
class Names {
 public:
  Names(const ObjectFields& top, const WorldDef& world) {
    for (const char* const list : {"bodies", "populations"}) {
      for (const Value item : top.items(list)) {
        const Value value = item.find("name");
        const std::string name = value ? value.text() : "";
        refuse_reserved_name(value, world);
        if (const auto [first, fresh] = taken_.emplace(name, item); !fresh && !name.empty()) {
          value.fail(fmt::format("is {}, as is that of {}; names must be unique", in_quotes(name),
                                 first->second.path()));
        }
      }
    }
  }

  [[nodiscard]] std::string name_of(const ObjectFields& fields, std::string fallback) const {
    while (taken_.contains(fallback)) {
      fallback += '_';
    }
    const std::string name = fields.text("name");
    return name.empty() ? fallback : name;
  }

  /// No value if the name is free.
  [[nodiscard]] Value owner_of(const std::string& name) const {
    const auto found = taken_.find(name);
    return found != taken_.end() ? found->second : Value();
  }

 private:
  std::map<std::string, Value> taken_;
};

void read_populations(const ObjectFields& top, const Names& names, Scenario& scenario) {
  std::uint64_t total = top["bodies"] ? top["bodies"].size() : 0;
  for (const Value item : top.items("populations")) {
    const ObjectFields fields(item);
    const std::string fallback = fmt::format("population{}", scenario.populations.size());
    scenario.populations.push_back(
        count_population(fields, names.name_of(fields, fallback), scenario));
    total += scenario.populations.back().count;
    if (total > max_bodies) {
      item.fail(
          fmt::format("brings the count of bodies to {}; the limit is {}", total, max_bodies));
    }
  }
  for (Population& population : scenario.populations) {
    plan_population(population, scenario);
  }
  std::sort(scenario.populations.begin(), scenario.populations.end(),
            [](const Population& a, const Population& b) { return natural_less(a.name, b.name); });
  check_room(scenario.populations);
}

/// Those of parts come last, as a part may name any other.
void read_named_shapes(const Value& shapes, Scenario& scenario) {
  for (const bool of_parts : {false, true}) {
    for (const Member& shape : shapes.members()) {
      if (shape.value.kind() != Value::Kind::null &&
          static_cast<bool>(ObjectFields(shape.value)["parts"]) == of_parts) {
        scenario.shapes[shape.key] = read_shape(shape.value, "shape " + shape.key, scenario);
      }
    }
  }
}

const Population* population_of(const Scenario& scenario, std::string_view name) {
  for (const Population& population : scenario.populations) {
    if (member_number(population, name)) {
      return &population;
    }
  }
  return nullptr;
}

void read_objects(const Names& names, Scenario& scenario) {
  for (const Value item : scenario.objects->find("objects").items()) {
    const ObjectFields fields(item);
    std::string name = fields.text("name");
    const Population* const population = population_of(scenario, name);
    if (const Value other = population != nullptr ? population->source : names.owner_of(name)) {
      other.fail(fmt::format("gives the name {}, which an object of {} has; names must be unique",
                             in_quotes(name), scenario.objects->file()));
    }
    scenario.bodies.push_back({read_body(fields, std::move(name), scenario), item, true});
  }
}

}  // namespace

void read_bodies(const ObjectFields& top, Scenario& scenario) {
  if (top["shapes"]) {
    read_named_shapes(top["shapes"], scenario);
  }
  const Names names(top, scenario.world);
  read_populations(top, names, scenario);
  for (const Value item : top.items("bodies")) {
    const ObjectFields fields(item);
    std::string name = names.name_of(fields, fmt::format("body{}", scenario.bodies.size()));
    if (const Population* const population = population_of(scenario, name)) {
      item.fail(fmt::format("has the name {}, as does a member of {}; names must be unique",
                            in_quotes(name), population->source.path()));
    }
    if (!DrawnNumbers::lacks_ranges(item)) {
      scenario.drawn.draw(item, format_of(scenario_format(), "bodies").parts[0],
                          fmt::format("/bodies/{}", scenario.bodies.size()), scenario.world.seed,
                          "body " + name);
    }
    scenario.bodies.push_back({read_body(fields, std::move(name), scenario), item});
  }
  if (scenario.objects) {
    read_objects(names, scenario);
  }
  std::sort(scenario.bodies.begin(), scenario.bodies.end(),
            [](const ListedBody& a, const ListedBody& b) {
              return natural_less(a.def.name, b.def.name);
            });
  for (const ListedBody& body : scenario.bodies) {
    for (const Part& part : body.def.shape.parts()) {
      if (part.name != body.def.name && has_body(scenario, part.name)) {
        body.source.fail(
            fmt::format("has a part with the name {}, as does another body; checks and "
                        "triggers could not tell them apart",
                        in_quotes(part.name)));
      }
    }
  }
}

bool has_body(const Scenario& scenario, std::string_view name) {
  const auto found = std::partition_point(
      scenario.bodies.begin(), scenario.bodies.end(),
      [&](const ListedBody& body) { return natural_less(body.def.name, name); });
  return (found != scenario.bodies.end() && found->def.name == name) ||
         population_of(scenario, name) != nullptr;
}

void refuse_reserved_name(const Value& name, const WorldDef& world) {
  const std::string word = name ? name.text() : "";
  if ((word == "walls" && world.boundary == Boundary::walls) || (word == "tiles" && world.tiles) ||
      is_trigger_body(word)) {
    name.fail("cannot be " + in_quotes(word) + ", which has a meaning of its own");
  }
}

bool is_trigger_body(std::string_view name) {
  return same_ignoring_case(name, "$a") || same_ignoring_case(name, "$b");
}

}  // namespace invar2d::harness
