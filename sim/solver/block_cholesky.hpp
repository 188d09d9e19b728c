#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/block_update.hpp"

namespace invar2d::detail {

/// A sparse symmetric matrix with a 3×3 block for each node and each edge of a graph, and its
/// L·D·Lᵀ factors in the same place. Nodes are eliminated by minimum degree, so a chain or a tree
/// takes linear time. A net is dissected first, and takes n^1.5.
///
/// The order decides the rounding, which is why it is not left to a library: the bits of a result
/// must not depend on which version of one is installed.
class BlockCholesky {
 public:
  using Vector = std::array<double, 3>;
  struct Edge {
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    bool operator==(const Edge&) const = default;
  };

  /// Edges may repeat. Costs next to nothing for the same graph as the last time.
  void analyse(std::size_t nodes, const std::vector<Edge>& edges);
  /// The products of blocks in one factoring.
  [[nodiscard]] std::size_t work() const { return work_; }

  /// Starts a matrix from a positive diagonal. What is added must be positive semidefinite.
  void reset(std::span<const Vector> diagonal);
  /// Adds weight·u·uᵀ to the block of a node.
  void add_to_node(std::uint32_t node, const Vector& u, double weight);
  /// Adds weight·u_a·u_bᵀ to the block in a's rows and b's columns, and its transpose.
  void add_to_edge(std::size_t edge, const Vector& u_a, const Vector& u_b, double weight);

  void factor(bool simd);
  void solve(std::span<Vector> right_side) const;

 private:
  struct Pivot {
    Vector least{};  ///< no true pivot is below the diagonal that the matrix started from
    Vector inverse{};
  };

  [[nodiscard]] std::uint64_t rank_of(std::uint32_t node) const;
  void eliminate();
  void join_neighbours(std::uint32_t node);
  /// `transposed_` starts at the block `origin`.
  void factor_column(std::uint32_t column, std::uint32_t origin);

  std::vector<Edge> edges_;
  std::vector<std::uint32_t> order_;  ///< the node of each column
  std::vector<std::uint32_t> column_of_;
  std::vector<std::uint32_t> starts_;  ///< of each column among `rows_` and `blocks_`
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> block_of_edge_;
  std::vector<Pivot> pivots_;
  std::vector<PaddedBlock> diagonal_;  ///< a node's own block: its lower triangle, then the factors
  std::vector<PaddedBlock> blocks_;
  std::size_t work_ = 0;

  // Scratch space
  std::vector<std::vector<std::uint32_t>> neighbours_;
  std::vector<std::uint8_t> stages_;
  std::vector<std::uint32_t> merged_;
  std::vector<std::uint64_t> queue_;
  std::vector<PaddedBlock> transposed_;
};

}  // namespace invar2d::detail
