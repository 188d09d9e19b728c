#pragma once

#include <functional>
#include <invar2d/rect.hpp>
#include <invar2d/world.hpp>
#include <optional>
#include <vector>

// Questions to a world. All of them see across the seams of a torus, and see walls and tiles,
// which they name `walls_id` and `tiles_id`. A coordinate that is not finite throws `Error`, but
// the sides of a box may be infinite.

namespace invar2d {

struct QueryFilter {
  bool sensors = false;  ///< whether sensors are seen
  /// Everything, if empty. It may be asked about one body several times, or about one that the
  /// query misses, and must not change the world.
  std::function<bool(BodyId)> accepts;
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
[[nodiscard]] std::vector<BodyId> overlap_box(const World& world, const Rect& box,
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

}  // namespace invar2d
