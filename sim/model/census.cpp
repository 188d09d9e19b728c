#include "model/census.hpp"

#include <algorithm>
#include <limits>

namespace invar2d::detail {

void take_census(const Setup& setup, const Bodies& bodies, const std::vector<Joint>& joints,
                 Census& census) {
  census.bodies = census.dynamic_bodies = census.fixed_bodies = 0;
  census.polygons = false;
  census.thinnest = setup.tiles ? bodies.thickness[tiles_slot] : std::numeric_limits<double>::max();
  census.damped.clear();
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (!bodies.has(body, flag::alive)) {
      continue;
    }
    ++census.bodies;
    census.dynamic_bodies += bodies.is_dynamic(body) ? 1 : 0;
    census.fixed_bodies += bodies.has(body, flag::moves) ? 0 : 1;
    census.polygons = census.polygons || bodies.has(body, flag::polygon);
    census.thinnest = std::min(census.thinnest, bodies.thickness[body]);
    if (bodies.has(body, flag::damped)) {
      census.damped.push_back(body);
    }
  }

  census.springs.clear();
  census.jointed.clear();
  for (std::uint32_t slot = 0; slot < joints.size(); ++slot) {
    const Joint& joint = joints[slot];
    if (joint.is_spring()) {
      census.springs.push_back(slot);
    }
    if (joint.alive != 0 && joint.b != walls_slot) {
      census.jointed.push_back(ordered_key(bodies, joint.a, joint.b));
    }
  }
  std::sort(census.jointed.begin(), census.jointed.end());
}

}  // namespace invar2d::detail
