#include "io/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <invar2d/random.hpp>
#include <vector>

#include "io/glob.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text_file.hpp"
#include "support/cli.hpp"
#include "support/input_errors.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;
using TextFile = test::CliTest;

template <class Unit>
std::string unit_bytes(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t k = 0; k < sizeof unit; ++k) {
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof unit - 1 - k : k)));
    }
  }
  return bytes;
}

TEST(Decoding, EveryEncodingGivesTheSameTextWhereverItIsCut) {
  std::vector<std::string> forms{"ab é€😀\nz\n", "\uFEFFab é€😀\r\nz\r\n", "ab é€😀\rz\r"};
  for (const bool big_endian : {false, true}) {
    forms.push_back(unit_bytes<char16_t>(u"\uFEFFab é€😀\r\nz\r\n", big_endian));
    forms.push_back(unit_bytes<char16_t>(u"ab é€😀\nz\n", big_endian));
    forms.push_back(unit_bytes<char32_t>(U"\uFEFFab é€😀\nz\n", big_endian));
  }
  for (const std::string& form : forms) {
    for (std::size_t cut = 0; cut <= form.size(); ++cut) {
      TextDecoder decoder;
      std::string text;
      decoder.decode(form.substr(0, cut), false, text);
      decoder.decode(form.substr(cut), true, text);
      EXPECT_EQ(text, "ab é€😀\nz\n") << testing::PrintToString(form) << " cut at " << cut;
    }
  }
}

TEST(Decoding, WhatIsNotUtf8IsReadAsWindows1252) {
  EXPECT_EQ(decode_text("sc\xE8ne \x80"), "scène €");
  EXPECT_EQ(decode_text("\xC0\xAF \xED\xA0\x80"), "À¯ í\u00A0€");
}

TEST(Decoding, GuessesNoEncodingOfANameAndKeepsItsLineEnds) {
  EXPECT_EQ(as_utf8("\xFF\xFE"
                    "ab\r\né"),
            "ÿþab\r\né");
}

