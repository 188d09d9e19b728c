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
  }

  [[nodiscard]] bool contains(std::uint32_t body) const {
    return body < parent_.size() && parent_[body] != absent;
  }
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<std::uint32_t>& members() const { return members_; }

  /// Adds the body if it is new.
  std::uint32_t root(std::uint32_t body) {
    if (parent_[body] == absent) {
      members_.push_back(body);
      parent_[body] = body;
    }
    while (parent_[body] != body) {
      body = parent_[body] = parent_[parent_[body]];
    }
    return body;
  }

  void unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t kept = root(a);
    parent_[root(b)] = kept;
  }

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> members_;
};

}  // namespace invar2d::detail
