#pragma once

#include <concepts>
#include <type_traits>

#include "world/state.hpp"

// The one table of a world's state, from which it is hashed, saved, stored and compared. Each
// function takes any number of objects of one type, and visits a field of all of them at once.

namespace invar2d::detail {

struct Field {
  enum class Kind : std::uint8_t {
    body_column,  ///< hashed; a value for each of `Bodies::padded_count` slots
    physics,      ///< hashed
    record,       ///< not hashed: what reports need
  };
  const char* name;
  Kind kind;
};

/// Calls `visit(Field, member...)`. A member is a number, a record that `for_each_member` knows, a
/// vector of either, or the catalog. The catalog is hashed through the `signature` column.
template <class Visit, class... States>
void for_each_field(Visit&& visit, States&... state) {
  constexpr auto column = Field::Kind::body_column;
  constexpr auto physics = Field::Kind::physics;
  constexpr auto record = Field::Kind::record;
  visit(Field{"slots", physics}, state.bodies.count...);
  visit(Field{"births", physics}, state.bodies.births...);
  visit(Field{"in_birth_order", physics}, state.bodies.in_birth_order...);
  visit(Field{"x", column}, state.bodies.x...);
  visit(Field{"y", column}, state.bodies.y...);
  visit(Field{"angle", column}, state.bodies.angle...);
  visit(Field{"vx", column}, state.bodies.velocity_x...);
  visit(Field{"vy", column}, state.bodies.velocity_y...);
  visit(Field{"spin", column}, state.bodies.spin...);
  visit(Field{"mass", column}, state.bodies.mass...);
  visit(Field{"inertia", column}, state.bodies.inertia...);
  visit(Field{"radius", column}, state.bodies.radius...);
  visit(Field{"thickness", column}, state.bodies.thickness...);
  visit(Field{"lever", column}, state.bodies.lever...);
  visit(Field{"gravity_scale", column}, state.bodies.gravity_scale...);
  visit(Field{"birth", column}, state.bodies.birth...);
  visit(Field{"signature", column}, state.bodies.signature...);
  visit(Field{"generation", column}, state.bodies.generation...);
  visit(Field{"force_entry", column}, state.bodies.force_entry...);
  visit(Field{"steps_at_rest", column}, state.bodies.steps_at_rest...);
  visit(Field{"next_sleeper", column}, state.bodies.next_sleeper...);
  visit(Field{"flags", column}, state.bodies.flags...);
  visit(Field{"features", column}, state.bodies.features...);
  visit(Field{"status", column}, state.bodies.status...);
  visit(Field{"free_slots", physics}, state.bodies.free_slots...);
  visit(Field{"joints", physics}, state.joints...);
  visit(Field{"free_joints", physics}, state.free_joints...);
  visit(Field{"forces", physics}, state.forces...);
  visit(Field{"touches", physics}, state.touches...);
  visit(Field{"warm_starts", physics}, state.warm_starts...);
  visit(Field{"entangled", physics}, state.entangled...);
  visit(Field{"random", physics}, state.random...);
  visit(Field{"catalog", record}, state.catalog...);
  visit(Field{"joint_user_data", record}, state.joint_user_data...);
  visit(Field{"steps", record}, state.steps...);
  visit(Field{"deepest_overlap", record}, state.deepest_overlap...);
  visit(Field{"books", record}, state.books...);
  visit(Field{"counters", record}, state.counters...);
  visit(Field{"laws_energies", record}, state.laws.energies...);
  visit(Field{"laws_overlaps", record}, state.laws.overlaps...);
  visit(Field{"laws_placed", record}, state.laws.placed...);
  visit(Field{"laws_open_joints", record}, state.laws.open_joints...);
  visit(Field{"laws_worst", record}, state.laws.worst...);
  visit(Field{"laws_numerical", record}, state.laws.numerical...);
}

template <class Type, class... Records>
concept AllOf = (std::same_as<std::remove_const_t<Records>, Type> && ...);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INVAR2D_MEMBER(member) visit(#member, record.member...)
// NOLINTEND(bugprone-macro-parentheses)

/// Calls `visit(name, member...)`. A member is a number, another record, or an array of either.
template <class Visit, class... Records>
void for_each_member(Visit&& visit, Records&... record) {
  if constexpr (AllOf<V2, Records...>) {
    INVAR2D_MEMBER(x), INVAR2D_MEMBER(y);
  } else if constexpr (AllOf<Wide, Records...>) {
    INVAR2D_MEMBER(high), INVAR2D_MEMBER(low);
  } else if constexpr (AllOf<Random, Records...>) {
    INVAR2D_MEMBER(seed), INVAR2D_MEMBER(purpose), INVAR2D_MEMBER(draws);
  } else if constexpr (AllOf<Joint, Records...>) {
    INVAR2D_MEMBER(generation), INVAR2D_MEMBER(a), INVAR2D_MEMBER(b), INVAR2D_MEMBER(kind);
    INVAR2D_MEMBER(alive), INVAR2D_MEMBER(limited), INVAR2D_MEMBER(motorised);
    INVAR2D_MEMBER(jolted), INVAR2D_MEMBER(anchor_a), INVAR2D_MEMBER(anchor_b);
    INVAR2D_MEMBER(shift), INVAR2D_MEMBER(axis), INVAR2D_MEMBER(angle), INVAR2D_MEMBER(length);
    INVAR2D_MEMBER(stiffness), INVAR2D_MEMBER(damping), INVAR2D_MEMBER(low), INVAR2D_MEMBER(high);
    INVAR2D_MEMBER(motor_speed), visit("max_torque", record.strength...), INVAR2D_MEMBER(tension);
    INVAR2D_MEMBER(substeps), INVAR2D_MEMBER(birth), INVAR2D_MEMBER(forces);
    INVAR2D_MEMBER(stretches), INVAR2D_MEMBER(impulse), INVAR2D_MEMBER(angular_impulse);
    INVAR2D_MEMBER(collides), INVAR2D_MEMBER(span), INVAR2D_MEMBER(break_force);
    INVAR2D_MEMBER(break_torque);
  } else if constexpr (AllOf<Wrench, Records...>) {
    INVAR2D_MEMBER(force), INVAR2D_MEMBER(torque);
  } else if constexpr (AllOf<AppliedForce, Records...>) {
    INVAR2D_MEMBER(body), INVAR2D_MEMBER(lasting), INVAR2D_MEMBER(next), INVAR2D_MEMBER(previous);
  } else if constexpr (AllOf<PairTouch, Records...>) {
    INVAR2D_MEMBER(a), INVAR2D_MEMBER(b), INVAR2D_MEMBER(point), INVAR2D_MEMBER(normal);
    INVAR2D_MEMBER(depth), INVAR2D_MEMBER(impulse), INVAR2D_MEMBER(gone);
    INVAR2D_MEMBER(sensor), INVAR2D_MEMBER(named), INVAR2D_MEMBER(part_a), INVAR2D_MEMBER(part_b);
  } else if constexpr (AllOf<WarmStart, Records...>) {
    INVAR2D_MEMBER(a), INVAR2D_MEMBER(b), INVAR2D_MEMBER(parts), INVAR2D_MEMBER(normal_force);
    INVAR2D_MEMBER(friction_force), INVAR2D_MEMBER(rolling_torque), INVAR2D_MEMBER(gone);
  } else if constexpr (AllOf<Entry, Records...> || AllOf<Scale, Records...> ||
                       AllOf<RelativeErrors, Records...> || AllOf<SplitErrors, Records...>) {
    INVAR2D_MEMBER(mass), INVAR2D_MEMBER(momentum), INVAR2D_MEMBER(angular_momentum);
    INVAR2D_MEMBER(energy);
    if constexpr (AllOf<SplitErrors, Records...>) {
      INVAR2D_MEMBER(spin_momentum), INVAR2D_MEMBER(count);
    }
  } else if constexpr (AllOf<WideEntry, Records...>) {
    INVAR2D_MEMBER(mass), INVAR2D_MEMBER(momentum_x), INVAR2D_MEMBER(momentum_y);
    INVAR2D_MEMBER(angular_momentum), INVAR2D_MEMBER(energy);
  } else if constexpr (AllOf<Measure, Records...>) {
    INVAR2D_MEMBER(held), INVAR2D_MEMBER(kinetic), INVAR2D_MEMBER(potential), INVAR2D_MEMBER(scale);
  } else if constexpr (AllOf<Books, Records...>) {
    INVAR2D_MEMBER(pending), INVAR2D_MEMBER(pending_accounts), INVAR2D_MEMBER(pending_scale);
    INVAR2D_MEMBER(pending_splits), INVAR2D_MEMBER(start), INVAR2D_MEMBER(last);
    INVAR2D_MEMBER(accounts), INVAR2D_MEMBER(turnover), INVAR2D_MEMBER(peak_energy_scale);
    INVAR2D_MEMBER(worst_residual), INVAR2D_MEMBER(worst_splits), INVAR2D_MEMBER(finite);
  } else if constexpr (AllOf<EnergyHistory, Records...>) {
    INVAR2D_MEMBER(drift), INVAR2D_MEMBER(held), INVAR2D_MEMBER(churn), INVAR2D_MEMBER(moved),
        INVAR2D_MEMBER(lent);
  } else if constexpr (AllOf<WatchedOverlap, Records...>) {
    INVAR2D_MEMBER(a), INVAR2D_MEMBER(b), INVAR2D_MEMBER(lasting), INVAR2D_MEMBER(excused);
    INVAR2D_MEMBER(probe), INVAR2D_MEMBER(way_in);
  } else {
    static_assert(AllOf<Counters, Records...>, "list this record's members here");
    INVAR2D_MEMBER(body_steps), INVAR2D_MEMBER(pair_checks), INVAR2D_MEMBER(narrow_checks);
    INVAR2D_MEMBER(contacts), INVAR2D_MEMBER(impacts), INVAR2D_MEMBER(body_substeps);
    INVAR2D_MEMBER(solver_rows);
  }
}

#undef INVAR2D_MEMBER

}  // namespace invar2d::detail
