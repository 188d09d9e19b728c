// The metrics that name bodies.

#include <algorithm>
#include <cmath>
#include <invar2d/queries.hpp>

#include "checks/identity.hpp"
#include "checks/metric_families.hpp"
#include "checks/quantities.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// Follows a name from step to step, and searches only when bodies have come or gone.
class BodyFinder {
 public:
  explicit BodyFinder(std::string name) : name_(std::move(name)) {}

  std::optional<BodyId> find(const World& world) {
    const bool unchanged =
        looked_at_ && *looked_at_ + 1 == world.steps() && world.events().bodies.empty();
    if (!unchanged && !(body_ && world.exists(*body_))) {
      body_ = world.find(name_);
    }
    looked_at_ = world.steps();
    return body_;
  }

 private:
  std::string name_;
  std::optional<BodyId> body_;
  std::optional<std::uint64_t> looked_at_;
};

/// `name` without a last `mark` and the digits after it, if it ends so.
std::optional<std::string_view> before_number(std::string_view name, char mark) {
  const std::size_t place = name.find_last_not_of("0123456789");
  if (place == std::string_view::npos || place + 1 == name.size() || name[place] != mark) {
    return std::nullopt;
  }
  return name.substr(0, place);
}

/// Tells which names and groups a run can ever have, as far as its scenario shows.
class Roster {
 public:
  Roster(const Subject& subject, bool with_groups) : subject_(subject), with_groups_(with_groups) {}

  [[nodiscard]] bool has(std::string_view name) const {
    const RollCall& roll = subject_.roll_call();
    const std::optional<std::string_view> stem = before_number(name, '#');
    const bool found =
        (with_groups_ && (name == "walls" || name == "tiles" || roll.groups.contains(name) ||
                          roll.parts.contains(name))) ||
        is_member(name) || roll.bodies.contains(name) || (stem && roll.repeating.contains(*stem)) ||
        subject_.world().find(name);
    const std::optional<std::string_view> parent = before_number(name, '/');
    return found || (parent && Roster(subject_, false).has(*parent));
  }

  /// Notes the name in `metric`. Throws unless the run can have it, or a game might bring it.
  void require(const std::string& name, Metric& metric) const {
    metric.names.push_back(name);
    if (has(name)) {
      return;
    }
    if (subject_.rules() != nullptr) {
      metric.unproven_names.push_back(name);
      return;
    }
    constexpr std::size_t most_candidates = 10'000;
    std::vector<std::string> known;
    each_body([&](const std::string& body, const std::string& group) {
      if (known.size() < most_candidates) {
        known.push_back(body);
        known.push_back(with_groups_ && !group.empty() ? group : body);
      }
    });
    throw Error((with_groups_ ? "there is no body or group " : "there is no body ") +
                in_quotes(name) + did_you_mean(name, known));
  }

  /// One name, or two joined by a dot. Names may have dots too, so known ones are preferred.
  [[nodiscard]] std::vector<std::string> split(const std::string& text) const {
    std::vector<std::string> best{text};
    int best_score = with_groups_ && has(text) ? 3 : -1;
    for (std::size_t dot = text.find('.'); dot != std::string::npos;
         dot = text.find('.', dot + 1)) {
      std::vector<std::string> pair{text.substr(0, dot), text.substr(dot + 1)};
      const int score = (has(pair[0]) ? 1 : 0) + (has(pair[1]) ? 1 : 0);
      if (score > best_score) {
        best_score = score;
        best = std::move(pair);
      }
    }
    return best;
  }

 private:
  [[nodiscard]] bool is_member(std::string_view name) const {
    const std::optional<std::string_view> stem = before_number(name, '#');
    const std::vector<Population>& populations = subject_.scenario().populations;
    return stem && std::any_of(populations.begin(), populations.end(), [&](const Population& p) {
             return p.name == *stem &&
                    parse_whole(name.substr(stem->size() + 1)).value_or(p.count) < p.count;
           });
  }

  template <typename Visit>
  void each_body(const Visit& visit) const {
    for (const ListedBody& body : subject_.scenario().bodies) {
      visit(body.def.name, body.def.group);
    }
    for (const ScriptEntry& entry : subject_.scenario().script) {
      if (const auto* spawn = std::get_if<SpawnAction>(&entry.action)) {
        visit(spawn->body.name, spawn->body.group);
      }
    }
    const World& world = subject_.world();
    for (const BodyId body : world.bodies()) {
      visit(world.name(body), world.group(body));
    }
  }

  const Subject& subject_;
  bool with_groups_;
};

