#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <vector>

#include "scenario/fields.hpp"
#include "scenario/scenario.hpp"

// A body as it is written, before its random parts are drawn. A listed body is member 0 of its
// plan. Any member's draws can be had at once, and in any order.

namespace invar2d::harness {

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

  /// `value` may be no value, which gives `fallback`.
  [[nodiscard]] Draw read(const Value& value, double fallback = 0, bool whole = false);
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
    void (*assign)(BodyDef&, double);
  };
  BodyDef base;  ///< without the shape
  std::vector<Varied> varied;
  ShapePlan shape;

  /// Sets the numbers in which this member differs from `base`.
  void vary(std::uint64_t member, BodyDef& def) const;
};

// These take values whose format is checked.
[[nodiscard]] ShapePlan read_shape_plan(const Value& value, DrawReader& reader);
[[nodiscard]] BodyPlan read_body_plan(const Fields& fields, DrawReader& reader);
[[nodiscard]] BodyDef read_body(const Fields& fields, std::string name, const Scenario& scenario);

}  // namespace invar2d::harness
