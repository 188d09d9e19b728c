#include <gtest/gtest.h>

#include <array>
#include <invar2d/error.hpp>
#include <invar2d/random.hpp>

namespace invar2d {
namespace {

// Random123's known answers for Philox4x32-10. The seed is the key, draws and purpose are the
// counter, and a draw is the first two words of the block.
TEST(Random, GivesPhiloxKnownAnswers) {
  EXPECT_EQ((Random{0, 0, 0}.bits()), 0xe169c58d'6627e8d5);
  EXPECT_EQ((Random{~0ULL, ~0ULL, ~0ULL}.bits()), 0x41c83b0e'408f276d);
  EXPECT_EQ((Random{0x299f31d0'a4093822, 0x03707344'13198a2e, 0x85a308d3'243f6a88}.bits()),
            0x94fdcceb'd16cfe09);
}

TEST(Random, SeedAndPurposeChooseTheStream) {
  const std::uint64_t first = Random::stream(7, "rocks").bits();
  EXPECT_EQ(Random::stream(7, "rocks").bits(), first);
  EXPECT_NE(Random::stream(8, "rocks").bits(), first);
  EXPECT_NE(Random::stream(7, "ships").bits(), first);
}

TEST(Random, IntegersCoverBothEndsEvenly) {
  Random random = Random::stream(1, "dice");
  std::array<int, 6> counts{};
  for (int roll = 0; roll < 60'000; ++roll) {
    ++counts.at(static_cast<std::size_t>(random.integer(-2, 3) + 2));
  }
  for (const int count : counts) {
    EXPECT_NEAR(count, 10'000, 4 * 91);  // four standard deviations
  }
}

TEST(Random, AnEmptyRangeOfIntegersIsRefused) {
  Random random;
  EXPECT_THROW(random.integer(0, -1), Error);
  EXPECT_EQ(random.draws, 0U);
  EXPECT_EQ(random.integer(7, 7), 7);
}

}  // namespace
}  // namespace invar2d
