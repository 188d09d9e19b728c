#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "collide/surfaces.hpp"
#include "joints/mechanism.hpp"

namespace invar2d::detail {

/// Up to here a factoring costs no more than the iterations that it saves.
inline constexpr std::uint32_t few_bodies = 32;

/// A crowd of more is a throng, which cannot afford its impacts one by one.
inline constexpr std::uint32_t throng_bodies = 256;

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
  bool is_lossy = false;  ///< all its contacts are

  [[nodiscard]] std::uint32_t index_of(const Contact& contact) const {
    return static_cast<std::uint32_t>(&contact - all_contacts.data());
  }
  /// With no forces yet. A contact that is apart and has had no impulse is marked as gone.
  WarmStart& open_carried(const Contact& contact, bool is_pushed) const {
    const bool lasts = contact.touching || is_pushed || contact.impulse != V2{};
    return carried[index_of(contact)] = {.a = contact.a,
                                         .b = contact.b,
                                         .parts = contact.parts,
                                         .gone = static_cast<std::uint8_t>(lasts ? 0 : 1)};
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
             ? context.resting_speed(contact)
             : 0;
}

/// The relative speeds, along the normal and the tangent, with which straight flight brings a
/// lasting contact together again after a substep.
struct Chord {
  std::array<double, 2> parting{};  ///< at each point
  double slip = 0;
};

/// A gap with the curvature c needs the speed −c·h/2·(1 − θ²/12). And a point at the arm r of a
/// body that turns by θ leaves its tangent by −θ²/2·r − θ³/6·r⊥: unless friction makes up for that,
/// whatever a turning body carries creeps over it. A disc is carried by its centre.
inline Chord turning_chord(const Context& context, const Contact& contact, double turn_a,
                           double turn_b) {
  const Bodies& bodies = context.bodies;
  const bool flat_a = bodies.has(contact.a, flag::polygon);
  const bool flat_b = bodies.has(contact.b, flag::polygon);
  if (!flat_a && !flat_b) {
    const double parting = -0.5 * context.dt * gap_curvature(context.scene, contact);
    return {{parting, parting}};
  }
  const auto [reach, curvature] = bend_of(context.scene, contact);
  const double bend_a = flat_a ? turn_a * bodies.spin[contact.a] : 0;
  const double bend_b = flat_b ? turn_b * bodies.spin[contact.b] : 0;
  const auto& [p, q] = contact.points;
  const double inward = (bend_a * (p.lever_a + q.lever_a) - bend_b * (p.lever_b + q.lever_b)) / 4;
  const double behind = (bend_b * turn_b * reach.b - bend_a * turn_a * reach.a) / 6;
  // Friction may turn back the slip that the pair came with, but more would be work.
  const double back = behind - belt_speed(context.scene, contact) -
                      Jacobian{perp(contact.normal), p.reach_a, p.reach_b}.rate(
                          bodies.motion(contact.a) - context.gain_of(contact.a),
                          bodies.motion(contact.b) - context.gain_of(contact.b));
  const double turn = std::max(flat_a ? std::abs(turn_a) : 0, flat_b ? std::abs(turn_b) : 0);
  const double parting = -0.5 * context.dt * curvature * std::max(1 - turn * turn / 12, 0.0);
  // A wheel of many corners must not dive after one that is leaving, as the next is about to land.
  const double steepest = -slop_share * contact.thickness / context.dt;
  const auto parting_at = [&](const ContactPoint& point) {
    return std::max(
        steepest,
        parting + (bend_b * turn_b * point.lever_b - bend_a * turn_a * point.lever_a) / 6);
  };
  return {{parting_at(p), parting_at(q)},
          behind + std::clamp(inward, std::min(back, 0.0), std::max(back, 0.0))};
}

[[gnu::always_inline]] inline Chord chord_of(const Context& context, const Contact& contact,
                                             bool in_throng = false) {
  const double turn_a = context.dt * context.bodies.spin[contact.a];
  const double turn_b = context.dt * context.bodies.spin[contact.b];
  // Under a milliradian in a substep, a chord is within a millionth of its arc. A throng is allowed
  // more than a turn of under a tenth of its thickness leaves.
  const bool is_slight = in_throng ? std::abs(turn_a) * context.bodies.radius[contact.a] +
                                             std::abs(turn_b) * context.bodies.radius[contact.b] <
                                         0.1 * contact.thickness
                                   : !(std::abs(turn_a) + std::abs(turn_b) > 1e-3);
  return !is_slight && contact.warm_start != 0 ? turning_chord(context, contact, turn_a, turn_b)
                                               : Chord{};
}

/// Whether an overlap is worth a solve for positions, which leaves `slop` of the thickness.
inline bool is_deep(const Contact& contact, double slop) {
  return contact.depth() > 1.5 * slop * contact.thickness;
}

/// How far a point of contact is to be pushed apart, if it parts that much faster than its chord.
/// Below zero, how far it may close. Half of the excess goes in each substep, so that the errors of
/// a linear step and of an unfinished solve do not overshoot.
inline double push_target(const Context& context, const Contact& contact, std::size_t point,
                          double parting, double slop) {
  constexpr double steps_to_part = 10;  // a pair that parts sooner by itself is left alone
  const double excess = contact.points[point].depth - slop * contact.thickness;
  // Not a deep lossy one: between two blows it may part at every look, and sink all the same.
  const double most = push_share * contact.thickness;
  const double deep = contact.surface.lossless() ? no_bound : 0.5 * most;
  // As a product, since no predictor can tell.
  const double wanted =
      most * static_cast<int>((excess > deep) | !(steps_to_part * context.dt * parting > excess));
  return std::min(std::min(excess, 0.5 * excess), wanted);
}

/// The share of a push that a body may take, if no contact is to open by more than `longest`. A
/// wedge can turn a small push into a long one. That is cut short, as it would drive the body into
/// things that it has no contact with, or over them.
inline double allowed_share(const Bodies& bodies, std::uint32_t body, const Motion& push,
                            double longest) {
  const double travel = terms_of(push.velocity) + std::abs(push.spin) * bodies.lever[body];
  const double thickness = bodies.thickness[body];
  const double most = std::min(0.5 * thickness, speculative_share * thickness + 4 * longest);
  return travel > most ? most / travel : 1;
}

}  // namespace invar2d::detail
