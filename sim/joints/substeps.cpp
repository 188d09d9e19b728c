#include "joints/substeps.hpp"

#include <algorithm>
#include <utility>

#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// What a mechanism may do in one substep.
struct Stride {
  /// Position Verlet is stable for ω·h < 2, but loads are known only after the fact, and the rates
  /// that rigid rows reflect resonate far sooner: at 0.7 a whipping chain loses a tenth of its
  /// energy in ten seconds, and at 0.35 a thousandth.
  double phase = 0.35;
  double turn = 0.1;       ///< of an arm, as the drifts are straight
  double wild_turn = 0.5;  ///< after a blow, for which the step is taken again
  /// Of its count of substeps, the share that lasts a step: a chain that snapped taut will soon do
  /// so again. This halves it in 140 steps.
  double memory = 0.995;
};
constexpr Stride stride_of_a_chain;
/// Its give damps those rates.
constexpr Stride stride_of_a_loop{.phase = 0.7};
/// If it is limp, its limits and its contacts end any whip within a few steps.
constexpr Stride stride_of_a_ragdoll{.phase = 1, .turn = 0.25, .wild_turn = 1, .memory = 0.5};

const Stride& stride_of(const Mechanism& mechanism) {
  return mechanism.is_limp()    ? stride_of_a_ragdoll
         : mechanism.has_loop() ? stride_of_a_loop
                                : stride_of_a_chain;
}

/// A spring's energy swings by (ω·h)²/4, which is then 4%.
constexpr double most_spring_phase = 0.4;
/// The products of blocks that a step may spend on substeps: about 10 ms of them.
constexpr double work_per_step = 200'000;
/// A spring that is too stiff would blow up, so it gets these whatever they cost.
constexpr double most_for_springs = 1024;
/// What each other body that shares the substeps counts for.
constexpr std::size_t work_per_body = 8;
/// Their contacts take more iterations the more of them there are, up to about this much work.
constexpr std::size_t most_work_on_contacts = 16'000;

/// No mode is faster than ω² = S_a + S_b of some spring, where S sums k/m over a body's springs.
double spring_frequency(const Context& context, const Mechanism& mechanism) {
  const Bodies& bodies = context.bodies;
  const auto sum_over = [&](std::uint32_t body) {
    double sum = 0;
    if (bodies.is_dynamic(body)) {
      context.scene.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
        const Joint& spring = context.joints[slot];
        const V2 arm = body == spring.a ? spring.anchor_a : spring.anchor_b;
        const double give =
            spring.type() == JointType::hinge
                ? bodies.inverse_inertia(body)
                : bodies.inverse_mass(body) + bodies.inverse_inertia(body) * dot(arm, arm);
        sum += spring.has_spring() ? spring.stiffness * give : 0;
      });
    }
    return sum;
  };
  double fastest = 0;
  for (const std::uint32_t slot : mechanism.springs()) {
    fastest =
        std::max(fastest, sum_over(context.joints[slot].a) + sum_over(context.joints[slot].b));
  }
  return std::sqrt(fastest);
}

struct Pace {
  double frequency_squared = 0;
  double turn_rate = 0;
};

/// A joint that carries a force F on an arm r is a stiff pendulum, with ω² = F·r/I; a rod of length
/// L gives F/(m·L). A link in a chain has two of them.
void note_pace(const Context& context, const Joint& joint, bool only_joint, Pace& pace) {
  const Bodies& bodies = context.bodies;
  const JointKind& kind = kind_of(joint.type());
  const auto note_turn = [&](double rate) { pace.turn_rate = std::max(pace.turn_rate, rate); };
  if (joint.type() == JointType::rope && joint.tension == 0) {
    return;
  }
  if (kind.is_rod) {
    note_turn(length(bodies.velocity(joint.b) - bodies.velocity(joint.a)) / joint.length);
  }
  for (const auto& [body, anchor] :
       {std::pair{joint.a, joint.anchor_a}, std::pair{joint.b, joint.anchor_b}}) {
    const double arm = length(anchor);
    if (arm > 0 || (kind.slides && body == joint.b)) {
      note_turn(std::abs(bodies.spin[body]));
    }
    if (!bodies.is_dynamic(body)) {
      continue;
    }
    const double about_pivot = bodies.inertia[body] + bodies.mass[body] * arm * arm;
    if (joint.motorised != 0 && kind.motor == Drive::turn && arm > 0 && bodies.turns(body)) {
      const double gain = joint.strength * context.scene.setup.def.dt / about_pivot;
      note_turn(std::min(std::abs(joint.motor_speed), std::abs(bodies.spin[body]) + gain));
    }
    // A body on its only pivot swings about that, and not about its centroid.
    const double swinging = only_joint && !kind.is_rod ? about_pivot : bodies.inertia[body];
    const double give = (bodies.turns(body) ? arm / swinging : 0) +
                        (kind.is_rod ? 2 / (bodies.mass[body] * joint.length) : 0);
    pace.frequency_squared = std::max(pace.frequency_squared, 2 * joint.tension * give);
  }
}

