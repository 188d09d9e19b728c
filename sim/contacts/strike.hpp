#pragma once

#include <span>

#include "joints/mechanisms.hpp"

namespace invar2d::detail {

/// How fast a contact's faster point approaches, and how much of that may be rounding.
struct Closing {
  double speed = 0;
  double noise = 0;
};

inline Closing closing_of(const Contact& contact, const Motion& a, const Motion& b) {
  const auto& [first, second] = contact.points;
  const double terms = terms_of(a.velocity) + terms_of(b.velocity) +
                       std::abs(a.spin * first.lever_a) + std::abs(b.spin * first.lever_b);
  return {-std::min(parting_speed(contact.normal, first, a, b),
                    parting_speed(contact.normal, second, a, b)),
          1e-12 * terms};
}

/// Resolves the impact of `contacts[index]` and books it, with the bodies where they stand and
/// their velocities `gravity_time` behind gravity. The same body's other contacts on that face
/// join in. A jointed body answers with its whole mechanism. False if nothing changed.
bool strike(Context& context, Mechanisms& mechanisms, std::span<const Contact> contacts,
            std::size_t index, double gravity_time);

/// Calls `visit` for each body whose velocity an impact on `body` changes.
template <class Visit>
void for_each_shaken(const Bodies& bodies, Mechanisms& mechanisms, std::uint32_t body,
                     const Visit& visit) {
  if (const Mechanism* mechanism = mechanisms.of(body)) {
    for (const Link& link : mechanism->links) {
      if (bodies.is_dynamic(link.body)) {
        visit(link.body);
      }
    }
  } else if (bodies.is_dynamic(body)) {
    visit(body);
  }
}

}  // namespace invar2d::detail
