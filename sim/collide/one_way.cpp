#include "collide/one_way.hpp"

#include <algorithm>

#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

double depth_in_last_step(const Scene& scene, std::uint64_t key) {
  double depth = 0;
  for (auto touch = std::ranges::lower_bound(scene.touches, key, {}, &PairTouch::key);
       touch != scene.touches.end() && touch->key() == key; ++touch) {
    depth = std::max(depth, touch->gone == 0 && touch->sensor == 0 ? touch->depth : 0);
  }
  return depth;
}

/// A body came from outside if it was no deeper a step ago than it lay then, give or take the slop
/// of a contact. A pair that would get farther in a step than this looks back is swept.
bool came_from_outside(const Scene& scene, const Contact& contact) {
  const Bodies& bodies = scene.bodies;
  const double approach =
      closing_of(contact, bodies.motion(contact.a), bodies.motion(contact.b)).speed;

  const double before = contact.depth() - std::min(approach * scene.setup.def.dt,
                                                   crowd_sink_share * contact.thickness);
  const double slop = speculative_share * contact.thickness;
  return before <= slop || before <= slop + depth_in_last_step(scene, contact.key());
}

}  // namespace

V2 stopping_side(const Bodies& bodies, const Catalog& catalog, std::uint32_t body) {
  return bodies.uses(body, feature::one_way)
             ? rotate(rotation_of(bodies.angle[body]), unit(plain(catalog.traits(body).one_way)))
             : V2{};
}

bool one_way_stops(const Scene& scene, const Contact& contact) {
  const V2 of_a = stopping_side(scene.bodies, scene.catalog, contact.a);
  const V2 of_b = contact.b == tiles_slot ? scene.setup.tiles->kinds[contact.part_b].one_way
                                          : stopping_side(scene.bodies, scene.catalog, contact.b);
  if (of_a == V2{} && of_b == V2{}) {
    return true;
  }
  return (of_a == V2{} || faces_side(contact.normal, of_a)) &&
         (of_b == V2{} || faces_side(-contact.normal, of_b)) && came_from_outside(scene, contact);
}

}  // namespace invar2d::detail
