#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "math/tasks.hpp"

namespace invar2d {
enum class BroadPhase : std::uint8_t;
}

namespace invar2d::detail {

/// Closed bounds in single precision, rounded outward. Finite, with low ≤ high.
struct Box {
  float low_x = 0;
  float low_y = 0;
  float high_x = 0;
  float high_y = 0;
};

inline bool overlap(const Box& a, const Box& b) {
  return a.low_x <= b.high_x && b.low_x <= a.high_x && a.low_y <= b.high_y && b.low_y <= a.high_y;
}

/// Two places in a list, in either order.
struct IndexPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

/// A broad phase: finds the boxes that overlap, on the plane. Each search returns how many pairs
/// of boxes it compared. That count and the order of the results are the same on every CPU and
/// for any `Tasks`. Nothing allocates once the index has held as many boxes.
class BoxIndex {
 public:
  BoxIndex() = default;
  BoxIndex(const BoxIndex&) = delete;
  BoxIndex& operator=(const BoxIndex&) = delete;
  BoxIndex(BoxIndex&&) = delete;
  BoxIndex& operator=(BoxIndex&&) = delete;
  virtual ~BoxIndex() = default;

  /// Keeps no reference to `boxes`.
  virtual void build(std::span<const Box> boxes, const Tasks& tasks) = 0;
  /// Replaces `pairs` with every overlapping pair, each once.
  virtual std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) = 0;
  /// Appends every box that overlaps `box`, each once.
  virtual std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const = 0;
  /// What it is; for `automatic`, what the last `build` chose.
  [[nodiscard]] virtual BroadPhase kind() const = 0;
};

std::unique_ptr<BoxIndex> make_box_index(BroadPhase kind);

}  // namespace invar2d::detail
