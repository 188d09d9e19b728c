#include "audit/balance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace invar2d::harness {
namespace {

/// Gravity acted in full on the mass that was there throughout. A body that came or went may have
/// felt any part of it, so it is granted the part that fits best.
void take_off_gravity(const Balance& balance, const Surroundings& surroundings, Holdings& change) {
  const auto [jx, jy] = surroundings.fall();
  if (jx == 0 && jy == 0) {
    return;
  }
  const double best_fit =
      (change.momentum_x.value() * jx + change.momentum_y.value() * jy) / (jx * jx + jy * jy);
  const double mass = balance.before.mass.value();
  const double least = std::max(0.0, mass - balance.removed.mass.value());
  const double felt = std::max(least, std::min(best_fit, mass + balance.spawned.mass.value()));
  change.momentum_x.add(-felt * jx);
  change.momentum_y.add(-felt * jy);
  if (!surroundings.has_weight_energy) {
    // Gravity's work is its impulse per mass times the mean momentum.
    for (const Holdings* side : {&balance.before, &balance.after}) {
      change.energy.add(-jx * side->momentum_x.value() / 2);
      change.energy.add(-jy * side->momentum_y.value() / 2);
    }
    // As above, a body that came or went may have had any part of it.
    const double pull = std::abs(jx) + std::abs(jy);
    double doubt = 0;
    for (const Holdings* side : {&balance.spawned, &balance.removed}) {
      doubt += pull * (side->momentum_x.size + side->momentum_y.size + pull * side->mass.size) / 2;
    }
    change.energy.add(-std::clamp(change.energy.value(), -doubt, doubt));
  }
}

/// Each term of the sum may shrink by up to `share` of itself.
Allowance shrinkage(const Tally& terms, double share) {
  return {-share * (terms.size + terms.value()) / 2, share * (terms.size - terms.value()) / 2};
}

/// An engine damps before its collisions or after them, so either side's terms may have shrunk.
Leeway damping_leeway(const Balance& balance, const Surroundings& surroundings) {
  constexpr double nearly_all = 0.999;
  const double share = std::min(surroundings.damping * surroundings.elapsed, 1.0);
  const double kept = 1 - std::min(share, nearly_all);
  Holdings first = balance.before;
  first.add(balance.spawned, 1);
  Holdings last = balance.after;
  last.add(balance.removed, 1);
  const auto either = [&](Tally Holdings::*quantity) {
    const Allowance early = shrinkage(first.*quantity, share);
    const Allowance late = shrinkage(last.*quantity, share / kept);
    return Allowance{std::min(early.low, late.low), std::max(early.high, late.high)};
  };
  // At the top of a throw, drag pulls the way that the body goes on average.
  const double at_apex = share * first.mass.value() * dot(surroundings.fall(), surroundings.fall());
  return {either(&Holdings::momentum_x),
          either(&Holdings::momentum_y),
          either(&Holdings::angular_momentum),
          {-(1 - kept * kept) * std::max(first.kinetic, last.kinetic / (kept * kept)) - at_apex,
           at_apex}};
}

/// A `potential` column that only repeats gravity's potential, or the logged work, counts once.
void allow_repeated_potential(const Balance& balance, const Holdings& change, Allowance& energy) {
  constexpr double same = 1e-3;
  const double stored = change.potential.value();
  const double work = balance.outside.energy.value();
  const double lifted = change.energy.value() + work - change.kinetic;
  for (const double twin : {lifted, -work}) {
    if (std::abs(stored - twin) < same * std::abs(twin)) {
      energy.allow(stored);
      return;
    }
  }
}

void take_off(const Allowance& allowance, Tally& change) {
  if (allowance.low != allowance.high) {
    const double size = change.size;
    change.add(-allowance.part_of(change.value()));
    change.size = size;
  }
}

void excuse_sleep(const Track& track, const Surroundings& surroundings, Leeway& leeway) {
  const TraceRow& row = *track.start;
  const auto may_lose = [&](V2 momentum) {
    leeway.momentum_x.allow(-momentum.x);
    leeway.momentum_y.allow(-momentum.y);
    leeway.angular_momentum.allow(-row[Column::x] * momentum.y);
    leeway.angular_momentum.allow(row[Column::y] * momentum.x);
  };
  may_lose(momentum_of(row));
  leeway.angular_momentum.allow(-spin_momentum_of(row));
  leeway.energy.allow(-kinetic_energy_of(row));
  const V2 weight = row[Column::mass] * surroundings.fall();
  const bool changes = row.is_asleep != track.end->is_asleep;
  if (changes || (row.is_asleep && !surroundings.knows_all_supports)) {
    may_lose(weight);
  }
  const double fall = changes && surroundings.has_weight_energy ? length(surroundings.fall()) : 0;
  leeway.energy.allow_either_way(length(weight) * (track.top_speed() + fall));
}

void excuse_move(const Track& track, const Surroundings& surroundings, Leeway& leeway) {
  const double mass = track.last()[Column::mass];
  const V2 way = position_of(*track.end) - position_of(*track.start);
  leeway.angular_momentum.allow_either_way(mass * track.top_speed() * length(way));
  leeway.energy.allow(track.last()[Column::potential] - track.first()[Column::potential]);
  if (surroundings.has_weight_energy) {
    leeway.energy.allow(-mass * dot(surroundings.gravity, way));
    leeway.energy.allow_either_way(mass * length(surroundings.fall()) * track.top_speed());
  }
}

void excuse_rounding(const TraceRow& row, const Surroundings& surroundings, Leeway& leeway) {
  const double impulse = row[Column::mass] * surroundings.velocity_rounding(row);
  leeway.momentum_x.allow_either_way(impulse);
  leeway.momentum_y.allow_either_way(impulse);
  const double speed = std::abs(row[Column::vx]) + std::abs(row[Column::vy]);
  leeway.energy.allow_either_way(impulse * speed +
                                 2 * surroundings.epsilon * kinetic_energy_of(row));
}

/// An outside impulse may come before a step's gravity, or after it.
void excuse_order(const TraceRow& row, const Surroundings& surroundings, Leeway& leeway) {
  leeway.energy.allow_either_way(std::abs(dot(outside_impulse_of(row), surroundings.fall())) / 2);
}

}  // namespace

