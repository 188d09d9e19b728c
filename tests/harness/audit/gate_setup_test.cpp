#include "harness/audit/made_up_log.hpp"
#include "support/json_reader.hpp"

// From a log to a gate: the flags of `audit`, `new --from`, and the files that `check` runs.

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class GateSetup : public TraceTest {
 protected:
  /// A ball that leaves the left wall so many times as fast as it came.
  static std::string bounce(double restitution, const std::string& name = "game.csv") {
    return write(name, logged_steps({{{"ball", 1, 50, -8}}, {{"ball", 1, 50, 8 * restitution}}}));
  }

  static std::vector<std::string> with_laws(std::vector<std::string> words) {
    words.insert(words.end(), {"--laws", "all", "--dt", "1/64", "--size", "100,100"});
    return words;
  }
};

TEST_F(GateSetup, BadFlagsNameTheirCause) {
  bounce(1);
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--laws", "all"}, "--laws needs --dt"},
      {{"--damping", "1"}, "--damping needs --dt"},
      {{"--damping", "-1", "--dt", "1"}, "at least 0"},
      {{"--laws", "all", "--dt", "1", "--wrap"}, "--wrap needs --size"},
      {{"--size", "800x600"}, "two numbers"},
      {{"--size", "800,0"}, "above 0"},
      {{"--tolerance", "residual.energi=1"}, "did you mean \"residual.energy\""},
      {{"--tolerance", "residual.energy=-1"}, "at least 0"},
      {{"--tolerance", "residual.energy"}, "finite number"},
      {{"--tolerance", "laws.motion=3"}, "needs --laws all"}};
  for (auto [words, cause] : cases) {
    words.insert(words.begin(), {"audit", "game.csv"});
    EXPECT_THAT(expect_exit(2, words).err, HasSubstr(cause));
  }
}

TEST_F(GateSetup, ALimitIsThatOfItsCheckAlone) {
  const JsonReader report(
      expect_exit(0, with_laws({"audit", bounce(1.5), "--json", "--float32", "--tolerance",
                                "residual.energy=0.5", "--tolerance", "laws.motion=7"}))
          .out);
  std::map<std::string, double> limits;
  for (const JsonReader& check : report["checks"].items()) {
    limits[check["metric"].text()] = check.has("max") ? check["max"].number() : -1;
  }
  EXPECT_EQ(limits["residual.energy"], 0.5);
  EXPECT_EQ(limits["laws.motion"], 7);
  EXPECT_EQ(limits["split.energy"], 1e-5);
  EXPECT_EQ(limits["split.mass"], 1e-6);
}

TEST_F(GateSetup, SinglePrecisionShowsARoundedRadius) {
  const auto split = [](double radius) {
    const Logged half{.mass = static_cast<float>(radius * radius), .parent = "rock"};
    LoggedRows halves{half, half};
    halves[0].id = "a";
    halves[1].id = "b";
    return write("t.csv", logged_steps({{{.id = "rock", .mass = 900}}, halves}));
  };
  expect_exit(0, {"audit", split(30 / std::sqrt(2)), "--float32"});
  EXPECT_THAT(expect_exit(1, {"audit", split(21.213), "--float32"}).out,
              HasSubstr("FAIL  split.mass"));
  expect_exit(0, {"audit", "t.csv", "--float32", "--tolerance", "1e-5"});
}

TEST_F(GateSetup, WithoutTheLawsANoteSaysSo) {
  write("t.csv", plain_header + coasting_rows(0, 2));
  EXPECT_THAT(expect_exit(0, {"audit", "t.csv"}).out, HasSubstr("positions were not checked"));
  EXPECT_THAT(expect_exit(0, with_laws({"audit", bounce(1)})).out, Not(HasSubstr("not checked")));
}

