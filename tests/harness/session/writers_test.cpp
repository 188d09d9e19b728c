#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

using Writers = RunTest;

TEST_F(Writers, TheStateHasEveryBodyWithItsShape) {
  report(0, R"("steps": 0, "bodies": [
    {"name": "\"q\"\n", "shape": {"circle": 0.1}, "position": [0.1, 3], "mass": 2},
    {"name": "wall", "type": "static", "shape": {"polygon": [[9, 0], [12, 0], [9, 3]]}}])",
         {"--state", "state.json"});
  const JsonReader bodies = JsonReader(read("state.json"))["bodies"];
  const JsonReader disc = bodies.where("name", "\"q\"\n");
  EXPECT_EQ(disc["position"].items()[0].number(), 0.1);
  EXPECT_EQ(disc["shape"]["circle"].number(), 0.1);
  const JsonReader wall = bodies.where("type", "static");
  EXPECT_EQ(wall["position"].source(), "[10, 1]");
  EXPECT_THAT(wall["shape"]["polygon"].source(), HasSubstr("[2, -1]"));
}

TEST_F(Writers, RowNOfALogIsTheStateAfterNSteps) {
  report(0, two_discs,
         {"--log", "log.jsonl", "--watch", "body.a.position.x", "--watch", "events.impact"});
  const std::vector<std::string> rows = lines("log.jsonl");
  ASSERT_EQ(rows.size(), 121);
  const JsonReader row(rows[30]);
  EXPECT_EQ(row["step"].number(), 30);
  EXPECT_NEAR(row["time"].number(), 0.5, 1e-15);
  EXPECT_NEAR(row["body.a.position.x"].number(), 0.5, 1e-14);
  EXPECT_EQ(row["energy"].number(), 2);
  EXPECT_EQ(JsonReader(rows[59])["events.impact"].number(), 0);
  EXPECT_EQ(JsonReader(rows[60])["events.impact"].number(), 1);
}

TEST_F(Writers, ThinnedRowsStillCountEveryEvent) {
  report(
      0, two_discs + R"(, "script": [{"step": 100, "remove": "b"}])",
      {"--log", "log.csv", "--every", "40", "--watch", "events.impact", "--watch", "body.b.mass"});
  EXPECT_THAT(lines("log.csv"),
              testing::ElementsAre(EndsWith(",events.impact,body.b.mass"), EndsWith(",0,1"),
                                   StartsWith("40,"), EndsWith(",1,1"), EndsWith(",1,")));
}

TEST_F(Writers, TheFirstBadRowFollowsTheFailingStep) {
  report(1, two_discs + R"(, "script": [{"step": 5, "tamper": {"body": "a", "mass": 1}}])",
         {"--log", "log.jsonl"});
  EXPECT_EQ(JsonReader(lines("log.jsonl")[5])["residual.mass"].number(), 0);
  EXPECT_GT(JsonReader(lines("log.jsonl")[6])["residual.mass"].number(), 0.01);
}

TEST_F(Writers, ANameStaysOneFieldOfAHeader) {
  report(0,
         R"("steps": 0, "bodies": [{"name": "a,b", "shape": {"circle": 1}, "position": [0, 0]}])",
         {"--log", "log.csv", "--watch", "body.a,b.spin"});
  EXPECT_THAT(lines("log.csv")[0], EndsWith(R"(,"body.a,b.spin")"));
}

TEST_F(Writers, EventsNameBodiesThatHaveGone) {
  report(0, two_discs + R"(, "script": [{"on": {"impact": ["a", "b"]}, "split": {"body": "b"}},
                                       {"step": 60, "remove": "b/0"}])",
         {"--events", "events.jsonl"});
  std::string list;
  for (const std::string& line : lines("events.jsonl")) {
    list += line + ",";
  }
  const JsonReader events("[" + list + "]");
  const JsonReader impact = events.where("type", "impact");
  EXPECT_EQ(impact["step"].number(), 59);
  EXPECT_NEAR(impact["impulse"].number(), 3, 1e-14);
  EXPECT_NEAR(impact["speed"].number(), 2, 1e-14);
  EXPECT_EQ(impact["normal"].items()[0].number(), impact["a"].text() == "a" ? 1 : -1);
  EXPECT_THAT(events.where("type", "split")["fragments"].texts(),
              testing::ElementsAre("b/0", "b/1"));
  EXPECT_EQ(events.where("type", "remove")["body"].text(), "b/0");
}

TEST_F(Writers, ARunThatIsRefusedLeavesOlderOutputsAlone) {
  const std::vector<std::string> flags{
      "--state",  write("state.json", "kept"), "--log",   write("log.csv", "kept"),
      "--record", write("run.rec", "kept"),    "--watch", "body.c.mass"};
  EXPECT_THAT(refusal(two_discs, flags), HasSubstr("body.c.mass"));
  EXPECT_EQ(read("state.json") + read("log.csv") + read("run.rec"), "keptkeptkept");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 4);
}

TEST_F(Writers, AnOutputThatCannotBeWrittenIsAFault) {
  for (const char* flag : {"--state", "--log", "--events", "--record"}) {
    EXPECT_THAT(expect_exit(3, {"run", scenario(two_discs), flag, "/dev/full"}).err,
                HasSubstr("/dev/full"));
    expect_exit(3, {"run", "test.json", flag, "test.json/out.csv"});
  }
}

}  // namespace
}  // namespace invar2d::test
