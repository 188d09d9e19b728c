#include "world/substep.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "joints/joint_stages.hpp"
#include "joints/substeps.hpp"

// One substep. docs/architecture.md says why it has this order.

namespace invar2d::detail {
namespace {

struct Substep {
  Engine& engine;
  Context& context;
  SubstepGroups::Group* group;  ///< null for the rest of the world
  Laps& laps;
  std::span<const WarmStart> warm_starts;
  std::span<const std::uint32_t> jolted;
  double start = 0;  ///< within the step

  [[nodiscard]] const Scope& scope() const {
    return group != nullptr ? group->scope : engine.world_scope;
  }
  void enter(Phase phase) const {
    if (context.witness != nullptr) {
      context.witness->enter(phase, start, context.dt, group == nullptr);
    }
  }
};

void list_world_mechanisms(Engine& engine) {
  engine.world_scope.clear();
  engine.world_scope.leaves_some_out = !engine.groups.groups().empty();
  for (const auto& mechanism : engine.mechanisms.all()) {
    if (!engine.state.bodies.is(mechanism->bodies().front(), status::idle)) {
      engine.world_scope.add(*mechanism, mechanism->springs());
    }
  }
}

/// The bodies that may sink into something lossy: a pair's relative travel is at most twice that of
/// its faster body. False if there are so many that it is quicker to go through all the pairs.
bool list_brisk_bodies(const Substep& step) {
  const Bodies& bodies = step.context.bodies;
  std::vector<std::uint32_t>& brisk = step.engine.listed;
  const double speed = 0.49 * sink_share * step.engine.census.thinnest / step.context.dt;
  brisk.clear();
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (!bodies.is(body, status::asleep) &&
        terms_of(bodies.velocity(body)) + std::abs(bodies.spin[body]) * bodies.lever[body] >
            speed) {
      brisk.push_back(body);
      if (16 * brisk.size() > bodies.count) {
        return false;
      }
    }
  }
  return true;
}

/// Either way finds the same impacts.
void choose_sweeps(const Substep& step, ContinuousCollision::Request& request) {
  Engine& engine = step.engine;
  Context& context = step.context;
  if (engine.census.lossy == 0 && engine.census.unsinkable == 0) {
    request.bodies = engine.drift.fast();
  } else if (list_brisk_bodies(step)) {
    request.bodies = engine.listed;
  } else {
    list_calm_bodies(context, engine.listed);
    request.pairs = engine.candidates.gather(context.scene, slop_share, 0.5 * context.dt,
                                             context.tasks, context.counters, engine.listed);
  }
}

/// x ← x + v·h/2, with the impacts on the way.
void drift(const Substep& step, bool before_kicks) {
  Engine& engine = step.engine;
  Context& context = step.context;
  const double time = 0.5 * context.dt;
  ContinuousCollision::Request request{.warm_starts = step.warm_starts,
                                       .before_kicks = before_kicks};
  request.jolted = step.jolted;
  if (step.group != nullptr) {
    engine.drift.plan(context.bodies, step.scope().bodies, time);
    engine.groups.cover(context, time);
    request.pairs = step.group->pairs;
  } else {
    engine.drift.plan(context, time);
    step.laps.end(&StageSeconds::integrate);
    engine.neighbours.update(context.scene, engine.drift.destinations(), engine.drift.escaped(),
                             context.dt, context.tasks);
    choose_sweeps(step, request);
  }
  step.laps.end(&StageSeconds::broad_phase);
  if (!request.bodies.empty() || !request.pairs.empty() || !request.jolted.empty()) {
    context.drifting = true;
    engine.continuous.resolve(context, request);
    context.drifting = false;
    step.laps.end(&StageSeconds::impacts);
  }
  if (step.group != nullptr) {
    engine.drift.arrive(context.bodies, step.scope().bodies);
    engine.groups.pass_time(context.bodies, time);
  } else {
    engine.drift.arrive(context.bodies);
  }
}

std::span<const std::uint64_t> find_candidates(const Substep& step) {
  Engine& engine = step.engine;
  Context& context = step.context;
  const double lead = engine.census.crowded > 0 && engine.census.lossy > 0 ? context.dt : 0;
  if (step.group != nullptr) {
    // Whatever the lead, so that a distant crowd has no say in which breaches there are.
    engine.groups.cover(context, context.dt);
    return step.group->pairs;
  }
  if (lead > 0) {
    cover_ways(engine, context, lead);
  }
  const bool wide = engine.census.lossy > 0 || !step.warm_starts.empty();
  std::vector<std::uint64_t>& keys = engine.candidates.find(
      context.scene, wide ? speculative_share : touch_share, lead, context.tasks, context.counters);
  engine.sleep.note_contacts_found();
  if (engine.census.asleep > 0 || step.scope().leaves_some_out) {
    std::erase_if(keys, [&](std::uint64_t key) {
      return context.bodies.is(first_of(key), status::stepped) ||
             context.bodies.is(second_of(key), status::stepped) ||
             engine.sleep.is_dormant(first_of(key), second_of(key));
    });
  }
  return keys;
}

void sort_contacts_by_age(Engine& engine) {
  const std::vector<Contact>& contacts = engine.contacts;
  std::vector<std::uint32_t>& order = engine.listed;
  order.resize(contacts.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::uint32_t p, std::uint32_t q) {
    return contacts[p].key() != contacts[q].key()
               ? is_older_pair(engine.state.bodies, contacts[p].key(), contacts[q].key())
               : p < q;
  });
  engine.spare_contacts.clear();
  for (const std::uint32_t index : order) {
    engine.spare_contacts.push_back(contacts[index]);
  }
  engine.contacts.swap(engine.spare_contacts);
}

