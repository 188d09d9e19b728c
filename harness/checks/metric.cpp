#include "checks/metric.hpp"

#include <algorithm>
#include <cmath>

#include "checks/metric_families.hpp"
#include "checks/quantities.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

template <typename Read>
Metric number_metric(const std::string& path, Read read, bool is_flag = false) {
  return {.path = path,
          .number = [read](const Subject& subject) { return static_cast<double>(read(subject)); },
          .is_flag = is_flag};
}

template <typename Read>
Metric ledger_metric(const std::string& path, Read read) {
  return number_metric(path,
                       [read](const Subject& subject) { return read(subject.world().ledger()); });
}

template <typename Pick>
void add_amount_metrics(std::vector<Metric>& metrics, const std::string& path, Pick pick) {
  const auto add = [&](const char* name, double Amounts::*member) {
    metrics.push_back(
        ledger_metric(path + name, [=](const Ledger& ledger) { return pick(ledger).*member; }));
  };
  add(".mass", &Amounts::mass);
  add_vector_metrics(metrics, path + ".momentum", [=](const Subject& subject) -> Vec2 {
    return pick(subject.world().ledger()).momentum;
  });
  add(".angular_momentum", &Amounts::angular_momentum);
  add(".energy", &Amounts::energy);
}

void add_total_metrics(std::vector<Metric>& metrics, const std::string& path,
                       Totals Ledger::*totals) {
  add_amount_metrics(metrics, path,
                     [=](const Ledger& ledger) -> Amounts { return ledger.*totals; });
  metrics.push_back(ledger_metric(path + ".kinetic",
                                  [=](const Ledger& ledger) { return (ledger.*totals).kinetic; }));
  metrics.push_back(ledger_metric(
      path + ".potential", [=](const Ledger& ledger) { return (ledger.*totals).potential; }));
}

void add_ledger_metrics(std::vector<Metric>& metrics) {
  add_total_metrics(metrics, "totals.start", &Ledger::start);
  add_total_metrics(metrics, "totals.end", &Ledger::end);
  for (std::size_t k = 0; k < account_names.size(); ++k) {
    add_amount_metrics(metrics, "ledger." + std::string(account_names[k]),
                       [k](const Ledger& ledger) { return ledger.accounts[k]; });
  }
  for (const auto& quantity : error_members) {
    const std::string suffix = "." + std::string(quantity.name);
    for (const auto& errors : ledger_errors) {
      metrics.push_back(ledger_metric(std::string(errors.name) + suffix, [=](const Ledger& ledger) {
        return ledger.*errors.member.*quantity.member;
      }));
    }
    metrics.push_back(ledger_metric(
        "split" + suffix, [=](const Ledger& ledger) { return ledger.split.*quantity.member; }));
  }
  metrics.push_back(
      ledger_metric("split.count", [](const Ledger& ledger) { return ledger.split.count; }));
  metrics.push_back(ledger_metric("split.spin_momentum",
                                  [](const Ledger& ledger) { return ledger.split.spin_momentum; }));
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    metrics.push_back(ledger_metric("laws." + std::string(law_names[k]),
                                    [k](const Ledger& ledger) { return ledger.laws.values[k]; }));
  }
  metrics.push_back(
      ledger_metric("numerical", [](const Ledger& ledger) { return ledger.numerical; }));
  metrics.push_back(ledger_metric("finite", [](const Ledger& ledger) { return ledger.finite; }));
  metrics.back().is_flag = true;
}

