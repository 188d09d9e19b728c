#include "math/trigonometry.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>

#include "math/convert.hpp"
#include "math/exact.hpp"
#include "math/float_mode.hpp"

namespace invar2d::detail {
namespace {

constexpr Wide quarter_turn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// An angle as quarters·π/2 + rest, with |rest| ≤ π/4. Only two bits of `quarters` matter.
struct Reduced {
  std::uint64_t quarters = 0;
  Wide rest;
};

/// The binary digits of 2/π, after one word of zeros.
constexpr std::array<std::uint64_t, 20> two_over_pi_digits{
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

/// The 64 digits of 2/π from the one worth 2^-place on.
std::uint64_t two_over_pi_word(int place) {
  const auto word = static_cast<std::size_t>(place + 63) / 64;
  const auto shift = static_cast<unsigned>(place + 63) % 64;
  const std::uint64_t next = shift == 0 ? 0 : two_over_pi_digits[word + 1] >> (64 - shift);
  return two_over_pi_digits[word] << shift | next;
}

/// Payne and Hanek's reduction, for any finite angle beyond π/4. With |angle| = m·2^e, the digits
/// of 2/π before place e − 1 add only whole turns, and 192 more are enough for every double.
[[gnu::noinline]] Reduced reduce_exactly(double angle) {
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(angle));
  const std::uint64_t mantissa = (bits & ((1ULL << 52U) - 1)) | 1ULL << 52U;
  const int exponent = static_cast<int>(bits >> 52U) - 1075;

  // The two middle words of the product. The top two bits of `high` count the quarters.
  std::uint64_t from_tail = 0;
  hwy::Mul128(mantissa, two_over_pi_word(exponent + 127), &from_tail);
  std::uint64_t high = 0;
  std::uint64_t low = hwy::Mul128(mantissa, two_over_pi_word(exponent + 63), &high) + from_tail;
  high += mantissa * two_over_pi_word(exponent - 1) + (low < from_tail ? 1 : 0);

  const bool round_up = (high >> 61U & 1U) != 0;
  const std::uint64_t quarters = (high >> 62U) + (round_up ? 1 : 0);
  high = high << 2U | low >> 62U;
  low <<= 2U;
  if (round_up) {
    high = ~high + (low == 0 ? 1 : 0);
    low = 0 - low;
  }

  Wide rest;
  for (double worth = 0x1p-128; (high | low) != 0; worth *= 0x1p32) {
    rest += exact_sum(worth * static_cast<std::uint32_t>(low), 0);
    low = low >> 32U | high << 32U;
    high >>= 32U;
  }
  rest = rest * quarter_turn;
  return {angle < 0 ? 0 - quarters : quarters, round_up != (angle < 0) ? -rest : rest};
}

template <class Real>
struct NearZero {
  Real cosine;
  Real sine;
};

/// Taylor's series for x + low, whose first omitted terms are under 2⁻⁵⁸ at π/4.
template <class Real>
[[gnu::always_inline]] inline NearZero<Real> rotation_near_zero(Real x, Real low) {
  const Real z = x * x;
  const Real z2 = z * z;
  const Real z4 = z2 * z2;
  const Real odd = ((-1.0 / 6 + z * (1.0 / 120)) + z2 * (-1.0 / 5040 + z * (1.0 / 362880))) +
                   z4 * ((-1.0 / 39916800 + z * (1.0 / 6227020800)) +
                         z2 * (-1.0 / 1307674368000 + z * (1.0 / 355687428096000)));
  const Real even =
      ((1.0 / 24 + z * (-1.0 / 720)) + z2 * (1.0 / 40320 + z * (-1.0 / 3628800))) +
      z4 * ((1.0 / 479001600 + z * (-1.0 / 87178291200)) + z2 * (1.0 / 20922789888000));
  const Real lead = 1.0 + -0.5 * z;
  const Real dropped = -0.5 * z - (lead - 1.0);
  return {lead + (dropped + (z2 * even - x * low)), x + (x * z * odd + lead * low)};
}

[[gnu::always_inline]] inline Rotation turned_by(std::uint64_t quarters, NearZero<double> near) {
  static constexpr std::array<double, 4> cosine_sign{1, -1, -1, 1};
  static constexpr std::array<double, 4> sine_sign{1, 1, -1, -1};
  // Indexed, since the quadrants of many bodies would defeat the branch predictor.
  const std::array<double, 2> pair{near.cosine, near.sine};
  const std::size_t quadrant = quarters & 3U;
  return {cosine_sign[quadrant] * pair[quadrant & 1U], sine_sign[quadrant] * pair[~quadrant & 1U]};
}

[[gnu::always_inline]] inline Rotation rotation_from(Reduced angle) {
  return turned_by(angle.quarters, rotation_near_zero(angle.rest.high, angle.rest.low));
}

/// Cody and Waite: π/2 in three parts, the first two so short that their multiples are exact.
[[gnu::always_inline]] inline std::optional<Reduced> reduce_quickly(double angle) {
  constexpr double rounder = 0x1.8p52;
  const double shifted = angle * (2 * std::numbers::inv_pi) + rounder;
  const double quarters = shifted - rounder;
  const Wide most =
      exact_sum(angle - quarters * 0x1.921fb54400000p+0, quarters * -0x1.0b4611a600000p-34);
  const Wide rest = ordered_sum(most.high, most.low - quarters * 0x1.3198a2e037073p-69);
  const double count = std::abs(quarters);
  if (count < 0x1p20 && std::abs(rest.high) >= count * 0x1p-60) [[likely]] {
    return Reduced{std::bit_cast<std::uint64_t>(shifted), rest};
  }
  return std::nullopt;
}

/// The arctangent of a ratio from 0 to 1: atan t = atan c + atan((t − c)/(1 + t·c)).
Wide arctangent_of_ratio(double ratio) {
  static constexpr std::array<Wide, 7> of_eighths_from_two{
      {{0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
       {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
       {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
       {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
       {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
       {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
       {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};
  Wide base;
  double rest = ratio;
  if (ratio >= 3.0 / 16) {
    const auto eighths = static_cast<std::size_t>(std::floor(8 * ratio + 0.5));
    const double nearest = static_cast<double>(eighths) / 8;
    base = of_eighths_from_two[eighths - 2];
    rest = (ratio - nearest) / (1 + ratio * nearest);
  }
  const double z = rest * rest;
  double series = 0;
  for (int power = 23; power >= 3; power -= 2) {
    series = 1.0 / power - z * series;
  }
  return base + ordered_sum(rest, -rest * z * series);
}

}  // namespace

Rotation rotation_of(double angle) {
  if (angle == 0) {
    return {};
  }
  if (const std::optional<Reduced> reduced = reduce_quickly(angle)) [[likely]] {
    return rotation_from(*reduced);
  }
  if (!std::isfinite(angle)) {
    return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
  }
  return rotation_from(reduce_exactly(angle));
}

std::array<Rotation, 2> rotations_of(double first, double second) {
#ifdef __GNUC__
  // Two doubles in one register. Their arithmetic is that of each alone.
  using Twin [[gnu::vector_size(16)]] = double;
  const std::optional<Reduced> a = reduce_quickly(first);
  const std::optional<Reduced> b = reduce_quickly(second);
  if (a && b) [[likely]] {
    const NearZero<Twin> both =
        rotation_near_zero(Twin{a->rest.high, b->rest.high}, Twin{a->rest.low, b->rest.low});
    return {turned_by(a->quarters, {both.cosine[0], both.sine[0]}),
            turned_by(b->quarters, {both.cosine[1], both.sine[1]})};
  }
#endif
  return {rotation_of(first), rotation_of(second)};
}

}  // namespace invar2d::detail

namespace invar2d {

double sine(double angle) {
  const detail::FloatMode mode;
  return angle == 0 ? angle : detail::rotation_of(angle).s;
}

double cosine(double angle) {
  const detail::FloatMode mode;
  return detail::rotation_of(angle).c;
}

double arctangent(double y, double x) {
  const detail::FloatMode mode;
  if (std::isnan(x) || std::isnan(y)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  const double ratio_if_equal = large == 0 ? 0 : 1;
  detail::Wide angle = detail::arctangent_of_ratio(small == large ? ratio_if_equal : small / large);
  if (std::abs(y) > std::abs(x)) {
    angle = detail::quarter_turn - angle;
  }
  if (std::signbit(x)) {
    angle = detail::quarter_turn + detail::quarter_turn - angle;
  }
  return std::copysign(angle.high, y);
}

Vec2 rotated(const Vec2& vector, double angle) {
  const detail::FloatMode mode;
  return detail::exported(rotate(detail::rotation_of(angle), detail::plain(vector)));
}

}  // namespace invar2d
