#pragma once

#include "io/fields.hpp"
#include "scenario/scenario.hpp"

// The keys in which a recording keeps a map: `runs` and `shaped`.

namespace invar2d::harness {

void read_runs(const ObjectFields& fields, TileMap& map);
/// Gives the map's cells their kinds, and the scenario the drawings of those.
void read_shaped(const ObjectFields& shaped, TileMap& map, Scenario& scenario);
/// The `tilemap` of a document that needs no other file. The scenario must have tiles.
[[nodiscard]] Json tile_map_json(const Scenario& scenario);

}  // namespace invar2d::harness
