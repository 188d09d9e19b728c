#pragma once

#include <span>
#include <string>
#include <vector>

#include "audit/body_sets.hpp"

namespace invar2d::harness {

inline constexpr std::size_t max_blamed_ids = 12;

/// The ids whose own books explain why those of the whole step miss by `excess`, worst first.
/// Bodies that only traded momentum with each other are left out.
[[nodiscard]] std::vector<std::string> blame_in_trace(const StepPair& steps, Quantity quantity,
                                                      const Amounts& excess, double tolerance);
/// The same among some of the step's tracks. If none stands out, all are named.
[[nodiscard]] std::vector<std::string> blame_in_group(const StepPair& steps,
                                                      std::span<const Track> tracks,
                                                      Quantity quantity, const Amounts& excess,
                                                      double tolerance);

}  // namespace invar2d::harness
