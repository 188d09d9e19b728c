#include "collide/cover.hpp"

#include <algorithm>

#include "collide/neighbours.hpp"
#include "collide/tiles.hpp"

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
bool face_is_hidden(const Convex& part, std::size_t edge, const Cover& cover, double low,
                    double high, double probe) {
  const V2 start = part.corners[edge].point;
  const V2 normal = part.corners[edge].normal;
  const V2 along = perp(normal);
  const double offset = dot(along, start);
  const double span = dot(along, part.corners[(edge + 1) % part.corners.size()].point) - offset;
  const double inset = std::min(probe, 0.5 * span);
  const auto covered = [&](double place) {
    return cover.solid_at(start + std::clamp(place, inset, span - inset) * along + probe * normal);
  };
  const double from = std::max(low - offset, 0.0);
  const double to = std::min(high - offset, span);
  return covered(0.5 * (from + to)) && covered(from) && covered(to);
}

/// A corner is hidden if the solid next to it reaches beyond the line of contact.
bool corner_is_hidden(V2 corner, V2 normal, const Cover& cover, double probe) {
  const V2 aside = probe * perp(normal);
  const V2 ahead = corner + probe * normal;
  return cover.solid_at(corner + aside) || cover.solid_at(corner - aside) ||
         cover.solid_at(ahead + aside) || cover.solid_at(ahead - aside);
}

}  // namespace

bool Cover::solid_at(V2 point) const {
  if (outline != nullptr && outline_contains(*outline, point)) {
    return true;
  }
  if (scene == nullptr) {
    return false;
  }
  const V2 place = to_world(*frame, point);
  if (scene->setup.tiles && tile_covers(scene->setup, place) &&
      may_touch(*scene, visitor, tiles_slot)) {
    return true;
  }
  if (scene->census.fixed_bodies == 0) {
    return false;
  }
  scene->neighbours.find({place, place}, *scratch);
  return std::any_of(scratch->begin(), scratch->end(), [&](std::uint32_t body) {
    return body != owner && !scene->bodies.has(body, flag::moves | flag::sensor) &&
           body_covers(*scene, body, place) && may_touch(*scene, visitor, body);
  });
}

bool is_hidden(const Convex& part, const Cover& cover, V2 normal, double low, double high,
               double probe) {
  if (!cover.exists()) {
    return false;
  }
  V2 outermost = part.corners.front().point;
  for (std::size_t edge = 0; edge < part.corners.size(); ++edge) {
    const Convex::Corner& corner = part.corners[edge];
    if (dot(corner.normal, normal) > same_direction) {
      return face_is_hidden(part, edge, cover, low, high, probe);
    }
    if (dot(corner.point - outermost, normal) > 0) {
      outermost = corner.point;
    }
  }
  return corner_is_hidden(outermost, normal, cover, probe);
}

}  // namespace invar2d::detail
