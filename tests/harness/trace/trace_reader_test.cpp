#include "diff/trace_diff.hpp"
#include "harness/trace/traces.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;

using TraceForms = TraceTest;
using Rollback = TraceTest;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(TraceForms, WhatSpreadsheetsSaveGivesTheCleanResult) {
  const std::string rows = coasting_rows(0, 2) + coasting_rows(3, 5, 1.75);
  const std::string clean = plain_header + rows;
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) {
    utf16 += {c, '\0'};
  }
  const std::string quoted = "\"" + replaced(replaced(clean, ",", "\",\""), "\n", "\"\n\"") + "\"";
  const double wanted = check_of(audit(clean), "residual.momentum").value;
  ASSERT_GT(wanted, 0);
  for (const std::string& form : {
           "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n\r\n"),
           utf16,
           replaced(clean, "\n", "\r"),
           replaced(clean, ",", "\t"),
           replaced(clean, ",", " , "),
           replaced(clean, "\n", ",,\n,,,,,,,,\n"),
           replaced(clean, "-", "−"),
           "sep=;\n" + replaced(replaced(clean, ",", ";"), ".", ","),
           replaced(replaced(clean, ",", ";"), "1.75", "1,75"),
           quoted,
           replaced(quoted, ".", ","),
           "Level 3, by step\n\n# Step,ID,Mass (kg),X,Y,v_x,v_y\n# warm-up done\n" + rows,
           plain_header + coasting_rows(0, 2) + plain_header + coasting_rows(3, 5, 1.75),
           "step,id,mass,\"x\n(m)\",y,vx,vy\n" + rows,
           plain_header + "-,,kg,m,m,m/s,m/s\n" + rows,
           replaced(clean, "\n3,", "\n3.0,"),
           replaced(clean, "puck", "\"the \"\"big\"\",\npuck\""),
       }) {
    const harness::CheckResult check = check_of(audit(form), "residual.momentum");
    EXPECT_EQ(check.value, wanted) << form;
    EXPECT_EQ(check.step, 3U) << form;
  }
}

TEST_F(TraceForms, WhatCannotBeReadIsRefusedWithItsPlaceAndCause) {
  const std::string start = plain_header + "0,a,1.5,0,0,0,0\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "trace.csv: the file is empty"},
           {"1,2,3\n", "found no header"},
           {R"({"step": 0, "id": "a"})", "found no header"},
           {plain_header, "no rows"},
           {"step,id,mas,x,y,vx,vy\n", ":1: the header has no column \"mass\""},
           {"step,id,mass,x,y,vx,vy,spin\n", "no column \"inertia\""},
           {"step,id,mass,x,y,vx,vy,X\n", "\"x\" twice"},
           {start + "1,a,heavy,0,0,0,0\n", ":3: mass is \"heavy\""},
           {start + "1,a,,0,0,0,0\n", ":3: mass is empty"},
           {start + "1,a,-1,0,0,0,0\n", ":3: mass is \"-1\", but must be 0 or more"},
           {start + "1,,1,0,0,0,0\n", ":3: this row has no id"},
           {start + "1.5,a,1,0,0,0,0\n", ":3: step is \"1.5\""},
           {start + "-1,a,1,0,0,0,0\n", "0 or more"},
           {start + "1,a,1,5,0,0,0,0\n", ":3: this row has 8 cells"},
           {start + "1,a,1,0", "cut short"},
           {start + "1,\"a,1,0,0,0,0\n", ":3: a quote opens here"},
           {start + "1,a,\"1,500\",0,0,0,0\n", "line 2 has a point"},
           {start + "1,a,\"1,5\",1.500,0,0,0\n", ":3: \"1.500\" could mean two things"},
           {start + "1,a,\"1,500.5\",0,0,0,0\n", "thousands"},
           {plain_header + "0,a,\"1,500\",0,0,0,0\n", "could be a decimal mark or"},
           {"step,id,mass,x,y,vx,vy,event\n0,a,1,0,0,0,0,die\n", "spawn, remove or empty"},
       }) {
    EXPECT_THAT(refusal(text), HasSubstr(cause)) << text;
  }
}

