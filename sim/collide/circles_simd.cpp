#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "collide/circles.hpp"
#include "math/lanes.hpp"
#include "math/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collide/circles_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef INVAR2D_CIRCLE_JOBS
#define INVAR2D_CIRCLE_JOBS
namespace invar2d::detail {

struct PlaceJob {
  const Bodies& bodies;
  V2 origin;
  V2 period;
  double growth;
  double lead;
  std::size_t begin;
  std::size_t end;
  float* circles;
};

struct FilterJob {
  const Bodies& bodies;
  const float* circles;
  V2 period;
  std::span<const IndexPair> pairs;
  std::vector<std::uint64_t>& keys;
};

}  // namespace invar2d::detail
#endif

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
void place_circles(Tag tag, PlaceJob& job) {
  const hn::Rebind<float, Tag> floats;
  const Bodies& bodies = job.bodies;
  const auto origin_x = Set(tag, job.origin.x);
  const auto origin_y = Set(tag, job.origin.y);
  const auto period = Set(tag, job.period.x + job.period.y);
  const auto growth = Set(tag, job.growth);
  const auto half_lead = Set(tag, 0.5 * job.lead);
  const bool leads = job.lead != 0;
  // Copies, which the stores below cannot alias.
  const double* const xs = bodies.x.data();
  const double* const ys = bodies.y.data();
  const double* const radii = bodies.radius.data();
  float* const circles = job.circles;
  for (std::size_t k = job.begin, end = job.end; k < end; k += Lanes(tag)) {
    auto x = LoadU(tag, xs + k) - origin_x;
    auto y = LoadU(tag, ys + k) - origin_y;
    auto radius = LoadU(tag, radii + k) * growth;
    if (leads) {
      const auto half_x = half_lead * LoadU(tag, &bodies.velocity_x[k]);
      const auto half_y = half_lead * LoadU(tag, &bodies.velocity_y[k]);
      x += half_x;
      y += half_y;
      radius += Sqrt(half_x * half_x + half_y * half_y) * growth;
    }
    // Wider by more than all the rounding to come.
    radius += (Abs(x) + Abs(y) + period) * Set(tag, 0x1p-21);
    StoreInterleaved4(DemoteTo(floats, x), DemoteTo(floats, y), DemoteTo(floats, radius),
                      Zero(floats), floats, circles + Circles::stride * k);
  }
}

/// The pairs of one round. Their bits fill a word.
constexpr std::size_t round_size = 64;
/// With more, each round asks ahead for the circles of the next.
constexpr std::size_t most_cached_circles = 200'000;

/// For each pair: its offset, the sum of its radii, and how many of it are calm.
template <class Tag>
HWY_INLINE void gather_offsets(Tag /*tag*/, const float* circles, std::span<const IndexPair> pairs,
                               float* offsets) {
  const hn::CappedTag<float, MaxLanes(Tag()) == 1 ? 1 : 4> fields;
  constexpr std::array<float, 4> signs{-1, -1, 1, 1};
  for (const IndexPair& pair : pairs) {
    for (std::size_t field = 0; field < 4; field += Lanes(fields)) {
      const auto a = LoadU(fields, circles + Circles::stride * pair.a + field);
      const auto b = LoadU(fields, circles + Circles::stride * pair.b + field);
      StoreU(b + a * LoadU(fields, &signs[field]), fields, offsets + field);
    }
    offsets += 4;
  }
}

/// A bit for each pair whose circles are apart. A NaN is not apart.
template <class Tag>
HWY_INLINE std::uint64_t find_apart(Tag /*tag*/, const float* offsets, std::size_t count,
                                    V2 period) {
  const hn::CappedTag<float, MaxLanes(Tag()) == 1 ? 1 : 8> floats;
  const auto nearest_image = [&](auto offset, double size) HWY_ATTR {
    const auto rounder = Set(floats, 0x1.8p23F);
    const auto laps = (offset * Set(floats, static_cast<float>(1 / size)) + rounder) - rounder;
    return offset - laps * Set(floats, static_cast<float>(size));
  };
  std::uint64_t apart = 0;
  for (std::size_t k = 0; k < count; k += Lanes(floats)) {
    auto x = Zero(floats);
    auto y = x;
    auto reach = x;
    auto calm = x;
    LoadInterleaved4(floats, offsets + 4 * k, x, y, reach, calm);
    if (period.x != 0) {
      x = nearest_image(x, period.x);
      y = nearest_image(y, period.y);
    }
    std::array<std::uint8_t, 8> bits{};
    StoreMaskBits(floats, Or(x * x + y * y > reach * reach, calm > Set(floats, 1)), bits.data());
    apart |= std::uint64_t{bits[0]} << k;
  }
  return apart;
}

template <class Tag>
void filter_pairs(Tag tag, FilterJob& job) {
  std::array<float, 4 * round_size> offsets{};
  std::array<std::uint64_t, 4 * round_size> keys;
  std::size_t count = 0;
  const bool by_slot = job.bodies.in_birth_order != 0;
  const std::uint8_t* const flags = job.bodies.flags.data();
  const bool far_flung = job.bodies.count > most_cached_circles;
  for (std::size_t first = 0; first < job.pairs.size(); first += round_size) {
    if (far_flung && first + 2 * round_size <= job.pairs.size()) {
      for (const IndexPair& pair : job.pairs.subspan(first + round_size, round_size)) {
        prefetch_line(job.circles + Circles::stride * pair.b);
      }
    }
    const auto pairs = job.pairs.subspan(first, std::min(round_size, job.pairs.size() - first));
    gather_offsets(tag, job.circles, pairs, offsets.data());
    std::uint64_t near = ~find_apart(tag, offsets.data(), pairs.size(), job.period) &
                         ~std::uint64_t{0} >> (round_size - pairs.size());
    for (; near != 0; near &= near - 1) {
      const IndexPair& pair = pairs[static_cast<std::size_t>(std::countr_zero(near))];
      // With no branch on which is the older.
      keys[count++] = by_slot && (flags[pair.a] & flags[pair.b] & flag::dynamic) != 0
                          ? pair_key(std::min(pair.a, pair.b), std::max(pair.a, pair.b))
                          : ordered_key(job.bodies, pair.a, pair.b);
    }
    if (count > keys.size() - round_size || first + round_size >= job.pairs.size()) {
      job.keys.insert(job.keys.end(), keys.begin(), keys.begin() + std::exchange(count, 0));
    }
  }
}

INVAR2D_KERNEL(place_circles, PlaceJob)
INVAR2D_KERNEL(filter_pairs, FilterJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(place_circles_wide);
HWY_EXPORT(filter_pairs_wide);

void Circles::place(const Bodies& bodies, V2 origin, V2 period, double growth, double lead,
                    const Tasks& tasks) {
  circles_.resize(stride * bodies.padded_count());
  period_ = period;
  tasks.for_chunks(bodies.padded_count(), bodies_per_chunk,
                   [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                     PlaceJob job{bodies, origin, period, growth,
                                  lead,   begin,  end,    circles_.data()};
                     INVAR2D_DISPATCH(place_circles, tasks.simd, job);
                   });
}

void Circles::filter(const Bodies& bodies, std::span<const IndexPair> pairs, bool simd,
                     std::vector<std::uint64_t>& keys) const {
  FilterJob job{bodies, circles_.data(), period_, pairs, keys};
  INVAR2D_DISPATCH(filter_pairs, simd, job);
}

}  // namespace invar2d::detail
#endif
