#include "solver/block_cholesky.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "model/bodies.hpp"
#include "solver/dissection.hpp"

namespace invar2d::detail {
namespace {

using BlockVector = BlockCholesky::Vector;

constexpr std::uint32_t not_eliminated = ~std::uint32_t{0};

double inner(const BlockRow& u, const BlockVector& v) {
  return (u[0] * v[0] + u[1] * v[1]) + u[2] * v[2];
}

BlockVector times(const BlockVector& u, const BlockVector& v) {
  return {u[0] * v[0], u[1] * v[1], u[2] * v[2]};
}

template <class To, class From>
void add_scaled(To& to, double scale, const From& u) {
  to[0] += scale * u[0];
  to[1] += scale * u[1];
  to[2] += scale * u[2];
}

void add_outer(PaddedBlock& to, const BlockVector& u, const BlockVector& v, double weight) {
  add_scaled(to[0], weight * u[0], v);
  add_scaled(to[1], weight * u[1], v);
  add_scaled(to[2], weight * u[2], v);
}

/// L⁻¹·u and L⁻ᵀ·u, for the unit lower triangle of a block.
template <class Row>
BlockVector forward(const PaddedBlock& lower, const Row& u) {
  const double second = u[1] - lower[1][0] * u[0];
  return {u[0], second, (u[2] - lower[2][0] * u[0]) - lower[2][1] * second};
}
BlockVector backward(const PaddedBlock& lower, const BlockVector& u) {
  const double second = u[1] - lower[2][1] * u[2];
  return {(u[0] - lower[2][0] * u[2]) - lower[1][0] * second, second, u[2]};
}

}  // namespace

/// Nodes are eliminated by stage, then by degree, then by number.
std::uint64_t BlockCholesky::rank_of(std::uint32_t node) const {
  constexpr std::size_t most_degree = (1U << 24U) - 1;
  const auto degree = static_cast<std::uint32_t>(std::min(neighbours_[node].size(), most_degree));
  return pair_key(std::uint32_t{stages_[node]} << 24U | degree, node);
}

/// Eliminating a node makes a clique of its neighbours.
void BlockCholesky::join_neighbours(std::uint32_t node) {
  const std::vector<std::uint32_t>& own = neighbours_[node];
  for (const std::uint32_t other : own) {
    std::vector<std::uint32_t>& theirs = neighbours_[other];
    merged_.clear();
    std::set_union(own.begin(), own.end(), theirs.begin(), theirs.end(),
                   std::back_inserter(merged_));
    std::erase_if(merged_, [&](std::uint32_t each) { return each == node || each == other; });
    theirs = merged_;
    queue_.push_back(rank_of(other));
    std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
  }
}

void BlockCholesky::eliminate() {
  queue_.clear();
  for (std::uint32_t node = 0; node < column_of_.size(); ++node) {
    std::vector<std::uint32_t>& own = neighbours_[node];
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  dissect(std::span(neighbours_).first(column_of_.size()), stages_);
  for (std::uint32_t node = 0; node < column_of_.size(); ++node) {
    queue_.push_back(rank_of(node));
  }
  std::make_heap(queue_.begin(), queue_.end(), std::greater<>());
  while (!queue_.empty()) {
    std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
    const std::uint64_t rank = queue_.back();
    const std::uint32_t node = second_of(rank);
    queue_.pop_back();
    if (column_of_[node] == not_eliminated && rank == rank_of(node)) {
      column_of_[node] = static_cast<std::uint32_t>(order_.size());
      order_.push_back(node);
      join_neighbours(node);
    }
  }
}

void BlockCholesky::analyse(std::size_t nodes, const std::vector<Edge>& edges) {
  if (nodes == pivots_.size() && edges == edges_) {
    return;
  }
  pivots_.clear();  // until the analysis is whole, should memory run out
  edges_ = edges;
  neighbours_.resize(std::max(neighbours_.size(), nodes));
  for (std::size_t node = 0; node < nodes; ++node) {
    neighbours_[node].clear();
  }
  for (const Edge& edge : edges) {
    neighbours_[edge.a].push_back(edge.b);
    neighbours_[edge.b].push_back(edge.a);
  }
  order_.clear();
  column_of_.assign(nodes, not_eliminated);
  eliminate();

  starts_.assign(1, 0);
  rows_.clear();
  work_ = 0;
  for (const std::uint32_t node : order_) {
    for (const std::uint32_t other : neighbours_[node]) {
      rows_.push_back(column_of_[other]);
    }
    std::sort(rows_.begin() + starts_.back(), rows_.end());
    starts_.push_back(static_cast<std::uint32_t>(rows_.size()));
    work_ += (neighbours_[node].size() + 1) * (neighbours_[node].size() + 2) / 2;
  }
  block_of_edge_.clear();
  for (const Edge& edge : edges) {
    const auto [column, row] = std::minmax(column_of_[edge.a], column_of_[edge.b]);
    const auto found =
        std::lower_bound(rows_.begin() + starts_[column], rows_.begin() + starts_[column + 1], row);
    block_of_edge_.push_back(static_cast<std::uint32_t>(found - rows_.begin()));
  }
  pivots_.resize(nodes);
}

void BlockCholesky::reset(std::span<const Vector> diagonal) {
  blocks_.assign(rows_.size(), {});
  diagonal_.resize(order_.size());
  for (std::size_t column = 0; column < order_.size(); ++column) {
    const Vector& own = diagonal[order_[column]];
    diagonal_[column] = {{{{own[0], 0, 0}, {0, own[1], 0}, {0, 0, own[2]}}}};
    pivots_[column].least = own;
  }
}

void BlockCholesky::add_to_node(std::uint32_t node, const Vector& u, double weight) {
  add_outer(diagonal_[column_of_[node]], u, u, weight);
}

void BlockCholesky::add_to_edge(std::size_t edge, const Vector& u_a, const Vector& u_b,
                                double weight) {
  const bool a_is_row = column_of_[edges_[edge].a] > column_of_[edges_[edge].b];
  add_outer(blocks_[block_of_edge_[edge]], a_is_row ? u_a : u_b, a_is_row ? u_b : u_a, weight);
}

/// Substitution throughout: the inverse of a stiff block would lose the square of its condition.
void BlockCholesky::factor_column(std::uint32_t column, std::uint32_t origin) {
  Pivot& pivot = pivots_[column];
  PaddedBlock& own = diagonal_[column];
  const double across = own[1][0];
  const double down = own[2][0];
  pivot.inverse[0] = 1 / std::max(own[0][0], pivot.least[0]);
  own[1][0] = across * pivot.inverse[0];
  own[2][0] = down * pivot.inverse[0];
  pivot.inverse[1] = 1 / std::max(own[1][1] - own[1][0] * across, pivot.least[1]);
  const double corner = own[2][1] - own[2][0] * across;
  own[2][1] = corner * pivot.inverse[1];
  pivot.inverse[2] =
      1 / std::max((own[2][2] - own[2][0] * down) - own[2][1] * corner, pivot.least[2]);

  const std::uint32_t first = starts_[column];
  const std::uint32_t end = starts_[column + 1];
  transposed_.resize(std::max<std::size_t>(transposed_.size(), end - origin));
  for (std::uint32_t k = first; k < end; ++k) {
    for (std::size_t row = 0; row < 3; ++row) {
      const Vector unscaled = forward(own, blocks_[k][row]);
#pragma GCC unroll 3
      for (std::size_t place = 0; place < 3; ++place) {
        transposed_[k - origin][place][row] = unscaled[place];
        blocks_[k][row][place] = unscaled[place] * pivot.inverse[place];
      }
    }
  }
}

void BlockCholesky::factor(bool simd) {
  const auto size_of = [&](std::uint32_t column) { return starts_[column + 1] - starts_[column]; };
  for (std::uint32_t first = 0, column = 0; column < order_.size(); ++column) {
    factor_column(column, starts_[first]);
    const bool goes_on = size_of(column) > 0 && rows_[starts_[column]] == column + 1 &&
                         size_of(column) == size_of(column + 1) + 1 &&
                         column + 1 - first < BlockUpdateJob::most_columns;
    BlockUpdateJob job{first,        column + 1,         goes_on,          starts_.data(),
                       rows_.data(), transposed_.data(), diagonal_.data(), blocks_.data()};
    update_blocks(job, simd);
    first = goes_on ? first : column + 1;
  }
}

void BlockCholesky::solve(std::span<Vector> right_side) const {
  for (std::size_t column = 0; column < order_.size(); ++column) {
    const Vector own = forward(diagonal_[column], right_side[order_[column]]);
    for (std::uint32_t k = starts_[column]; k < starts_[column + 1]; ++k) {
      const PaddedBlock& block = blocks_[k];
      add_scaled(right_side[order_[rows_[k]]], -1,
                 Vector{inner(block[0], own), inner(block[1], own), inner(block[2], own)});
    }
    right_side[order_[column]] = times(own, pivots_[column].inverse);
  }
  for (std::size_t column = order_.size(); column-- > 0;) {
    Vector own = right_side[order_[column]];
    for (std::uint32_t k = starts_[column]; k < starts_[column + 1]; ++k) {
      const Vector& known = right_side[order_[rows_[k]]];
      add_scaled(own, -known[0], blocks_[k][0]);
      add_scaled(own, -known[1], blocks_[k][1]);
      add_scaled(own, -known[2], blocks_[k][2]);
    }
    right_side[order_[column]] = backward(diagonal_[column], own);
  }
}

}  // namespace invar2d::detail