TEST_F(GateSetup, OneBadTraceAmongSeveralStopsNoOther) {
  const std::vector<std::string> words =
      with_laws({"audit", bounce(2, "a.csv"), write("b.csv", "nonsense"), bounce(1, "c.csv"),
                 "--json", "--junit", "out.xml", "--html", "out.html"});
  const std::vector<JsonReader> results = JsonReader(expect_exit(2, words).out)["results"].items();
  ASSERT_EQ(results.size(), 3U);
  EXPECT_FALSE(results[0]["passed"].flag());
  EXPECT_THAT(results[1]["error"].text(), HasSubstr("b.csv"));
  EXPECT_TRUE(results[2]["passed"].flag());
  EXPECT_THAT(read("out.xml"),
              AllOf(HasSubstr("audit a.csv --laws all"), Not(HasSubstr("a.csv b.csv"))));
  EXPECT_THAT(read("out.html"), HasSubstr("residual.energy"));
  expect_exit(1, with_laws({"audit", "a.csv", "c.csv"}));
  expect_exit(0, with_laws({"audit", "c.csv", bounce(0.5, "d.csv")}));
}

TEST_F(GateSetup, TheGatePassesItsTraceAndFailsAWrongOneFromAnyFolder) {
  write("gates/.keep", "");
  expect_exit(0, with_laws({"new", "gates/pool", "--from", bounce(0.9, "logs/a \"b\".csv")}));
  EXPECT_THAT(read("gates/pool.audit.json"),
              AllOf(HasSubstr("../logs/a"), Not(HasSubstr("tolerance"))));
  expect_exit(0, {"check", "gates"});
  bounce(1.5, "logs/a \"b\".csv");
  std::filesystem::current_path("logs");
  EXPECT_THAT(expect_exit(1, {"check", "../gates/pool.audit.json"}).out,
              AllOf(HasSubstr("at step 1, body ball"), HasSubstr("--size 100,100")));
}

TEST_F(GateSetup, EveryFlagSurvivesTheFile) {
  write("t.csv", "frame,id,x,y,vx,vy,r\n0,a,5,5,0,0,1\n0,hud,0,0,0,0,1\n1,a,5,5,0,0,1\n");
  const std::vector<std::string> flags{"--laws",
                                       "all",
                                       "--dt",
                                       "1/60",
                                       "--size",
                                       "8,6",
                                       "--wrap",
                                       "--gravity",
                                       "0,-9.81",
                                       "--damping",
                                       "0.4",
                                       "--elastic",
                                       "--float32",
                                       "--check",
                                       "mass,energy",
                                       "--tolerance",
                                       "0.001",
                                       "--tolerance",
                                       "laws.motion=3",
                                       "--columns",
                                       "step=frame",
                                       "--columns",
                                       "radius=r",
                                       "--mass",
                                       "2",
                                       "--ignore",
                                       "h*",
                                       "--ignore",
                                       "[,]"};
  std::vector<std::string> words{"new", "g", "--from", "t.csv"};
  words.insert(words.end(), flags.begin(), flags.end());
  expect_exit(0, words);
  write("t.csv", read("t.csv") + "2,a,5,5,9,0,1\n");
  std::string command = "audit t.csv";
  for (const std::string& word : flags) {
    command += " " + (word == "h*" || word == "[,]" ? "'" + word + "'" : word);
  }
  EXPECT_THAT(expect_exit(1, {"check", "g.audit.json"}).out, HasSubstr(command + "\n"));
}

TEST_F(GateSetup, ALimitIsWidenedWithAMarginAndAWord) {
  const Outcome outcome = expect_exit(0, with_laws({"new", "g", "--from", bounce(1.15)}));
  EXPECT_THAT(outcome.out, HasSubstr("the limit of residual.energy is 0.29, widened from 0.1"));
  EXPECT_THAT(read("g.audit.json"), HasSubstr("the trusted trace reached 0.14"));
  bounce(1.25);
  expect_exit(0, {"check", "."});
  bounce(1.5);
  expect_exit(1, {"check", "."});
}

TEST_F(GateSetup, NoGateIsWrittenThatCouldNeverFail) {
  EXPECT_THAT(expect_exit(1, {"new", "g", "--from", bounce(1)}).out,
              AllOf(HasSubstr("--size W,H"), HasSubstr("nothing was written")));
  expect_exit(1, with_laws({"new", "g", "--from", bounce(NAN)}));
  expect_exit(1, with_laws({"new", "g", "--from", bounce(1), "--min-splits", "1"}));
  expect_exit(
      1, with_laws({"new", "g", "--from", bounce(1.15), "--tolerance", "residual.energy=0.1"}));
  EXPECT_FALSE(std::filesystem::exists("g.audit.json"));
}

