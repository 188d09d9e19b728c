#include "contacts/impact_law.hpp"

#include <algorithm>
#include <limits>

namespace invar2d::detail {
namespace {

/// The one point of the face at which a push acts as the pushes on both ends would: where it stops
/// the approach and the turn together, or else the end at which it takes the most energy.
double centre_of_pressure(const Mobility& k, const Triple& u, double span) {
  const double push = u.turn * k.normal_turn - u.normal * k.turn;
  const double couple = u.normal * k.normal_turn - u.turn * k.normal;
  if (push > 0 && couple >= 0 && couple <= span * push) {
    return couple / push;
  }
  const double near = std::min(u.normal, 0.0);
  const double far = std::min(u.normal + span * u.turn, 0.0);
  const double far_mobility = k.normal + span * (2 * k.normal_turn + span * k.turn);
  return far * far * k.normal > near * near * far_mobility ? span : 0;
}

/// Coulomb friction with Stronge's energetic restitution, which unlike Newton's cannot add energy.
/// As the normal impulse P grows, friction grows by `ratio`·dP, and the speeds change linearly
/// until the slip stops or the approach does. The impact ends when the normal force has given back
/// e² of the work that it took.
ImpactResult rough_impact(const Mobility& k, Triple u, Surface surface) {
  constexpr double never = std::numeric_limits<double>::infinity();
  const double friction = surface.friction;
  ImpactResult result{{}, 0, -u.normal, 0, 0};
  double stored = 0;
  double returned = 0;
  for (int phase = 0; phase < 3; ++phase) {
    const double ratio = u.tangent != 0
                             ? -std::copysign(friction, u.tangent)
                             : std::clamp(-k.normal_tangent / k.tangent, -friction, friction);
    const bool sticks = u.tangent == 0 && std::abs(ratio) < friction;
    const double slip_rate = sticks ? 0 : k.normal_tangent + ratio * k.tangent;
    const double rate = k.normal + ratio * k.normal_tangent;
    const double until_slip_stops = u.tangent * slip_rate < 0 ? -u.tangent / slip_rate : never;

    const bool compressing = u.normal < 0;
    const double owed = surface.restitution * surface.restitution * stored - returned;
    if (!compressing && owed <= 0) {
      break;
    }
    const double until_end =
        compressing ? (rate > 0 ? -u.normal / rate : never)
                    : 2 * owed / (u.normal + std::sqrt(u.normal * u.normal + 2 * rate * owed));
    const double push = std::min(until_slip_stops, until_end);
    if (!(push < never)) {
      break;
    }
    (compressing ? stored : returned) += std::abs(push * (u.normal + 0.5 * rate * push));
    result.friction_energy += ratio * push * (u.tangent + 0.5 * slip_rate * push);
    result.impulse.normal += push;
    result.impulse.tangent += ratio * push;
    u.tangent = push == until_slip_stops ? 0 : u.tangent + slip_rate * push;
    u.normal = compressing && push == until_end ? 0 : u.normal + rate * push;
    if (!compressing && push == until_end) {
      returned = surface.restitution * surface.restitution * stored;
      break;
    }
  }
  result.normal_energy = returned - stored;
  return result;
}

/// On a flat face, friction shifts the pressure before it tips the body. This couple takes back the
/// turn that friction gave, as far as the face reaches and only while that takes energy.
void resist_tipping(const Mobility& k, const Triple& u, double span, ImpactResult& result) {
  const Triple& impulse = result.impulse;
  const double tipping = k.tangent_turn * impulse.tangent;
  const double turn = u.turn + k.normal_turn * impulse.normal + tipping;
  if (turn * tipping <= 0) {
    return;
  }
  const double couple =
      std::clamp(-std::copysign(std::min(std::abs(turn), std::abs(tipping)), turn) / k.turn,
                 -result.place * impulse.normal, (span - result.place) * impulse.normal);
  result.impulse.turn = couple;
  result.friction_energy += couple * (turn + 0.5 * k.turn * couple);
}

}  // namespace

ImpactResult solve_impact(const Mobility& mobility, const Triple& speed, double span,
                          Surface surface) {
  const double place = span > 0 ? centre_of_pressure(mobility, speed, span) : 0;
  Mobility k = mobility;
  k.normal += place * (2 * k.normal_turn + place * k.turn);
  k.normal_tangent += place * k.tangent_turn;
  k.normal_turn += place * k.turn;
  const Triple u{speed.normal + place * speed.turn, speed.tangent, speed.turn};
  if (!(u.normal < 0)) {
    return {};
  }
  ImpactResult result = surface.friction > 0
                            ? rough_impact(k, u, surface)
                            : smooth_impact(k.normal, -u.normal, surface.restitution);
  result.place = place;
  if (span > 0) {
    resist_tipping(k, u, span, result);
  }
  result.impulse.turn += place * result.impulse.normal;
  return result;
}

}  // namespace invar2d::detail
