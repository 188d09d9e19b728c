#pragma once

#include <cstdint>
#include <vector>

namespace invar2d::detail {

class Mechanism;

/// Bodies that take their substeps together: a group, or all the rest of the world.
struct Scope {
  /// Of a group, oldest first. The world's are all that are not `status::idle`.
  std::vector<std::uint32_t> bodies;
  std::vector<Mechanism*> mechanisms;  ///< those that are awake
  std::vector<std::uint32_t> springs;  ///< of these
  bool leaves_some_out = false;        ///< it is the world, and there are groups

  [[nodiscard]] bool is_world() const { return bodies.empty(); }
  void clear() {
    bodies.clear();
    mechanisms.clear();
    springs.clear();
  }
  void add(Mechanism& mechanism, const std::vector<std::uint32_t>& its_springs) {
    mechanisms.push_back(&mechanism);
    springs.insert(springs.end(), its_springs.begin(), its_springs.end());
  }
};

}  // namespace invar2d::detail
