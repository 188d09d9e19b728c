#pragma once

#include <invar2d/rules.hpp>
#include <optional>
#include <vector>

namespace invar2d::harness {

enum class RockStyle : std::uint8_t {
  arcade,  ///< disc bodies with an outline of their own, and the lossy split
  exact,   ///< spinning polygons, cut along the bullet's path
};

/// The dodger's rocks: how they are made, met and broken.
class DodgerRocks {
 public:
  DodgerRocks(Setup& setup, RockStyle style, const Vec2& screen);

  void state(Fields& fields);

  /// Follows what the scenario and its script did to the group of rocks.
  void take_stock(const World& world);
  /// One rock from outside the screen, on its way to the middle.
  void spawn(World& world);
  void remove_strays(World& world);
  void remove_all(World& world);
  void split(World& world, BodyId rock, const Line& path);

  // These two test the outlines.
  [[nodiscard]] std::optional<BodyId> first_hit(const World& world, const Vec2& from,
                                                const Vec2& to) const;
  [[nodiscard]] std::vector<BodyId> touching(const World& world, BodyId ship) const;

  [[nodiscard]] std::vector<Figure> outlines(const World& world) const;

 private:
  struct Rock {
    BodyId body;
    std::vector<Vec2> outline;  ///< about a disc's centre; a polygon needs none

    void state(Fields& fields);
  };
  struct PlacedOutline {
    Shape shape;
    Pose pose;
  };

  void enlist(const World& world, BodyId body, const Range& vertices);
  Shape draw_outline(double radius, const Range& vertices);
  Vec2 draw_entry();
  /// Nothing if the rock is farther than `reach` from the point, which spares making the shape.
  [[nodiscard]] std::optional<PlacedOutline> outline_near(const World& world, const Rock& rock,
                                                          const Vec2& point, double reach) const;

  RockStyle style_;
  Vec2 screen_;
  double spawn_margin_;
  double remove_margin_;
  double aim_spread_;
  Range speed_;
  Range radius_;
  Range vertices_;
  double roughness_;
  SplitRule split_;
  Range fragment_vertices_{5, 8};
  double spin_ = 0;

  std::vector<Rock> rocks_;
  int serial_ = 0;  ///< goes on through a restart, so that no name comes twice
  Random random_;
};

}  // namespace invar2d::harness
