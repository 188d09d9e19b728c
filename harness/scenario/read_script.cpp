#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

/// A name that an input file can hold.
std::string read_action_name(const Value& value) {
  std::string name = lower_case(trimmed(value.text()));
  if (name.empty() || name.find_first_of(" \t\n\r#=,;\"") != std::string::npos ||
      name.find_first_of("+-") == 0) {
    value.fail("must be one word such as \"fire\" or \"p2.aim\", not " + in_quotes(name));
  }
  return name;
}

Trigger read_trigger(const Fields& on) {
  const Member& cause = on.one_of({"press", "release", "touch", "impact"});
  if (cause.key != "impact") {
    on.refuse({"min_impulse"}, "goes only with \"impact\"");
  }
  if (cause.key == "press" || cause.key == "release") {
    return {cause.key == "press" ? Trigger::Kind::press : Trigger::Kind::release,
            read_action_name(cause.value)};
  }
  const std::vector<Value> pair = on.items(cause.key);
  return {cause.key == "touch" ? Trigger::Kind::touch : Trigger::Kind::impact, "", pair[0].text(),
          pair[1].text(), on.number("min_impulse").value_or(0)};
}

std::string read_target(const Value& value, const ScriptEntry& entry) {
  std::string name = value.text();
  if (!same_ignoring_case(name, "$a") && !same_ignoring_case(name, "$b")) {
    return name;
  }
  if (!entry.on || !entry.on->action.empty()) {
    value.fail("is " + in_quotes(name) + ", which only a \"touch\" or \"impact\" trigger gives");
  }
  return lower_case(name);
}

MotorAction read_motor_action(const Fields& motor, const Scenario& scenario) {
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

CastAction read_cast(const Fields& cast, const Scenario& scenario) {
  CastAction action{cast["name"] ? cast.text("name") : "cast", read_vector(cast["from"]),
                    read_vector(cast["to"])};
  if (cast["shape"]) {
    DrawReader reader{scenario, "cast " + action.name};
    action.shape = read_shape_plan(cast["shape"], reader).at(0);
  }
  action.angle = cast.number("angle").value_or(0);
  return action;
}

/// The actions whose value is an object with a "body".
ScriptAction read_body_action(const Member& action, const ScriptEntry& entry) {
  const Fields fields(action.value);
  const std::string body = read_target(fields["body"], entry);
  if (action.key == "impulse") {
    return ImpulseAction{body, read_vector(fields["impulse"]), fields.vector("point")};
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
  return TamperAction{body,
                      {fields.vector("velocity").value_or(Vec2(0, 0)),
                       fields.number("spin").value_or(0), fields.number("mass").value_or(0)}};
}

ScriptAction read_action(const Fields& fields, const ScriptEntry& entry, const Scenario& scenario) {
  const Member& action = fields.one_of({"press", "release", "impulse", "split", "spawn", "remove",
                                        "set", "motor", "cast", "tamper"});
  if (action.key == "press") {
    return PressAction{read_action_name(action.value), fields.number("value").value_or(1)};
  }
  fields.refuse({"value"}, "goes only with \"press\"");
  if (action.key == "release") {
    return PressAction{read_action_name(action.value), 0};
  }
  if (action.key == "spawn") {
    const Fields body(action.value);
    const std::string name = body.text("name");
    return SpawnAction{read_body(
        body, name.empty() ? "spawn" + std::to_string(scenario.script.size()) : name, scenario)};
  }
  if (action.key == "remove") {
    return RemoveAction{read_target(action.value, entry)};
  }
  if (action.key == "motor") {
    return read_motor_action(Fields(action.value), scenario);
  }
  if (action.key == "cast") {
    return read_cast(Fields(action.value), scenario);
  }
  return read_body_action(action, entry);
}

void read_equals(const Value& value, Check& check) {
  // A hash or a name may look like a number.
  constexpr std::array<std::string_view, 4> texts{"hash", "scenario", "body", "name"};
  const std::string field = lower_case(check.metric.substr(check.metric.rfind('.') + 1));
  const bool is_text = std::find(texts.begin(), texts.end(), field) != texts.end();
  const std::string word = value.kind() == Value::Kind::text ? value.text() : "";
  if (value.kind() == Value::Kind::list) {
    value.fail("must be one number; end the metric in .x, .y or .length to pick from a vector");
  }
  if (!is_text && (value.kind() == Value::Kind::boolean || same_ignoring_case(word, "true") ||
                   same_ignoring_case(word, "false"))) {
    check.equals = value.boolean() ? 1 : 0;
  } else if (is_text || (value.kind() == Value::Kind::text && !parse_number(word, true))) {
    check.equals_text = value.text();
  } else {
    check.equals = value.number();
  }
}

Check read_check(const Fields& fields) {
  Check check{std::string(trimmed(fields.text("metric"))), fields.number("min"),
              fields.number("max")};
  check.source = fields.source();
  if (fields["equals"]) {
    read_equals(fields["equals"], check);
    check.within = fields.number("within").value_or(0);
  } else {
    fields.refuse({"within"}, "goes only with \"equals\"");
    if (!check.min && !check.max) {
      check.source.fail("needs \"min\", \"max\" or \"equals\"");
    }
  }
  if (check.min && check.max && *check.min > *check.max) {
    fields["min"].fail("is above \"max\", so nothing could pass");
  }
  const std::string when = fields.word("when");
  if (when == "always" || when == "ever") {
    check.when = when == "always" ? Check::When::always : Check::When::ever;
  } else if (!when.empty() && when != "end") {
    check.when = Check::When::step;
    check.step = fields["when"].whole();
  }
  return check;
}

}  // namespace

void read_script(const Fields& top, Scenario& scenario) {
  for (const Value item : top.items("script")) {
    const Fields fields(item);
    ScriptEntry entry{.source = item};
    if (const Member& when = fields.one_of({"step", "on"}); when.key == "step") {
      entry.step = when.value.whole();
    } else {
      entry.on = read_trigger(Fields(when.value));
    }
    entry.action = read_action(fields, entry, scenario);
    scenario.script.push_back(std::move(entry));
  }
}

void read_checks(const Fields& top, Scenario& scenario) {
  for (const Value item : top.items("checks")) {
    scenario.checks.push_back(read_check(Fields(item)));
  }
  for (const Value item : top.items("must_fail")) {
    scenario.must_fail.push_back({std::string(trimmed(item.text())), item});
  }
}

}  // namespace invar2d::harness