TEST_F(Rollback, AStepThatComesAgainWithdrawsAFailure) {
  const harness::AuditResult result =
      audit(plain_header + coasting_rows(0, 3) + coasting_rows(4, 6, 9) + coasting_rows(4, 8));
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.rollbacks, 1U);
  EXPECT_EQ(result.rows, 18U);
}

TEST_F(Rollback, TheNewRowsAreChecked) {
  const auto result = audit(plain_header + coasting_rows(0, 6) + coasting_rows(2, 6, 9));
  EXPECT_EQ(check_of(result, "residual.momentum").step, 2U);
  EXPECT_FALSE(result.passed);
}

TEST_F(Rollback, AStepMayComeTwiceInARowWithItsEvents) {
  const std::string start = "step,id,mass,x,y,vx,vy,event\n0,a,1,0,0,0,0,\n";
  const std::string spawn = "1,b,1,0,0,0,0,spawn\n";
  const std::string alone = "1,a,1,0,0,0,0,\n";
  const std::string both = alone + "1,b,1,0,0,0,0,\n";
  for (const std::string& rows : {spawn + both + spawn + both, both + spawn + both + spawn,
                                  alone + spawn + both, both + spawn + alone}) {
    EXPECT_TRUE(audit(start + rows).passed) << rows;
  }
}

TEST_F(Rollback, AnyDepthGivesTheResultOfTheRowsThatStand) {
  std::uint64_t state = 1;
  const auto below = [&](int bound) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state >> 33U) % static_cast<unsigned>(bound));
  };
  for (int trial = 0; trial < 60; ++trial) {
    std::string logged = plain_header;
    std::vector<std::string> standing;
    for (int k = 0; k < 50; ++k) {
      if (k > 2 && k < 48 && below(5) == 0) {
        standing.resize(static_cast<std::size_t>(below(static_cast<int>(standing.size()))));
      }
      const int step = static_cast<int>(standing.size());
      logged += standing.emplace_back(coasting_rows(step, step, 1 + k));
    }
    std::string clean = plain_header;
    for (const std::string& rows : standing) {
      clean += rows;
    }
    const harness::RollbackWindow window{.steps = static_cast<std::size_t>(1 + trial % 6)};
    EXPECT_FALSE(
        harness::diff_traces(write("a.csv", logged), write("b.csv", clean), {.window = window})
            .divergence)
        << logged;
    EXPECT_EQ(audit(logged, {.window = window}).rows, 2 * standing.size());
  }
}

TEST_F(Rollback, MistakesThatLookLikeOneAreRefused) {
  EXPECT_THAT(refusal(plain_header + "0,a,1,0,0,0,0\n0,b,1,0,0,0,0\n0,b,1,5,0,0,0\n"),
              HasSubstr(":4: step 0 has the id \"b\" twice"));
  for (const char* rows :
       {"0,a,1,5,0,0,0\n", "0,a,1,5,0,0,0\n0,b,1,9,0,0,0\n", "0,b,1,9,0,0,0\n0,a,1,5,0,0,0\n"}) {
    EXPECT_THAT(refusal(plain_header + "0,a,1,0,0,0,0\n" + rows), HasSubstr("\"a\" twice")) << rows;
  }
  EXPECT_THAT(refusal(plain_header + "0,a,1,0,0,0,0\n0,b,1,9,0,0,0\n"
                                     "1,a,1,5,0,0,0\n1,a,1,0,0,0,0\n1,b,1,9,0,0,0\n"),
              HasSubstr("step 1 has the id \"a\" twice"));
  EXPECT_THAT(
      refusal(plain_header + "0,a,1,0,0,0,0\n1,a,1,0,0,0,0\n0,b,1,0,0,0,0\n1,b,1,0,0,0,0\n"),
      HasSubstr("sort the rows by step"));
  EXPECT_THAT(refusal(plain_header + coasting_rows(1, 1) + coasting_rows(0, 0)),
              HasSubstr("rising step"));
}

}  // namespace
}  // namespace invar2d::test
