#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/input_file.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

std::string read_action_name(const Value& value) {
  std::string name = lower_case(trimmed(value.text()));
  if (!is_action_name(name)) {
    value.fail("must be one word such as \"fire\" or \"p2.aim\", not " + in_quotes(name));
  }
  return name;
}

Trigger read_trigger(const ObjectFields& on) {
  const Member& cause = on.one_of({"press", "release", "touch", "impact", "crush"});
  if (cause.key != "impact") {
    on.refuse({"min_impulse"}, "goes only with \"impact\"");
  }
  if (cause.key == "press" || cause.key == "release") {
    return {cause.key == "press" ? Trigger::Kind::press : Trigger::Kind::release,
            read_action_name(cause.value)};
  }
  if (cause.key == "crush") {
    return {Trigger::Kind::crush, "", cause.value.text()};
  }
  const std::vector<Value> pair = on.items(cause.key);
  return {cause.key == "touch" ? Trigger::Kind::touch : Trigger::Kind::impact, "", pair[0].text(),
          pair[1].text(), on.number("min_impulse").value_or(0)};
}

std::string read_target(const Value& value, const ScriptEntry& entry) {
  std::string name = value.text();
  if (!is_trigger_body(name)) {
    return name;
  }
  if (!entry.on || !entry.on->action.empty()) {
    value.fail("is " + in_quotes(name) +
               ", which only a \"touch\", \"impact\" or \"crush\" trigger gives");
  }
  return lower_case(name);
}

MotorAction read_motor_action(const ObjectFields& motor, const Scenario& scenario) {
  const std::string name = motor.text("joint");
  std::vector<std::string> names;
  for (const ListedJoint& joint : scenario.joints) {
    if (joint.name.empty()) {
      continue;
    }
    if (joint.name == name) {
      if (!joint.def.motor) {
        motor["joint"].fail("is " + in_quotes(name) + ", which is not a hinge with a \"motor\"");
      }
      return {name, motor["speed"].number()};
    }
    names.push_back(joint.name);
  }
  motor["joint"].fail("is " + in_quotes(name) + ", but no joint has that name" +
                      suggestion(name, names));
}

CastAction read_cast(const ObjectFields& cast, const Scenario& scenario) {
  CastAction action{cast["name"] ? cast.text("name") : "cast", read_vector(cast["from"]),
                    read_vector(cast["to"])};
  if (cast["shape"]) {
    action.shape = read_shape(cast["shape"], "cast " + action.name, scenario);
  }
  action.angle = cast.number("angle").value_or(0);
  return action;
}

SpawnAction read_spawn(const ObjectFields& body, const Scenario& scenario) {
  refuse_reserved_name(body["name"], scenario.world);
  std::string name = body.text("name");
  if (name.empty()) {
    name = "spawn" + std::to_string(scenario.script.size());
    while (has_body(scenario, name)) {
      name += '_';
    }
  }
  return {read_body(body, std::move(name), scenario)};
}

/// The actions whose value is an object with a "body".
ScriptAction read_body_action(const Member& action, const ScriptEntry& entry) {
  const ObjectFields fields(action.value);
  const std::string body = read_target(fields["body"], entry);
  if (action.key == "impulse") {
    return ImpulseAction{body, read_vector(fields["impulse"]), fields.vector("point")};
  }
  if (action.key == "force") {
    return ForceAction{body, fields.vector("force").value_or(Vec2(0, 0)),
                       fields.number("torque").value_or(0)};
  }
  if (action.key == "split") {
    const std::optional<Vec2> direction = fields.vector("direction");
    if (direction && direction->x() == 0 && direction->y() == 0) {
      fields["direction"].fail("must be a direction, not [0, 0]");
    }
    return SplitAction{body, fields.vector("point"), direction};
  }
  if (action.key == "set") {
    return SetAction{body, fields.vector("position"), fields.number("angle"),
                     fields.vector("velocity"), fields.number("spin")};
  }
  return TamperAction{
      body,
      {fields.vector("velocity").value_or(Vec2(0, 0)), fields.number("spin").value_or(0),
       fields.number("mass").value_or(0), fields.vector("position").value_or(Vec2(0, 0)),
       fields.number("angle").value_or(0)}};
}

ScriptAction read_action(const ObjectFields& fields, const ScriptEntry& entry,
                         const Scenario& scenario) {
  const Member& action = fields.one_of({"press", "release", "impulse", "split", "spawn", "remove",
                                        "set", "motor", "cast", "tamper", "force"});
  if (action.key == "press") {
    return PressAction{read_action_name(action.value), fields.number("value").value_or(1)};
  }
  fields.refuse({"value"}, "goes only with \"press\"");
  if (action.key == "release") {
    return PressAction{read_action_name(action.value), 0};
  }
  if (action.key == "spawn") {
    return read_spawn(ObjectFields(action.value), scenario);
  }
  if (action.key == "remove") {
    return RemoveAction{read_target(action.value, entry)};
  }
  if (action.key == "motor") {
    return read_motor_action(ObjectFields(action.value), scenario);
  }
  if (action.key == "cast") {
    return read_cast(ObjectFields(action.value), scenario);
  }
  return read_body_action(action, entry);
}

}  // namespace

void read_script(const ObjectFields& top, Scenario& scenario) {
  for (const Value item : top.items("script")) {
    const ObjectFields fields(item);
    ScriptEntry entry{.source = item};
    if (const Member& when = fields.one_of({"step", "on"}); when.key == "step") {
      entry.step = when.value.whole();
    } else {
      entry.on = read_trigger(ObjectFields(when.value));
    }
    entry.action = read_action(fields, entry, scenario);
    scenario.script.push_back(std::move(entry));
  }
}

}  // namespace invar2d::harness
