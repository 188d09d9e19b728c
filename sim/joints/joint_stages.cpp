#include "joints/joint_stages.hpp"

#include <algorithm>
#include <utility>

namespace invar2d::detail {
namespace {

using Row = Mechanism::Row;

bool is_turn(const Row& row) { return row.axle.direction == V2{}; }

/// How far the rows are from being met: the worst length, and the worst error over its tolerance.
struct Misfit {
  double length = 0;
  double worst = 0;
};

Misfit misfit_of(const Context& context, const Mechanism& mechanism) {
  constexpr double tolerance = 1e-8;
  Misfit misfit;
  for (const Row& row : mechanism.rows) {
    const double error = row.role == RowRole::hold ? std::abs(row.error) : -row.error;
    const Joint& joint = context.joints[row.joint];
    const double unit = is_turn(row) ? 1 : pair_thickness(context.bodies, joint.a, joint.b);
    misfit.worst = std::max(misfit.worst, error / (tolerance * unit));
    misfit.length = std::max(misfit.length, is_turn(row) ? 0 : error);
  }
  return misfit;
}

}  // namespace

/// A joint that carries a force F on an arm r is a stiff pendulum, with ω² = F·r/I; a rod of length
/// L gives F/(m·L). The step is stable for ω·dt < 2, and a light link in a loaded chain easily has
/// more. An arm must also not turn far in a step, as the drifts are straight.
int substeps_needed(Context& context, const Mechanism& mechanism) {
  constexpr double most_phase = 0.7;
  constexpr double most_turn = 0.1;
  const Bodies& bodies = context.bodies;
  const bool single = mechanism.rows.front().joint == mechanism.rows.back().joint;
  double frequency_squared = 0;
  double turn_rate = 0;
  for (const Row& row : mechanism.rows) {
    const Joint& joint = context.joints[row.joint];
    const bool rod = joint.type() == JointType::distance;
    if (rod) {
      turn_rate = std::max(
          turn_rate, length(bodies.velocity(joint.b) - bodies.velocity(joint.a)) / joint.length);
    }
    for (const auto& [body, anchor] :
         {std::pair{joint.a, joint.anchor_a}, std::pair{joint.b, joint.anchor_b}}) {
      const double arm = length(anchor);
      if (arm > 0 || joint.type() == JointType::slider) {
        turn_rate = std::max(turn_rate, std::abs(bodies.spin[body]));
      }
      if (!bodies.is_dynamic(body)) {
        continue;
      }
      // A body on its only pivot swings about that, and not about its centroid.
      const double inertia =
          bodies.inertia[body] + (single && !rod ? bodies.mass[body] * arm * arm : 0);
      if (joint.motorised != 0 && arm > 0) {
        const double gain =
            joint.max_torque * context.dt / (bodies.inertia[body] + bodies.mass[body] * arm * arm);
        turn_rate = std::max(
            turn_rate, std::min(std::abs(joint.motor_speed), std::abs(bodies.spin[body]) + gain));
      }
      const double give = arm / inertia + (rod ? 2 / (bodies.mass[body] * joint.length) : 0);
      frequency_squared = std::max(frequency_squared, 2 * joint.tension * give);
    }
  }
  const double needed =
      context.dt * std::max(std::sqrt(frequency_squared) / most_phase, turn_rate / most_turn);
  // The load is known only after the fact, and a chain that snapped taut will soon do so again.
  constexpr double memory = 0.995;
  double& remembered = context.joints[mechanism.rows.front().joint].substeps;
  remembered = std::max(memory * remembered, needed < most_substeps ? needed : most_substeps);
  return std::max(static_cast<int>(std::ceil(remembered)), 1);
}

/// After a jolt this is a plastic impact. Otherwise the velocity is off by O(dt²) only, and flips
/// its sign each step; a tenth is enough to keep that from ringing, and drains next to nothing.
void catch_up(Context& context, Mechanism& mechanism) {
  unsigned jolts = 0;
  for (const Row& row : mechanism.rows) {
    jolts |= std::exchange(context.joints[row.joint].jolted, 0);
  }
  mechanism.load(context);
  for (Row& row : mechanism.rows) {
    row.target *= jolts != 0 ? 0 : 0.9;
  }
  mechanism.solve();
  mechanism.store(context);
  for (const Row& row : mechanism.rows) {
    context.books.book_energy(
        (jolts & jolt::plastic) != 0 ? Account::restitution : Account::integrator,
        mechanism.work(context, row, 0));
  }
}

/// A holding row reflects its rate, u_end = −u_start, so its impulse does no work. Solving for
/// u_end = 0 would drain a pendulum. A limit lets the gap close by the middle of the next step.
void aim(const Context& context, Mechanism& mechanism) {
  mechanism.load(context);
  for (Row& row : mechanism.rows) {
    const Joint& joint = context.joints[row.joint];
    const double start =
        mechanism.rate(row) - row.axle.rate(context.gain_of(joint.a), context.gain_of(joint.b));
    switch (row.role) {
      case RowRole::hold:
        row.target = -start;
        break;
      case RowRole::limit:
        row.target = -std::max({row.error / context.dt, start, 0.0});
        row.high = Mechanism::unbounded;
        break;
      case RowRole::motor:
        row.target = joint.motor_speed;
        row.high = joint.max_torque * context.dt;
        row.low = -row.high;
        break;
    }
  }
}

void settle_accounts(Context& context, const Mechanism& mechanism) {
  mechanism.store(context);
  for (const Row& row : mechanism.rows) {
    context.joints[row.joint].tension = 0;
  }
  for (const Row& row : mechanism.rows) {
    Joint& joint = context.joints[row.joint];
    joint.tension += is_turn(row) ? 0 : std::abs(row.impulse) / context.dt;
    joint.jolted |= row.role == RowRole::limit && row.impulse > 0 ? jolt::plastic : 0;
    const double work = mechanism.work(context, row, -0.5 * context.dt);
    const double against_forces =
        0.5 * context.dt * row.impulse *
        row.axle.rate(context.acceleration_of(joint.a), context.acceleration_of(joint.b));
    const double own = row.role == RowRole::hold ? 0 : work - against_forces;
    context.books.book_energy(row.role == RowRole::motor ? Account::input : Account::restitution,
                              own);
    context.books.book_energy(Account::integrator, work - own);
  }
}

/// Newton's method, in which the links' motions stand for displacements.
void close_gaps(Context& context, Mechanism& mechanism) {
  constexpr int most_rounds = 6;
  constexpr double most_turn = 0.3;
  Bodies& bodies = context.bodies;
  for (int round = 0; round < most_rounds; ++round) {
    mechanism.load(context);
    const Misfit misfit = misfit_of(context, mechanism);
    if (!(misfit.worst > 1)) {
      return;
    }
    mechanism.stand_still();
    for (Row& row : mechanism.rows) {
      row.target = -row.error;
    }
    mechanism.solve();
    // Near a dead point the linear answer is far too long.
    double excess = 1;
    for (const Link& link : mechanism.links) {
      if (bodies.is_dynamic(link.body)) {
        excess = std::max(
            {excess, std::abs(link.motion.spin) / most_turn,
             length(link.motion.velocity) / (4 * misfit.length + bodies.radius[link.body])});
      }
    }
    for (const Link& link : mechanism.links) {
      if (bodies.is_dynamic(link.body)) {
        const V2 displacement = link.motion.velocity / excess;
        bodies.set_position(link.body, bodies.position(link.body) + displacement);
        bodies.angle[link.body] += link.motion.spin / excess;
        book_displacement(context, link.body, displacement, Account::integrator);
      }
    }
  }
}

}  // namespace invar2d::detail
