#pragma once

#include <span>
#include <string>

#include "diff/divergence.hpp"
#include "trace/trace.hpp"

// Two runs laid over each other, from just before they part. Runs that are the same show whole.

namespace invar2d::harness {

[[nodiscard]] std::string recording_diff_page(const Recording& a, const Recording& b,
                                              std::span<const GameType> games,
                                              const DiffResult& result);

[[nodiscard]] std::string trace_diff_page(const DiffResult& result, const TraceFormat& format);

}  // namespace invar2d::harness
