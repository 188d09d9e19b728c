#include "solver/jam.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

// What a body gains over the fastest before it, in speeds of the kinematic body.
constexpr double gain_of_a_shot = 6;
/// Between bodies that have not sunk in, a wedge is true unless it is under about half a degree.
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

/// Whether two pairs that push have sunk in farther than resting ones do.
bool is_squeezed(const RowSystem& system, std::span<const Contact> contacts) {
  const Contact* first = nullptr;
  for (const Row& row : system.rows) {
    if (row.role != RowRole::contact || row.impulse == 0) {
      continue;
    }
    if (const Contact& contact = contacts[row.source];
        contact.depth() > slop_share * contact.thickness) {
      if (first != nullptr && first->key() != contact.key()) {
        return true;
      }
      first = &contact;
    }
  }
  return false;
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

bool is_jammed(const RowSystem& system, std::span<const Contact> contacts) {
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
         (gain > gain_of_no_true_wedge || is_squeezed(system, contacts));
}

double shot_speed(const RowSystem& system) {
  const Survey all = survey(system);
  return all.before + gain_of_a_shot * all.driving;
}

}  // namespace invar2d::detail
