#pragma once

#include "laws/witnessed.hpp"

namespace invar2d::detail::laws {

/// Holds every body to free flight. Those that flew so are copied anew, and the others are listed
/// and keep their old copy.
struct FreeFlightJob {
  const Bodies* bodies = nullptr;
  Witnessed* before = nullptr;
  V2 gravity;
  double dt = 0;
  std::vector<std::uint32_t>* deflected = nullptr;
  std::vector<std::uint32_t>* fast = nullptr;  ///< at their last speed, over a thickness a step
};

void check_free_flight(FreeFlightJob& job, bool simd);

}  // namespace invar2d::detail::laws
