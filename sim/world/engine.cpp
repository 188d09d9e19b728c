#include "world/engine.hpp"

#include <utility>

#include "math/convert.hpp"
#include "math/require.hpp"
#include "world/lifetime.hpp"

namespace invar2d::detail {

Engine::Engine(WorldDef def, WorldOptions world_options)
    : setup(make_setup(std::move(def))),
      options(std::move(world_options)),
      tasks{options.parallel_for, options.simd},
      neighbours(setup, state.bodies, options.broad_phase, state.counters),
      journal(options.contact_events) {
  state.catalog = std::make_shared<Catalog>();
  state.random = Random::stream(setup.def.seed, "splits");
  add_surroundings(*this);
  if (options.laws != LawMode::off) {
    inspector = std::make_unique<laws::Inspector>(
        laws::Subject{setup.def, state.bodies, state.catalog, state.joints, joint_graph,
                      state.forces, state.touches, state.entangled, state.steps, state.laws},
        options.laws, options.simd);
  }
  restart();
}

Context Engine::context() {
  return {{setup, state.bodies, *state.catalog, census, joint_graph, state.entangled, neighbours,
           state.touches},
          state.bodies,
          state.joints,
          state.forces,
          state.books,
          options.body_books ? &body_ledger : nullptr,
          journal.bounces(),
          tasks,
          state.counters,
          setup.def.dt,
          {}};
}

void Engine::restart() {
  census = take_census(setup, state.bodies, *state.catalog);
  joint_graph.rebuild();
  mechanisms.invalidate();
  neighbours.invalidate();
  contact_finder.forget();
  touch_index.invalidate();
  warm_start_index.invalidate();
  stored_energy.reset();
  sleep.forget();
  some_jolted = true;
  some_frozen = true;
  if (inspector) {
    inspector->restart();
  } else {
    state.laws = {};
  }
}

void Engine::jolt(std::uint32_t body) {
  joint_graph.for_each_joint(body, [&](std::uint32_t joint) {
    state.joints[joint].jolted |= state.joints[joint].is_rigid() ? jolt::plastic : 0;
  });
  if (state.bodies.is_dynamic(body)) {
    state.bodies.mark(body, status::jolted);
    some_jolted = true;
  }
  disturb_around(body);
}

void Engine::disturb_around(std::uint32_t body) {
  if (!setup.def.sleep) {
    return;
  }
  const Bodies& bodies = state.bodies;
  sleep.disturb(body);
  joint_graph.for_each_joint(
      body, [&](std::uint32_t joint) { sleep.disturb(state.joints[joint].other_than(body)); });
  if (census.asleep == 0) {
    return;
  }
  touch_index.for_each(state.touches, body, [&](const PairTouch& touch) {
    // What a sensor senses does not lean on it. But one that stands still must be looked at anew.
    if (!bodies.is_dynamic(body) || !is_sensed(bodies, touch)) {
      sleep.disturb(touch.a == body ? touch.b : touch.a);
    }
  });
}

void Engine::disturb_overlapped(std::uint32_t body) {
  if (census.asleep == 0 || state.bodies.is_dynamic(body)) {
    return;
  }
  const Scene scene = context().scene;
  neighbours.find_between_steps(state.bodies, bounds_of(scene, body), listed);
  for (const std::uint32_t other : listed) {
    if (state.bodies.is(other, status::asleep) &&
        (may_sense(scene, other, body) ||
         (may_touch(scene, other, body) &&
          contact_finder.overlap(scene, pair_key(other, body), 0)))) {
      sleep.disturb(other);
    }
  }
}

Catalog& Engine::edit_catalog() {
  if (state.catalog.use_count() > 1) {
    state.catalog = std::make_shared<Catalog>(*state.catalog);
  }
  // Every catalog is made mutable, and no snapshot shares this one.
  return const_cast<Catalog&>(*state.catalog);
}

void Engine::forget_last_step() {
  journal.clear();
  audit = {{}, {}, state.books.finite != 0};
  if (inspector) {
    inspector->forget_last_step();
  }
  if (options.body_books) {
    body_ledger.open(state.bodies);
  }
}

bool Engine::exists(BodyId body) const {
  const Bodies& bodies = state.bodies;
  return body.index < bodies.count && bodies.generation[body.index] == body.generation &&
         bodies.has(body.index, flag::alive);
}

std::uint32_t Engine::any_slot(BodyId body) const {
  require(exists(body), "the body does not exist: it was removed or split, or never made");
  return body.index;
}

std::uint32_t Engine::slot(BodyId body) const {
  require(any_slot(body) >= first_body_slot, "the walls and the tiles are not bodies");
  return body.index;
}

BodyState Engine::body_state(std::uint32_t body) const {
  const Bodies& bodies = state.bodies;
  const BodyType still = bodies.has(body, flag::kinematic) ? BodyType::kinematic : BodyType::fixed;
  return {bodies.is_dynamic(body) ? BodyType::dynamic : still,
          bodies.mass[body],
          bodies.inertia[body],
          exported(bodies.position(body)),
          bodies.angle[body],
          exported(bodies.velocity(body)),
          bodies.spin[body],
          bodies.is(body, status::asleep)};
}

}  // namespace invar2d::detail
