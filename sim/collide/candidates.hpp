#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/circles.hpp"
#include "collide/scene.hpp"

namespace invar2d::detail {

/// Finds the pairs that are worth the exact test.
class Candidates {
 public:
  /// The keys of at least the pairs that come nearer than that share of their thickness within the
  /// time `lead`: sorted, each once. The neighbour lists must cover that time.
  std::vector<std::uint64_t>& find(const Scene& scene, double margin_share, double lead,
                                   const Tasks& tasks, Counters& counters);
  /// The same in any order, and with repeats. It may leave out a pair of which both are `calm`.
  std::vector<std::uint64_t>& gather(const Scene& scene, double margin_share, double lead,
                                     const Tasks& tasks, Counters& counters,
                                     std::span<const std::uint32_t> calm = {});

 private:
  void add_all_pairs(const Scene& scene, const Tasks& tasks, Counters& counters);
  void add_neighbours(const Scene& scene, double growth, double lead, const Tasks& tasks,
                      Counters& counters);
  template <class Reach>
  void add_walls(const Scene& scene, const Reach& reach_of);
  void add_surroundings(const Scene& scene, double growth, double lead);
  void spread_keys(std::uint32_t slots);
  void sort_keys(std::uint32_t slots);

  Circles circles_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> sorted_;
  std::vector<std::uint32_t> bucket_starts_;
  std::vector<std::vector<std::uint64_t>> chunk_keys_;
  std::vector<std::uint32_t> at_walls_;
  std::vector<std::uint32_t> everyone_;
  std::vector<IndexPair> row_;
};

}  // namespace invar2d::detail
