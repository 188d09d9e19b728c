// Changing what a body is, while it keeps its handle, its joints and its contacts.

#include <algorithm>
#include <invar2d/world.hpp>

#include "dynamics/booking.hpp"
#include "geometry/compound.hpp"
#include "math/convert.hpp"
#include "math/float_mode.hpp"
#include "math/require.hpp"
#include "world/lifetime.hpp"
#include "world/substep.hpp"

namespace invar2d {
namespace detail {
namespace {

BodyDef changed(BodyDef def, const BodyChange& change) {
  const auto has_own_density = [](const Part& part) { return mass_of(part, 0) > 0; };
  if (change.material.density) {
    require(std::ranges::none_of(def.shape.parts(), has_own_density),
            "the density of a body whose parts have their own cannot change; give it a mass");
    def.mass.reset();
  }
  def.type = change.type.value_or(def.type);
  def.mass = change.mass ? change.mass : def.mass;
  def.material = overlaid(def.material, change.material);
  def.group = change.group.value_or(def.group);
  def.ignore = change.ignore.value_or(def.ignore);
  def.sensor = change.sensor.value_or(def.sensor);
  def.gravity_scale = change.gravity_scale.value_or(def.gravity_scale);
  def.fixed_rotation = change.fixed_rotation.value_or(def.fixed_rotation);
  def.surface_velocity = change.surface_velocity.value_or(def.surface_velocity);
  if (def.type != BodyType::dynamic) {
    def.force = {0, 0};
    def.torque = 0;
  }
  if (def.type == BodyType::fixed) {
    def.velocity = {0, 0};
  }
  def.spin = def.type == BodyType::fixed || def.fixed_rotation ? 0 : def.spin;
  return def;
}

/// A dynamic body comes first in its pairs, so a new type turns some of them round.
void reorder_pairs(Engine& engine, std::uint32_t body) {
  State& state = engine.state;
  const auto is_reversed = [&](std::uint64_t key) {
    return second_of(key) >= first_body_slot &&
           ordered_key(state.bodies, first_of(key), second_of(key)) != key;
  };
  bool some = false;
  engine.touch_index.for_each(state.touches, body, [&](PairTouch& touch) {
    if (is_reversed(touch.key())) {
      touch = flipped(touch);
      some = true;
    }
  });
  engine.warm_start_index.for_each(state.warm_starts, body, [&](WarmStart& warm) {
    if (is_reversed(warm.key())) {
      std::swap(warm.a, warm.b);
      std::swap(warm.normal_force[0], warm.normal_force[1]);
      warm.rolling_torque = -warm.rolling_torque;
      some = true;
    }
  });
  if (some) {
    // What a body that is gone has left under the same slots would hide them.
    std::erase_if(state.touches, [](const PairTouch& touch) { return touch.gone != 0; });
    std::erase_if(state.warm_starts, [](const WarmStart& warm) { return warm.gone != 0; });
    std::ranges::sort(state.touches, {}, &PairTouch::identity);
    sort_warm_starts(state.warm_starts);
    engine.sleep.unsettled() = {};
    engine.touch_index.invalidate();
    engine.warm_start_index.invalidate();
  }
  for (std::uint64_t& key : state.entangled) {
    key = ordered_key(state.bodies, first_of(key), second_of(key));
  }
  std::ranges::sort(state.entangled);
}

/// What changes of a body that keeps its mass: the lock takes its spin, and a weight of another
/// size has another potential energy.
void book_lock_and_weight(Engine& engine, std::uint32_t body, const BodyDef& def) {
  const Bodies& bodies = engine.state.bodies;
  Context context = engine.context();
  if (def.spin != bodies.spin[body]) {
    apply_outside_impulse(context, body, {}, -bodies.inertia[body] * bodies.spin[body],
                          Account::supports);
  }
  const V2 more_weight =
      bodies.mass[body] * (def.gravity_scale - bodies.gravity_scale[body]) * engine.setup.gravity;
  context.books.book_energy(Account::input, -dot(more_weight, bodies.position(body)));
  context.books.weigh({0, 0, 0, dot_terms(more_weight, bodies.position(body))});
}

void rewrite_body(Engine& engine, std::uint32_t body, const BodyDef& def, const Piece& piece) {
  State& state = engine.state;
  Bodies& bodies = state.bodies;
  const bool dynamic = def.type == BodyType::dynamic;
  count_body(bodies, *state.catalog, body, -1, engine.census);
  CatalogEntry entry = state.catalog->entries[body];
  entry.traits = traits_of(engine, def);
  engine.edit_catalog().put(body, std::move(entry));
  bodies.set_motion(body, {piece.velocity, piece.spin});
  bodies.mass[body] = dynamic ? piece.mass : 0;
  bodies.inertia[body] = dynamic ? piece.inertia : 0;
  bodies.gravity_scale[body] = def.gravity_scale;
  classify(state, body, kind_of(def));
  if (!dynamic) {
    bodies.status[body] = 0;
  }
  count_body(bodies, *state.catalog, body, 1, engine.census);
  engine.stored_energy.reset();
  engine.mechanisms.note_change(body);
  engine.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
    engine.mechanisms.note_change(state.joints[slot].other_than(body));
  });
}

bool is_as_solid(const BodyDef& before, const BodyDef& after) {
  return before.type == after.type && before.sensor == after.sensor &&
         before.group == after.group && before.ignore == after.ignore;
}

}  // namespace
}  // namespace detail

void World::change(BodyId body, const BodyChange& change) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  State& state = engine.state;
  const Bodies& bodies = state.bodies;
  const std::uint32_t slot = engine.slot(body);
  const BodyDef before = describe(body);
  BodyDef def = changed(before, change);
  if (const std::uint32_t entry = bodies.force_entry[slot];
      entry != 0 && def.type == BodyType::dynamic) {
    def.force = exported(state.forces[entry - 1].lasting.force);
    def.torque = state.forces[entry - 1].lasting.torque;
  }
  Piece piece = checked_piece(engine, def);
  const bool was_dynamic = bodies.is_dynamic(slot);
  const bool is_dynamic = def.type == BodyType::dynamic;
  const bool keeps_mass = was_dynamic && is_dynamic && piece.mass == bodies.mass[slot];
  piece.inertia = keeps_mass ? bodies.inertia[slot] : piece.inertia;

  {
    const Deliberate deliberate(engine, slot);
    engine.disturb_around(slot);
    if (keeps_mass) {
      book_lock_and_weight(engine, slot, def);
    } else {
      book_holdings(engine, slot, Account::remove, -1);
      note_transfer(engine, Transfer::Kind::remove, slot);
    }
    rewrite_body(engine, slot, def, piece);
    if (!keeps_mass) {
      if (engine.options.body_books) {
        engine.body_ledger.open(bodies, slot);
      }
      book_holdings(engine, slot, Account::spawn, 1);
      note_transfer(engine, Transfer::Kind::spawn, slot);
    }
  }
  if (def.type != before.type) {
    reorder_pairs(engine, slot);
    engine.neighbours.invalidate();
  } else if (def.group != before.group || def.ignore != before.ignore) {
    engine.neighbours.insert(engine.context().scene, slot);
  }
  engine.some_frozen = true;
  if (def.type != before.type || def.spin != before.spin) {
    engine.jolt(slot);
  }
  engine.disturb_overlapped(slot);
  if (engine.inspector) {
    engine.inspector->note_change(slot, def, was_dynamic != is_dynamic, !is_as_solid(before, def));
  }
}

}  // namespace invar2d
