#include <algorithm>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

std::string jointed_body(const Value& value, const Scenario& scenario) {
  std::string name = value.text();
  if (!has_body(scenario, name)) {
    std::vector<std::string> names;
    for (const ListedBody& body : scenario.bodies) {
      names.push_back(body.def.name);
    }
    value.fail("is " + in_quotes(name) + ", but no body has that name" + did_you_mean(name, names));
  }
  return name;
}

JointType read_joint_type(const ObjectFields& joint) {
  const std::string word = joint["type"] ? joint.word("type") : "distance";
  const JointType type = word == "spring"   ? JointType::spring
                         : word == "hinge"  ? JointType::hinge
                         : word == "slider" ? JointType::slider
                         : word == "weld"   ? JointType::weld
                                            : JointType::distance;
  const std::string complaint = "has no meaning for a joint of type " + in_quotes(word);
  if (type == JointType::distance || type == JointType::spring) {
    joint.refuse({"anchor"}, complaint + ", which takes \"anchor_a\" and \"anchor_b\"");
    if (!joint["b"] && !joint["anchor_b"]) {
      joint.source().fail("needs a body \"b\", or a point \"anchor_b\" in the world");
    }
  } else {
    joint.refuse({"anchor_a", "anchor_b"}, complaint + ", which takes \"anchor\"");
  }
  if (type != JointType::spring) {
    joint.refuse({"stiffness", "length", "damping"}, complaint);
  } else if (!joint["stiffness"]) {
    joint.source().fail("is a spring, and needs the key \"stiffness\"");
  }
  if (type != JointType::hinge) {
    joint.refuse({"motor"}, complaint);
  }
  if (type != JointType::slider) {
    joint.refuse({"axis"}, complaint);
  }
  if (type != JointType::hinge && type != JointType::slider) {
    joint.refuse({"limits"}, complaint);
  }
  return type;
}

ListedJoint read_joint(const ObjectFields& joint, const Scenario& scenario) {
  ListedJoint listed{joint.text("name"), jointed_body(joint["a"], scenario)};
  listed.source = joint.source();
  if (joint["b"]) {
    listed.b = jointed_body(joint["b"], scenario);
    if (listed.b == listed.a) {
      joint["b"].fail("is the same body as \"a\"; leave it out to join the body to the world");
    }
  }
  JointDef& def = listed.def;
  def.type = read_joint_type(joint);
  def.anchor_a = joint.vector("anchor_a");
  def.anchor_b = joint.vector("anchor_b");
  def.anchor = joint.vector("anchor");
  def.axis = joint.vector("axis").value_or(def.axis);
  if (def.axis.x() == 0 && def.axis.y() == 0) {
    joint["axis"].fail("must be a direction, not [0, 0]");
  }
  if (const std::optional<Vec2> limits = joint.vector("limits")) {
    if (limits->x() > limits->y()) {
      joint["limits"].fail("must have the lower number first");
    }
    def.limits = {limits->x(), limits->y()};
  }
  if (joint["motor"]) {
    const ObjectFields motor(joint["motor"]);
    def.motor = {motor.number("speed").value_or(0), motor["max_torque"].number()};
  }
  def.stiffness = joint.number("stiffness").value_or(0);
  def.length = joint.number("length");
  def.damping = joint.number("damping").value_or(0);
  return listed;
}

/// All that tells apart two unnamed joints between the same bodies.
std::vector<std::optional<double>> joint_numbers(const JointDef& def) {
  std::vector<std::optional<double>> numbers{static_cast<double>(def.type),
                                             def.axis.x(),
                                             def.axis.y(),
                                             def.stiffness,
                                             def.length,
                                             def.damping};
  const auto add = [&](bool given, double first, double second) {
    numbers.push_back(given ? std::optional(first) : std::nullopt);
    numbers.emplace_back(second);
  };
  for (const std::optional<Vec2>& anchor : {def.anchor_a, def.anchor_b, def.anchor}) {
    add(anchor.has_value(), anchor ? anchor->x() : 0, anchor ? anchor->y() : 0);
  }
  const JointLimits limits = def.limits.value_or(JointLimits{});
  add(def.limits.has_value(), limits.low, limits.high);
  const Motor motor = def.motor.value_or(Motor{});
  add(def.motor.has_value(), motor.speed, motor.max_torque);
  return numbers;
}

bool joint_comes_first(const ListedJoint& x, const ListedJoint& y) {
  if (x.name != y.name) {
    return natural_less(x.name, y.name);
  }
  if (x.a != y.a) {
    return natural_less(x.a, y.a);
  }
  if (x.b != y.b) {
    return natural_less(x.b.value_or(""), y.b.value_or(""));
  }
  return joint_numbers(x.def) < joint_numbers(y.def);
}

}  // namespace

void read_joints(const ObjectFields& top, Scenario& scenario) {
  std::vector<ListedJoint>& joints = scenario.joints;
  for (const Value item : top.items("joints")) {
    joints.push_back(read_joint(ObjectFields(item), scenario));
  }
  std::stable_sort(joints.begin(), joints.end(), joint_comes_first);
  for (std::size_t k = 1; k < joints.size(); ++k) {
    if (!joints[k].name.empty() && joints[k].name == joints[k - 1].name) {
      joints[k].source.fail("has the name " + in_quotes(joints[k].name) + ", as does " +
                            joints[k - 1].source.path() + "; names must be unique");
    }
  }
}

}  // namespace invar2d::harness
