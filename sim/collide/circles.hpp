#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/box_index.hpp"
#include "model/bodies.hpp"

namespace invar2d::detail {

/// The bodies' bounding circles in single precision, rounded outward: a quick test that lets
/// through every pair that touches, and few others.
class Circles {
 public:
  /// The floats of a circle: x, y, radius, and 1 if it is calm.
  static constexpr std::size_t stride = 4;

  /// `period` is the size of a torus, or zero. Each radius is multiplied by `growth`, and each
  /// circle covers its body's way in the time `lead`.
  void place(const Bodies& bodies, V2 origin, V2 period, double growth, double lead,
             const Tasks& tasks);
  /// Two that are calm count as apart, until the circles are placed again.
  void calm(std::uint32_t body) { circles_[stride * body + 3] = 1; }
  /// Appends the keys of the pairs whose circles meet.
  void filter(const Bodies& bodies, std::span<const IndexPair> pairs, bool simd,
              std::vector<std::uint64_t>& keys) const;

 private:
  std::vector<float> circles_;
  V2 period_;
};

}  // namespace invar2d::detail
