#include "joints/joint_stages.hpp"

#include <algorithm>
#include <utility>

#include "joints/joint_kind.hpp"
#include "joints/rope_joint.hpp"
#include "joints/spring_joint.hpp"
#include "joints/target_joint.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

unsigned take_jolts(Context& context, const Mechanism& mechanism) {
  unsigned jolts = 0;
  for (const std::uint32_t joint : mechanism.joints()) {
    jolts |= std::exchange(context.joints[joint].jolted, 0);
  }
  return jolts;
}

/// Leaves that share of each holding row's rate.
void project_velocities(Context& context, DirectSolver& solver, double share, Account account) {
  for (Row& row : solver.rows) {
    row.target *= row.role == RowRole::hold ? share : 1;
  }
  solver.prepare(context.tasks.simd);
  solver.solve(context.counters);
  const RowWork work = commit_rows(context, solver, 0);
  context.books.book_energy(account, work.holds);
  book_contact_work(context, work.stops, 0);
}

void aim_damper(const RowSystem& system, double grip, double start, Row& row) {
  const double theta = damper_blend(grip, system.inverse_mass(row));
  row.compliance = 1 / (grip * theta);
  row.target = -(1 - theta) / theta * start;
  row.bound_by(no_bound);
}

/// The time in which a compliant row creeps back, plus the substep. With less than a few steps, a
/// taut bridge would be a trampoline whose energy no total shows.
double creep_time(const Context& context) { return context.dt + 4 * context.scene.setup.def.dt; }

/// A compliant row is a damped spring with the stretch s: J/h = −k·(s + T·ū), with T the creep time
/// and ū = (u_start + u_end)/2.
void aim_give(const Context& context, const Joint& joint, Row& row) {
  if (row.compliance > 0) {
    const double step = context.scene.setup.def.dt;
    row.compliance *= 2 * step * step / (context.dt * creep_time(context));
    row.target -= 2 * joint.stretches[row.place] / creep_time(context);
  }
}

/// As for a contact, the gap may close by the middle of the next substep. A rope that swings flies
/// along chords, and is sent back along the next, as a rod is. Once it is taut it has room to
/// reflect its rate exactly; more than that would be a bounce.
void aim_limit(const Context& context, const Joint& joint, double start, Row& row) {
  constexpr double room_when_taut = 1.5;
  row.target = -std::max({row.error / context.dt, start, 0.0});
  if (joint.type() == JointType::rope) {
    const double chord = (joint.tension > 0 ? room_when_taut : 1) *
                         rope_chord_speed(joint, context.bodies, context.dt);
    row.target = std::min(chord - std::max(row.error, 0.0) / context.dt, -start);
  }
  row.high = no_bound;
}

/// Under a tension F, a link has the stiffness K = Σ F·r against turning, and a rod F/L across.
/// Where the substeps are too long for that, an impulse −b·u_end is added, as the implicit Euler
/// method would. It is stable for K·h² < 4m + 2b, and b = K·h² − m damps slow swings but little.
void add_stabilisers(const Context& context, const Mechanism& mechanism, std::size_t first_link,
                     std::size_t first_row, RowSystem& system) {
  const double squared_time = context.dt * context.dt;
  const auto add = [&](Row row, double missing) {
    if (missing * system.inverse_mass(row) > 1e-3) {
      row.role = RowRole::stabiliser;
      row.target = 0;
      row.compliance = 1 / missing;
      row.impulse = 0;
      row.bound_by(no_bound);
      system.rows.push_back(row);
    }
  };
  for (std::size_t k = first_row, end = system.rows.size(); k < end; ++k) {
    const Joint& joint = context.joints[system.rows[k].source];
    if (kind_of(joint.type()).is_rod) {
      Row across = system.rows[k];
      const Anchors anchors = anchors_of(joint, context.bodies);
      const V2 direction = perp(across.jacobian.direction);
      across.jacobian = {direction, cross(anchors.arm_a, direction),
                         cross(anchors.arm_b, direction)};
      add(across, squared_time * joint.tension / joint.length - 0.5 / system.inverse_mass(across));
    }
  }
  const auto world = static_cast<std::uint32_t>(first_link + mechanism.bodies().size());
  for (auto link = static_cast<std::uint32_t>(first_link); link < world; ++link) {
    const std::uint32_t body = system.links[link].body;
    double stiffness = 0;
    context.scene.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
      const Joint& joint = context.joints[slot];
      stiffness += joint.tension * length(body == joint.a ? joint.anchor_a : joint.anchor_b);
    });
    add({.jacobian = {{}, 1, 1}, .a = link, .b = world},
        squared_time * stiffness - context.bodies.inertia[body]);
  }
}