Pace pace_of(const Context& context, const Mechanism& mechanism) {
  if (const Ragdoll* ragdoll = mechanism.ragdoll()) {
    const auto [stiffest, fastest] = ragdoll->pace(context);
    return {2 * stiffest, fastest};
  }
  const bool only_joint = mechanism.rigid_joints() == 1;
  Pace pace;
  for (const std::uint32_t slot : mechanism.joints()) {
    prefetch_ahead(context.joints[slot], offsetof(Joint, shift));
    if (context.joints[slot].is_rigid()) {
      note_pace(context, context.joints[slot], only_joint, pace);
    }
  }
  return pace;
}

double affordable_substeps(const Context& context, Mechanism& mechanism, std::size_t company) {
  if (mechanism.work == 0 && mechanism.is_ragdoll()) {
    mechanism.work = work_per_body * mechanism.bodies().size();
  } else if (mechanism.work == 0) {
    DirectSolver& solver = mechanism.load(context);
    solver.prepare(context.tasks.simd);
    mechanism.work = solver.work();
    mechanism.is_beyond_substeps = static_cast<double>(mechanism.work) > work_per_step;
  }
  const auto work =
      static_cast<double>(mechanism.work + work_per_body * company +
                          std::min(2 * work_per_body * company * company, most_work_on_contacts));
  return std::clamp(std::floor(work_per_step / work), 1.0, most_substeps);
}

/// A NaN gives the most.
double at_most(double needed, double most) { return needed < most ? needed : most; }

}  // namespace

int substeps_needed(Context& context, Mechanism& mechanism, std::size_t company) {
  const double step = context.scene.setup.def.dt;
  if (!mechanism.spring_frequency) {
    mechanism.spring_frequency = spring_frequency(context, mechanism);
  }
  double substeps =
      at_most(step * *mechanism.spring_frequency / most_spring_phase, most_for_springs);
  if (mechanism.is_rigid()) {
    const Pace pace = pace_of(context, mechanism);
    const double for_loads = step * std::sqrt(pace.frequency_squared) / stride_of(mechanism).phase;
    const double affordable = affordable_substeps(context, mechanism, company);
    double& remembered = context.joints[mechanism.joints().front()].substeps;
    remembered = at_most(
        std::max({remembered, for_loads, step * pace.turn_rate / stride_of(mechanism).turn}),
        affordable);
    mechanism.overloaded =
        step * std::sqrt(pace.frequency_squared) > stride_of_a_loop.phase * affordable;
    substeps = std::max(substeps, remembered);
  }
  return std::max(static_cast<int>(std::ceil(substeps)), 1);
}

double substeps_missed(Context& context, Mechanism& mechanism, std::size_t company) {
  const Stride& stride = stride_of(mechanism);
  const double limit_pace = std::exchange(mechanism.limit_pace, 0);
  const auto is_jolted = [&](std::uint32_t slot) { return context.joints[slot].jolted != 0; };
  if (!mechanism.is_rigid() ||
      std::none_of(mechanism.joints().begin(), mechanism.joints().end(), is_jolted)) {
    return 0;
  }
  const double turn_rate = pace_of(context, mechanism).turn_rate;
  if (!(context.dt * turn_rate > stride.wild_turn) && limit_pace == 0) {
    return 0;
  }
  const double step = context.scene.setup.def.dt;
  const double needed = at_most(step * std::max(turn_rate / stride.turn, limit_pace),
                                affordable_substeps(context, mechanism, company));
  return needed * context.dt > 2 * step ? needed : 0;
}

void relax_substeps(Context& context, const Mechanism& mechanism) {
  constexpr double most_remembered = 256;
  double& remembered = context.joints[mechanism.joints().front()].substeps;
  remembered = stride_of(mechanism).memory * std::min(remembered, most_remembered);
}

}  // namespace invar2d::detail