TEST_F(GateSetup, NewOverwritesNothingAndStillCopiesScenarios) {
  write("g.audit.json", "mine");
  expect_exit(2, with_laws({"new", "g", "--from", bounce(1)}));
  EXPECT_EQ(read("g.audit.json"), "mine");
  bounce(1, "wave");
  expect_exit(0, {"new", "w", "--from", "wave"});
  EXPECT_TRUE(std::filesystem::exists("w.json"));
  EXPECT_THAT(expect_exit(2, {"new", "h", "--wrap"}).err, HasSubstr("--from TRACE"));
}

TEST_F(GateSetup, BadSettingsNameTheirPlaceAndCause) {
  bounce(1);
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("dampnig": 1)", "3:1: .*damping"},
      {R"("damping": 1)", "3:12: \"damping\" needs \"dt\""},
      {R"("size": [1, 2, 3])", "3:9: \"size\" takes two numbers"},
      {R"("wrap": "sometimes")", "3:9: wrap"},
      {R"("laws": "some")", "3:9: \"laws\" cannot be"},
      {R"("tolerance": {"energy": 1})", "3:14: \"tolerance\" knows no check"},
      {R"("version": 2)", "3:12: version is newer"}};
  for (const auto& [key, message] : cases) {
    write("g.audit.json", "{\n\"trace\": \"game.csv\",\n" + key + "}");
    EXPECT_THAT(expect_exit(2, {"check", "g.audit.json"}).err,
                testing::ContainsRegex("g.audit.json:" + message));
  }
  write("g.audit.json", R"({"trace": "gone.csv"})");
  EXPECT_THAT(expect_exit(2, {"check", "."}).err, HasSubstr("gone.csv\", which does not exist"));
}

TEST_F(GateSetup, CheckOverwritesNoTrace) {
  expect_exit(0, with_laws({"new", "g", "--from", bounce(1)}));
  const std::string log = read("game.csv");
  expect_exit(2, {"check", ".", "--junit", "game.csv"});
  EXPECT_EQ(read("game.csv"), log);
}

TEST_F(GateSetup, AScenarioWithSuchANameStaysAScenario) {
  write("old.audit.json", R"({"version": 1, "dt": 0.1, "steps": 2})");
  EXPECT_THAT(expect_exit(0, {"check", ".", "--json"}).out, HasSubstr("\"hash\""));
}

TEST_F(GateSetup, CheckWarnsOfATraceThatNothingAudits) {
  write("s.json", R"({"steps": 1})");
  bounce(1);
  EXPECT_THAT(expect_exit(0, {"check", ".", "--markdown", "out.md"}).err,
              HasSubstr("nothing audits ./game.csv"));
  EXPECT_THAT(read("out.md"), HasSubstr("nothing audits"));
  EXPECT_THAT(expect_exit(2, {"check", "game.csv"}).err, HasSubstr("--from game.csv"));
  expect_exit(0, with_laws({"new", "g", "--from", "game.csv"}));
  EXPECT_EQ(expect_exit(0, {"check", "."}).err, "");
}

TEST_F(GateSetup, ThePageHasTheWallsAndTheWayDown) {
  const auto page = [&](double fall, const std::vector<std::string>& flags) {
    std::vector<std::string> words{"audit", "t.csv", "--html", "p.html", "--check", "mass"};
    words.insert(words.end(), flags.begin(), flags.end());
    write("t.csv", played({{"a", 50, 50}}, 4, [&](int, LoggedRows& all) { all[0].vy += fall; }));
    expect_exit(0, words);
    return read("p.html");
  };
  EXPECT_THAT(page(1, {"--size", "100,100"}),
              AllOf(HasSubstr(R"("yDown":true)"), HasSubstr(R"("boundary":"walls")")));
  EXPECT_THAT(page(-1, {}),
              AllOf(HasSubstr(R"("yDown":false)"), HasSubstr(R"("boundary":"open")")));
  EXPECT_THAT(page(0, {"--gravity", "0,9", "--dt", "1"}), HasSubstr(R"("yDown":true)"));
}

}  // namespace
}  // namespace invar2d::test
