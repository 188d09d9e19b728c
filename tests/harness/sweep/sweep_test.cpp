#include <fmt/format.h>

#include "io/document.hpp"
#include "support/cli.hpp"
#include "sweep/merge.hpp"
#include "sweep/sweep_file.hpp"

namespace invar2d::test {
namespace {

using harness::Document;
using testing::HasSubstr;

class Sweep : public CliTest {
 protected:
  /// The metric is the seed itself, so the right answers are plain.
  Sweep() { write_gas(R"({"metric": "seed", "max": 17})"); }

  static void write_gas(const std::string& checks) {
    write("gas.json", R"({"steps": 10, "world": {"boundary": "walls", "size": [9, 9]},
      "populations": [{"name": "gas", "count": 4, "shape": {"circle": 1}, "speed": 9}],
      "checks": [)" + checks +
                          "]}");
  }

  Outcome sweep(int exit, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"sweep", "gas.json", "--seeds", "1..20", "--json"});
    return expect_exit(exit, more);
  }

  static std::string untimed(const Outcome& outcome) {
    return outcome.out.substr(0, outcome.out.find("\"timing\""));
  }

  void write_shards() const {
    for (const char* shard : {"0/3", "1/3", "2/3"}) {
      sweep(1, {"--shard", shard, "--out", "{shard}.jsonl"});
    }
  }
};

TEST_F(Sweep, FindsTheSeedsThatFailAndTheWorst) {
  const Document summary(sweep(1).out, "");
  EXPECT_EQ(summary.root().at("runs").whole(), 20U);
  EXPECT_EQ(summary.root().at("worst").at("seed").at("seed").whole(), 20U);
  EXPECT_EQ(summary.root().at("spread").at("seed").at("median").number(), 10);
  std::vector<std::uint64_t> seeds;
  for (const harness::Value failure : summary.root().at("failures").items()) {
    seeds.push_back(failure.at("seed").whole());
    EXPECT_THAT(failure.at("reproduce").text(), HasSubstr(fmt::format("--seed {} ", seeds.back())));
  }
  EXPECT_THAT(seeds, testing::ElementsAre(18, 19, 20));
}

TEST_F(Sweep, TheWorstOfAPassingCheckIsNearestToALimit) {
  write_gas(R"({"metric": "seed", "max": 1e300}, {"metric": "seed", "min": 0})");
  EXPECT_EQ(Document(sweep(0).out, "").root().at("worst").at("seed").at("value").number(), 1);
  write_gas(R"({"metric": "seed", "max": 1e300})");
  EXPECT_EQ(Document(sweep(0).out, "").root().at("worst").at("seed").at("value").number(), 20);
}

TEST_F(Sweep, AGridRunsEverySeedAtEveryPoint) {
  const Document summary(
      sweep(1, {"--vary", "checks.0.max=19,20", "--vary", "world.gravity=[0,0],[0,-1],[1,0]"}).out,
      "");
  EXPECT_EQ(summary.root().at("runs").whole(), 120U);
  EXPECT_EQ(summary.root().at("failed").whole(), 3U);
  EXPECT_THAT((*summary.root().at("failures").items()).at("reproduce").text(),
              HasSubstr("--set checks.0.max=19 --set 'world.gravity=[0,0]'"));
}

TEST_F(Sweep, ThreadsChangeNeitherTheSummaryNorTheFile) {
  EXPECT_EQ(untimed(sweep(1, {"--threads", "1", "--out", "a"})),
            untimed(sweep(1, {"--threads", "4", "--out", "b"})));
  EXPECT_EQ(read("a"), read("b"));
}

