#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "trace/trace.hpp"

namespace invar2d::harness {

/// The bodies that --ignore leaves out of a trace.
class IgnoredBodies {
 public:
  explicit IgnoredBodies(std::vector<std::string> globs);

  [[nodiscard]] bool any() const { return !globs_.empty(); }
  [[nodiscard]] bool has(const std::string& id);
  /// The globs that have matched no id so far.
  [[nodiscard]] std::vector<std::string> unused() const;

  /// A fragment of an ignored body comes from outside: it loses its parent, and gains a spawn row.
  /// Takes the steps in their order.
  void spawn_orphans(TraceStep& step, bool is_first);

 private:
  std::vector<std::string> globs_;
  std::vector<bool> used_;
  /// Of the step before. Some engines name the parent on every row of a fragment.
  std::unordered_set<std::string> orphans_;
};

}  // namespace invar2d::harness
