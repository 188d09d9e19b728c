#include <algorithm>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/joint_keys.hpp"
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

ListedJoint read_joint(const ObjectFields& joint, const Scenario& scenario) {
  ListedJoint listed{joint.text("name"), jointed_body(joint["a"], scenario)};
  listed.source = joint.source();
  if (joint["b"]) {
    listed.b = jointed_body(joint["b"], scenario);
    if (listed.b == listed.a) {
      joint["b"].fail("is the same body as \"a\"; leave it out to join the body to the world");
    }
  }
  listed.def = read_joint_def(joint, scenario.drawn);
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
  const Vec2 target = def.target.value_or(Vec2(0, 0));
  add(def.target.has_value(), target.x(), target.y());
  numbers.insert(numbers.end(), {motor.max_force, def.max_force, def.break_force, def.break_torque,
                                 def.collide ? 1.0 : 0.0});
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

std::vector<const JointDef*> joints_called(const Scenario& scenario, std::string_view name) {
  std::vector<const JointDef*> found;
  const auto listed = std::ranges::partition_point(
      scenario.joints, [&](const ListedJoint& joint) { return natural_less(joint.name, name); });
  if (!name.empty() && listed != scenario.joints.end() && listed->name == name) {
    found.push_back(&listed->def);
  }
  const auto add_joins = [&](std::string_view given, bool only_triggered) {
    for (auto [each, end] = scenario.joins.equal_range(given); each != end; ++each) {
      if (const ScriptEntry& entry = scenario.script[each->second]; entry.on || !only_triggered) {
        found.push_back(&std::get<JoinAction>(entry.action).joint.def);
      }
    }
  };
  add_joins(name, false);
  if (const std::string_view stem = name.substr(0, name.rfind('#'));
      stem != name && is_numbered_copy(name, stem)) {
    add_joins(stem, true);
  }
  return found;
}

std::string no_such_joint(const Scenario& scenario, const std::string& name) {
  std::vector<std::string> names;
  for (const ListedJoint& joint : scenario.joints) {
    if (!joint.name.empty()) {
      names.push_back(joint.name);
    }
  }
  for (const ScriptEntry& entry : scenario.script) {
    if (const auto* const join = std::get_if<JoinAction>(&entry.action)) {
      names.push_back(join->joint.name);
    }
  }
  return "no joint has that name" + suggestion(name, names);
}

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
