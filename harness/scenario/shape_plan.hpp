#pragma once

#include <cstdint>
#include <functional>
#include <invar2d/shape.hpp>
#include <optional>
#include <string>

#include "scenario/draws.hpp"

// The one table of the ways to write a shape. `shape_json` writes one back.

namespace invar2d::harness {

/// A shape as it is written, before its ranges are drawn. Parts are weighed at the world's density.
struct ShapePlan {
  std::optional<Shape> shared;  ///< if all members have the same one
  std::function<Shape(std::uint64_t member)> make;
  Value source;

  [[nodiscard]] Shape at(std::uint64_t member) const;
};

// These two take a shape, or the name of one of the scenario's, whose format is checked.

/// No value gives a unit disc. `pointer` is that of `value` within the reader's owner.
[[nodiscard]] ShapePlan read_shape_plan(const Value& value, const std::string& pointer,
                                        DrawReader& reader);
/// A rock's outline follows from `owner`.
[[nodiscard]] Shape read_shape(const Value& value, std::string owner, const Scenario& scenario);

/// Whether it is a chain, or has one among its parts.
[[nodiscard]] bool has_lines(const Shape& shape);

namespace keys {
[[nodiscard]] Format shape();
}  // namespace keys

}  // namespace invar2d::harness
