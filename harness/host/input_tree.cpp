#include "host/input_tree.hpp"

#include <algorithm>

namespace invar2d::harness {

InputTree::Node InputTree::extended(Node history, const ActionChange& change) {
  for (Node child = entries_[history].last_child; child != 0;
       child = entries_[child].earlier_sibling) {
    const ActionChange& known = entries_[child].change;
    if (known.step == change.step && known.action == change.action && known.value == change.value) {
      return child;
    }
  }
  entries_.push_back({change, history, 0, entries_[history].last_child});
  return entries_[history].last_child = entries_.size() - 1;
}

InputTree::Node InputTree::before(Node history, std::uint64_t step) const {
  while (history != 0 && entries_[history].change.step >= step) {
    history = entries_[history].parent;
  }
  return history;
}

std::vector<ActionChange> InputTree::changes(Node history) const {
  std::vector<ActionChange> changes;
  for (; history != 0; history = entries_[history].parent) {
    changes.push_back(entries_[history].change);
  }
  std::ranges::reverse(changes);
  return changes;
}

}  // namespace invar2d::harness
