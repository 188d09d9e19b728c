#include <bit>

#include "integrate/integrate.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "integrate/integrate_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bits{};
  StoreMaskBits(tag, mask, bits.data());
  return bits[0];
}

inline void list_bits(std::uint64_t bits, std::size_t first, std::vector<std::uint32_t>& list) {
  for (; bits != 0; bits &= bits - 1) {
    list.push_back(static_cast<std::uint32_t>(first) + std::countr_zero(bits));
  }
}

template <class Tag>
void drift(Tag tag, DriftJob& shared_job) {
  const DriftJob job = shared_job;  // a copy, which the stores below cannot alias
  const double* const from_x = job.bodies->x.data();
  const double* const from_y = job.bodies->y.data();
  const double* const from_angle = job.bodies->angle.data();
  const double* const velocity_x = job.bodies->velocity_x.data();
  const double* const velocity_y = job.bodies->velocity_y.data();
  const double* const spins = job.bodies->spin.data();
  const double* const thicknesses = job.bodies->thickness.data();
  const double* const levers = job.bodies->lever.data();
  const hn::Rebind<float, Tag> floats;
  const auto time = Set(tag, job.time);
  const auto leaves = [&](auto from, auto to, double origin, const float* low,
                          const float* high) HWY_ATTR {
    return Or(Min(from, to) - Set(tag, origin) < PromoteTo(tag, LoadU(floats, low)),
              Max(from, to) - Set(tag, origin) > PromoteTo(tag, LoadU(floats, high)));
  };
  // A little under `fast_travel`, so that rounding cannot hide a fast body.
  const auto speed_per_thickness = Set(tag, 0.999 * fast_share / job.dt);
  for (std::size_t block = job.begin; block < job.end; block += 64) {
    std::uint64_t escaped = 0;
    std::uint64_t fast = 0;
    const std::size_t stop = std::min(block + 64, job.end);
    for (std::size_t k = block; k < stop; k += Lanes(tag)) {
      const auto x = LoadU(tag, from_x + k);
      const auto y = LoadU(tag, from_y + k);
      const auto vx = LoadU(tag, velocity_x + k);
      const auto vy = LoadU(tag, velocity_y + k);
      const auto spin = LoadU(tag, spins + k);
      const auto to_x = x + time * vx;
      const auto to_y = y + time * vy;
      StoreU(to_x, tag, job.x + k);
      StoreU(to_y, tag, job.y + k);
      StoreU(LoadU(tag, from_angle + k) + time * spin, tag, job.angle + k);

      const auto thickness = LoadU(tag, thicknesses + k);
      auto room = speed_per_thickness *
                  Min(thickness, Max(Set(tag, 2 * job.thinnest), thickness * Set(tag, 0.125)));
      if (job.polygons) {
        room -= Abs(spin) * LoadU(tag, levers + k);
      }
      fast |= bits_of(tag, vx * vx + vy * vy > room * Abs(room)) << (k - block);
      if (job.low_x != nullptr) {
        escaped |= bits_of(tag, Or(leaves(x, to_x, job.origin.x, job.low_x + k, job.high_x + k),
                                   leaves(y, to_y, job.origin.y, job.low_y + k, job.high_y + k)))
                   << (k - block);
      }
    }
    list_bits(escaped, block, *job.escaped);
    list_bits(fast, block, *job.fast);
  }
}

template <class Tag>
void sum_moments(Tag tag, GravityJob& job) {
  const Bodies& bodies = *job.bodies;
  LaneSum mass;
  LaneSum moment_x;
  LaneSum moment_y;
  LaneSum mass_terms;
  LaneSum terms_x;
  LaneSum terms_y;
  for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
    auto m_terms = Zero(tag);
    auto x_terms = Zero(tag);
    auto y_terms = Zero(tag);
    for (std::size_t block = job.begin; block < job.end; block += sum_block) {
      auto m_sum = Zero(tag);
      auto x_sum = Zero(tag);
      auto y_sum = Zero(tag);
      const std::size_t stop = std::min(block + sum_block, job.end);
      for (std::size_t k = block + lane; k < stop; k += group_lanes) {
        const auto m = LoadU(tag, &bodies.mass[k]) * LoadU(tag, job.scales + k);
        const auto mx = m * LoadU(tag, &bodies.x[k]);
        const auto my = m * LoadU(tag, &bodies.y[k]);
        m_sum += m;
        x_sum += mx;
        y_sum += my;
        m_terms += Abs(m);
        x_terms += Abs(mx);
        y_terms += Abs(my);
      }
      mass.add(tag, lane, m_sum);
      moment_x.add(tag, lane, x_sum);
      moment_y.add(tag, lane, y_sum);
    }
    mass_terms.add(tag, lane, m_terms);
    terms_x.add(tag, lane, x_terms);
    terms_y.add(tag, lane, y_terms);
  }
  *job.moments = {mass.total(),
                  moment_x.total(),
                  moment_y.total(),
                  mass_terms.rough_total(),
                  {terms_x.rough_total(), terms_y.rough_total()}};
}

template <class Tag>
void pull(Tag tag, GravityJob& job) {
  const double* const mass = job.bodies->mass.data();
  const double* const scales = job.scales;
  const auto pull_along = [&, end = job.end](double* velocity, double gain) HWY_ATTR {
    for (std::size_t k = job.begin; gain != 0 && k < end; k += Lanes(tag)) {
      const auto before = LoadU(tag, velocity + k);
      const auto scale = LoadU(tag, scales + k);
      StoreU(IfThenElse(LoadU(tag, mass + k) * scale == Zero(tag), before,
                        before + scale * Set(tag, gain)),
             tag, velocity + k);
    }
  };
  pull_along(job.bodies->velocity_x.data(), job.gain.x);
  pull_along(job.bodies->velocity_y.data(), job.gain.y);
  if (job.moments != nullptr) {
    sum_moments(tag, job);
  }
}

INVAR2D_KERNEL(drift, DriftJob)
INVAR2D_KERNEL(pull, GravityJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(drift_wide);
HWY_EXPORT(pull_wide);

void drift_bodies(DriftJob& job, bool simd) { INVAR2D_DISPATCH(drift, simd, job); }
void pull_bodies(GravityJob& job, bool simd) { INVAR2D_DISPATCH(pull, simd, job); }

}  // namespace invar2d::detail
#endif
