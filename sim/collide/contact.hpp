#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "math/prefetch.hpp"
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
/// In a throng they reach this far in any direction, as the solve may send a body any way.
inline constexpr double jostling_share = 0.5;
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

/// What is out of the ordinary about a contact.
namespace mark {
/// That part has touches and events of its own.
inline constexpr std::uint8_t named_a = 1;
inline constexpr std::uint8_t named_b = 2;
/// Some shape other than a lone disc is round. Only then are the next two set: for a side on which
/// the normal is not that of a face.
inline constexpr std::uint8_t skinned = 4;
inline constexpr std::uint8_t off_face_a = 8;
inline constexpr std::uint8_t off_face_b = 16;
}  // namespace mark

/// Where two colliders touch. A pair of concave bodies may have several.
struct Contact {
  std::uint32_t a = 0;  ///< dynamic, unless the pair has a sensor
  std::uint32_t b = 0;
  std::uint8_t count = 0;
  bool sensor = false;
  bool touching = true;  ///< otherwise it is speculative
  bool crowded = false;  ///< it may lie as far ahead as the pair goes in a step
  /// Its own entry among the warm starts, from 1.
  std::uint32_t warm_start = 0;
  std::uint64_t parts = 0;  ///< tells apart the contacts of one pair
  V2 normal;                ///< from a to b
  V2 shift;                 ///< from b to the image of b that a touches
  Surface surface;
  double thickness = 0;      ///< of the thinner moving body
  std::uint16_t part_a = 0;  ///< as in `Collider`
  std::uint16_t part_b = 0;
  std::uint8_t marks = 0;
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
  V2 impulse;               ///< all that b took from a in the step
  std::uint8_t gone = 0;    ///< one of the bodies has been removed since
  std::uint8_t sensor = 0;  ///< either side only reports it
  std::uint8_t named = 0;   ///< `mark::named_a` and `mark::named_b`
  std::uint16_t part_a = 0;
  std::uint16_t part_b = 0;

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
  /// Tells it from the other touches of its pair, and sorts them.
  [[nodiscard]] std::pair<std::uint64_t, std::uint32_t> identity() const {
    return {key(), ((named & mark::named_a) != 0 ? std::uint32_t{part_a} << 16U : 0U) |
                       ((named & mark::named_b) != 0 ? part_b : 0U)};
  }
};

/// Whether either side only reports it.
inline bool is_sensed(const Bodies& bodies, const PairTouch& touch) {
  return touch.sensor != 0 || bodies.either_is_sensor(touch.a, touch.b);
}

/// With b first.
inline PairTouch flipped(const PairTouch& touch) {
  const auto named = static_cast<std::uint8_t>((touch.named & mark::named_a) << 1U |
                                               (touch.named & mark::named_b) >> 1U);
  return {touch.b,    touch.a,      touch.point, -touch.normal, touch.depth, -touch.impulse,
          touch.gone, touch.sensor, named,       touch.part_b,  touch.part_a};
}

inline PairTouch touch_of(const Contact& contact, V2 position_a) {
  const auto& [first, second] = contact.points;
  const V2 arm = arm_of(contact.normal, 0.5 * (first.reach_a + second.reach_a),
                        0.5 * (first.lever_a + second.lever_a));
  return {contact.a,
          contact.b,
          position_a + arm,
          contact.normal,
          std::max(contact.depth(), 0.0),
          contact.impulse,
          0,
          static_cast<std::uint8_t>(contact.sensor ? 1 : 0),
          static_cast<std::uint8_t>(contact.marks & (mark::named_a | mark::named_b)),
          contact.part_a,
          contact.b == tiles_slot ? std::uint16_t{0} : contact.part_b};
}

/// The forces that a resting contact carried in the last solve.
struct WarmStart {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint64_t parts = 0;
  std::array<double, 2> normal_force{};
  double friction_force = 0;
  double rolling_torque = 0;
  std::uint8_t gone = 0;   ///< one of the bodies has been removed since
  std::uint32_t rank = 0;  ///< scratch space for sorting, and no part of the state

  [[nodiscard]] double load() const { return normal_force[0] + normal_force[1]; }
  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

}  // namespace invar2d::detail
