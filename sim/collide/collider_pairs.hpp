#pragma once

#include <cstdint>

#include "collide/scene.hpp"
#include "collide/tiles.hpp"
#include "geometry/collider.hpp"

// The middle phase: from a pair of bodies to the pairs of their colliders that are near each other.
// Colliders are placed about a's centroid, so that precision does not depend on where the pair is.

namespace invar2d::detail {

/// A pair, in its order, at one instant. A disc's rotation is not read.
struct Encounter {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Frame frame_a;
  Frame frame_b;
  V2 shift;  ///< from b to the image of b that is meant
  /// Which of its sensors stands for each, from 1; 0 for all the rest of it.
  std::uint16_t sensor_a = 0;
  std::uint16_t sensor_b = 0;

  [[nodiscard]] V2 offset() const { return (frame_b.origin - frame_a.origin) + shift; }
};

/// A wall is the half-plane of the points p with normal·p ≥ offset.
struct Wall {
  V2 normal;
  double offset = 0;
};

inline std::array<Wall, 4> walls_of(const Setup& setup) {
  return {{{{-1, 0}, 0}, {{1, 0}, setup.size.x}, {{0, -1}, 0}, {{0, 1}, setup.size.y}}};
}

inline const Polygon* polygon_of(const Scene& scene, std::uint32_t body) {
  return scene.bodies.has(body, flag::polygon) ? scene.catalog.polygon(body) : nullptr;
}

inline PlacedShape placed_shape(const Scene& scene, std::uint32_t body, std::uint16_t sensor,
                                V2 origin, Rotation rotation) {
  const Polygon* polygon =
      sensor == 0 ? polygon_of(scene, body) : &scene.catalog.polygon(body)->sensors[sensor - 1];
  return {polygon, scene.bodies.radius[body], {origin, polygon != nullptr ? rotation : Rotation{}}};
}

inline PlacedShape shape_a(const Scene& scene, const Encounter& pair) {
  return placed_shape(scene, pair.a, pair.sensor_a, {}, pair.frame_a.rotation);
}

inline PlacedShape shape_b(const Scene& scene, const Encounter& pair) {
  return placed_shape(scene, pair.b, pair.sensor_b, pair.offset(), pair.frame_b.rotation);
}

/// What to add to the id of two colliders, to tell apart the images at which they touch. It counts
/// laps from the nearest image, so it is 0 for most pairs, and stays so as they cross a seam.
inline std::uint64_t image_id(const Setup& setup, V2 offset, V2 shift) {
  if (!setup.wraps) {
    return 0;
  }
  const V2 beyond = shift - nearest_shift(setup, offset);
  if (beyond == V2{}) {
    return 0;
  }
  const auto laps = [](double distance, double size) {
    return static_cast<std::uint64_t>(std::llrint(distance / size));
  };
  // An odd factor maps different laps to different ids, far from those of other colliders.
  return (laps(beyond.x, setup.size.x) + (laps(beyond.y, setup.size.y) << 20U)) *
         0x9e3779b97f4a7c15;
}

/// Calls `visit(of_a, of_b, id)` for at least each two colliders that are nearer than `reach`. `b`
/// is not read if the pair's second is the tiles. Returns how many circles and cells it looked at.
template <class Visit>
std::size_t for_each_collider_pair(const Setup& setup, const Encounter& pair, const PlacedShape& a,
                                   const PlacedShape& b, double reach, const Visit& visit) {
  if (pair.b != tiles_slot && a.collider_count() == 1 && b.collider_count() == 1) {
    visit(a.collider(0), b.collider(0), 0);
    return 1;
  }
  std::size_t inner = 0;
  const auto with = [&](const Collider& of_b, const BoundingCircle& bound, std::uint64_t id_b) {
    inner += for_each_collider_near(a, bound, reach, [&](std::uint64_t index) {
      visit(a.collider(index), of_b, id_b ^ index << 48U);
    });
  };
  const auto with_part = [&](std::size_t index) {
    const BoundingCircle own = b.own_bound(index);
    with(b.collider(index), {to_world(b.frame, own.centre), own.radius}, index);
  };
  const V2 centre = pair.frame_a.origin;
  const auto with_tile = [&](const Tile& tile, V2 shift) {
    const V2 offset = (tile.centre + shift) - centre;
    const std::uint64_t id = tile.id + image_id(setup, tile.centre - centre, shift);
    if (tile.polygon == nullptr) {
      const std::array<Convex::Corner, 4> core = tile_core(tile.size);
      with({core, 0, {offset, {}}, tile.kind}, {offset, 0.5 * length(tile.size)}, id);
      return;
    }
    constexpr std::uint64_t far_from_other_ids = 0xbf58476d1ce4e5b9;
    std::uint64_t own_id = id;
    for (const Convex& core : tile.polygon->cores) {
      with({core.corners, 0, {offset, {}}, tile.kind}, {offset + core.centre, core.radius}, own_id);
      own_id += far_from_other_ids;
    }
  };
  const V2 half{a.radius + reach, a.radius + reach};
  const std::size_t outer =
      pair.b == tiles_slot ? for_each_solid_tile(setup, centre - half, centre + half, with_tile)
                           : for_each_collider_near(b, {{}, a.radius}, reach, with_part);
  return outer + inner;
}

}  // namespace invar2d::detail
