#pragma once

#include <cstddef>
#include <vector>

#include "session/input_source.hpp"

namespace invar2d::harness {

/// Every history of input that a session has had, as rollbacks make it branch. Equal histories are
/// one node, so input that is played again after a rollback takes no more memory.
class InputTree {
 public:
  /// A history, by its last change. 0 has none.
  using Node = std::size_t;

  [[nodiscard]] Node extended(Node history, const ActionChange& change);
  /// The part of a history that comes before this step.
  [[nodiscard]] Node before(Node history, std::uint64_t step) const;
  /// In the order in which they came.
  [[nodiscard]] std::vector<ActionChange> changes(Node history) const;

 private:
  struct Entry {
    ActionChange change;
    Node parent = 0;
    Node last_child = 0;
    Node earlier_sibling = 0;
  };

  std::vector<Entry> entries_ = std::vector<Entry>(1);
};

}  // namespace invar2d::harness
