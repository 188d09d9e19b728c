#pragma once

#include <invar2d/math.hpp>
#include <optional>

// Upright rectangles and circles, for a game's own logic. A figure contains its edge; two that
// only touch do not overlap.

namespace invar2d {

struct Rect {
  Vec2 low{0, 0};
  Vec2 high{0, 0};
};

struct Circle {
  Vec2 centre{0, 0};
  double radius = 0;
};

[[nodiscard]] Rect rect_around(const Vec2& centre, const Vec2& size);
[[nodiscard]] Rect bounds_of(const Circle& circle);
[[nodiscard]] Vec2 centre_of(const Rect& rect);
[[nodiscard]] Vec2 size_of(const Rect& rect);

[[nodiscard]] Rect moved(const Rect& rect, const Vec2& offset);
[[nodiscard]] Circle moved(const Circle& circle, const Vec2& offset);
[[nodiscard]] Rect centred_at(const Rect& rect, const Vec2& centre);

[[nodiscard]] bool overlaps(const Rect& a, const Rect& b);
[[nodiscard]] bool overlaps(const Rect& a, const Circle& b);
[[nodiscard]] bool overlaps(const Circle& a, const Rect& b);
[[nodiscard]] bool overlaps(const Circle& a, const Circle& b);

[[nodiscard]] bool contains(const Rect& outer, const Vec2& point);
[[nodiscard]] bool contains(const Rect& outer, const Rect& inner);
[[nodiscard]] bool contains(const Rect& outer, const Circle& inner);
[[nodiscard]] bool contains(const Circle& outer, const Vec2& point);
[[nodiscard]] bool contains(const Circle& outer, const Rect& inner);
[[nodiscard]] bool contains(const Circle& outer, const Circle& inner);

/// What both cover, if they overlap.
[[nodiscard]] std::optional<Rect> intersection(const Rect& a, const Rect& b);
/// The smallest one that contains both.
[[nodiscard]] Rect combined(const Rect& a, const Rect& b);
[[nodiscard]] Circle combined(const Circle& a, const Circle& b);

/// The shortest move after which `a` does not overlap `b`; zero if it does not now.
[[nodiscard]] Vec2 push_out(const Rect& a, const Rect& b);
[[nodiscard]] Vec2 push_out(const Rect& a, const Circle& b);
[[nodiscard]] Vec2 push_out(const Circle& a, const Rect& b);
[[nodiscard]] Vec2 push_out(const Circle& a, const Circle& b);

}  // namespace invar2d
