#include <algorithm>
#include <nlohmann/json.hpp>

#include "games/all_games.hpp"
#include "io/text_file.hpp"
#include "rules/game.hpp"
#include "scenario/format.hpp"
#include "scenarios.hpp"
#include "support/cli.hpp"

namespace invar2d::harness {
namespace {

/// JSON Schema, as far as ours uses it. A keyword that it does not know fails the test.
struct Validator {
  Json root = scenario_schema(describe_games(all_games()));

  [[nodiscard]] bool accepts(const Json& value, const Json& schema) const {
    if (schema.is_boolean()) {
      return schema.get<bool>();
    }
    for (auto rule = schema.begin(); rule != schema.end(); ++rule) {
      if (!meets(value, rule.key(), *rule, schema)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool meets(const Json& value, const std::string& word, const Json& rule,
                           const Json& schema) const {
    if (word == "type") {
      return rule == value.type_name() || (rule == "integer" && value.is_number_integer());
    }
    if (word == "$ref") {
      return accepts(value, root.at(Json::json_pointer(rule.get<std::string>().substr(1))));
    }
    if (word == "anyOf" || word == "enum") {
      return std::any_of(rule.begin(), rule.end(), [&](const Json& option) {
        return word == "enum" ? option == value : accepts(value, option);
      });
    }
    if (word == "allOf") {
      return std::all_of(rule.begin(), rule.end(), [&](const Json& branch) {
        return !accepts(value, branch.at("if")) || accepts(value, branch.at("then"));
      });
    }
    if (word == "items" || word == "required") {
      const Json& each = word == "items" ? value : rule;
      return std::all_of(each.begin(), each.end(), [&](const Json& item) {
        return word == "items" ? accepts(item, rule) : value.contains(item.get<std::string>());
      });
    }
    if (word == "properties" || word == "additionalProperties") {
      const Json known = schema.value("properties", Json::object());
      for (auto member = value.begin(); member != value.end(); ++member) {
        const bool applies = known.contains(member.key()) == (word == "properties");
        if (applies && !accepts(*member, known.value(member.key(), rule))) {
          return false;
        }
      }
      return true;
    }
    const std::map<std::string, bool> bounds{
        {"const", value == rule},           {"minimum", value >= rule},
        {"maximum", value <= rule},         {"exclusiveMinimum", value > rule},
        {"exclusiveMaximum", value < rule}, {"minItems", rule <= value.size()},
        {"maxItems", rule >= value.size()}};
    if (bounds.contains(word)) {
      return bounds.at(word);
    }
    EXPECT_THAT(word, testing::AnyOf("$schema", "title", "description", "definitions", "examples",
                                     "allowComments", "allowTrailingCommas"));
    return true;
  }

  [[nodiscard]] bool accepts_text(const std::string& text) const {
    return accepts(parse_json(text, "s"), root);
  }
};

using Schema = test::CliTest;

TEST_F(Schema, AcceptsTheStarterAndEveryShippedScenario) {
  const Validator validator;
  expect_exit(0, {"new", "starter"});
  EXPECT_TRUE(validator.accepts_text(read("starter.json")));
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(INVAR2D_SOURCE_DIR "/scenarios")) {
    if (file.path().extension() == ".json") {
      EXPECT_TRUE(validator.accepts_text(read_text(file.path()))) << file.path();
    }
  }
  EXPECT_EQ(Json::parse(expect_exit(0, {"schema"}).out), validator.root);
}

TEST_F(Schema, RefusesWhatTheReaderRefuses) {
  const Validator validator;
  for (const char* text :
       {R"({"stpes": 1})", R"({"steps": 1.5})", R"({"dt": 0})", R"({"world": {"size": [1]}})",
        R"({"bodies": [{"type": "fixed"}]})", R"({"steps": {"between": [0, 1]}})",
        R"({"populations": [{"shape": {"circle": {"between": [0, 1]}}}]})",
        R"({"checks": [{}]})"}) {
    EXPECT_FALSE(validator.accepts_text(text)) << text;
    EXPECT_NE(refusal(text), "(accepted)") << text;
  }
}

TEST_F(Schema, KnowsTheParametersOfEachGame) {
  const Validator validator;
  for (const char* game :
       {R"("wave", "lives": 5, "split": {"separation": 1})", R"("dodger-exact", "rock_spin": 2)",
        R"("platformer", "player": "me", "jump_speed": 1)", R"("lander", "fuel": 1)"}) {
    EXPECT_TRUE(validator.accepts_text(R"({"game": {"rules": )" + std::string(game) + "}}"))
        << game;
  }
  for (const char* game : {R"("wave", "lives": 0)", R"("wave", "lives": 1.5)",
                           R"("dodger", "rock_spin": 2)", R"("platformer", "sped": 1)"}) {
    EXPECT_FALSE(validator.accepts_text(R"({"game": {"rules": )" + std::string(game) + "}}"))
        << game;
  }
}

void expect_keys_in(const std::string& page, const Format& format) {
  for (const Key& key : format.keys) {
    EXPECT_NE(page.find('`' + key.name + '`'), std::string::npos) << key.name;
    expect_keys_in(page, key.format);
  }
  for (const Format& part : format.parts) {
    expect_keys_in(page, part);
  }
}

TEST_F(Schema, TheManualNamesEveryKey) {
  expect_keys_in(
      read(INVAR2D_SOURCE_DIR "/docs/scenario.md") + read(INVAR2D_SOURCE_DIR "/docs/script.md"),
      scenario_format());
  const std::string page = read(INVAR2D_SOURCE_DIR "/docs/games.md");
  for (const Key& game : describe_games(all_games())) {
    for (const Key& key : game.format.keys) {
      EXPECT_TRUE(key.name == "rules" || page.find('`' + key.name + '`') != std::string::npos)
          << key.name;
    }
  }
}

}  // namespace
}  // namespace invar2d::harness
