#pragma once

#include <cstdint>
#include <vector>

#include "model/bodies.hpp"

namespace invar2d::detail {

/// A force at the centroid, and a torque.
struct Wrench {
  V2 force;
  double torque = 0;

  bool operator==(const Wrench&) const = default;
};

/// What the user applies to one body. Most bodies have no entry.
struct AppliedForce {
  std::uint32_t body = 0;
  Wrench lasting;
  Wrench next;      ///< in the next step alone
  Wrench previous;  ///< the total of the last step: only a change wakes the body

  [[nodiscard]] Wrench total() const {
    return {lasting.force + next.force, lasting.torque + next.torque};
  }
};

/// Null if the body has none, or is not dynamic: its entry then waits until it is.
inline const AppliedForce* find_force(const Bodies& bodies, const std::vector<AppliedForce>& forces,
                                      std::uint32_t body) {
  return forces.empty() || bodies.force_entry[body] == 0 || !bodies.is_dynamic(body)
             ? nullptr
             : &forces[bodies.force_entry[body] - 1];
}

/// Makes the entry if there is none.
inline AppliedForce& edit_force(Bodies& bodies, std::vector<AppliedForce>& forces,
                                std::uint32_t body) {
  if (bodies.force_entry[body] == 0) {
    forces.push_back({body});
    bodies.force_entry[body] = static_cast<std::uint32_t>(forces.size());
  }
  return forces[bodies.force_entry[body] - 1];
}

inline void erase_force(Bodies& bodies, std::vector<AppliedForce>& forces, std::uint32_t body) {
  if (const std::uint32_t entry = bodies.force_entry[body]) {
    forces[entry - 1] = forces.back();
    bodies.force_entry[forces.back().body] = entry;
    bodies.force_entry[body] = 0;
    forces.pop_back();
  }
}

}  // namespace invar2d::detail
