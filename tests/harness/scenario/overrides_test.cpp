#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;

using SetOfABody = RunTest;

TEST_F(SetOfABody, TakesAnyNameThatABodyHas) {
  const std::string bodies = R"("steps": 2, "bodies": [
      {"position": [0, 20], "mass": 1}, {"name": "p1", "position": [5, 20], "mass": 1},
      {"name": "p1.arm", "position": [10, 20], "mass": 1}, {"name": "77", "position": [15, 20], "mass": 1}],
    "populations": [{"name": "gas", "count": 6, "mass": 1, "region": [[0, 0], [15, 15]]}],
    "script": [{"step": 1, "spawn": {"name": "late", "position": [20, 20], "mass": 1}}])";
  for (const std::string name : {"body0", "p1", "p1.arm", "77", "gas#5", "late"}) {
    const JsonReader run =
        report(0, bodies, {"--set", "bodies." + name + ".mass=4", "--state", "state.json"});
    EXPECT_EQ(run["totals"]["end"]["mass"].number(), 14) << name;
    EXPECT_EQ(JsonReader(read("state.json"))["bodies"].where("name", name)["mass"].number(), 4);
  }
  EXPECT_THAT(refusal(bodies, {"--set", "bodies.gas#6.mass=4"}), HasSubstr("\"gas#6\""));
}

TEST_F(SetOfABody, LeavesTheRestOfItsPopulationToEachSeed) {
  const std::string file = scenario(small_gas);
  const std::string plain = json(0, {"sweep", file, "--seeds", "1..3"})["hash"].text();
  EXPECT_EQ(
      json(0, {"sweep", file, "--seeds", "1..3", "--set", "bodies.gas#5.spin=0"})["hash"].text(),
      plain);
}

TEST_F(SetOfABody, LeavesItsPopulationToALaterSet) {
  const std::vector<std::string> later{"--set", "populations.0.count=10", "--set", "seed=7"};
  std::vector<std::string> both{"--set", "bodies.gas#5.spin=0"};
  both.insert(both.end(), later.begin(), later.end());
  EXPECT_EQ(report(0, small_gas, both)["hash"].text(), report(0, small_gas, later)["hash"].text());
}

using ListedBodies = RunTest;

TEST_F(ListedBodies, OutsideTheWallsGetAWarning) {
  const auto warnings_for = [&](const std::string& body) {
    return report(0,
                  R"("steps": 0, "world": {"boundary": "walls", "size": [10, 10]}, "bodies": [)" +
                      body + "]")["warnings"]
        .source();
  };
  EXPECT_THAT(warnings_for(R"({"name": "stray", "position": [5, 12]})"),
              HasSubstr("at (5, 12), outside the walls"));
  EXPECT_EQ(warnings_for(R"({"position": [5, 9]}, {"type": "kinematic", "position": [-3, 5]})"),
            "[]");
}

}  // namespace
}  // namespace invar2d::test
