#include "shrink/island_history.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "checks/identity.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t still_linked = std::numeric_limits<std::uint64_t>::max();

}  // namespace

IslandHistory::IslandHistory(RunSpec spec) {
  spec.scenario.checks.clear();
  spec.options.laws = LawMode::off;
  static_cast<void>(run(spec, std::array<Observer*, 1>{this}));
}

void IslandHistory::link(const World& world, BodyId a, BodyId b, std::uint64_t until) {
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    Member& member = members_[identify(world, one).name];
    member.last_met[identify(world, other).name] = until;
    if (one == walls_id || one == tiles_id) {
      member.connects = false;
    } else if (world.exists(one)) {
      member.connects = world.state(one).type == BodyType::dynamic;
    }
  }
}

void IslandHistory::start(const Session& session) { link_joints(session.world()); }

void IslandHistory::link_joints(const World& world) {
  joints_ = world.joints();
  for (const JointId id : joints_) {
    const JointState joint = world.state(id);
    link(world, joint.a, joint.b.value_or(joint.a), still_linked);
    for (const BodyId body : {joint.a, joint.b.value_or(joint.a)}) {
      Member& member = members_[world.name(body)];
      member.jointed = member.jointed || member.connects;
    }
  }
}

void IslandHistory::after_step(const Session& session) {
  const World& world = session.world();
  const std::uint64_t step = session.steps() - 1;
  // Events spare a look at every contact of a pile in every step.
  for (const ContactEvent& event : world.events().contacts) {
    // A pair may touch with several parts.
    const std::pair<BodyId, BodyId> pair = std::minmax(event.a, event.b);
    if (event.type == ContactEventType::contact_begin) {
      ++touches_[pair];
      link(world, event.a, event.b, still_linked);
    } else if (event.type == ContactEventType::contact_end && --touches_[pair] <= 0) {
      touches_.erase(pair);
      link(world, event.a, event.b, step);
    }
  }
  if (world.joints() != joints_) {
    link_joints(world);
  }
  for (const BodyEvent& event : world.events().bodies) {
    for (const BodyId fragment : event.fragments) {
      link(world, event.body, fragment, step);
    }
  }
}

Island IslandHistory::island_since(std::uint64_t first, std::span<const std::string> seeds) const {
  Island island{{seeds.begin(), seeds.end()}};
  std::vector<std::string> open(seeds.begin(), seeds.end());
  while (!open.empty()) {
    const auto member = members_.find(open.back());
    open.pop_back();
    if (member == members_.end() || !member->second.connects) {
      continue;
    }
    island.has_joints = island.has_joints || member->second.jointed;
    for (const auto& [partner, until] : member->second.last_met) {
      if (until >= first && island.bodies.insert(partner).second) {
        open.push_back(partner);
      }
    }
  }
  return island;
}

}  // namespace invar2d::harness
