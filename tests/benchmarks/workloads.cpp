#include "workloads.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "crowds.hpp"

namespace invar2d::benchmarks {
namespace {

constexpr double largest_radius = 0.6;
constexpr double rock_roughness = 0.1;  // an octagon stays convex up to 0.17

/// Puts the body anywhere within a square cell, so that bodies of different cells never overlap.
void place_in_cell(Body& body, std::size_t cell, std::size_t columns, double pitch,
                   Random& random) {
  const double margin = body.shape.radius() + 0.01;
  const std::size_t row = cell / columns;
  const double x = random.between(margin, pitch - margin);
  const double y = random.between(margin, pitch - margin);
  body.motion.position = {static_cast<double>(cell % columns) * pitch + x,
                          static_cast<double>(row) * pitch + y};
}

/// Bodies at speed 5 in a square. They are listed in no spatial order, as after a long run.
Scene swarm(std::size_t count, bool rocks, double area_fraction, Random& random) {
  Scene scene;
  scene.bodies.resize(count);
  double area = 0;
  for (Body& body : scene.bodies) {
    const double radius = random.between(0.4, largest_radius);
    body.shape = rocks ? Shape::rock(radius, 8, rock_roughness, random) : Shape::circle(radius);
    body.motion.velocity = rotated({5, 0}, random.angle());
    body.motion.angle = rocks ? random.angle() : 0;
    body.motion.spin = rocks ? random.between(-2, 2) : 0;
    area += body.shape.area();
  }
  const double side = std::sqrt(area / area_fraction);
  scene.size = {side, side};

  const auto columns = static_cast<std::size_t>(side / (2.4 * largest_radius));
  std::vector<std::size_t> cells(columns * columns);
  std::iota(cells.begin(), cells.end(), 0);
  for (std::size_t k = 0; k < count; ++k) {
    const std::int64_t last = static_cast<std::int64_t>(cells.size()) - 1;
    std::swap(cells[k], cells[random.integer(static_cast<std::int64_t>(k), last)]);
    place_in_cell(scene.bodies[k], cells[k], columns, side / static_cast<double>(columns), random);
  }
  return scene;
}

Scene pile(std::size_t count, Random& random) {
  Scene scene{.size = {100, 200}, .gravity = 10, .restitution = 0, .friction = 0.5};
  scene.bodies.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    scene.bodies[k].shape = Shape::circle(random.between(0.4, largest_radius));
    place_in_cell(scene.bodies[k], k, 80, 1.25, random);
  }
  return scene;
}

/// The top box is the last.
Scene pyramid(std::size_t base) {
  const auto width = static_cast<double>(base);
  Scene scene{.size = {3 * width, 2 * width}, .gravity = 10, .restitution = 0, .friction = 0.6};
  const Shape box = Shape::box(1, 1);
  for (std::size_t row = 0; row < base; ++row) {
    const auto level = static_cast<double>(row);
    for (std::size_t k = 0; k < base - row; ++k) {
      scene.bodies.push_back({box, {{width + level / 2 + static_cast<double>(k), level + 0.5}}});
    }
  }
  return scene;
}

/// Pyramids of 55 boxes that soon sleep, and a hundred elastic discs that bounce beside them.
Scene sleepers(std::size_t count) {
  Scene scene = shelves_of_pyramids(static_cast<int>(count / 55));
  scene.crowded = false;
  scene.sleep = true;
  const Material elastic{.restitution = 1, .friction = 0};
  scene.bodies.push_back({Shape::box(220, 2), {{300, -1}}, BodyType::fixed, elastic});
  for (int k = 0; k < 100; ++k) {
    scene.bodies.push_back(
        {Shape::circle(0.5), {{200 + 2 * k, 2 + k % 7}}, BodyType::dynamic, elastic});
  }
  return scene;
}

}  // namespace

const std::vector<Workload>& workloads() {
  using Kind = Workload::Kind;
  static const std::vector<Workload> all{
      {"gas_1k", Kind::gas, 1'000, 20, 600},
      {"gas_10k", Kind::gas, 10'000, 20, 100},
      {"gas_100k", Kind::gas, 100'000, 10, 30, 2},
      {"gas_1M", Kind::gas, 1'000'000, 10, 30, 1, false},
      {"rocks_1k", Kind::rocks, 1'000, 20, 580},
      {"rocks_10k", Kind::rocks, 10'000, 20, 60},
      {"small_world", Kind::small_world, 30, 20, 6'000},
      {"pile", Kind::pile, 5'000, 300, 300, 2},
      {"pyramid", Kind::pyramid, 20, 0, 600},
      {"large_pyramid", Kind::crowd, 0, 0, 500, 1, false},
      {"many_pyramids", Kind::crowd, 0, 0, 200, 1, false},
      {"junkyard", Kind::crowd, 0, 0, 800, 1, false},
      {"tumbler", Kind::crowd, 0, 0, 750, 1, false},
      {"smash", Kind::crowd, 0, 0, 300, 1, false},
      {"compounds", Kind::crowd, 0, 0, 500, 1, false},
      {"washer", Kind::crowd, 0, 0, 500, 1, false},
      {"spinner", Kind::crowd, 0, 0, 500, 1, false},
      {"joint_grid", Kind::crowd, 0, 0, 500, 1, false},
      {"rain", Kind::crowd, 0, 0, 1'000, 1, false},
      {"sleepers_0", Kind::sleepers, 0, 100, 3'000, 3, false},
      {"sleepers_22k", Kind::sleepers, 22'000, 100, 3'000, 3, false}};
  return all;
}

Scene make_scene(const Workload& workload) {
  Random random = Random::stream(1, workload.name);
  switch (workload.kind) {
    case Workload::Kind::gas:
      return swarm(workload.count, false, 0.2, random);
    case Workload::Kind::rocks:
      return swarm(workload.count, true, 0.2, random);
    case Workload::Kind::small_world:
      return swarm(workload.count, true, 0.1, random);
    case Workload::Kind::pile:
      return pile(workload.count, random);
    case Workload::Kind::crowd:
      return crowd_named(workload.name);
    case Workload::Kind::sleepers:
      return sleepers(workload.count);
    case Workload::Kind::pyramid:
      break;
  }
  return pyramid(workload.count);
}

BodyDef definition_of(const Body& body) {
  BodyDef def{.type = body.type,
              .shape = body.shape,
              .position = body.motion.position,
              .angle = body.motion.angle,
              .velocity = body.motion.velocity,
              .spin = body.motion.spin,
              .material = body.material};
  if (body.family != 0) {
    def.group = std::to_string(body.family);
    def.ignore = {def.group};
  }
  return def;
}

std::vector<Body> wall_bodies(const Scene& scene) {
  if (!scene.walled) {
    return {};
  }
  constexpr double thickness = 2;
  const double width = scene.size.x();
  const double height = scene.size.y();
  const Shape across = Shape::box(width + 2 * thickness, thickness);
  const Shape upright = Shape::box(thickness, height + 2 * thickness);
  return {{across, {{width / 2, -thickness / 2}}},
          {across, {{width / 2, height + thickness / 2}}},
          {upright, {{-thickness / 2, height / 2}}},
          {upright, {{width + thickness / 2, height / 2}}}};
}

}  // namespace invar2d::benchmarks
