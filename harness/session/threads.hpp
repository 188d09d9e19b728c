#pragma once

#include <cstddef>
#include <invar2d/settings.hpp>

namespace invar2d::harness {

/// How many threads this process may keep busy.
[[nodiscard]] std::size_t available_threads();

/// Shares tasks among at most this many threads, the caller's included. The first exception that a
/// task throws cancels those not yet begun, and comes out of the call.
[[nodiscard]] ParallelFor make_parallel_for(std::size_t threads);

}  // namespace invar2d::harness
