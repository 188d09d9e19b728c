#include <csignal>

#include "cli/command.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Usage : public RunTest {
 protected:
  [[nodiscard]] std::string complaint(const std::vector<std::string>& words) const {
    const Outcome outcome = expect_exit(2, words);
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }
};

TEST_F(Usage, EveryCommandHasHelpWithItsFlagsAndAnExample) {
  for (const harness::Command& command : harness::all_commands()) {
    const std::string name(command.name);
    EXPECT_THAT(expect_exit(0, {"--help"}).out, HasSubstr("  " + name + " "));
    const std::string help = expect_exit(0, {name, "--help"}).out;
    EXPECT_THAT(help, HasSubstr("Example:\n  invar2d " + name));
    EXPECT_EQ(expect_exit(0, {"help", name}).out, help);
    for (const harness::Flag& flag : command.flags) {
      EXPECT_THAT(help, HasSubstr(std::string(flag.name)));
    }
  }
}

TEST_F(Usage, TheVersionNamesFormatsAndPhysics) {
  EXPECT_THAT(expect_exit(0, {"--version"}).out,
              AllOf(HasSubstr("physics revision"), HasSubstr("recording format")));
  EXPECT_EQ(json(0, {"--version"})["physics_revision"].number(), physics_revision);
}

TEST_F(Usage, AMistakeIsNamedWithTheNearestRightWord) {
  EXPECT_THAT(complaint({}), HasSubstr("Usage"));
  EXPECT_THAT(complaint({"chekc"}), HasSubstr(R"("check")"));
  EXPECT_THAT(complaint({"run"}), HasSubstr("SCENARIO"));
  EXPECT_THAT(complaint({"run", "wave", "extra"}), HasSubstr("extra"));
  EXPECT_THAT(complaint({"run", "wave", "--stesp=3"}), HasSubstr(R"("--steps")"));
  EXPECT_THAT(complaint({"run", "wave", "--broadphase", "gird"}), HasSubstr(R"("grid")"));
  EXPECT_THAT(complaint({"run", "wave", "--state"}), HasSubstr("--state needs a value"));
  EXPECT_THAT(complaint({"run", "wave", "--state", "--log"}), HasSubstr("--state needs a value"));
  EXPECT_THAT(complaint({"run", "wave", "--every", "2"}), HasSubstr("--log"));
  EXPECT_THAT(complaint({"run", "wave", "--log", "a.csv", "--every", "0"}),
              HasSubstr("at least 1"));
  EXPECT_THAT(complaint({"run", "wave", "--log", "a.xlsx"}), HasSubstr(".jsonl"));
}

TEST_F(Usage, NumbersAreStrictAndDecimal) {
  for (const char* steps : {"-1", "1.5", "nan", "0x10", "12abc", "", "18446744073709551616"}) {
    EXPECT_THAT(complaint({"run", "wave", "--steps", steps}), HasSubstr("--steps")) << steps;
  }
  EXPECT_EQ(report(0, two_discs, {"--steps", "010"})["steps"].number(), 10);
  EXPECT_EQ(report(0, two_discs, {"--seed=18446744073709551615"})["seed"].source(),
            "18446744073709551615");
}

TEST_F(Usage, TheLastOfARepeatedFlagCounts) {
  EXPECT_EQ(report(0, two_discs, {"--steps", "3", "--steps", "4"})["steps"].number(), 4);
}

TEST_F(Usage, AFlagWithAnEmptyValueDoesNotTakeTheNextWord) {
  const std::string text = read(scenario(two_discs));
  EXPECT_THAT(complaint({"check", "--junit=", "test.json", "wave"}),
              HasSubstr("--junit needs a value"));
  EXPECT_EQ(read("test.json"), text);
  EXPECT_THAT(complaint({"run", "wave", "--json=0"}), HasSubstr("--json takes no value"));
  EXPECT_THAT(complaint({"check", ""}), HasSubstr("empty name"));
}

