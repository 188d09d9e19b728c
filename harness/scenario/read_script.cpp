#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/quoting.hpp"
#include "io/text.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/input_file.hpp"
#include "scenario/joint_keys.hpp"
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

Trigger read_trigger(const ObjectFields& on, const DrawnNumbers& drawn) {
  const Member& cause = on.one_of({"press", "release", "touch", "impact", "crush", "joint_break"});
  if (cause.key != "impact") {
    on.refuse({"min_impulse"}, "goes only with \"impact\"");
  }
  if (cause.key == "press" || cause.key == "release") {
    return {cause.key == "press" ? Trigger::Kind::press : Trigger::Kind::release,
            read_action_name(cause.value)};
  }
  if (cause.key == "crush" || cause.key == "joint_break") {
    return {cause.key == "crush" ? Trigger::Kind::crush : Trigger::Kind::joint_break, "",
            cause.value.text()};
  }
  const std::vector<Value> pair = on.items(cause.key);
  return {cause.key == "touch" ? Trigger::Kind::touch : Trigger::Kind::impact, "", pair[0].text(),
          pair[1].text(), drawn.number(on["min_impulse"]).value_or(0)};
}

/// Fails unless the entry's trigger gives what `value` asks of it.
void require_contact_trigger(const Value& value, const ScriptEntry& entry) {
  if (!entry.on || !entry.on->action.empty()) {
    value.fail("is " + in_quotes(value.text()) +
               R"(, which only a "touch", "impact", "crush" or "joint_break" trigger gives)");
  }
}

std::string read_target(const Value& value, const ScriptEntry& entry) {
  std::string name = value.text();
  if (!is_trigger_body(name)) {
    return name;
  }
  require_contact_trigger(value, entry);
  return lower_case(name);
}

void check_trigger_points(const ObjectFields& action, const Format& format,
                          const ScriptEntry& entry) {
  for (const Member& member : action.members()) {
    const Format& own = format_of(format, member.key);
    if (own.kind == Format::Kind::either &&
        meant_part(member.value, own).kind == Format::Kind::choice) {
      require_contact_trigger(member.value, entry);
    }
  }
}

CastAction read_cast(const ObjectFields& cast, const Scenario& scenario) {
  const DrawnNumbers& drawn = scenario.drawn;
  CastAction action{cast["name"] ? cast.text("name") : "cast",
                    drawn.vector(cast["from"]).value_or(Vec2(0, 0)),
                    drawn.vector(cast["to"]).value_or(Vec2(0, 0))};
  if (cast["shape"]) {
    action.shape = read_shape(cast["shape"], "cast " + action.name, scenario);
  }
  action.angle = drawn.number(cast["angle"]).value_or(0);
  return action;
}

/// The name of what a `spawn` or a `join` makes.
std::string name_of_made(const Member& action, const Scenario& scenario) {
  std::string name = ObjectFields(action.value).text("name");
  if (name.empty()) {
    name = action.key + std::to_string(scenario.script.size());
    while (action.key == "spawn" ? has_body(scenario, name)
                                 : !joints_called(scenario, name).empty()) {
      name += '_';
    }
  }
  return name;
}

JoinAction read_join(const Member& action, const ScriptEntry& entry, const Scenario& scenario) {
  const ObjectFields fields(action.value);
  ListedJoint joint{name_of_made(action, scenario),
                    read_target(fields["a"], entry),
                    {},
                    read_joint_def(fields, scenario.drawn),
                    action.value};
  if (fields["b"]) {
    joint.b = read_target(fields["b"], entry);
    if (joint.b == joint.a) {
      fields["b"].fail("is the same body as \"a\"; leave it out to join the body to the world");
    }
  }
  return {std::move(joint)};
}