template <typename Result, typename Read>
auto body_reader(const std::string& name, Read read) {
  return [finder = BodyFinder(name), read](const Subject& subject) mutable {
    const std::optional<BodyId> body = finder.find(subject.world());
    return body ? std::optional<Result>(read(subject.world(), *body)) : std::nullopt;
  };
}

std::vector<Metric> list_body_metrics(const std::string& name) {
  const std::string path = "body." + name + ".";
  const auto state_reader = [&]<typename Type>(Type BodyState::*member) {
    return body_reader<Type>(
        name, [member](const World& world, BodyId body) { return world.state(body).*member; });
  };
  std::vector<Metric> metrics{
      {.path = path + "exists",
       .number = [finder = BodyFinder(name)](
                     const Subject& s) mutable { return finder.find(s.world()) ? 1.0 : 0.0; },
       .is_flag = true},
      {path + "id",
       body_reader<double>(name, [](const World&, BodyId body) { return body.index; })},
      {path + "mass", state_reader(&BodyState::mass)},
      {path + "inertia", state_reader(&BodyState::inertia)},
      {path + "angle", state_reader(&BodyState::angle)},
      {path + "spin", state_reader(&BodyState::spin)},
      {path + "radius",
       body_reader<double>(
           name, [](const World& world, BodyId body) { return world.shape(body).radius(); })},
      {.path = path + "type",
       .text = body_reader<std::string>(
           name,
           [](const World& world, BodyId body) {
             return state_type_names[static_cast<std::size_t>(world.state(body).type)];
           })},
  };
  add_vector_metrics(metrics, path + "position", state_reader(&BodyState::position));
  add_vector_metrics(metrics, path + "velocity", state_reader(&BodyState::velocity));
  return metrics;
}

template <std::size_t count>
std::optional<std::size_t> type_index(const std::array<std::string_view, count>& names,
                                      std::string_view path) {
  const std::string_view rest = path.substr(path.find('.') + 1);
  const auto found =
      std::find(names.begin(), names.end(), lower_case(rest.substr(0, rest.find('.'))));
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

/// `names` has one for the first, and may have one for the second.
bool are_named(const Identity& first, const Identity& second,
               const std::vector<std::string>& names) {
  return first.is(names[0]) && (names.size() < 2 || second.is(names[1]));
}

VectorReader contact_force(const std::vector<std::string>& names) {
  return [names](const Subject& subject) {
    const World& world = subject.world();
    Vec2 sum(0, 0);
    StepMentions& mentions = subject.mentions();
    if (!mentions.touches) {
      mentions.touches = world.touches();
    }
    for (const std::size_t place : mentions.in_touches.of(names, world, *mentions.touches)) {
      const Touch& touch = (*mentions.touches)[place];
      const Identity a = identify(world, touch.a, touch.part_a);
      const Identity b = identify(world, touch.b, touch.part_b);
      // Within a group, the two cancel.
      if (const bool on_b = are_named(b, a, names); on_b != are_named(a, b, names)) {
        sum += (on_b ? 1.0 : -1.0) * touch.force;
      }
    }
    return sum;
  };
}

NumberReader break_counter(const std::optional<std::string>& word) {
  return [word](const Subject& subject) {
    const World& world = subject.world();
    return static_cast<double>(
        std::ranges::count_if(world.events().joint_breaks, [&](const JointBreak& event) {
          return !word || is_break_of(event, *word, world, subject.named_joints());
        }));
  };
}

NumberReader contact_counter(ContactEventType type, const std::vector<std::string>& names) {
  return [type, names](const Subject& subject) {
    const World& world = subject.world();

    const std::vector<ContactEvent>& events = world.events().contacts;
    const auto places = subject.mentions().in_contacts.of(names, world, events);
    return static_cast<double>(std::ranges::count_if(places, [&](std::size_t place) {
      const ContactEvent& event = events[place];
      if (event.type != type || names.empty()) {
        return event.type == type;
      }
      const Identity a = identify(world, event.a, event.part_a);
      const Identity b = identify(world, event.b, event.part_b);
      // A crush has a victim, who comes first.
      return are_named(a, b, names) || (type != ContactEventType::crush && are_named(b, a, names));
    }));
  };
}

NumberReader body_event_counter(BodyEventType type, const std::vector<std::string>& names) {
  return [type, names](const Subject& subject) {
    const std::vector<BodyEvent>& events = subject.world().events().bodies;
    const auto places = subject.mentions().in_body_events.of(names, subject.world(), events);
    return static_cast<double>(std::ranges::count_if(places, [&](std::size_t place) {
      const BodyEvent& event = events[place];
      return event.type == type &&
             (names.empty() || Identity{event.name, event.group}.is(names[0]));
    }));
  };
}

}  // namespace

