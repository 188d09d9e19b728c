#pragma once

#include <optional>

#include "io/fields.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// The level that a `tilemap` names under `key`: its tiles, if it has any, without their kinds.
/// Their drawings, its objects, its files and its warnings go into the scenario.
[[nodiscard]] std::optional<TileMap> read_level(const ObjectFields& fields, const std::string& key,
                                                Scenario& scenario);

/// That of the `tilemap`, or else `fallback`.
[[nodiscard]] Vec2 read_tile_size(const ObjectFields& fields, const Vec2& fallback);

}  // namespace invar2d::harness
