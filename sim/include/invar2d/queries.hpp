#pragma once

#include <functional>
#include <invar2d/world.hpp>
#include <optional>
#include <vector>

// Questions to a world. All of them see across the seams of a torus, and see walls and tiles,
// which they name `walls_id` and `tiles_id`.

namespace invar2d {

struct QueryFilter {
  bool sensors = false;                 ///< whether sensors are seen
  std::function<bool(BodyId)> accepts;  ///< everything, if empty
};

struct CastHit {
  BodyId body;
  double fraction = 0;  ///< of the way; 0 for a cast that starts inside something
  Vec2 point{0, 0};     ///< along the cast as it was given, so not wrapped
  Vec2 normal{0, 0};    ///< out of what was hit
};

/// The first hit on the segment. Of two at one fraction, the lower index wins.
[[nodiscard]] std::optional<CastHit> cast_ray(const World& world, const Vec2& from, const Vec2& to,
                                              const QueryFilter& filter = {});
/// The first hit of a shape that moves from `from` to `to` without turning.
[[nodiscard]] std::optional<CastHit> cast_shape(const World& world, const Shape& shape,
                                                const Pose& from, const Vec2& to,
                                                const QueryFilter& filter = {});

// Each gives its bodies once, in the order of their indices.
[[nodiscard]] std::vector<BodyId> overlap_point(const World& world, const Vec2& point,
                                                const QueryFilter& filter = {});
[[nodiscard]] std::vector<BodyId> overlap_box(const World& world, const Vec2& low, const Vec2& high,
                                              const QueryFilter& filter = {});
[[nodiscard]] std::vector<BodyId> overlap_shape(const World& world, const Shape& shape,
                                                const Pose& pose, const QueryFilter& filter = {});

/// `to` − `from`; on a torus, to the nearest image.
[[nodiscard]] Vec2 offset_between(const World& world, const Vec2& from, const Vec2& to);

// The same tests on shapes that are in no world. A hit's `body` is empty.
[[nodiscard]] bool contains(const Shape& shape, const Pose& pose, const Vec2& point);
[[nodiscard]] bool overlaps(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);
[[nodiscard]] std::optional<CastHit> cast_ray(const Shape& shape, const Pose& pose,
                                              const Vec2& from, const Vec2& to);

struct SlideResult {
  Vec2 moved{0, 0};
  bool blocked_x = false;
  bool blocked_y = false;
  /// It stands on something, in the direction of the world's gravity (+y if there is none).
  bool grounded = false;
};

/// The character controller: moves a body along x, then along y, and stops it on each axis at the
/// first wall, tile or fixed body that it does not ignore. Swept, so it never tunnels.
SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement);

}  // namespace invar2d
