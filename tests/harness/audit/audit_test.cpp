#include "harness/trace/traces.hpp"

namespace invar2d::test {
namespace {

using harness::AuditOptions;
using harness::AuditResult;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using Audit = TraceTest;

const std::string family_header = "step,id,mass,x,y,vx,vy,parent,event\n";
const AuditOptions mass_and_momentum{.quantities = {true, true, false, false}};

TEST_F(Audit, FreeFlightPassesAndGivesItsTotals) {
  const AuditResult result = audit(plain_header + coasting_rows(0, 9), {.elastic = true});
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.steps(), 9U);
  EXPECT_EQ(result.end.mass, 6.5);
  EXPECT_EQ(result.end.momentum, Vec2(3.75, -1));
  EXPECT_EQ(result.end.energy, 2.5 * 1.5 * 1.5 / 2 + 4 * 0.25 * 0.25 / 2);
}

TEST_F(Audit, AKickFromNowhereNamesItsStepBodyAndLine) {
  const AuditResult result = audit(plain_header + coasting_rows(0, 3) + coasting_rows(4, 9, 2));
  EXPECT_THAT(failing(result), ElementsAre("residual.momentum", "residual.energy"));
  const harness::CheckResult check = check_of(result, "residual.momentum");
  EXPECT_EQ(check.step, 4U);
  EXPECT_EQ(check.line, 10U);
  EXPECT_THAT(check.bodies, ElementsAre("puck"));
  EXPECT_DOUBLE_EQ(check.value, 1.25 / (3.75 + 5 + 1 + 1));
}

TEST_F(Audit, LostEnergyFailsOnlyAnElasticAudit) {
  const std::string clay =
      plain_header + "0,a,1,-1,0,1,0\n0,b,1,1,0,-1,0\n1,a,1,0,0,0,0\n1,b,1,0,0,0,0\n";
  EXPECT_TRUE(audit(clay).passed);
  EXPECT_THAT(failing(audit(clay, {.elastic = true})), ElementsAre("residual.energy"));
}

TEST_F(Audit, SpinCountsTowardAngularMomentum) {
  const std::string header = "step,id,mass,x,y,vx,vy,inertia,spin\n0,top,1,0,0,0,0,2,3\n";
  EXPECT_TRUE(audit(header + "1,top,1,0,0,0,0,3,2\n").passed);
  EXPECT_THAT(failing(audit(header + "1,top,1,0,0,0,0,2,2\n")),
              ElementsAre("residual.angular_momentum"));
}

TEST_F(Audit, OutsideImpulsesAreTakenOff) {
  const std::string start = "step,id,mass,x,y,vx,vy,jx,jy,jl,work\n0,a,2,0,3,1,0,,,,\n";
  EXPECT_TRUE(audit(start + "1,a,2,1,3,2,0,2,0,-6,3\n", {.elastic = true}).passed);
  EXPECT_THAT(failing(audit(start + "1,a,2,1,3,2,0,2,0,6,2\n")),
              ElementsAre("residual.angular_momentum", "residual.energy"));
}

TEST_F(Audit, ImpulsesThatCancelAreJudgedByTheirGrossSize) {
  const std::string start = "step,id,mass,x,y,vx,vy,jy,j_gross\n0,crate,1,0,0,0,0,,\n";
  EXPECT_TRUE(audit(start + "1,crate,1,0,0,0,0,3e-17,0.33\n").passed);
  EXPECT_FALSE(audit(start + "1,crate,1,0,0,0,0,3e-17,\n").passed);
}

TEST_F(Audit, BodiesMayComeAndGoOnlyWithAnEvent) {
  const std::string start = family_header + "0,a,1,0,0,1,0,,\n0,b,2,0,0,0,1,,\n1,a,1,1,0,1,0,,\n";
  EXPECT_TRUE(
      audit(start + "1,b,2,0,1,0,1,,remove\n1,c,3,5,5,1,2,,Spawn\n1,c,3,5,5,1,2,,\n").passed);
  const harness::CheckResult mass = check_of(audit(start), "residual.mass");
  EXPECT_FALSE(mass.passed);
  EXPECT_THAT(mass.bodies, ElementsAre("b"));
}

TEST_F(Audit, GravityIsTakenOffAcrossSkippedSteps) {
  // y = −4t², logged at t = 0, ½ and 1½.
  const std::string fall = plain_header + "0,a,3,0,0,0,0\n1,a,3,0,-1,0,-4\n3,a,3,0,-9,0,-12\n";
  const AuditResult result = audit(fall, {.elastic = true, .gravity = {0, -8}, .dt = 0.5});
  EXPECT_TRUE(result.passed);
  EXPECT_THAT(result.unchecked, ElementsAre("angular_momentum"));
  EXPECT_THAT(failing(audit(fall, {.gravity = {0, -7}, .dt = 0.5})),
              ElementsAre("residual.momentum", "residual.energy"));
}

TEST_F(Audit, ABodyFallsThroughTheSeamOfATorus) {
  const std::string fall = plain_header + "0,a,3,0,2,0,0\n1,a,3,0,1,0,-4\n2,a,3,0,98,0,-8\n";
  AuditOptions options{.elastic = true, .gravity = {0, -8}, .dt = 0.5};
  EXPECT_FALSE(audit(fall, options).passed);
  options.wrap = true;
  EXPECT_TRUE(audit(fall, options).passed);
}

TEST_F(Audit, ASpawnedBodyMayHaveFeltPartOfAStepsGravity) {
  const auto passes = [](const char* speed) {
    return audit(family_header + "0,a,1,0,0,0,0,,\n1,a,1,0,-1,0,-4,,\n1,b,1,0,0,0,0,,spawn\n" +
                     "1,b,1,0,0,0," + speed + ",,\n",
                 {.quantities = {true, true, false, false}, .gravity = {0, -8}, .dt = 0.5})
        .passed;
  };
  EXPECT_TRUE(passes("0"));
  EXPECT_TRUE(passes("-4"));
  EXPECT_FALSE(passes("-4.001"));
  EXPECT_FALSE(passes("0.001"));
}

TEST_F(Audit, AFamilyShowsALeakThatTheTotalsHide) {
  const std::string start =
      family_header + "0,planet,1e9,0,0,1,0,,\n0,rock,2,0,0,3,0,,\n1,planet,1e9,1,0,1,0,,\n";
  AuditOptions options = mass_and_momentum;
  options.tolerance = harness::float_trace_tolerance;
  EXPECT_TRUE(audit(start + "1,l,1,0,0,3,1,rock,\n1,r,1,0,0,3,-1,rock,\n", options).passed);
  const AuditResult leak =
      audit(start + "1,l,0.999,0,0,3,1,rock,\n1,r,0.999,0,0,3,-1,rock,\n", options);
  EXPECT_THAT(failing(leak), ElementsAre("split.mass", "split.momentum"));
  EXPECT_THAT(check_of(leak, "split.mass").bodies, ElementsAre("rock", "l", "r"));
}

TEST_F(Audit, ASplitLoggedAsRemovalAndSpawnsIsStillChecked) {
  const auto halves = [](const char* mass) {
    return family_header + "0,rock,2,0,0,3,0,,\n1,rock,2,0,0,3,0,,remove\n" +
           fmt::format(
               "1,l,{0},0,0,3,0,,spawn\n1,l,{0},0,0,3,0,rock,\n"
               "1,r,{0},0,0,3,0,rock,spawn\n1,r,{0},0,0,3,0,,\n",
               mass);
  };
  EXPECT_TRUE(audit(halves("1")).passed);
  EXPECT_THAT(failing(audit(halves("0.9"))), ElementsAre("split.mass", "split.momentum"));
}

TEST_F(Audit, AFragmentMayKeepItsParentsIdOrRepeatItsParent) {
  const AuditResult result = audit(family_header +
                                   "0,1,4,0,0,1,0,-1,\n"
                                   "1,1,3,0,0,1,0,-1,\n1,2,1,0,0,1,0,1,\n"
                                   "2,1,3,1,0,1,0,-1,\n2,2,1,1,0,1,0,1,\n");
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.splits, 1U);
}

