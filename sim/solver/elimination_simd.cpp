#include <utility>

#include "math/lanes.hpp"
#include "solver/elimination.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/elimination_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

template <class Tag>
void eliminate(Tag tag, EliminationJob& job) {
  const std::size_t width = job.width;
  const double* const own = job.tableau + job.row * width;
  for (std::size_t other = 0; other < job.height; ++other) {
    double* const each = job.tableau + other * width;
    if (other == job.row || each[job.column] == 0) {
      continue;
    }
    const auto weight = Set(tag, std::exchange(each[job.column], 0));
    for (std::size_t k = 0; k < width; k += Lanes(tag)) {
      StoreU(LoadU(tag, each + k) + weight * LoadU(tag, own + k), tag, each + k);
    }
  }
}

INVAR2D_KERNEL(eliminate, EliminationJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(eliminate_wide);

void eliminate_column(EliminationJob& job, bool simd) { INVAR2D_DISPATCH(eliminate, simd, job); }

}  // namespace invar2d::detail
#endif
