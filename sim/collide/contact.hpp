#pragma once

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
/// A contact under load lasts across a gap this wide. If pushing its neighbours apart made it drop
/// its load, a deep pile would never come to bear, and would sink like a liquid.
inline constexpr double speculative_share = 0.03;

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
  std::array<ContactPoint, 2> points;  ///< by rising lever; both the same if `count` is 1

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
  [[nodiscard]] double depth() const { return std::max(points[0].depth, points[1].depth); }
};

/// How fast the surfaces move apart at a point; negative when they approach.
inline double parting_speed(V2 normal, const ContactPoint& point, const Motion& a,
                            const Motion& b) {
  return dot(normal, b.velocity - a.velocity) + (point.lever_b * b.spin - point.lever_a * a.spin);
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

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

inline PairTouch touch_of(const Contact& contact, V2 position_a) {
  const auto& [first, second] = contact.points;
  const V2 arm = arm_of(contact.normal, 0.5 * (first.reach_a + second.reach_a),
                        0.5 * (first.lever_a + second.lever_a));
  return {contact.a, contact.b, position_a + arm, contact.normal, std::max(contact.depth(), 0.0)};
}

/// The impulses of a resting contact in the last step, over its length.
struct WarmStart {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint64_t parts = 0;
  std::array<double, 2> normal_force{};
  double friction_force = 0;

  [[nodiscard]] bool loaded() const { return normal_force[0] + normal_force[1] > 0; }
  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

}  // namespace invar2d::detail
