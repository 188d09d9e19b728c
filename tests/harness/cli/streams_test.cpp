#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using Streams = RunTest;

/// While it lives, a standard stream reads a file, or is closed if there is none.
class Redirection {
 public:
  explicit Redirection(int stream, const char* file = nullptr)
      : stream_(stream), saved_(dup(stream)) {
    close(stream);
    if (file != nullptr) {
      EXPECT_EQ(open(file, O_RDONLY), stream);
    }
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() {
    dup2(saved_, stream_);
    close(saved_);
  }

 private:
  int stream_;
  int saved_;
};

TEST_F(Streams, AnOutputNamedDashHasStandardOutputToItself) {
  expect_exit(0, {"run", scenario(two_discs), "--log", "log.csv"});
  const Outcome outcome = expect_exit(0, {"run", "test.json", "--log", "-"});
  EXPECT_EQ(outcome.out, read("log.csv"));
  EXPECT_THAT(outcome.err, HasSubstr("PASS"));
  EXPECT_FALSE(std::filesystem::exists("-"));
  EXPECT_THAT(expect_exit(0, {"check", "test.json", "--junit", "-"}).out, StartsWith("<?xml"));
}

TEST_F(Streams, AScenarioWithoutAFileFindsItsLevelInTheWorkingDirectory) {
  write("floor.csv", "-1,-1\n0,0\n");
  const std::string text = R"({"tilemap": {"tiled": "floor.csv"}, "world": {"gravity": [0, 90]},
    "bodies": [{"shape": {"circle": 0.2}, "position": [0.5, 0.5]}]})";
  const std::string hash = json(0, {"run", write("a.json", text)})["hash"].text();
  EXPECT_EQ(json(0, {"run", text})["hash"].text(), hash);
  EXPECT_THAT(expect_exit(2, {"run", R"({"step": 1})"}).err, HasSubstr(R"(did you mean "steps")"));
  EXPECT_EQ(json(0, {"run", write("{odd}.json", text)})["hash"].text(), hash);
  const Redirection input(STDIN_FILENO, "a.json");
  EXPECT_EQ(json(0, {"run", "-"})["hash"].text(), hash);
}

TEST_F(Streams, TwoOutputsCannotShareStandardOutput) {
  EXPECT_THAT(refusal(two_discs, {"--state", "-", "--json"}), HasSubstr("--state and --json"));
  EXPECT_THAT(refusal(two_discs, {"--state", "-", "--log", "/dev/fd/1"}),
              HasSubstr("--log and --state"));
}

TEST_F(Streams, AnInputNamedDashIsStandardInputAndIsNotOverwritten) {
  const std::string text = read(scenario(two_discs));
  const Redirection input(STDIN_FILENO, "test.json");
  EXPECT_EQ(json(0, {"run", "-"})["bodies"].number(), 2);
  EXPECT_THAT(expect_exit(2, {"run", "-", "--state", "test.json"}).err, HasSubstr("overwrite"));
  EXPECT_THAT(expect_exit(2, {"run", "-", "--input", "-"}).err, HasSubstr("only one"));
  EXPECT_EQ(read("test.json"), text);
}

TEST_F(Streams, APipeIsRefusedWhereItWouldBeReadTwice) {
  ASSERT_EQ(mkfifo("keys", 0600), 0);
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"sweep", "wave", "--seeds", "1..2", "--vary", "steps=1,2", "--input", "keys"},
           {"check", "wave", "dodger", "--input", "keys"}}) {
    EXPECT_THAT(expect_exit(2, words).err, HasSubstr("keys: a pipe"));
  }
}

TEST_F(Streams, JsonIsOneObjectAfterAnErrorToo) {
  const JsonReader refused = json(2, {"run", "missing.json"});
  EXPECT_FALSE(refused["passed"].flag());
  EXPECT_THAT(refused["error"].text(), StartsWith("missing.json"));
  EXPECT_THAT(json(2, {"run", "wave", "--stesp", "1"})["error"].text(), HasSubstr("--steps"));
  EXPECT_TRUE(json(3, {"run", scenario(two_discs), "--state", "/dev/full"}).has("error"));
  // This error comes after the report.
  EXPECT_TRUE(json(3, {"run", "test.json", "--junit", "/dev/full"}).has("hash"));
}

TEST_F(Streams, AClosedStreamsTextGoesIntoNoFile) {
  const std::array words{"invar2d", "check", "missing.json", "--junit", "out.xml"};
  testing::internal::CaptureStdout();
  {
    const Redirection closed(STDERR_FILENO);
    EXPECT_EQ(run_cli(static_cast<int>(words.size()), words.data()), 2);
  }
  testing::internal::GetCapturedStdout();
  EXPECT_THAT(read("out.xml"), StartsWith("<?xml"));
}

}  // namespace
}  // namespace invar2d::test