TEST_F(Audit, AFreedIdMayGoToAnotherFamilyInTheSameStep) {
  const AuditResult result = audit(family_header +
                                   "0,1,4,0,0,1,0,,\n0,2,6,0,0,2,0,,\n"
                                   "1,3,2,0,0,1,0,1,\n1,4,2,0,0,1,0,1,\n"
                                   "1,1,3,0,0,2,0,2,\n1,5,3,0,0,2,0,2,\n");
  EXPECT_THAT(failing(result), IsEmpty());
  EXPECT_EQ(result.splits, 2U);
}

TEST_F(Audit, AParentThatNeverWasIsRefused) {
  EXPECT_THAT(refusal(family_header + "0,rock,2,0,0,0,0,,\n1,half,2,0,0,0,0,rokc,\n"),
              HasSubstr("trace.csv:3: the parent of \"half\" is \"rokc\""));
}

TEST_F(Audit, TooFewSplitsFail) {
  EXPECT_THAT(failing(audit(plain_header + coasting_rows(0, 2), {.min_splits = 1})),
              ElementsAre("split.count"));
}

TEST_F(Audit, BodiesThatOnlyCollidedAreNotBlamed) {
  const AuditResult result =
      audit(plain_header +
            "0,a,1,0,0,50,0\n0,b,1,1,0,0,0\n0,c,1,5,0,1,0\n0,d,1,6,0,0,0\n"
            "1,a,1,0,0,0,0\n1,b,1,1,0,50,0\n1,c,1,5,0,0,0\n1,d,1,6,0,1.1,0\n");
  EXPECT_THAT(check_of(result, "residual.momentum").bodies, UnorderedElementsAre("c", "d"));
  EXPECT_THAT(check_of(result, "residual.energy").bodies, ElementsAre("d"));
}