void Holdings::add(const TraceRow& row, const Surroundings& surroundings) {
  const double m = row[Column::mass];
  const double px = m * row[Column::vx];
  const double py = m * row[Column::vy];
  const double spin_momentum = row[Column::inertia] * row[Column::spin];
  mass.add(m);
  momentum_x.add(px);
  momentum_y.add(py);
  angular_momentum.add(row[Column::x] * py);
  angular_momentum.add(-row[Column::y] * px);
  angular_momentum.add(spin_momentum);
  const double of_motion = kinetic_energy_of(row);
  kinetic += of_motion;
  energy.add(of_motion);
  if (surroundings.has_weight_energy && surroundings.gravity != V2{}) {
    energy.add(-m * surroundings.gravity.x * row[Column::x]);
    energy.add(-m * surroundings.gravity.y * row[Column::y]);
  }
  potential.add(row[Column::potential]);
}

void Holdings::add(const Holdings& other, double sign) {
  mass.add(other.mass, sign);
  momentum_x.add(other.momentum_x, sign);
  momentum_y.add(other.momentum_y, sign);
  angular_momentum.add(other.angular_momentum, sign);
  energy.add(other.energy, sign);
  potential.add(other.potential, sign);
  kinetic += sign * other.kinetic;
}

Amounts Holdings::amounts() const {
  return {mass.value(),
          {momentum_x.value(), momentum_y.value()},
          angular_momentum.value(),
          energy.value() + potential.value()};
}

void Leeway::add(const Leeway& other) {
  momentum_x.add(other.momentum_x);
  momentum_y.add(other.momentum_y);
  angular_momentum.add(other.angular_momentum);
  energy.add(other.energy);
}

