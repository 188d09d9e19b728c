#include "diff/trace_diff.hpp"

#include <nlohmann/json.hpp>

#include "harness/trace/traces.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TraceDiff : public TraceTest {
 protected:
  nlohmann::json diff(int exit, const std::string& a, const std::string& b,
                      std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"diff", write("a.csv", a), write("b.csv", b), "--json"});
    return nlohmann::json::parse(expect_exit(exit, words).out);
  }

  const std::vector<std::string> all{"--compare", "all"};
};

TEST_F(TraceDiff, OneBitShowsWithItsStepBodyAndField) {
  const auto found = harness::diff_traces(write("a.csv", plain_header + coasting_rows(0, 5)),
                                          write("b.csv", plain_header + coasting_rows(0, 2) +
                                                             coasting_rows(3, 5, 1.5 + 0x1p-52)))
                         .divergence;
  ASSERT_TRUE(found);
  EXPECT_EQ(found->step, 3U);
  ASSERT_EQ(found->differences.size(), 1U);
  EXPECT_EQ(found->differences[0].body + "." + found->differences[0].field, "puck.vx");
}

TEST_F(TraceDiff, TheOrderOfRowsAndColumnsMeansNothing) {
  expect_exit(
      0, {"diff", write("a.csv", plain_header + "0,a,1,2,3,4,nan\n0,b,6,7,8,9,0\n"),
          write("b.tsv",
                "vy\tvx\ty\tx\tmass\tid\tstep\n0\t9\t8\t7\t6\tb\t0\nNaN\t4\t3\t2\t1.0\ta\t0\n")});
}

TEST_F(TraceDiff, AMissingBodyOrStepIsADifference) {
  write("a.csv", plain_header + coasting_rows(0, 2));
  write("short.csv", plain_header + coasting_rows(0, 1));
  EXPECT_THAT(expect_exit(1, {"diff", "a.csv", "short.csv"}).out, HasSubstr("ends before step 2"));
  write("lost.csv", read("short.csv") + "2,puck,2.5,3,0,1.5,0\n");
  EXPECT_THAT(expect_exit(1, {"diff", "a.csv", "lost.csv"}).out,
              testing::ContainsRegex("stone +exists"));
}

TEST_F(TraceDiff, EveryVerdictNamesTheColumnsThatWereLeftOut) {
  const std::string head = "step,id,x,y,<hp>,radius,event\n";
  const auto result = diff(0, head + "0,a,1,2,3,4,jump\n", head + "0,a,1,2,2,5,\n",
                           {"--junit", "a.xml", "--html", "a.html"});
  EXPECT_EQ(result["not_compared"], nlohmann::json({"<hp>", "radius", "event"}));
  EXPECT_THAT(
      expect_exit(0, {"diff", "a.csv", "b.csv"}).out,
      HasSubstr(R"(SAME in what was compared; "<hp>", "radius" and "event" are not compared)"));
  for (const char* file : {"a.xml", "a.html"}) {
    EXPECT_THAT(read(file), AllOf(HasSubstr("are not compared"), Not(HasSubstr("<hp>")))) << file;
  }
}

TEST_F(TraceDiff, ToCompareNoColumnIsRefused) {
  write("a.csv", "step,id,hp\n0,a,1\n");
  EXPECT_THAT(expect_exit(2, {"diff", "a.csv", "a.csv"}).err, HasSubstr("--compare all"));
  diff(1, "step,id\n0,a\n", "step,id\n0,b\n");
}

