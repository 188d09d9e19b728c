#include "collide/one_way.hpp"

#include <algorithm>

#include "geometry/separation.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

double depth_in_last_step(const Scene& scene, std::uint64_t key) {
  double depth = 0;
  for (auto touch = std::ranges::lower_bound(scene.touches, key, {}, &PairTouch::key);
       touch != scene.touches.end() && touch->key() == key; ++touch) {
    if (touch->gone == 0 && touch->sensor == 0) {
      depth = std::max(depth, touch->depth);
    }
  }
  return depth;
}

/// A body came from outside if it was no deeper a moment ago than it lay in the last step, give or
/// take the slop of a contact. The pair is swept, so it gets no farther than this between two
/// looks.
bool came_from_outside(const Scene& scene, const Contact& contact, double depth) {
  constexpr double farthest_unseen = 0.1;
  const Bodies& bodies = scene.bodies;
  const double approach =
      closing_of(contact, bodies.motion(contact.a), bodies.motion(contact.b)).speed;
  const double unseen =
      std::min(approach * scene.setup.def.dt, farthest_unseen * contact.thickness);
  const double excess = depth - unseen - speculative_share * contact.thickness;
  return excess <= 0 || excess <= depth_in_last_step(scene, contact.key());
}

V2 side_in(const Scene& scene, std::uint32_t body, const Frame& frame) {
  return scene.bodies.has(body, flag::polygon) && scene.bodies.uses(body, feature::one_way)
             ? rotate(frame.rotation, unit(plain(scene.catalog.traits(body).one_way)))
             : stopping_side(scene.bodies, scene.catalog, body);
}

/// What never moves is not stopped, but stops: a one-way plank rests on the ground.
V2 side_of_a(const Scene& scene, const Encounter& pair) {
  return scene.bodies.has(pair.b, flag::moves) ? side_in(scene, pair.a, pair.frame_a) : V2{};
}

V2 side_of_b(const Scene& scene, const Encounter& pair, std::uint16_t part) {
  return pair.b == tiles_slot ? scene.setup.tiles->kinds[part].one_way
                              : side_in(scene, pair.b, pair.frame_b);
}

/// Whether a collider has a point on its side, or lies no higher toward `side`, to within `room`.
bool is_level_with(const Collider& ledge, V2 side, V2 point, double room) {
  const V2 own = to_local(ledge.frame, point);
  const V2 up = unrotate(ledge.frame.rotation, side);
  const auto has = [&](V2 place) {
    return distance_to_core(ledge.core, place) - ledge.radius < room;
  };
  return project(ledge.core, up, own).high + ledge.radius < room ||
         (has(own) && !has(own + 4 * room * up));
}

}  // namespace

V2 stopping_side(const Bodies& bodies, const Catalog& catalog, std::uint32_t body) {
  return bodies.uses(body, feature::one_way)
             ? rotate(rotation_of(bodies.angle[body]), unit(plain(catalog.traits(body).one_way)))
             : V2{};
}

bool one_way_stops(const Scene& scene, const Encounter& pair, const Contact& contact) {
  const V2 of_a = side_of_a(scene, pair);
  const V2 of_b = side_of_b(scene, pair, contact.part_b);
  if (of_a == V2{} && of_b == V2{}) {
    return true;
  }
  return (of_a == V2{} || faces_side(contact.normal, of_a)) &&
         (of_b == V2{} || faces_side(-contact.normal, of_b)) &&
         came_from_outside(scene, contact, contact.depth());
}

void drop_if_inside(const Scene& scene, const Encounter& pair, std::size_t first,
                    std::vector<Contact>& contacts) {
  const auto is_inside = [&](const Contact& contact) {
    const V2 of_a = side_of_a(scene, pair);
    const V2 side = of_a != V2{} ? of_a : side_of_b(scene, pair, contact.part_b);
    if (side == V2{} || contact.sensor) {
      return false;
    }
    const V2 point = touch_of(contact, {}).point;
    bool inside = false;
    for_each_collider_pair(
        scene.setup, pair, shape_a(scene, pair), shape_b(scene, pair), 0,
        [&](const Collider& a, const Collider& b, std::uint64_t /*id*/) {
          inside = inside ||
                   ((of_a != V2{} || side_of_b(scene, pair, b.part) != V2{}) &&
                    is_level_with(of_a != V2{} ? a : b, side, point, 0.25 * contact.thickness) &&
                    !came_from_outside(scene, contact, -separation(a, b, 0).gap));
        });
    return inside;
  };
  contacts.erase(std::remove_if(contacts.begin() + static_cast<std::ptrdiff_t>(first),
                                contacts.end(), is_inside),
                 contacts.end());
}

}  // namespace invar2d::detail
