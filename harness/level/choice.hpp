#pragma once

#include <set>
#include <string>
#include <vector>

#include "level/level.hpp"

// Which parts of a level a scenario takes, and what it should know of the rest.

namespace invar2d::harness::levels {

struct Choice {
  std::vector<const Layer*> tile_layers;
  std::vector<const Layer*> object_layers;
  /// A tile is solid if it meets both; each is empty if it is not asked for.
  std::string solid_property;
  std::optional<std::set<std::uint32_t>> solid_values;
};

/// `wanted` holds a name or a path such as "Group/Ground". It may be no value if the level has only
/// one tile layer. It must fit one layer, unless several have that very path and `takes_twins`.
[[nodiscard]] std::vector<const Layer*> choose_layers(const Level& level, const Value& wanted,
                                                      bool of_objects, bool takes_twins);

[[nodiscard]] bool is_solid(const Level& level, const Choice& choice, std::uint32_t id);

/// Whether the name of a property or a layer suggests that it says what is solid.
[[nodiscard]] bool tells_solidity(std::string_view name);
/// That, or how things collide.
[[nodiscard]] bool bears_on_collisions(std::string_view name);

/// Warns of what bears on collisions and is left unused. `ids` are those in the chosen layers.
void find_unused(const Level& level, const Choice& choice, const std::set<std::uint32_t>& ids);

}  // namespace invar2d::harness::levels
