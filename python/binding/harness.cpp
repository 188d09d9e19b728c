// Sessions, and the commands that the package's own functions call.

#include <invar2d/session.hpp>

#include "access.hpp"
#include "cli/in_process.hpp"
#include "io/quoting.hpp"
#include "io/text_file.hpp"
#include "keywords.hpp"
#include "math/float_mode.hpp"
#include "parts.hpp"
#include "trace/trace.hpp"

namespace invar2d::python {
namespace {

using namespace nb::literals;
/// As `os.fsencode` gives it, since the name of a file may be no UTF-8.
using Word = nb::bytes;

std::string text_of(const Word& word) {
  std::string text(word.c_str(), word.size());
  if (text.find('\0') != std::string::npos) {
    throw Error(harness::in_quotes(text) + " has a zero byte");
  }
  return text;
}

struct HeldSession {
  [[nodiscard]] Access::Claim<const Session> read() const { return access->read(*session); }
  [[nodiscard]] Access::Claim<Session> write() const { return access->write(*session); }

  std::shared_ptr<Session> session;
  std::shared_ptr<Access> access = std::make_shared<Access>();
};

void start_session(HeldSession* self, const Word& scenario, std::optional<std::uint64_t> seed,
                   const std::vector<std::string>& set, const Word& record, LawMode laws,
                   std::size_t threads) {
  const SessionOptions options{.seed = seed,
                               .set = set,
                               .record = text_of(record),
                               .world = world_options({.laws = laws, .threads = threads})};
  const std::string source = text_of(scenario);
  new (self) HeldSession{
      without_interpreter_lock([&] { return std::make_shared<Session>(source, options); })};
}

std::pair<std::string, std::string> run_command(
    const Word& program, const std::string& command, const Word& operand,
    const std::map<std::string, std::vector<Word>>& flags) {
  harness::FlagValues values;
  for (const auto& [flag, words] : flags) {
    std::ranges::transform(words, std::back_inserter(values[flag]), text_of);
  }
  const harness::CommandResult result =
      without_interpreter_lock([&, own = text_of(program), source = text_of(operand)] {
        const detail::FloatMode mode;
        return harness::run_in_process(own, command, source, values);
      });
  return {result.json, harness::as_utf8(result.text)};
}

}  // namespace

void bind_harness(nb::module_& module) {
  module.def("run_command", run_command, "program"_a, "command"_a, "operand"_a, "flags"_a,
             "The result as JSON and as text.");
  module.def(
      "shell_word", [](const Word& text) { return harness::shell_word(text_of(text)); }, "text"_a,
      "As printed commands have it.");

  module.def("trace_columns", [] { return harness::column_names; });

  bind_reading<Failure>(
      module, "Failure", "A gate or a check that has failed.", field("metric", &Failure::metric),
      field("step", &Failure::step, "In which it first did."), field("bodies", &Failure::bodies),
      field("message", &Failure::message, "One line with all that, and the cause."));
  bind_reading<Figure>(module, "Figure", "A line that a game draws beside its bodies.",
                       field("points", &Figure::points), field("closed", &Figure::closed));
  const nb::class_<Session::State> state(module, "SessionState",
                                         "A moment of one session, to roll back to.");

  nb::class_<HeldSession> session(module, "SessionCore");
  def_step(session);
  session
      .def("__init__", start_session, "scenario"_a, "seed"_a.none(), "set"_a, "record"_a, "laws"_a,
           "threads"_a)
      .def_prop_ro(
          "world",
          [](const HeldSession& self) {
            return WorldView{{self.session, &self.read()->world()}, self.access};
          },
          "It can only be read, and follows the session.")
      .def(
          "actions", [](const HeldSession& self) { return self.read()->actions(); },
          "The names that the game and the scenario's triggers declare.")
      .def(
          "set_action",
          [](const HeldSession& self, std::string_view name, double value) {
            self.write()->set_action(name, value);
          },
          "name"_a, "value"_a,
          "It holds this from the next step on: 1 for a key that is down, and 0 for up.")
      .def(
          "figures", [](const HeldSession& self) { return self.read()->figures(); },
          "What the game shows that is no body.")
      .def(
          "game_values",
          [](const HeldSession& self) {
            const auto values = self.read()->game_values();
            return std::map<std::string, double>(values.begin(), values.end());
          },
          "The report's game. A flag is 1 or 0, and a vector is NAME.x and NAME.y.")
      .def(
          "hash", [](const HeldSession& self) { return hash_text(self.read()->hash()); },
          "Of the world, the held actions and the game: the report's hash.")
      .def(
          "warnings", [](const HeldSession& self) { return self.read()->warnings(); },
          "What is allowed in the scenario, but looks like a mistake.")
      .def(
          "failures", [](const HeldSession& self) { return self.read()->failures(); },
          "Those that no later step can undo, the best clue first.")
      .def(
          "save", [](const HeldSession& self) { return self.read()->save(); },
          "A moment to go back to.")
      .def(
          "restore",
          [](const HeldSession& self, const Session::State& saved) {
            self.write()->restore(saved);
          },
          "state"_a, "The recording then holds only the steps that led to this state.")
      .def(
          "finish", [](const HeldSession& self) { return self.write()->finish(); },
          "Ends the run and its recording, and returns what check will find in it.");
}

}  // namespace invar2d::python
