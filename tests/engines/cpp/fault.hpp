#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace games {

/// The audit must fail in one of the steps from `first` to `last`, and name these bodies.
struct Expectation {
  std::vector<int> bodies;
  int first = 0;
  int last = first;
};

/// The one slip that a run may make, and what the audit must say of it.
struct Fault {
  std::string name;  ///< empty for a right game
  int seed = 0;
  std::optional<Expectation> expected;

  /// Whether this slip is still to be made, at its first chance from a little after `earliest` on.
  bool is_due(std::string_view slip, int step, int earliest) const {
    return slip == name && !expected && step >= earliest + 7 * seed % 30;
  }
};

}  // namespace games
