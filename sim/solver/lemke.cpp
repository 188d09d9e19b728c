#include "solver/lemke.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "math/lanes.hpp"
#include "solver/elimination.hpp"

namespace invar2d::detail {

void Lemke::reset(std::size_t size, bool simd) {
  size_ = size;
  width_ = (size + 1 + group_lanes) / group_lanes * group_lanes;
  simd_ = simd;
  tableau_.assign(size * width_, 0);
  solution_.assign(size, 0);
  of_row_.resize(size);
  of_column_.resize(size + 1);
  std::iota(of_row_.begin(), of_row_.end(), size + 1);
  std::iota(of_column_.begin(), of_column_.end(), 0);
}

/// The first that falls to zero as a column's unknown grows, or `size_`.
std::size_t Lemke::blocking_row(std::size_t column) {
  constexpr double rounding = 1e-13;
  double largest = 0;
  for (std::size_t row = 0; row < size_; ++row) {
    largest = std::max(largest, std::abs(at(row, column)));
  }
  std::size_t first = size_;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t row = 0; row < size_; ++row) {
    if (const double fall = -at(row, column); fall > rounding * largest) {
      const double room = std::max(q(row), 0.0) / fall;
      if (room < least || (room == least && fall > -at(first, column))) {
        least = room;
        first = row;
      }
    }
  }
  return first;
}

void Lemke::exchange(std::size_t row, std::size_t column) {
  double* const own = &at(row, 0);
  const double factor = -1 / std::exchange(own[column], -1);
  for (std::size_t k = 0; k < size_ + 2; ++k) {
    own[k] *= factor;
  }
  EliminationJob job{tableau_.data(), size_, width_, row, column};
  eliminate_column(job, simd_);
  std::swap(of_row_[row], of_column_[column]);
}

void Lemke::solve(std::size_t most_pivots) {
  std::size_t row = 0;
  for (std::size_t k = 0; k < size_; ++k) {
    // Unequal shares keep the rows of a symmetric scene from blocking at once.
    at(k, size_) = 1 + static_cast<double>(k * 61 % 127) / 509;
    row = q(k) / at(k, size_) < q(row) / at(row, size_) ? k : row;
  }
  if (size_ == 0 || q(row) >= 0) {
    return;
  }
  // Many rows reach zero together with the added unknown, and rounding may put one of them first.
  const double negligible = -1e-10 * q(row);
  const std::size_t added_row = row;
  std::size_t column = size_;
  for (std::size_t pivots = 0; pivots < most_pivots && row < size_; ++pivots) {
    const std::size_t leaving = of_row_[row];
    exchange(row, column);
    if (leaving == size_ || q(added_row) < negligible) {
      break;
    }
    const std::size_t partner = leaving < size_ ? leaving + size_ + 1 : leaving - size_ - 1;
    column = static_cast<std::size_t>(std::ranges::find(of_column_, partner) - of_column_.begin());
    row = blocking_row(column);
  }
  for (std::size_t k = 0; k < size_; ++k) {
    if (of_row_[k] < size_) {
      solution_[of_row_[k]] = std::max(q(k), 0.0);
    }
  }
}

}  // namespace invar2d::detail
