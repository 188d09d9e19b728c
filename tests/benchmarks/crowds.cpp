#include "crowds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

namespace invar2d::benchmarks {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180;

Scene open_scene() {
  return {.walled = false, .gravity = 10, .restitution = 0, .friction = 0.6, .crowded = true};
}

Vec2 polar(double radius, double angle) { return rotated({radius, 0}, angle); }

void add_fixed(Scene& scene, const Shape& shape, const Vec2& position) {
  scene.bodies.push_back({shape, {position}, BodyType::fixed});
}

void add_line(Scene& scene, double half_length, double height) {
  add_fixed(scene, Shape::segment({-half_length, 0}, {half_length, 0}), {0, height});
}

/// Of many fixed blocks that overlap a little.
void add_barrel(Scene& scene, int half_width, int height) {
  for (int x = -half_width; x <= half_width; ++x) {
    add_fixed(scene, Shape::box(1.1, 1), {x, 0});
  }
  for (const int x : {-half_width, half_width}) {
    for (int y = 1; y <= height; ++y) {
      add_fixed(scene, Shape::box(1, 1.1), {x, y});
    }
  }
}

void add_square_of_boxes(Scene& scene, double size, int count, double pitch, const Vec2& first) {
  const Shape box = Shape::box(size, size);
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) {
      scene.bodies.push_back({box, {first + pitch * Vec2(column, row)}});
    }
  }
}

void add_pyramid(Scene& scene, int base, const Vec2& foot) {
  const Shape box = Shape::box(1, 1);
  for (int row = 0; row < base; ++row) {
    for (int column = 0; column < base - row; ++column) {
      scene.bodies.push_back({box, {foot + Vec2(0.5 * row + column, row + 0.5)}});
    }
  }
}

Scene large_pyramid() {
  Scene scene = open_scene();
  add_fixed(scene, Shape::box(200, 2), {0, -1});
  add_pyramid(scene, 100, {-49.5, 0});
  return scene;
}

Scene many_pyramids() { return shelves_of_pyramids(400); }

/// A net of discs that hangs by seven in the middle of its top row.
Scene joint_grid() {
  constexpr int side = 100;
  Scene scene = open_scene();
  for (int column = 0; column < side; ++column) {
    for (int row = 0; row < side; ++row) {
      const std::size_t own = scene.bodies.size();
      const bool held = row == 0 && std::abs(column - side / 2) <= 3;
      const Vec2 place(column, -row);
      scene.bodies.push_back(
          {Shape::circle(0.4), {place}, held ? BodyType::fixed : BodyType::dynamic, {}, 1});
      if (row > 0) {
        scene.hinges.push_back({own, own - 1, place + Vec2(0, 0.5)});
      }
      if (column > 0 && (!held || scene.bodies[own - side].type == BodyType::dynamic)) {
        scene.hinges.push_back({own, own - side, place - Vec2(0.5, 0)});
      }
    }
  }
  return scene;
}

Scene smash() {
  Scene scene = open_scene();
  scene.gravity = 0;
  scene.bodies.push_back(
      {Shape::box(8, 8), {{-20, 0}, {40, 0}}, BodyType::dynamic, {.density = 8}});
  const Shape brick = Shape::box(0.4, 0.4);
  for (int column = 0; column < 120; ++column) {
    for (int row = -40; row < 40; ++row) {
      scene.bodies.push_back({brick, {{30 + column * 0.4, row * 0.4}}});
    }
  }
  return scene;
}

Scene tumbler() {
  Scene scene = open_scene();
  const Shape drum = Shape::compound({{Shape::box(1, 20), Vec2(10, 0)},
                                      {Shape::box(1, 20), Vec2(-10, 0)},
                                      {Shape::box(20, 1), Vec2(0, 10)},
                                      {Shape::box(20, 1), Vec2(0, -10)}});
  scene.bodies.push_back({drum, {{0, 10}}, BodyType::dynamic, {.density = 50}});
  scene.hinges.push_back({.anchor = {0, 10}, .motor = Motor{25 * degree, 1e8}});
  add_square_of_boxes(scene, 0.25, 45, 0.4, {-9, 1});
  return scene;
}

