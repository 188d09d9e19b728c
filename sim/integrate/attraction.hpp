#pragma once

#include <cstddef>

#include "model/bodies.hpp"

namespace invar2d::detail {

/// For each body i from `begin` to `end`, sums over all others j in the order of their slots, with
/// s = √(r² + softening²). Bodies at one point with no softening do not pull each other.
struct AttractionJob {
  const Bodies* bodies = nullptr;
  double softening = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Σ mⱼ/s. With a field, Σ mⱼ/s², which bounds the magnitudes of the field's terms.
  double* sums = nullptr;
  /// Σ mⱼ (xⱼ − xᵢ)/s³, or null.
  double* field_x = nullptr;
  double* field_y = nullptr;
};

void sum_attraction(AttractionJob& job, bool simd);

}  // namespace invar2d::detail