/// The paths that every report has.
std::vector<Metric> list_report_metrics() {
  std::vector<Metric> metrics{
      {.path = "scenario", .text = [](const Subject& s) { return s.scenario().name; }},
      {.path = "hash", .text = [](const Subject& s) { return hash_text(s.hash()); }},
      {.path = "broadphase",
       .text =
           [](const Subject& s) { return std::string(broad_phase_name(s.world().broad_phase())); }},
      number_metric("seed", [](const Subject& s) { return s.world().def().seed; }),
      number_metric("dt", [](const Subject& s) { return s.world().def().dt; }),
      number_metric("steps", [](const Subject& s) { return s.steps(); }),
      number_metric("bodies", [](const Subject& s) { return s.world().dynamic_body_count(); }),
      number_metric("asleep", [](const Subject& s) { return count_asleep(s.world()); }),
      number_metric("deepest_overlap",
                    [](const Subject& s) { return s.world().deepest_overlap(); }),
      number_metric("tilemap.solid_tiles",
                    [](const Subject& s) { return s.scenario().solid_tiles; }),
      {.path = "timing.seconds", .timing = &RunReport::seconds},
      {.path = "timing.ns_per_body_step", .timing = &RunReport::ns_per_body_step},
  };
  add_ledger_metrics(metrics);
  for (const auto& counter : counter_members) {
    metrics.push_back(number_metric("counters." + std::string(counter.name), [=](const Subject& s) {
      return s.world().counters().*counter.member;
    }));
  }
  return metrics;
}

const CastResult* made_cast(const Subject& subject, const std::string& name) {
  const std::span<const CastResult> casts = subject.casts();
  const auto found = std::find_if(casts.begin(), casts.end(),
                                  [&](const CastResult& cast) { return cast.name == name; });
  return found == casts.end() ? nullptr : &*found;
}

template <typename Result, typename Member>
auto cast_reader(const std::string& name, Member CastResult::*member) {
  return [=](const Subject& subject) {
    const CastResult* cast = made_cast(subject, name);
    return cast == nullptr ? std::nullopt : std::optional<Result>(cast->*member);
  };
}

std::vector<Metric> list_cast_metrics(const Scenario& scenario, const std::string& wanted) {
  std::vector<Metric> metrics;
  for (const ScriptEntry& entry : scenario.script) {
    const auto* cast = std::get_if<CastAction>(&entry.action);
    if (cast == nullptr) {
      continue;
    }
    const std::string path = "casts." + cast->name;
    metrics.push_back({.path = path + ".hit",
                       .number = cast_reader<double>(cast->name, &CastResult::hit),
                       .is_flag = true});
    // Of the other casts, one path each is enough to suggest a name.
    if (wanted.starts_with(path)) {
      metrics.push_back(
          {path + ".fraction", cast_reader<double>(cast->name, &CastResult::fraction)});
      metrics.push_back({.path = path + ".body",
                         .text = cast_reader<std::string>(cast->name, &CastResult::body)});
      add_vector_metrics(metrics, path + ".point",
                         cast_reader<Vec2>(cast->name, &CastResult::point));
      add_vector_metrics(metrics, path + ".normal",
                         cast_reader<Vec2>(cast->name, &CastResult::normal));
    }
  }
  return metrics;
}

/// Reads one value of the report's `game` without building the others.
class GameValuePicker final : public Fields {
 public:
  static Vec2 pick(const Subject& subject, const std::string& name) {
    GameValuePicker picker(name);
    subject.rules()->state(picker);
    return picker.found_;
  }

  void field(std::string_view name, double& value) override { offer(name, value); }
  void field(std::string_view name, std::int64_t& value) override {
    offer(name, static_cast<double>(value));
  }
  void field(std::string_view name, bool& value) override { offer(name, value ? 1 : 0); }
  void field(std::string_view name, Vec2& value) override { offer(name, value.x(), value.y()); }
  void field(std::string_view /*name*/, Random& /*value*/) override {}
  void field(std::string_view /*name*/, BodyId& /*value*/) override {}

 private:
  explicit GameValuePicker(std::string_view wanted) : wanted_(wanted) {}

  void offer(std::string_view name, double x, double y = 0) {
    if (depth_ == 0 && name == wanted_) {
      found_ = {x, y};
    }
  }
  std::size_t begin_list(std::string_view name, std::size_t length) override {
    offer(name, static_cast<double>(length));
    ++depth_;
    return length;
  }
  void next_item() override {}
  void end_list() override { --depth_; }

  std::string_view wanted_;
  int depth_ = 0;
  Vec2 found_{0, 0};
};

