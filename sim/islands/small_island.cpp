#include "islands/small_island.hpp"

#include <algorithm>

#include "joints/joint_stages.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

/// A direct solve leaves no error for the slop to hide, so half of it will do.
constexpr double direct_slop = 0.5 * slop_share;

/// A gap may close by the middle of the next substep. And as an impulse J does the work
/// J·(u_start + u_end)/2, the target of u_end is at most −u_start, or it would add energy.
void add_resting_contact(const Context& context, const Island& island, const Contact& contact,
                         Assembly& assembly) {
  const WarmStart* last = island.last_load(contact);
  const double tolerance = velocity_tolerance(context, island, contact);
  const Chord chord = chord_of(context, contact);
  const Motion gain_a = context.gain_of(contact.a);
  const Motion gain_b = context.gain_of(contact.b);
  for (Row& row :
       assembly.add_contact(context.scene, contact, island.index_of(contact), context.dt)) {
    if (row.role == RowRole::contact) {
      const double start = assembly.solver.rate(row) - row.jacobian.rate(gain_a, gain_b);
      const double workless = start < 0 ? -start : std::min(tolerance - start, 0.0);
      row.target = std::min(row.target + chord.parting[row.place], workless);
    } else {
      row.target += chord.slip;
    }
    if (last != nullptr) {
      row.impulse = context.dt * (row.role == RowRole::friction ? last->friction_force
                                  : contact.count == 2          ? last->normal_force[row.place]
                                                                : last->load());
    }
  }
  assembly.add_rolling(context.scene, contact);
  if (Row& row = assembly.solver.rows.back(); row.role == RowRole::rolling && last != nullptr) {
    row.impulse = context.dt * last->rolling_torque;
  }
}

void keep_contact_forces(const Context& context, const Island& island, const RowSystem& system) {
  for (const Contact* contact : island.contacts) {
    island.open_carried(*contact, false);
  }
  for (const Row& row : system.rows) {
    const double force = row.impulse / context.dt;
    if (row.role == RowRole::friction) {
      island.carried[row.source].friction_force = force;
    } else if (row.role == RowRole::rolling) {
      island.carried[row.source].rolling_torque = force;
    } else if (row.role == RowRole::contact && island.all_contacts[row.source].count == 2) {
      island.carried[row.source].normal_force[row.place] = force;
    } else if (row.role == RowRole::contact) {
      island.carried[row.source].normal_force = {0.5 * force, 0.5 * force};
    }
  }
}

/// The same rows once more, in which motions stand for displacements.
void push_small_island_apart(Context& context, const Island& island, DirectSolver& solver,
                             Fences& fences) {
  const Bodies& bodies = context.bodies;
  // A body that is too large for its gap must not be pushed without end.
  constexpr double give = 1e-3;
  double mass = 0;
  for (const Link& link : solver.links) {
    mass += bodies.mass[link.body];
  }
  solver.stand_still();
  double longest = 0;
  for (Row& row : solver.rows) {
    if (row.role == RowRole::contact) {
      const Contact& contact = island.all_contacts[row.source];
      const double parting = row.jacobian.rate(bodies.motion(contact.a), bodies.motion(contact.b));
      row.target =
          push_target(context, contact, row.place,
                      parting - chord_of(context, contact).parting[row.place], direct_slop);
      row.compliance = give / mass;
      longest = std::max(longest, row.target);
    }
  }
  if (longest == 0) {
    return;
  }
  const auto solve_for_share = [&] {
    solver.prepare(context.tasks.simd);
    solver.solve(context.counters);
    double share = 1;
    for (const Link& link : solver.links) {
      share = std::min(share, allowed_share(bodies, link.body, link.motion, longest));
    }
    return share;
  };
  double share = solve_for_share();
  // A light body that is wedged by heavy ones would be turned far for little gain, and back in the
  // next substep. So it is made as hard to turn as if it had all the mass.
  if (share < 1) {
    for (Link& link : solver.links) {
      if (allowed_share(bodies, link.body, link.motion, longest) < 1) {
        link.inverse_inertia *= bodies.mass[link.body] / mass;
      }
    }
    share = solve_for_share();
  }
  fences.find(context.scene, island.contacts);
  const double wanted = share;
  for (const Link& link : solver.links) {
    share = std::min(share, wanted * fences.share_within(context.scene, link.body,
                                                         wanted * link.motion.velocity));
  }
  for (const Link& link : solver.links) {
    displace(context, link.body, share * link.motion, Account::overlap);
  }
}

}  // namespace

/// A resting impulse books J·(ū − a·h/2), with ū the mean relative speed around the whole solve and
/// a the relative acceleration from all forces. So a body at rest books nothing.
void commit_solve(Context& context, RowSystem& system, std::span<Contact> contacts) {
  const RowWork work = commit_rows(context, system, -0.5 * context.dt, contacts);
  context.books.book_energy(Account::integrator, work.holds);
  book_contact_work(context, work.stops, work.friction);
  keep_joint_forces(context, system);
}

void solve_mechanism(Context& context, Mechanism& mechanism) {
  if (!mechanism.has_rows()) {
    return;
  }
  if (Ragdoll* ragdoll = mechanism.ragdoll()) {
    mechanism.lies_still = ragdoll->coast(context);
    if (!mechanism.lies_still) {
      ragdoll->aim(context);
      ragdoll->solve(context.counters);
      ragdoll->commit(context);
    }
    return;
  }
  DirectSolver& solver = mechanism.solver();
  solver.clear();
  add_aimed_joints(context, mechanism, solver);
  solver.prepare(context.tasks.simd);
  solver.solve(context.counters);
  commit_solve(context, solver);
  mechanism.lies_still = lies_still(context, mechanism);
}

void solve_small_island(Context& context, const Island& island, Assembly& assembly,
                        Fences& fences) {
  DirectSolver& solver = assembly.solver;
  assembly.clear(context.bodies);
  for (Mechanism* mechanism : island.mechanisms) {
    add_aimed_joints(context, *mechanism, solver);
  }
  assembly.adopt_links();
  for (const Contact* contact : island.contacts) {
    add_resting_contact(context, island, *contact, assembly);
  }
  solver.prepare(context.tasks.simd);
  solver.drop_harmful_impulses();
  solver.solve(context.counters);
  commit_solve(context, solver, island.all_contacts);
  keep_contact_forces(context, island, solver);
  if (std::ranges::any_of(island.contacts,
                          [](const Contact* contact) { return is_deep(*contact, direct_slop); })) {
    push_small_island_apart(context, island, solver, fences);
  }
}

}  // namespace invar2d::detail
