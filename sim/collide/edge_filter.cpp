#include "collide/edge_filter.hpp"

#include <algorithm>

#include "collide/neighbours.hpp"
#include "collide/one_way.hpp"
#include "collide/regions.hpp"
#include "collide/tiles.hpp"
#include "geometry/own_images.hpp"

namespace invar2d::detail {
namespace {

/// Normals closer than about a microradian are the same.
constexpr double same_direction = 1 - 1e-12;

/// What is one-way, or has no area, covers a face by a band of so many probes along its surface.
/// That is as deep as a body that slides on it may lie.
constexpr double probes_in_a_band = 8;

/// Whether `holds(point)` for some image of a point near a body, in that body's own coordinates.
template <class Holds>
bool holds_for_an_image(const Scene& scene, std::uint32_t body, V2 point, double reach,
                        const Holds& holds) {
  const V2 offset = point - scene.bodies.position(body);
  const double radius = scene.bodies.radius[body] + reach;
  if (!scene.setup.wraps && std::max(std::abs(offset.x), std::abs(offset.y)) > 1.001 * radius) {
    return false;
  }
  const Rotation rotation = rotation_of(scene.bodies.angle[body]);
  bool found = false;
  for_each_image(
      scene.setup, V2{-radius, -radius} - offset, V2{radius, radius} - offset,
      [&](V2 shift) { found = found || holds(unrotate(rotation, offset + shift), rotation); });
  return found;
}

bool body_covers(const Scene& scene, std::uint32_t body, V2 point, double band) {
  const double radius = scene.bodies.radius[body];
  const Polygon* polygon = scene.catalog.polygon(body);
  const auto contains = [&](V2 arm) {
    return polygon != nullptr ? polygon_contains(*polygon, arm) : dot(arm, arm) < radius * radius;
  };
  const V2 side = stopping_side(scene.bodies, scene.catalog, body);
  return holds_for_an_image(scene, body, point, 0, [&](V2 arm, Rotation rotation) {
    return contains(arm) && (side == V2{} || !contains(arm + band * unrotate(rotation, side)));
  });
}

bool has_line_at(const Polygon& polygon, V2 point, double reach, V2 direction) {
  constexpr double slight_slope = 1e-6;
  bool found = false;
  for_each_collider_near({&polygon, polygon.radius}, {point, 0}, reach, [&](std::size_t index) {
    const Convex& core = polygon.cores[index];
    if (!found && core.is_line() && distance_to_core(core.corners, point) <= reach) {
      const auto leads_on = [&](V2 end, V2 start) {
        return dot(end - start, direction) > slight_slope * length(end - start) &&
               length(end - point) > reach;
      };
      const V2 first = core.corners[0].point;
      const V2 last = core.corners[1].point;
      found = direction == V2{} || leads_on(first, last) || leads_on(last, first);
    }
  });
  return found;
}

bool tiles_have_line_at(const Setup& setup, V2 point, double reach, V2 direction) {
  const V2 half{reach, reach};
  bool found = false;
  for_each_solid_tile(setup, point - half, point + half, [&](const Tile& tile, V2 shift) {
    found = found || (tile.polygon != nullptr && tile.polygon->has_lines &&
                      has_line_at(*tile.polygon, point - (tile.centre + shift), reach, direction));
  });
  return found;
}

/// Whether `holds(body)` for some fixed neighbour in a region that stops the filter's visitor.
template <class Holds>
bool holds_for_a_neighbour(const EdgeFilter& filter, const Region& around, const Holds& holds) {
  const Scene& scene = *filter.scene;
  scene.neighbours.gather(around, *filter.scratch);
  return std::any_of(filter.scratch->begin(), filter.scratch->end(), [&](std::uint32_t body) {
    return body != filter.owner && scene.bodies.has(body, flag::alive) &&
           !scene.bodies.has(body, flag::moves | flag::sensor) && holds(body) &&
           may_touch(scene, filter.visitor, body);
  });
}

/// A face is hidden if it is covered all along the stretch that the visitor spans. The parts of a
/// compound may overlap anyhow, and leave it open just where it is touched.
bool face_is_hidden(const Collider& collider, std::uint32_t face, const EdgeFilter& filter,
                    Projection visitor, double touch, double probe) {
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
    return filter.solid_at({foot + far, foot + near}, probe) ||
           (collider.core.size() > 2 && filter.line_at(foot + far, probes_in_a_band * probe));
  };
  const double from = std::max(visitor.low - offset, 0.0);
  const double to = std::min(visitor.high - offset, width);
  return covered(0.5 * (from + to)) && covered(from) && covered(to) &&
         (collider.part == 0 || covered(touch - offset));
}

/// A corner is hidden if the solid next to it reaches beyond the line of contact.
bool corner_is_hidden(V2 corner, V2 normal, const EdgeFilter& filter, double probe) {
  const V2 aside = probe * perp(normal);
  const V2 ahead = corner + probe * normal;
  return filter.solid_at({corner + aside, corner - aside, ahead + aside, ahead - aside}, probe) ||
         filter.line_at(corner, probe, normal);
}

/// A tip that lies in the crease between two round surfaces is nearest to a covered point of each.
/// Such a point counts if the surface comes into the open close by, and the cover rises there, as a
/// flush one does not.
bool is_in_a_crease(V2 centre, double radius, V2 normal, const EdgeFilter& filter, double probe) {
  for (const double probes : {4.0, -4.0, 32.0, -32.0}) {
    const double turn = std::clamp(probes * probe / radius, -0.25, 0.25);
    const V2 aside = turn * perp(normal);
    const V2 open = centre + (radius + 0x1p-16 * probe) * unit(normal + aside);
    const double rise = 3 * radius * turn * turn + 0x1p-8 * probe;
    if (!filter.solid_at({open}, probe) &&
        filter.solid_at({centre + (radius + rise) * normal - radius * aside}, probe)) {
      return true;
    }
  }
  return false;
}

/// A sharp corner that only comes up to a flat surface, as a full tile does under a row of slopes,
/// must not lend it its material.
bool corner_is_flush(V2 corner, V2 normal, const EdgeFilter& filter, double probe) {
  const V2 aside = probe * perp(normal);
  const V2 below = corner - 0x1p-8 * probe * normal;
  return filter.solid_at({below + aside}, probe) && filter.solid_at({below - aside}, probe);
}

}  // namespace

