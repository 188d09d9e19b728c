#pragma once

#include <string>

#include "io/json.hpp"
#include "profile/profile.hpp"

namespace invar2d::harness {

[[nodiscard]] Json profile_json(const Profile& profile);
/// A header, and a line for each row.
[[nodiscard]] std::string profile_csv(const Profile& profile);

/// Reads the exact counts back from a file of `profile_json`. It has a row at least. A count that a
/// row leaves out is NaN, and `steps` is 0 if the file does not say what was run.
[[nodiscard]] Profile read_baseline(const std::string& path);

}  // namespace invar2d::harness