void resolve_body_metric(Metric& metric, const Subject& subject) {
  const std::string path = metric.path;
  const std::string rest = path.substr(path.find('.') + 1);
  // The field is the last part, or the last two if they pick from a vector.
  std::size_t dot = rest.rfind('.');
  if (dot == std::string::npos) {
    throw Error("it needs a field, such as " + in_quotes(path + ".position.x"));
  }
  const Roster roster(subject, false);
  const std::string last = lower_case(rest.substr(dot + 1));
  const std::size_t earlier = dot == 0 ? std::string::npos : rest.rfind('.', dot - 1);
  if (earlier != std::string::npos &&
      (last == "x" || last == "y" || last == "length" ||
       (!roster.has(rest.substr(0, dot)) && roster.has(rest.substr(0, earlier))))) {
    dot = earlier;
  }
  const std::string name = rest.substr(0, dot);
  metric = choose_metric(list_body_metrics(name), path);
  metric.may_be_absent = !metric.is_flag;
  roster.require(name, metric);
}

void resolve_distance_metric(Metric& metric, const Subject& subject) {
  const Roster roster(subject, false);
  const std::vector<std::string> names =
      roster.split(metric.path.substr(metric.path.find('.') + 1));
  if (names.size() != 2) {
    throw Error("it needs two bodies, as in \"distance.a.b\"");
  }
  roster.require(names[0], metric);
  roster.require(names[1], metric);
  metric.may_be_absent = true;
  metric.number = [first = BodyFinder(names[0]), second = BodyFinder(names[1])](
                      const Subject& now) mutable -> std::optional<double> {
    const World& world = now.world();
    const std::optional<BodyId> a = first.find(world);
    const std::optional<BodyId> b = second.find(world);
    if (!a || !b) {
      return std::nullopt;
    }
    return std::sqrt(
        offset_between(world, world.state(*a).position, world.state(*b).position).squaredNorm());
  };
}

void resolve_force_metric(Metric& metric, const Subject& subject) {
  const std::string path = metric.path;
  const std::size_t start = path.find('.') + 1;
  const std::size_t dot = path.rfind('.');
  const std::string last = lower_case(path.substr(dot + 1));
  const bool picks = dot >= start && (last == "x" || last == "y" || last == "length");
  const std::string whole = picks ? path.substr(0, dot) : path;
  const Roster roster(subject, true);
  const std::vector<std::string> names = roster.split(whole.substr(start));
  std::vector<Metric> parts;
  add_vector_metrics(parts, whole, contact_force(names));
  metric = choose_metric(parts, path);
  for (const std::string& name : names) {
    roster.require(name, metric);
  }
}

void resolve_event_metric(Metric& metric, const Subject& subject) {
  const std::string& path = metric.path;
  const std::size_t type_start = path.find('.') + 1;
  const std::size_t type_end = path.find('.', type_start);
  const std::optional<std::size_t> contact = type_index(contact_event_names, path);
  const std::optional<std::size_t> body = type_index(body_event_names, path);
  metric.counts_events = true;
  if (type_index(joint_event_names, path)) {
    std::optional<std::string> word;
    if (type_end != std::string::npos) {
      word = path.substr(type_end + 1);
      const Roster roster(subject, true);
      if (joints_called(subject.scenario(), *word).empty()) {
        if (subject.rules() == nullptr && !roster.has(*word)) {
          throw Error("there is no body or group " + in_quotes(*word) + ", and " +
                      no_such_joint(subject.scenario(), *word));
        }
        roster.require(*word, metric);
      }
    }
    metric.number = break_counter(word);
    return;
  }
  if (!contact && !body) {
    std::vector<std::string> types(contact_event_names.begin(), contact_event_names.end());
    types.insert(types.end(), body_event_names.begin(), body_event_names.end());
    types.insert(types.end(), joint_event_names.begin(), joint_event_names.end());
    const std::string type = path.substr(type_start, type_end - type_start);
    throw Error("there is no event " + in_quotes(type) + suggestion(type, types));
  }
  if (type_end != std::string::npos) {
    const Roster roster(subject, true);
    const std::string rest = path.substr(type_end + 1);
    for (const std::string& name : contact ? roster.split(rest) : std::vector{rest}) {
      roster.require(name, metric);
    }
  }
  metric.number = contact ? contact_counter(static_cast<ContactEventType>(*contact), metric.names)
                          : body_event_counter(static_cast<BodyEventType>(*body), metric.names);
}

bool is_event_metric(std::string_view path) { return lower_case(path).starts_with("events."); }

Needs metric_needs(std::string_view path) {
  return {.contact_events = is_event_metric(path) && type_index(contact_event_names, path)};
}

}  // namespace invar2d::harness
