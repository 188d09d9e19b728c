#include "audit/disc_tree.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

constexpr std::uint32_t discs_in_a_leaf = 8;

detail::laws::Box box_of(const DiscTree::Disc& disc) {
  return detail::laws::Box::around(disc.centre, disc.radius);
}

bool overlap(const DiscTree::Disc& a, const DiscTree::Disc& b) {
  const V2 apart = a.centre - b.centre;
  return dot(apart, apart) <= (a.radius + b.radius) * (a.radius + b.radius);
}

}  // namespace

void DiscTree::add(Disc disc, V2 period) {
  if (period == V2{}) {
    added_.push_back(disc);
    return;
  }
  const V2 home{disc.centre.x - period.x * std::floor(disc.centre.x / period.x),
                disc.centre.y - period.y * std::floor(disc.centre.y / period.y)};
  const V2 reach{disc.radius, disc.radius};
  const V2 low = home - reach;
  const V2 high = home + reach;
  for (int row = high.y > period.y ? -1 : 0; row <= (low.y < 0 ? 1 : 0); ++row) {
    for (int column = high.x > period.x ? -1 : 0; column <= (low.x < 0 ? 1 : 0); ++column) {
      disc.centre = home + V2{column * period.x, row * period.y};
      added_.push_back(disc);
    }
  }
}

void DiscTree::build() {
  for (std::size_t k = 0; k < added_.size(); ++k) {
    added_[k].place = k;
  }
  if (added_.size() == discs_.size()) {
    for (Disc& disc : discs_) {
      disc = added_[disc.place];
    }
    if (fit_boxes()) {
      return;
    }
  }
  discs_ = added_;
  nodes_.clear();
  detail::laws::Box centres;
  for (const Disc& disc : discs_) {
    centres.add(disc.centre);
  }
  if (!discs_.empty()) {
    build_node(0, static_cast<std::uint32_t>(discs_.size()), centres);
  }
  fit_boxes();
}

/// `cell` holds the centres, and is cut across its longer side at their median.
std::uint32_t DiscTree::build_node(std::uint32_t begin, std::uint32_t end,
                                   const detail::laws::Box& cell) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.begin = begin, .end = end});
  if (end - begin > discs_in_a_leaf) {
    const V2 sides = cell.high - cell.low;
    double V2::*const axis = sides.x >= sides.y ? &V2::x : &V2::y;
    const std::uint32_t middle = begin + (end - begin) / 2;
    std::nth_element(
        discs_.begin() + begin, discs_.begin() + middle, discs_.begin() + end,
        [axis](const Disc& a, const Disc& b) { return a.centre.*axis < b.centre.*axis; });
    detail::laws::Box lower = cell;
    detail::laws::Box upper = cell;
    lower.high.*axis = upper.low.*axis = discs_[middle].centre.*axis;
    build_node(begin, middle, lower);
    const std::uint32_t second = build_node(middle, end, upper);
    nodes_[index].second = second;
  }
  return index;
}

bool DiscTree::fit_boxes() {
  constexpr double loosest = 2;
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    Node& node = nodes_[index];
    if (node.second != 0) {
      node.box = nodes_[index + 1].box;
      node.box.add(nodes_[node.second].box);
      node.speed = std::max(nodes_[index + 1].speed, nodes_[node.second].speed);
      continue;
    }
    node.box = {};
    node.speed = 0;
    for (std::uint32_t k = node.begin; k < node.end; ++k) {
      node.box.add(box_of(discs_[k]));
      node.speed = std::max(node.speed, discs_[k].speed);
    }
    const V2 sides = node.box.high - node.box.low;
    if (node.span_as_built == 0) {
      node.span_as_built = sides.x + sides.y;
    } else if (sides.x + sides.y > loosest * node.span_as_built) {
      return false;
    }
  }
  return true;
}

void DiscTree::unite_overlapping(detail::DisjointSets& sets) {
  if (!nodes_.empty()) {
    unite_within(0, sets);
  }
}

void DiscTree::unite_with(const Disc& disc, std::uint32_t begin, std::uint32_t end,
                          detail::DisjointSets& sets) const {
  for (std::uint32_t k = begin; k < end; ++k) {
    if (overlap(disc, discs_[k])) {
      sets.unite(disc.owner, discs_[k].owner);
    }
  }
}

void DiscTree::unite_within(std::uint32_t index, detail::DisjointSets& sets) {
  Node& node = nodes_[index];
  const auto with_the_first = [&](const Disc& disc) {
    return sets.root(disc.owner) == sets.root(discs_[node.begin].owner);
  };
  if (node.second == 0) {
    for (std::uint32_t k = node.begin; k < node.end; ++k) {
      unite_with(discs_[k], node.begin, k, sets);
    }
  } else {
    unite_within(index + 1, sets);
    unite_within(node.second, sets);
    unite_between(index + 1, node.second, sets);
  }
  const bool halves_are_whole =
      node.second != 0 && nodes_[index + 1].is_one_set && nodes_[node.second].is_one_set;
  node.is_one_set = halves_are_whole ? with_the_first(discs_[node.end - 1])
                                     : std::all_of(discs_.begin() + node.begin,
                                                   discs_.begin() + node.end, with_the_first);
}

void DiscTree::unite_between(std::uint32_t one, std::uint32_t other, detail::DisjointSets& sets) {
  const Node& a = nodes_[one];
  const Node& b = nodes_[other];
  if (!a.box.meets(b.box) ||
      (a.is_one_set && b.is_one_set &&
       sets.root(discs_[a.begin].owner) == sets.root(discs_[b.begin].owner))) {
    return;
  }
  if (a.second == 0 && b.second == 0) {
    for (std::uint32_t k = a.begin; k < a.end; ++k) {
      if (b.box.meets(box_of(discs_[k]))) {
        unite_with(discs_[k], b.begin, b.end, sets);
      }
    }
  } else if (a.end - a.begin > b.end - b.begin) {
    unite_between(one + 1, other, sets);
    unite_between(a.second, other, sets);
  } else {
    unite_between(one, other + 1, sets);
    unite_between(one, b.second, sets);
  }
}

const DiscTree::Disc* DiscTree::fastest_over(const Disc& disc,
                                             std::optional<std::uint32_t> except_owner) const {
  const Disc* fastest = nullptr;
  if (!nodes_.empty()) {
    search(0, disc, except_owner, fastest);
  }
  return fastest;
}

void DiscTree::search(std::uint32_t index, const Disc& disc,
                      std::optional<std::uint32_t> except_owner, const Disc*& fastest) const {
  const auto beats = [&](double speed) { return fastest == nullptr || speed > fastest->speed; };
  const Node& node = nodes_[index];
  if (!beats(node.speed) || !node.box.meets(box_of(disc))) {
    return;
  }
  if (node.second != 0) {
    search(index + 1, disc, except_owner, fastest);
    search(node.second, disc, except_owner, fastest);
    return;
  }
  for (std::uint32_t k = node.begin; k < node.end; ++k) {
    if (discs_[k].owner != except_owner && beats(discs_[k].speed) && overlap(disc, discs_[k])) {
      fastest = &discs_[k];
    }
  }
}

}  // namespace invar2d::harness
