#include "recording/recording.hpp"
#include "report/html/frame_source.hpp"
#include "report/html/markup.hpp"
#include "support/cli.hpp"

// What needs no browser. tests/browser drives the pages.

namespace invar2d::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) {
    ++count;
  }
  return count;
}

TEST(Markup, TextCannotOpenATagAnEntityOrLeaveAnAttribute) {
  EXPECT_EQ(markup_text(R"(<b title="&amp;">)"), "&#60;b title=&#34;&#38;amp;&#34;&#62;");
}

TEST(Markup, TextHasNothingThatXmlForbids) {
  EXPECT_EQ(markup_text(std::string("a\0b\x1b", 4)), "a\uFFFDb\uFFFD");
}

TEST(Markup, AnAbsurdTextIsCutBetweenCharacters) {
  std::string text = "x";
  for (int k = 0; k < 10'000; ++k) {
    text += "é";
  }
  EXPECT_LT(markup_text(text).size(), 5'000U);
  EXPECT_THAT(markup_text(text), testing::EndsWith("éé…"));
}

TEST(Markup, JsonCannotEndItsScriptOrOpenAComment) {
  EXPECT_EQ(script_safe(R"(["</script><!--"])"), R"(["\u003c/script>\u003c!--"])");
}

TEST(Markup, TablesAndCardsEscapeEveryPart) {
  const std::string mark = "<i>";
  const std::vector<Card> cards{{mark, {{mark, mark, mark, mark}}, mark}};
  const std::vector<std::string> marks{mark};
  EXPECT_THAT(table_html({{"result", mark}, {{mark, mark}}}, marks) + cards_html(cards, 1) +
                  notes_html(mark, marks) + section_html(mark, "-"),
              Not(HasSubstr(mark)));
}

TEST(Markup, AHugeTableSaysHowManyRowsItLacks) {
  const TextTable table{{"file"}, {3'000, {std::string(1'000, 'x')}}};
  const std::string html = table_html(table);
  EXPECT_LT(html.size(), 2'000'000U);
  EXPECT_THAT(html,
              HasSubstr("And " + std::to_string(3'000 - occurrences(html, "<td>")) + " more"));
}

using Pages = test::CliTest;

TEST_F(Pages, DrawingChangesNoStepOfAGame) {
  expect_exit(0, {"run", "wave", "--record", "plain.rec"});
  expect_exit(0, {"run", "wave", "--record", "drawn.rec", "--html", "a.html", "--svg", "a.svg",
                  "--watch", "events.impact"});
  expect_exit(0, {"diff", "plain.rec", "drawn.rec"});
}

TEST_F(Pages, TheSameRunGivesTheSameFiles) {
  expect_exit(0, {"run", "wave", "--html", "a.html", "--svg", "a.svg"});
  expect_exit(0, {"run", "wave", "--html", "b.html", "--svg", "b.svg", "--threads", "2"});
  EXPECT_TRUE(read("a.html") == read("b.html"));
  EXPECT_EQ(read("a.svg"), read("b.svg"));
}

TEST_F(Pages, AFileThatCannotBeWrittenIsAFault) {
  for (const char* flag : {"--html", "--svg"}) {
    EXPECT_THAT(expect_exit(3, {"run", "wave", flag, "no/such/file"}).err,
                HasSubstr("no/such/file"));
  }
}

TEST_F(Pages, APictureMirrorsABodyInTheCornerOfATorus) {
  write("corner.json", R"({"steps": 0, "world": {"boundary": "wrap", "size": [10, 10]}, "bodies": [
    {"name": "<corner>", "shape": {"circle": 1}, "position": [0.5, 0.5]},
    {"name": "middle", "shape": {"box": [1, 1]}, "position": [5, 5]}]})");
  expect_exit(0, {"run", "corner.json", "--svg", "corner.svg"});
  EXPECT_EQ(occurrences(read("corner.svg"), "<title>&#60;corner&#62;</title>"), 4U);
  EXPECT_EQ(occurrences(read("corner.svg"), "<title>middle</title>"), 1U);
}

TEST_F(Pages, AFailedReplayIsFilledInFromItsKeyframe) {
  write("late.json", R"({"steps": 5000, "bodies": [{"name": "a", "shape": {"circle": 1}}],
    "script": [{"step": 4000, "tamper": {"body": "a", "velocity": [1, 0]}}]})");
  expect_exit(1, {"run", "late.json", "--record", "late.rec"});
  expect_exit(1, {"replay", "late.rec", "--from", "1000", "--html", "seek.html"});
  EXPECT_THAT(read("seek.html"), HasSubstr(R"("label":"residual.momentum at step 4000")"));
  EXPECT_THAT(read("seek.html"), HasSubstr("each stretch of steps"));
}

TEST_F(Pages, ARunThatCannotBeReproducedShowsItsKeyframesAlone) {
  expect_exit(0, {"run", "wave", "--steps", "30", "--record", "a.rec", "--keyframe-every", "10"});
  Recording recording = read_recording("a.rec");
  for (std::size_t step = 3; step < recording.hashes.size(); ++step) {
    ++recording.hashes[step];
  }
  recording.digests.clear();
  RecordingFrameSource source(recording, {}, 1);
  std::vector<std::uint64_t> steps;
  while (source.advance()) {
    steps.push_back(source.step());
  }
  EXPECT_THAT(steps, testing::ElementsAre(1, 2, 10, 20, 30));
  EXPECT_EQ(source.whole_until(), 2U);
}

}  // namespace
}  // namespace invar2d::harness