TEST_F(TextFile, LinesComeWholeAcrossBlocks) {
  const std::string long_line(200'000, 'x');
  LineReader reader(write("lines.txt", "a\r\n\r\n" + long_line + "\r\nlast"));
  std::vector<std::string> lines;
  for (std::string_view line; reader.next(line);) {
    lines.emplace_back(line);
  }
  EXPECT_EQ(lines, (std::vector<std::string>{"a", "", long_line, "last"}));
  EXPECT_EQ(reader.line_number(), 4U);
  EXPECT_FALSE(reader.line_ended());
}

TEST_F(TextFile, TheMissingAndTheOversizedAreRefusedByName) {
  EXPECT_THAT(test::refusal_of([] { return read_text("absent.json"); }),
              HasSubstr("absent.json: cannot be read"));
  std::filesystem::resize_file(write("huge.json", ""), max_text_bytes + 1);
  EXPECT_EQ(test::refusal_of([] { return read_text("huge.json"); }),
            "huge.json: is too large: the limit is 256 MB");
  std::string_view line;
  EXPECT_THAT(test::refusal_of([&] { return LineReader("huge.json", 1000).next(line); }),
              HasSubstr("huge.json:1: the line is longer"));
}

TEST(Numbers, AreReadAsPeopleWriteThem) {
  for (const char* text :
       {"-1.5", " -1.5\t", "\"-1.5\"", "−1.5", "-01.50", "-15E-1", "\u00A0-1.5"}) {
    EXPECT_EQ(parse_number(text), -1.5) << text;
  }
  EXPECT_EQ(parse_number("+.5"), 0.5);
  EXPECT_EQ(parse_number("1,5", true), 1.5);
  for (const char* text : {"", "nan", "inf", "1e999", "0x10", "1,5", "1 2", "+-1", "1.2.3"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Numbers, ACommaThatMayPartThousandsIsNotGuessed) {
  EXPECT_EQ(parse_typed_number("0,125"), 0.125);
  EXPECT_EQ(parse_typed_number("2,5"), 2.5);
  EXPECT_EQ(parse_typed_number("1,250"), std::nullopt);
  EXPECT_EQ(parse_typed_number("1,250.5"), std::nullopt);
}

TEST(Numbers, WholeOnesKeepEveryDigit) {
  EXPECT_EQ(parse_whole("18446744073709551615.0"), UINT64_MAX);
  EXPECT_EQ(parse_whole("010"), 10U);
  EXPECT_EQ(parse_whole("1e3"), 1000U);
  for (const char* text : {"-1", "1.5", "18446744073709551616", "."}) {
    EXPECT_EQ(parse_whole(text), std::nullopt) << text;
  }
}

TEST(Names, DigitsCompareAsNumbersAndNoTwoNamesTie) {
  const std::vector<std::string> ordered{"a", "a0", "a01", "a1", "a1b", "a2", "a10", "ab", "é"};
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    for (std::size_t j = 0; j < ordered.size(); ++j) {
      EXPECT_EQ(natural_less(ordered[i], ordered[j]), i < j) << ordered[i] << " " << ordered[j];
    }
  }
}

TEST(Names, TheNearestWordIsOfferedOnlyIfItIsNear) {
  const std::vector<std::string> keys{"position", "velocity", "spin"};
  EXPECT_EQ(nearest_word("Veloctiy", keys), "velocity");
  EXPECT_EQ(nearest_word("pos", keys), "position");
  EXPECT_EQ(suggestion("colour", keys), "; the choices are position, velocity and spin");
}

TEST(Quoting, UsersTextStaysText) {
  EXPECT_EQ(shell_word("a/b.json"), "a/b.json");
  EXPECT_EQ(shell_word("it's $HOME"), R"('it'\''s $HOME')");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("a\nb\\\t1"), R"x("$(printf %b 'a\nb\\\00111')")x");
  EXPECT_EQ(shell_word("café"), "'café'");
  EXPECT_EQ(shell_word("caf\xE9"), R"x("$(printf %b 'caf\0351')")x");
  EXPECT_EQ(csv_field("gas#1"), "gas#1");
  EXPECT_EQ(csv_field("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(in_quotes("a\x1b[0m\n"), R"("a\x1b[0m\n")");
}

TEST(Quoting, AWordForCmdHasItsQuotesAndPercentSignsEscaped) {
  EXPECT_EQ(cmd_word(R"(C:\games\a.json)"), R"(C:\games\a.json)");
  EXPECT_EQ(cmd_word(""), R"("")");
  EXPECT_EQ(cmd_word(R"(my games & more\)"), R"("my games & more\\")");
  EXPECT_EQ(cmd_word("a%PATH%b"), R"(^"a^%PATH^%b^")");
  EXPECT_EQ(cmd_word(R"(name="a b")"), R"("name=\"a b\"")");
  EXPECT_EQ(cmd_word(R"(name="a|b")"), R"(^"name=\^"a^|b\^"^")");
  EXPECT_EQ(cmd_word(R"(a\"b)"), R"(^"a\\\^"b^")");
  EXPECT_EQ(cmd_word("[1,\n2]"), R"("[1, 2]")");
}

TEST(Globs, MatchAsThoseOfTheCLibraryDo) {
  Random random = Random::stream(1, "globs");
  const auto drawn = [&](const std::vector<std::string>& pieces) {
    std::string text;
    for (std::int64_t left = random.integer(0, 5); left > 0; --left) {
      text += pieces[static_cast<std::size_t>(random.integer(0, std::ssize(pieces) - 1))];
    }
    return text;
  };
  int matches = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::string glob =
        drawn({"a", "b", "*", "*", "?", "[a-b]", "[!a]", "[]a]", "[c-]", "\\*", "[", "]"});
    const std::string name = drawn({"a", "b", "c", "*", "]", "["});
    const bool wanted = fnmatch(glob.c_str(), name.c_str(), 0) == 0;
    ASSERT_EQ(matches_glob(glob, name), wanted) << glob << " " << name;
    matches += wanted ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
  EXPECT_TRUE(matches_glob("?[а-я]", "ёж"));
}

}  // namespace
}  // namespace invar2d::harness