TEST_F(Audit, ANumberThatIsNotFiniteFailsWithItsBody) {
  for (const std::string word : {"nan", "-nan(ind)", "Infinity", "-1.#INF"}) {
    const AuditResult result =
        audit(plain_header + "0,a,1,0,0,0,0\n1,a,1,0,0," + word + ",0\n2,a,1,0,0,0,0\n");
    EXPECT_THAT(failing(result), ElementsAre("finite")) << word;
    EXPECT_THAT(check_of(result, "finite").bodies, ElementsAre("a"));
  }
}

TEST_F(Audit, ProductsThatOverflowDoNotPass) {
  EXPECT_THAT(failing(audit(plain_header + "0,a,1,0,0,1e200,0\n1,a,1,0,0,1e200,0\n")),
              Contains("residual.energy"));
}

TEST_F(Audit, TheCallbackSeesEachStepsTotalsAndResidual) {
  std::vector<double> momenta;
  std::vector<bool> off;
  audit(plain_header + coasting_rows(0, 1) + coasting_rows(2, 3, 2),
        {.on_step = [&](const harness::AuditStep& step) {
          momenta.push_back(step.totals.momentum.x());
          off.push_back(step.errors.residual.momentum > 0);
        }});
  EXPECT_THAT(momenta, ElementsAre(3.75, 3.75, 5, 5));
  EXPECT_THAT(off, ElementsAre(false, false, true, false));
}

TEST_F(Audit, FlagsReachTheGate) {
  write("t.csv", plain_header + coasting_rows(0, 1) + coasting_rows(2, 3, 1.5000001));
  EXPECT_THAT(expect_exit(1, {"audit", "t.csv"}).out, HasSubstr("--float32"));
  expect_exit(0, {"audit", "t.csv", "--float32"});
  expect_exit(1, {"audit", "t.csv", "--float32", "--tolerance", "1e-9"});
  expect_exit(0, {"audit", "t.csv", "--check", "Mass,angular-momentum"});
  expect_exit(1, {"audit", "t.csv", "--float32", "--gravity", "-1,0", "--dt", "1/60"});
  EXPECT_THAT(expect_exit(2, {"audit", "t.csv", "--check", "momentun"}).err, HasSubstr("momentum"));
  expect_exit(2, {"audit", "t.csv", "--gravity", "0,-10"});
  expect_exit(2, {"audit", "t.csv", "--check", "angular_momentum", "--wrap"});
}

}  // namespace
}  // namespace invar2d::test
