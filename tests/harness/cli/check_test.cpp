#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using CheckCommand = RunTest;

const std::string failing_pair =
    two_discs + R"(, "checks": [{"metric": "counters.impacts", "max": 0}])";

TEST_F(CheckCommand, SearchesFoldersInDepthButSkipsWhatIsNoScenario) {
  scenario(two_discs, "set/deep/10.JSON");
  expect_exit(0, {"run", scenario(two_discs, "set/deep/9.json"), "--record", "set/run.rec"});
  write("set/map.json", R"({"type": "map", "tiledversion": "1.10", "orientation": "orthogonal",
                            "tilewidth": 8, "tileheight": 8, "layers": []})");
  write("set/notes.txt", "{");
  write("set/.hidden.json", "{");
  std::filesystem::create_directory_symlink("..", "set/deep/loop");

  std::vector<std::string> files;
  for (const JsonReader& result : json(0, {"check", "set", "set/run.rec"})["results"].items()) {
    files.push_back(result["file"].text());
  }
  EXPECT_THAT(files, testing::ElementsAre("set/deep/9.json", "set/deep/10.JSON", "set/run.rec"));
}

TEST_F(CheckCommand, AFailureIsDescribedAndCanBeRepeated) {
  EXPECT_THAT(expect_exit(1, {"check", "wave", scenario(failing_pair)}).out,
              AllOf(HasSubstr("counters.impacts 1 > 0 at step 59"),
                    HasSubstr("run test.json --seed 0 --steps 60"), HasSubstr("1 of 2 passed")));
}

TEST_F(CheckCommand, GoesOnPastABadFile) {
  const JsonReader results =
      json(2, {"check", write("broken.json", "{"), "missing.json", scenario(failing_pair),
               scenario(two_discs, "good.json")})["results"];
  EXPECT_THAT(results.where("file", "broken.json")["error"].text(), HasSubstr("broken.json:1"));
  EXPECT_TRUE(results.where("file", "missing.json").has("error"));
  EXPECT_FALSE(results.where("file", "test.json")["passed"].flag());
  EXPECT_TRUE(results.where("file", "good.json")["passed"].flag());
}

class Thrower final : public Rules {
 public:
  explicit Thrower(invar2d::Setup& /*setup*/) {}
  void state(Fields& /*fields*/) override {}
  void after_step(World& /*world*/, const Input& /*input*/) override {
    throw std::out_of_range("no such level");
  }
};

TEST_F(CheckCommand, GoesOnPastAGameThatThrows) {
  games = {game_type<Thrower>("thrower")};
  const JsonReader results =
      json(3, {"check", scenario(R"("game": {"rules": "thrower"})"), "wave"})["results"];
  EXPECT_THAT(results.where("file", "test.json")["error"].text(), HasSubstr("no such level"));
  EXPECT_TRUE(results.where("file", "wave")["passed"].flag());
}

TEST_F(CheckCommand, AReportNeverOverwritesAScenariosMap) {
  const std::string map = R"({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8,
    "tileheight": 8, "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [1]}]})";
  write("set/map.json", map);
  scenario(R"("tilemap": {"tiled": "map.json"})", "set/level.json");
  EXPECT_THAT(expect_exit(2, {"check", "set", "--junit", "set/map.json"}).err,
              HasSubstr("would overwrite"));
  EXPECT_EQ(read("set/map.json"), map);
}

TEST_F(CheckCommand, NothingToCheckIsNoPass) {
  std::filesystem::create_directory("empty");
  EXPECT_THAT(expect_exit(2, {"check", "empty"}).err, HasSubstr("nothing to check"));
}

TEST_F(CheckCommand, ARecordingKeepsTheWarningsOfItsScenario) {
  const std::string file = scenario(R"("steps": 2, "bodies": [{"ignore": ["ghosts"]}])");
  expect_exit(0, {"run", file, "--record", "a.rec"});
  for (const char* command : {"check", "replay"}) {
    EXPECT_THAT(expect_exit(0, {command, "a.rec"}).err,
                AllOf(HasSubstr("warning: a.rec"), HasSubstr("ghosts")));
  }
}

}  // namespace
}  // namespace invar2d::test
