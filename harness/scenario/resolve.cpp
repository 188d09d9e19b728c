#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "scenario/format.hpp"
#include "scenario/parts.hpp"
#include "scenario/placement/population.hpp"
#include "scenario/scenario.hpp"
#include "scenario/tile_runs.hpp"

namespace invar2d::harness {
namespace {

Json with_name(const std::string& name, const Json& record) {
  Json named = Json::object({{"name", name}});
  named.update(record);
  named["name"] = name;
  return named;
}

/// Default names come from places in a list, so they are written down before anyone edits it.
void write_names(const Scenario& scenario, const ObjectFields& top, Json& json) {
  std::map<const char*, std::string> names;
  for (const ListedBody& body : scenario.bodies) {
    names[body.source.source().data()] = body.def.name;
  }
  for (const Population& population : scenario.populations) {
    names[population.source.source().data()] = population.name;
  }
  for (const char* const list : {"bodies", "populations"}) {
    std::size_t index = 0;
    for (const Value item : top.items(list)) {
      Json& record = json[list][index++];
      record = with_name(names.at(item.source().data()), record);
    }
  }
  for (std::size_t index = 0; index < scenario.script.size(); ++index) {
    if (const auto* const spawn = std::get_if<SpawnAction>(&scenario.script[index].action)) {
      Json& record = json["script"][index]["spawn"];
      record = with_name(spawn->body.name, record);
    } else if (const auto* const join = std::get_if<JoinAction>(&scenario.script[index].action)) {
      Json& record = json["script"][index]["join"];
      record = with_name(join->joint.name, record);
    }
  }
}

Json plain_vector(const Vec2& vector) {
  return Json::array({plain_number(vector.x()), plain_number(vector.y())});
}

void append_members(const Population& population, const PlacedMember* placed, Json& bodies) {
  const PopulationPlan& plan = *population.plan;
  Json common = with_name(
      "", plain_json(population.source, format_of(scenario_format(), "populations").parts[0]));
  for (const char* const key : {"count", "speed", "region"}) {
    common.erase(key);
  }
  common["group"] = plan.body.base.group;
  BodyDef def = plan.body.base;
  for (std::uint64_t member = 0; member < population.count; ++member) {
    describe_member(plan, member, placed[member], def);
    Json body = common;
    for (const Draw& range : plan.ranges) {
      body[Json::json_pointer(range.pointer)] = plain_number(range.at(member));
    }
    body["name"] = member_name(population, member);
    body["position"] = plain_vector(def.position);
    body["angle"] = plain_number(def.angle);
    body["velocity"] = plain_vector(def.velocity);
    bodies.push_back(std::move(body));
  }
}

}  // namespace

Json resolved(const Scenario& scenario) {
  const ObjectFields top(scenario.document->root());
  Json json = {{"version", scenario_version},
               {"name", scenario.name},
               {"seed", scenario.world.seed},
               {"steps", scenario.steps}};
  for (const Key& key : scenario_format().keys) {
    // A legend goes with rows, which need no other file.
    if (key.name == "tilemap" && scenario.world.tiles && !ObjectFields(top[key.name])["legend"]) {
      json[key.name] = tile_map_json(scenario);
    } else if (top[key.name] && key.name != "$schema" && !json.contains(key.name)) {
      json[key.name] = plain_json(top[key.name], key.format);
    }
  }
  if (scenario.game) {
    json["game"]["rules"] = scenario.game->rules;
  }
  write_names(scenario, top, json);
  if (scenario.objects) {
    if (!scenario.world.tiles) {
      json.erase("tilemap");
    }
    for (const Value object : scenario.objects->find("objects").items()) {
      json["bodies"].push_back(object.to_json());
    }
  }
  return json;
}

Json spelled_out(const Scenario& scenario) {
  Json json = resolved(scenario);
  scenario.drawn.spell_out(json);
  json.erase("populations");
  const std::vector<PlacedMember> placed = place_populations(scenario);
  std::size_t first = 0;
  for (const Population& population : scenario.populations) {
    if (population.count > 0) {
      append_members(population, &placed[first], json["bodies"]);
    }
    first += population.count;
  }
  return json;
}

}  // namespace invar2d::harness
