#include "collide/edge_filter.hpp"

#include <algorithm>

#include "collide/neighbours.hpp"
#include "collide/regions.hpp"
#include "collide/tiles.hpp"
#include "geometry/own_images.hpp"

namespace invar2d::detail {
namespace {

/// Normals closer than about a microradian are the same.
constexpr double same_direction = 1 - 1e-12;

bool body_covers(const Scene& scene, std::uint32_t body, V2 point) {
  const V2 offset = point - scene.bodies.position(body);
  const double radius = scene.bodies.radius[body];
  const Polygon* polygon = scene.catalog.polygon(body);
  bool inside = false;
  for_each_image(
      scene.setup, V2{-radius, -radius} - offset, V2{radius, radius} - offset, [&](V2 shift) {
        const V2 arm = offset + shift;
        inside =
            inside ||
            (polygon != nullptr
                 ? outline_contains(*polygon, unrotate(rotation_of(scene.bodies.angle[body]), arm))
                 : dot(arm, arm) < radius * radius);
      });
  return inside;
}

/// A face is hidden if it is covered all along the stretch that the visitor spans.
bool face_is_hidden(const Collider& collider, std::uint32_t face, const EdgeFilter& filter,
                    Projection visitor, double probe) {
  const auto& [start, normal] = collider.core[face];
  const V2 along = perp(normal);
  const double offset = dot(along, start);
  const double width = dot(along, collider.core[next_corner(collider.core, face)].point) - offset;
  const double inset = std::min(probe, 0.5 * width);
  // A point at the probe's height bridges a crack. But where the face meets the surface at a
  // shallow angle, that point is in the open, so another is tried that is only clear of rounding.
  const auto size_of = [](V2 point) { return std::abs(point.x) + std::abs(point.y); };
  const double rounding = 0x1p-36 * (size_of(start) + width + size_of(filter.frame->origin));
  const V2 far = (collider.radius + probe) * normal;
  const V2 near = (collider.radius + std::min(probe, std::max(0x1p-16 * probe, rounding))) * normal;
  const auto covered = [&, corner = start](double place) {
    const V2 foot = corner + std::min(std::max(place, inset), width - inset) * along;
    return filter.solid_at({foot + far, foot + near});
  };
  const double from = std::max(visitor.low - offset, 0.0);
  const double to = std::min(visitor.high - offset, width);
  return covered(0.5 * (from + to)) && covered(from) && covered(to);
}

/// A corner is hidden if the solid next to it reaches beyond the line of contact.
bool corner_is_hidden(V2 corner, V2 normal, const EdgeFilter& filter, double probe) {
  const V2 aside = probe * perp(normal);
  const V2 ahead = corner + probe * normal;
  return filter.solid_at({corner + aside, corner - aside, ahead + aside, ahead - aside});
}

}  // namespace

bool EdgeFilter::solid_at(std::initializer_list<V2> points) const {
  const auto any = [&](const auto& holds) {
    return std::any_of(points.begin(), points.end(), holds);
  };
  const auto in_own_body = [&](V2 point) {
    return (polygon->parts.size() > 1 && outline_contains(*polygon, point)) ||
           (period != nullptr && own_image_contains(*polygon, frame->rotation, *period, point));
  };
  if (polygon != nullptr && any(in_own_body)) {
    return true;
  }
  if (scene == nullptr) {
    return false;
  }
  if (scene->setup.tiles &&
      any([&](V2 point) { return tile_covers(scene->setup, to_world(*frame, point)); }) &&
      may_touch(*scene, visitor, tiles_slot)) {
    return true;
  }
  if (scene->census.fixed_bodies == 0) {
    return false;
  }
  Region around{{endless, endless}, {-endless, -endless}};
  for (const V2 point : points) {
    const V2 place = to_world(*frame, point);
    around = united(around, {place, place});
  }
  scene->neighbours.find(around, *scratch);
  return std::any_of(scratch->begin(), scratch->end(), [&](std::uint32_t body) {
    return body != owner && !scene->bodies.has(body, flag::moves | flag::sensor) &&
           any([&](V2 point) { return body_covers(*scene, body, to_world(*frame, point)); }) &&
           may_touch(*scene, visitor, body);
  });
}

bool EdgeFilter::hides(const Collider& collider, V2 normal, Projection span, double probe) const {
  if (!exists()) {
    return false;
  }
  V2 outermost = collider.core.front().point;
  for (std::uint32_t face = 0; face < collider.core.size(); ++face) {
    const Convex::Corner& corner = collider.core[face];
    if (dot(corner.normal, normal) > same_direction) {
      return face_is_hidden(collider, face, *this, span, probe);
    }
    if (dot(corner.point - outermost, normal) > 0) {
      outermost = corner.point;
    }
  }
  return corner_is_hidden(outermost + collider.radius * normal, normal, *this, probe);
}

}  // namespace invar2d::detail
