#include "collide/narrow_phase.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "collide/one_way.hpp"
#include "collide/surfaces.hpp"

namespace invar2d::detail {
namespace {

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
    contact.surface = surface_of(scene, contact);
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

/// Whether its contacts depend on which of its colliders touch.
bool is_intricate(const Scene& scene, const Encounter& pair) {
  return scene.bodies.either_uses(pair.a, pair.b, feature::intricate) ||
         (pair.b == tiles_slot && scene.setup.tiles->kinds.size() > 1);
}

bool has_face_toward(const Collider& collider, V2 normal) {
  const V2 own = unrotate(collider.frame.rotation, normal);
  return std::ranges::any_of(collider.core, [&](const Convex::Corner& corner) {
    return dot(corner.normal, own) > 1 - 1e-12;
  });
}

/// Tells the last contact of its parts, and drops it if it is on the open side of what is one-way.
/// `of_b` is null for the walls.
void detail_contact(const Scene& scene, const Encounter& pair, const Collider& of_a,
                    const Collider* of_b, std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  Contact& contact = contacts.back();
  contact.part_a = of_a.part;
  contact.part_b = of_b != nullptr ? of_b->part : 0;
  contact.sensor = contact.sensor || pair.sensor_a != 0 || pair.sensor_b != 0;
  if (bodies.either_uses(pair.a, pair.b, feature::part_materials)) {
    contact.surface = surface_of(scene, contact);
  }
  const auto is_named = [&](std::uint32_t body, std::uint16_t number) {
    const Part* part = bodies.uses(body, feature::compound)
                           ? &scene.catalog.polygon(body)->parts[number - 1]
                           : nullptr;
    return part != nullptr && (part->sensor || !part->name.empty());
  };
  contact.marks = (is_named(pair.a, contact.part_a) ? mark::named_a : 0) |
                  (is_named(pair.b, contact.part_b) ? mark::named_b : 0);
  if ((of_a.radius > 0 && bodies.has(pair.a, flag::polygon)) ||
      (of_b != nullptr && of_b->radius > 0 && bodies.has(pair.b, flag::polygon))) {
    // Two points lie on a stretch that is flat on both sides.
    const bool lone = contact.count == 1;
    contact.marks |=
        mark::skinned | (lone && !has_face_toward(of_a, contact.normal) ? mark::off_face_a : 0) |
        (lone && of_b != nullptr && !has_face_toward(*of_b, -contact.normal) ? mark::off_face_b
                                                                             : 0);
  }
  if (!contact.sensor && !one_way_stops(scene, pair, contact)) {
    contacts.pop_back();
  }
}

/// Against the solid half-plane of the points p, from a's centroid, with normal·p ≥ room.
void collide_with_plane(const Scene& scene, const Encounter& pair, V2 normal, double room,
                        std::uint64_t id, double margin, std::vector<Contact>& contacts) {
  const bool intricate = scene.bodies.uses(pair.a, feature::intricate);
  shape_a(scene, pair).for_each_outer_collider([&](const Collider& collider, std::size_t index) {
    const double thickness = collider.part != 0
                                 ? pair_thickness(scene, pair.a, collider.part, pair.b, 0)
                                 : scene.bodies.thickness[pair.a];
    const Manifold manifold =
        collide_half_plane(collider, normal, room, margin, slop_share * thickness);
    if (manifold.count > 0) {
      add_contact(scene, pair, manifold, id ^ std::uint64_t{index} << 48U, thickness, contacts);
      if (intricate) {
        detail_contact(scene, pair, collider, nullptr, contacts);
      }
    }
  });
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

void collide_with_walls(const Scene& scene, const Encounter& pair, double margin,
                        std::vector<Contact>& contacts) {
  std::uint64_t side = 0;
  for (const Wall& wall : walls_of(scene.setup)) {
    const double room = wall.offset - dot(wall.normal, pair.frame_a.origin);
    if (room <= scene.bodies.radius[pair.a] + margin) {
      collide_with_plane(scene, pair, wall.normal, room, side, margin, contacts);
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
  if (!scene.bodies.either_is_sensor(pair.a, pair.b) && pair.sensor_a == 0 && pair.sensor_b == 0) {
    filters = {own_filter(scene, pair.a, a, pair.frame_a),
               own_filter(scene, pair.b, b, b_in_world)};
    if (may_be_covered(scene, pair.b)) {
      filters.b.scene = &scene;
      filters.b.scratch = &found_;
      filters.b.owner = pair.b;
      filters.b.visitor = pair.a;
    }
  }
  const bool intricate = is_intricate(scene, pair);
  const bool compound = scene.bodies.either_uses(pair.a, pair.b, feature::compound);
  const std::size_t known = contacts.size();
  double deepest = 0;
  const auto collide_two = [&](const Collider& of_a, const Collider& of_b, std::uint64_t parts) {
    if (pair.b == tiles_slot) {
      b_in_world = {pair.frame_a.origin + of_b.frame.origin, {}};
    }
    const double own =
        compound ? pair_thickness(scene, pair.a, of_a.part, pair.b, of_b.part) : thickness;
    const Manifold& manifold = manifolds_.collide(of_a, of_b, filters, margin, slop_share * own);
    if (manifold.count > 0) {
      deepest = std::max({deepest, manifold.depths[0], manifold.depths[manifold.count - 1]});
      add_contact(scene, pair, manifold, parts, own, contacts);
      if (intricate) {
        detail_contact(scene, pair, of_a, &of_b, contacts);
      }
    }
  };
  manifolds_.take_hidden_depth();
  for_each_collider_pair(scene.setup, pair, a, b, margin, collide_two);
  // In the crease between two parts that overlap, each may hide the other's contact.
  if (compound && manifolds_.take_hidden_depth() > deepest + 4 * probe) {
    contacts.resize(known);
    filters.a.polygon = filters.b.polygon = nullptr;
    for_each_collider_pair(scene.setup, pair, a, b, margin, collide_two);
  }

  if (intricate && contacts.size() > known &&
      scene.bodies.either_uses(pair.a, pair.b, feature::one_way)) {
    drop_if_inside(scene, pair, known, contacts);
  }

  // A body that is buried in tiles meets internal edges alone, and would fall through them.
  const auto is_held = [](const Contact& contact) {
    return contact.depth() >= -speculative_share * contact.thickness;
  };
  if (pair.b == tiles_slot && std::none_of(contacts.begin() + known, contacts.end(), is_held) &&
      full_tile_covers(scene.setup, pair.frame_a.origin)) {
    const auto way = way_out_of_tiles(scene.setup, pair.frame_a.origin);
    // A concave body may have its centroid in a tile that it does not touch.
    if (way && (a.collider_count() == 1 || overlap(scene, pair, probe))) {
      contacts.resize(known);
      collide_with_plane(scene, pair, -way->direction, -way->distance, 0, margin, contacts);
    }
  }
}

void NarrowPhase::collide(const Scene& scene, const Encounter& pair, double margin_share,
                          std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  const double thickness = pair_thickness(bodies, pair.a, pair.b);
  const double margin = margin_share * thickness;
  if (pair.b == walls_slot) {
    collide_with_walls(scene, pair, margin, contacts);
  } else if (pair.b == tiles_slot || bodies.has(pair.a, flag::polygon) ||
             bodies.has(pair.b, flag::polygon) ||
             bodies.either_uses(pair.a, pair.b, feature::one_way)) {
    collide_colliders(scene, pair, margin, thickness, contacts);
  } else {
    collide_discs(scene, pair, margin, thickness, contacts);
  }
}

void NarrowPhase::sense(const Scene& scene, Encounter pair, std::vector<Contact>& contacts) {
  for_each_sensing(scene, pair.a, pair.b, [&](std::uint16_t of_a, std::uint16_t of_b) {
    pair.sensor_a = of_a;
    pair.sensor_b = of_b;
    collide(scene, pair, touch_share, contacts);
  });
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
