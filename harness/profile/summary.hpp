#pragma once

#include <string>

#include "profile/profile.hpp"

namespace invar2d::harness {

/// For a terminal: the rows, the plots, the exponents and the crossovers, with the verdict last.
[[nodiscard]] std::string profile_text(const Profile& profile, bool colour);

}  // namespace invar2d::harness
