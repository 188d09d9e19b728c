#include "session/director.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <invar2d/queries.hpp>
#include <set>

#include "checks/identity.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

bool is_contact_trigger(const ScriptEntry& entry) {
  return entry.on && entry.on->kind >= Trigger::Kind::touch;
}

bool sets_off(const ContactEvent& event, const Trigger& trigger) {
  if (trigger.kind == Trigger::Kind::touch) {
    return event.type == ContactEventType::contact_begin;
  }
  if (trigger.kind == Trigger::Kind::crush) {
    return event.type == ContactEventType::crush;
  }
  return event.type == ContactEventType::impact && event.impulse >= trigger.min_impulse;
}

std::size_t action_index(std::span<const DeclaredAction> actions, const std::string& name,
                         const ScriptEntry& entry) {
  std::vector<std::string> names;
  for (const DeclaredAction& action : actions) {
    if (same_ignoring_case(action.name, name)) {
      return names.size();
    }
    names.push_back(action.name);
  }
  entry.source.fail(": no game or trigger has the action " + in_quotes(name) +
                    suggestion(name, names));
}

/// Those that start with `stem`, of bodies and of families of fragments.
std::set<std::string> names_in_use(const World& world, const std::string& stem) {
  std::set<std::string> taken;
  for (const BodyId body : world.bodies()) {
    if (const std::string& name = world.name(body); name.starts_with(stem)) {
      taken.insert(name.substr(0, name.find('/', stem.size())));
    }
  }
  return taken;
}

/// Puts a firing's point in the place of each "$point".
struct PointFiller {
  const Vec2& point;

  void fill(Vec2& place) const { place = is_trigger_point(place) ? point : place; }
  void fill(std::optional<Vec2>& place) const {
    if (place) {
      fill(*place);
    }
  }

  void operator()(ImpulseAction& action) const { fill(action.point); }
  void operator()(SplitAction& action) const { fill(action.point); }
  void operator()(SpawnAction& action) const { fill(action.body.position); }
  void operator()(SetAction& action) const { fill(action.position); }
  void operator()(MotorAction& action) const { fill(action.change.target); }
  void operator()(CastAction& action) const {
    fill(action.from);
    fill(action.to);
  }
  void operator()(JoinAction& action) const {
    JointDef& def = action.joint.def;
    for (std::optional<Vec2>* place : {&def.anchor, &def.anchor_a, &def.anchor_b, &def.target}) {
      fill(*place);
    }
  }
  void operator()(auto& /*action*/) const {}
};

void act_on(World& world, BodyId body, const ImpulseAction& action) {
  world.apply_impulse(body, action.impulse, action.point);
}

void act_on(World& world, BodyId body, const SplitAction& action) {
  if (const std::string first = world.name(body) + "/0", second = world.name(body) + "/1";
      world.find(first) || world.find(second)) {
    throw Error(fmt::format("a fragment of {} would take the name {}, which is in use",
                            in_quotes(world.name(body)),
                            in_quotes(world.find(first) ? first : second)));
  }
  if (!action.point && !action.direction) {
    world.split(body);
    return;
  }
  // Keyed by body and step, so that it needs no state.
  Random random = Random::stream(world.def().seed, "script split");
  random.purpose += body.index;
  random.draws = world.steps();
  const Vec2 seeded = rotated({1, 0}, random.angle());
  world.split(body, Line{action.point.value_or(world.state(body).position),
                         action.direction.value_or(seeded)});
}

void act_on(World& world, BodyId body, const RemoveAction& /*action*/) { world.remove(body); }

void act_on(World& world, BodyId body, const SetAction& action) {
  if (action.change) {
    world.change(body, *action.change);
  }
  const BodyState state = world.state(body);
  if (action.position || action.angle) {
    world.move(body,
               {action.position.value_or(state.position), action.angle.value_or(state.angle)});
  }
  if (action.velocity || action.spin) {
    world.set_velocity(body, action.velocity.value_or(state.velocity),
                       action.spin.value_or(state.spin));
  }
}

