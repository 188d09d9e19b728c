#include <array>
#include <bit>

#include "laws/free_flight.hpp"
#include "math/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/free_flight_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::laws::HWY_NAMESPACE {

template <class Tag, class Mask>
HWY_INLINE std::uint64_t lane_bits(Tag tag, Mask mask) {
  std::array<std::uint8_t, 8> bits{};
  StoreMaskBits(tag, mask, bits.data());
  return bits[0];
}

inline void list_slots(std::uint64_t bits, std::size_t first, std::vector<std::uint32_t>& list) {
  for (; bits != 0; bits &= bits - 1) {
    list.push_back(static_cast<std::uint32_t>(first) + std::countr_zero(bits));
  }
}

/// x = x₀ + v₀·t + ½·a·t², and v = (v₀ + a·t)·kept. With no force and no damping, the copy of a
/// velocity that is right needs no renewing.
template <bool coasts, class Tag>
void fly_all(Tag tag, FreeFlightJob& job) {
  const Bodies& bodies = *job.bodies;
  Witnessed& before = *job.before;
  const std::array<const double*, 6> now{bodies.x.data(),          bodies.y.data(),
                                         bodies.angle.data(),      bodies.velocity_x.data(),
                                         bodies.velocity_y.data(), bodies.spin.data()};
  const std::array<double*, 6> then{before.x.data(),          before.y.data(),
                                    before.angle.data(),      before.velocity_x.data(),
                                    before.velocity_y.data(), before.spin.data()};
  const double* const thicknesses = bodies.thickness.data();
  const double* const levers = bodies.lever.data();
  const bool damped = !before.velocity_kept.empty();
  const auto dt = Set(tag, job.dt);
  const auto per_dt = Set(tag, 1 / job.dt);
  const auto rounding = Set(tag, 1e-14);
  const auto thinnest = Set(tag, before.thinnest);
  const auto longest_lever = Set(tag, before.longest_lever);
  const V2 gravity = job.gravity;
  const std::size_t count = bodies.padded_count();

  for (std::size_t block = 0; block < count; block += 64) {
    std::uint64_t deflected = 0;
    std::uint64_t fast = 0;
    for (std::size_t k = block, stop = std::min(block + 64, count); k < stop; k += Lanes(tag)) {
      const auto load = [&](const double* column) HWY_ATTR { return LoadU(tag, column + k); };
      const auto x = load(now[0]);
      const auto y = load(now[1]);
      const auto angle = load(now[2]);

      auto vx = load(then[3]);
      auto vy = load(then[4]);
      auto spin = load(then[5]);
      auto way_x = vx;
      auto way_y = vy;
      const auto turn = spin * dt;
      if constexpr (!coasts) {
        const auto time = load(before.weight.data()) * dt;
        way_x += time * Set(tag, 0.5 * gravity.x);
        way_y += time * Set(tag, 0.5 * gravity.y);
        vx += time * Set(tag, gravity.x);
        vy += time * Set(tag, gravity.y);
        if (damped) {
          vx *= load(before.velocity_kept.data());
          vy *= load(before.velocity_kept.data());
          spin *= load(before.spin_kept.data());
        }
      }
      const auto off = (Abs(x - load(then[0]) - way_x * dt) + Abs(y - load(then[1]) - way_y * dt)) +
                       (Abs(load(now[3]) - vx) + Abs(load(now[4]) - vy)) * dt;
      const auto off_angle = Abs(angle - load(then[2]) - turn) + Abs(load(now[5]) - spin) * dt;
      const auto is_right =
          And(off <= (Abs(x) + Abs(y)) * rounding, off_angle <= Abs(angle) * rounding);
#pragma GCC unroll 6
      for (std::size_t column = 0; column < (coasts ? 3 : 6); ++column) {
        StoreU(IfThenElse(is_right, load(now[column]), load(then[column])), tag, then[column] + k);
      }
      deflected |= lane_bits(tag, Not(is_right)) << (k - block);

      const auto outruns = [&](auto thickness, auto lever) HWY_ATTR {
        const auto room = (thickness - Abs(turn) * lever) * per_dt;
        return way_x * way_x + way_y * way_y > room * Abs(room);
      };
      if (!AllFalse(tag, outruns(thinnest, longest_lever))) {
        fast |= lane_bits(tag, outruns(load(thicknesses), load(levers))) << (k - block);
      }
    }
    list_slots(deflected, block, *job.deflected);
    list_slots(fast, block, *job.fast);
  }
}

template <class Tag>
void fly(Tag tag, FreeFlightJob& job) {
  job.gravity == V2{} && job.before->velocity_kept.empty() ? fly_all<true>(tag, job)
                                                           : fly_all<false>(tag, job);
}

INVAR2D_KERNEL(fly, FreeFlightJob)

}  // namespace invar2d::detail::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail::laws {

HWY_EXPORT(fly_wide);

void check_free_flight(FreeFlightJob& job, bool simd) { INVAR2D_DISPATCH(fly, simd, job); }

}  // namespace invar2d::detail::laws
#endif
