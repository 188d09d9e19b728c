#include <utility>

#include "joints/spring_joint.hpp"
#include "math/convert.hpp"
#include "math/require.hpp"
#include "world/lifetime.hpp"

namespace invar2d {
namespace detail {
namespace {

void check_anchors(const JointDef& def, const JointKind& kind) {
  for (const auto& anchor : {def.anchor, def.anchor_a, def.anchor_b}) {
    require_finite(anchor ? plain(*anchor) : V2{}, "an anchor");
  }
  if (kind.two_anchors) {
    require(!def.anchor, kind.name, " takes anchor_a and anchor_b, not anchor");
    require(def.b || def.anchor_b, kind.name, " to the world needs anchor_b");
  } else {
    require(!def.anchor_a && !def.anchor_b, kind.name, " takes anchor, not anchor_a or anchor_b");
  }
  require(def.b != def.a, "a joint needs two different bodies");
  require_direction(plain(def.axis), "the axis");
}

void check_joint_change(JointType type, bool motorised, const JointChange& change) {
  const JointKind& kind = kind_of(type);
  const bool is_target = type == JointType::target;
  require(!change.target || is_target, kind.name, " has no target");
  require(is_target ? !change.speed && !change.max_torque : motorised, "the joint has no motor");
  require(!change.max_torque || kind.motor == Drive::turn,
          "a slider's motor takes max_force, not max_torque");
  require(!change.max_force || kind.motor != Drive::turn, kind.name,
          "'s motor takes max_torque, not max_force");
  require_finite(change.speed.value_or(0), "the motor's speed");
  require_not_negative(change.max_torque, "max_torque");
  require_not_negative(change.max_force, "max_force");
  require_finite(change.target ? plain(*change.target) : V2{}, "the target");
}

void check_joint(const JointDef& def) {
  require(def.type <= JointType::target, "the joint is of no known type");
  const JointKind& kind = kind_of(def.type);
  const bool is_target = def.type == JointType::target;
  check_anchors(def, kind);
  require(kind.sprung != nullptr || is_target || (def.stiffness == 0 && def.damping == 0),
          kind.name, " has no stiffness or damping");
  require(kind.takes_length || !def.length, "only a spring or a rope has a length");
  require_not_negative(def.stiffness, "stiffness");
  require_not_negative(def.length, "length");
  require_not_negative(def.damping, "damping");
  require_positive(def.break_force, "break_force");
  require_positive(def.break_torque, "break_torque");
  const bool carries_torque = def.type == JointType::weld || kind.takes_limits;
  require(carries_torque || !def.break_torque, kind.name,
          " carries no torque, so it takes no break_torque");
  if (def.limits) {
    require(kind.takes_limits, "only a hinge, a slider or a wheel has limits");
    require_finite(V2{def.limits->low, def.limits->high}, "limits");
    require(def.limits->low <= def.limits->high, "the low limit must not be above the high one");
  }
  if (def.motor) {
    require(kind.motor != Drive::none, "only a hinge, a slider or a wheel has a motor");
    const auto given = [](double value) {
      return value != 0 ? std::optional{value} : std::nullopt;
    };
    check_joint_change(
        def.type, true,
        {def.motor->speed, given(def.motor->max_torque), given(def.motor->max_force), {}});
  }
  require(is_target || (!def.target && !def.max_force),
          "only a target has a target and a max_force of its own");
  if (is_target) {
    require(!def.b, "a target pulls one body to a point of the world, so it takes no b");
    require(def.stiffness > 0 || def.damping > 0, "a target needs a stiffness");
    check_joint_change(def.type, false, {{}, {}, def.max_force, def.target});
  }
}

/// On a torus it pulls the short way.
void place_target(const Engine& engine, V2 target, Joint& joint) {
  joint.anchor_b = target;
  joint.shift = {};
  joint.shift = nearest_shift(engine.setup, anchors_of(joint, engine.state.bodies).gap);
}

/// On a torus, each anchor holds the image of its body that is nearest to it.
void place_anchors(const Engine& engine, const JointDef& def, Joint& joint) {
  const Frame a = frame_of(engine.state.bodies, joint.a);
  const Frame b = frame_of(engine.state.bodies, joint.b);
  const auto point = [](const std::optional<Vec2>& given, V2 otherwise) {
    return given ? plain(*given) : otherwise;
  };
  const bool two_anchors = kind_of(def.type).two_anchors;
  const V2 on_a = point(two_anchors ? def.anchor_a : def.anchor, a.origin);
  const V2 on_b = two_anchors ? point(def.anchor_b, b.origin) : on_a;
  const V2 shift_a = nearest_shift(engine.setup, on_a - a.origin);
  const V2 shift_b = def.b ? nearest_shift(engine.setup, on_b - b.origin) : V2{};
  joint.anchor_a = unrotate(a.rotation, (on_a - a.origin) + shift_a);
  joint.anchor_b = unrotate(b.rotation, (on_b - b.origin) + shift_b);
  joint.shift = (shift_a - shift_b) + nearest_shift(engine.setup, on_b - on_a);
  joint.axis = unrotate(b.rotation, unit(plain(def.axis)));
}

Joint make_joint(const Engine& engine, const JointDef& def) {
  check_joint(def);
  const Bodies& bodies = engine.state.bodies;
  Joint joint;
  joint.a = engine.slot(def.a);
  joint.b = def.b ? engine.slot(*def.b) : walls_slot;
  require(bodies.is_dynamic(joint.a) || bodies.is_dynamic(joint.b),
          "a joint needs at least one dynamic body");
  joint.kind = static_cast<std::uint8_t>(def.type);
  joint.alive = 1;
  joint.jolted = joint.is_rigid() ? jolt::plastic : 0;
  place_anchors(engine, def, joint);
  if (def.target) {
    place_target(engine, plain(*def.target), joint);
  }
  joint.angle = bodies.angle[joint.a] - bodies.angle[joint.b];
  const double distance = length(anchors_of(joint, bodies).gap);
  joint.span = distance;
  joint.length = def.type == JointType::target ? 0 : def.length.value_or(distance);
  require(def.type != JointType::distance || distance > 0,
          "the anchors of a distance joint are at one point; use a hinge");
  require(def.type != JointType::rope || joint.length > 0, "a rope needs a length above 0");
  joint.break_force = def.break_force.value_or(0);
  joint.break_torque = def.break_torque.value_or(0);
  joint.collides = def.collide ? 1 : 0;
  joint.stiffness = def.stiffness;
  joint.damping = def.damping;
  if (def.limits) {
    joint.limited = 1;
    joint.low = def.limits->low;
    joint.high = def.limits->high;
  }
  if (def.motor) {
    joint.motorised = 1;
    joint.motor_speed = def.motor->speed;
    joint.strength = def.motor->max_torque + def.motor->max_force;
  }
  if (def.max_force) {
    joint.motorised = 1;
    joint.strength = *def.max_force;
  }
  return joint;
}

std::uint32_t joint_slot(const World& world, JointId joint) {
  require(world.exists(joint), "the joint does not exist: it or one of its bodies is gone");
  return joint.index;
}

}  // namespace
}  // namespace detail

JointId World::add_joint(const JointDef& def) {
  const detail::FloatMode mode;
  detail::State& state = engine_->state;
  detail::Joint joint = detail::make_joint(*engine_, def);
  if (state.free_joints.empty()) {
    state.free_joints.push_back(static_cast<std::uint32_t>(state.joints.size()));
    state.joints.emplace_back();
    state.joint_user_data.emplace_back();
  }
  const std::uint32_t slot = state.free_joints.back();
  state.free_joints.pop_back();
  joint.generation = state.joints[slot].generation + 1;
  joint.birth = state.bodies.births++;
  state.joints[slot] = joint;
  state.joint_user_data[slot] = def.user_data;
  engine_->joint_graph.add(slot);
  if (engine_->inspector) {
    engine_->inspector->check_declared(slot, def);
  }
  if (joint.has_spring()) {
    state.books.book_energy(Account::spawn, spring_energy(joint, state.bodies));
  }
  for (const std::uint32_t body : {joint.a, joint.b}) {
    engine_->sleep.disturb(body);
    engine_->mechanisms.note_change(body);
  }
  engine_->stored_energy.reset();
  return {slot, joint.generation};
}

void World::remove(JointId joint) {
  const detail::FloatMode mode;
  remove_joint(*engine_, detail::joint_slot(*this, joint));
}

void World::set_motor_speed(JointId joint, double speed) { change(joint, {.speed = speed}); }

void World::change(JointId joint, const JointChange& change) {
  using namespace detail;
  const FloatMode mode;
  Joint& slot = engine_->state.joints[joint_slot(*this, joint)];
  check_joint_change(slot.type(), slot.motorised != 0, change);
  const auto settings = [&] {
    return std::tuple{slot.motorised, slot.motor_speed, slot.strength, slot.anchor_b};
  };
  const auto before = settings();
  slot.motor_speed = change.speed.value_or(slot.motor_speed);
  slot.strength = change.max_torque.value_or(change.max_force.value_or(slot.strength));
  slot.motorised |= change.max_force ? 1 : 0;
  if (change.target) {
    place_target(*engine_, plain(*change.target), slot);
  }
  if (settings() != before) {
    engine_->sleep.disturb(slot.a);
    engine_->sleep.disturb(slot.b);
  }
  if (engine_->inspector) {
    engine_->inspector->check_declared(joint.index, change);
  }
}

std::uint64_t World::user_data(JointId joint) const {
  return engine_->state.joint_user_data[detail::joint_slot(*this, joint)];
}

void World::set_user_data(JointId joint, std::uint64_t data) {
  engine_->state.joint_user_data[detail::joint_slot(*this, joint)] = data;
}

bool World::exists(JointId joint) const {
  const std::vector<detail::Joint>& joints = engine_->state.joints;
  return joint.index < joints.size() && joints[joint.index].alive != 0 &&
         joints[joint.index].generation == joint.generation;
}

std::vector<JointId> World::joints() const {
  std::vector<JointId> ids;
  for (std::uint32_t slot = 0; slot < engine_->state.joints.size(); ++slot) {
    if (const detail::Joint& joint = engine_->state.joints[slot]; joint.alive != 0) {
      ids.push_back({slot, joint.generation});
    }
  }
  return ids;
}

JointState World::state(JointId joint) const {
  using namespace detail;
  const FloatMode mode;
  const Joint& slot = engine_->state.joints[joint_slot(*this, joint)];
  const JointPose pose = pose_of(slot, engine_->state.bodies);
  const V2 on_a = engine_->state.bodies.position(slot.a) + pose.anchors.arm_a;
  const double per_time = is_idle(slot, engine_->state.bodies) ? 0 : 1 / engine_->setup.def.dt;
  return {
      slot.type(),
      engine_->id_of(slot.a),
      engine_->partner_of(slot),
      exported(on_a),
      exported(on_a + pose.anchors.gap),
      exported(per_time * slot.impulse),
      per_time * slot.angular_impulse,
      pose.angle,
      kind_of(slot.type()).slides ? travel_of(pose).error : length(pose.anchors.gap) - slot.span,
      slot.length};
}

}  // namespace invar2d
