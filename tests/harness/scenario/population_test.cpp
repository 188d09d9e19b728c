#include "scenario/placement/population.hpp"

#include <fmt/format.h>

#include <cmath>
#include <csignal>
#include <invar2d/queries.hpp>
#include <nlohmann/json.hpp>

#include "platform/interrupt.hpp"
#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;

/// Asks the world, which sees walls, tiles and seams, what each body touches.
void expect_all_apart(const Scenario& scenario) {
  const World world = build_world(scenario).world;
  for (const BodyId body : world.bodies()) {
    const BodyState state = world.state(body);
    if (state.type == BodyType::dynamic) {
      ASSERT_EQ(overlap_shape(world, world.shape(body), {state.position, state.angle}).size(), 1U)
          << world.name(body) << " with seed " << scenario.world.seed;
    }
  }
}

/// A walled square that the members cover by exactly this share.
Scenario crowd(const std::string& shape, int count, double share, std::uint64_t seed) {
  const std::string text = fmt::format(
      R"({{"world": {{"size": [1e4, 1e4]}}, "populations": [{{"count": {}, "shape": {}}}]}})",
      count, shape);
  double area = 0;
  for (const PlacedMember& member : place_populations(parsed(text, {.seed = seed}))) {
    area += member.shape.area();
  }
  return parsed(text, {.seed = seed,
                       .sets = {"world.boundary=walls",
                                fmt::format("world.size=[{0},{0}]", std::sqrt(area / share))}});
}

TEST(Populations, AnyShapeFillsHalfItsRegion) {
  for (const char* shape :
       {R"({"circle": 1e-6})", R"({"circle": {"between": [0.05, 2]}})", R"({"box": [1, 1]})",
        R"({"box": [6, 1]})", R"({"rock": {"radius": {"between": [0.4, 0.6]}, "roughness": 0.5}})",
        R"({"polygon": [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]]})"}) {
    for (const int count : {20, 200}) {
      SCOPED_TRACE(fmt::format("{} of {}", count, shape));
      expect_all_apart(crowd(shape, count, 0.5, count));
    }
  }
}

TEST(Populations, DiscsPackFarBeyondWhereRandomPlacementJams) {
  expect_all_apart(crowd(R"({"circle": 1})", 400, 0.72, 1));
}

TEST(Populations, KeepClearOfBodiesTilesEachOtherAndAcrossSeams) {
  const Scenario scenario = parsed(R"({"world": {"boundary": "wrap", "size": [24, 16]},
    "tilemap": {"tile_size": 4, "rows": ["", "#..#"]},
    "bodies": [{"type": "static", "shape": {"circle": 3}},
               {"type": "static", "shape": {"polygon": [[6,9],[14,9],[14,15],[13,15],[13,10],[6,10]]}}],
    "populations": [{"name": "a", "count": 120, "shape": {"circle": 0.5}},
                    {"name": "b", "count": 8, "shape": {"box": [2, 1]}, "region": [[18, 2], [30, 20]]},
                    {"name": "c", "count": 3, "shape": {"rock": {"radius": 2}}}]})");
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    expect_all_apart(reseeded(scenario, seed));
  }
}

TEST(Populations, StayInsideTheirRegionAtTheAngleGiven) {
  const Scenario scenario = parsed(R"({"populations": [
    {"count": 30, "shape": {"box": [2, 1]}, "angle": 0, "region": [[10, -5], [0, -17]]}]})");
  for (const PlacedMember& member : place_populations(scenario)) {
    EXPECT_EQ(member.pose.angle, 0);
    EXPECT_LE(std::abs(member.pose.position.x() - 5), 4);
    EXPECT_LE(std::abs(member.pose.position.y() + 11), 5.5);
  }
}

TEST(Populations, AreSpreadEvenlyAndNumberedByPlace) {
  const Scenario scenario = crowd(R"({"circle": 1})", 4000, 0.3, 3);
  const std::vector<PlacedMember> members = place_populations(scenario);
  const double side = scenario.world.size.x();
  std::array<int, 16> squares{};
  double path = 0;
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Vec2 at = members[k].pose.position;
    ++squares.at(static_cast<int>(4 * at.x() / side) + 4 * static_cast<int>(4 * at.y() / side));
    path += k == 0 ? 0 : (at - members[k - 1].pose.position).norm();
  }
  for (const int count : squares) {
    EXPECT_NEAR(count, 250, 4 * std::sqrt(250));
  }
  // Two points at random lie 0.52 sides apart.
  EXPECT_LT(path / 4000, 0.05 * side);
}

TEST(Populations, DrawEachRangeUniformlyAndEachDirectionAlike) {
  const World world = build_world(parsed(R"({"populations": [{"count": 2000, "velocity": [7, 0],
    "speed": {"between": [1, 3]}, "mass": {"between": [2, 4]}}]})"))
                          .world;
  double speed = 0;
  for (const BodyId body : world.bodies()) {
    speed += (world.state(body).velocity - Vec2(7, 0)).norm() / 2000;
  }
  const Totals totals = world.ledger().start;
  EXPECT_NEAR(speed, 2, 0.05);
  EXPECT_NEAR(totals.mass / 2000, 3, 0.05);
  EXPECT_NEAR((totals.momentum / totals.mass - Vec2(7, 0)).norm(), 0, 0.15);
}

