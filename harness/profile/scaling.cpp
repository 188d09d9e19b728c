#include "profile/scaling.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace invar2d::harness {
namespace {

void stretch_numbers(Json& value, double factor) {
  if (value.is_number()) {
    value = value.get<double>() * factor;
  } else if (value.is_structured()) {
    for (Json& part : value) {
      stretch_numbers(part, factor);
    }
  }
}

void stretch_key(Json& object, const char* key, double factor) {
  if (object.contains(key)) {
    stretch_numbers(object[key], factor);
  }
}

/// Rounds running totals, so that the counts add up to `bodies` exactly.
void share_members(const Scenario& scenario, std::uint64_t members, std::uint64_t bodies,
                   Json& populations) {
  std::uint64_t so_far = 0;
  std::uint64_t given = 0;
  for (const Population& population : scenario.populations) {
    so_far += population.count;
    const std::uint64_t due = (so_far * bodies + members / 2) / members;
    for (Json& entry : populations) {
      if (entry["name"] == population.name) {
        entry["count"] = due - given;
      }
    }
    given = due;
  }
}

}  // namespace

Scenario scaled_scenario(const Scenario& scenario, std::uint64_t bodies) {
  const std::string& file = scenario.document->file();
  std::uint64_t members = 0;
  for (const Population& population : scenario.populations) {
    members += population.count;
  }
  if (members == 0) {
    throw InputError({file},
                     "there is nothing to scale: --bodies needs \"populations\"; without that "
                     "flag, a profile measures the scenario as it is");
  }
  const double stretch = std::sqrt(static_cast<double>(bodies) / static_cast<double>(members));

  Json json = resolved(scenario);
  json.erase("checks");
  json.erase("must_fail");
  json["world"]["size"] = {scenario.world.size.x() * stretch, scenario.world.size.y() * stretch};
  share_members(scenario, members, bodies, json["populations"]);
  for (Json& population : json["populations"]) {
    stretch_key(population, "region", stretch);
  }
  if (scenario.joints.empty() && json.contains("bodies")) {
    for (Json& body : json["bodies"]) {
      stretch_key(body, "position", stretch);
    }
  }
  return scenario_from_json(json, fmt::format("{} at {} bodies", file, bodies));
}

}  // namespace invar2d::harness