TEST_F(Usage, TheStarterComesWithACommandThatRunsIt) {
  EXPECT_THAT(expect_exit(0, {"new", "--", "-a b"}).out, HasSubstr("invar2d run './-a b.json'"));
  expect_exit(0, {"run", "./-a b.json"});
}

TEST_F(Usage, AFileMayLookLikeAFlagOrACommand) {
  expect_exit(0, {"run", "--", scenario(two_discs, "-a.json")});
  expect_exit(0, {"run", scenario(two_discs, "check")});
}

TEST_F(Usage, AnOutputNeverOverwritesAnInputOrAnotherOutput) {
  const std::string text = read(scenario(two_discs));
  std::filesystem::create_symlink("test.json", "link.json");
  EXPECT_THAT(complaint({"run", "test.json", "--state", "link.json"}), HasSubstr("overwrite"));
  EXPECT_THAT(
      complaint({"run", "test.json", "--input", write("keys", "# none"), "--record", "./keys"}),
      HasSubstr("overwrite"));
  EXPECT_THAT(complaint({"run", "test.json", "--state", "a.json", "--events", "a.json"}),
              HasSubstr("overwrite"));
  EXPECT_EQ(read("test.json"), text);
}

TEST_F(Usage, NoWayOfComputingChangesTheReport) {
  const JsonReader plain = report(0, small_gas);
  const JsonReader other =
      report(0, small_gas, {"--broadphase", "TREE", "--threads", "2", "--simd", "off"});
  EXPECT_EQ(other["broadphase"].text(), "tree");
  EXPECT_EQ(other["hash"].text(), plain["hash"].text());
  EXPECT_EQ(other["ledger"].source(), plain["ledger"].source());
}

