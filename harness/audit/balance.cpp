#include "audit/balance.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

constexpr double smallest_scale = 1e-280;

double relative(double excess, double size) {
  return std::abs(excess) / std::max(size, smallest_scale);
}

/// Gravity acted in full on the mass that was there throughout. A body that came or went may have
/// felt any part of it, so it is granted the part that fits best.
void take_off_gravity(const Balance& balance, const Surroundings& surroundings, Holdings& change) {
  const double jx = surroundings.gravity_x * surroundings.elapsed;
  const double jy = surroundings.gravity_y * surroundings.elapsed;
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
  if (surroundings.wrap) {
    // A torus has no potential. Gravity's work is its impulse per mass times the mean momentum.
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

}  // namespace

// Knuth's two-sum.
void Tally::add(double term) {
  const double total = sum + term;
  const double taken = total - sum;
  lost += (sum - (total - taken)) + (term - taken);
  sum = total;
  size += std::abs(term);
}

void Tally::add(const Tally& other, double sign) {
  const double both_sizes = size + other.size;
  add(sign * other.sum);
  lost += sign * other.lost;
  size = both_sizes;
}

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
  energy.add((px * row[Column::vx] + py * row[Column::vy] + spin_momentum * row[Column::spin]) / 2);
  if (!surroundings.wrap && (surroundings.gravity_x != 0 || surroundings.gravity_y != 0)) {
    energy.add(-m * surroundings.gravity_x * row[Column::x]);
    energy.add(-m * surroundings.gravity_y * row[Column::y]);
  }
}

void Holdings::add(const Holdings& other, double sign) {
  mass.add(other.mass, sign);
  momentum_x.add(other.momentum_x, sign);
  momentum_y.add(other.momentum_y, sign);
  angular_momentum.add(other.angular_momentum, sign);
  energy.add(other.energy, sign);
}

Amounts Holdings::amounts() const {
  return {mass.value(),
          {momentum_x.value(), momentum_y.value()},
          angular_momentum.value(),
          energy.value()};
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

void Balance::add(const Balance& other) {
  before.add(other.before, 1);
  after.add(other.after, 1);
  spawned.add(other.spawned, 1);
  removed.add(other.removed, 1);
  outside.add(other.outside, 1);
}

Imbalance Balance::imbalance(const Surroundings& surroundings) const {
  Holdings change = after;
  change.add(before, -1);
  change.add(spawned, -1);
  change.add(removed, 1);
  change.add(outside, -1);
  take_off_gravity(*this, surroundings, change);

  const Amounts excess = change.amounts();
  const double momentum_size = change.momentum_x.size + change.momentum_y.size;
  const double along_x = relative(excess.momentum.x(), momentum_size);
  const double along_y = relative(excess.momentum.y(), momentum_size);
  return {
      excess,
      {relative(excess.mass, change.mass.size), std::sqrt(along_x * along_x + along_y * along_y),
       relative(excess.angular_momentum, change.angular_momentum.size),
       relative(excess.energy, change.energy.size)}};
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
