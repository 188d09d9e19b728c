#pragma once

#include <cmath>

// The library computes with this plain pair and not with Eigen: a host built with other flags
// instantiates the same Eigen templates, and the linker may keep the host's copy.

namespace invar2d::detail {

struct V2 {
  double x = 0;
  double y = 0;

  bool operator==(const V2&) const = default;
};

inline V2 operator+(V2 a, V2 b) { return {a.x + b.x, a.y + b.y}; }
inline V2 operator-(V2 a, V2 b) { return {a.x - b.x, a.y - b.y}; }
inline V2 operator-(V2 a) { return {-a.x, -a.y}; }
inline V2 operator*(double s, V2 a) { return {s * a.x, s * a.y}; }
inline V2 operator/(V2 a, double s) { return {a.x / s, a.y / s}; }
inline V2& operator+=(V2& a, V2 b) { return a = a + b; }
inline V2& operator-=(V2& a, V2 b) { return a = a - b; }

inline double dot(V2 a, V2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(V2 a, V2 b) { return a.x * b.y - a.y * b.x; }
/// A quarter turn, +x toward +y: ω × r is ω·perp(r).
inline V2 perp(V2 a) { return {-a.y, a.x}; }
inline double length(V2 a) { return std::sqrt(dot(a, a)); }
/// The magnitudes of its terms: a bound on its length, with no square root.
inline double terms_of(V2 a) { return std::abs(a.x) + std::abs(a.y); }

/// The cosine and sine of an angle.
struct Rotation {
  double c = 1;
  double s = 0;
};

inline V2 rotate(Rotation q, V2 a) { return {q.c * a.x - q.s * a.y, q.s * a.x + q.c * a.y}; }
inline V2 unrotate(Rotation q, V2 a) { return {q.c * a.x + q.s * a.y, q.c * a.y - q.s * a.x}; }

/// A body's own coordinates, placed in the world.
struct Frame {
  V2 origin;
  Rotation rotation;
};

inline V2 to_world(const Frame& frame, V2 local) {
  return frame.origin + rotate(frame.rotation, local);
}
inline V2 to_local(const Frame& frame, V2 world) {
  return unrotate(frame.rotation, world - frame.origin);
}

}  // namespace invar2d::detail
