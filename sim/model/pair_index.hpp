#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/bodies.hpp"

namespace invar2d::detail {

/// The keys from `low` to `high`, for tables that are sorted by key.
struct KeyRange {
  std::uint64_t low = ~std::uint64_t{0};
  std::uint64_t high = 0;

  static constexpr KeyRange all() { return {0, ~std::uint64_t{0}}; }

  template <class Pair>
  void take_in(const std::vector<Pair>& table) {
    if (!table.empty()) {
      *this = {std::min(low, table.front().key()), std::max(high, table.back().key())};
    }
  }
  template <class Pair>
  [[nodiscard]] std::span<const Pair> part_of(const std::vector<Pair>& table) const {
    const auto first = std::ranges::lower_bound(table, low, {}, &Pair::key);
    return {first, std::ranges::upper_bound(first, table.end(), high, {}, &Pair::key)};
  }
};

/// Finds a body's entries in a table of pairs. It is made when first asked after a step, so a step
/// that no operation follows does not pay for it. Entries that are `gone` keep their place.
class PairIndex {
 public:
  /// The table was replaced.
  void invalidate() { valid_ = false; }

  template <class Table, class Visit>
  void for_each(Table& table, std::uint32_t body, const Visit& visit) {
    if (!valid_) {
      build(table);
    }
    for (std::uint32_t end = body < first_.size() ? first_[body] : none; end != none;
         end = next_[end]) {
      if (table[end / 2].gone == 0) {
        visit(table[end / 2]);
      }
    }
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  template <class Pair>
  void build(const std::vector<Pair>& table) {
    first_.clear();
    next_.resize(2 * table.size());
    for (auto end = static_cast<std::uint32_t>(next_.size()); end-- > 0;) {
      const Pair& pair = table[end / 2];
      const std::uint32_t body = end % 2 == 0 ? pair.a : pair.b;
      if (pair.gone != 0) {
        continue;
      }
      if (body >= first_.size()) {
        first_.resize(body + 1, none);
      }
      next_[end] = first_[body];
      first_[body] = end;
    }
    valid_ = true;
  }

  // Entry k has the ends 2k and 2k + 1.
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
  bool valid_ = false;
};

}  // namespace invar2d::detail