Scene washer() {
  std::vector<Part> parts;
  const auto add_sector = [&](double inner, double outer, int from, int to) {
    parts.push_back({Shape::polygon({polar(inner, from * degree), polar(inner, to * degree),
                                     polar(outer, to * degree), polar(outer, from * degree)})});
  };
  for (int angle = 0; angle < 360; angle += 10) {
    add_sector(16, 18, angle - 1, angle + 11);
  }
  for (int angle = 0; angle < 360; angle += 90) {
    add_sector(14, 16, angle, angle + 10);
  }
  Scene scene = open_scene();
  scene.bodies.push_back(
      {Shape::compound(parts), {.position = {0, 10}, .spin = 25 * degree}, BodyType::kinematic});
  add_square_of_boxes(scene, 0.2, 90, 0.21, {-9.9, 0.1});
  return scene;
}

Scene junkyard() {
  std::array<double, 5> angles{};
  for (std::size_t k = 1; k < angles.size(); ++k) {
    angles[k] = std::fmod(static_cast<double>(k) * pi * (std::sqrt(5.0) - 1), 2 * pi);
  }
  std::sort(angles.begin(), angles.end());
  std::vector<Vec2> outline(angles.size());
  std::transform(angles.begin(), angles.end(), outline.begin(),
                 [](double angle) { return polar(0.25, angle); });
  const Shape junk = Shape::polygon(outline);
  Scene scene = open_scene();
  add_barrel(scene, 80, 50);
  for (int column = 0; column < 200; ++column) {
    for (int row = 0; row < 40; ++row) {
      scene.bodies.push_back(
          {junk, {{0.75 * column - 75 + (row % 2 == 1 ? 0.1 : -0.1), 15 + row}}});
    }
  }
  scene.bodies.push_back({Shape::box(4, 8), {{0, 4}}, BodyType::kinematic});
  scene.drive = [](int step) { return Vec2(polar(12, step / 300.0).x(), 0); };
  return scene;
}

Scene compounds() {
  const Shape dart = Shape::compound({{Shape::polygon({{-1, 0}, {0.5, 1}, {0, 2}})},
                                      {Shape::polygon({{1, 0}, {-0.5, 1}, {0, 2}})}});
  Scene scene = open_scene();
  add_barrel(scene, 40, 100);
  add_line(scene, 800, -80);
  for (int column = 0; column < 20; ++column) {
    for (int row = 0; row < 150; ++row) {
      const Vec2 place(2 * column - 19 + (row % 2 == 1 ? -0.25 : 0.25), 2.25 * row + 6.575);
      scene.bodies.push_back({dart, {place}, BodyType::dynamic, {.friction = 0.5}});
    }
  }
  return scene;
}

/// Its bodies start deep in each other, and its blade crushes some.
Scene spinner() {
  std::vector<Vec2> rim(360);
  for (std::size_t k = 0; k < rim.size(); ++k) {
    rim[k] = polar(40, static_cast<double>(k) * degree);
  }
  Scene scene = open_scene();
  scene.bodies.push_back({Shape::chain(rim, true), {{0, 32}}, BodyType::fixed, {.friction = 0.1}});
  scene.bodies.push_back(
      {Shape::box(0.8, 40).rounded(0.2), {{0, 12}}, BodyType::dynamic, {.friction = 0}});
  scene.hinges.push_back({.a = 1, .b = 0, .anchor = {0, 12}, .motor = Motor{5, 1e30}});
  const std::array shapes{Shape::capsule(0.5, 0.25), Shape::circle(0.35), Shape::box(0.7, 0.7)};
  for (int k = 0; k < 6076; ++k) {
    const int row = k / 92;
    scene.bodies.push_back({shapes[k % 3],
                            {{0.5 * (k % 92) - 23, 2 + 0.5 * row}},
                            BodyType::dynamic,
                            {.density = 0.25, .restitution = 0.1, .friction = 0.1}});
  }
  return scene;
}