TEST_F(TraceDiff, AllComparesNumbersAsNumbersAndTheRestAsText) {
  const std::string a = "step,id,x,jx,static,hp,hash,state\n0,a,,,true,1.5,9007199254740992,idle\n";
  const std::string b = "ID;Step;State;HP;hash;x;jx;static\na;0;";
  diff(0, a, b + "idle;1,50;9007199254740992;null;0;1\n", all);
  const auto found = diff(1, a, b + "<i>;2;9007199254740993;0;0;1\n",
                          {"--compare", "all", "--junit", "a.xml", "--html", "a.html"});
  EXPECT_EQ(found["differences"], nlohmann::json::parse(R"([
    {"body": "a", "field": "x", "a": "", "b": 0, "ulps": null},
    {"body": "a", "field": "hp", "a": 1.5, "b": 2, "ulps": 2251799813685248},
    {"body": "a", "field": "hash", "a": "9007199254740992", "b": "9007199254740993", "ulps": null},
    {"body": "a", "field": "state", "a": "idle", "b": "<i>", "ulps": null}])"));
  EXPECT_THAT(read("a.xml"),
              AllOf(HasSubstr("<failure"), HasSubstr("--compare all"), Not(HasSubstr("<i>"))));
  EXPECT_THAT(read("a.html"), AllOf(HasSubstr("not drawn"), Not(HasSubstr("\"<i>"))));
}

TEST_F(TraceDiff, AColumnThatOneTraceLacksDoesNotPass) {
  const std::string wide = "step,id,x,jx,\n0,a,1,0,\n";
  const std::string narrow = "step,id,x\n0,a,1\n";
  EXPECT_EQ(diff(0, wide, narrow)["not_compared"], nlohmann::json({"jx"}));
  EXPECT_EQ(diff(1, wide, narrow, all)["differences"].size(), 1U);
  EXPECT_EQ(diff(1, narrow, wide, all)["differences"][0]["field"], "jx");
}

TEST_F(TraceDiff, TheToleranceIsAbsoluteAndUlpsFollowThePrecision) {
  const std::string a = "step,id,x,hp\n0,a,1024,1\n";
  const std::string b = "step,id,x,hp\n0,a,1024.00024,1.001\n";
  EXPECT_EQ(diff(1, a, b, {"--float32"})["differences"][0]["ulps"], 2);
  diff(1, a, b, {"--tolerance", "2e-4"});
  diff(0, a, b, {"--tolerance", "3e-4"});
  diff(1, a, b, {"--tolerance", "3e-4", "--compare", "all"});
  diff(1, a, "step,id,x\n0,a,nan\n", {"--tolerance", "1e300"});
}

TEST_F(TraceDiff, ALogWithItsOwnHeadingsMeetsOneWithOurs) {
  const std::string own = "tick,name,px,py\n0,a,1,2\n1,spark,0,0\n2,a,1,3\n";
  std::vector<std::string> words{
      "--columns", "step=tick,id=name,x=px,y=py", "--ignore", "sp*", "--html", "a.html"};
  diff(0, own, "step,id,x,y\n0,a,1,2\n2,a,1,3\n", words);
  EXPECT_EQ(diff(1, own, "step,id,x,y\n0,a,1,2\n2,a,1,4\n", words)["step"], 2);
  EXPECT_THAT(read("a.html"), HasSubstr("<canvas"));
  EXPECT_THAT(expect_exit(2, {"diff", "b.csv", "b.csv", "--columns", "x=px"}).err,
              HasSubstr("in neither header"));
  EXPECT_THAT(expect_exit(2, {"diff", "a.csv", "b.csv"}).err, HasSubstr("step=tick,id=name,x=px"));
}

TEST_F(TraceDiff, RecordingsReachCiButRefuseTheFlagsOfTraces) {
  expect_exit(0, {"run", "gas", "--steps", "2", "--record", "a.rec"});
  expect_exit(0, {"run", "gas", "--steps", "3", "--record", "b.rec"});
  expect_exit(1, {"diff", "a.rec", "b.rec", "--junit", "a.xml"});
  EXPECT_THAT(read("a.xml"), HasSubstr("THEY PART at step 2"));
  EXPECT_THAT(expect_exit(2, {"diff", "a.rec", "b.rec", "--tolerance", "1"}).err,
              HasSubstr("--tolerance is for traces"));
}

}  // namespace
}  // namespace invar2d::test
