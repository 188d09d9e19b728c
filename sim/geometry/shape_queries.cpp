#include "geometry/shape_queries.hpp"

#include <invar2d/queries.hpp>

#include "geometry/shape_access.hpp"
#include "math/convert.hpp"
#include "math/float_mode.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

Frame checked_frame(const Shape& shape, const Pose& pose) {
  if (!std::isfinite(pose.angle)) {
    throw Error("a query's angle must be finite");
  }
  return {checked_point(pose.position), shape.is_circle() ? Rotation{} : rotation_of(pose.angle)};
}

}  // namespace

V2 checked_point(const Vec2& point) {
  if (!(std::abs(point.x()) <= 1e150 && std::abs(point.y()) <= 1e150)) {
    throw Error("a query's coordinates must be finite, and within 1e150 of zero");
  }
  return plain(point);
}

Probe ray_probe(const Vec2& from, const Vec2& to) {
  const V2 start = checked_point(from);
  return {{nullptr, 0, {start, {}}}, checked_point(to) - start, slack_at(start, 0)};
}

Probe shape_probe(const Shape& shape, const Pose& from, const Vec2& to) {
  const Frame frame = checked_frame(shape, from);
  return {{ShapeAccess::polygon(shape), shape.radius(), frame},
          checked_point(to) - frame.origin,
          slack_at(frame.origin, shape.radius())};
}

Solid solid_of(const Shape& shape, const Frame& frame) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  return polygon != nullptr ? solid_of(*polygon, frame) : Solid{{}, shape.radius(), frame};
}

std::optional<ProbeHit> cast_probe(const Probe& probe, const Solid& solid) {
  return probe_overlaps(probe, solid) ? hit_at_start(probe) : sweep_probe(probe, solid);
}

}  // namespace invar2d::detail

namespace invar2d {

bool contains(const Shape& shape, const Pose& pose, const Vec2& point) {
  const detail::FloatMode mode;
  return solid_contains(solid_of(shape, detail::checked_frame(shape, pose)),
                        detail::checked_point(point));
}

bool overlaps(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const detail::FloatMode mode;
  return probe_overlaps(detail::shape_probe(a, pose_a, pose_a.position),
                        solid_of(b, detail::checked_frame(b, pose_b)));
}

std::optional<CastHit> cast_ray(const Shape& shape, const Pose& pose, const Vec2& from,
                                const Vec2& to) {
  const detail::FloatMode mode;
  const auto hit =
      cast_probe(detail::ray_probe(from, to), solid_of(shape, detail::checked_frame(shape, pose)));
  if (!hit) {
    return std::nullopt;
  }
  return CastHit{{}, hit->fraction, exported(hit->point), exported(hit->normal)};
}

}  // namespace invar2d
