#include "joints/joint_stages.hpp"
#include "math/float_mode.hpp"
#include "world/engine.hpp"

// The step. docs/architecture.md says why it has this order.

namespace invar2d {
namespace detail {
namespace {

/// Adds the time since the last lap to a stage, if the host gave a stopwatch.
class Laps {
 public:
  explicit Laps(Engine& engine)
      : engine_(engine), last_(engine.options.stopwatch ? engine.options.stopwatch() : 0) {}

  void end(double StageSeconds::*stage) {
    if (engine_.options.stopwatch) {
      const double now = engine_.options.stopwatch();
      engine_.stage_seconds.*stage += now - last_;
      last_ = now;
    }
  }

 private:
  Engine& engine_;
  double last_;
};

/// x ← x + v·dt/2, with the impacts of fast bodies on the way.
void drift(Engine& engine, Context& context, double gravity_time, Laps& laps) {
  engine.drift.plan(context);
  laps.end(&StageSeconds::integrate);
  engine.neighbours.update(context.scene, engine.drift.destinations(), engine.drift.escaped(),
                           context.dt, context.tasks);
  laps.end(&StageSeconds::broad_phase);
  if (!engine.drift.hurried().empty()) {
    FastBodies::Stage stage{context,
                            engine.mechanisms,
                            engine.neighbours,
                            engine.drift.destinations(),
                            engine.journal.passing_touches(),
                            gravity_time};
    engine.fast_bodies.resolve(stage, engine.drift.hurried());
    laps.end(&StageSeconds::impacts);
  }
  engine.drift.arrive(context.bodies);
}

void find_contacts(Engine& engine, Context& context, Laps& laps) {
  State& state = engine.state;
  laps.end(&StageSeconds::integrate);
  const auto candidates = engine.candidates.find(
      context.scene, state.warm_starts.empty() ? touch_share : speculative_share, context.tasks,
      context.counters);
  laps.end(&StageSeconds::broad_phase);
  engine.contact_finder.untangle(context.scene, state.entangled);
  engine.contact_finder.find(context.scene, candidates, state.warm_starts, context.tasks,
                             context.counters, engine.contacts);
  state.deepest_overlap = std::max(state.deepest_overlap,
                                   engine.journal.note_contacts(context.bodies, engine.contacts));
  laps.end(&StageSeconds::narrow_phase);
}

void advance(Engine& engine, Context& context, Laps& laps) {
  for (Mechanism& mechanism : engine.mechanisms.all) {
    catch_up(context, mechanism);
  }
  drift(engine, context, 0, laps);
  engine.forces.first_kick(context);
  find_contacts(engine, context, laps);
  const std::size_t impacts = engine.impacts.resolve(context, engine.mechanisms, engine.contacts);
  laps.end(&StageSeconds::impacts);
  engine.forces.second_kick(context);
  engine.resting.solve(context, engine.mechanisms, engine.contacts, impacts,
                       engine.state.warm_starts);
  laps.end(&StageSeconds::solver);
  drift(engine, context, -0.5 * context.dt, laps);
  for (Mechanism& mechanism : engine.mechanisms.all) {
    close_gaps(context, mechanism);
    for (const Link& link : mechanism.links) {
      if (context.bodies.is_dynamic(link.body)) {
        engine.neighbours.note_move(link.body);
      }
    }
    laps.end(&StageSeconds::solver);
  }
}

StoredEnergy stored_energy(Engine& engine, const Context& context) {
  if (!engine.stored_energy) {
    engine.stored_energy = engine.forces.stored_energy(context);
  }
  return *engine.stored_energy;
}

void simulate(Engine& engine) {
  Laps laps(engine);
  engine.take_stock();
  Context context = engine.context();
  const StoredEnergy stored_before = stored_energy(engine, context);

  int substeps = engine.forces.substeps_needed(context);
  for (const Mechanism& mechanism : engine.mechanisms.all) {
    substeps = std::max(substeps, substeps_needed(context, mechanism));
  }
  engine.state.deepest_overlap = 0;
  context.dt = engine.setup.def.dt / substeps;
  for (int substep = 0; substep < substeps; ++substep) {
    advance(engine, context, laps);
  }
  context.dt = engine.setup.def.dt;
  apply_drag(context);
  if (engine.setup.wraps) {
    wrap_around(context);
  }

  if (!context.accelerations.empty()) {
    engine.stored_energy.reset();
    context.books.book_energy(Account::integrator,
                              stored_energy(engine, context).energy - stored_before.energy);
    context.books.weigh({0, 0, 0, stored_before.scale});
  }
  engine.journal.close_contacts(context.bodies, engine.state.touches);
  context.counters.body_steps += engine.census.dynamic_bodies;
  context.counters.contacts += engine.state.touches.size();
  laps.end(&StageSeconds::integrate);
}

Measure measure(Engine& engine) {
  engine.take_stock();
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
  engine_->forget_last_step();
}

}  // namespace invar2d