/// How far a row has to move. A compliant one is left a little play about its stretch, which its
/// spring then takes up: moving a taut bridge's light planks would only drive them into their load.
double correction_of(const Context& context, const Row& row) {
  if (row.compliance == 0) {
    return -row.error;
  }
  const Joint& joint = context.joints[row.source];
  const double play = 1e-3 * unit_of(context, row);
  const double off = joint.stretches[row.place] - row.error;
  return off - std::clamp(off, -play, play);
}

bool is_negligible(const Context& context, const Row& row, double error) {
  return !(error > 1e-8 * unit_of(context, row));
}

/// The worst error that is a length, or nothing if all rows are met.
std::optional<double> widest_gap(const Context& context, const RowSystem& system) {
  bool met = true;
  double widest = 0;
  for (const Row& row : system.rows) {
    prefetch_ahead(row);
    const double error = row.role == RowRole::hold    ? std::abs(correction_of(context, row))
                         : row.role == RowRole::limit ? correction_of(context, row)
                                                      : 0;
    met = met && is_negligible(context, row, error);
    widest = std::max(widest, row.is_turn() ? 0 : error);
  }
  return met ? std::nullopt : std::optional{widest};
}

/// Newton's method, in which the links' motions stand for displacements. The Jacobians of the last
/// solve serve as long as the links hardly turn.
void project_positions(Context& context, Mechanism& mechanism) {
  constexpr int most_rounds = 6;
  constexpr double most_turn = 0.3;
  constexpr double slight_turn = 1e-3;
  DirectSolver& solver = mechanism.solver();
  double earlier = no_bound;
  for (int round = 0; round < most_rounds; ++round) {
    const std::optional<double> longest = widest_gap(context, solver);
    // What is left then is a contradiction, or the stretch of a loop at a dead point.
    if (!longest || *longest > 0.5 * earlier) {
      return;
    }
    earlier = *longest;
    solver.stand_still();
    for (Row& row : solver.rows) {
      row.target = correction_of(context, row);
    }
    solver.solve(context.counters);
    // Near a dead point the linear answer is far too long.
    double excess = 1;
    double turn = 0;
    for (const Link& link : solver.links) {
      if (link.is_dynamic()) {
        excess = std::max({excess, std::abs(link.motion.spin) / most_turn,
                           length(link.motion.velocity) / (4 * *longest + link.radius)});
        turn = std::max(
            {turn, std::abs(link.motion.spin), length(link.motion.velocity) / link.radius});
      }
    }
    for (const Link& link : solver.links) {
      displace(context, link.body, (1 / excess) * link.motion, Account::integrator);
    }
    if (turn > slight_turn) {
      mechanism.load(context).prepare(context.tasks.simd);
    } else {
      mechanism.measure_errors(context);
    }
  }
}

}  // namespace

double unit_of(const Context& context, const Row& row) {
  const Joint& joint = context.joints[row.source];
  return row.is_turn() ? 1 : pair_thickness(context.bodies, joint.a, joint.b);
}

void brace_joints(const Context& context, double motor_share, RowSystem& system) {
  for (Row& row : system.rows) {
    if (row.role == RowRole::limit) {
      row.target = std::min(row.target, -std::max(row.error, 0.0) / context.dt);
      row.high = no_bound;
    } else if (row.role == RowRole::motor) {
      row.bound_by(motor_share * context.joints[row.source].strength * context.dt);
    }
  }
}

void project_jolts(Context& context, Mechanism& mechanism) {
  if (mechanism.is_rigid() && take_jolts(context, mechanism) != 0) {
    project_velocities(context, mechanism.load(context), 0, Account::restitution);
    context.conclude(Occasion::catching);
    // It may be open too, which one that coasts would not see.
    context.joints[mechanism.joints().front()].jolted |=
        mechanism.is_ragdoll() ? jolt::numerical : 0;
  }
}

