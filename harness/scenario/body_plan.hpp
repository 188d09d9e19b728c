#pragma once

#include <array>
#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"
#include "scenario/scenario.hpp"

// A body as it is written, before its random parts are drawn. A listed body is member 0 of its
// plan. Any member's draws can be had at once, and in any order.

namespace invar2d::harness {

struct BodyKey;

/// A number, or a range with a stream of its own.
struct Draw {
  double low = 0;
  double high = 0;
  bool whole = false;
  Random stream;
  std::string pointer;  ///< a range's JSON pointer within its population

  [[nodiscard]] double at(std::uint64_t member) const;
};

/// Reads the numbers of one body or population, and names their streams after it.
struct DrawReader {
  const Scenario& scenario;
  std::string owner;
  std::vector<Draw> ranges;  ///< those met so far

  /// `value` may be no value, which gives `fallback`. `pointer` names a range's stream.
  [[nodiscard]] Draw read(const Value& value, std::string_view pointer, double fallback = 0,
                          bool whole = false);
  /// A list of two numbers.
  [[nodiscard]] std::array<Draw, 2> read_pair(const Value& pair, const std::string& pointer);
  [[nodiscard]] Random stream(std::string_view purpose) const;
};

struct ShapePlan {
  enum class Kind : std::uint8_t { circle, box, polygon, rock };
  Kind kind = Kind::circle;
  std::vector<Draw> numbers;
  std::optional<Shape> shared;  ///< if all members have the same one
  Value source;

  [[nodiscard]] Shape at(std::uint64_t member) const;
};

struct BodyPlan {
  struct Varied {
    Draw draw;
    const BodyKey* row = nullptr;
    int axis = 0;  ///< of a vector
  };
  BodyDef base;  ///< without the shape
  std::vector<Varied> varied;
  ShapePlan shape;

  /// Sets the numbers in which this member differs from `base`.
  void vary(std::uint64_t member, BodyDef& def) const;
};

// These take values whose format is checked.

/// A shape, or the name of one of the scenario's. A rock's outline follows from `owner`.
[[nodiscard]] Shape read_shape(const Value& value, std::string owner, const Scenario& scenario);
/// The keys that `value` leaves out keep their values from `defaults`.
[[nodiscard]] SplitRule read_split_rule(const Value& value, const Scenario& scenario,
                                        const SplitRule& defaults);
[[nodiscard]] BodyPlan read_body_plan(const ObjectFields& fields, DrawReader& reader);
[[nodiscard]] BodyDef read_body(const ObjectFields& fields, std::string name,
                                const Scenario& scenario);

}  // namespace invar2d::harness
