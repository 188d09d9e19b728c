#pragma once

#include <optional>
#include <span>
#include <string>

#include "diff/divergence.hpp"

// Two runs laid over each other, from just before they part. Runs that are the same show whole.

namespace invar2d::harness {

[[nodiscard]] std::string recording_diff_page(const Recording& a, const Recording& b,
                                              std::span<const GameType> games,
                                              const std::optional<Divergence>& divergence);

[[nodiscard]] std::string trace_diff_page(const std::string& a, const std::string& b,
                                          const std::optional<Divergence>& divergence);

}  // namespace invar2d::harness
