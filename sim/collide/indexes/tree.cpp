#include <algorithm>
#include <array>
#include <bit>
#include <invar2d/settings.hpp>

#include "collide/indexes/indexes.hpp"
#include "collide/indexes/pair_search.hpp"

namespace invar2d::detail::indexes {
namespace {

struct TreeItem {
  std::array<float, 4> edges;  ///< as in `Box`
  std::uint32_t id;
};

struct TreeNode {
  Box bounds;
  Run places{};
  std::uint32_t children = 0;  ///< the first of two; 0 in a leaf

  [[nodiscard]] std::uint32_t size() const { return places.end - places.begin; }
};

/// The least and the greatest of each edge.
struct EdgeRanges {
  std::array<float, 4> least;
  std::array<float, 4> greatest;
};

EdgeRanges edge_ranges(std::span<const TreeItem> items) {
  EdgeRanges ranges{items[0].edges, items[0].edges};
  for (const TreeItem& item : items) {
#pragma GCC unroll 4
    for (std::size_t edge = 0; edge < 4; ++edge) {
      ranges.least[edge] = std::min(ranges.least[edge], item.edges[edge]);
      ranges.greatest[edge] = std::max(ranges.greatest[edge], item.edges[edge]);
    }
  }
  return ranges;
}

/// Parts the items in the middle of the edge that varies most, and returns the size of the first
/// part. Taking edges, not centres, parts large boxes from small ones as well as left from right.
std::size_t part_items(std::span<TreeItem> items, const EdgeRanges& ranges) {
  std::size_t edge = 0;
  double widest = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    const double range = double{ranges.greatest[k]} - ranges.least[k];
    edge = range > widest ? k : edge;
    widest = std::max(widest, range);
  }
  const double middle = ranges.least[edge] + widest / 2;
  std::size_t count = 0;
  for (TreeItem& item : items) {
    const bool first = item.edges[edge] < middle;
    std::swap(item, items[count]);
    count += static_cast<std::size_t>(first);
  }
  return count == 0 || count == items.size() ? items.size() / 2 : count;
}

/// A tree of bounding boxes, built from the top. Each level halves the range of one of four edges,
/// so its depth is bounded by the exponents of a float, however the boxes lie.
class TreeIndex final : public BoxIndex {
 public:
  void build(std::span<const Box> boxes, const Tasks& tasks) override {
    kernels_ = &kernels_for(tasks.simd);
    items_.resize(boxes.size());
    for (std::uint32_t k = 0; k < boxes.size(); ++k) {
      items_[k] = {{boxes[k].low_x, boxes[k].low_y, boxes[k].high_x, boxes[k].high_y}, k};
    }
    columns_.resize(boxes.size());
    nodes_.clear();
    if (!boxes.empty()) {
      nodes_.reserve(std::bit_ceil(2 * boxes.size()));
      nodes_.push_back({.places = {0, columns_.size}});
      grow(0);
    }
  }

  std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) override {
    jobs_.clear();
    std::uint64_t compared = 0;
    if (!nodes_.empty()) {
      compared = descend(0, 0, job_size, [&](IndexPair nodes) { jobs_.push_back(nodes); });
    }
    const auto search = [&](Run jobs, std::vector<IndexPair>& out) {
      ProbeQueue queue(*kernels_, columns_, out);
      std::uint64_t count = 0;
      for (std::uint32_t k = jobs.begin; k < jobs.end; ++k) {
        const std::uint64_t between_nodes = descend(
            jobs_[k].a, jobs_[k].b, leaf_size, [&](IndexPair at) { count += probe(at, queue); });
        count += between_nodes;
      }
      return count + queue.finish();
    };
    return compared + search_.run(jobs_.size(), 16, pairs, tasks, search);
  }

  std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const override {
    return nodes_.empty() ? 0 : query_below(nodes_[0], box, found);
  }

  [[nodiscard]] BroadPhase kind() const override { return BroadPhase::tree; }

 private:
  static constexpr std::uint32_t leaf_size = 16;
  static constexpr std::uint32_t job_size = 1024;

