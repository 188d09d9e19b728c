// The public `Session`: the commands' own, with a host's input, rollbacks and a live recording.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <invar2d/session.hpp>

#include "host/input_tree.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "math/float_mode.hpp"
#include "recording/recorder.hpp"
#include "recording/recording_writer.hpp"
#include "session/blame.hpp"

namespace invar2d {
namespace harness {
namespace {

/// In the library's floating-point mode, and with its one kind of error.
template <typename Work>
auto for_the_host(const Work& work) {
  const detail::FloatMode mode;
  try {
    return work();
  } catch (const InputError& error) {
    throw Error(error.what());
  } catch (const OutputError& error) {
    throw Error(error.what());
  }
}

RunSpec hosted_spec(const std::string& scenario, const SessionOptions& options,
                    std::span<const GameType> games) {
  RunSpec spec{.scenario = load_scenario(scenario, {.seed = options.seed, .sets = options.set}),
               .input = InputSource::listed({}),
               .games = games,
               .options = options.world,
               .absence_fails = true};
  spec.options.contact_events = true;
  spec.options.body_books = true;
  guard_outputs(spec.scenario.files, {&options.record, 1});
  return spec;
}

/// With the blame that each got in the step in which it failed.
std::vector<Failure> failures_in(const RunReport& report, std::span<const CheckResult> blamed) {
  std::vector<Failure> failures;
  for (CheckResult check : offending_checks(report)) {
    for (const CheckResult& first : blamed) {
      if (first.metric == check.metric && first.step == check.step && check.note.empty()) {
        check.bodies = first.bodies;
        check.note = first.note;
      }
    }
    failures.push_back({check.metric, check.step, check.bodies,
                        describe(check) + (check.note.empty() ? "" : ": " + check.note)});
  }
  return failures;
}

}  // namespace
}  // namespace harness

struct Session::Saved {
  std::shared_ptr<const harness::InputTree> tree;  ///< which tells whose it is
  harness::InputTree::Node history = 0;
  std::uint64_t steps = 0;
  harness::SessionState state;
  std::vector<harness::ActionChange> next_input;
  std::vector<harness::CheckResult> blamed;
};

struct Session::Host {
  Host(const std::string& scenario, SessionOptions options)
      : games(std::move(options.games)),
        spec(harness::hosted_spec(scenario, options, games)),
        session(spec.scenario, spec.input, spec.games, spec.options) {
    if (!options.record.empty()) {
      harness::Provenance made_by = harness::own_provenance(spec.options.laws);
      made_by.live = true;
      session.save(first_state);
      writer.emplace(options.record, harness::default_keyframe_spacing, made_by, session);
    }
  }

  void require_playing() const {
    if (is_finished || is_half_stepped) {
      throw Error(is_finished ? "the session has finished"
                              : "the last step failed halfway; restore an earlier state");
    }
  }

  [[nodiscard]] harness::RunReport report() const {
    return harness::report_so_far(session, spec.options.laws != LawMode::off);
  }

  void step() {
    require_playing();
    if (!session.world().audit().finite) {
      throw Error("the world is no longer finite, so it cannot be stepped");
    }
    const std::size_t failing = session.gate().failing();
    last_input = std::exchange(next_input, {});
    is_half_stepped = true;
    session.step(last_input);
    if (writer) {
      writer->add(session);
    }
    for (const harness::ActionChange& change : last_input) {
      history = tree->extended(history, change);
    }
    whole_steps = session.steps();
    is_half_stepped = false;
    if (session.gate().failing() > failing) {
      blame_new_failures();
    }
  }

  void blame_new_failures() {
    for (harness::CheckResult& check : report().checks) {
      if (!check.passed && check.step + 1 == session.steps()) {
        harness::blame_last_step(session, check);
        blamed.push_back(std::move(check));
      }
    }
  }

  /// The recording has the steps to a state of the past. Those to any other are played again.
  void record_the_way_to(const Saved& saved) {
    if (saved.steps <= whole_steps && tree->before(history, saved.steps) == saved.history) {
      writer->rewind(saved.steps);
      return;
    }
    writer->rewind(0);
    session.restore(first_state);
    const std::vector<harness::ActionChange> changes = tree->changes(saved.history);
    for (auto next = changes.begin(); session.steps() < saved.steps;) {
      const auto first = next;
      next = std::find_if(first, changes.end(),
                          [&](const auto& change) { return change.step > session.steps(); });
      session.step({first, next});
      writer->add(session);
    }
  }

  void restore(const Saved& saved) {
    is_half_stepped = true;
    if (writer) {
      record_the_way_to(saved);
    }
    session.restore(saved.state);
    history = saved.history;
    whole_steps = saved.steps;
    next_input = saved.next_input;
    blamed = saved.blamed;
    is_half_stepped = false;
  }

