#include "session/writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "checks/identity.hpp"
#include "checks/metric.hpp"
#include "checks/quantities.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "platform/paths.hpp"
#include "scenario/body_json.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr int state_version = 1;

std::string json_value(double number) {
  return std::isfinite(number) ? number_text(number) : "null";
}

std::string json_value(const Vec2& vector) {
  return "[" + json_value(vector.x()) + ", " + json_value(vector.y()) + "]";
}

/// With the spaces and the numbers of the rest of the line.
std::string spaced_json(const Json& json) {
  if (!json.is_structured()) {
    return json.is_number() ? json_value(json.get<double>()) : dump(json);
  }
  std::string text;
  for (auto item = json.begin(); item != json.end(); ++item) {
    text += text.empty() ? "" : ", ";
    text += (json.is_object() ? json_string(item.key()) + ": " : "") + spaced_json(*item);
  }
  return json.is_object() ? "{" + text + "}" : "[" + text + "]";
}

class StateFileWriter final : public Observer {
 public:
  explicit StateFileWriter(const std::string& path) : file_(path) {}

  void end(const Session& session, const RunReport& /*report*/) override {
    const World& world = session.world();
    file_.write(
        fmt::format(R"({{"version": {}, "step": {}, "bodies": [)", state_version, session.steps()));
    std::string_view separator = "\n";
    for (const BodyId body : world.bodies()) {
      const BodyState state = world.state(body);
      file_.write(fmt::format(
          R"({} {{"id": {}, "name": {}, "type": "{}", "mass": {}, "inertia": {}, "position": {}, )"
          R"("velocity": {}, "angle": {}, "spin": {}, "shape": {}}})",
          separator, body.index, json_string(world.name(body)),
          state_type_names[static_cast<std::size_t>(state.type)], json_value(state.mass),
          json_value(state.inertia), json_value(state.position), json_value(state.velocity),
          json_value(state.angle), json_value(state.spin),
          spaced_json(shape_json(world.shape(body)))));
      separator = ",\n";
    }
    file_.write("\n]}\n");
    file_.commit();
  }

 private:
  OutputFile file_;
};

class EventWriter final : public Observer {
 public:
  explicit EventWriter(const std::string& path) : file_(path) {}

  [[nodiscard]] Needs needs() const override { return {.contact_events = true}; }

  void after_step(const Session& session) override {
    const World& world = session.world();
    const auto write = [&](std::string_view type, const std::string& rest) {
      file_.write(fmt::format(R"({{"step": {}, "type": "{}", {}}})"
                              "\n",
                              session.steps() - 1, type, rest));
    };
    for (const BodyEvent& event : world.events().bodies) {
      write(body_event_names[static_cast<std::size_t>(event.type)], members(world, event));
    }
    for (const JointBreak& event : world.events().joint_breaks) {
      write(joint_event_names[0], members(session, event));
    }
    for (const ContactEvent& event : world.events().contacts) {
      write(contact_event_names[static_cast<std::size_t>(event.type)], members(world, event));
    }
  }

  void end(const Session& /*session*/, const RunReport& /*report*/) override { file_.commit(); }

 private:
  static std::string members(const World& world, const BodyEvent& event) {
    std::string text = R"("body": )" + json_string(event.name);
    if (event.type == BodyEventType::split) {
      std::string names;
      for (const BodyId fragment : event.fragments) {
        names += (names.empty() ? "" : ", ") + json_string(identify(world, fragment).name);
      }
      text += R"(, "fragments": [)" + names + "]";
    }
    return text;
  }

  static std::string members(const Session& session, const JointBreak& event) {
    const World& world = session.world();
    const std::string_view name = joint_name(session.named_joints(), event.joint);
    return fmt::format(R"("joint": {}, "a": {}, "b": {}, "point": {}, "force": {}, "torque": {})",
                       name.empty() ? "null" : json_string(name),
                       json_string(identify(world, event.a).name),
                       event.b ? json_string(identify(world, *event.b).name) : "null",
                       json_value(event.point), json_value(event.force), json_value(event.torque));
  }

  static std::string members(const World& world, const ContactEvent& event) {
    const Identity a = identify(world, event.a, event.part_a);
    const Identity b = identify(world, event.b, event.part_b);
    std::string text = fmt::format(R"("a": {}, "b": {})", json_string(a.name), json_string(b.name));
    text += a.part.empty() ? "" : R"(, "part_a": )" + json_string(a.part);
    text += b.part.empty() ? "" : R"(, "part_b": )" + json_string(b.part);
    if (event.type != ContactEventType::contact_end) {
      text += fmt::format(R"(, "point": {}, "normal": {}, "depth": {})", json_value(event.point),
                          json_value(event.normal), json_value(event.depth));
    }
    if (event.type == ContactEventType::impact) {
      text += fmt::format(R"(, "impulse": {}, "speed": {})", json_value(event.impulse),
                          json_value(event.speed));
    }
    return text;
  }

  OutputFile file_;
};

