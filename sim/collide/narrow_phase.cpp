#include "collide/narrow_phase.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "collide/tiles.hpp"

// Pieces are placed about a's centroid, so that precision does not depend on where the pair is.

namespace invar2d::detail {
namespace {

V2 offset_of(const Encounter& pair) {
  return (pair.frame_b.origin - pair.frame_a.origin) + pair.shift;
}

const Polygon* polygon_of(const Scene& scene, std::uint32_t body) {
  return scene.bodies.has(body, flag::polygon) ? scene.catalog.polygon(body) : nullptr;
}

bool is_concave(const Polygon* polygon) { return polygon != nullptr && polygon->parts.size() > 1; }

bool is_simple(const Polygon* polygon) {
  return polygon != nullptr && polygon->parts.size() == 1 &&
         polygon->parts.front().corners.size() <= few_corners;
}

/// Whether other fixed things may lie against a body, and hide some of its edges.
bool may_be_covered(const Scene& scene, std::uint32_t body) {
  return !scene.bodies.has(body, flag::moves) &&
         (scene.census.fixed_bodies > 1 || scene.setup.tiles);
}

struct Circle {
  V2 centre;
  double radius = 0;
};

Circle circle_around(const ConvexPiece& piece) {
  return piece.convex == nullptr
             ? Circle{piece.frame.origin, piece.radius}
             : Circle{to_world(piece.frame, piece.convex->centre), piece.convex->radius};
}

bool within(const Circle& a, const Circle& b, double reach) {
  const V2 offset = b.centre - a.centre;
  const double limit = (a.radius + b.radius) * (1 + touch_share) + reach;
  return dot(offset, offset) <= limit * limit;
}

/// Points `piece` at each part of a polygon in turn, or leaves it a disc.
template <class Visit>
void for_each_part(const Polygon* polygon, ConvexPiece& piece, const Visit& visit) {
  if (polygon == nullptr) {
    visit(0);
    return;
  }
  for (std::uint64_t part = 0; part < polygon->parts.size(); ++part) {
    piece.convex = &polygon->parts[part];
    visit(part);
  }
}

/// Against a wall, a concave body touches where its hull does.
ConvexPiece hull_piece(const Scene& scene, const Encounter& pair) {
  const Polygon* polygon = polygon_of(scene, pair.a);
  return {polygon != nullptr ? &hull_of(*polygon) : nullptr,
          scene.bodies.radius[pair.a],
          {{}, pair.frame_a.rotation},
          {}};
}

/// Fills in all but the points. Contacts are written in place, as copying them shows in a profile.
[[gnu::always_inline]] inline Contact& new_contact(const Scene& scene, const Encounter& pair,
                                                   V2 normal, double thickness,
                                                   std::vector<Contact>& contacts) {
  const auto either =
      static_cast<std::uint8_t>(scene.bodies.flags[pair.a] | scene.bodies.flags[pair.b]);
  Contact& contact = contacts.emplace_back();
  contact.a = pair.a;
  contact.b = pair.b;
  contact.normal.x = normal.x;
  contact.normal.y = normal.y;
  contact.shift.x = pair.shift.x;
  contact.shift.y = pair.shift.y;
  contact.surface = scene.setup.surface;
  if ((either & flag::particular) != 0) {
    contact.surface = surface_of(scene, pair.a, pair.b);
  }
  contact.thickness = thickness;
  contact.sensor = (either & flag::sensor) != 0;
  return contact;
}

void add_contact(const Scene& scene, const Encounter& pair, const Manifold& manifold,
                 std::uint64_t parts, double thickness, std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  const V2 normal = manifold.normal;
  const V2 offset = offset_of(pair);
  const double lever_between = cross(offset, normal);
  const double reach_between = dot(offset, normal);
  const bool disc_a = !bodies.has(pair.a, flag::polygon);
  const bool disc_b = !bodies.has(pair.b, flag::polygon) && pair.b >= first_body_slot;
  Contact& contact = new_contact(scene, pair, normal, thickness, contacts);
  contact.parts = parts;
  contact.count = static_cast<std::uint8_t>(manifold.count);
  const int last = manifold.count - 1;
  const bool rising = cross(manifold.points[last] - manifold.points[0], normal) >= 0;
  for (int k = 0; k < 2; ++k) {
    const int source = (k == 0) == rising ? 0 : last;
    const V2 arm = manifold.points[source];
    ContactPoint& point = contact.points[k];
    point.lever_a = disc_a ? 0 : disc_b ? lever_between : cross(arm, normal);
    point.lever_b = disc_b ? 0 : point.lever_a - lever_between;
    point.reach_a = dot(arm, normal);
    point.reach_b = point.reach_a - reach_between;
    point.depth = manifold.depths[source];
  }
}

/// The point of contact is in the middle of the overlap.
void collide_discs(const Scene& scene, const Encounter& pair, double margin, double thickness,
                   std::vector<Contact>& contacts) {
  const double radius_a = scene.bodies.radius[pair.a];
  const double radius_b = scene.bodies.radius[pair.b];
  const Clearance way = disc_clearance(offset_of(pair), radius_a + radius_b);
  if (way.gap <= margin) {
    Contact& contact = new_contact(scene, pair, way.normal, thickness, contacts);
    contact.count = 1;
    for (ContactPoint& point : contact.points) {
      point.reach_a = radius_a + 0.5 * way.gap;
      point.reach_b = -(radius_b + 0.5 * way.gap);
      point.depth = -way.gap;
    }
  }
}

}  // namespace

/// Calls `visit(a, b, id)` for at least each two pieces that are nearer than `reach`.
template <class Visit>
void NarrowPhase::for_each_piece_pair(const Scene& scene, const Encounter& pair, double reach,
                                      bool covered, const Visit& visit) {
  const Bodies& bodies = scene.bodies;
  const Polygon* polygon_a = polygon_of(scene, pair.a);
  const Polygon* polygon_b = polygon_of(scene, pair.b);
  ConvexPiece a{nullptr, bodies.radius[pair.a], {{}, pair.frame_a.rotation}, {}};
  ConvexPiece b{nullptr, bodies.radius[pair.b], {offset_of(pair), pair.frame_b.rotation}, {}};
  if (covered) {
    a.cover.outline = is_concave(polygon_a) ? polygon_a : nullptr;
    if (may_be_covered(scene, pair.b)) {
      b.cover = {nullptr, &scene, &found_, &pair.frame_b, pair.b, pair.a};
    }
    b.cover.outline = is_concave(polygon_b) ? polygon_b : nullptr;
  }
  if (pair.b != tiles_slot && !is_concave(polygon_a) && !is_concave(polygon_b)) {
    a.convex = polygon_a != nullptr ? polygon_a->parts.data() : nullptr;
    b.convex = polygon_b != nullptr ? polygon_b->parts.data() : nullptr;
    visit(a, b, 0);
    return;
  }
  const Circle around_a{{}, a.radius};
  const auto with_b = [&](std::uint64_t id_b) {
    const Circle around_b = circle_around(b);
    if (within(around_a, around_b, reach)) {
      for_each_part(polygon_a, a, [&](std::uint64_t id_a) {
        if (within(circle_around(a), around_b, reach)) {
          visit(a, b, id_b ^ id_a << 48U);
        }
      });
    }
  };
  if (pair.b != tiles_slot) {
    for_each_part(polygon_b, b, with_b);
    return;
  }
  b.convex = &tile_;
  Frame in_world;
  b.cover.frame = &in_world;
  const V2 centre = pair.frame_a.origin;
  const V2 half{a.radius + reach, a.radius + reach};
  const auto with_tile = [&](V2 tile, V2 size, std::uint64_t id) {
    shape_as_tile(tile_, size);
    b.frame.origin = tile - centre;
    in_world.origin = tile;
    with_b(id);
  };
  for_each_solid_tile(scene.setup, centre - half, centre + half, with_tile);
}

void NarrowPhase::collide(const Scene& scene, const Encounter& pair, double margin_share,
                          std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  const double thickness = pair_thickness(bodies, pair.a, pair.b);
  const double margin = margin_share * thickness;
  const auto keep = [&](const Manifold& manifold, std::uint64_t parts) {
    if (manifold.count > 0) {
      add_contact(scene, pair, manifold, parts, thickness, contacts);
    }
  };
  if (pair.b == walls_slot) {
    const ConvexPiece hull = hull_piece(scene, pair);
    std::uint64_t side = 0;
    for (const Wall& wall : walls_of(scene.setup)) {
      const double room = wall.offset - dot(wall.normal, pair.frame_a.origin);
      if (room <= hull.radius + margin) {
        keep(collide_half_plane(hull, wall.normal, room, margin), side);
      }
      ++side;
    }
    return;
  }
  const auto either = static_cast<std::uint8_t>(bodies.flags[pair.a] | bodies.flags[pair.b]);
  if ((either & flag::polygon) == 0 && pair.b != tiles_slot) {
    collide_discs(scene, pair, margin, thickness, contacts);
    return;
  }
  const std::size_t known = contacts.size();
  for_each_piece_pair(scene, pair, margin, (either & flag::sensor) == 0,
                      [&](const ConvexPiece& a, const ConvexPiece& b, std::uint64_t parts) {
                        keep(collider_.collide(a, b, margin, slop_share * thickness), parts);
                      });
  // A body that is buried in tiles meets inner edges alone, and would fall through them.
  if (pair.b == tiles_slot && contacts.size() == known &&
      tile_covers(scene.setup, pair.frame_a.origin)) {
    if (const auto way = way_out_of_tiles(scene.setup, pair.frame_a.origin)) {
      const ConvexPiece hull = hull_piece(scene, pair);
      // A concave body may have its centroid in a tile that it does not touch.
      const Polygon* polygon = polygon_of(scene, pair.a);
      if (!is_concave(polygon) || overlap(scene, pair, slop_share * thickness)) {
        keep(collide_half_plane(hull, -way->direction, -way->distance, margin), 0);
      }
    }
  }
}

void NarrowPhase::start(bool simd) {
  waiting_count_ = 0;
  some_apart_ = false;
  simd_ = simd;
}

void NarrowPhase::collide_soon(const Scene& scene, const Encounter& pair, double margin_share,
                               std::vector<Contact>& contacts) {
  const double thickness = pair_thickness(scene.bodies, pair.a, pair.b);
  const Polygon* polygon_a = polygon_of(scene, pair.a);
  const Polygon* polygon_b = polygon_of(scene, pair.b);
  if (polygon_a == nullptr && polygon_b == nullptr && pair.b >= first_body_slot) {
    collide_discs(scene, pair, margin_share * thickness, thickness, contacts);
    return;
  }
  if (!is_simple(polygon_a) || !is_simple(polygon_b) || may_be_covered(scene, pair.b)) {
    collide(scene, pair, margin_share, contacts);
    return;
  }
  const Convex& a = polygon_a->parts.front();
  const Convex& b = polygon_b->parts.front();
  const ConvexPair::Lengths lengths{offset_of(pair), margin_share * thickness,
                                    slop_share * thickness};
  if (lengths.margin < lengths.probe &&
      clearly_apart(a, pair.frame_a.rotation, b, pair.frame_b.rotation, lengths.offset,
                    lengths.margin)) {
    return;
  }
  if (waiting_count_ == waiting_.size()) {
    collide_waiting(contacts);
  }
  waiting_[waiting_count_++] = {{pair.frame_a.rotation, pair.frame_b.rotation},
                                lengths,
                                a.corners,
                                b.corners,
                                contacts.size()};
  new_contact(scene, pair, {}, thickness, contacts);
}

void NarrowPhase::collide_waiting(std::vector<Contact>& contacts) {
  ConvexPairJob job{std::span(waiting_).first(std::exchange(waiting_count_, 0)), contacts.data()};
  collide_convex_pairs(job, simd_);
  some_apart_ = some_apart_ || job.some_apart;
}

void NarrowPhase::finish(std::vector<Contact>& contacts) {
  if (waiting_count_ > 0) {
    collide_waiting(contacts);
  }
  if (some_apart_) {
    std::erase_if(contacts, [](const Contact& contact) { return contact.count == 0; });
  }
}

bool NarrowPhase::overlap(const Scene& scene, const Encounter& pair, double depth) {
  bool found = false;
  for_each_piece_pair(scene, pair, 0, false,
                      [&](const ConvexPiece& a, const ConvexPiece& b, std::uint64_t /*parts*/) {
                        found = found || collider_.clearance(a, b).gap < -depth;
                      });
  return found;
}

Outlook NarrowPhase::look_ahead(const Scene& scene, const Encounter& pair, const Motion& a,
                                const Motion& b, double depth) {
  const Bodies& bodies = scene.bodies;
  const V2 closing = a.velocity - b.velocity;
  const double turning =
      std::abs(a.spin) * bodies.lever[pair.a] + std::abs(b.spin) * bodies.lever[pair.b];
  const double near = touch_share * pair_thickness(bodies, pair.a, pair.b);
  Outlook outlook{std::numeric_limits<double>::max(), std::numeric_limits<double>::max()};
  const auto limit = [&](double gap, double speed) {
    if (speed > 0) {
      outlook.gap_time = std::min(outlook.gap_time, gap / speed);
      outlook.safe_time = std::min(outlook.safe_time, (gap + depth) / speed);
    }
  };
  // Along a fixed normal, a gap shrinks no faster than the centres close and the surfaces turn.
  const auto allow = [&](const Clearance& way) {
    limit(std::max(way.gap, 0.0), dot(closing, way.normal) + turning);
    outlook.touching = outlook.touching || way.gap <= near;
  };
  if (pair.b == walls_slot) {
    const ConvexPiece hull = hull_piece(scene, pair);
    for (const Wall& wall : walls_of(scene.setup)) {
      const double room = wall.offset - dot(wall.normal, pair.frame_a.origin);
      const Manifold all =
          collide_half_plane(hull, wall.normal, room, std::numeric_limits<double>::max());
      allow({-std::max(all.depths[0], all.depths[all.count == 2 ? 1 : 0]), wall.normal});
    }
    return outlook;
  }
  // Only the pieces within this reach are looked at, and the others cannot be met before it is
  // used up. Between convex bodies there are no others.
  const double reach = std::max(bodies.radius[pair.a], bodies.thickness[pair.b]);
  if (pair.b == tiles_slot || is_concave(polygon_of(scene, pair.a)) ||
      is_concave(polygon_of(scene, pair.b))) {
    limit(reach, length(closing) + turning);
  }
  for_each_piece_pair(scene, pair, reach, false,
                      [&](const ConvexPiece& p, const ConvexPiece& q, std::uint64_t /*parts*/) {
                        allow(collider_.clearance(p, q));
                      });
  return outlook;
}

}  // namespace invar2d::detail