  std::vector<GameType> games;
  harness::RunSpec spec;
  harness::Session session;
  harness::SessionState first_state;
  std::optional<harness::RecordingWriter> writer;
  std::shared_ptr<harness::InputTree> tree = std::make_shared<harness::InputTree>();
  harness::InputTree::Node history = 0;
  std::uint64_t whole_steps = 0;
  std::vector<harness::ActionChange> last_input;
  std::vector<harness::ActionChange> next_input;
  std::vector<harness::CheckResult> blamed;
  bool is_half_stepped = false;
  bool is_finished = false;
};

Session::Session(const std::string& scenario, SessionOptions options)
    : host_(harness::for_the_host(
          [&] { return std::make_unique<Host>(scenario, std::move(options)); })) {}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

std::vector<std::string> Session::actions() const {
  std::vector<std::string> names;
  for (const harness::DeclaredAction& action : host_->session.actions()) {
    names.push_back(action.name);
  }
  return names;
}

void Session::set_action(std::string_view name, double value) {
  const detail::FloatMode mode;
  host_->require_playing();
  const auto declared = host_->session.actions();
  const auto found = std::ranges::find_if(declared, [&](const harness::DeclaredAction& action) {
    return harness::same_ignoring_case(action.name, name);
  });
  if (found == declared.end()) {
    throw Error("there is no action " + harness::in_quotes(name) +
                harness::suggestion(name, actions()));
  }
  if (!std::isfinite(value)) {
    throw Error(fmt::format("the action {} cannot hold {}", harness::in_quotes(name), value));
  }
  const auto action = static_cast<std::size_t>(found - declared.begin());
  double held = host_->session.held()[action];
  for (const harness::ActionChange& change : host_->next_input) {
    held = change.action == action ? change.value : held;
  }
  if (value != held) {
    // Adding 0 turns −0 into 0, which is what an input file would give.
    host_->next_input.push_back({host_->session.steps(), action, value + 0.0});
  }
}

void Session::step() {
  harness::for_the_host([&] { host_->step(); });
}

const World& Session::world() const { return host_->session.world(); }

const Rules* Session::rules() const { return host_->session.rules(); }

std::vector<Figure> Session::figures() const {
  return rules() != nullptr ? rules()->figures(world()) : std::vector<Figure>();
}

std::vector<std::pair<std::string, double>> Session::game_values() const {
  std::vector<std::pair<std::string, double>> values;
  if (host_->session.rules() == nullptr) {
    return values;
  }
  for (const harness::GameValue& field : harness::report_game(*host_->session.rules())) {
    const auto add = [&]<typename Plain>(const Plain& plain) {
      if constexpr (std::is_same_v<Plain, Vec2>) {
        values.emplace_back(field.name + ".x", plain.x());
        values.emplace_back(field.name + ".y", plain.y());
      } else {
        values.emplace_back(field.name, static_cast<double>(plain));
      }
    };
    std::visit(add, field.value);
  }
  return values;
}

std::uint64_t Session::hash() const {
  return harness::for_the_host([&] { return host_->session.hash(); });
}

std::vector<std::string> Session::warnings() const { return host_->spec.scenario.warnings; }

std::vector<Failure> Session::failures() const {
  if (host_->session.gate().failing() == 0) {
    return {};
  }
  return harness::for_the_host(
      [&] { return harness::failures_in(host_->report(), host_->blamed); });
}

Session::State Session::save() const {
  host_->require_playing();
  const auto saved = std::make_shared<Saved>(
      Saved{host_->tree, host_->history, host_->whole_steps, {}, host_->next_input, host_->blamed});
  host_->session.save(saved->state);
  State state;
  state.saved_ = saved;
  return state;
}

void Session::restore(const State& state) {
  if (host_->is_finished) {
    throw Error("the session has finished");
  }
  if (!state.saved_ || state.saved_->tree != host_->tree) {
    throw Error("this session did not save that state");
  }
  harness::for_the_host([&] { host_->restore(*state.saved_); });
}

std::vector<Failure> Session::finish() {
  return harness::for_the_host([&] {
    host_->require_playing();
    host_->is_finished = true;
    if (host_->writer) {
      host_->writer->finish(host_->session);
      host_->writer.reset();
    }
    std::vector<harness::InputChange> input;
    for (const harness::ActionChange& change : host_->tree->changes(host_->history)) {
      input.push_back({change.step, host_->session.actions()[change.action].name, change.value});
    }
    harness::RunSpec played = host_->spec;
    played.input = harness::InputSource::listed(std::move(input));
    played.scenario.steps = host_->whole_steps;
    return harness::failures_in(harness::report_at_end(played, host_->session), {});
  });
}

}  // namespace invar2d
