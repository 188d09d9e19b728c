#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "joints/mechanism.hpp"

namespace invar2d::detail {

/// Up to here a factoring costs no more than the iterations that it saves.
inline constexpr std::uint32_t few_bodies = 32;

/// Dynamic bodies that resting contacts and joints connect, in the middle of a substep. All its
/// lists go by the ages of its own bodies, so nothing outside it bears on its solve.
struct Island {
  std::span<Contact* const> contacts;
  std::span<Mechanism* const> mechanisms;
  std::size_t impacts = 0;  ///< that its contacts have just had, or are about to

  /// All contacts of the substep, and for each of them a place for the forces that it carries.
  std::span<Contact> all_contacts;
  std::span<WarmStart> carried;
  std::span<const WarmStart> warm_starts;

  [[nodiscard]] std::uint32_t index_of(const Contact& contact) const {
    return static_cast<std::uint32_t>(&contact - all_contacts.data());
  }
  /// Null unless the contact carried a load in the last solve.
  [[nodiscard]] const WarmStart* last_load(const Contact& contact) const {
    return contact.warm_start != 0 && warm_starts[contact.warm_start - 1].load() > 0
               ? &warm_starts[contact.warm_start - 1]
               : nullptr;
  }
};

/// A parting speed that is too low to come back as an approach. Only a contact under load has one,
/// as an unfinished solve leaves it parting a little, and a deep pile would otherwise creep.
inline double velocity_tolerance(const Context& context, const Island& island,
                                 const Contact& contact) {
  return island.last_load(contact) != nullptr || contact.surface.lossless()
             ? context.restitution_threshold(contact.a, contact.b)
             : 0;
}

/// A lasting contact whose gap has the curvature c parts at −c·h/2, and so flies along the chord to
/// where it touches again.
inline double chord_speed(const Context& context, const Contact& contact) {
  const Bodies& bodies = context.bodies;
  // Under a milliradian in a substep, a chord is within a millionth of its arc.
  const double turn =
      context.dt * (std::abs(bodies.spin[contact.a]) + std::abs(bodies.spin[contact.b]));
  return turn > 1e-3 && contact.warm_start != 0 ? -0.5 * context.dt * gap_curvature(bodies, contact)
                                                : 0;
}

/// Whether any overlap is worth a solve for positions.
inline bool is_deep(const Island& island) {
  return std::any_of(island.contacts.begin(), island.contacts.end(), [](const Contact* contact) {
    return contact->depth() > 1.5 * slop_share * contact->thickness;
  });
}

/// How far a point of contact is to be pushed apart, if it parts at that speed. Below zero, how far
/// it may close. Half of the excess goes in each substep, so that the errors of a linear step and
/// of an unfinished solve do not overshoot.
inline double push_target(const Context& context, const Contact& contact, double depth,
                          double parting_speed) {
  constexpr double longest_push = 0.2;  // of the thickness
  constexpr double steps_to_part = 10;  // a pair that parts sooner by itself is left alone
  const double excess = depth - slop_share * contact.thickness;
  if (excess <= 0) {
    return excess;
  }
  return steps_to_part * context.dt * (parting_speed - chord_speed(context, contact)) > excess
             ? 0
             : std::min(0.5 * excess, longest_push * contact.thickness);
}

/// The share of a push that a body may take. A wedge can turn a small push into a long one, which
/// is cut short so that nothing is jumped.
inline double allowed_share(const Bodies& bodies, std::uint32_t body, const Motion& push) {
  const double travel = terms_of(push.velocity) + std::abs(push.spin) * bodies.lever[body];
  return travel > 0.5 * bodies.thickness[body] ? 0.5 * bodies.thickness[body] / travel : 1;
}

}  // namespace invar2d::detail
