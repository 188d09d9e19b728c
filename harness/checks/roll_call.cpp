#include "checks/roll_call.hpp"

namespace invar2d::harness {

RollCall::RollCall(const Scenario& scenario, const World& world) {
  const auto note = [&](const std::string& group, const Shape& shape) {
    groups.insert(group);
    for (const Part& part : shape.parts()) {
      parts.insert(part.name);
    }
  };
  for (const ListedBody& body : scenario.bodies) {
    bodies.insert(body.def.name);
    note(body.def.group, body.def.shape);
  }
  for (const ScriptEntry& entry : scenario.script) {
    if (const auto* spawn = std::get_if<SpawnAction>(&entry.action)) {
      bodies.insert(spawn->body.name);
      note(spawn->body.group, spawn->body.shape);
      if (entry.on) {
        repeating.insert(spawn->body.name);
      }
    }
    const auto* set = std::get_if<SetAction>(&entry.action);
    if (set != nullptr && set->change && set->change->group) {
      groups.insert(*set->change->group);
    }
  }
  for (const BodyId body : world.bodies()) {
    note(world.group(body), world.shape(body));
  }
  groups.erase("");
  parts.erase("");
}

}  // namespace invar2d::harness
