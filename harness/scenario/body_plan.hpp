#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"
#include "scenario/scenario.hpp"
#include "scenario/shape_plan.hpp"

// A body as it is written, before its random parts are drawn. A listed body is member 0 of its
// plan. Any member's draws can be had at once, and in any order.

namespace invar2d::harness {

struct BodyKey;

struct BodyPlan {
  struct Varied {
    Draw draw;
    const BodyKey* row = nullptr;
    int axis = 0;  ///< of a vector
  };
  BodyDef base;  ///< without the shape
  std::vector<Varied> varied;
  ShapePlan shape;
  double world_density = 1;

  /// Sets the numbers in which this member differs from `base`.
  void vary(std::uint64_t member, BodyDef& def) const;
  [[nodiscard]] Material material_at(std::uint64_t member) const;
  /// With any parts weighed at the member's own density.
  [[nodiscard]] Shape shape_at(std::uint64_t member) const;
};

// These take values whose format is checked.

/// The keys that `value` leaves out keep their values from `defaults`.
[[nodiscard]] SplitRule read_split_rule(const Value& value, const Scenario& scenario,
                                        const SplitRule& defaults);
/// A plan that has only a material. `value` may be no value.
[[nodiscard]] BodyPlan read_material_plan(const Value& value, const std::string& pointer,
                                          DrawReader& reader);
[[nodiscard]] Material read_material(const Value& value, const Scenario& scenario);
[[nodiscard]] BodyPlan read_body_plan(const ObjectFields& fields, DrawReader& reader);
[[nodiscard]] BodyDef read_body(const ObjectFields& fields, std::string name,
                                const Scenario& scenario);

}  // namespace invar2d::harness
