#include "laws/near_pairs.hpp"

#include <gtest/gtest.h>

namespace invar2d::detail::laws {
namespace {

TEST(NearPairs, ALevelLineOrATallWallAddsOnlyItsOwnWork) {
  for (const Box& odd : {Box{{0, 0}, {200, 0}}, Box{{0, 7}, {200, 7}}, Box{{0, 0}, {0, 200}}}) {
    NearPairs near;
    near.items.push_back({odd, 0, true});
    for (std::uint32_t k = 0; k < 10'000; ++k) {
      const std::uint32_t row = k / 100;
      const V2 corner{2.0 * (k % 100), 2.0 * row};
      near.items.push_back({{corner, corner + V2{1, 1}}, k + 1, true});
    }
    EXPECT_EQ(near.find({}).size(), 100U);
    EXPECT_LT(near.work(), 15'000U);
  }
}

}  // namespace
}  // namespace invar2d::detail::laws
