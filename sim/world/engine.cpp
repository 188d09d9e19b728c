#include "world/engine.hpp"

#include <utility>

#include "math/convert.hpp"
#include "model/require.hpp"
#include "world/lifetime.hpp"

namespace invar2d::detail {

Engine::Engine(WorldDef def, WorldOptions world_options)
    : setup(make_setup(std::move(def))),
      options(std::move(world_options)),
      tasks{options.parallel_for, options.simd},
      neighbours(setup, options.broad_phase, state.counters),
      journal(options.contact_events) {
  state.catalog = std::make_shared<Catalog>();
  state.random = Random::stream(setup.def.seed, "splits");
  add_surroundings(*this);
}

Context Engine::context() {
  return {{setup, state.bodies, *state.catalog, census, state.entangled, neighbours},
          state.bodies,
          state.joints,
          state.books,
          options.body_books ? &body_ledger : nullptr,
          journal.bounces(),
          tasks,
          state.counters,
          setup.def.dt,
          {}};
}

void Engine::take_stock() {
  if (std::exchange(census_is_stale, false)) {
    take_census(setup, state.bodies, state.joints, census);
    mechanisms.rebuild(context());
  }
}

void Engine::restructured() {
  census_is_stale = true;
  stored_energy.reset();
  neighbours.invalidate();
}

void Engine::jolt(std::uint32_t body) {
  for (Joint& joint : state.joints) {
    if (joint.is_rigid() && (joint.a == body || joint.b == body)) {
      joint.jolted |= jolt::plastic;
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
          bodies.spin[body]};
}

}  // namespace invar2d::detail
