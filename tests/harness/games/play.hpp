#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>
#include <variant>
#include <vector>

#include "rules/game_state.hpp"
#include "scenario/input_file.hpp"
#include "scenario/scenario.hpp"
#include "session/session.hpp"

namespace invar2d::test {

inline constexpr double game_dt = 1.0 / 60;

/// A built-in scenario under a test's control. `keys` is the text of an input file, or "script" or
/// "random"; each of `sets` is what `--set` takes.
class Play {
 public:
  Play(const std::string& name, const std::string& keys, const std::vector<std::string>& sets = {})
      : scenario_(harness::load_scenario(name, {.sets = sets})),
        session_(scenario_, input(keys), {}, {.body_books = true}) {}

  Play& step(int count = 1) {
    for (int k = 0; k < count; ++k) {
      session_.step();
    }
    return *this;
  }

  /// Steps until a value of the report's `game` changes. Returns the steps that this took.
  int steps_until_change(const std::string& name, int most = 100'000) {
    const double before = value(name);
    int count = 0;
    for (; count < most && value(name) == before; ++count) {
      step();
    }
    return count;
  }

  /// Of the report's `game`.
  [[nodiscard]] double value(const std::string& name) const {
    for (const harness::GameValue& each : harness::report_game(*session_.rules())) {
      if (each.name != name) {
        continue;
      }
      if (const auto* whole = std::get_if<std::int64_t>(&each.value)) {
        return static_cast<double>(*whole);
      }
      const auto* flag = std::get_if<bool>(&each.value);
      return flag != nullptr ? static_cast<double>(*flag) : std::get<double>(each.value);
    }
    throw Error("the game reports no " + name);
  }

  [[nodiscard]] const World& world() const { return session_.world(); }
  [[nodiscard]] bool has(const std::string& name) const { return world().find(name).has_value(); }
  [[nodiscard]] BodyState body(const std::string& name) const {
    return world().state(world().find(name).value());
  }
  [[nodiscard]] const Shape& shape(const std::string& name) const {
    return world().shape(world().find(name).value());
  }

  [[nodiscard]] std::vector<BodyId> group(const std::string& name) const {
    std::vector<BodyId> members = world().bodies();
    std::erase_if(members, [&](BodyId each) { return world().group(each) != name; });
    return members;
  }

  /// The open figures are bullets, and the closed ones outlines.
  [[nodiscard]] std::vector<Figure> figures(bool closed) const {
    std::vector<Figure> all = session_.rules()->figures(world());
    std::erase_if(all, [&](const Figure& figure) { return figure.closed != closed; });
    return all;
  }
  [[nodiscard]] Vec2 bullet(std::size_t index) const {
    return figures(false).at(index).points.back();
  }

 private:
  [[nodiscard]] harness::InputSource input(const std::string& keys) const {
    using Kind = harness::InputSource::Kind;
    if (keys == "script" || keys == "random") {
      return {.kind = keys == "script" ? Kind::script : Kind::random};
    }
    return harness::InputSource::listed(
        harness::parse_input(keys, "keys", harness::action_names(scenario_, {})));
  }

  harness::Scenario scenario_;
  harness::Session session_;
};

MATCHER_P3(IsAt, x, y, within, "") {
  *result_listener << "which is (" << arg.x() << ", " << arg.y() << ")";
  return std::abs(arg.x() - x) <= within && std::abs(arg.y() - y) <= within;
}

/// Many uniform draws stay in their range, and come within a tenth of it of both ends.
inline void expect_spread(const std::vector<double>& draws, double low, double high) {
  const double rounding = 1e-9 * (high - low);
  const double tenth = 0.1 * (high - low);
  EXPECT_THAT(draws, testing::Each(testing::AllOf(testing::Ge(low - rounding),
                                                  testing::Le(high + rounding))));
  EXPECT_THAT(draws, testing::Contains(testing::Lt(low + tenth)));
  EXPECT_THAT(draws, testing::Contains(testing::Gt(high - tenth)));
}

}  // namespace invar2d::test
