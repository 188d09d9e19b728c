#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> warnings_of(const std::string& text, const std::string& set = "") {
  return parsed(text, {.sets = set.empty() ? std::vector<std::string>{} : std::vector{set}})
      .warnings;
}

TEST(IdleKeys, ATriggerOrACheckOfAPairThatHasNoContactsIsToldOf) {
  const std::string level = R"({
    "bodies": [{"name": "hero", "type": "kinematic"}, {"name": "spike", "type": "static", "group": "traps"}],
    "script": [{"on": {"touch": ["hero", "traps"]}, "split": {"body": "$b"}}, {"step": 1, "remove": "hero"}],
    "checks": [{"metric": "force.hero.walls.y", "max": 0}]})";
  EXPECT_THAT(warnings_of(level, R"(checks=[])"), ElementsAre(HasSubstr("script[0].on waits")));
  EXPECT_THAT(warnings_of(level, R"(script=[])"), ElementsAre(HasSubstr("checks[0] waits")));
  for (const char* remedy : {"bodies.hero.type=dynamic", "bodies.hero.sensor=true",
                             R"(script.1={"step": 1, "set": {"body": "hero", "sensor": true}})"}) {
    EXPECT_THAT(warnings_of(level, remedy), IsEmpty()) << remedy;
  }
}

TEST(IdleKeys, ASurfaceThatNeedsFrictionIsToldOfWhereThereIsNone) {
  const std::string world = R"({"material": {"rolling_resistance": 0.1},
    "bodies": [{"name": "belt", "surface_velocity": [1, 0]}, {"name": "crate"}]})";
  EXPECT_THAT(warnings_of(world), ElementsAre(HasSubstr("rolling_resistance does nothing"),
                                              HasSubstr("surface_velocity does nothing")));
  EXPECT_THAT(warnings_of(world, "material.friction=0.1"), IsEmpty());
  EXPECT_THAT(warnings_of(world, R"(bodies.crate.material={"friction": 1})"), IsEmpty());
}

TEST(IdleKeys, SoAreTheSideOfASensorAndTheSpinOfALockedBody) {
  EXPECT_THAT(warnings_of(R"({"bodies": [{"sensor": true, "one_way": [0, 1]}]})"),
              ElementsAre(HasSubstr("one_way does nothing")));
  EXPECT_THAT(warnings_of(R"({"bodies": [{"name": "a", "fixed_rotation": true}],
                              "script": [{"step": 1, "set": {"body": "a", "spin": 1}}]})"),
              ElementsAre(HasSubstr("set.spin does nothing")));
}

}  // namespace
}  // namespace invar2d::harness
