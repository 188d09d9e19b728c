#include "collide/narrow_phase.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "geometry/own_images.hpp"

namespace invar2d::detail {
namespace {

bool is_simple(const Polygon* polygon) {
  return polygon != nullptr && polygon->parts.size() == 1 &&
         polygon->parts.front().corners.size() <= few_corners;
}

/// Whether other fixed things may lie against a body, and hide some of its edges.
bool may_be_covered(const Scene& scene, std::uint32_t body) {
  return !scene.bodies.has(body, flag::moves) &&
         (scene.census.fixed_bodies > 1 || scene.setup.tiles);
}

bool is_wound(const Scene& scene, std::uint32_t body) {
  return scene.setup.wraps && may_meet_own_image(scene.bodies.radius[body], scene.setup.size);
}

/// The filter of a body by itself, without its fixed neighbours.
EdgeFilter own_filter(const Scene& scene, std::uint32_t body, const PlacedShape& shape,
                      const Frame& frame) {
  const bool wound = is_wound(scene, body);
  return {wound || shape.collider_count() > 1 ? shape.polygon : nullptr,
          wound ? &scene.setup.size : nullptr, &frame};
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
  if (scene.setup.wraps && pair.b >= first_body_slot) {
    contact.parts = image_id(scene.setup, pair.frame_b.origin - pair.frame_a.origin, pair.shift);
  }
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
  const V2 offset = pair.offset();
  const double lever_between = cross(offset, normal);
  const double reach_between = dot(offset, normal);
  const bool disc_a = !bodies.has(pair.a, flag::polygon);
  const bool disc_b = !bodies.has(pair.b, flag::polygon) && pair.b >= first_body_slot;
  Contact& contact = new_contact(scene, pair, normal, thickness, contacts);
  contact.parts += parts;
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
  const Separation way = disc_separation(pair.offset(), radius_a + radius_b);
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

/// Against a wall, a concave body touches where its hull does.
void collide_with_walls(const Scene& scene, const Encounter& pair, double margin, double thickness,
                        std::vector<Contact>& contacts) {
  std::uint64_t side = 0;
  for (const Wall& wall : walls_of(scene.setup)) {
    const double room = wall.offset - dot(wall.normal, pair.frame_a.origin);
    if (room <= scene.bodies.radius[pair.a] + margin) {
      const Manifold manifold = collide_half_plane(shape_a(scene, pair).hull(), wall.normal, room,
                                                   margin, slop_share * thickness);
      if (manifold.count > 0) {
        add_contact(scene, pair, manifold, side, thickness, contacts);
      }
    }
    ++side;
  }
}

}  // namespace

void NarrowPhase::collide_colliders(const Scene& scene, const Encounter& pair, double margin,
                                    double thickness, std::vector<Contact>& contacts) {
  const PlacedShape a = shape_a(scene, pair);
  const PlacedShape b = shape_b(scene, pair);
  const double probe = slop_share * thickness;
  Frame b_in_world = pair.frame_b;
  EdgeFilters filters;
  if (!scene.bodies.either_is_sensor(pair.a, pair.b)) {
    filters = {own_filter(scene, pair.a, a, pair.frame_a),
               own_filter(scene, pair.b, b, b_in_world)};
    if (may_be_covered(scene, pair.b)) {
      filters.b.scene = &scene;
      filters.b.scratch = &found_;
      filters.b.owner = pair.b;
      filters.b.visitor = pair.a;
    }
  }
  const auto keep = [&](const Manifold& manifold, std::uint64_t parts) {
    if (manifold.count > 0) {
      add_contact(scene, pair, manifold, parts, thickness, contacts);
    }
  };
  const std::size_t known = contacts.size();
  for_each_collider_pair(scene.setup, pair, a, b, margin,
                         [&](const Collider& of_a, const Collider& of_b, std::uint64_t parts) {
                           if (pair.b == tiles_slot) {
                             b_in_world = {pair.frame_a.origin + of_b.frame.origin, {}};
                           }
                           keep(manifolds_.collide(of_a, of_b, filters, margin, probe), parts);
                         });
  // A body that is buried in tiles meets internal edges alone, and would fall through them.
  const auto is_held = [](const Contact& contact) {
    return contact.depth() >= -speculative_share * contact.thickness;
  };
  if (pair.b == tiles_slot && std::none_of(contacts.begin() + known, contacts.end(), is_held) &&
      tile_covers(scene.setup, pair.frame_a.origin)) {
    const auto way = way_out_of_tiles(scene.setup, pair.frame_a.origin);
    // A concave body may have its centroid in a tile that it does not touch.
    if (way && (a.collider_count() == 1 || overlap(scene, pair, probe))) {
      contacts.resize(known);
      keep(collide_half_plane(a.hull(), -way->direction, -way->distance, margin, probe), 0);
    }
  }
}

void NarrowPhase::collide(const Scene& scene, const Encounter& pair, double margin_share,
                          std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  const double thickness = pair_thickness(bodies, pair.a, pair.b);
  const double margin = margin_share * thickness;
  if (pair.b == walls_slot) {
    collide_with_walls(scene, pair, margin, thickness, contacts);
  } else if (pair.b == tiles_slot || bodies.has(pair.a, flag::polygon) ||
             bodies.has(pair.b, flag::polygon)) {
    collide_colliders(scene, pair, margin, thickness, contacts);
  } else {
    collide_discs(scene, pair, margin, thickness, contacts);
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
  if (!is_simple(polygon_a) || !is_simple(polygon_b) || may_be_covered(scene, pair.b) ||
      is_wound(scene, pair.a) || is_wound(scene, pair.b)) {
    collide(scene, pair, margin_share, contacts);
    return;
  }
  const Convex& a = polygon_a->parts.front();
  const Convex& b = polygon_b->parts.front();
  const ConvexPair::Lengths lengths{pair.offset(), margin_share * thickness,
                                    slop_share * thickness};
  if (lengths.margin < lengths.probe &&
      clearly_apart(a.corners, pair.frame_a.rotation, b.corners, pair.frame_b.rotation,
                    lengths.offset, lengths.margin)) {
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
  for_each_collider_pair(scene.setup, pair, shape_a(scene, pair), shape_b(scene, pair), 0,
                         [&](const Collider& a, const Collider& b, std::uint64_t /*parts*/) {
                           found = found || separation(a, b, -depth).gap < -depth;
                         });
  return found;
}

}  // namespace invar2d::detail
