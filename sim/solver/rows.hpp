#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "dynamics/booking.hpp"

// Contacts, joints and dampers are all made of rows, each of which constrains one coordinate.

namespace invar2d::detail {

/// The bound of an impulse that has none.
inline constexpr double no_bound = std::numeric_limits<double>::infinity();

/// A body as the direct solver holds it.
struct Link {
  std::uint32_t body = 0;
  V2 position;
  double radius = 0;
  double inverse_mass = 0;
  double inverse_inertia = 0;
  Motion before;
  Motion free;           ///< without the rows' impulses: `before`, and any pushes from elsewhere
  Motion motion;         ///< with them
  mutable Wrench borne;  ///< scratch space for the books: the sums of their magnitudes

  [[nodiscard]] bool is_dynamic() const { return inverse_mass != 0; }
  [[nodiscard]] bool turns() const { return inverse_inertia != 0; }
};

/// Of a point of the link, at most.
inline double top_speed(const Link& link, const Motion& motion) {
  return terms_of(motion.velocity) + std::abs(motion.spin) * link.radius;
}

inline Link link_of(const Bodies& bodies, std::uint32_t body) {
  const Motion motion = bodies.motion(body);
  return {body,
          bodies.position(body),
          bodies.radius[body],
          bodies.inverse_mass(body),
          bodies.inverse_inertia(body),
          motion,
          motion,
          motion};
}

enum class RowRole : std::uint8_t {
  hold,   ///< keeps its error at zero
  limit,  ///< keeps its error from going below zero
  motor,
  pull,  ///< of a target
  damper,
  stabiliser,  ///< damps a vibration that the substeps cannot follow
  contact,
  friction,  ///< follows the rows of its contact
  rolling,   ///< follows its friction
};

/// With u its rate and λ its impulse, a row seeks u + compliance·λ = target, with λ from `low` to
/// `high`. One whose bounds are both zero is off.
struct Row {
  RowRole role = RowRole::hold;
  Jacobian jacobian;
  double error = 0;     ///< the coordinate of which u is the rate; a contact's gap
  std::uint32_t a = 0;  ///< among the links
  std::uint32_t b = 0;
  std::uint32_t source = 0;  ///< its joint or its contact
  /// Which of its joint's rows it is. For friction and rolling, how many points its contact has.
  std::uint8_t place = 0;
  V2 shift;
  double target = 0;
  double low = 0;
  double high = 0;
  double compliance = 0;
  double friction = 0;  ///< if above zero, the bounds are ± this times its contact's impulse
  double impulse = 0;
  double belt = 0;  ///< of friction: what conveyors add to its rate, which `target` has taken off

  [[nodiscard]] bool is_turn() const { return jacobian.direction == V2{}; }
  [[nodiscard]] bool of_contact() const { return role >= RowRole::contact; }
  /// For friction and rolling: how many rows before it the last point of its contact is.
  [[nodiscard]] std::size_t after_points() const { return role == RowRole::rolling ? 2 : 1; }
  void bound_by(double size) {
    low = -size;
    high = size;
  }
};

struct RowSystem {
  std::vector<Link> links;
  std::vector<Row> rows;
  double slight_speed = 0;  ///< a misfit that is not worth another round

  void clear() {
    slight_speed = 0;
    links.clear();
    rows.clear();
  }
  [[nodiscard]] double rate(const Row& row) const {
    return row.jacobian.rate(links[row.a].motion, links[row.b].motion);
  }
  /// J·ū, with ū the mean of its rates without the impulses and with them, as a belt sees them.
  [[nodiscard]] double work_of(const Row& row) const {
    return 0.5 * row.impulse *
               (row.jacobian.rate(links[row.a].free, links[row.b].free) + rate(row)) +
           row.impulse * row.belt;
  }
  /// The inverse of its effective mass, as if its two bodies were free.
  [[nodiscard]] double inverse_mass(const Row& row) const {
    const Link& a = links[row.a];
    const Link& b = links[row.b];
    const Jacobian& along = row.jacobian;
    return (row.is_turn() ? 0 : a.inverse_mass + b.inverse_mass) +
           (a.inverse_inertia * along.lever_a * along.lever_a +
            b.inverse_inertia * along.lever_b * along.lever_b);
  }
  void push(const Row& row, double impulse) {
    Link& a = links[row.a];
    Link& b = links[row.b];
    const Jacobian& along = row.jacobian;
    a.motion = pushed(a.motion, -impulse * along.direction, -impulse * along.lever_a,
                      a.inverse_mass, a.inverse_inertia);
    b.motion = pushed(b.motion, impulse * along.direction, impulse * along.lever_b, b.inverse_mass,
                      b.inverse_inertia);
  }
  /// Makes the motions anew from the impulses, so that no trial leaves its rounding in them.
  void apply_impulses() {
    for (Link& link : links) {
      link.motion = link.free;
    }
    for (const Row& row : rows) {
      prefetch_ahead(row);
      if (row.impulse != 0) {
        push(row, row.impulse);
      }
    }
  }
  /// For a solve in which motions stand for displacements. Joints then open no further, contacts
  /// close no further than their gaps, and all other rows are off.
  void stand_still();
};

}  // namespace invar2d::detail