void act_on(World& world, BodyId body, const TamperAction& action) {
  world.tamper(body, action.amounts);
}

}  // namespace

bool has_contact_triggers(const Scenario& scenario) {
  return std::any_of(scenario.script.begin(), scenario.script.end(), is_contact_trigger);
}

Director::Director(const Scenario& scenario, std::span<const DeclaredAction> actions,
                   BuiltWorld& built, std::vector<double>& held)
    : scenario_(scenario),
      script_(scenario.script),
      built_(built),
      held_(held),
      links_(script_.size()) {
  for (std::size_t k = 0; k < script_.size(); ++k) {
    const ScriptEntry& entry = script_[k];
    const auto* press = std::get_if<PressAction>(&entry.action);
    if (!entry.on) {
      // Timed presses come through the input, which a file may replace.
      if (press == nullptr) {
        timed_.push_back(k);
      }
      continue;
    }
    if (press != nullptr) {
      links_[k].pressed_action = action_index(actions, press->action, entry);
    }
    if (is_contact_trigger(entry)) {
      contact_triggers_.push_back(k);
    } else {
      links_[k].trigger_action = action_index(actions, entry.on->action, entry);
      key_triggers_.push_back(k);
    }
  }
  std::stable_sort(timed_.begin(), timed_.end(),
                   [&](std::size_t a, std::size_t b) { return script_[a].step < script_[b].step; });
}

void Director::act(std::span<const ActionChange> input) {
  for (const ActionChange& change : input) {
    hold(change.action, change.value);
  }
  add_timed_entries();
  if (firings_.empty()) {
    return;
  }
  // What these set off in turn waits for the next step, so that no chain of triggers is endless.
  due_.clear();
  numbering_.reset();
  joining_.reset();
  due_.swap(firings_);
  std::stable_sort(due_.begin(), due_.end(),
                   [](const Firing& a, const Firing& b) { return a.entry < b.entry; });
  for (const Firing& firing : due_) {
    const ScriptEntry& entry = script_[firing.entry];
    ScriptAction filled = entry.action;
    std::visit(PointFiller{firing.point}, filled);
    try {
      std::visit([&](const auto& action) { perform(action, firing); }, filled);
    } catch (const Error& error) {
      entry.source.fail(fmt::format(": at step {}, {}", built_.world.steps(), error.what()));
    }
  }
}

void Director::listen() {
  Mentions mentions;
  for (const std::size_t entry : contact_triggers_) {
    if (script_[entry].on->kind == Trigger::Kind::joint_break) {
      listen_for_breaks(entry);
    } else {
      listen_for_contacts(entry, mentions);
    }
  }
}

void Director::listen_for_contacts(std::size_t entry, Mentions& mentions) {
  const World& world = built_.world;
  const Trigger& trigger = *script_[entry].on;
  const bool is_crush = trigger.kind == Trigger::Kind::crush;
  std::set<std::pair<BodyId, BodyId>> met_by_parts;
  const std::vector<ContactEvent>& events = world.events().contacts;
  if (events.empty()) {
    return;
  }
  const std::array words{trigger.a, is_crush ? trigger.a : trigger.b};
  for (const std::size_t place : mentions.of(words, world, events)) {
    const ContactEvent& event = events[place];
    if (!sets_off(event, trigger)) {
      continue;
    }
    const Identity a = identify(world, event.a, event.part_a);
    const Identity b = identify(world, event.b, event.part_b);
    const bool in_order = a.is(trigger.a) && (is_crush || b.is(trigger.b));
    if (!in_order && (is_crush || !b.is(trigger.a) || !a.is(trigger.b))) {
      continue;
    }
    // Two bodies meet once, however many of their parts tell of it.
    if ((event.part_a || event.part_b) && !met_by_parts.emplace(event.a, event.b).second) {
      continue;
    }
    firings_.push_back(
        {entry, in_order ? event.a : event.b, in_order ? event.b : event.a, event.point});
  }
}