TEST_F(Sweep, ARunThatCannotFinishHidesNoOther) {
  const Outcome outcome = sweep(2, {"--set", R"(script=[{"step": 7, "remove": "gas#0"},
    {"step": 8, "remove": "gas#0"}])",
                                    "--vary", "steps=10,5", "--junit", "out.xml"});
  const Document summary(outcome.out, "");
  EXPECT_EQ(summary.root().at("errors").whole(), 20U);
  EXPECT_EQ(summary.root().at("failed").whole(), 23U);
  EXPECT_THAT(read("out.xml"), HasSubstr(R"(tests="24" failures="3" errors="20")"));
}

TEST_F(Sweep, BadUsageWritesNothing) {
  for (const std::vector<std::string>& flags :
       std::vector<std::vector<std::string>>{{"--vary", "seed=1,2"},
                                             {"--vary", "steps"},
                                             {"--vary", "stpes=1"},
                                             {"--vary", "steps=1", "--vary", "steps=2"},
                                             {"--vary", "steps=1,2", "--steps", "3"},
                                             {"--set", "checks.0.metric=sede"}}) {
    std::vector<std::string> words = flags;
    words.insert(words.end(), {"--out", "runs"});
    sweep(2, words);
  }
  for (const char* seeds : {"5..1", "1..", "a..b", "0..18446744073709551615"}) {
    expect_exit(2, {"sweep", "gas.json", "--seeds", seeds, "--out", "runs"});
  }
  EXPECT_FALSE(std::filesystem::exists("runs"));
}

TEST_F(Sweep, GoesOnFromAFileCutAnywhere) {
  const std::string summary = untimed(sweep(1, {"--out", "runs"}));
  const std::string whole = read("runs");
  const std::size_t header = whole.find('\n');
  for (const std::size_t size : {std::size_t{0}, header / 2, header, header + 1, whole.size() / 2,
                                 whole.size() - 1, whole.size()}) {
    write("runs", whole.substr(0, size));
    EXPECT_EQ(untimed(sweep(1, {"--out", "runs"})), summary) << size;
    EXPECT_EQ(read("runs"), whole) << size;
  }
}

TEST_F(Sweep, AFileOfAnythingElseIsRefusedAndKept) {
  sweep(1, {"--out", "runs"});
  const std::string kept = read("runs") + "{\"run\":";
  write("runs", kept);
  sweep(2, {"--out", "runs", "--steps", "11"});
  sweep(2, {"--out", "runs", "--input", "random"});
  sweep(2, {"--out", "runs", "--shard", "0/2"});
  expect_exit(2, {"sweep", "gas.json", "--seeds", "1..21", "--out", "runs"});
  EXPECT_EQ(read("runs"), kept);
  sweep(2, {"--out", write("notes.txt", "my notes")});
  EXPECT_EQ(read("notes.txt"), "my notes");
}

TEST_F(Sweep, AFileWhoseRunsNowComeOutOtherwiseIsRefused) {
  sweep(1, {"--out", "runs"});
  std::string text = read("runs");
  write("runs", text.replace(text.rfind("\"hash\":\"") + 8, 16, "0123456789abcdef"));
  EXPECT_THAT(sweep(2, {"--out", "runs"}).err, HasSubstr("seed 20 now gives another result"));
}

TEST_F(Sweep, TwoWritersNeverShareAFile) {
  {
    const harness::SweepWriter other("runs", {});
    EXPECT_THAT(sweep(2, {"--out", "runs"}).err, HasSubstr("another sweep is writing"));
  }
  sweep(1, {"--out", "runs", "--shard", "0/2"});
  EXPECT_THAT(sweep(2, {"--out", "runs", "--shard", "1/2"}).err, HasSubstr("{shard}"));
}

TEST_F(Sweep, ShardsMergeIntoTheWhole) {
  write_shards();
  EXPECT_EQ(untimed(expect_exit(1, {"merge", "2.jsonl", "0.jsonl", "1.jsonl", "--json"})),
            untimed(sweep(1)));
}

