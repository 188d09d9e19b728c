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

/// Without its plan, which takes far longer to make.
[[nodiscard]] Population count_population(const ObjectFields& fields, std::string name,
                                          const Scenario& scenario);
void plan_population(Population& population, const Scenario& scenario);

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
