#include <algorithm>
#include <utility>

#include "collide/surfaces.hpp"
#include "joints/joint_kind.hpp"
#include "joints/joint_stages.hpp"
#include "joints/substeps.hpp"
#include "math/float_mode.hpp"
#include "world/contact_tables.hpp"
#include "world/crush.hpp"
#include "world/joint_breaks.hpp"
#include "world/substep.hpp"
#include "world/validate.hpp"

// The step. docs/architecture.md says why it has this order.

namespace invar2d {
namespace detail {
namespace {

StoredEnergy stored_energy(Engine& engine, const Context& context) {
  if (!engine.stored_energy) {
    engine.stored_energy = engine.forces.stored_energy(context);
  }
  return *engine.stored_energy;
}

/// A body that is driven on in each step drives what it bounced off, and that drives the next.
void spread_jolts(Engine& engine, const Context& context) {
  constexpr int most_links = 8;
  Bodies& bodies = engine.state.bodies;
  // Each pass marks only at its end, so that its reach does not depend on the order of the table.
  std::vector<std::uint32_t>& reached = engine.listed;
  for (int pass = 0; pass < most_links && (pass == 0 || !reached.empty()); ++pass) {
    reached.clear();
    for (const PairTouch& touch : engine.state.touches) {
      if (touch.gone == 0 && !is_sensed(bodies, touch) && bodies.is_dynamic(touch.a) &&
          bodies.is_dynamic(touch.b) &&
          bodies.is(touch.a, status::jolted) != bodies.is(touch.b, status::jolted) &&
          pair_surface(context.scene, touch.a, touch.b).lossless()) {
        reached.push_back(bodies.is(touch.a, status::jolted) ? touch.b : touch.a);
      }
    }
    for (const std::uint32_t body : reached) {
      bodies.mark(body, status::jolted);
    }
  }
}

/// Takes in what operations have done since the last step.
void begin_step(Engine& engine, Context& context) {
  State& state = engine.state;
  Bodies& bodies = state.bodies;
  if (engine.census.thinnest_bodies == 0) {
    engine.census = take_census(engine.setup, bodies, *state.catalog);
  }
  engine.mechanisms.update(context.scene, state.joints);
  for (std::size_t k = 0; engine.setup.def.sleep && k < state.forces.size(); ++k) {
    AppliedForce& applied = state.forces[k];
    if (std::exchange(applied.previous, applied.total()) != applied.total()) {
      engine.sleep.disturb(applied.body);
    }
  }
  std::erase_if(state.entangled, [&](std::uint64_t key) {
    return !engine.contact_finder.overlap(context.scene, key, 0);
  });
  engine.jolted.clear();
  if (engine.some_jolted) {
    spread_jolts(engine, context);
  }
  for (std::uint32_t body = first_body_slot; engine.some_jolted && body < bodies.count; ++body) {
    if (bodies.is(body, status::jolted)) {
      engine.jolted.push_back(body);
    }
    bodies.unmark(body, status::jolted);
  }
  engine.some_jolted = false;
  std::sort(engine.jolted.begin(), engine.jolted.end(),
            [&](std::uint32_t a, std::uint32_t b) { return bodies.is_older(a, b); });
}

/// Readies the mechanisms that are awake. Lists a body of each that needs substeps of its own.
void begin_mechanisms(Engine& engine, Context& context, std::vector<std::uint32_t>& seeds) {
  seeds.clear();
  const std::span all(engine.mechanisms.all());
  for (std::size_t index = 0; index < all.size(); ++index) {
    prefetch_after(context, all, index);
    Mechanism* const mechanism = all[index].get();
    if (context.bodies.is(mechanism->bodies().front(), status::asleep)) {
      continue;
    }
    for (const std::uint32_t joint : mechanism->joints()) {
      context.joints[joint].impulse = {};
      context.joints[joint].angular_impulse =
          context.dt * torque_against_locks(context.joints[joint], context.bodies);
    }
    project_jolts(context, *mechanism);
    relax_substeps(context, *mechanism);
    if (substeps_needed(context, *mechanism) > 1 && !engine.setup.def.attraction) {
      seeds.push_back(mechanism->bodies().front());
    }
  }
}

void save(const Engine& engine, Checkpoint& saved) {
  const State& state = engine.state;
  saved.bodies = state.bodies;
  saved.joints = state.joints;
  saved.books = state.books;
  saved.impacts = state.counters.impacts;
  saved.census = engine.census;
  saved.body_ledger = engine.body_ledger;
}

/// The counts of work keep what was spent.
void return_to(Engine& engine, const Checkpoint& saved) {
  State& state = engine.state;
  state.bodies = saved.bodies;
  state.joints = saved.joints;
  state.books = saved.books;
  state.counters.impacts = saved.impacts;
  engine.census = saved.census;
  engine.body_ledger = saved.body_ledger;
  engine.neighbours.invalidate();
  engine.sleep.forget();
  engine.journal.forget_contacts();
}

/// Gives those mechanisms their substeps from the start of the step.
void grant_missed_substeps(Engine& engine) {
  for (const auto& [body, count] : engine.missed_substeps) {
    double& remembered = engine.state.joints[engine.mechanisms.of(body)->joints().front()].substeps;
    remembered = std::max(remembered, count);
    if (!engine.setup.def.attraction) {
      engine.seeds.push_back(body);
    }
  }
}

/// Each group takes the whole step, and then the rest of the world does. After a breach, or a blow
/// that called for more substeps, all that is done again. That gives the same bits elsewhere.
void move_bodies(Engine& engine, Context& context, Laps& laps) {
  constexpr int most_tries = 32;  // by then the claims are a billion times a step's travel
  constexpr int most_tries_for_substeps = 3;
  const std::vector<std::uint32_t>& seeds = engine.seeds;
  SubstepGroups& groups = engine.groups;
  groups.clear();
  engine.missed_substeps.clear();
  // A vast mechanism cannot afford substeps, and so never misses any.
  const auto may_miss_substeps = [](const auto& mechanism) {
    return !mechanism->is_beyond_substeps;
  };
  if (!seeds.empty() || std::ranges::any_of(engine.mechanisms.all(), may_miss_substeps)) {
    save(engine, engine.checkpoint);
    if (engine.inspector) {
      engine.inspector->save_checkpoint();
    }
  }
  for (int tries = 1;; ++tries) {
    const std::size_t missed = engine.missed_substeps.size();
    const std::size_t faults = groups.breaches() + missed;
    engine.state.deepest_overlap = 0;
    engine.next_warm_starts.clear();
    if (!seeds.empty()) {
      cover_ways(engine, context, context.dt);
      groups.form(context, seeds);
      laps.end(&StageSeconds::broad_phase);
    }
    for (SubstepGroups::Group& group : groups.groups()) {
      groups.enter(context.bodies, group);
      take_substeps(engine, context, &group, laps);
      groups.leave(context.bodies);
    }
    take_substeps(engine, context, nullptr, laps);
    groups.release(context.bodies);
    if (tries >= most_tries_for_substeps) {
      engine.missed_substeps.resize(missed);
    }
    if (groups.breaches() + engine.missed_substeps.size() == faults || tries == most_tries) {
      return;
    }
    return_to(engine, engine.checkpoint);
    if (engine.inspector) {
      engine.inspector->return_to_checkpoint();
    }
    grant_missed_substeps(engine);
  }
}

/// Moves the bodies, and again without the joints that could not carry that, until the rest can.
/// Returns the stored energy that the step then started from.
StoredEnergy move_and_break(Engine& engine, Context& context, Laps& laps) {
  constexpr int careful_rounds = 8;
  for (int round = 0;; ++round) {
    const StoredEnergy stored = stored_energy(engine, context);
    const bool may_break = engine.joint_graph.breakables() > 0;
    if (may_break) {
      save(engine, engine.before_breaks);
    }
    if (engine.inspector) {
      laps.end(&StageSeconds::integrate);
      engine.inspector->begin_step();
      context.witness = engine.inspector.get();
      laps.end(&StageSeconds::ledger);
    }
    begin_mechanisms(engine, context, engine.seeds);
    move_bodies(engine, context, laps);
    if (!may_break || !find_overloads(engine, round >= careful_rounds, engine.overloads)) {
      return stored;
    }
    if (engine.inspector) {
      engine.inspector->abandon_step(engine.overloads);
    }
    return_to(engine, engine.before_breaks);
    break_joints(engine, engine.overloads);
  }
}

void expire_forces(State& state) {
  for (std::size_t k = state.forces.size(); k-- > 0;) {
    AppliedForce& applied = state.forces[k];
    applied.next = {};
    if (applied.lasting == Wrench{} && applied.previous == Wrench{}) {
      erase_force(state.bodies, state.forces, applied.body);
    }
  }
}

void simulate(Engine& engine) {
  Laps laps(engine);
  Context context = engine.context();
  begin_step(engine, context);
  const StoredEnergy stored_before = move_and_break(engine, context, laps);
  apply_drag(context);
  if (engine.setup.wraps) {
    wrap_around(context);
  }
  if (engine.setup.def.attraction || engine.joint_graph.springs() > 0) {
    engine.stored_energy.reset();
    context.books.book_energy(Account::integrator,
                              stored_energy(engine, context).energy - stored_before.energy);
    context.books.weigh({0, 0, 0, stored_before.scale});
  }
  close_contacts(engine, context.scene);
  find_crushes(engine);
  if (engine.setup.def.sleep && !engine.setup.def.attraction) {
    engine.sleep.put_to_sleep(context, engine.state.touches);
  }
  if (engine.inspector) {
    laps.end(&StageSeconds::integrate);
    engine.inspector->end_step();
    laps.end(&StageSeconds::ledger);
  }
  expire_forces(engine.state);
  context.counters.body_steps += engine.census.dynamic_bodies;
  context.counters.contacts += engine.state.touches.size();
  laps.end(&StageSeconds::integrate);
#ifndef NDEBUG
  validate(engine);
#endif
}

Measure measure(Engine& engine) {
  return engine.totaliser.measure(engine.state.bodies, engine.setup.gravity,
                                  stored_energy(engine, engine.context()), engine.tasks);
}

void audit(Engine& engine) {
  Laps laps(engine);
  State& state = engine.state;
  const Measure now = measure(engine);
  if (engine.options.body_books) {
    engine.body_ledger.close_step(state.bodies, step_scale(state.books, now));
  }
  engine.audit = close_step(state.books, now);
  if (engine.inspector) {
    engine.audit.laws = engine.inspector->close_step();
  }
  engine.journal.close_step();
  ++state.steps;
  laps.end(&StageSeconds::ledger);
}

}  // namespace
}  // namespace detail

void World::step() {
  const detail::FloatMode mode;
  detail::simulate(*engine_);
  detail::audit(*engine_);
}

void World::simulate() {
  const detail::FloatMode mode;
  detail::simulate(*engine_);
}

void World::finish_step() {
  const detail::FloatMode mode;
  detail::audit(*engine_);
}

void World::open_books() {
  const detail::FloatMode mode;
  engine_->state.books = detail::opened_books(detail::measure(*engine_));
  engine_->state.laws.worst = {};
  engine_->state.laws.numerical = 0;
  engine_->forget_last_step();
}

}  // namespace invar2d
