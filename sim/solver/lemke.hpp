#pragma once

#include <cstddef>
#include <vector>

namespace invar2d::detail {

/// Lemke's pivoting, for the linear complementarity problem
///
///     w = q + M·z,    w ≥ 0,    z ≥ 0,    w·z = 0.
///
/// One more unknown, added to every w, makes z = 0 a solution. Pivots then follow the solutions
/// until that unknown is zero. The entries of M should be near 1 in size.
class Lemke {
 public:
  /// With q and M all zero.
  void reset(std::size_t size, bool simd);
  double& q(std::size_t row) { return at(row, size_ + 1); }
  double& m(std::size_t row, std::size_t column) { return at(row, column); }

  /// Rounding can end the path on a ray, mostly a hair from the solution. So `z` is wherever it
  /// ended, or stood after that many pivots, and the caller must judge it.
  void solve(std::size_t most_pivots);
  [[nodiscard]] double z(std::size_t index) const { return solution_[index]; }

 private:
  double& at(std::size_t row, std::size_t column) { return tableau_[row * width_ + column]; }
  std::size_t blocking_row(std::size_t column);
  void exchange(std::size_t row, std::size_t column);

  std::size_t size_ = 0;
  std::size_t width_ = 0;  ///< M, the added unknown, q, and zeros to fill a vector
  bool simd_ = false;
  std::vector<double> tableau_;
  // Unknowns are numbered: each z, the added one, and each w.
  std::vector<std::size_t> of_row_;
  std::vector<std::size_t> of_column_;
  std::vector<double> solution_;
};

}  // namespace invar2d::detail
