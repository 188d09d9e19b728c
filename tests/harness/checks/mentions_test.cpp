#include "checks/mentions.hpp"

#include "support/runs.hpp"
#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

TEST(Mentions, AThousandReadersOfAThousandEventsReadFewEach) {
  constexpr std::size_t count = 1000;
  World world;
  for (std::size_t k = 0; k < count; ++k) {
    world.spawn({.name = "b" + std::to_string(k),
                 .position = {3 * static_cast<double>(k), 0},
                 .group = "all"});
  }
  world.step();
  const std::vector<BodyEvent>& events = world.events().bodies;
  ASSERT_EQ(events.size(), count);
  harness::Mentions mentions;
  std::size_t read = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const std::array<std::string, 2> words{"all", "b" + std::to_string(k)};
    const auto places = mentions.of(words, world, events);
    EXPECT_EQ(std::ranges::count(places, k), 1);
    read += places.size();
  }
  EXPECT_EQ(read, 8 * count + (count - 8));
}

using ManyReaders = RunTest;

TEST_F(ManyReaders, EachCheckAndTriggerSeesItsOwnPair) {
  std::string bodies;
  std::string checks;
  std::string script;
  for (int k = 0; k < 20; ++k) {
    const std::string a = "a" + std::to_string(k);
    const std::string b = "b" + std::to_string(k);
    const std::string y = std::to_string(3 * k);
    bodies += R"({"name": ")" + a + R"(", "shape": {"circle": 0.5}, "position": [0, )" + y +
              R"(], "velocity": [)" + std::to_string(k % 2) + R"(, 0]}, {"name": ")" + b +
              R"(", "shape": {"circle": 0.5}, "position": [1.1, )" + y + "]},";
    checks += R"({"metric": "events.impact.)" + b + "." + a + R"(", "equals": )" +
              std::to_string(k % 2) + "},";
    checks += R"({"metric": "body.)" + b + R"(.exists", "equals": )" +
              (k % 2 == 0 ? "true}," : "false},");
    script += R"({"on": {"touch": [")" + a + R"(", ")" + b + R"("]}, "remove": "$b"},)";
  }
  const JsonReader result = report(0, R"("steps": 30, "bodies": [)" + bodies + R"(], "script": [)" +
                                          script + R"(], "checks": [)" + checks + "]");
  EXPECT_EQ(check(result, "events.impact.b19.a19")["value"].number(), 1);
}

}  // namespace
}  // namespace invar2d::test
