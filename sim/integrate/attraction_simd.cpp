#include "integrate/attraction.hpp"
#include "math/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "integrate/attraction_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

/// Each lane holds a body of its own, so no sum crosses lanes.
template <class Tag>
void attract(Tag tag, AttractionJob& job) {
  const Bodies& bodies = *job.bodies;
  const auto softening_squared = Set(tag, job.softening * job.softening);
  const bool with_field = job.field_x != nullptr;
  for (std::size_t k = job.begin; k < job.end; k += Lanes(tag)) {
    const auto x = LoadU(tag, &bodies.x[k]);
    const auto y = LoadU(tag, &bodies.y[k]);
    const auto self = Iota(tag, static_cast<double>(k));
    auto sum = Zero(tag);
    auto field_x = Zero(tag);
    auto field_y = Zero(tag);
    for (std::uint32_t other = first_body_slot; other < bodies.count; ++other) {
      const auto dx = Set(tag, bodies.x[other]) - x;
      const auto dy = Set(tag, bodies.y[other]) - y;
      const auto squared = (dx * dx + dy * dy) + softening_squared;
      const auto inverse = IfThenZeroElse(Or(self == Set(tag, other), squared == Zero(tag)),
                                          Set(tag, 1.0) / Sqrt(squared));
      const auto term = Set(tag, bodies.mass[other]) * inverse;
      if (with_field) {
        const auto strength = term * inverse;
        sum += strength;
        field_x += strength * (dx * inverse);
        field_y += strength * (dy * inverse);
      } else {
        sum += term;
      }
    }
    StoreU(sum, tag, job.sums + k);
    if (with_field) {
      StoreU(field_x, tag, job.field_x + k);
      StoreU(field_y, tag, job.field_y + k);
    }
  }
}

INVAR2D_KERNEL(attract, AttractionJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(attract_wide);

void sum_attraction(AttractionJob& job, bool simd) { INVAR2D_DISPATCH(attract, simd, job); }

}  // namespace invar2d::detail
#endif
