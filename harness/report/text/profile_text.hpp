#pragma once

#include <string>

#include "profile/profile.hpp"
#include "report/ci/ci_report.hpp"

namespace invar2d::harness {

/// For a terminal: the rows, the plots, the exponents and the crossovers, with the verdict last.
[[nodiscard]] std::string profile_text(const Profile& profile, bool colour);

/// The rows as a table, and a test case for each check. `command` runs the profile again.
[[nodiscard]] CiReport ci_report(const Profile& profile, const std::string& command);

}  // namespace invar2d::harness
