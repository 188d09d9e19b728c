#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "math/v2.hpp"
#include "model/bodies.hpp"
#include "model/setup.hpp"

namespace invar2d::detail {

// No tolerance is an absolute length. These are shares of the thinner moving body of a pair.

/// A gap this small is rounding: the bodies touch.
inline constexpr double touch_share = 1e-9;
/// Resting bodies may sink in this far, and a resting contact lasts until they are as far apart.
inline constexpr double slop_share = 0.002;
/// A lossy pair has a contact across a gap this wide, and one under load counts as touching there.
/// If pushing its neighbours apart made it drop its load, a deep pile would never come to bear, and
/// would sink like a liquid.
inline constexpr double speculative_share = 0.03;
/// A lossy pair that would sink in farther in a step meets at its true time. Lifting it out again
/// adds about this share of a body's weight times its thickness to the energy.
inline constexpr double sink_share = 0.015;
/// The most overlap that one substep pushes apart. So a body that another carries round may sink in
/// this far in each, and no farther.
inline constexpr double push_share = 0.2;
/// The speculative contacts of a crowd reach at most this many times the thicker body's thickness.
inline constexpr double crowd_reach = 4;
/// A pair in a crowd that closes by more than this in a step is swept too.
inline constexpr double crowd_sink_share = 0.5;

inline double crowd_travel(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  return crowd_reach *
         std::max(bodies.thickness[a], bodies.has(b, flag::moves) ? bodies.thickness[b] : 0);
}

/// A point of a contact, by its arm r from each centroid: r = reach·n − lever·perp(n).
/// A disc's lever is exactly zero, so rounding never sets it spinning.
struct ContactPoint {
  double lever_a = 0;  ///< r × n
  double lever_b = 0;
  double reach_a = 0;  ///< r · n
  double reach_b = 0;
  double depth = 0;  ///< negative for a gap
};

/// Where two convex parts touch. A pair of concave bodies may have several.
struct Contact {
  std::uint32_t a = 0;  ///< dynamic, unless the pair has a sensor
  std::uint32_t b = 0;
  std::uint64_t parts = 0;  ///< tells apart the contacts of one pair
  V2 normal;                ///< from a to b
  V2 shift;                 ///< from b to the image of b that a touches
  Surface surface;
  double thickness = 0;  ///< of the thinner moving body
  std::uint8_t count = 0;
  bool sensor = false;
  bool touching = true;  ///< otherwise it is speculative
  bool crowded = false;  ///< it may lie as far ahead as the pair goes in a step
  /// Its own entry among the warm starts, from 1.
  std::uint32_t warm_start = 0;
  V2 impulse;                          ///< on b, so far
  std::array<ContactPoint, 2> points;  ///< by rising lever; both the same if `count` is 1

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
  [[nodiscard]] double depth() const { return std::max(points[0].depth, points[1].depth); }
};

/// How fast the surfaces move apart at a point; negative when they approach.
inline double parting_speed(V2 normal, const ContactPoint& point, const Motion& a,
                            const Motion& b) {
  return dot(normal, b.velocity - a.velocity) + (point.lever_b * b.spin - point.lever_a * a.spin);
}

/// How fast a contact's faster point approaches, and how much of that may be rounding.
struct Closing {
  double speed = 0;
  double noise = 0;
};

inline Closing closing_of(const Contact& contact, const Motion& a, const Motion& b) {
  const auto& [first, second] = contact.points;
  const double terms = (std::abs(a.velocity.x) + std::abs(a.velocity.y)) +
                       (std::abs(b.velocity.x) + std::abs(b.velocity.y)) +
                       std::abs(a.spin * first.lever_a) + std::abs(b.spin * first.lever_b);
  return {-std::min(parting_speed(contact.normal, first, a, b),
                    parting_speed(contact.normal, second, a, b)),
          1e-12 * terms};
}

/// The second derivative of the gap while both bodies fly straight. It is negative for a ball that
/// a drum carries round. With r the arms and v the slip, it is ω_a²·r_a·n − ω_b²·r_b·n + 2·ω·v,
/// where ω is that of whichever body has the face; as that is not known, this takes the value
/// nearest to 0. A disc meets a face as its centre does, and two discs part at v²/d.
inline double gap_curvature(const Bodies& bodies, const Contact& contact) {
  const bool flat_a = bodies.has(contact.a, flag::polygon);
  const bool flat_b = bodies.has(contact.b, flag::polygon);
  const bool disc_b = !flat_b && contact.b >= first_body_slot;
  const ContactPoint& point = contact.points[0];
  const double passing =
      cross(contact.normal, bodies.velocity(contact.b) - bodies.velocity(contact.a));
  if (!flat_a && disc_b) {
    return passing * passing / (bodies.radius[contact.a] + bodies.radius[contact.b]);
  }
  const double spin_a = flat_a ? bodies.spin[contact.a] : 0;
  const double spin_b = flat_b ? bodies.spin[contact.b] : 0;
  const double reach_a = point.reach_a - (disc_b ? point.reach_b : 0);
  const double reach_b = point.reach_b - (flat_a ? 0 : point.reach_a);
  const double slip = passing + (spin_b * reach_b - spin_a * reach_a);
  const double centripetal = spin_a * spin_a * reach_a - spin_b * spin_b * reach_b;
  const auto [least, most] = std::minmax({0.0, 2 * spin_a * slip, 2 * spin_b * slip});
  return std::clamp(0.0, centripetal + least, centripetal + most);
}

/// Whether either point of a contact would close its gap within `time`.
inline bool closes_within(const Contact& contact, const Motion& a, const Motion& b, double time) {
  const auto closes = [&](const ContactPoint& point) {
    return point.depth - time * parting_speed(contact.normal, point, a, b) > 0;
  };
  return closes(contact.points[0]) || closes(contact.points[1]);
}

inline V2 arm_of(V2 normal, double reach, double lever) {
  return reach * normal - lever * perp(normal);
}

/// A pair that touched in a step, with its deepest point.
struct PairTouch {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  V2 point;
  V2 normal;
  double depth = 0;
  V2 impulse;             ///< all that b took from a in the step
  std::uint8_t gone = 0;  ///< one of the bodies has been removed since

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

inline PairTouch touch_of(const Contact& contact, V2 position_a) {
  const auto& [first, second] = contact.points;
  const V2 arm = arm_of(contact.normal, 0.5 * (first.reach_a + second.reach_a),
                        0.5 * (first.lever_a + second.lever_a));
  return {
      contact.a,      contact.b, position_a + arm, contact.normal, std::max(contact.depth(), 0.0),
      contact.impulse};
}

/// The forces that a resting contact carried in the last solve.
struct WarmStart {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint64_t parts = 0;
  std::array<double, 2> normal_force{};
  double friction_force = 0;
  std::uint8_t gone = 0;   ///< one of the bodies has been removed since
  std::uint32_t rank = 0;  ///< scratch space for sorting, and no part of the state

  [[nodiscard]] double load() const { return normal_force[0] + normal_force[1]; }
  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

}  // namespace invar2d::detail
