#pragma once

#include <span>
#include <string>

#include "io/errors.hpp"
#include "io/table_reader.hpp"
#include "trace/trace.hpp"

// Which heading of a log is which of our columns.

namespace invar2d::harness {

/// Whether the format cannot do without this column.
[[nodiscard]] bool is_required(Column column, const TraceFormat& format);
/// A log may use the heading "radius", "potential", "static" or "sleeping" for something of its
/// own. True for these, unless the format names or needs the column.
[[nodiscard]] bool may_be_foreign(Column column, const TraceFormat& format);

[[nodiscard]] HeaderFit trace_header_fit(std::span<const std::string> headings,
                                         const TraceFormat& format);
/// A header that will not do is an `InputError` at `place`, which offers the flags that mend it.
[[nodiscard]] TraceColumns read_trace_header(std::span<const std::string> headings,
                                             const TraceFormat& format, const Place& place);

}  // namespace invar2d::harness
