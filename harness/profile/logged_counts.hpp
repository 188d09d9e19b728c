#pragma once

#include <string>

#include "profile/profile.hpp"

namespace invar2d::harness {

/// The profile of another engine, from a table of `bodies`, `pair_checks`, and perhaps
/// `narrow_checks` and `seconds`, each for one step. Rows of one size count by their mean.
[[nodiscard]] Profile read_logged_counts(const std::string& path);

}  // namespace invar2d::harness
