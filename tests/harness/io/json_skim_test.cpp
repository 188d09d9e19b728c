#include "io/json_skim.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/cli.hpp"
#include "support/input_errors.hpp"

namespace invar2d::harness {
namespace {

using testing::ElementsAre;

class JsonSkim : public test::CliTest {
 protected:
  static std::vector<std::string> visits(const std::string& text) {
    std::vector<std::string> all;
    skim_json(write("f.json", text), [&](const Skimmed& value) {
      all.push_back(
          fmt::format("{}:{} {}", value.line, value.path(),
                      value.kind == Value::Kind::number ? value.text : std::to_string(value.size)) +
          (value.kind == Value::Kind::list ? fmt::format(" {}", value.longest_text) : ""));
    });
    return all;
  }
};

TEST_F(JsonSkim, MeasuresTheSameWhereverABlockEnds) {
  const std::string text =
      "{\"a\": [10, 20,/* ], **/ \"é\\u00e9\\\"\", {\"b\": -2.5e3},], # }\r\n"
      "\u00A0\"c\": \"//\"}";
  for (std::size_t rest = 0; rest < text.size() + 4; ++rest) {
    EXPECT_THAT(visits(std::string(65'536 - rest, ' ') + text),
                ElementsAre("1:a[3].b -2.5e3", "1:a[3] 1", "1:a 4 3", "2:c 2", "1: 2"))
        << rest;
  }
}

TEST_F(JsonSkim, EndsAtAFaultAndMeasuresNothingThatIsNotWhole) {
  for (const char* rest : {"[1, 2}}", "[1: 2]}", "[\"x\n\"]}", "[1, /* 2]}", "{1}}", ""}) {
    EXPECT_THAT(visits(R"({"a": 1, "b": )" + std::string(rest)), ElementsAre("1:a 1")) << rest;
  }
}

TEST_F(JsonSkim, NestingEndsAt64) {
  EXPECT_THAT(visits(std::string(64, '[') + std::string(64, ']')), testing::IsEmpty());
  EXPECT_THAT(test::refusal_of([] { return visits(std::string(65, '[')); }),
              testing::HasSubstr("f.json:1: the nesting is deeper"));
}

}  // namespace
}  // namespace invar2d::harness