TEST_F(Sweep, MergeTakesAWholeLastLineWithoutItsEnd) {
  const std::string summary = untimed(sweep(1, {"--out", "runs"}));
  const std::string whole = read("runs");
  write("runs", whole.substr(0, whole.size() - 1));
  EXPECT_EQ(untimed(expect_exit(1, {"merge", "runs", "--json"})), summary);
}

TEST_F(Sweep, MergeNamesWhatKeepsItFromTheWhole) {
  write_shards();
  const auto complaint = [&](const std::string& third) {
    return expect_exit(2, {"merge", "0.jsonl", "2.jsonl", third}).err;
  };
  EXPECT_THAT(expect_exit(2, {"merge", "0.jsonl"}).err, HasSubstr("shards 1-2 of 3 are missing"));
  EXPECT_THAT(complaint("2.jsonl"), HasSubstr("shard 2/3 is doubled"));
  EXPECT_THAT(complaint("2.jsonl"), HasSubstr("shard 1/3 is missing"));
  const std::string shard = read("1.jsonl");
  const std::string last_line = shard.substr(shard.rfind('\n', shard.size() - 2) + 1);
  EXPECT_THAT(complaint(write("x", shard.substr(0, shard.size() - 9))),
              HasSubstr("6 of its 7 runs"));
  EXPECT_THAT(complaint(write("x", shard + last_line)), HasSubstr("x:9: the file goes on"));
  EXPECT_THAT(complaint(write("x", shard + "}\n")), HasSubstr("x:9: this line is damaged"));
  EXPECT_THAT(complaint(write("x", R"({"format":"invar2d sweep","version":99})")),
              HasSubstr("newer"));
  sweep(1, {"--shard", "1/3", "--steps", "3", "--out", "other"});
  EXPECT_THAT(complaint("other"), HasSubstr("another sweep"));
}

TEST_F(Sweep, ABadFileHidesNothingOfTheOthers) {
  write_shards();
  const harness::SweepResult result =
      harness::merge_sweeps(std::vector<std::string>{"absent", "0.jsonl", "1.jsonl", "2.jsonl"});
  EXPECT_EQ(result.problems.size(), 1U);
  EXPECT_EQ(result.runs, 20U);
  EXPECT_EQ(result.failed, 3U);
}

TEST_F(Sweep, EveryReportOfASweepAndOfItsMergeHasTheScenariosWarnings) {
  write("odd.json", R"({"steps": 2, "bodies": [{"ignore": ["ghosts"]}]})");
  for (std::vector<std::string> words :
       {std::vector<std::string>{"sweep", "odd.json", "--seeds", "1..2", "--out", "runs.jsonl"},
        std::vector<std::string>{"merge", "runs.jsonl"}}) {
    words.insert(words.end(), {"--json", "--junit", "a.xml", "--markdown", "a.md", "--html", "a"});
    const Outcome outcome = expect_exit(0, words);
    for (const std::string& text :
         {outcome.out, outcome.err, read("a.xml"), read("a.md"), read("a")}) {
      EXPECT_THAT(text, HasSubstr("ghosts")) << words[0];
    }
  }
}

TEST_F(Sweep, TheFirstRunThatWarnsStandsForAll) {
  write("orbit.json", R"({"steps": 100, "world": {"attraction": {"constant": 1}}, "bodies": [
    {"shape": {"circle": 1e-4}, "mass": 1},
    {"shape": {"circle": 1e-4}, "position": [1, 0], "velocity": [0, 0.5], "mass": 1e-3}]})");
  const Outcome swept = expect_exit(0, {"sweep", "orbit.json", "--seeds", "1..3", "--vary",
                                        "dt=0.001,0.3", "--laws", "off", "--out", "runs"});
  EXPECT_THAT(swept.out, testing::AllOf(HasSubstr("warning: seed 1, dt=0.3: "),
                                        HasSubstr("smaller dt (3 runs warn)")));
  EXPECT_EQ(expect_exit(0, {"merge", "runs"}).out, swept.out);
}

}  // namespace
}  // namespace invar2d::test
