// The joints of the C API.

#include "c_api/boundary.hpp"
#include "c_api/definitions.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

invar2d_joint_state joint_state_to_c(const World& world, JointId joint) {
  const JointState state = world.state(joint);
  return {.joint = joint_to_c(joint),
          .a = body_to_c(state.a),
          .b = body_to_c(state.b.value_or(BodyId{})),
          .anchor_a = vector_to_c(state.anchor_a),
          .anchor_b = vector_to_c(state.anchor_b),
          .force = vector_to_c(state.force),
          .torque = state.torque,
          .angle = state.angle,
          .travel = state.travel,
          .length = state.length,
          .user_data = world.user_data(joint),
          .type = static_cast<std::int32_t>(state.type)};
}

invar2d_joint_break joint_break_to_c(const JointBreak& event) {
  return {.joint = joint_to_c(event.joint),
          .a = body_to_c(event.a),
          .b = body_to_c(event.b.value_or(BodyId{})),
          .point = vector_to_c(event.point),
          .force = vector_to_c(event.force),
          .torque = event.torque,
          .user_data = event.user_data};
}

JointChange change_of(std::int32_t setting, double value) {
  switch (setting) {
    case INVAR2D_SETTING_SPEED:
      return {.speed = value};
    case INVAR2D_SETTING_MAX_TORQUE:
      return {.max_torque = value};
    case INVAR2D_SETTING_MAX_FORCE:
      return {.max_force = value};
    default:
      throw Error("setting cannot be " + std::to_string(setting));
  }
}

}  // namespace

invar2d_status invar2d_add_joint(invar2d_world* world, const invar2d_joint_def* def,
                                 invar2d_joint* joint) {
  return guarded([&] {
    const JointId id = world_of(world).add_joint(joint_def_from_c(def));
    if (joint != nullptr) {
      *joint = joint_to_c(id);
    }
  });
}

invar2d_status invar2d_remove_joint(invar2d_world* world, invar2d_joint joint) {
  return guarded([&] { world_of(world).remove(joint_from_c(joint)); });
}

invar2d_status invar2d_change_joint(invar2d_world* world, invar2d_joint joint, int32_t setting,
                                    double value) {
  return guarded([&] { world_of(world).change(joint_from_c(joint), change_of(setting, value)); });
}

invar2d_status invar2d_set_target(invar2d_world* world, invar2d_joint joint, invar2d_vec2 target) {
  return guarded(
      [&] { world_of(world).change(joint_from_c(joint), {.target = vector_from_c(target)}); });
}

invar2d_status invar2d_read_joint(const invar2d_world* world, invar2d_joint joint,
                                  invar2d_joint_state* state) {
  return guarded(
      [&] { required(state, "state") = joint_state_to_c(world_of(world), joint_from_c(joint)); });
}

invar2d_status invar2d_read_joints(const invar2d_world* world, invar2d_joint_state* states,
                                   size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).joints(), states, capacity, count,
              [&](JointId joint) { return joint_state_to_c(world->world, joint); });
  });
}

invar2d_status invar2d_read_joint_breaks(const invar2d_world* world, invar2d_joint_break* breaks,
                                         size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).events().joint_breaks, breaks, capacity, count, joint_break_to_c);
  });
}
