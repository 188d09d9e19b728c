#include "math/trigonometry.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <invar2d/math.hpp>
#include <invar2d/random.hpp>
#include <limits>
#include <numbers>
#include <vector>

namespace invar2d {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double ulps_off(double value, long double truth) {
  const double size = std::abs(static_cast<double>(truth));
  return static_cast<double>(std::abs(value - truth) / (std::nextafter(size, infinity) - size));
}

double rotation_error(double angle) {
  return std::max(ulps_off(sine(angle), std::sin(static_cast<long double>(angle))),
                  ulps_off(cosine(angle), std::cos(static_cast<long double>(angle))));
}

TEST(Trigonometry, SineAndCosineAreWithinAnUlpAtEverySize) {
  Random random = Random::stream(1, "angles");
  for (int exponent = -60; exponent < 1024; ++exponent) {
    for (int trial = 0; trial < (exponent > -3 && exponent < 24 ? 4000 : 20); ++trial) {
      const double angle = std::ldexp(random.between(-1, 1), exponent);
      ASSERT_LT(rotation_error(angle), 1) << std::hexfloat << angle;
    }
  }
}

TEST(Trigonometry, NearWholeQuarterTurnsNothingCancels) {
  for (int quarters = 1; quarters < 3'000'000; quarters += 1 + quarters / 5000) {
    const auto angle = static_cast<double>(quarters * std::numbers::pi_v<long double> / 2);
    ASSERT_LT(rotation_error(angle), 1) << quarters;
  }
  // The double that comes closest to a multiple of π/2.
  EXPECT_LT(rotation_error(std::ldexp(6381956970095103.0, 797)), 1);
}

TEST(Trigonometry, TwoAnglesAtOnceGetTheBitsOfEachAlone) {
  Random random = Random::stream(1, "twin angles");
  std::vector<double> angles{0, -0.0, std::numbers::pi, 1e-320, 1e300, infinity, std::nan("")};
  for (int exponent = -40; exponent < 160; ++exponent) {
    angles.push_back(std::ldexp(random.between(-1, 1), exponent / 4));
  }
  using Bits = std::array<std::uint64_t, 4>;
  for (const double first : angles) {
    for (const double second : angles) {
      const std::array alone{detail::rotation_of(first), detail::rotation_of(second)};
      ASSERT_EQ(std::bit_cast<Bits>(detail::rotations_of(first, second)),
                std::bit_cast<Bits>(alone))
          << std::hexfloat << first << ", " << second;
    }
  }
}

TEST(Trigonometry, ZeroIsExactAndInfinityIsNotANumber) {
  EXPECT_EQ(rotated({3, 4}, 0), Vec2(3, 4));
  EXPECT_TRUE(std::signbit(sine(-0.0)));
  EXPECT_TRUE(std::isnan(sine(infinity)));
  EXPECT_TRUE(std::isnan(cosine(std::nan(""))));
  EXPECT_TRUE(std::isnan(arctangent(1, std::nan(""))));
}

TEST(Trigonometry, APositiveAngleTurnsXTowardY) {
  const Vec2 turned = rotated({2, 0}, std::numbers::pi / 6);
  EXPECT_DOUBLE_EQ(turned.x(), std::sqrt(3.0));
  EXPECT_DOUBLE_EQ(turned.y(), 1);
}

TEST(Trigonometry, ArctangentIsWithinTwoUlps) {
  Random random = Random::stream(2, "slopes");
  for (int trial = 0; trial < 200'000; ++trial) {
    const double x = random.between(-1, 1);
    const double y = std::ldexp(random.between(-1, 1), trial % 2 == 0 ? 0 : trial % 140 - 70);
    const long double truth = std::atan2(static_cast<long double>(y), static_cast<long double>(x));
    ASSERT_LT(ulps_off(arctangent(y, x), truth), 2) << y << " " << x;
  }
}

TEST(Trigonometry, ArctangentFollowsTheStandardOnAxesAndAtInfinity) {
  for (const double y : {0.0, -0.0, 1.0, -1.0, infinity, -infinity}) {
    for (const double x : {0.0, -0.0, 1.0, -1.0, infinity, -infinity}) {
      EXPECT_EQ(arctangent(y, x), std::atan2(y, x)) << y << " " << x;
      EXPECT_EQ(std::signbit(arctangent(y, x)), std::signbit(y));
    }
  }
}

}  // namespace
}  // namespace invar2d