void add_aimed_joints(const Context& context, Mechanism& mechanism, RowSystem& system) {
  const std::size_t first_link = system.links.size();
  const std::size_t first_row = system.rows.size();
  mechanism.append_to(context, system);
  const double slight = mechanism.slight_travel() / context.dt;
  double unrest = 0;
  for (Row& row : std::span(system.rows).subspan(first_row)) {
    const Joint& joint = context.joints[row.source];
    prefetch_ahead(row);
    prefetch_ahead(joint);
    const double start =
        system.rate(row) - row.jacobian.rate(context.gain_of(joint.a), context.gain_of(joint.b));
    row.impulse = context.dt * joint.forces[row.place];
    if (row.role == RowRole::hold) {
      // It reflects its rate, so that its impulse does no work. Solving for u_end = 0 would drain a
      // pendulum. But a vast one would then ring for ever from what it has let pass.
      row.target = std::abs(start) < 4 * slight ? 0 : -start;
      unrest = std::max(unrest, row.is_turn() ? 0 : std::abs(start));
      aim_give(context, joint, row);
    } else if (row.role == RowRole::damper) {
      aim_damper(system, joint.damping * context.dt, start, row);
    } else if (row.role == RowRole::limit) {
      aim_limit(context, joint, start, row);
      aim_give(context, joint, row);
    } else if (row.role == RowRole::pull) {
      if (row.place == 1) {
        aim_target(context, system, (&row)[-1], row);
      }
    } else {
      row.target = joint.motor_speed;
      row.bound_by(joint.strength * context.dt);
      // A motor that presses on a stop would leave the rounding of both in the motion.
      row.impulse = std::clamp(row.impulse, row.low, row.high);
    }
  }
  // Only what builds up gently may pass. Else the impulses that stopped it would start it again.
  system.slight_speed = std::max(system.slight_speed, std::min(slight, slight / 32 + 8 * unrest));
  if (mechanism.overloaded) {
    add_stabilisers(context, mechanism, first_link, first_row, system);
  }
}

void keep_joint_forces(Context& context, const RowSystem& system) {
  V2 pull;
  for (const Row& row : system.rows) {
    if (row.of_contact() || row.role == RowRole::stabiliser) {
      continue;
    }
    Joint& joint = context.joints[row.source];
    prefetch_ahead(row);
    prefetch_ahead(joint);
    const double force = row.impulse / context.dt;
    const bool swings = joint.type() == JointType::rope && joint.tension > 0;
    joint.forces[row.place] = force;
    if (row.role == RowRole::hold || joint.type() == JointType::rope) {
      double& stretch = joint.stretches[row.place];
      const double mean_rate =
          -(0.5 * row.compliance * row.impulse + stretch / creep_time(context));
      stretch = row.compliance > 0 ? stretch + context.dt * mean_rate : 0;
    }
    pull = (row.place == 0 ? V2{} : pull) + force * row.jacobian.direction;
    joint.tension = joint.is_rigid() ? length(pull) : 0;
    joint.jolted |= row.role == RowRole::limit && force > 0 && !swings ? jolt::plastic : 0;
  }
}

bool lies_still(const Context& context, Mechanism& mechanism) {
  const double slow = 10 * mechanism.slight_travel() / context.dt;
  const auto is_slow = [&](const Link& link) { return top_speed(link, link.motion) < slow; };
  return slow > 0 && std::ranges::all_of(mechanism.solver().links, is_slow) &&
         !widest_gap(context, mechanism.solver());
}

/// Without a jolt the rates are off by O(h²) only, and flip their sign in each substep. A tenth is
/// enough to keep that from ringing, and drains next to nothing.
void project_joints(Context& context, Mechanism& mechanism) {
  if (!mechanism.is_rigid()) {
    return;
  }
  const unsigned jolts = take_jolts(context, mechanism);
  if (std::exchange(mechanism.lies_still, false) && jolts == 0) {
    return;
  }
  if (Ragdoll* ragdoll = mechanism.ragdoll()) {
    ragdoll->project(context, jolts);
    return;
  }
  DirectSolver& solver = mechanism.load(context);
  const auto is_calm = [&](const Row& row) {
    return row.role != RowRole::hold ||
           is_negligible(context, row, std::abs(row.target) * context.dt);
  };
  if (jolts == 0 && std::all_of(solver.rows.begin(), solver.rows.end(), is_calm) &&
      !widest_gap(context, solver)) {
    return;
  }
  for (Row& row : solver.rows) {
    // A motor keeps its speed with the strength that it has left.
    if (const Joint& joint = context.joints[row.source]; row.role == RowRole::motor) {
      row.bound_by(std::max(joint.strength - std::abs(joint.forces[row.place]), 0.0) * context.dt);
    }
  }
  const bool plastic = (jolts & jolt::plastic) != 0;
  project_velocities(context, solver, jolts != 0 ? 0 : 0.9,
                     plastic ? Account::restitution : Account::integrator);
  project_positions(context, mechanism);
  context.conclude(plastic ? Occasion::catching : Occasion::projection);
  for (const Row& row : solver.rows) {
    if (row.compliance > 0) {
      const double stretch = row.error + correction_of(context, row);
      context.joints[row.source].stretches[row.place] =
          row.role == RowRole::limit ? std::min(stretch, 0.0) : stretch;
    }
  }
}

}  // namespace invar2d::detail
