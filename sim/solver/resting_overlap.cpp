#include <algorithm>

#include "solver/resting.hpp"
#include "solver/sweep_schedule.hpp"

// Pushing overlaps apart.

namespace invar2d::detail {
namespace {

/// A wedge can turn a small push into a long one, which is cut short so that nothing is jumped.
void shift_body(Context& context, std::uint32_t body, const Motion& shift) {
  Bodies& bodies = context.bodies;
  if (!bodies.is_dynamic(body) || (shift.velocity == V2{} && shift.spin == 0)) {
    return;
  }
  const double travel = terms_of(shift.velocity) + std::abs(shift.spin) * bodies.radius[body];
  const double share = std::min(1.0, bodies.thickness[body] / travel);
  bodies.set_position(body, bodies.position(body) + share * shift.velocity);
  bodies.angle[body] += share * shift.spin;
  book_displacement(context, body, share * shift.velocity, Account::overlap);
}

}  // namespace

/// The same rows once more, in which motions stand for displacements.
void RestingSolver::push_apart(Context& context) {
  constexpr double share_per_step = 0.5;
  constexpr double longest_push = 0.2;  // of the thickness
  constexpr double steps_to_part = 10;  // a pair that parts sooner by itself is left alone
  if (std::none_of(resting_.begin(), resting_.end(), [](const Contact* contact) {
        return contact->depth() > 1.5 * slop_share * contact->thickness;
      })) {
    return;
  }
  double deepest = 0;
  for (const ContactGraph::Seat& seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    ContactBatch& batch = graph_.batches[seat.batch];
    const double slop = slop_share * contact.thickness;
    for (int k = 0; k < seat.points(); ++k) {
      double target = seat.point(k).depth - slop;
      if (target > 0) {
        const double speed =
            parting_speed(contact.normal, seat.point(k), motion_of(graph_.motions[seat.a]),
                          motion_of(graph_.motions[seat.b]));
        target = steps_to_part * context.dt * speed > target
                     ? 0
                     : std::min(share_per_step * target, longest_push * contact.thickness);
        deepest = std::max(deepest, target);
      }
      batch.point(k).target[seat.lane] = target;
      batch.point(k).impulse.now[seat.lane] = 0;
    }
  }
  if (deepest == 0) {
    return;
  }
  std::fill(graph_.motions.begin(), graph_.motions.end(), SolverBody{});
  for (Mechanism* mechanism : touched_) {
    mechanism->load(context);
    mechanism->stand_still();
  }
  Momentum momentum;
  for (std::size_t left = most_sweeps(graph_.seats.size(), 0) / 3; left > 0; --left) {
    graph_.carry_on(momentum.share(), context.tasks);
    const double change = graph_.sweep(Pass::position, context.tasks, momentum.share());
    momentum.note(change);
    solve_touched();
    if (change < 1e-3 * deepest) {
      break;
    }
  }
  for (std::size_t member = 1; member < graph_.members.size(); ++member) {
    shift_body(context, graph_.members[member].body, motion_of(graph_.motions[member]));
  }
  for (const Mechanism* mechanism : touched_) {
    for (const Link& link : mechanism->links) {
      if (graph_.member_of(link.body) == ContactGraph::no_member) {
        shift_body(context, link.body, link.motion);
      }
    }
  }
}

}  // namespace invar2d::detail