  void grow(std::uint32_t node) {
    const Run places = nodes_[node].places;
    const std::span items = std::span(items_).subspan(places.begin, nodes_[node].size());
    const EdgeRanges ranges = edge_ranges(items);
    nodes_[node].bounds = {ranges.least[0], ranges.least[1], ranges.greatest[2],
                           ranges.greatest[3]};
    if (items.size() <= leaf_size) {
      for (std::size_t k = 0; k < items.size(); ++k) {
        const auto& [edges, id] = items[k];
        columns_.set(places.begin + k, {edges[0], edges[1], edges[2], edges[3]}, id);
      }
      return;
    }
    const auto middle = static_cast<std::uint32_t>(places.begin + part_items(items, ranges));
    const auto children = static_cast<std::uint32_t>(nodes_.size());
    nodes_[node].children = children;
    nodes_.push_back({.places = {places.begin, middle}});
    nodes_.push_back({.places = {middle, places.end}});
    grow(children);
    grow(children + 1);
  }

  /// Visits the overlapping pairs of nodes of at most `size` boxes, below the nodes `a` and `b`,
  /// which overlap or are the same. Returns the number of comparisons.
  template <class Visit>
  std::uint64_t descend(std::uint32_t a, std::uint32_t b, std::uint32_t size,
                        const Visit& visit) const {
    if (nodes_[a].size() < nodes_[b].size()) {
      std::swap(a, b);
    }
    if (nodes_[a].size() <= size) {
      visit(IndexPair{a, b});
      return 0;
    }
    const auto across = [&](std::uint32_t one, std::uint32_t other) -> std::uint64_t {
      const bool near = overlap(nodes_[one].bounds, nodes_[other].bounds);
      return 1 + (near ? descend(one, other, size, visit) : 0);
    };
    const std::uint32_t left = nodes_[a].children;
    const std::uint32_t right = left + 1;
    std::uint64_t compared = 0;
    if (a == b) {
      compared += descend(left, left, size, visit);
      compared += descend(right, right, size, visit);
      compared += across(left, right);
    } else {
      compared += across(left, b);
      compared += across(right, b);
    }
    return compared;
  }

  /// Queues the probes of two leaves, and returns the comparisons that choosing them took.
  std::uint64_t probe(IndexPair leaves, ProbeQueue& queue) const {
    const Run places = nodes_[leaves.b].places;
    if (leaves.a == leaves.b) {
      for (std::uint32_t place = places.begin; place + 1 < places.end; ++place) {
        queue.add({place, {place + 1, places.end}});
      }
      return 0;
    }
    const TreeNode other = nodes_[leaves.a];
    for (std::uint32_t place = places.begin; place < places.end; ++place) {
      // `overlap` without its branches, which would go either way here.
      const Box box = columns_.box(place);
      const float gap_x =
          std::max(box.low_x - other.bounds.high_x, other.bounds.low_x - box.high_x);
      const float gap_y =
          std::max(box.low_y - other.bounds.high_y, other.bounds.low_y - box.high_y);
      queue.add({place, other.places}, std::max(gap_x, gap_y) <= 0);
    }
    return places.end - places.begin;
  }

  std::uint64_t query_below(const TreeNode& node, const Box& box,
                            std::vector<std::uint32_t>& found) const {
    if (!overlap(node.bounds, box)) {
      return 1;
    }
    if (node.children == 0) {
      return 1 + kernels_->collect(columns_, box, {&node.places, 1}, found);
    }
    const std::uint64_t compared = 1 + query_below(nodes_[node.children], box, found);
    return compared + query_below(nodes_[node.children + 1], box, found);
  }

  const Kernels* kernels_ = &kernels_for(false);
  std::vector<TreeItem> items_;
  std::vector<TreeNode> nodes_;
  std::vector<IndexPair> jobs_;
  Columns columns_;
  PairSearch search_;
};

}  // namespace

std::unique_ptr<BoxIndex> make_tree() { return std::make_unique<TreeIndex>(); }

}  // namespace invar2d::detail::indexes