void Director::listen_for_breaks(std::size_t entry) {
  const World& world = built_.world;
  for (const JointBreak& event : world.events().joint_breaks) {
    if (is_break_of(event, script_[entry].on->a, world, built_.joints)) {
      firings_.push_back({entry, event.a, event.b.value_or(walls_id), event.point});
    }
  }
}

void Director::save(SessionState& state) const {
  state.firings = firings_;
  state.casts = casts_;
  state.joints = built_.joints;
}

void Director::restore(const SessionState& state) {
  for (const Firing& firing : state.firings) {
    if (firing.entry >= script_.size() || !script_[firing.entry].on) {
      throw Error("the saved state is of another script");
    }
  }
  firings_ = state.firings;
  casts_ = state.casts;
  cast_places_.clear();
  for (std::size_t place = 0; place < casts_.size(); ++place) {
    cast_places_.emplace(casts_[place].name, place);
  }
  if (state.joints) {
    built_.joints = *state.joints;
  }
  next_timed_ = std::partition_point(
                    timed_.begin(), timed_.end(),
                    [&](std::size_t entry) { return script_[entry].step < built_.world.steps(); }) -
                timed_.begin();
}

void Director::hold(std::size_t action, double value) {
  const bool was_down = held_[action] != 0;
  held_[action] = value;
  if (was_down == (value != 0)) {
    return;
  }
  const Trigger::Kind edge = was_down ? Trigger::Kind::release : Trigger::Kind::press;
  for (const std::size_t entry : key_triggers_) {
    if (links_[entry].trigger_action == action && script_[entry].on->kind == edge) {
      firings_.push_back({entry});
    }
  }
}

void Director::add_timed_entries() {
  while (next_timed_ < timed_.size() && script_[timed_[next_timed_]].step == built_.world.steps()) {
    firings_.push_back({timed_[next_timed_++]});
  }
}

std::optional<BodyId> Director::body_for(const Firing& firing, const std::string& name) {
  const World& world = built_.world;
  const ScriptEntry& entry = script_[firing.entry];
  if (is_contact_trigger(entry) && (name == "$a" || name == "$b")) {
    const BodyId body = name == "$a" ? firing.a : firing.b;
    const bool there = body != walls_id && body != tiles_id && world.exists(body);
    return there ? std::optional(body) : std::nullopt;
  }
  const std::optional<BodyId> found = world.find(name);
  if (!found && !entry.on) {
    throw Error("there is no body " + in_quotes(name));
  }
  return found;
}

template <typename BodyAction>
void Director::perform(const BodyAction& action, const Firing& firing) {
  if (const std::optional<BodyId> body = body_for(firing, action.body)) {
    act_on(built_.world, *body, action);
  }
}

void Director::perform(const PressAction& action, const Firing& firing) {
  hold(links_[firing.entry].pressed_action, action.value);
}

/// A trigger's body takes its name, or else the first of "name#1", "name#2", … that is free.
void Director::perform(const SpawnAction& action, const Firing& firing) {
  BodyDef body = action.body;
  if (script_[firing.entry].on) {
    if (!numbering_ || numbering_->entry != firing.entry) {
      numbering_ = {firing.entry, names_in_use(built_.world, body.name)};
    }
    while (!numbering_->taken.insert(body.name).second) {
      body.name = fmt::format("{}#{}", action.body.name, ++numbering_->last);
    }
  } else if (built_.world.find(body.name)) {
    throw Error("there is a body " + in_quotes(body.name) + " already");
  }
  built_.world.spawn(body);
}

