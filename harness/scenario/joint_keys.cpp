#include "scenario/joint_keys.hpp"

#include <algorithm>
#include <utility>

#include "io/quoting.hpp"
#include "scenario/key_formats.hpp"

namespace invar2d::harness {
namespace {

struct JointForm {
  std::string word;
  /// Beside the keys that every type takes.
  std::vector<std::string_view> keys;
  std::string_view motor_strength;  ///< the key that limits its motor
  bool needs_stiffness = false;

  [[nodiscard]] bool takes(std::string_view key) const {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
  }
};

/// In the order of `JointType`.
const std::vector<JointForm>& joint_forms() {
  static const std::vector<JointForm> forms{
      {"distance", {"b", "anchor_a", "anchor_b"}},
      {"spring", {"b", "anchor_a", "anchor_b", "stiffness", "damping", "length"}, "", true},
      {"hinge",
       {"b", "anchor", "limits", "motor", "stiffness", "damping", "break_torque"},
       "max_torque"},
      {"slider",
       {"b", "anchor", "axis", "limits", "motor", "stiffness", "damping", "break_torque"},
       "max_force"},
      {"weld", {"b", "anchor", "break_torque"}},
      {"rope", {"b", "anchor_a", "anchor_b", "length"}},
      {"wheel",
       {"b", "anchor", "axis", "limits", "motor", "stiffness", "damping", "break_torque"},
       "max_torque"},
      {"target", {"anchor", "target", "stiffness", "damping", "max_force"}, "", true},
  };
  return forms;
}

/// Such as "hinge, slider". Empty for a key that every type takes.
std::string types_that_take(std::string_view key) {
  std::string types;
  for (const JointForm& form : joint_forms()) {
    if (form.takes(key)) {
      types += (types.empty() ? "" : ", ") + form.word;
    }
  }
  return types;
}

std::string has_no_meaning(const JointForm& form) {
  return "has no meaning for a joint of type " + in_quotes(form.word);
}

void check_joint_keys(const ObjectFields& joint, const JointForm& form) {
  const bool two_anchors = form.takes("anchor_b");
  for (const Member& member : joint.members()) {
    if (!form.takes(member.key) && !types_that_take(member.key).empty()) {
      const char* const anchors =
          two_anchors ? R"(, which takes "anchor_a" and "anchor_b")" : R"(, which takes "anchor")";
      member.value.fail(has_no_meaning(form) + (member.key.starts_with("anchor") ? anchors : ""));
    }
  }
  if (two_anchors && !joint["b"] && !joint["anchor_b"]) {
    joint.source().fail("needs a body \"b\", or a point \"anchor_b\" in the world");
  }
  if (form.needs_stiffness && !joint["stiffness"]) {
    joint.source().fail("is a " + form.word + ", and needs the key \"stiffness\"");
  }
}

void refuse_other_strength(const ObjectFields& motor, const JointForm& form) {
  motor.refuse({form.motor_strength == "max_force" ? "max_torque" : "max_force"},
               has_no_meaning(form) + ", whose motor takes " + in_quotes(form.motor_strength));
}

Motor read_motor(const ObjectFields& motor, const JointForm& form, const DrawnNumbers& drawn) {
  refuse_other_strength(motor, form);
  if (!motor[form.motor_strength]) {
    motor.source().fail("needs the key " + in_quotes(form.motor_strength));
  }
  const auto number = [&](const char* key) { return drawn.number(motor[key]).value_or(0); };
  return {number("speed"), number("max_torque"), number("max_force")};
}

}  // namespace

Format keys::joint(const Format& point) {
  std::vector<std::string> words;
  for (const JointForm& form : joint_forms()) {
    words.push_back(form.word);
  }
  const Format motor = record({
      {"speed", number(), "The spin of a relative to b; for a slider, its speed. Default: 0."},
      {"max_torque", non_negative(), "The most that a hinge's or a wheel's motor can give."},
      {"max_force", non_negative(), "The most that a slider's motor can give."},
  });
  Format format = record({
      {"name", text(), "For the script and for checks."},
      {"type", choice(std::move(words)), "Default: distance."},
      {"a", text(), "A body's name.", required},
      {"b", text(), "a body's name. Default: the world."},
      {"anchor_a", point, "a world point. Default: a's centroid."},
      {"anchor_b", point, "a world point. Default: b's centroid."},
      {"stiffness", non_negative(), "force per length; for a hinge, torque per radian."},
      {"length", non_negative(), "at rest; for a rope, the most. Default: the anchors' distance."},
      {"damping", non_negative(), "force per speed; for a hinge, torque per spin. Default: 0."},
      {"anchor", point, "a world point. Default: a's centroid."},
      {"axis", vector(), "the direction of travel. Default: [1, 0]."},
      {"limits", two(number()), "[low, high], counted from the start."},
      {"motor", motor, "drives a relative to b."},
      {"target", point, "the world point that the anchor is pulled to. Default: the anchor."},
      {"max_force", non_negative(), "the most that it pulls with. Default: no limit."},
      {"break_force", positive(), "Above this force the joint goes."},
      {"break_torque", positive(), "above this torque the joint goes."},
      {"collide", boolean(), "The two bodies still collide."},
  });
  for (Key& key : format.keys) {
    if (const std::string types = types_that_take(key.name); !types.empty()) {
      key.help = types + ": " + key.help;
    }
  }
  return format;
}

JointDef read_joint_def(const ObjectFields& joint, const DrawnNumbers& drawn) {
  const std::vector<JointForm>& forms = joint_forms();
  const auto form = joint["type"] ? std::ranges::find(forms, joint.word("type"), &JointForm::word)
                                  : forms.begin();
  check_joint_keys(joint, *form);
  JointDef def{.type = static_cast<JointType>(form - forms.begin())};
  def.anchor_a = drawn.vector(joint["anchor_a"]);
  def.anchor_b = drawn.vector(joint["anchor_b"]);
  def.anchor = drawn.vector(joint["anchor"]);
  def.axis = drawn.vector(joint["axis"]).value_or(def.axis);
  if (def.axis.x() == 0 && def.axis.y() == 0) {
    joint["axis"].fail("must be a direction, not [0, 0]");
  }
  if (const std::optional<Vec2> limits = drawn.vector(joint["limits"])) {
    if (limits->x() > limits->y()) {
      joint["limits"].fail("must have the lower number first");
    }
    def.limits = {limits->x(), limits->y()};
  }
  if (joint["motor"]) {
    def.motor = read_motor(ObjectFields(joint["motor"]), *form, drawn);
  }
  def.stiffness = drawn.number(joint["stiffness"]).value_or(0);
  def.length = drawn.number(joint["length"]);
  def.damping = drawn.number(joint["damping"]).value_or(0);
  def.target = drawn.vector(joint["target"]);
  def.max_force = drawn.number(joint["max_force"]);
  def.break_force = drawn.number(joint["break_force"]);
  def.break_torque = drawn.number(joint["break_torque"]);
  def.collide = joint["collide"] && joint["collide"].boolean();
  return def;
}

void check_motor_keys(const ObjectFields& motor, const JointDef& joint) {
  const JointForm& form = joint_forms()[static_cast<std::size_t>(joint.type)];
  if (form.takes("target")) {
    motor.refuse({"speed", "max_torque"},
                 has_no_meaning(form) + R"(, which takes "target" and "max_force")");
    return;
  }
  if (!joint.motor) {
    motor["joint"].fail("is " + in_quotes(motor.text("joint")) +
                        ", which is not a target, and has no \"motor\"");
  }
  motor.refuse({"target"}, has_no_meaning(form));
  refuse_other_strength(motor, form);
}

}  // namespace invar2d::harness