/// False if no sleeper woke, and then their contacts are dropped. A group wakes none, as they do
/// not keep its time: the step is taken again with them in it.
bool wake_touched(const Substep& step) {
  Engine& engine = step.engine;
  const std::uint32_t sleepers = engine.census.asleep;
  for (const Contact& contact : engine.contacts) {
    if (!engine.sleep.is_disturbing(contact, step.context.dt)) {
      continue;
    }
    if (step.group != nullptr) {
      engine.groups.note_breach(step.context, contact.key());
    } else {
      engine.sleep.disturb(step.context.bodies.is(contact.a, status::asleep) ? contact.a
                                                                             : contact.b);
    }
  }
  if (engine.census.asleep == sleepers) {
    std::erase_if(engine.contacts,
                  [&](const Contact& contact) { return engine.sleep.has_sleeper(contact); });
  }
  return engine.census.asleep != sleepers;
}

/// An island that this wakes has contacts of its own, so they are all found again.
void find_contacts(const Substep& step) {
  Engine& engine = step.engine;
  Context& context = step.context;
  step.laps.end(&StageSeconds::integrate);
  do {
    const std::span<const std::uint64_t> candidates = find_candidates(step);
    step.laps.end(&StageSeconds::broad_phase);
    engine.contact_finder.find(context.scene, {candidates, step.warm_starts, context.dt},
                               context.tasks, context.counters, engine.contacts);
    if (engine.census.crowded > 0 && engine.census.crowded < engine.census.dynamic_bodies) {
      engine.continuous.drop_ghosts(context, engine.contacts);
    }
    step.laps.end(&StageSeconds::narrow_phase);
  } while (engine.census.asleep > 0 && wake_touched(step));
  if (context.bodies.in_birth_order == 0) {
    sort_contacts_by_age(engine);
  }
}

void note_wakers(const Substep& step) {
  if (step.group == nullptr && step.engine.setup.def.sleep) {
    list_world_mechanisms(step.engine);
  }
}

/// How many other bodies take the mechanism's substeps with it.
std::size_t company_of(const Substep& step, const Mechanism& mechanism) {
  const std::size_t own = mechanism.bodies().size();
  return step.group != nullptr              ? step.group->scope.bodies.size() - own
         : step.engine.setup.def.attraction ? step.engine.census.dynamic_bodies - own
                                            : 0;
}

