#pragma once

#include <string>

// The pages that have no time cursor.

namespace invar2d::harness {

struct Profile;
struct SweepResult;

/// The spread and the worst runs of each metric. `command` is "sweep" or "merge".
[[nodiscard]] std::string sweep_page(const SweepResult& result, std::string_view command);

/// The log-log plots with their slopes. `repeat` is the command that runs the profile again.
[[nodiscard]] std::string profile_page(const Profile& profile, const std::string& repeat);

}  // namespace invar2d::harness
