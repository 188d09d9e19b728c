#include <utility>

#include "joints/spring_joint.hpp"
#include "math/convert.hpp"
#include "model/require.hpp"
#include "world/lifetime.hpp"

namespace invar2d {
namespace detail {
namespace {

void check_joint(const JointDef& def) {
  require(def.type <= JointType::weld, "the joint is of no known type");
  for (const auto& anchor : {def.anchor, def.anchor_a, def.anchor_b}) {
    require_finite(anchor ? plain(*anchor) : V2{}, "an anchor");
  }
  if (kind_of(def.type).two_anchors) {
    require(!def.anchor, "a distance joint or a spring takes anchor_a and anchor_b, not anchor");
    require(def.b || def.anchor_b, "a distance joint or a spring to the world needs anchor_b");
  } else {
    require(!def.anchor_a && !def.anchor_b,
            "a hinge, a slider or a weld takes anchor, not anchor_a or anchor_b");
  }
  require(def.b != def.a, "a joint needs two different bodies");
  require_direction(plain(def.axis), "the axis");
  require(def.type == JointType::spring || (def.stiffness == 0 && !def.length && def.damping == 0),
          "only a spring has a stiffness, a length or damping");
  require_not_negative(def.stiffness, "stiffness");
  require_not_negative(def.length, "length");
  require_not_negative(def.damping, "damping");
  if (def.limits) {
    require(kind_of(def.type).takes_limits, "only a hinge or a slider has limits");
    require_finite(V2{def.limits->low, def.limits->high}, "limits");
    require(def.limits->low <= def.limits->high, "the low limit must not be above the high one");
  }
  if (def.motor) {
    require(kind_of(def.type).takes_motor, "only a hinge has a motor");
    require_finite(def.motor->speed, "the motor's speed");
    require_not_negative(def.motor->max_torque, "max_torque");
  }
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
  joint.angle = bodies.angle[joint.a] - bodies.angle[joint.b];
  const double distance = length(anchors_of(joint, bodies).gap);
  require(!kind_of(def.type).is_rod || distance > 0,
          "the anchors of a distance joint are at one point; use a hinge");
  joint.length = def.type == JointType::spring ? def.length.value_or(distance) : distance;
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
    joint.max_torque = def.motor->max_torque;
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
  }
  const std::uint32_t slot = state.free_joints.back();
  state.free_joints.pop_back();
  joint.generation = state.joints[slot].generation + 1;
  joint.birth = state.bodies.births++;
  state.joints[slot] = joint;
  engine_->joint_graph.add(slot);
  if (engine_->inspector) {
    engine_->inspector->check_declared(slot, def);
  }
  if (joint.is_spring()) {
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
  detail::State& state = engine_->state;
  detail::Joint& slot = state.joints[detail::joint_slot(*this, joint)];
  if (slot.is_spring()) {
    state.books.book_energy(Account::remove, -spring_energy(slot, state.bodies));
  }
  erase_joint(*engine_, joint.index);
}

void World::set_motor_speed(JointId joint, double speed) {
  detail::Joint& slot = engine_->state.joints[detail::joint_slot(*this, joint)];
  detail::require(slot.motorised != 0, "the joint has no motor");
  detail::require_finite(speed, "the motor's speed");
  if (std::exchange(slot.motor_speed, speed) != speed) {
    engine_->sleep.disturb(slot.a);
    engine_->sleep.disturb(slot.b);
  }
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
  const Anchors anchors = anchors_of(slot, engine_->state.bodies);
  const V2 on_a = engine_->state.bodies.position(slot.a) + anchors.arm_a;
  return {slot.type(), engine_->id_of(slot.a),
          slot.b == walls_slot ? std::nullopt : std::optional{engine_->id_of(slot.b)},
          exported(on_a), exported(on_a + anchors.gap)};
}

}  // namespace invar2d