TEST_F(Usage, TheTerminalReportFitsAScreenAndKeepsNamesHarmless) {
  const std::string text = expect_exit(1, {"run", scenario(small_gas + R"(, "name": "\u001b[2J",
    "script": [{"step": 9, "tamper": {"body": "gas#1", "mass": 1, "spin": 1}}])")})
                               .out;
  EXPECT_LE(std::count(text.begin(), text.end(), '\n'), 24);
  EXPECT_THAT(text, AllOf(HasSubstr("> 1e-13 at step 9, body gas#1"),
                          HasSubstr("--seed 0 --steps 10"), Not(HasSubstr("\x1b"))));
}

TEST_F(Usage, TheReportWarnsOfTooLargeATimeStep) {
  const std::string orbit =
      scenario(R"("steps": 100, "world": {"attraction": {"constant": 1}}, "bodies": [
    {"name": "sun", "shape": {"circle": 1e-4}, "position": [0, 0], "mass": 1},
    {"name": "planet", "shape": {"circle": 1e-4}, "position": [1, 0], "velocity": [0, 0.5], "mass": 1e-3}])");
  EXPECT_THAT(expect_exit(1, {"run", orbit, "--set", "dt=0.3"}).out, HasSubstr("smaller dt"));
  EXPECT_THAT(expect_exit(0, {"run", orbit, "--set", "dt=0.3", "--laws", "off"}).out,
              HasSubstr("not physical; try a smaller dt"));
  EXPECT_THAT(expect_exit(0, {"run", orbit, "--set", "dt=0.001"}).out,
              Not(HasSubstr("smaller dt")));
}

TEST_F(Usage, BashCompletesCommandsFlagsAndChoices) {
  write("complete.bash", expect_exit(0, {"completion", "bash"}).out + R"(
    offer() { COMP_WORDS=(invar2d "$@"); COMP_CWORD=$#; _invar2d_complete; echo "${COMPREPLY[@]}"; }
    offer rep; offer run --broa; offer run --broadphase g; offer run wav; offer run x --log compl)");
  ASSERT_EQ(std::system("bash complete.bash > offers"), 0);
  EXPECT_THAT(lines("offers"),
              testing::ElementsAre("replay", "--broadphase", "grid", "wave", "complete.bash"));
}

TEST_F(Usage, APrintedCommandGivesAShellTheWordsThatWereTyped) {
  const std::string set = "checks=[\n\t{\"metric\": \"bodies\", \"max\": 1}]";
  const std::string out = expect_exit(1, {"run", scenario(two_discs), "--set", set + "\n"}).out;
  const std::size_t start = out.find("invar2d run");
  write("paste.sh",
        R"(invar2d() { printf %s "$4"; }; )" + out.substr(start, out.find('\n', start) - start));
  ASSERT_EQ(std::system("sh paste.sh > word"), 0);
  EXPECT_EQ(read("word"), set);
}

TEST_F(Usage, AGateThatShouldHaveFailedComesWithACommand) {
  scenario(two_discs + R"(, "must_fail": ["residual.mass"])");
  const JsonReader sweep = json(1, {"sweep", "test.json", "--seeds", "4..4", "--steps", "9"});
  EXPECT_EQ(sweep["failures"].where("metric", "residual.mass")["reproduce"].text(),
            "invar2d run test.json --seed 4 --steps 9");
}

TEST_F(Usage, AReplayWritesReportsForCi) {
  expect_exit(1, {"run", scenario(two_discs + R"(, "checks": [{"metric": "bodies", "max": 1}])"),
                  "--record", "run.rec"});
  expect_exit(1, {"replay", "run.rec", "--junit", "out.xml", "--markdown", "out.md"});
  EXPECT_THAT(read("out.xml"), AllOf(HasSubstr("<failure"), HasSubstr("replay run.rec --to")));
  EXPECT_THAT(read("out.md"), HasSubstr("bodies"));
  EXPECT_THAT(complaint({"run", "run.rec"}), HasSubstr("this is a recording"));
}

TEST_F(Usage, LetterCaseInAMetricMattersOnlyInNames) {
  expect_exit(0, {"run", scenario(two_discs + R"(, "checks": [
    {"metric": "Body.a.Spin", "equals": 0}, {"metric": "EVENTS.Impact.a.b", "equals": 1},
    {"metric": "Distance.a.b", "min": 1}])")});
  expect_exit(
      2, {"run", scenario(two_discs + R"(, "checks": [{"metric": "body.A.spin", "max": 1}])")});
}

TEST_F(Usage, AFragmentCannotTakeANameThatIsInUse) {
  EXPECT_THAT(complaint({"run", scenario(R"("script": [{"step": 3, "split": {"body": "a"}}],
    "bodies": [{"name": "a"}, {"name": "a/1", "position": [9, 9]}])")}),
              AllOf(HasSubstr("step 3"), HasSubstr("\"a/1\"")));
}

/// Stands in for a user who stops the program in step 299.
class Quitter final : public Rules {
 public:
  explicit Quitter(invar2d::Setup& /*setup*/) {}
  void state(Fields& /*fields*/) override {}
  void after_step(World& world, const Input& /*input*/) override {
    if (signal != 0 && world.steps() == 299) {
      std::raise(signal);
    }
  }

  static inline int signal = 0;
};

TEST_F(Usage, ASignalKeepsTheRecordingAndTheOlderState) {
  games = {game_type<Quitter>("quitter")};
  scenario(two_discs + R"(, "game": {"rules": "quitter"})");
  for (const int signal : {SIGTERM, SIGHUP}) {
    const auto earlier = std::signal(signal, SIG_DFL);  // `nohup` would have it ignored
    Quitter::signal = signal;
    const Outcome outcome =
        expect_exit(128 + signal, {"run", "test.json", "--steps", "1000", "--state",
                                   write("state.json", "kept"), "--record", "run.rec"});
    Quitter::signal = 0;
    std::signal(signal, earlier);
    EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
    EXPECT_EQ(read("state.json"), "kept");
    EXPECT_EQ(json(0, {"replay", "run.rec"})["steps"].number(), 300);
  }
}

}  // namespace
}  // namespace invar2d::test
