#include "io/document.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/input_errors.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string syntax_refusal(const std::string& text) {
  return test::refusal_of([&] { return parse_json(text, "f.json"); });
}

std::string after_set(const std::string& text, std::string_view path, std::string_view value) {
  Document document(text, "f.json");
  document.set(path, value, "--set");
  return dump(document.root().to_json());
}

TEST(Documents, APlaceFarIntoALongFileIsThatOfTheFileAlsoAfterAnEdit) {
  std::string text = "{\"a\": 1, \"list\": [";
  for (int line = 0; line < 3; ++line) {
    text += "\n";
    for (int k = 0; k < 700; ++k) {
      text += "\"é\",";
    }
  }
  Document document(text + "7]}", "f.json");
  for (const bool edited : {false, true}) {
    const Place place = document.find("list.2100").place();
    EXPECT_EQ(place.line, 4U) << edited;
    EXPECT_EQ(place.column, 2801U) << edited;
    document.set("a", "[1,\n2]", "--set");
  }
}

TEST(JsonDocument, TakesCommentsAndTrailingCommas) {
  const std::string text = R"(// head
    {"a" /* ] " */ : [1, /* [ */ +2.5, .5, # }
                      "// \"\u00e9\ud83d\ude00", True, null,], "b": {},} /* tail */)";
  EXPECT_EQ(dump(parse_json(text, "f")), R"({"a":[1,2.5,0.5,"// \"é😀",true,null],"b":{}})");
}

TEST(JsonDocument, AFaultIsNamedWithItsLineAndColumn) {
  EXPECT_EQ(syntax_refusal("{\"é\": 1,\n \"é\": 2}"),
            "f.json:2:2: duplicate key \"é\"; keep one of the two");
  EXPECT_THAT(syntax_refusal("{\"é\": 1 \"b\": 2}"), StartsWith("f.json:1:9: expected a comma"));
  EXPECT_THAT(syntax_refusal(R"({"a": 1, "\u0061": 2})"), HasSubstr("duplicate key"));
  EXPECT_THAT(syntax_refusal("[1e999]"), HasSubstr("out of range"));
  EXPECT_THAT(syntax_refusal(std::string("{}\0{}", 5)), HasSubstr("NUL"));
  EXPECT_THAT(syntax_refusal(" // nothing"), HasSubstr("empty"));
  EXPECT_THAT(syntax_refusal("{} {}"), HasSubstr("expected the end"));
  EXPECT_THAT(syntax_refusal("{} /* "), HasSubstr("never closed"));
  EXPECT_THAT(syntax_refusal("{'a': 1}"), HasSubstr("double quotes"));
  EXPECT_THAT(syntax_refusal(R"(["maps\level"])"), HasSubstr("backslash"));
  EXPECT_THAT(syntax_refusal("[1,,2]"), HasSubstr("expected a value"));
  EXPECT_THAT(syntax_refusal("[NaN]"), HasSubstr("expected a value"));
}

TEST(JsonDocument, EveryCutShortTextIsRefused) {
  const std::string text = R"({"a": [1.5e3, "x\\\u0041", {"b": true}], /* c */ "d": null})";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_THAT(syntax_refusal(text.substr(0, size)), StartsWith("f.json:1:")) << size;
  }
}

TEST(JsonDocument, NestingEndsAt64) {
  EXPECT_EQ(syntax_refusal(std::string(64, '[') + std::string(64, ']')), "(accepted)");
  EXPECT_THAT(syntax_refusal(std::string(1'000'000, '[')), HasSubstr("1:65: the nesting"));
}

TEST(JsonDocument, NumbersAndBadBytesSurviveWriting) {
  const Json numbers = {0.1, 1.0 / 3, 5e-324, 1.7976931348623157e308, UINT64_MAX, -7, -0.0};
  for (const std::string& text : {dump(numbers), dump_pretty(numbers)}) {
    const Json again = parse_json(text, "f");
    EXPECT_EQ(again, numbers);
    EXPECT_TRUE(std::signbit(again.back().get<double>()));
  }
  EXPECT_EQ(json_string("a\xFF\n"), "\"a\uFFFD\\n\"");
}

TEST(JsonDocument, PrettyTextBreaksOnlyWhatIsLong) {
  const std::string word(60, 'w');
  EXPECT_EQ(dump_pretty({{"a", {1, 2}}, {"b", {word, word, 3}}}),
            "{\n  \"a\": [1, 2],\n  \"b\": [\n    \"" + word + "\",\n    \"" + word +
                "\",\n    3\n  ]\n}\n");
}

TEST(JsonDocument, AValueKnowsItsPlaceAndPath) {
  const Document document("{\"a\": [0,\n  {\"b\": \"x\"}]}", "f.json");
  EXPECT_EQ(test::refusal_of([&] { return document.find("a.1.b").number(); }),
            "f.json:2:9: a[1].b must be a number, not \"x\"");
}

TEST(JsonDocument, SetReplacesAddsAndAppends) {
  EXPECT_EQ(after_set(R"({"A": 1})", "a", "[2]"), R"({"A":[2]})");
  EXPECT_EQ(after_set("{}", "a.b", "1/60"), R"({"a":{"b":"1/60"}})");
  EXPECT_EQ(after_set("{}", "a.0.b", "8#ball"), R"({"a":[{"b":"8#ball"}]})");
  EXPECT_EQ(after_set(R"({"a": [1, /* , */]})", "a[1]", "2"), R"({"a":[1,2]})");
  EXPECT_EQ(after_set(R"({"a": [1, 2]})", "a.y", "3"), R"({"a":[1,3]})");
  EXPECT_EQ(after_set(R"([{"name": "p"}, {"name": "q"}])", "q.name", ""),
            R"([{"name":"p"},{"name":""}])");
  EXPECT_THAT(test::refusal_of([] { return after_set(R"({"a": [1]})", "a.5", "0"); }),
              StartsWith("--set: a has no item \"5\""));
}

TEST(JsonDocument, AfterASetTheRestKeepsItsLines) {
  Document document("{\"a\": [\n1,\n2],\n \"b\": 3}", "f.json");
  document.set("a", "0", "first");
  document.set("c", "[\n\n\n]", "second");
  EXPECT_EQ(to_string(document.find("a").place()), "first");
  EXPECT_EQ(to_string(document.find("c").place()), "second");
  EXPECT_EQ(to_string(document.find("b").place()), "f.json:4:7");
}

TEST(JsonDocument, ASetIsNoFileWhoseEncodingIsGuessed) {
  Document document("{}", "f.json");
  // In a file, these two bytes would announce UTF-16.
  document.set("\xFF\xFExy", "\xFF\xFEyz", "--set");
  document.set("lines", "a\r\nb", "--set");
  EXPECT_EQ(document.find("ÿþxy").text(), "ÿþyz");
  EXPECT_EQ(document.find("lines").text(), "a\r\nb");
}

}  // namespace
}  // namespace invar2d::harness
