#include <nlohmann/json.hpp>

#include "support/cli.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;

class LoggedCounts : public CliTest {
 protected:
  Outcome profile(int exit, const std::string& table, std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"profile", "--from", write("counts.csv", table)});
    return expect_exit(exit, words);
  }

  const std::string head = "bodies,pair_checks,narrow_checks\n";
  const std::string linear = head + "100,900,50\n400,3600,200\n";
};

TEST_F(LoggedCounts, RowsOfOneSizeCountByTheirMeanInAnyOrder) {
  const Outcome outcome = profile(0,
                                  "Stress test\nFrame;Bodies;Pair checks;Seconds\n0;0;0;0\n"
                                  "1;400;150000;0,004\n2;100;10000;0,001\n3;400;170000;\n",
                                  {"--json", "--csv", "rows.csv"});
  const nlohmann::json result = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(result["rows"][1]["pair_checks_per_step"], 160000);
  EXPECT_EQ(result["fits"]["logged"]["pair_checks"], 2);
  EXPECT_EQ(result["fits"]["logged"]["time"], 1);
  EXPECT_TRUE(result["rows"][0]["narrow_checks_per_step"].is_null());
  EXPECT_THAT(read("rows.csv"), HasSubstr("\nlogged,100,10000.0,,,10000.0,,,,,,,,,,,\n"));
  EXPECT_THAT(outcome.err, HasSubstr("0 bodies are left out"));
}

TEST_F(LoggedCounts, TheExponentGateCatchesEitherCount) {
  profile(0, linear, {"--max-exponent", "1", "--html", "a.html", "--svg", "a.svg"});
  EXPECT_THAT(read("a.svg"), HasSubstr("logged, slope 1.00"));
  EXPECT_THAT(profile(1, head + "10,100,1\n20,400,2\n", {"--max-exponent", "1.3"}).out,
              HasSubstr("FAIL exponent.pair_checks 2 > 1.3"));
  EXPECT_THAT(profile(1, head + "10,1,100\n20,2,400\n", {"--max-exponent", "1.3"}).out,
              HasSubstr("FAIL exponent.narrow_checks"));
  EXPECT_THAT(profile(0, "bodies,pair_checks\n1,1\n2,2\n", {"--max-exponent", "1.3"}).err,
              HasSubstr("no narrow_checks"));
}

TEST_F(LoggedCounts, TheBaselineGateCatchesGrowth) {
  const std::vector<std::string> gate{"--baseline",
                                      write("old.json", profile(0, linear, {"--json"}).out)};
  profile(0, linear, gate);
  EXPECT_THAT(profile(1, head + "100,900,50\n400,4000,200\n", gate).out,
              HasSubstr("FAIL growth.pair_checks 1.11111 > 1.05 for the log at 400 bodies"));
  EXPECT_THAT(profile(0, head + "100,900,50\n", gate).err, HasSubstr("no row of 400 bodies"));
  EXPECT_THAT(profile(2, "bodies,pair_checks\n100,900\n", gate).err, HasSubstr("no narrow_checks"));
  EXPECT_THAT(profile(2, head + "7,900,50\n", gate).err, HasSubstr("no row is of a size"));
}

TEST_F(LoggedCounts, ABaselineOfTheOtherSourceIsRefused) {
  write("table.json", profile(0, linear, {"--json"}).out);
  write("gas.json", expect_exit(0, {"profile", "--bodies", "100", "--steps", "1", "--json"}).out);
  EXPECT_THAT(profile(2, linear, {"--baseline", "gas.json"}).err, HasSubstr("of a scenario"));
  EXPECT_THAT(expect_exit(2, {"profile", "--bodies", "100", "--baseline", "table.json"}).err,
              HasSubstr("of a table"));
}

TEST_F(LoggedCounts, WhatCannotBeGatedIsRefusedWithItsCause) {
  for (const auto& [table, cause] : std::vector<std::pair<std::string, std::string>>{
           {"n,pairs\n1,1\n", R"(no columns "bodies" and "pair_checks")"},
           {"bodies,pair_checks,Bodies\n1,1,1\n", "twice"},
           {head, "no row with bodies"},
           {head + "100,900\n100,800\n", "two numbers of bodies"},
           {head + "100,0\n400,800\n", "above 0"},
           {linear + "800,-1\n", ":4: pair_checks is \"-1\""},
           {linear + "800,1,NaN\n", ":4: narrow_checks is \"NaN\""},
           {linear + "800,,1\n", ":4: pair_checks is empty"},
           {linear + "2.5,1,1\n", "whole number"},
           {"bodies;pair_checks\n100;900\n400;3.600\n", ":3: the mark in \"3.600\""},
           {linear + "8.000,1,1\n", "thousands"},
       }) {
    EXPECT_THAT(profile(2, table, {"--max-exponent", "1.3"}).err, HasSubstr(cause)) << table;
  }
  EXPECT_THAT(profile(2, linear, {"--steps", "5"}).err, HasSubstr("--steps is for a scenario"));
  EXPECT_THAT(profile(2, linear, {"gas"}).err, HasSubstr("not both"));
  EXPECT_THAT(expect_exit(2, {"profile"}).err, HasSubstr("needs a scenario, --bodies"));
}

}  // namespace
}  // namespace invar2d::test
