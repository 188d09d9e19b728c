#include "ledger/totals.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ledger/totals_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_sum-inl.hpp"

#ifndef INVAR2D_TOTALS_JOB
#define INVAR2D_TOTALS_JOB
namespace invar2d::detail {
struct TotalsJob {
  const Bodies& bodies;
  V2 gravity;
  std::size_t begin;
  std::size_t end;
  Totaliser::Part& part;
};
}  // namespace invar2d::detail
#endif

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

/// Σ m, Σ m v, Σ (m x × v + I ω) and Σ (½ m v² + ½ I ω²).
template <class Tag>
void sum_motion(Tag tag, TotalsJob& job) {
  const Bodies& bodies = job.bodies;
  LaneSum mass;
  LaneSum momentum_x;
  LaneSum momentum_y;
  LaneSum angular;
  LaneSum twice_kinetic;
  LaneSum momentum_terms;
  LaneSum angular_terms;
  const auto zero = Zero(tag);
  for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
    auto p_terms = zero;
    auto l_terms = zero;
    for (std::size_t block = job.begin; block < job.end; block += sum_block) {
      auto m_sum = zero;
      auto px_sum = zero;
      auto py_sum = zero;
      auto l_sum = zero;
      auto k_sum = zero;
      const std::size_t stop = std::min(block + sum_block, job.end);
      for (std::size_t k = block + lane; k < stop; k += group_lanes) {
        const auto m = LoadU(tag, &bodies.mass[k]);
        const auto vx = LoadU(tag, &bodies.velocity_x[k]);
        const auto vy = LoadU(tag, &bodies.velocity_y[k]);
        const auto spin = LoadU(tag, &bodies.spin[k]);
        const auto px = m * vx;
        const auto py = m * vy;
        const auto x_py = LoadU(tag, &bodies.x[k]) * py;
        const auto y_px = LoadU(tag, &bodies.y[k]) * px;
        const auto spin_momentum = LoadU(tag, &bodies.inertia[k]) * spin;
        m_sum += m;
        px_sum += px;
        py_sum += py;
        l_sum += (x_py - y_px) + spin_momentum;
        k_sum += (px * vx + py * vy) + spin_momentum * spin;
        p_terms += Abs(px) + Abs(py);
        // The angle is in no total. Times zero, it still shows a NaN or an infinity.
        l_terms +=
            (Abs(x_py) + Abs(y_px)) + (Abs(spin_momentum) + zero * LoadU(tag, &bodies.angle[k]));
      }
      mass.add(tag, lane, m_sum);
      momentum_x.add(tag, lane, px_sum);
      momentum_y.add(tag, lane, py_sum);
      angular.add(tag, lane, l_sum);
      twice_kinetic.add(tag, lane, k_sum);
    }
    momentum_terms.add(tag, lane, p_terms);
    angular_terms.add(tag, lane, l_terms);
  }
  const Wide twice = twice_kinetic.total();
  job.part.held = {mass.total(), momentum_x.total(), momentum_y.total(), angular.total(),
                   Wide{0.5 * twice.high, 0.5 * twice.low}};
  job.part.scale = {std::abs(job.part.held.mass.high), momentum_terms.rough_total(),
                    angular_terms.rough_total(), std::abs(0.5 * twice.high)};
}

/// −Σ m s g·x, with s the gravity scale.
template <class Tag>
void sum_potential(Tag tag, TotalsJob& job) {
  const Bodies& bodies = job.bodies;
  const auto gravity_x = Set(tag, job.gravity.x);
  const auto gravity_y = Set(tag, job.gravity.y);
  LaneSum potential;
  LaneSum potential_terms;
  for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
    auto terms = Zero(tag);
    for (std::size_t block = job.begin; block < job.end; block += sum_block) {
      auto sum = Zero(tag);
      const std::size_t stop = std::min(block + sum_block, job.end);
      for (std::size_t k = block + lane; k < stop; k += group_lanes) {
        const auto m = LoadU(tag, &bodies.mass[k]) * LoadU(tag, &bodies.gravity_scale[k]);
        const auto along_x = m * gravity_x * LoadU(tag, &bodies.x[k]);
        const auto along_y = m * gravity_y * LoadU(tag, &bodies.y[k]);
        sum -= along_x + along_y;
        terms += Abs(along_x) + Abs(along_y);
      }
      potential.add(tag, lane, sum);
    }
    potential_terms.add(tag, lane, terms);
  }
  job.part.potential = potential.total();
  job.part.scale.energy += potential_terms.rough_total();
}

template <class Tag>
void sum_totals(Tag tag, TotalsJob& job) {
  sum_motion(tag, job);
  job.part.potential = {};
  if (job.gravity != V2{}) {
    sum_potential(tag, job);
  }
}

INVAR2D_KERNEL(sum_totals, TotalsJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(sum_totals_wide);

Measure Totaliser::measure(const Bodies& bodies, V2 gravity, StoredEnergy stored,
                           const Tasks& tasks) {
  parts_.resize(Tasks::chunks(bodies.padded_count(), bodies_per_chunk));
  tasks.for_chunks(bodies.padded_count(), bodies_per_chunk,
                   [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                     TotalsJob job{bodies, gravity, begin, end, parts_[chunk]};
                     INVAR2D_DISPATCH(sum_totals, tasks.simd, job);
                   });
  Part& all = parts_.front();
  for (std::size_t chunk = 1; chunk < parts_.size(); ++chunk) {
    all.held += parts_[chunk].held;
    all.potential += parts_[chunk].potential;
    all.scale += parts_[chunk].scale;
  }
  all.potential += Wide{stored.energy};
  all.scale.energy += stored.scale;
  Measure measure{all.held.rounded(), all.held.energy.high, all.potential.high, all.scale};
  measure.held.energy = (all.held.energy + all.potential).high + 0 * all.scale.angular_momentum;
  return measure;
}

}  // namespace invar2d::detail
#endif
