#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scenario/placement/footprint.hpp"
#include "scenario/placement/place_grid.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// What the members of populations keep clear of: listed bodies and solid tiles.
class Obstacles {
 public:
  explicit Obstacles(const Scenario& scenario);
  Obstacles(const Obstacles&) = delete;
  Obstacles& operator=(const Obstacles&) = delete;

  [[nodiscard]] bool empty() const { return bodies_.empty() && !tiles_; }
  [[nodiscard]] bool leave_room_for(const Footprint& member);

 private:
  [[nodiscard]] bool hits_tile(const Footprint& member) const;

  std::shared_ptr<const TileMap> tiles_;
  std::optional<Spot> torus_;
  std::vector<Footprint> bodies_;
  PlaceGrid grid_;
  std::vector<PlaceGrid::Near> near_;
};

}  // namespace invar2d::harness