void Director::perform(const ForceAction& action, const Firing& firing) {
  const std::optional<BodyId> body = body_for(firing, action.body);
  if (!script_[firing.entry].on && !(body && built_.world.state(*body).type == BodyType::dynamic)) {
    throw Error("a force cannot move " + in_quotes(action.body) + ", which is not dynamic");
  }
  if (body) {
    built_.world.set_force(*body, action.force, action.torque);
  }
}

std::optional<JointId> Director::living_joint(const std::string& name) const {
  const auto found = built_.joints.find(name);
  const bool lives = found != built_.joints.end() && built_.world.exists(found->second);
  return lives ? std::optional(found->second) : std::nullopt;
}

void Director::perform(const MotorAction& action, const Firing& firing) {
  const auto can_break = [](const JointDef* def) { return def->break_force || def->break_torque; };
  if (const std::optional<JointId> joint = living_joint(action.joint)) {
    built_.world.change(*joint, action.change);
  } else if (!script_[firing.entry].on &&
             std::ranges::none_of(joints_called(scenario_, action.joint), can_break)) {
    throw Error("the joint " + in_quotes(action.joint) +
                (built_.joints.contains(action.joint) ? " has gone with its body, or by \"unjoin\""
                                                      : " has not been made"));
  }
}

Director::Joining& Director::joining_of(std::size_t entry, const std::string& name) {
  if (!joining_ || joining_->entry != entry) {
    joining_ = {entry};
    for (auto named = built_.joints.lower_bound(name);
         named != built_.joints.end() && named->first.starts_with(name); ++named) {
      if (is_numbered_copy(named->first, name) && built_.world.exists(named->second)) {
        const JointState made = built_.world.state(named->second);
        joining_->joined.insert({made.a, made.b});
      }
    }
  }
  return *joining_;
}

void Director::perform(const JoinAction& action, const Firing& firing) {
  World& world = built_.world;
  const ListedJoint& joint = action.joint;
  const bool is_triggered = script_[firing.entry].on.has_value();
  const BodyId met = joint.b == "$a" ? firing.a : joint.b == "$b" ? firing.b : BodyId{};
  const bool to_world = !joint.b || met == walls_id || met == tiles_id;
  const std::optional<BodyId> a = body_for(firing, joint.a);
  JointDef def = joint.def;
  def.b = to_world ? std::nullopt : body_for(firing, *joint.b);
  if (!a || (!to_world && !def.b)) {
    return;
  }
  def.a = *a;
  const auto moves = [&](BodyId body) { return world.state(body).type == BodyType::dynamic; };
  if (is_triggered && (def.b == a || !(moves(def.a) || moves(def.b.value_or(def.a))))) {
    return;
  }
  std::string name = joint.name;
  if (is_triggered) {
    Joining& joining = joining_of(firing.entry, joint.name);
    if (!joining.joined.insert({def.a, def.b}).second) {
      return;
    }
    while (living_joint(name)) {
      name = fmt::format("{}#{}", joint.name, ++joining.last);
    }
  } else if (living_joint(name)) {
    throw Error("there is a joint " + in_quotes(name) + " already");
  }
  built_.joints[name] = world.add_joint(def);
}

void Director::perform(const UnjoinAction& action, const Firing& /*firing*/) {
  if (const std::optional<JointId> joint = living_joint(action.joint)) {
    built_.world.remove(*joint);
  }
}

void Director::perform(const CastAction& action, const Firing& /*firing*/) {
  const World& world = built_.world;
  const std::optional<CastHit> hit =
      action.shape ? cast_shape(world, *action.shape, {action.from, action.angle}, action.to)
                   : cast_ray(world, action.from, action.to);
  CastResult result{.name = action.name, .point = action.to};
  if (hit) {
    result = {action.name, true, world.name(hit->body), hit->fraction, hit->point, hit->normal};
  }
  const auto [place, is_new] = cast_places_.try_emplace(action.name, casts_.size());
  (is_new ? casts_.emplace_back() : casts_[place->second]) = std::move(result);
}

}  // namespace invar2d::harness
