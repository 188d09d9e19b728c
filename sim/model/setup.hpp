#pragma once

#include <cstdint>
#include <invar2d/settings.hpp>
#include <optional>
#include <vector>

#include "geometry/tile_grid.hpp"
#include "math/v2.hpp"

namespace invar2d::detail {

/// How two bodies respond to a contact.
struct Surface {
  double restitution = 1;
  double friction = 0;

  bool operator==(const Surface&) const = default;
  [[nodiscard]] bool lossless() const { return restitution == 1 && friction == 0; }
};

struct PairRule {
  std::uint64_t first_group = 0;
  std::uint64_t second_group = 0;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> rolling_resistance;
};

/// A checked `WorldDef`, in the form that the step reads.
struct Setup {
  WorldDef def;
  V2 size;
  V2 gravity;
  double gravity_strength = 0;
  bool walled = false;
  bool wraps = false;
  std::optional<TileGrid> tiles;
  Surface surface;
  std::vector<PairRule> pairs;
};

/// Throws `Error` on a bad value.
Setup make_setup(WorldDef def);

/// What to add to `offset` to make it the shortest among its images. Zero unless on a torus.
inline V2 nearest_shift(const Setup& setup, V2 offset) {
  if (!setup.wraps) {
    return {};
  }
  const auto along = [](double distance, double size) {
    return std::abs(distance) <= 0.5 * size ? 0 : -size * std::floor(distance / size + 0.5);
  };
  return {along(offset.x, setup.size.x), along(offset.y, setup.size.y)};
}

/// Calls `visit(shift)` for each image that puts `shift` within [low, high]. Off a torus, that is
/// the one call with no shift, whatever the range.
template <class Visit>
void for_each_image(const Setup& setup, V2 low, V2 high, const Visit& visit) {
  if (!setup.wraps) {
    visit(V2{});
    return;
  }
  // Bounds the work for a body that laps the world hundreds of times in a step.
  constexpr double most_laps = 256;
  const V2 first{std::ceil(low.x / setup.size.x), std::ceil(low.y / setup.size.y)};
  const V2 laps{std::floor(high.x / setup.size.x) - first.x,
                std::floor(high.y / setup.size.y) - first.y};
  for (int row = 0; row <= laps.y && row < most_laps; ++row) {
    for (int column = 0; column <= laps.x && column < most_laps; ++column) {
      visit(V2{(first.x + column) * setup.size.x, (first.y + row) * setup.size.y});
    }
  }
}

}  // namespace invar2d::detail
