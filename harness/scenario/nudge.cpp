#include "scenario/nudge.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace invar2d::harness {

Scenario nudged(Scenario scenario, std::uint64_t number) {
  scenario.nudge = number;
  Nudger nudger(scenario, "script");
  for (ScriptEntry& entry : scenario.script) {
    if (auto* const spawn = std::get_if<SpawnAction>(&entry.action)) {
      nudger.nudge(spawn->body);
    }
  }
  return scenario;
}

Nudger::Nudger(const Scenario& scenario, std::string_view purpose)
    : active_(scenario.nudge != 0),
      random_(Random::stream(scenario.world.seed, "nudge " + std::to_string(scenario.nudge) + " " +
                                                      std::string(purpose))) {}

void Nudger::nudge(BodyDef& body) {
  if (!active_ || body.type == BodyType::fixed) {
    return;
  }
  const auto shift = [&](double& value, double scale) {
    // Far from the origin, anything under a few ulps would be rounded away.
    const double most = std::max(nudge_size * scale, 1e-15 * std::abs(value));
    value += most * random_.between(-1, 1);
  };
  const double speed = std::max(std::abs(body.velocity.x()), std::abs(body.velocity.y()));
  shift(body.position.x(), body.shape.radius());
  shift(body.position.y(), body.shape.radius());
  shift(body.angle, 1);
  shift(body.velocity.x(), speed);
  shift(body.velocity.y(), speed);
  shift(body.spin, std::abs(body.spin));
}

void Nudger::nudge_all_but(std::span<const BodyId> others, World& world) {
  if (!active_) {
    return;
  }
  std::set<BodyId> jointed;
  for (const JointId joint : world.joints()) {
    const JointState ends = world.state(joint);
    jointed.insert({ends.a, ends.b.value_or(ends.a)});
  }
  for (const BodyId id : world.bodies()) {
    if (std::ranges::binary_search(others, id) || world.state(id).type == BodyType::fixed) {
      continue;
    }
    BodyDef body = world.describe(id);
    nudge(body);
    if (!jointed.contains(id)) {
      world.move(id, {body.position, body.angle});
    }
    world.set_velocity(id, body.velocity, body.spin);
  }
}

}  // namespace invar2d::harness
