#include "collide/curvature.hpp"

#include "geometry/shape_access.hpp"

namespace invar2d::detail {
namespace {

/// The radii of the two surfaces where they touch: 0 on a face, and at a sharp corner.
Reaches radii_at(const Scene& scene, const Contact& contact) {
  const auto radius = [&](std::uint32_t body, std::uint16_t part, std::uint8_t off_face) {
    if (body < first_body_slot) {
      return 0.0;
    }
    if (part == 0) {
      const Polygon* polygon = scene.catalog.polygon(body);
      return polygon == nullptr                ? scene.bodies.radius[body]
             : (contact.marks & off_face) != 0 ? polygon->skin
                                               : 0;
    }
    const Shape& shape = shape_of_part(scene.catalog, body, part);
    return shape.is_circle() || (contact.marks & off_face) != 0 ? ShapeAccess::skin(shape) : 0;
  };
  return {radius(contact.a, contact.part_a, mark::off_face_a),
          radius(contact.b, contact.part_b, mark::off_face_b)};
}

}  // namespace

/// If neither has a face there, they part as two discs do.
Bend skinned_bend(const Scene& scene, const Contact& contact) {
  const Bodies& bodies = scene.bodies;
  const Reaches radius = radii_at(scene, contact);
  const bool face_a = (contact.marks & mark::off_face_a) == 0;
  const bool face_b = (contact.marks & mark::off_face_b) == 0;
  const ContactPoint& point = contact.points[0];
  const Reaches reach{point.reach_a + (face_a ? radius.b : -radius.a),
                      point.reach_b + (face_b ? -radius.a : radius.b)};
  const double spin_a = bodies.spin[contact.a];
  const double spin_b = bodies.spin[contact.b];
  const double slip =
      cross(contact.normal, bodies.velocity(contact.b) - bodies.velocity(contact.a)) +
      (spin_b * reach.b - spin_a * reach.a);
  const double centripetal = spin_a * spin_a * reach.a - spin_b * spin_b * reach.b;
  if (face_a || face_b) {
    return {reach, nearest_to_flat(centripetal, face_a ? spin_a : 0, face_b ? spin_b : 0, slip)};
  }
  return {reach, centripetal + (radius.a + radius.b > 0 ? slip * slip / (radius.a + radius.b) : 0)};
}

double rolling_radius(const Scene& scene, const Contact& contact) {
  const Reaches radius = radii_at(scene, contact);
  const double of_b = scene.bodies.is_dynamic(contact.b) ? radius.b : 0;
  return radius.a > 0 && of_b > 0 ? std::min(radius.a, of_b) : radius.a + of_b;
}

}  // namespace invar2d::detail
