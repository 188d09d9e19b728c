#pragma once

#include <array>
#include <string>

#include "report/html/series.hpp"
#include "verify/verify.hpp"

namespace invar2d::harness {

/// For each of `all_variants`, its distance from the scenario's own run.
using VariantDistances = std::array<Series, all_variants.size()>;

/// The verdicts, and charts of how the runs part.
[[nodiscard]] std::string verify_page(const VerifyResult& result,
                                      const VariantDistances& distances);

}  // namespace invar2d::harness
