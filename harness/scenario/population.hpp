#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenario/body_plan.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {

struct PopulationPlan {
  BodyPlan body;
  std::optional<Draw> angle;  ///< left out, placement chooses it
  Draw speed;
  Random directions;
  Random places;
  Vec2 low{0, 0};  ///< of the region
  Vec2 high{0, 0};
  /// The area of all members together; for a large population, an estimate.
  double area = 0;
  std::vector<Draw> ranges;  ///< all that differ from member to member
};

/// One member, as placement leaves it.
struct PlacedMember {
  Shape shape;
  Pose pose;
};

[[nodiscard]] Population read_population(const Fields& fields, std::string name,
                                         const Scenario& scenario);
/// Random packings jam a little above this share of the room. For more members than the count,
/// finding that out by trying would take long.
inline constexpr double jamming_share = 0.76;
inline constexpr std::uint64_t most_tried_when_jammed = 2000;

/// Refuses populations that cover more than their regions can hold, before any is placed.
void check_room(const std::vector<Population>& populations);

[[nodiscard]] std::string member_name(const Population& population, std::uint64_t member);
/// The number of the member of that name, if there is one.
[[nodiscard]] std::optional<std::uint64_t> member_number(const Population& population,
                                                         std::string_view name);
/// Turns the plan's base, or an earlier member, into this one. Leaves the name alone.
void describe_member(const PopulationPlan& plan, std::uint64_t member, const PlacedMember& placed,
                     BodyDef& def);

/// The members of all populations, one population after another.
[[nodiscard]] std::vector<PlacedMember> place_populations(const Scenario& scenario);

}  // namespace invar2d::harness
