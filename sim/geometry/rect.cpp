#include <algorithm>
#include <invar2d/rect.hpp>

#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/float_mode.hpp"

namespace invar2d {
namespace {

using detail::exported;
using detail::FloatMode;
using detail::plain;
using detail::V2;

Vec2 lower_of(const Vec2& a, const Vec2& b) {
  return {std::min(a.x(), b.x()), std::min(a.y(), b.y())};
}

Vec2 higher_of(const Vec2& a, const Vec2& b) {
  return {std::max(a.x(), b.x()), std::max(a.y(), b.y())};
}

/// From the nearest point of the rectangle.
V2 offset_from(const Rect& rect, const Vec2& point) {
  return plain(point) - plain(lower_of(higher_of(point, rect.low), rect.high));
}

struct Push {
  V2 direction;
  double depth = 0;
};

Push shortest_push(const Rect& a, const Rect& b) {
  return std::min({Push{{1, 0}, b.high.x() - a.low.x()}, Push{{-1, 0}, a.high.x() - b.low.x()},
                   Push{{0, 1}, b.high.y() - a.low.y()}, Push{{0, -1}, a.high.y() - b.low.y()}},
                  [](const Push& p, const Push& q) { return p.depth < q.depth; });
}

Push shortest_push(const Circle& a, const Rect& b) {
  const V2 offset = offset_from(b, a.centre);
  return offset == V2{} ? shortest_push(bounds_of(a), b)
                        : Push{unit(offset), a.radius - length(offset)};
}

Push shortest_push(const Rect& a, const Circle& b) {
  const Push reverse = shortest_push(b, a);
  return {-reverse.direction, reverse.depth};
}

Push shortest_push(const Circle& a, const Circle& b) {
  const V2 offset = plain(a.centre) - plain(b.centre);
  return {offset == V2{} ? V2{1, 0} : unit(offset), a.radius + b.radius - length(offset)};
}

/// Lengthens the push by a few roundings where they would leave the two overlapping.
template <typename A, typename B>
Vec2 clearing_push(const A& a, const B& b) {
  const FloatMode mode;
  if (!overlaps(a, b)) {
    return {0, 0};
  }
  const Push push = shortest_push(a, b);
  Vec2 move = exported(push.depth * push.direction);
  for (double extra = std::max(0x1p-52 * push.depth, 0x1p-1000);
       std::isfinite(extra) && overlaps(moved(a, move), b); extra *= 2) {
    move = exported((push.depth + extra) * push.direction);
  }
  return move;
}

}  // namespace

Rect rect_around(const Vec2& centre, const Vec2& size) {
  const FloatMode mode;
  return {exported(plain(centre) - 0.5 * plain(size)), exported(plain(centre) + 0.5 * plain(size))};
}

Rect bounds_of(const Circle& circle) {
  const FloatMode mode;
  return rect_around(circle.centre, {2 * circle.radius, 2 * circle.radius});
}

Vec2 centre_of(const Rect& rect) {
  const FloatMode mode;
  return exported(0.5 * (plain(rect.low) + plain(rect.high)));
}

Vec2 size_of(const Rect& rect) {
  const FloatMode mode;
  return exported(plain(rect.high) - plain(rect.low));
}

Rect moved(const Rect& rect, const Vec2& offset) {
  const FloatMode mode;
  return {exported(plain(rect.low) + plain(offset)), exported(plain(rect.high) + plain(offset))};
}

Circle moved(const Circle& circle, const Vec2& offset) {
  const FloatMode mode;
  return {exported(plain(circle.centre) + plain(offset)), circle.radius};
}

Rect centred_at(const Rect& rect, const Vec2& centre) { return rect_around(centre, size_of(rect)); }

bool overlaps(const Rect& a, const Rect& b) {
  const FloatMode mode;
  return a.low.x() < b.high.x() && b.low.x() < a.high.x() && a.low.y() < b.high.y() &&
         b.low.y() < a.high.y();
}

bool overlaps(const Rect& a, const Circle& b) { return overlaps(b, a); }

bool overlaps(const Circle& a, const Rect& b) {
  const FloatMode mode;
  return length(offset_from(b, a.centre)) < a.radius;
}

bool overlaps(const Circle& a, const Circle& b) {
  const FloatMode mode;
  return length(plain(a.centre) - plain(b.centre)) < a.radius + b.radius;
}

bool contains(const Rect& outer, const Vec2& point) {
  const FloatMode mode;
  return outer.low.x() <= point.x() && point.x() <= outer.high.x() && outer.low.y() <= point.y() &&
         point.y() <= outer.high.y();
}

bool contains(const Rect& outer, const Rect& inner) {
  return contains(outer, inner.low) && contains(outer, inner.high);
}

bool contains(const Rect& outer, const Circle& inner) { return contains(outer, bounds_of(inner)); }

bool contains(const Circle& outer, const Vec2& point) { return contains(outer, Circle{point, 0}); }

bool contains(const Circle& outer, const Rect& inner) {
  return contains(outer, inner.low) && contains(outer, inner.high) &&
         contains(outer, Vec2(inner.low.x(), inner.high.y())) &&
         contains(outer, Vec2(inner.high.x(), inner.low.y()));
}

bool contains(const Circle& outer, const Circle& inner) {
  const FloatMode mode;
  return length(plain(inner.centre) - plain(outer.centre)) + inner.radius <= outer.radius;
}

std::optional<Rect> intersection(const Rect& a, const Rect& b) {
  const FloatMode mode;
  if (!overlaps(a, b)) {
    return std::nullopt;
  }
  return Rect{higher_of(a.low, b.low), lower_of(a.high, b.high)};
}

Rect combined(const Rect& a, const Rect& b) {
  const FloatMode mode;
  return {lower_of(a.low, b.low), higher_of(a.high, b.high)};
}

Circle combined(const Circle& a, const Circle& b) {
  const FloatMode mode;
  if (contains(a, b)) {
    return a;
  }
  if (contains(b, a)) {
    return b;
  }
  const V2 offset = plain(b.centre) - plain(a.centre);
  const V2 centre = plain(a.centre) + 0.5 * (length(offset) + b.radius - a.radius) * unit(offset);
  // Measured from the rounded centre, so that `contains` agrees.
  return {exported(centre), std::max(length(plain(a.centre) - centre) + a.radius,
                                     length(plain(b.centre) - centre) + b.radius)};
}

Vec2 push_out(const Rect& a, const Rect& b) { return clearing_push(a, b); }
Vec2 push_out(const Rect& a, const Circle& b) { return clearing_push(a, b); }
Vec2 push_out(const Circle& a, const Rect& b) { return clearing_push(a, b); }
Vec2 push_out(const Circle& a, const Circle& b) { return clearing_push(a, b); }

}  // namespace invar2d