/// Nothing if the action only moves the body.
std::optional<BodyChange> read_body_change(const ObjectFields& set, const Scenario& scenario) {
  constexpr std::array<std::string_view, 5> moving{"body", "position", "angle", "velocity", "spin"};
  if (std::ranges::all_of(set.members(), [&](const Member& member) {
        return std::ranges::find(moving, member.key) != moving.end();
      })) {
    return std::nullopt;
  }
  const auto flag = [&](const char* key) {
    return set[key] ? std::optional(set[key].boolean()) : std::nullopt;
  };
  BodyChange change{.mass = scenario.drawn.number(set["mass"]),
                    .material = read_material(set["material"], scenario),
                    .sensor = flag("sensor"),
                    .gravity_scale = scenario.drawn.number(set["gravity_scale"]),
                    .fixed_rotation = flag("fixed_rotation"),
                    .surface_velocity = scenario.drawn.vector(set["surface_velocity"])};
  if (set["type"]) {
    change.type =
        static_cast<BodyType>(set["type"].choice(find_body_key("type")->key.format.words));
  }
  if (set["group"]) {
    change.group = set.text("group");
  }
  if (set["ignore"]) {
    change.ignore.emplace();
    for (const Value group : set.items("ignore")) {
      change.ignore->push_back(group.text());
    }
  }
  return change;
}

/// The actions whose value is an object.
void refuse_idle_motion(const ObjectFields& fields, const SetAction& set) {
  const BodyChange change = set.change.value_or(BodyChange{});
  const bool is_static = change.type == BodyType::fixed;
  if (is_static && set.velocity && !set.velocity->isZero(0)) {
    fields["velocity"].fail("cannot be given to a static body; make it kinematic");
  }
  if (set.spin.value_or(0) != 0 && (is_static || change.fixed_rotation.value_or(false))) {
    fields["spin"].fail("cannot be given to a body that is static or has a fixed rotation");
  }
}

ScriptAction read_record_action(const Member& action, const ScriptEntry& entry,
                                const Scenario& scenario) {
  const ObjectFields fields(action.value);
  check_trigger_points(fields, format_of(format_of(scenario_format(), "script"), action.key),
                       entry);
  const auto number = [&](const char* key) { return scenario.drawn.number(fields[key]); };
  const auto vector = [&](const char* key) { return scenario.drawn.vector(fields[key]); };
  const Vec2 zero(0, 0);
  if (action.key == "spawn") {
    refuse_reserved_name(fields["name"], scenario.world);
    return SpawnAction{read_body(fields, name_of_made(action, scenario), scenario)};
  }
  if (action.key == "join") {
    return read_join(action, entry, scenario);
  }
  if (action.key == "motor") {
    return MotorAction{
        fields.text("joint"),
        {number("speed"), number("max_torque"), number("max_force"), vector("target")}};
  }
  if (action.key == "cast") {
    return read_cast(fields, scenario);
  }
  const std::string body = read_target(fields["body"], entry);
  if (action.key == "impulse") {
    return ImpulseAction{body, vector("impulse").value_or(zero), vector("point")};
  }
  if (action.key == "force") {
    return ForceAction{body, vector("force").value_or(zero), number("torque").value_or(0)};
  }
  if (action.key == "split") {
    const std::optional<Vec2> direction = vector("direction");
    if (direction && direction->x() == 0 && direction->y() == 0) {
      fields["direction"].fail("must be a direction, not [0, 0]");
    }
    return SplitAction{body, vector("point"), direction};
  }
  if (action.key == "set") {
    SetAction set{body,
                  vector("position"),
                  number("angle"),
                  vector("velocity"),
                  number("spin"),
                  read_body_change(fields, scenario)};
    refuse_idle_motion(fields, set);
    return set;
  }
  return TamperAction{
      body,
      {vector("velocity").value_or(zero), number("spin").value_or(0), number("mass").value_or(0),
       vector("position").value_or(zero), number("angle").value_or(0)}};
}

const Member& action_of(const ObjectFields& entry) {
  return entry.one_of({"press", "release", "impulse", "split", "spawn", "remove", "set", "motor",
                       "cast", "tamper", "force", "join", "unjoin"});
}

