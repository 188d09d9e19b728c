#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace invar2d::detail {

/// A symmetric positive semidefinite matrix that stores each row from its first nonzero column to
/// the diagonal, and its L·D·Lᵀ factors in the same place. A chain's matrix is a narrow band, so
/// it is solved exactly in linear time. Unlike Eigen's sparse solvers it never allocates after
/// `add_row`, and puts up with redundant rows.
class Skyline {
 public:
  void add_row(std::size_t first_column);
  [[nodiscard]] std::size_t first_column(std::size_t row) const { return rows_[row].first; }
  double& at(std::size_t row, std::size_t column) { return values_[rows_[row].offset + column]; }

  /// A row that the ones before it already imply, or that is all zero, gets a zero in any solution.
  void factor();
  void solve(std::span<double> right_side) const;

 private:
  struct Row {
    std::size_t first = 0;
    std::size_t offset = 0;  ///< where column 0 would be, modulo 2⁶⁴
    double inverse_pivot = 0;
  };
  std::vector<Row> rows_;
  std::vector<double> values_;
};

}  // namespace invar2d::detail
