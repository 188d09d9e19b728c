#include "contacts/face.hpp"

namespace invar2d::detail {

Face face_of(const Bodies& bodies, std::span<const Contact> contacts, std::size_t index) {
  const Contact& contact = contacts[index];
  const ContactPoint& first = contact.points[0];
  double low = first.lever_a;
  double high = contact.points[1].lever_a;
  const auto join = [&](const Contact& other) {
    // Two images of a partner are one surface, unless it can turn: each turns about its own centre.
    const bool same_partner =
        other.b == contact.b
            ? other.shift == contact.shift ||
                  (!bodies.is_dynamic(contact.b) && bodies.spin[contact.b] == 0)
            : !bodies.has(other.b, flag::moves) && !bodies.has(contact.b, flag::moves);
    if (same_partner && !other.sensor && other.surface == contact.surface &&
        dot(other.normal, contact.normal) > 1 - 1e-14) {
      low = std::min(low, other.points[0].lever_a);
      high = std::max(high, other.points[1].lever_a);
    }
  };
  if (bodies.has(contact.a, flag::polygon)) {
    for (std::size_t k = index; k > 0 && contacts[k - 1].a == contact.a; --k) {
      join(contacts[k - 1]);
    }
    for (std::size_t k = index + 1; k < contacts.size() && contacts[k].a == contact.a; ++k) {
      join(contacts[k]);
    }
  }
  const ContactPoint& second = contact.points[1];
  return {{{{contact.normal, low, first.lever_b + (low - first.lever_a)},
            {perp(contact.normal), 0.5 * (first.reach_a + second.reach_a),
             0.5 * (first.reach_b + second.reach_b)},
            {{}, 1, 1}}},
          high - low};
}

Mobility free_mobility(const Bodies& bodies, const Contact& contact, const Face& face) {
  const double linear = bodies.inverse_mass(contact.a) + bodies.inverse_mass(contact.b);
  const double turn_a = bodies.inverse_inertia(contact.a);
  const double turn_b = bodies.inverse_inertia(contact.b);
  const auto turning = [&](std::size_t p, std::size_t q) {
    return turn_a * face.axles[p].lever_a * face.axles[q].lever_a +
           turn_b * face.axles[p].lever_b * face.axles[q].lever_b;
  };
  return {linear + turning(0, 0), linear + turning(1, 1), turning(2, 2),
          turning(0, 1),          turning(0, 2),          turning(1, 2)};
}

}  // namespace invar2d::detail