/// The character between the fields of a table, or nothing for JSON Lines.
std::optional<char> log_separator(const std::string& path) {
  const std::string extension = lower_case(as_path(path).extension().string());
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") {
    return std::nullopt;
  }
  if (extension == ".csv" || extension == ".tsv" || extension.empty()) {
    return extension == ".tsv" ? '\t' : ',';
  }
  throw InputError({path}, "a log's format goes by its extension: use .csv, .tsv or .jsonl");
}

/// Calls `visit(prefix, name, value)` for each column that every log has.
template <typename Visit>
void each_log_column(const Session& session, const Visit& visit) {
  const World& world = session.world();
  const Totals totals = world.ledger().end;
  const auto steps = static_cast<double>(session.steps());
  visit("", "step", steps);
  visit("", "time", steps * world.def().dt);
  visit("", "bodies", static_cast<double>(world.dynamic_body_count()));
  visit("", "mass", totals.mass);
  visit("momentum.", "x", totals.momentum.x());
  visit("momentum.", "y", totals.momentum.y());
  visit("", "angular_momentum", totals.angular_momentum);
  visit("", "energy", totals.energy);
  visit("", "kinetic", totals.kinetic);
  visit("", "potential", totals.potential);
  for (const auto& quantity : error_members) {
    visit("residual.", quantity.name, world.audit().residual.*quantity.member);
  }
  for (const auto& counter : counter_members) {
    visit("counters.", counter.name, static_cast<double>(world.counters().*counter.member));
  }
}

class LogWriter final : public Observer {
 public:
  LogWriter(const std::string& path, std::uint64_t every, std::vector<std::string> watched)
      : separator_(log_separator(path)), file_(path), every_(every), paths_(std::move(watched)) {}

  [[nodiscard]] Needs needs() const override {
    return {.contact_events = std::any_of(paths_.begin(), paths_.end(), [](const auto& path) {
              return metric_needs(path).contact_events;
            })};
  }

  void seeking(const Session& session) override { follow(session, false); }
  void start(const Session& session) override { after_step(session); }
  void after_step(const Session& session) override {
    follow(session, session.steps() % every_ == 0);
  }
  void end(const Session& /*session*/, const RunReport& /*report*/) override { file_.commit(); }

 private:
  struct WatchedColumn {
    Watch watch;
    std::size_t column = 0;
  };

  void lay_out(const Session& session) {
    each_log_column(session, [&](std::string_view prefix, std::string_view name, double /*value*/) {
      names_.push_back(std::string(prefix).append(name));
    });
    for (const std::string& path : paths_) {
      // A watched metric takes the place of a column of the same name.
      const std::size_t column = std::find(names_.begin(), names_.end(), path) - names_.begin();
      if (column == names_.size()) {
        names_.push_back(path);
      }
      watched_.push_back({Watch(path, session), column});
    }
    row_.resize(names_.size());
    std::string header;
    for (std::string& name : names_) {
      name = separator_ ? csv_field(name, *separator_) : json_string(name);
      header += name + separator_.value_or(',');
    }
    if (separator_) {
      header.back() = '\n';
      file_.write(header);
    }
  }

  void follow(const Session& session, bool writes) {
    if (names_.empty()) {
      lay_out(session);
    }
    if (writes) {
      std::size_t column = 0;
      each_log_column(
          session, [&](auto /*prefix*/, auto /*name*/, double value) { row_[column++] = value; });
    }
    for (WatchedColumn& watched : watched_) {
      if (writes || watched.watch.counts_events()) {
        row_[watched.column] = watched.watch.read(session);
      }
    }
    if (writes) {
      write_row();
    }
  }

  void write_row() {
    line_ = separator_ ? "" : "{";
    for (std::size_t k = 0; k < row_.size(); ++k) {
      if (separator_) {
        line_.append(k > 0 ? 1 : 0, *separator_).append(row_[k] ? number_text(*row_[k]) : "");
      } else {
        line_.append(k > 0 ? ", " : "").append(names_[k]).append(": ");
        line_.append(row_[k] ? json_value(*row_[k]) : "null");
      }
    }
    file_.write(line_.append(separator_ ? "\n" : "}\n"));
  }

  std::optional<char> separator_;
  OutputFile file_;
  std::uint64_t every_;
  std::vector<std::string> paths_;
  std::vector<std::string> names_;  ///< quoted for the format
  std::vector<WatchedColumn> watched_;
  std::vector<std::optional<double>> row_;
  std::string line_;
};

}  // namespace

std::unique_ptr<Observer> state_writer(const std::string& path) {
  return std::make_unique<StateFileWriter>(path);
}

std::unique_ptr<Observer> event_writer(const std::string& path) {
  return std::make_unique<EventWriter>(path);
}

std::unique_ptr<Observer> log_writer(const std::string& path, std::uint64_t every,
                                     std::vector<std::string> watched) {
  return std::make_unique<LogWriter>(path, every, std::move(watched));
}

}  // namespace invar2d::harness
