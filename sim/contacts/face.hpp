#pragma once

#include <array>
#include <span>

#include "contacts/impact_law.hpp"
#include "dynamics/booking.hpp"

namespace invar2d::detail {

/// The stretch over which a body meets a flat surface, in the coordinates of the impact law.
struct Face {
  std::array<Jacobian, 3> axles;  ///< normal, tangent, turn
  double span = 0;

  [[nodiscard]] Triple rates(const Motion& a, const Motion& b) const {
    return {axles[0].rate(a, b), axles[1].rate(a, b), axles[2].rate(a, b)};
  }
  [[nodiscard]] Exchange exchange(const Contact& contact, const Triple& impulse) const {
    Exchange result{contact.a, contact.b, contact.shift};
    result.add(axles[0], impulse.normal);
    result.add(axles[1], impulse.tangent);
    result.add(axles[2], impulse.turn);
    return result;
  }
};

/// The face of `contacts[index]`, with the same body's other contacts that lie on it. Two legs of
/// one body, or one box on two tiles, must not be two impacts: it would start to spin.
Face face_of(const Bodies& bodies, std::span<const Contact> contacts, std::size_t index);

/// K for two bodies that no joint holds.
Mobility free_mobility(const Bodies& bodies, const Contact& contact, const Face& face);

}  // namespace invar2d::detail
