#pragma once

#include <string>

#include "profile/profile.hpp"

// Gates on exact counts, which a busy machine cannot move. Each adds to `Profile::checks`.

namespace invar2d::harness {

/// Every broad phase must give the hash of the first at the same size.
void check_hashes(Profile& profile);

/// Pair checks and narrow checks may grow no faster than bodies to the power of `limit`.
void check_exponents(Profile& profile, double limit);

/// No count may exceed `limit` times that of the baseline's row of the same case.
void check_baseline(Profile& profile, const Profile& baseline, double limit);

// A gate that would have nothing to look at is bad usage, and is refused before the work.

void require_exponents(const ProfilePlan& plan);
void require_shared_case(const ProfilePlan& plan, const Profile& baseline, const std::string& file);
void require_exponents(const Profile& logged);
/// The table must also have each count that the baseline has.
void require_shared_case(const Profile& logged, const Profile& baseline, const std::string& file);
/// Counts of our engine say nothing of another's.
void require_same_source(bool is_logged, const Profile& baseline, const std::string& file);

/// "exponent.pair_checks 2.002 > 1.3 for brute"
[[nodiscard]] std::string describe(const ProfileCheck& check);

}  // namespace invar2d::harness
