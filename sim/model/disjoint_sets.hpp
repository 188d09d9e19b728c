#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace invar2d::detail {

/// Union–find over the slots of bodies, or the links of a mechanism. It costs only those that are
/// added.
class DisjointSets {
 public:
  void clear(std::size_t slots) {
    for (const std::uint32_t body : members_) {
      parent_[body] = absent;
    }
    members_.clear();
    parent_.resize(std::max(parent_.size(), slots), absent);
    rank_.resize(parent_.size());
  }

  [[nodiscard]] bool contains(std::uint32_t body) const {
    return body < parent_.size() && parent_[body] != absent;
  }
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<std::uint32_t>& members() const { return members_; }

  /// Adds the body if it is new.
  std::uint32_t root(std::uint32_t body) {
    if (parent_[body] == absent) {
      rank_[body] = static_cast<std::uint32_t>(members_.size());
      members_.push_back(body);
      parent_[body] = body;
    }
    while (parent_[body] != body) {
      body = parent_[body] = parent_[parent_[body]];
    }
    return body;
  }

  /// The root is the member that was added first, so that a large set keeps its own.
  void unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t of_a = root(a);
    const std::uint32_t of_b = root(b);
    parent_[of_a] = parent_[of_b] = rank_[of_a] < rank_[of_b] ? of_a : of_b;
  }

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> rank_;  ///< among `members_`
  std::vector<std::uint32_t> members_;
};

}  // namespace invar2d::detail