struct Bone {
  std::size_t parent = 0;
  double centre = 0;  ///< its height, as is `pivot`
  double length = 0;
  double radius = 0;
  double pivot = 0;
  JointLimits half_turns;
};

/// The hip, the torso and the head; then a thigh, a shin, an arm and a hand for each side.
constexpr std::array<Bone, 11> skeleton{{{0, 0.95, 0.04, 0.095, 0, {}},
                                         {0, 1.2, 0.27, 0.09, 1, {-0.25, 0}},
                                         {1, 1.475, 0.077, 0.075, 1.4, {-0.3, 0.1}},
                                         {0, 0.775, 0.25, 0.06, 0.9, {-0.05, 0.4}},
                                         {3, 0.475, 0.28, 0.045, 0.625, {-0.5, 0}},
                                         {1, 1.225, 0.25, 0.035, 1.35, {-0.1, 0.8}},
                                         {5, 0.975, 0.25, 0.03, 1.1, {-0.2, 0.3}},
                                         {0, 0.775, 0.25, 0.06, 0.9, {-0.05, 0.4}},
                                         {7, 0.475, 0.28, 0.045, 0.625, {-0.5, 0}},
                                         {1, 1.225, 0.25, 0.035, 1.35, {-0.1, 0.8}},
                                         {9, 0.975, 0.25, 0.03, 1.1, {-0.2, 0.3}}}};

void add_ragdoll(Scene& scene, const Vec2& feet, int arrives) {
  const std::size_t hip = scene.bodies.size();
  for (const Bone& bone : skeleton) {
    if (scene.bodies.size() > hip) {
      scene.hinges.push_back({scene.bodies.size(), hip + bone.parent, feet + Vec2(0, bone.pivot),
                              JointLimits{pi * bone.half_turns.low, pi * bone.half_turns.high},
                              Motor{0, 0.03}});
    }
    scene.bodies.push_back({Shape::capsule(bone.length, bone.radius),
                            {feet + Vec2(0, bone.centre), {0.3, 0}, 0, pi / 2},
                            BodyType::dynamic,
                            {.friction = 0.2},
                            static_cast<int>(hip),
                            arrives,
                            arrives + 320});
  }
}

/// 25 ragdolls arrive in every eighth step, over five floors of small blocks.
Scene rain() {
  Scene scene = open_scene();
  for (int floor = 0; floor < 5; ++floor) {
    for (int block = 0; block <= 500; ++block) {
      add_fixed(scene, Shape::box(0.5, 0.5), {0.5 * block - 125, 45 * floor});
    }
  }
  for (int wave = 0; wave < 125; ++wave) {
    for (int floor = 0; floor < 5; ++floor) {
      for (int k = 0; k < 5; ++k) {
        add_ragdoll(scene, {6.25 * (wave % 40 + 0.5) - 125 + 0.5 * k, 40 + 45 * floor}, 8 * wave);
      }
    }
  }
  return scene;
}

}  // namespace

Scene shelves_of_pyramids(int count) {
  Scene scene = open_scene();
  for (int shelf = 0; shelf < count / 20; ++shelf) {
    add_line(scene, 110, 11 * shelf);
  }
  for (int k = 0; k < count; ++k) {
    const int shelf = k / 20;
    add_pyramid(scene, 10, {11 * (k % 20) - 109, 11 * shelf});
  }
  return scene;
}

Scene crowd_named(const std::string& name) {
  const std::map<std::string, Scene (*)()> makers{{"compounds", compounds},
                                                  {"joint_grid", joint_grid},
                                                  {"junkyard", junkyard},
                                                  {"large_pyramid", large_pyramid},
                                                  {"many_pyramids", many_pyramids},
                                                  {"rain", rain},
                                                  {"smash", smash},
                                                  {"spinner", spinner},
                                                  {"tumbler", tumbler},
                                                  {"washer", washer}};
  return makers.at(name)();
}

}  // namespace invar2d::benchmarks
