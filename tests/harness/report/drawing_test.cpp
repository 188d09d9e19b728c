#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "report/html/camera.hpp"
#include "report/html/event_log.hpp"
#include "report/html/picture.hpp"
#include "report/html/stage.hpp"
#include "session/session.hpp"

// The geometry and the roles that pages and pictures draw.

namespace invar2d::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

MATCHER_P2(IsDrawnAt, x, y, "") { return (arg - Vec2(x, y)).norm() < 1e-9; }

auto is_marked_at(double x, double y) {
  return testing::Field(&SurfaceMark::point, IsDrawnAt(x, y));
}

struct DrawnRun {
  explicit DrawnRun(const std::string& json, std::uint64_t steps = 0)
      : scenario(parse_scenario(json, "drawn.json")), session(scenario, {}, {}, {}) {
    while (session.steps() < steps) {
      session.step();
    }
  }

  [[nodiscard]] std::string svg() const { return picture_svg(session, {}, 100'000); }

  Scenario scenario;
  Session session;
};

TEST(Outlines, PutEachPartWhereItsBodyHoldsIt) {
  const double quarter = std::numbers::pi / 2;
  const Shape shape = Shape::compound(
      {{.shape = Shape::capsule(2, 0.5), .angle = quarter, .name = "trunk"},
       {.shape = Shape::circle(0.25), .position = Vec2(3, 0), .name = "eye", .sensor = true}});
  const std::vector<Outline> outlines = outlines_of(shape, {{10, 20}, quarter});
  ASSERT_EQ(outlines.size(), 2U);
  EXPECT_THAT(outlines[0].points,
              testing::UnorderedElementsAre(IsDrawnAt(9, 20), IsDrawnAt(11, 20)));
  EXPECT_EQ(outlines[0].rounding, 0.5);
  EXPECT_THAT(outlines[1].points, ElementsAre(IsDrawnAt(10, 23)));
  EXPECT_EQ(outlines[1].name, "eye");
  EXPECT_TRUE(outlines[1].sensor && !outlines[0].sensor);
}

TEST(SurfaceMarks, LieOnTheSideThatStopsBodies) {
  EXPECT_THAT(surface_marks(Shape::box(6, 1).rounded(0.25), {0, -5}, {0, 0}, 3),
              ElementsAre(is_marked_at(-2, -0.75), is_marked_at(0, -0.75), is_marked_at(2, -0.75)));
  EXPECT_THAT(surface_marks(Shape::circle(2), {1, 0}, {0, 0}, 3), ElementsAre(is_marked_at(2, 0)));
  EXPECT_THAT(surface_marks(Shape::box(6, 1), {0, 0}, {0, 0}, 3), testing::IsEmpty());
}

TEST(SurfaceMarks, OfAConveyorFollowItsSurfaceAndShowOnceOnALine) {
  const std::vector<SurfaceMark> marks =
      surface_marks(Shape::segment({0, 0}, {4, 3}), {0, 0}, {-1, 0}, 1);
  ASSERT_THAT(marks, ElementsAre(is_marked_at(0, 0)));
  EXPECT_THAT(marks[0].direction, IsDrawnAt(-0.8, -0.6));
}

TEST(Framing, HoldsALongMovingCapsuleAndNotItsCircle) {
  DrawnRun run(R"({"bodies": [{"name": "lift", "type": "kinematic", "velocity": [0, 60],
    "shape": {"capsule": {"length": 20, "radius": 1}}}]})");
  Camera camera;
  std::vector<Frame> frames;
  for (; frames.size() < 3; run.session.step()) {
    frames.push_back(camera.shoot(run.session, 10));
  }
  const Area view = view_of({}, std::array<const Frame*, 3>{frames.data(), &frames[1], &frames[2]});
  EXPECT_THAT(Vec2(view.left, view.low), IsDrawnAt(-11, -1));
  EXPECT_THAT(Vec2(view.right, view.high), IsDrawnAt(11, 3));
}

TEST(Roles, FollowAChangeAndARollbackOfIt) {
  DrawnRun run(R"({"bodies": [{"name": "a", "group": "old"}], "script": [{"step": 0,
    "set": {"body": "a", "type": "static", "group": "new", "sensor": true}}]})");
  Camera camera;
  SessionState start;
  run.session.save(start);
  const Frame before = camera.shoot(run.session, 10);
  run.session.step();
  const Frame after = camera.shoot(run.session, 10);
  run.session.restore(start);
  const Role& changed = after.bodies[0].actor->role;
  EXPECT_TRUE(changed.type == BodyType::fixed && changed.group == "new" && changed.sensor);
  EXPECT_EQ(after.bodies[0].actor->key, before.bodies[0].actor->key);
  EXPECT_EQ(before.bodies[0].actor->role.group, "old");
  EXPECT_TRUE(camera.shoot(run.session, 10).bodies[0].actor->role == before.bodies[0].actor->role);
}

constexpr const char* sloped_map = R"({"tilemap": {"tile_size": 3, "rows": ["=...", "./#i"],
  "legend": {"/": {"polygon": [[0, 1], [1, 1], [1, 0]]}, "=": {"one_way": [0, -1]},
             "i": {"material": {"friction": 0}}}}})";

