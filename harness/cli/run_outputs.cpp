#include "cli/run_outputs.hpp"

#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "recording/recorder.hpp"
#include "report/html/run_page.hpp"
#include "session/writers.hpp"
#include "trace/trace_writer.hpp"

namespace invar2d::harness {
namespace {

class ProgressObserver final : public Observer {
 public:
  explicit ProgressObserver(const RunSpec& spec) : spec_(spec) {}

  void start(const Session& session) override {
    first_ = session.steps();
    bar_.emplace(spec_.scenario.name, spec_.scenario.steps - first_);
  }
  void after_step(const Session& session) override { bar_->update(session.steps() - first_); }
  void end(const Session& /*session*/, const RunReport& /*report*/) override { bar_.reset(); }

 private:
  const RunSpec& spec_;
  std::uint64_t first_ = 0;
  std::optional<Progress> bar_;
};

void require_with(const Arguments& arguments, const std::string& flag, const std::string& needed) {
  if (arguments.has(flag) && !arguments.has(needed)) {
    throw InputError(flag + " does nothing without " + needed);
  }
}

}  // namespace

Flags output_flags() {
  return {
      {"--state", "FILE", Flag::Kind::output_file, "write the last state, as JSON"},
      {"--log", "FILE", Flag::Kind::output_file,
       "write totals, residuals and counters for each step, as .csv, .tsv or .jsonl"},
      {"--every", "N", Flag::Kind::whole, "log only every Nth step"},
      {"--watch", "PATH", Flag::Kind::text, "log or chart this metric, as in body.ball.position.y",
       true},
      {"--sync-test", "N", Flag::Kind::whole,
       "after every step, roll back N steps, run them again and compare"},
      {"--events", "FILE", Flag::Kind::output_file,
       "write impacts, contacts, splits, spawns and removals, as JSON Lines"},
      {"--trace", "FILE", Flag::Kind::output_file,
       "write every body in every step, as .csv or .tsv, for audit and diff"},
      {"--record", "FILE", Flag::Kind::output_file, "write a recording, which needs no other file"},
      {"--keyframe-every", "N", Flag::Kind::whole,
       "steps between a recording's whole states (600)"},
      page_flags().front(),
      {"--svg", "FILE", Flag::Kind::output_file, "draw the last state"},
  };
}

std::vector<std::unique_ptr<Observer>> open_outputs(const Invocation& invocation,
                                                    const RunSpec& spec, const Replay* replay) {
  const Arguments& arguments = invocation.arguments;
  require_with(arguments, "--every", "--log");
  require_with(arguments, "--keyframe-every", "--record");
  if (arguments.has("--watch") && !arguments.has("--log") && !arguments.has("--html")) {
    throw InputError("--watch does nothing without --log or --html");
  }

  std::vector<std::unique_ptr<Observer>> outputs;
  outputs.push_back(std::make_unique<ProgressObserver>(spec));
  if (const auto path = arguments.text("--state")) {
    outputs.push_back(state_writer(*path));
  }
  if (const auto path = arguments.text("--log")) {
    outputs.push_back(
        log_writer(*path, arguments.whole("--every", 1).value_or(1), arguments.texts("--watch")));
  }
  if (const auto path = arguments.text("--events")) {
    outputs.push_back(event_writer(*path));
  }
  if (const auto path = arguments.text("--trace")) {
    outputs.push_back(trace_writer(*path));
  }
  if (const auto path = arguments.text("--svg")) {
    outputs.push_back(picture_writer(*path));
  }
  if (const auto path = arguments.text("--html")) {
    outputs.push_back(page_writer(*path, spec, arguments.texts("--watch"), replay));
  }
  // Last, as it empties an older file when it starts, and the others may yet refuse to.
  if (const auto path = arguments.text("--record")) {
    outputs.push_back(
        recorder(*path, arguments.whole("--keyframe-every", 1).value_or(default_keyframe_spacing),
                 own_provenance(spec.options.laws)));
  }
  return outputs;
}

std::vector<Observer*> observers_of(const std::vector<std::unique_ptr<Observer>>& outputs) {
  std::vector<Observer*> observers;
  observers.reserve(outputs.size());
  for (const std::unique_ptr<Observer>& output : outputs) {
    observers.push_back(output.get());
  }
  return observers;
}

}  // namespace invar2d::harness
