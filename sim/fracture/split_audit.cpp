#include "fracture/split_audit.hpp"

#include <algorithm>

#include "ledger/entry.hpp"
#include "math/convert.hpp"
#include "math/exact.hpp"

namespace invar2d::detail {
namespace {

/// A sum that should come to zero, and the magnitudes of its terms.
struct SplitBalance {
  Wide sum;
  double magnitude = 0;

  void add(double term) {
    sum += Wide{term};
    magnitude += std::abs(term);
  }
};

/// Rounding grows for a sliver, so its scale does too.
double relative_to_parent(const Piece& parent, double error, double magnitude) {
  const double radius = parent.shape.radius();
  const double sliver = std::max(1.0, radius * radius / (10 * parent.shape.area()));
  return std::abs(error) / std::max(sliver * magnitude, least_scale);
}

}  // namespace

void audit_split(const Piece& parent, V2 gravity, V2 parting_impulse, SplitPlan& plan) {
  SplitBalance mass;
  SplitBalance momentum_x;
  SplitBalance momentum_y;
  SplitBalance angular;
  SplitBalance energy;
  const auto count = [&](const Piece& body, double sign) {
    const double weight = sign * body.mass;
    const V2 momentum = weight * body.velocity;
    mass.add(weight);
    momentum_x.add(momentum.x);
    momentum_y.add(momentum.y);
    angular.add(body.position.x * momentum.y);
    angular.add(-body.position.y * momentum.x);
    angular.add(sign * body.inertia * body.spin);
    energy.add(0.5 * dot(momentum, body.velocity));
    energy.add(0.5 * sign * body.inertia * body.spin * body.spin);
    energy.add(-weight * gravity.x * body.position.x);
    energy.add(-weight * gravity.y * body.position.y);
  };
  count(parent, -1);
  for (const Piece& fragment : plan.fragments) {
    count(fragment, 1);
  }
  mass.add(-plan.booked.mass);
  momentum_x.add(-plan.booked.momentum.x());
  momentum_y.add(-plan.booked.momentum.y());
  angular.add(-plan.booked.angular_momentum);
  energy.add(-plan.booked.energy);
  momentum_x.magnitude += std::abs(parting_impulse.x);
  momentum_y.magnitude += std::abs(parting_impulse.y);
  angular.magnitude += std::abs(parent.position.x * parting_impulse.y) +
                       std::abs(parent.position.y * parting_impulse.x);

  const V2 momentum{momentum_x.sum.high, momentum_y.sum.high};
  plan.unbooked = {mass.sum.high, exported(momentum), angular.sum.high, energy.sum.high};
  plan.errors.mass = relative_to_parent(parent, mass.sum.high, mass.magnitude);
  plan.errors.momentum = relative_to_parent(parent, std::abs(momentum.x) + std::abs(momentum.y),
                                            momentum_x.magnitude + momentum_y.magnitude);
  plan.errors.angular_momentum = relative_to_parent(parent, angular.sum.high, angular.magnitude);
  plan.errors.energy = relative_to_parent(parent, energy.sum.high, energy.magnitude);
  plan.errors.count = 1;
}

double spin_momentum_error(const Piece& parent, const std::vector<Piece>& fragments) {
  SplitBalance spin;
  spin.add(-parent.inertia * parent.spin);
  for (const Piece& fragment : fragments) {
    spin.add(fragment.inertia * fragment.spin);
  }
  return relative_to_parent(parent, spin.sum.high, spin.magnitude);
}

}  // namespace invar2d::detail
