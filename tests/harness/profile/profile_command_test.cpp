#include <nlohmann/json.hpp>

#include "support/cli.hpp"

namespace invar2d::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class ProfileCommand : public CliTest {
 protected:
  /// A short profile of the gas at two sizes.
  Outcome profile(int exit, std::vector<std::string> words) const {
    words.insert(words.begin(), {"profile", "--bodies", "400,100", "--steps", "20"});
    return expect_exit(exit, words);
  }

  [[nodiscard]] json grid_result() const {
    return json::parse(profile(0, {"--broadphase", "grid", "--json"}).out);
  }
};

TEST_F(ProfileCommand, BruteIsQuadraticAndTheGridLinear) {
  const json result = json::parse(profile(0, {"--broadphase", "brute,grid", "--json"}).out);
  ASSERT_EQ(result["rows"].size(), 4);
  EXPECT_EQ(result["rows"][0]["bodies"], 100);
  EXPECT_EQ(result["rows"][0]["pair_checks_per_step"], 100 * 99 / 2);
  EXPECT_EQ(result["rows"][0]["hash"], result["rows"][2]["hash"]);
  EXPECT_NEAR(result["fits"]["brute"]["pair_checks"], 2, 0.01);
  EXPECT_NEAR(result["fits"]["grid"]["pair_checks"], 1, 0.2);
}

TEST_F(ProfileCommand, ShowsEveryBroadPhaseAndWritesItsFiles) {
  const Outcome outcome = profile(0, {"--csv", "rows.csv", "--svg", "plot.svg"});
  EXPECT_THAT(outcome.out, HasSubstr("b brute, g grid, s sweep, t tree, a auto"));
  const std::string csv = read("rows.csv");
  EXPECT_THAT(csv, testing::StartsWith("broadphase,bodies,pair_checks_per_step,"));
  EXPECT_THAT(csv, HasSubstr("\nbrute,100,4950"));
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 11);
  EXPECT_THAT(read("plot.svg"), HasSubstr("<polyline"));
}

TEST_F(ProfileCommand, ALevelIsMeasuredAsItIsAndItsSolverIsGated) {
  const auto stack_of = [](int crates) {
    json level = json::parse(R"({"steps": 30, "material": {"restitution": 0},
        "world": {"boundary": "walls", "size": [4, 20], "gravity": [0, -10]}})");
    for (int k = 0; k < crates; ++k) {
      level["bodies"].push_back({{"shape", {{"box", {1, 1}}}}, {"position", {2, k + 0.5}}});
    }
    return write("level.json", level.dump());
  };
  write("base.json",
        expect_exit(0, {"profile", stack_of(3), "--broadphase", "auto", "--json"}).out);
  EXPECT_EQ(json::parse(read("base.json"))["rows"][0]["body_substeps_per_step"], 3);
  expect_exit(0, {"profile", stack_of(3), "--baseline", "base.json"});
  const std::string failures =
      expect_exit(1, {"profile", stack_of(6), "--baseline", "base.json"}).out;
  EXPECT_THAT(failures, HasSubstr("FAIL growth.solver_rows"));
  EXPECT_THAT(failures,
              HasSubstr("growth.body_substeps 2 > 1.05 for auto at 6 bodies: 6 a step, and 3 in"));
}

TEST_F(ProfileCommand, TheExponentGateCatchesQuadraticGrowth) {
  profile(0, {"--max-exponent", "1.3"});
  EXPECT_THAT(profile(1, {"--broadphase", "brute", "--max-exponent", "1.3"}).out,
              HasSubstr("FAIL exponent.pair_checks 2.00"));
}

TEST_F(ProfileCommand, AFailedGateReachesCiWithItsCommand) {
  profile(1, {"--broadphase", "brute", "--max-exponent", "1.3", "--junit", "a.xml"});
  EXPECT_THAT(read("a.xml"), HasSubstr("<failure"));
  EXPECT_THAT(
      read("a.xml"),
      HasSubstr("profile --bodies 400,100 --broadphase brute --max-exponent 1.3 --steps 20"));
}

TEST_F(ProfileCommand, TheBaselineGateCatchesGrowthOfAnyCount) {
  const json before = grid_result();
  profile(0, {"--simd", "off", "--max-growth", "1", "--baseline", write("a.json", before.dump())});
  for (const std::string count : {"pair_checks", "narrow_checks", "contacts"}) {
    json lower = before;
    json& value = lower["rows"][1][count + "_per_step"];
    value = value.get<double>() / 1.1;
    write("lower.json", lower.dump());
    EXPECT_THAT(profile(1, {"--baseline", "lower.json"}).out,
                HasSubstr("FAIL growth." + count + " 1.1 > 1.05 for grid at 400 bodies"));
    profile(0, {"--baseline", "lower.json", "--max-growth", "1.2"});
  }
}

TEST_F(ProfileCommand, AGateWithNothingToLookAtIsRefused) {
  expect_exit(2, {"profile", "--bodies", "100,100", "--max-exponent", "1.3"});
  expect_exit(2, {"profile", "--bodies", "10,1e6", "--broadphase", "brute", "--max-exponent", "3"});
  profile(2, {"--broadphase", "tree", "--baseline", write("grid.json", grid_result().dump())});
  profile(2, {"--max-growth", "2"});
}

TEST_F(ProfileCommand, ABadBaselineIsNamedWithItsPlace) {
  for (const std::string text : {"", "[]", R"({"rows": []})", R"({"version": 2, "rows": []})",
                                 R"({"rows": [{"broadphase": "grid", "bodies": 100}]})"}) {
    EXPECT_THAT(profile(2, {"--baseline", write("old.json", text)}).err, HasSubstr("old.json"));
  }
  profile(2, {"--baseline", write("old.json", grid_result().dump()), "--csv", "old.json"});
  EXPECT_THAT(read("old.json"), HasSubstr("\"rows\""));
}

TEST_F(ProfileCommand, SkipsBruteWhereItWouldTakeMinutes) {
  const Outcome outcome =
      expect_exit(0, {"profile", "--bodies", "10,1000000", "--broadphase", "brute"});
  EXPECT_THAT(outcome.out, HasSubstr("skipped brute at 1000000 bodies"));
}

TEST_F(ProfileCommand, RefusesWhatItCannotMeasure) {
  for (const std::string sizes : {"0", "-5", "10,", "1,000", "many", "20000000"}) {
    EXPECT_THAT(expect_exit(2, {"profile", "--bodies", sizes}).err, HasSubstr("--bodies"));
  }
  EXPECT_THAT(profile(2, {"--broadphase", "grid,trea"}).err, HasSubstr("\"tree\""));
  EXPECT_THAT(profile(2, {write("empty.json", "{}")}).err, HasSubstr("populations"));
  expect_exit(2, {"profile", "--bodies", "10", "--steps", "0"});
}

}  // namespace
}  // namespace invar2d::test
