#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "audit/track.hpp"
#include "laws/box.hpp"
#include "model/disjoint_sets.hpp"

namespace invar2d::harness {

/// A bounding-volume tree of discs. It lists no pairs, so its time stays near-linear even where
/// every disc overlaps every other.
class DiscTree {
 public:
  struct Disc {
    V2 centre;
    double radius = 0;
    std::uint32_t owner = 0;
    double speed = 0;
    std::size_t place = 0;  ///< in the order in which they were added
  };

  void clear() { added_.clear(); }
  /// On a torus, whose size is `period`, with its images across the seams.
  void add(Disc disc, V2 period);
  /// The last tree's shape serves again while it stays tight.
  void build();

  [[nodiscard]] const std::vector<Disc>& discs() const { return discs_; }
  /// Unites the owners of discs that overlap.
  void unite_overlapping(detail::DisjointSets& sets);
  /// The fastest of the discs that overlap this one, or null.
  [[nodiscard]] const Disc* fastest_over(const Disc& disc,
                                         std::optional<std::uint32_t> except_owner = {}) const;

 private:
  /// Its first child is the next node.
  struct Node {
    detail::laws::Box box;
    double speed = 0;
    double span_as_built = 0;  ///< a leaf's width and height
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t second = 0;  ///< 0 in a leaf
    bool is_one_set = false;
  };

  std::uint32_t build_node(std::uint32_t begin, std::uint32_t end, const detail::laws::Box& cell);
  /// False if a leaf has grown loose since it was built.
  bool fit_boxes();
  void unite_within(std::uint32_t index, detail::DisjointSets& sets);
  void unite_between(std::uint32_t one, std::uint32_t other, detail::DisjointSets& sets);
  void unite_with(const Disc& disc, std::uint32_t begin, std::uint32_t end,
                  detail::DisjointSets& sets) const;
  void search(std::uint32_t index, const Disc& disc, std::optional<std::uint32_t> except_owner,
              const Disc*& fastest) const;

  std::vector<Disc> added_;
  std::vector<Disc> discs_;
  std::vector<Node> nodes_;
};

}  // namespace invar2d::harness