TEST(Populations, AnotherOneChangesNoDraw) {
  const std::string text = R"({"world": {"size": [30, 30]}, "populations": [{"name": "m",
    "count": 50, "shape": {"circle": {"between": [0.4, 0.6]}}, "speed": 5}]})";
  const World alone = build_world(parsed(text)).world;
  for (const bool shares_region : {false, true}) {
    const World both =
        build_world(
            parsed(text,
                   {.sets = {R"(populations.1={"name": "a", "count": 40})",
                             shares_region ? "steps=1" : "populations.1.region=[[40,0],[70,30]]"}}))
            .world;
    for (const BodyId body : alone.bodies()) {
      const BodyState before = alone.state(body);
      const BodyState after = both.state(*both.find(alone.name(body)));
      EXPECT_TRUE(before.mass == after.mass && before.velocity == after.velocity);
      EXPECT_TRUE(shares_region || before.position == after.position);
    }
  }
}

TEST(Populations, SpelledOutTheyGiveTheSameBits) {
  const Scenario scenario = parsed(R"({"seed": 4, "world": {"boundary": "wrap", "size": [14, 14]},
    "shapes": {"chip": {"rock": {"radius": 0.5}}}, "bodies": [{}],
    "pairs": [{"groups": ["rocks", "rocks"], "restitution": 0.5}], "populations": [
    {"name": "rocks", "count": 12, "speed": 9, "Spin": {"between": [-2, 2]},
     "shape": {"rock": {"radius": {"between": [0.5, 1]}, "vertices": {"between": [5, 9]}}}},
    {"count": {"between": [5, 9]}, "shape": {"box": [1, {"between": [0.5, 1]}]},
     "velocity": [{"between": [-9, 9]}, 1], "material": {"friction": {"between": [0, 1]}},
     "split": {"generations": {"between": [1, 3]}}, "angle": {"between": [0, 1]}},
    {"name": "chips", "count": 4, "shape": "chip"},
    {"count": 2, "shape": {"polygon": [[0, 0], [{"between": [0.5, 1]}, 0], [0, 1]]},
     "\nmass": {"between": [1, 2]}}]})");
  const Json plain = spelled_out(scenario);
  EXPECT_FALSE(plain.contains("populations"));
  EXPECT_EQ(hash_after(scenario_from_json(plain, "plain"), 60), hash_after(scenario, 60));
}

TEST(Populations, ListedBodiesTakeRoomFromALargeOne) {
  // The block leaves 40,000 of the area, and each member takes 0.785.
  const auto beside_a_block = [](int count) {
    return fmt::format(R"({{"world": {{"size": [1000, 100]}},
      "bodies": [{{"shape": {{"box": [600, 100]}}, "position": [300, 50], "type": "static"}}],
      "populations": [{{"name": "gas", "count": {}, "shape": {{"circle": 0.5}}}}]}})",
                       count);
  };
  EXPECT_THAT(refusal(beside_a_block(60'000)), HasSubstr("(\"gas\") does not fit"));
  EXPECT_EQ(build_world(parsed(beside_a_block(3000))).world.dynamic_body_count(), 3000U);
}

TEST(Populations, AJamIsFoundOnASampleHoweverManyTheyAre) {
  // Ten million of these would take hours to place. Each has an area of 5.
  const std::string text = R"({"world": {"size": [1e4, 7e3]}, "populations": [{"name": "ells",
    "count": 1e7, "shape": {"polygon": [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]]}}]})";
  EXPECT_THAT(refusal(text), HasSubstr("(\"ells\") does not fit: no way was found"));
  expect_all_apart(crowd(R"({"box": [1, 1]})", 600, 0.6, 1));
}

TEST(Populations, SmallOnesInOneRegionCountAsALargeOne) {
  EXPECT_THAT(refusal(R"({"world": {"size": [60, 60]}, "populations": [
    {"count": 1500, "shape": {"box": [1, 1]}}, {"count": 1500, "shape": {"box": [1, 1]}}]})"),
              HasSubstr("with the others there, it would cover 83%"));
}

TEST(Populations, ASignalEndsTheirPlacing) {
  const Scenario scenario = parsed(R"({"populations": [{"count": 10}]})");
  const SignalGuard guard;
  std::raise(SIGTERM);
  EXPECT_THROW(static_cast<void>(build_world(scenario)), Interrupted);
}

TEST(Populations, WhatCannotFitIsRefusedByName) {
  for (const char* members :
       {R"("count": 1e7)", R"("count": 30)", R"("count": 1, "shape": {"box": [20, 0.1]})"}) {
    EXPECT_THAT(refusal(fmt::format(R"({{"world": {{"size": [10, 10]}},
                                         "populations": [{{"name": "gas", {}}}]}})",
                                    members)),
                HasSubstr("(\"gas\") does not fit"));
  }
}

}  // namespace
}  // namespace invar2d::harness
