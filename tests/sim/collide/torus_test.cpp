#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>
#include <set>

#include "support/pair_scene.hpp"
#include "support/tile_maps.hpp"

// On a torus, a body's own images are solid like any other.

namespace invar2d::test {
namespace {

enum class Ring { box, wider_box, terrain, belt, two_boxes };

/// A torus of 20 × 10, with a floor all round it whose top is y = 1.
World ring_world(Ring ring, WorldDef def, BroadPhase broad_phase = BroadPhase::automatic) {
  def.boundary = Boundary::wrap;
  def.size = {20, 10};
  World world(def, {.broad_phase = broad_phase});
  BodyDef floor = fixed(box(ring == Ring::wider_box ? 47 : 20, 1, {10, 0.5}));
  if (ring == Ring::terrain) {
    floor.shape = Shape::polygon({{0, 0}, {5, 0.7}, {9, 0}, {14, 0.6}, {20, 0}, {20, 1}, {0, 1}});
    floor.position = floor.shape.centroid();
  } else if (ring == Ring::belt) {
    floor.type = BodyType::kinematic;
  } else if (ring == Ring::two_boxes) {
    floor = fixed(box(10, 1, {5, 0.5}));
    world.spawn(fixed(box(10, 1, {15, 0.5})));
  }
  world.spawn(floor);
  return world;
}

class RingFloor : public testing::TestWithParam<Ring> {};

TEST_P(RingFloor, NothingSnagsOnItsSeam) {
  for (const BroadPhase broad_phase : {BroadPhase::automatic, BroadPhase::brute}) {
    for (const double speed : {5.5, -13.0, 90.0}) {
      for (const BodyDef& def :
           {box(1, 1, {12, 1.4995}, {speed, 0}), disc(0.5, {12, 1.4995}, {speed, 0})}) {
        World world = ring_world(GetParam(), {.gravity = {0, -10}, .restitution = 0}, broad_phase);
        const BodyId body = world.spawn(def);
        run(world, 240);
        EXPECT_TRUE(near(world.state(body).velocity, {speed, 0}, 1e-3)) << speed;
        EXPECT_NEAR(world.state(body).angle, 0, 1e-3);
      }
    }
  }
}

TEST_P(RingFloor, ABoxThatLandsFlatOnItsSeamDoesNotSpin) {
  World world = ring_world(GetParam(), {});
  const BodyId body = world.spawn(box(2, 1, {0.3, 2.51}, {0, -2}));
  run(world, 60);
  EXPECT_TRUE(near(world.state(body).velocity, {0, 2}, 1e-12));
  EXPECT_NEAR(world.state(body).spin, 0, 1e-12);
}

INSTANTIATE_TEST_SUITE_P(Rings, RingFloor,
                         testing::Values(Ring::box, Ring::wider_box, Ring::terrain, Ring::belt,
                                         Ring::two_boxes));

TEST(OwnImages, ARaftAsWideAsTheWorldSlidesOverAPost) {
  World world({.boundary = Boundary::wrap, .size = {20, 10}, .restitution = 0});
  world.spawn(fixed(box(1, 1, {3, 0.5})));
  const BodyId raft = world.spawn(box(20, 1, {10, 1.4995}, {5, 0}));
  run(world, 300);
  EXPECT_EQ(world.state(raft).velocity, Vec2(5, 0));
}

TEST(OwnImages, AStepAtTheSeamIsStillAWall) {
  World world({.boundary = Boundary::wrap, .size = {20, 10}});
  const Shape stair = Shape::polygon({{0, 0}, {20, 0}, {20, 1}, {5, 1}, {5, 3}, {0, 3}});
  world.spawn(fixed({.shape = stair, .position = stair.centroid()}));
  EXPECT_NEAR(cast_shape(world, Shape::box(1, 1), {{18.5, 1.5}, 0}, {22.5, 1.5}).value().fraction,
              0.25, 1e-13);
  const BodyId slider = world.spawn(box(1, 1, {18, 1.5}, {3, 0}));
  run(world, 60);
  EXPECT_TRUE(near(world.state(slider).velocity, {-3, 0}, 1e-12));
}

TEST(OwnImages, ContactsAtTwoImagesHaveTheirOwnIds) {
  World world({.boundary = Boundary::wrap, .size = {4, 10}, .tiles = tile_map({"####"}, 1)});
  const BodyId floor = world.spawn(fixed(box(4, 1, {2, 0.5})));
  const BodyId plank = world.spawn(box(3.8, 1, {0.5, 1.5}));
  PairScene scene(world);
  EXPECT_NE(scene.contacts(plank, floor, 0.01).at(0).parts,
            scene.contacts(plank, floor, 0.01, 0, {-4, 0}).at(0).parts);
  std::set<std::uint64_t> ids;
  for (const detail::Contact& contact : scene.contacts(plank, tiles_id, 0.01)) {
    ids.insert(contact.parts);
  }
  EXPECT_EQ(ids.size(), 5U);
}

TEST(OwnImages, QueriesSeeNoSeam) {
  for (const Ring ring : {Ring::box, Ring::terrain}) {
    World world = ring_world(ring, {});
    EXPECT_EQ(cast_ray(world, {0, 0.5}, {0, 3}).value().fraction, 0) << "it starts inside";
    EXPECT_EQ(cast_ray(world, {0, 3}, {0, -1}).value().normal, Vec2(0, 1));
    EXPECT_FALSE(cast_ray(world, {0, 1}, {0, 3}));
    EXPECT_FALSE(cast_shape(world, Shape::box(1, 1), {{10, 1.5}, 0}, {70, 1.5}));
    for (BodyDef def : {box(1, 1, {18, 1.499}), disc(0.5, {18, 1.499})}) {
      def.type = BodyType::kinematic;
      EXPECT_FALSE(move_and_slide(world, world.spawn(def), {4, 0}).blocked_x);
    }
  }
}

}  // namespace
}  // namespace invar2d::test