void Balance::add_later(const TraceRow& row, const Surroundings& surroundings) {
  Holdings& side = row.kind == RowKind::state   ? after
                   : row.kind == RowKind::spawn ? spawned
                                                : removed;
  side.add(row, surroundings);
  outside.momentum_x.add(row[Column::jx]);
  outside.momentum_y.add(row[Column::jy]);
  outside.angular_momentum.add(row[Column::jl]);
  outside.energy.add(row[Column::work]);
  outside.momentum_x.size += std::abs(row[Column::j_gross]);
  outside.angular_momentum.size += std::abs(row[Column::jl_gross]);
  outside.energy.size += std::abs(row[Column::work_gross]);
}

void Balance::excuse(const Track& track, const Surroundings& surroundings) {
  if (!track.is_whole()) {
    return;
  }
  if (track.sleeps()) {
    excuse_sleep(track, surroundings, leeway);
  }
  if (track.end->is_moved) {
    excuse_move(track, surroundings, leeway);
  }
}

void Balance::add(const Balance& other) {
  before.add(other.before, 1);
  after.add(other.after, 1);
  spawned.add(other.spawned, 1);
  removed.add(other.removed, 1);
  outside.add(other.outside, 1);
  leeway.add(other.leeway);
}

Imbalance Balance::imbalance(const Surroundings& surroundings) const {
  Holdings change = after;
  change.add(before, -1);
  change.add(spawned, -1);
  change.add(removed, 1);
  change.add(outside, -1);

  Leeway granted = leeway;
  if (surroundings.damping > 0) {
    granted.add(damping_leeway(*this, surroundings));
  }
  if (change.potential.size > 0) {
    allow_repeated_potential(*this, change, granted.energy);
    change.energy.add(std::exchange(change.potential, {}), 1);
  }
  take_off_gravity(*this, surroundings, change);
  take_off(granted.momentum_x, change.momentum_x);
  take_off(granted.momentum_y, change.momentum_y);
  take_off(granted.angular_momentum, change.angular_momentum);
  take_off(granted.energy, change.energy);

  const Amounts excess = change.amounts();
  const double momentum_size = change.momentum_x.size + change.momentum_y.size;
  const double along_x = relative_error(excess.momentum.x(), momentum_size);
  const double along_y = relative_error(excess.momentum.y(), momentum_size);
  return {excess,
          {relative_error(excess.mass, change.mass.size),
           std::sqrt(along_x * along_x + along_y * along_y),
           relative_error(excess.angular_momentum, change.angular_momentum.size),
           relative_error(excess.energy, change.energy.size)}};
}

Balance balance_of(std::span<const Track> tracks, const Surroundings& surroundings) {
  Balance balance;
  for (const Track& track : tracks) {
    if (track.start != nullptr && track.start->kind == RowKind::state) {
      balance.before.add(*track.start, surroundings);
    } else if (track.start != nullptr) {
      balance.add_later(*track.start, surroundings);
    }
    if (track.end != nullptr) {
      balance.add_later(*track.end, surroundings);
    }
    balance.excuse(track, surroundings);
    if (surroundings.epsilon > 0) {
      excuse_rounding(track.last(), surroundings, balance.leeway);
      excuse_order(track.last(), surroundings, balance.leeway);
    }
  }
  return balance;
}

double relative_error(double excess, double size) {
  constexpr double smallest_scale = 1e-280;
  return std::abs(excess) / std::max(size, smallest_scale);
}

double error_in(const RelativeErrors& errors, Quantity quantity) {
  const std::array all{errors.mass, errors.momentum, errors.angular_momentum, errors.energy};
  return all[static_cast<std::size_t>(quantity)];
}

Vec2 amount_of(const Amounts& amounts, Quantity quantity) {
  if (quantity == Quantity::momentum) {
    return amounts.momentum;
  }
  const std::array all{amounts.mass, 0.0, amounts.angular_momentum, amounts.energy};
  return {all[static_cast<std::size_t>(quantity)], 0};
}

}  // namespace invar2d::harness
