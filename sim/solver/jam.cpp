#include "solver/jam.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

// What a body gains over the fastest before it, in speeds of the kinematic body.
constexpr double gain_of_a_shot = 6;
/// Until bodies have jammed, a wedge is true unless it is under about half a degree.
constexpr double gain_of_no_true_wedge = 100;

struct Survey {
  double mass = 0;
  double driving = 0;  ///< the top speeds: of the kinematic bodies, and of all before and after
  double before = 0;
  double after = 0;
};

Survey survey(const RowSystem& system) {
  Survey all;
  for (const Link& link : system.links) {
    const double speed = top_speed(link, link.before);
    all.mass += link.is_dynamic() ? 1 / link.inverse_mass : 0;
    all.driving = std::max(all.driving, link.is_dynamic() ? 0 : speed);
    all.before = std::max(all.before, speed);
    all.after = std::max(all.after, top_speed(link, link.motion));
  }
  return all;
}

/// Whether a jam has left its bodies sunk in farther than resting ones do.
bool is_still_squeezed(const Bodies& bodies, const RowSystem& system,
                       std::span<const Contact> contacts) {
  const auto was_jammed = [&](const Link& link) { return bodies.is(link.body, status::jammed); };
  const auto has_sunk = [&](const Row& row) {
    return row.role == RowRole::contact &&
           contacts[row.source].depth() > slop_share * contacts[row.source].thickness;
  };
  return std::ranges::any_of(system.links, was_jammed) &&
         std::ranges::any_of(system.rows, has_sunk);
}

/// Whether two faces that all but oppose each other push on one body. A lever has none.
bool has_pinch(const RowSystem& system) {
  const auto pushes = [](const Row& row) {
    return row.role == RowRole::contact && row.impulse != 0;
  };
  return std::ranges::any_of(system.rows, [&](const Row& p) {
    return pushes(p) && std::ranges::any_of(system.rows, [&](const Row& q) {
             const double alike = dot(p.jacobian.direction, q.jacobian.direction);
             return pushes(q) && ((p.a == q.a && alike < -0.99) || (p.a == q.b && alike > 0.99) ||
                                  (p.b == q.b && system.links[p.b].is_dynamic() && alike < -0.99));
           });
  });
}

double kinetic_energy(const Link& link, const Motion& motion) {
  return 0.5 * (dot(motion.velocity, motion.velocity) / link.inverse_mass +
                (link.turns() ? motion.spin * motion.spin / link.inverse_inertia : 0));
}

/// Whether contacts with kinematic bodies give more energy than any plain blow of theirs. A body
/// that a motor or a heavy neighbour speeds up is no sign of a jam.
bool is_pumped(const RowSystem& system, const Survey& all) {
  double before = 0;
  double after = 0;
  for (const Link& link : system.links) {
    before += link.is_dynamic() ? kinetic_energy(link, link.before) : 0;
    after += link.is_dynamic() ? kinetic_energy(link, link.motion) : 0;
  }
  double given = 0;
  for (const Row& row : system.rows) {
    if (const Link& b = system.links[row.b]; row.of_contact() && !b.is_dynamic()) {
      given -= row.impulse * row.jacobian.rate({}, b.before);
    }
  }
  const double gain = after - before;
  return gain > before + 2 * all.mass * all.driving * all.driving && given > 0.5 * gain;
}

}  // namespace

bool is_jammed(const Bodies& bodies, const RowSystem& system, std::span<const Contact> contacts) {
  constexpr double beyond_any_load = 1e5;
  const auto drives = [](const Link& link) {
    return !link.is_dynamic() && link.before != Motion{};
  };
  const auto is_pushed = [](const Link& link) { return link.free != link.before; };
  if (std::ranges::none_of(system.links, drives) || std::ranges::any_of(system.links, is_pushed)) {
    return false;
  }
  const Survey all = survey(system);
  if (std::ranges::any_of(system.rows, [&](const Row& row) {
        return !row.is_turn() && std::abs(row.impulse) > beyond_any_load * all.mass * all.before;
      })) {
    return true;
  }
  const double gain = (all.after - all.before) / all.driving;
  return gain > gain_of_a_shot && is_pumped(system, all) &&
         ((gain > gain_of_no_true_wedge && has_pinch(system)) ||
          is_still_squeezed(bodies, system, contacts));
}

void remember_jam(Bodies& bodies, const RowSystem& system) {
  for (const Link& link : system.links) {
    bodies.mark(link.body, link.is_dynamic() ? status::jammed : 0);
  }
}

void forget_past_jam(Bodies& bodies, const RowSystem& system, std::span<const Contact> contacts) {
  if (!is_still_squeezed(bodies, system, contacts)) {
    for (const Link& link : system.links) {
      bodies.unmark(link.body, status::jammed);
    }
  }
}

double shot_speed(const RowSystem& system) {
  const Survey all = survey(system);
  return all.before + gain_of_a_shot * all.driving;
}

}  // namespace invar2d::detail