bool EdgeFilter::solid_at(std::initializer_list<V2> points, double probe) const {
  const double band = probes_in_a_band * probe;
  const auto any = [&](const auto& holds) {
    return std::any_of(points.begin(), points.end(), holds);
  };
  const auto in_own_body = [&](V2 point) {
    return (polygon->cores.size() > 1 && polygon_contains(*polygon, point)) ||
           (period != nullptr && own_image_contains(*polygon, frame->rotation, *period, point));
  };
  if (polygon != nullptr && any(in_own_body)) {
    return true;
  }
  if (scene == nullptr) {
    return false;
  }
  if (scene->setup.tiles &&
      any([&](V2 point) { return tile_covers(scene->setup, to_world(*frame, point), band); }) &&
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
  return holds_for_a_neighbour(*this, around, [&](std::uint32_t body) {
    return any([&](V2 point) { return body_covers(*scene, body, to_world(*frame, point), band); });
  });
}

bool EdgeFilter::line_at(V2 point, double reach, V2 direction) const {
  if (polygon != nullptr && polygon->has_lines) {
    const int laps = period != nullptr ? 1 : 0;
    for (int row = -laps; row <= laps; ++row) {
      for (int column = -laps; column <= laps; ++column) {
        const V2 shift =
            laps > 0 ? unrotate(frame->rotation, {column * period->x, row * period->y}) : V2{};
        if (has_line_at(*polygon, point + shift, reach, direction)) {
          return true;
        }
      }
    }
  }
  const auto of_tiles = [&](const Scene& world) {
    return world.bodies.uses(tiles_slot, feature::lines) && may_touch(world, visitor, tiles_slot);
  };
  if (scene == nullptr || (scene->census.lines == 0 && !of_tiles(*scene))) {
    return false;
  }
  const V2 place = to_world(*frame, point);
  const V2 way = rotate(frame->rotation, direction);
  if (of_tiles(*scene) && tiles_have_line_at(scene->setup, place, reach, way)) {
    return true;
  }
  return scene->census.lines > 0 &&
         holds_for_a_neighbour(*this, grown({place, place}, reach), [&](std::uint32_t body) {
           return scene->bodies.uses(body, feature::lines) &&
                  holds_for_an_image(*scene, body, place, reach, [&](V2 arm, Rotation rotation) {
                    return has_line_at(*scene->catalog.polygon(body), arm, reach,
                                       unrotate(rotation, way));
                  });
         });
}

bool EdgeFilter::may_hide(const Collider& collider, V2 normal, double probe) const {
  if (scene != nullptr || period != nullptr || polygon == nullptr ||
      polygon->wrap.corners.empty() || polygon->has_lines) {
    return exists();
  }
  double own = -endless;
  bool has_face = false;
  for (const Convex::Corner& corner : collider.core) {
    own = std::max(own, dot(corner.point, normal));
    has_face = has_face || dot(corner.normal, normal) > same_direction;
  }
  double others = -endless;
  for (const Convex& core : polygon->cores) {
    if (core.corners.data() != collider.core.data()) {
      others = std::max(others, project(core.corners, normal).high + core.skin);
    }
  }
  // A face is covered only by what rises above it, but a corner by what lies flush.
  return others > own + collider.radius + (has_face ? 0x1p-17 * probe : -probe);
}

bool EdgeFilter::hides(const Collider& collider, V2 normal, Projection span, double place,
                       double probe) const {
  if (!exists()) {
    return false;
  }
  V2 outermost = collider.core.front().point;
  bool is_sharp = collider.radius == 0;
  for (std::uint32_t face = 0; face < collider.core.size(); ++face) {
    const Convex::Corner& corner = collider.core[face];
    if (dot(corner.normal, normal) > same_direction) {
      return face_is_hidden(collider, face, *this, span, place, probe);
    }
    is_sharp = is_sharp && dot(corner.normal, normal) < 0.99;
    if (dot(corner.point - outermost, normal) > 0) {
      outermost = corner.point;
    }
  }
  if (corner_is_hidden(outermost + collider.radius * normal, normal, *this, probe)) {
    return collider.radius == 0 ||
           !is_in_a_crease(outermost, collider.radius, normal, *this, probe);
  }
  return is_sharp && corner_is_flush(outermost, normal, *this, probe);
}

}  // namespace invar2d::detail