ScriptAction read_action(const ObjectFields& fields, const ScriptEntry& entry,
                         const Scenario& scenario) {
  const Member& action = action_of(fields);
  if (action.key == "press") {
    return PressAction{read_action_name(action.value),
                       scenario.drawn.number(fields["value"]).value_or(1)};
  }
  fields.refuse({"value"}, "goes only with \"press\"");
  if (action.key == "release") {
    return PressAction{read_action_name(action.value), 0};
  }
  if (action.key == "remove") {
    return RemoveAction{read_target(action.value, entry)};
  }
  if (action.key == "unjoin") {
    return UnjoinAction{action.value.text()};
  }
  return read_record_action(action, entry, scenario);
}

/// What an entry's draws follow from: when it acts, what it does, and to what. Its place in the
/// script is no part of that, so other entries may come and go.
std::string describe_entry(const ObjectFields& fields, const Scenario& scenario) {
  const Member& when = fields.one_of({"step", "on"});
  const Member& action = action_of(fields);
  std::string subject;
  if (action.value.kind() != Value::Kind::object) {
    subject = action.value.text();
  } else if (action.key == "spawn" || action.key == "join") {
    subject = name_of_made(action, scenario);
  } else {
    const ObjectFields inner(action.value);
    subject = inner.text("body") + inner.text("joint") + inner.text("name");
  }
  const Format& format = format_of(format_of(scenario_format(), "script"), when.key);
  return fmt::format("script {} {} {}", dump(plain_json(when.value, format)), action.key, subject);
}

/// A joint may be made by a later entry than one that names it.
void check_joint_names(const Scenario& scenario) {
  for (const ScriptEntry& entry : scenario.script) {
    const bool is_motor = std::holds_alternative<MotorAction>(entry.action);
    if (!is_motor && !std::holds_alternative<UnjoinAction>(entry.action)) {
      continue;
    }
    const ObjectFields fields(entry.source);
    const ObjectFields motor(fields["motor"]);
    const Value name = is_motor ? motor["joint"] : fields["unjoin"];
    const std::vector<const JointDef*> joints = joints_called(scenario, name.text());
    if (joints.empty()) {
      name.fail("is " + in_quotes(name.text()) + ", but " + no_such_joint(scenario, name.text()));
    }
    if (is_motor && joints.size() == 1) {
      check_motor_keys(motor, *joints[0]);
    }
  }
}

}  // namespace

void read_script(const ObjectFields& top, Scenario& scenario) {
  std::map<std::string, int> alike;
  for (const Value item : top.items("script")) {
    const ObjectFields fields(item);
    if (!DrawnNumbers::lacks_ranges(item)) {
      const std::string owner = describe_entry(fields, scenario);
      const int earlier = alike[owner];
      alike[owner] += scenario.drawn.draw(item, format_of(scenario_format(), "script").parts[0],
                                          fmt::format("/script/{}", scenario.script.size()),
                                          scenario.world.seed, fmt::format("{} {}", owner, earlier))
                          ? 1
                          : 0;
    }
    ScriptEntry entry{.source = item};
    if (const Member& when = fields.one_of({"step", "on"}); when.key == "on") {
      entry.on = read_trigger(ObjectFields(when.value), scenario.drawn);
    } else if (when.value.kind() == Value::Kind::object) {
      entry.step = static_cast<std::uint64_t>(scenario.drawn.number(when.value).value_or(0));
    } else {
      entry.step = when.value.whole();
    }
    entry.action = read_action(fields, entry, scenario);
    if (const auto* join = std::get_if<JoinAction>(&entry.action)) {
      scenario.joins.emplace(join->joint.name, scenario.script.size());
    }
    scenario.script.push_back(std::move(entry));
  }
  check_joint_names(scenario);
}

}  // namespace invar2d::harness
