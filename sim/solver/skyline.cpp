#include "solver/skyline.hpp"

#include <algorithm>

namespace invar2d::detail {

void Skyline::add_row(std::size_t first_column) {
  rows_.push_back({first_column, values_.size() - first_column, 0});
  values_.resize(values_.size() + rows_.size() - first_column);
}

void Skyline::factor() {
  constexpr double redundant = 1e-12;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::size_t first = rows_[row].first;
    for (std::size_t column = first; column < row; ++column) {
      double value = at(row, column);
      for (std::size_t k = std::max(first, rows_[column].first); k < column; ++k) {
        value -= at(row, k) * at(column, k);
      }
      at(row, column) = value;
    }
    double pivot = at(row, row);
    for (std::size_t column = first; column < row; ++column) {
      const double factor = at(row, column) * rows_[column].inverse_pivot;
      pivot -= factor * at(row, column);
      at(row, column) = factor;
    }
    rows_[row].inverse_pivot = pivot > redundant * at(row, row) && pivot > 0 ? 1 / pivot : 0;
  }
}

void Skyline::solve(std::span<double> right_side) const {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t column = rows_[row].first; column < row; ++column) {
      right_side[row] -= values_[rows_[row].offset + column] * right_side[column];
    }
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    right_side[row] *= rows_[row].inverse_pivot;
  }
  for (std::size_t row = rows_.size(); row-- > 0;) {
    for (std::size_t column = rows_[row].first; column < row; ++column) {
      right_side[column] -= values_[rows_[row].offset + column] * right_side[row];
    }
  }
}

}  // namespace invar2d::detail
