#pragma once

#include <span>
#include <vector>

#include "profile/profile.hpp"

namespace invar2d::harness {

/// By least squares on the logarithms. `rows` are those of one broad phase.
[[nodiscard]] ProfileFit fit_growth(std::span<const ProfileRow> rows);

/// Where the order of two broad phases' times turns over, by size. `automatic` is left out, since
/// it is always level with one of the others.
[[nodiscard]] std::vector<Crossover> find_crossovers(const Profile& profile);

}  // namespace invar2d::harness
