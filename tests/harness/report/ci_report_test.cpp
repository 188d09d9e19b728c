#include "report/ci/ci_report.hpp"

#include "support/cli.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;
using testing::Not;

harness::CiReport report_on(const std::string& text) {
  return {.suite = text,
          .summary = text,
          .seconds = 1234.56789,
          .table = {{"file"}, {{text}}},
          .cases = {{text}, {text, 0, {{text, text, "", text, {text, 7}}}}}};
}

TEST(CiReport, JUnitKeepsTextAsTextAndNamesUnique) {
  const std::string xml = junit_xml(report_on("<a> & \"b\" ]]>\x01\xE9"));
  const std::string name = "&#60;a&#62; &#38; &#34;b&#34; ]]&#62;\xEF\xBF\xBDé";
  EXPECT_THAT(xml, HasSubstr(" name=\"" + name + "\" time=\"0.000\"/>"));
  EXPECT_THAT(xml, HasSubstr(" name=\"" + name + " (2)\""));
  EXPECT_THAT(xml, HasSubstr(R"(tests="2" failures="1" errors="0" time="1234.568")"));
  EXPECT_THAT(xml, Not(HasSubstr("<a>")));
}

TEST(CiReport, JUnitGivesJenkinsOneClassAndGitLabTheFile) {
  EXPECT_THAT(junit_xml(report_on("a.csv")),
              HasSubstr(R"x(classname="a_csv" name="a.csv (2)" file="a.csv")x"));
}

TEST(CiReport, TheTenthErrorCountsThoseThatGitHubWouldDrop) {
  harness::CiReport report = report_on("a");
  report.cases.resize(26, report.cases[1]);
  const std::string lines = github_annotations(report, "");
  EXPECT_EQ(std::ranges::count(lines, '\n'), 10);
  EXPECT_THAT(lines, HasSubstr("::error::and 16 more"));
}

TEST(CiReport, MarkdownKeepsTextAsText) {
  const std::string text = markdown_summary(report_on("a_b | _c_ <i> [d](e) ```"));
  EXPECT_THAT(text, HasSubstr(R"(| a_b \| \_c\_ &#60;i&#62; \[d\](e) \`\`\` |)"));
  EXPECT_THAT(text, HasSubstr("\n````text\n"));
}

TEST(CiReport, AnAnnotationIsOneLineWhateverTheText) {
  EXPECT_EQ(github_annotations(report_on("a,b:\n5%"), ""),
            "::error file=a%2Cb%3A%0A5%25,line=7,title=a%2Cb%3A%0A5%25 (a%2Cb%3A%0A5%25)"
            "::a,b:%0A5%25%0Aa,b:%0A5%25\n");
}

TEST(CiReport, AnnotatedFilesAreRelativeToTheWorkspace) {
  EXPECT_THAT(github_annotations(report_on("/repo/a/../b/c.json"), "/repo"),
              HasSubstr("file=b/c.json,"));
}

using CiFlags = CliTest;

TEST_F(CiFlags, CheckReportsEveryFileAndPointsAtTheFailedCheck) {
  write("set/good.json", R"({"steps": 1})");
  write("set/bad.json", "{\"steps\": 1, \"checks\": [\n\n{\"metric\": \"bodies\", \"min\": 1}]}");
  write("set/broken.json", "{\n\"stpes\": 1}");
  setenv("GITHUB_ACTIONS", "true", 1);
  const Outcome outcome = cli({"check", "set", "--json", "--junit", "o.xml", "--markdown", "o.md"});
  unsetenv("GITHUB_ACTIONS");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.out, Not(HasSubstr("::error")));
  EXPECT_THAT(outcome.err, HasSubstr("set/bad.json,line=3,title=bodies"));
  EXPECT_THAT(outcome.err, HasSubstr("set/broken.json,line=2,col=1,"));
  EXPECT_THAT(read("o.xml"), HasSubstr(R"(tests="3" failures="1" errors="1")"));
  EXPECT_THAT(read("o.xml"), testing::ContainsRegex("run set/bad.json [^<]*</failure>"));
  EXPECT_THAT(read("o.md"), HasSubstr("1 passed, 1 failed, 1 could not be run."));
}

TEST_F(CiFlags, EveryOutputShowsEveryWarning) {
  // The spring swings by nearly a radian in each step, and no body is of the ignored group.
  write("rough.json", R"({"steps": 2,
    "bodies": [{"name": "a", "shape": {"circle": 0.1}, "position": [2, 0], "mass": 1, "ignore": ["<i>"]}],
    "joints": [{"type": "spring", "a": "a", "anchor_b": [0, 0], "stiffness": 3000, "length": 1}],
    "checks": [{"metric": "laws.energy", "max": 1}]})");
  const auto has_both =
      testing::AllOf(HasSubstr("of the energy is numerical"), HasSubstr("rough.json:2:"));
  for (const char* command : {"run", "check"}) {
    const auto shown = expect_exit(
        0, {command, "rough.json", "--junit", "o.xml", "--markdown", "o.md", "--html", "o.html"});
    EXPECT_THAT(shown.err + shown.out, has_both);
    EXPECT_THAT(expect_exit(0, {command, "rough.json", "--json"}).out, has_both);
    for (const char* file : {"o.xml", "o.md", "o.html"}) {
      EXPECT_THAT(read(file), has_both) << command << " " << file;
      EXPECT_THAT(read(file), Not(HasSubstr("\"<i>\""))) << command << " " << file;
    }
  }
}

TEST(CiReport, WarningsAreAnnotatedAndTooManyAreCounted) {
  harness::CiReport report{.cases = {{.name = "a", .warnings = {"5%\nmore"}}}};
  EXPECT_EQ(github_annotations(report, ""), "::warning::a: 5%25%0Amore\n");
  report.cases.resize(25, report.cases[0]);
  EXPECT_THAT(warning_lines(report, 10), testing::SizeIs(10));
  EXPECT_THAT(warning_lines(report, 10).back(), HasSubstr("and 16 more"));
}

TEST_F(CiFlags, AnErrorTakesThePlaceOfAnEarlierPassButOfNoOtherFile) {
  std::vector<std::string> words{"run",     "wave",  "--html",     "o.html",
                                 "--junit", "o.xml", "--markdown", "o.md"};
  expect_exit(0, words);
  for (const char* file : {"o.html", "o.xml"}) {
    std::filesystem::last_write_time(
        file, std::filesystem::last_write_time(file) - std::chrono::hours(1));
  }
  write("o.md", "notes");
  words.insert(words.end(), {"--set", "stepz=1"});
  expect_exit(2, words);
  EXPECT_THAT(read("o.html"), testing::AllOf(HasSubstr("<title>ERROR"), HasSubstr("stepz")));
  EXPECT_THAT(read("o.xml"), HasSubstr(R"(errors="1")"));
  EXPECT_EQ(read("o.md"), "notes");
}

TEST_F(CiFlags, RunAndAuditWriteThemToo) {
  expect_exit(0, {"run", "wave", "--steps", "3", "--trace", "t.csv", "--markdown", "run.md"});
  EXPECT_THAT(read("run.md"), testing::StartsWith("## PASS"));
  expect_exit(1, {"audit", "t.csv", "--min-splits", "50", "--junit", "audit.xml"});
  EXPECT_THAT(read("audit.xml"), HasSubstr("<failure type=\"split.count\""));
}

}  // namespace
}  // namespace invar2d::test
