#include <gtest/gtest.h>

#include <invar2d/interpolation.hpp>
#include <numbers>

namespace invar2d {
namespace {

const WorldDef drawn_torus{.boundary = Boundary::wrap, .size = {100, 50}};

TEST(Interpolation, TakesTheShortWayAcrossASeamOnlyOnATorus) {
  const Pose before{{98, 1}, 0};
  const Pose after{{2, 47}, 0};
  EXPECT_EQ(interpolated(drawn_torus, before, after, 0.25).position, Vec2(99, 0));
  EXPECT_EQ(interpolated(drawn_torus, before, after, 0.75).position, Vec2(1, 48));
  EXPECT_EQ(interpolated({}, before, after, 0.5).position, Vec2(50, 24));
}

TEST(Interpolation, TurnsTheShortWayRound) {
  EXPECT_DOUBLE_EQ(interpolated({}, {{0, 0}, 3}, {{0, 0}, -3}, 0.5).angle, std::numbers::pi);
  EXPECT_DOUBLE_EQ(interpolated({}, {{0, 0}, 100}, {{0, 0}, 99}, 0.5).angle, 99.5);
}

TEST(MirrorImages, AreOneAtASeamAndThreeAtACorner) {
  EXPECT_TRUE(mirror_images(drawn_torus, {{50, 25}, 0}, 5).empty());
  EXPECT_TRUE(mirror_images(drawn_torus, {{5, 45}, 0}, 5).empty());
  EXPECT_TRUE(mirror_images({}, {{1, 1}, 0}, 5).empty());
  const std::vector<Pose> seam = mirror_images(drawn_torus, {{98, 25}, 1}, 5);
  ASSERT_EQ(seam.size(), 1);
  EXPECT_EQ(seam[0].position, Vec2(-2, 25));
  EXPECT_EQ(seam[0].angle, 1);
  EXPECT_EQ(mirror_images(drawn_torus, {{1, 49}, 0}, 5).size(), 3);
}

}  // namespace
}  // namespace invar2d
