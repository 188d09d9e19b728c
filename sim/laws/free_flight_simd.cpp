#include <array>
#include <bit>

#include "laws/free_flight.hpp"
#include "math/lanes.hpp"
#include "math/prefetch.hpp"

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

/// Nothing else reads the copy through, so in a large world it must be fetched this far ahead.
constexpr std::size_t groups_ahead = 64;

/// x = x₀ + v₀·t + ½·a·t², and v = (v₀ + a·t)·kept. With no force and no damping, a velocity
/// must be its copy, which then needs no renewing.
template <bool coasts, bool turns, class Tag>
void fly_all(Tag tag, FreeFlightJob& job) {
  const Bodies& bodies = *job.bodies;
  Witnessed& before = *job.before;
  const std::array<const double*, 6> now{bodies.x.data(),          bodies.y.data(),
                                         bodies.angle.data(),      bodies.velocity_x.data(),
                                         bodies.velocity_y.data(), bodies.spin.data()};
  Witnessed::Vectors* const midways = before.midways.data();
  Witnessed::Vectors* const velocities = before.velocities.data();
  Witnessed::Turns* const all_turns = before.turns.data();
  const bool damped = !before.velocity_kept.empty();
  const auto dt = Set(tag, job.dt);
  const auto half_step = Set(tag, before.half_step);
  const auto half = Set(tag, 0.5);
  const auto rounding = Set(tag, 1e-14);
  const auto thinnest = Set(tag, before.thinnest);
  const auto longest_lever = Set(tag, before.longest_lever);
  const V2 gravity = job.gravity;
  const std::size_t count = bodies.padded_count();

  for (std::size_t k = 0; k < count; k += Lanes(tag)) {
    const auto load = [&](const double* column) HWY_ATTR { return LoadU(tag, column + k); };
    const std::size_t lane = Lanes(tag) == group_lanes ? 0 : k % group_lanes;
    const auto copied = [&](const Witnessed::Group& group)
                            HWY_ATTR { return Load(tag, &group[lane]); };
    Witnessed::Vectors& midway = midways[k / group_lanes];
    Witnessed::Vectors& velocity = velocities[k / group_lanes];
    Witnessed::Turns& turning = all_turns[k / group_lanes];
    const std::size_t ahead = std::min(k / group_lanes + groups_ahead, count / group_lanes - 1);
    prefetch_line(&midways[ahead]);
    prefetch_line(&velocities[ahead]);
    if constexpr (turns) {
      prefetch_line(&all_turns[ahead]);
    }

    auto vx = copied(velocity.x);
    auto vy = copied(velocity.y);
    auto spin = turns ? copied(turning.spin) : Zero(tag);
    const auto turn = spin * dt;
    auto onward_x = vx * half_step;  // from the midway place
    auto onward_y = vy * half_step;
    auto half_way_x = onward_x;
    auto half_way_y = onward_y;
    if constexpr (!coasts) {
      const auto time = load(before.weight.data()) * dt;
      onward_x += time * Set(tag, gravity.x * before.half_step);
      onward_y += time * Set(tag, gravity.y * before.half_step);
      half_way_x = half * (half_way_x + onward_x);
      half_way_y = half * (half_way_y + onward_y);
      vx += time * Set(tag, gravity.x);
      vy += time * Set(tag, gravity.y);
      if (damped) {
        vx *= load(before.velocity_kept.data());
        vy *= load(before.velocity_kept.data());
        spin *= load(before.spin_kept.data());
      }
    }
    const auto x = load(now[0]);
    const auto y = load(now[1]);
    const auto angle = load(now[2]);
    const auto off = Abs(x - copied(midway.x) - onward_x) + Abs(y - copied(midway.y) - onward_y);
    const auto blur = (Abs(x) + Abs(y)) * rounding;
    const auto is_right =
        And(coasts ? And(off <= blur, And(load(now[3]) == vx, load(now[4]) == vy))
                   : off + (Abs(load(now[3]) - vx) + Abs(load(now[4]) - vy)) * dt <= blur,
            turns ? Abs(angle - copied(turning.angle) - turn) + Abs(load(now[5]) - spin) * dt <=
                        Abs(angle) * rounding + rounding
                  : Or(angle, load(now[5])) == Zero(tag));
    const auto outruns = [&](auto thickness, auto lever) HWY_ATTR {
      const auto room = half * (turns ? thickness - Abs(turn) * lever : thickness);
      return half_way_x * half_way_x + half_way_y * half_way_y > room * Abs(room);
    };
    const auto renew = [&](const auto& choose) HWY_ATTR {
      const auto store = [&](auto value, Witnessed::Group& group)
                             HWY_ATTR { Store(choose(value, group), tag, &group[lane]); };
      store(x + (coasts ? onward_x : load(now[3]) * half_step), midway.x);
      store(y + (coasts ? onward_y : load(now[4]) * half_step), midway.y);
      if constexpr (turns) {
        store(angle, turning.angle);
      }
      if constexpr (!coasts) {
        store(load(now[3]), velocity.x);
        store(load(now[4]), velocity.y);
      }
      if constexpr (turns && !coasts) {
        store(load(now[5]), turning.spin);
      }
    };
    const auto may_outrun = outruns(thinnest, longest_lever);
    if (HWY_LIKELY(AllTrue(tag, AndNot(may_outrun, is_right)))) {
      renew([](auto value, const Witnessed::Group& /*old*/) HWY_ATTR { return value; });
      continue;
    }
    renew([&](auto value, const Witnessed::Group& old)
              HWY_ATTR { return IfThenElse(is_right, value, copied(old)); });
    list_slots(lane_bits(tag, Not(is_right)), k, *job.deflected);
    if (!AllFalse(tag, may_outrun)) {
      list_slots(lane_bits(tag, outruns(load(bodies.thickness.data()), load(bodies.lever.data()))),
                 k, *job.fast);
    }
  }
}

template <class Tag>
void fly(Tag tag, FreeFlightJob& job) {
  const bool turns = job.before->some_turned;
  if (job.gravity == V2{} && job.before->velocity_kept.empty()) {
    turns ? fly_all<true, true>(tag, job) : fly_all<true, false>(tag, job);
  } else {
    turns ? fly_all<false, true>(tag, job) : fly_all<false, false>(tag, job);
  }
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
