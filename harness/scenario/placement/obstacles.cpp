#include "scenario/placement/obstacles.hpp"

#include <algorithm>

namespace invar2d::harness {
namespace {

/// Sensors take no room.
std::vector<Footprint> obstacle_footprints(const Scenario& scenario) {
  std::vector<Footprint> obstacles;
  for (const ListedBody& body : scenario.bodies) {
    if (!body.def.sensor) {
      obstacles.push_back(
          {body.def.shape, {body.def.position.x(), body.def.position.y()}, body.def.angle});
    }
  }
  return obstacles;
}

}  // namespace

Obstacles::Obstacles(const Scenario& scenario)
    : tiles_(scenario.world.tiles),
      torus_(torus_of(scenario.world)),
      bodies_(obstacle_footprints(scenario)),
      grid_(bodies_, torus_) {
  for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
    grid_.add(index);
  }
}

bool Obstacles::hits_tile(const Footprint& member) const {
  const TileMap& tiles = *tiles_;
  if (!torus_) {
    return covers_solid_tile(member, member.centre, tiles);
  }
  // Each part of a member that lies across a seam meets the tiles on its own side.
  const Extent own = extent_of(member);
  for (const double x : {own.low.x, own.high.x}) {
    for (const double y : {own.low.y, own.high.y}) {
      const Spot image{wrapped_coordinate(member.centre.x + x, torus_->x) - x,
                       wrapped_coordinate(member.centre.y + y, torus_->y) - y};
      if (covers_solid_tile(member, image, tiles)) {
        return true;
      }
    }
  }
  return false;
}

bool Obstacles::leave_room_for(const Footprint& member) {
  grid_.find(member.centre, member.shape.radius(), near_);
  return std::none_of(near_.begin(), near_.end(),
                      [&](const PlaceGrid::Near& near) {
                        return footprints_overlap(member, bodies_[near.index], near.offset);
                      }) &&
         !(tiles_ && hits_tile(member));
}

}  // namespace invar2d::harness