void advance(Substep& step) {
  Engine& engine = step.engine;
  Context& context = step.context;
  engine.forces.begin(context);
  step.enter(Phase::first_drift);
  drift(step, true);
  find_contacts(step);
  note_wakers(step);
  step.enter(Phase::middle);
  engine.forces.first_kick(context, step.scope());
  step.laps.end(&StageSeconds::integrate);
  engine.impacts.resolve(context, engine.contacts);
  step.laps.end(&StageSeconds::impacts);
  engine.forces.second_kick(context, step.scope());

  if (step.start > 0) {
    engine.carried.swap(engine.carried_before);
  }
  engine.islands.solve(context, step.scope(), engine.contacts, step.warm_starts, engine.carried);
  engine.forces.book_applied_work(context);
  if (context.bodies.in_birth_order == 0) {
    sort_warm_starts(engine.carried);
  }
  step.warm_starts = engine.carried;
  step.laps.end(&StageSeconds::solver);
  engine.state.deepest_overlap = std::max(
      engine.state.deepest_overlap, engine.journal.note_contacts(context.bodies, engine.contacts));
  step.laps.end(&StageSeconds::narrow_phase);

  step.enter(Phase::second_drift);
  drift(step, false);
  note_wakers(step);
  const std::span all(step.scope().mechanisms);
  for (std::size_t index = 0; index < all.size(); ++index) {
    prefetch_after(context, all, index);
    Mechanism* const mechanism = all[index];
    if (const double count = substeps_missed(context, *mechanism, company_of(step, *mechanism));
        count > 0) {
      engine.missed_substeps.emplace_back(mechanism->bodies().front(), count);
    }
    project_joints(context, *mechanism);
    for (const std::uint32_t body : mechanism->bodies()) {
      engine.neighbours.follow(context.bodies, body, context.bodies.position(body),
                               context.bodies.position(body));
    }
    step.laps.end(&StageSeconds::solver);
  }
}

/// Only attraction makes the world itself take substeps, as it shares one clock among all bodies.
double substeps_of(const Substep& step) {
  const Scope& scope = step.scope();
  int substeps = 1;
  if (step.group != nullptr || step.engine.setup.def.attraction) {
    for (Mechanism* mechanism : scope.mechanisms) {
      substeps = std::max(substeps,
                          substeps_needed(step.context, *mechanism, company_of(step, *mechanism)));
    }
  }
  return substeps;
}

}  // namespace

void cover_ways(Engine& engine, const Context& context, double time) {
  engine.drift.plan(context, time);
  engine.neighbours.update(context.scene, engine.drift.destinations(), engine.drift.escaped(),
                           context.dt, context.tasks);
}

void sort_warm_starts(std::vector<WarmStart>& table) {
  const auto by_key = [](const WarmStart& p, const WarmStart& q) { return p.key() < q.key(); };
  if (std::is_sorted(table.begin(), table.end(), by_key)) {
    return;
  }
  // Within a pair they keep their order, which is that of its contacts.
  for (std::size_t k = 0; k < table.size(); ++k) {
    table[k].rank = static_cast<std::uint32_t>(k);
  }
  std::sort(table.begin(), table.end(), [](const WarmStart& p, const WarmStart& q) {
    return std::tuple{p.key(), p.rank} < std::tuple{q.key(), q.rank};
  });
}

/// The length of a substep is chosen anew each time, as a chain can snap taut within a step.
void take_substeps(Engine& engine, Context& context, SubstepGroups::Group* group, Laps& laps) {
  if (group == nullptr) {
    list_world_mechanisms(engine);
  }
  Substep step{engine, context, group, laps, engine.state.warm_starts, engine.jolted};
  const double dt = engine.setup.def.dt;
  for (double left = dt, parts = 0; parts != 1; left -= context.dt) {
    const double substeps = substeps_of(step);
    parts = substeps > 1 ? std::max(std::ceil(substeps * (left / dt) - 1e-9), 1.0) : 1;
    context.dt = parts > 1 ? left / parts : left;
    step.start = dt - left;
    advance(step);
    step.jolted = {};
    context.counters.body_substeps +=
        group != nullptr
            ? group->scope.bodies.size()
            : engine.census.dynamic_bodies - engine.census.asleep - engine.groups.members();
  }
  context.dt = dt;
  if (engine.next_warm_starts.empty()) {
    engine.next_warm_starts.swap(engine.carried);
  } else {
    engine.next_warm_starts.insert(engine.next_warm_starts.end(), engine.carried.begin(),
                                   engine.carried.end());
  }
}

}  // namespace invar2d::detail
