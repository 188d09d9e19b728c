#pragma once

#include "cli/command.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {

/// --columns, --mass and --ignore.
[[nodiscard]] Flags trace_flags();
[[nodiscard]] TraceFormat read_trace_format(const Arguments& arguments);

}  // namespace invar2d::harness
