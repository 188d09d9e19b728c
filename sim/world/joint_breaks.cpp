#include "world/joint_breaks.hpp"

#include <algorithm>

#include "math/convert.hpp"
#include "world/lifetime.hpp"

namespace invar2d::detail {
namespace {

/// Its mean load over its strength.
double strain_of(const Joint& joint, double dt) {
  const auto share = [&](double impulse, double strength) {
    return strength > 0 ? impulse / dt / strength : 0;
  };
  return std::max(share(length(joint.impulse), joint.break_force),
                  share(std::abs(joint.angular_impulse), joint.break_torque));
}

}  // namespace

bool find_overloads(Engine& engine, bool all, std::vector<JointBreak>& overloads) {
  // Joints that share a load evenly go together, whatever the rounding.
  constexpr double as_strained = 1 - 1e-6;
  const State& state = engine.state;
  const double dt = engine.setup.def.dt;
  overloads.clear();
  for (const auto& mechanism : engine.mechanisms.all()) {
    double worst = 0;
    for (const std::uint32_t slot : mechanism->joints()) {
      worst = std::max(worst, strain_of(state.joints[slot], dt));
    }
    for (std::size_t k = 0; worst > 1 && k < mechanism->joints().size(); ++k) {
      const std::uint32_t slot = mechanism->joints()[k];
      const Joint& joint = state.joints[slot];
      if (strain_of(joint, dt) > (all ? 1 : std::max(as_strained * worst, 1.0))) {
        overloads.push_back({{slot, joint.generation},
                             engine.id_of(joint.a),
                             engine.partner_of(joint),
                             {0, 0},
                             exported(joint.impulse / dt),
                             joint.angular_impulse / dt,
                             state.joint_user_data[slot]});
      }
    }
  }
  return !overloads.empty();
}

void break_joints(Engine& engine, const std::vector<JointBreak>& overloads) {
  const State& state = engine.state;
  for (JointBreak event : overloads) {
    const Joint& joint = state.joints[event.joint.index];
    event.point = exported(to_world(frame_of(state.bodies, joint.a), joint.anchor_a));
    remove_joint(engine, event.joint.index);
    engine.journal.note(event);
  }
  engine.mechanisms.update(engine.context().scene, state.joints);
}

}  // namespace invar2d::detail
