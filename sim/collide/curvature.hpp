#pragma once

#include <algorithm>

#include "collide/contact.hpp"
#include "collide/scene.hpp"

// How the gap of a contact bends while its bodies fly straight and turn.

namespace invar2d::detail {

/// The arms along the normal, from each centroid, to the point that carries a contact: a sharp
/// corner, or the centre of a round surface.
struct Reaches {
  double a = 0;
  double b = 0;
};

struct Bend {
  Reaches reach;
  double curvature = 0;  ///< the second derivative of the gap while both bodies fly straight
};

/// For a contact that is `mark::skinned`.
Bend skinned_bend(const Scene& scene, const Contact& contact);

/// The radius of the round surface by which a dynamic body of the pair rolls, or the smaller of
/// two; 0 if neither has one there.
double rolling_radius(const Scene& scene, const Contact& contact);

inline double nearest_to_flat(double centripetal, double spin_a, double spin_b, double slip) {
  const double least = std::min(std::min(0.0, 2 * spin_a * slip), 2 * spin_b * slip);
  const double most = std::max(std::max(0.0, 2 * spin_a * slip), 2 * spin_b * slip);
  return std::min(std::max(0.0, centripetal + least), centripetal + most);
}

/// The curvature is negative for a ball that
/// a drum carries round. With r the arms and v the slip, it is ω_a²·r_a·n − ω_b²·r_b·n + 2·ω·v,
/// where ω is that of whichever body has the face; as that is not known, this takes the value
/// nearest to 0. A disc meets a face as its centre does, and two discs part at v²/d.
[[gnu::always_inline]] inline Bend bend_of(const Scene& scene, const Contact& contact) {
  if ((contact.marks & mark::skinned) != 0) {
    return skinned_bend(scene, contact);
  }
  const Bodies& bodies = scene.bodies;
  const bool flat_a = bodies.has(contact.a, flag::polygon);
  const bool flat_b = bodies.has(contact.b, flag::polygon);
  const double passing =
      cross(contact.normal, bodies.velocity(contact.b) - bodies.velocity(contact.a));
  if (!flat_a && !flat_b && contact.b >= first_body_slot) {
    return {{}, passing * passing / (bodies.radius[contact.a] + bodies.radius[contact.b])};
  }
  const double spin_a = flat_a ? bodies.spin[contact.a] : 0;
  const double spin_b = flat_b ? bodies.spin[contact.b] : 0;
  const ContactPoint& point = contact.points[0];
  const Reaches reach{point.reach_a - (!flat_b && contact.b >= first_body_slot ? point.reach_b : 0),
                      point.reach_b - (!flat_a ? point.reach_a : 0)};
  const double slip = passing + (spin_b * reach.b - spin_a * reach.a);
  const double centripetal = spin_a * spin_a * reach.a - spin_b * spin_b * reach.b;
  return {reach, nearest_to_flat(centripetal, spin_a, spin_b, slip)};
}

inline double gap_curvature(const Scene& scene, const Contact& contact) {
  return bend_of(scene, contact).curvature;
}

}  // namespace invar2d::detail