std::vector<Metric> list_game_metrics(const Subject& subject) {
  if (subject.rules() == nullptr) {
    throw Error("the scenario has no game");
  }
  std::vector<Metric> metrics;
  for (const GameValue& value : report_game(*subject.rules())) {
    const auto pick = [name = value.name](const Subject& s) {
      return GameValuePicker::pick(s, name);
    };
    if (std::holds_alternative<Vec2>(value.value)) {
      add_vector_metrics(metrics, "game." + value.name, pick);
    } else {
      metrics.push_back(number_metric(
          "game." + value.name, [pick](const Subject& s) { return pick(s).x(); },
          std::holds_alternative<bool>(value.value)));
    }
  }
  return metrics;
}

Metric find_metric(const std::string& typed, const Subject& subject) {
  static const std::vector<Metric> report_metrics = list_report_metrics();
  const std::size_t family = std::min(typed.find('.'), typed.size());
  const std::string path = lower_case(typed.substr(0, family)) + typed.substr(family);
  Metric metric{path};
  if (path.starts_with("body.")) {
    resolve_body_metric(metric, subject);
  } else if (path.starts_with("distance.")) {
    resolve_distance_metric(metric, subject);
  } else if (path.starts_with("force.")) {
    resolve_force_metric(metric, subject);
  } else if (path.starts_with("joint.")) {
    resolve_joint_metric(metric, subject);
  } else if (is_event_metric(path)) {
    resolve_event_metric(metric, subject);
  } else if (path.starts_with("game.")) {
    metric = choose_metric(list_game_metrics(subject), path);
  } else if (path.starts_with("casts.")) {
    metric = choose_metric(list_cast_metrics(subject.scenario(), path), path);
    metric.may_be_absent = true;
  } else {
    metric = choose_metric(report_metrics, path);
  }
  return metric;
}

}  // namespace

void add_vector_metrics(std::vector<Metric>& metrics, const std::string& path,
                        const VectorReader& read) {
  const auto add = [&](const char* part, double (*pick)(const Vec2&)) {
    metrics.push_back({path + part, [read, pick](const Subject& subject) {
                         const std::optional<Vec2> vector = read(subject);
                         return vector ? std::optional(pick(*vector)) : std::nullopt;
                       }});
  };
  add(".x", [](const Vec2& vector) { return vector.x(); });
  add(".y", [](const Vec2& vector) { return vector.y(); });
  add(".length", [](const Vec2& vector) { return std::sqrt(vector.squaredNorm()); });
}

const Metric& choose_metric(const std::vector<Metric>& candidates, const std::string& path) {
  for (const Metric& candidate : candidates) {
    if (same_ignoring_case(candidate.path, path)) {
      return candidate;
    }
  }
  std::vector<std::string> all;
  std::vector<std::string> below;
  for (const Metric& candidate : candidates) {
    all.push_back(candidate.path);
    if (candidate.path.starts_with(path + ".")) {
      below.push_back(candidate.path);
    }
  }
  if (!below.empty()) {
    throw Error("it has parts; pick one, such as " + in_quotes(below.front()));
  }
  constexpr std::size_t few = 12;
  throw Error("there is no such value" +
              (all.size() <= few ? suggestion(path, all) : did_you_mean(path, all)));
}

Metric resolve_metric(const std::string& path, const Subject& subject, const Value& source) {
  try {
    return find_metric(path, subject);
  } catch (const Error& error) {
    const std::string cause = "metric " + in_quotes(path) + ": " + error.what();
    if (source) {
      source.fail(": " + cause);
    }
    throw InputError(cause);
  }
}

std::uint64_t count_asleep(const World& world) {
  if (!world.def().sleep) {
    return 0;
  }
  const std::vector<BodyId> bodies = world.bodies();
  return std::count_if(bodies.begin(), bodies.end(),
                       [&](BodyId body) { return world.state(body).asleep; });
}

Watch::Watch(const std::string& path, const Subject& subject)
    : metric_(resolve_metric(path, subject)) {
  if (!metric_.number) {
    throw InputError("metric " + in_quotes(path) + " is no number that a step has");
  }
}

std::optional<double> Watch::read(const Subject& subject) {
  const std::optional<double> value = metric_.number(subject);
  return metric_.counts_events ? events_ += *value : value;
}

}  // namespace invar2d::harness