TEST(ShapedTiles, StandInTheirCellsAndLeaveThePlainOnesJoined) {
  const Stage stage = stage_of(parse_scenario(sloped_map, "map.json"));
  EXPECT_THAT(stage.tiles, ElementsAre(testing::FieldsAre(6, 3, 12, 6)));
  EXPECT_THAT(stage.shaped_tiles,
              testing::UnorderedElementsAre(
                  testing::FieldsAre(testing::_, testing::IsEmpty(), ElementsAre(IsDrawnAt(5, 5)),
                                     IsDrawnAt(2, 2)),
                  testing::FieldsAre(testing::_, ElementsAre(is_marked_at(0, -1.5)),
                                     ElementsAre(IsDrawnAt(1.5, 1.5)), IsDrawnAt(1.5, 1.5))));
}

TEST(ShapedTiles, BecomeBlocksWhenThereAreTooMany) {
  const Stage stage = stage_of(parse_scenario(sloped_map, "map.json"), 2, Medium::picture);
  EXPECT_EQ(stage.tile_block, 2);
  EXPECT_THAT(stage.shaped_tiles, testing::IsEmpty());
  EXPECT_THAT(stage.tiles, ElementsAre(testing::FieldsAre(0, 0, 12, 6)));
}

// A picture is 688 pixels wide inside its margin, so a unit of these worlds is one pixel.

TEST(Picture, DrawsACapsuleWithRoundCapsOnBothSidesOfASeam) {
  const std::string svg =
      DrawnRun(R"({"world": {"boundary": "wrap", "size": [688, 100]}, "bodies": [
    {"name": "pill", "shape": {"capsule": {"length": 40, "radius": 10}}, "position": [5, 50]}]})")
          .svg();
  EXPECT_THAT(svg, HasSubstr("A10.00,10.00 0 0 0 35.00,50.00"));
  EXPECT_THAT(svg, HasSubstr("A10.00,10.00 0 0 0 663.00,50.00"));
}

TEST(Picture, FillsNoChainNorLoopNorSensorPart) {
  const std::string svg =
      DrawnRun(R"({"world": {"boundary": "walls", "size": [688, 100]}, "bodies": [
    {"type": "static", "shape": {"chain": {"points": [[10, 10], [20, 30], [30, 10]]}}},
    {"type": "static", "shape": {"chain": {"points": [[40, 10], [50, 30], [60, 10]], "loop": true}}},
    {"name": "hero", "position": [200, 50], "shape": {"parts": [{"shape": {"box": [20, 20]}},
      {"shape": {"circle": 5}, "position": [0, -10], "sensor": true, "name": "<feet>"}]}}]})")
          .svg();
  EXPECT_THAT(svg,
              HasSubstr(R"(<polyline points="10.00,90.00 20.00,70.00 30.00,90.00" fill="none")"));
  EXPECT_THAT(svg,
              HasSubstr(R"(<polygon points="40.00,90.00 50.00,70.00 60.00,90.00" fill="none")"));
  EXPECT_THAT(svg, HasSubstr(R"(stroke-dasharray="4 3"><title>hero: &#60;feet&#62;</title>)"));
  EXPECT_THAT(svg, Not(HasSubstr(R"(stroke-dasharray="4 3"><title>hero</title>)")));
}

TEST(Picture, LetsARopeHangOnlyIfItIsSlack) {
  const auto with_length = [](const std::string& length) {
    return DrawnRun(R"({"world": {"boundary": "walls", "size": [688, 100]},
      "bodies": [{"name": "a", "position": [100, 80]}],
      "joints": [{"name": "<i>", "type": "rope", "a": "a", "anchor_b": [210, 80], "length": )" +
                    length + "}]}")
        .svg();
  };
  EXPECT_THAT(with_length("110"),
              HasSubstr(R"(rope &#60;i&#62;</title><polyline points="100.00,20.00 210.00,20.00")"));
  // A parabola of depth h over a chord d is about √(d² + 16h²/3) long.
  EXPECT_THAT(with_length("130"), HasSubstr(" 155.00,50.00 "));
}

TEST(Breaks, AreLoggedOnceAndCrossedInThePicture) {
  const DrawnRun run(R"({"world": {"gravity": [0, -10]},
    "bodies": [{"name": "lamp", "mass": 1, "position": [2, 3]}],
    "joints": [{"name": "hook", "type": "hinge", "a": "lamp", "break_force": 5}]})",
                     1);
  EventLog log;
  log.note(run.session);
  log.note(run.session);
  EXPECT_THAT(log.breaks(),
              ElementsAre(testing::FieldsAre(1, "hook breaks between lamp and the world",
                                             IsDrawnAt(2, 3), testing::IsEmpty())));
  EXPECT_THAT(run.svg(), HasSubstr(R"(class="break")"));
  EXPECT_THAT(run.svg(), Not(HasSubstr("hook")));
}

}  // namespace
}  // namespace invar2d::harness
