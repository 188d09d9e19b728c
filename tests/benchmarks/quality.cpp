#include "quality.hpp"

#include <algorithm>
#include <array>
#include <invar2d/world.hpp>

namespace invar2d::benchmarks {
namespace {

/// Extended precision, so that summing a million bodies adds no error of its own.
struct Sums {
  long double mass = 0;
  long double height = 0;  ///< Σmy
  long double kinetic = 0;
  long double pace = 0;  ///< Σm|v|
  Eigen::Matrix<long double, 2, 1> momentum{0, 0};
};

Sums sum_up(const Scene& scene, std::span<const Motion> motions) {
  Sums sums;
  for (std::size_t k = 0; k < motions.size(); ++k) {
    const Shape& shape = scene.bodies[k].shape;
    const auto& [position, velocity, spin, angle] = motions[k];
    const double mass = shape.area();
    sums.mass += mass;
    sums.height += mass * position.y();
    sums.kinetic += (mass * velocity.squaredNorm() + shape.second_moment() * spin * spin) / 2;
    sums.pace += mass * velocity.norm();
    sums.momentum += (mass * velocity).cast<long double>();
  }
  return sums;
}

Sums first_sums(const Scene& scene) {
  std::vector<Motion> motions;
  motions.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    motions.push_back(body.motion);
  }
  return sum_up(scene, motions);
}

/// Between two discs, or a disc and the floor.
double deepest_overlap(const Scene& scene, std::span<const Motion> motions) {
  std::vector<std::array<double, 3>> discs;
  double largest = 0;
  for (std::size_t k = 0; k < motions.size(); ++k) {
    const double radius = scene.bodies[k].shape.radius();
    discs.push_back({motions[k].position.y(), motions[k].position.x(), radius});
    largest = std::max(largest, radius);
  }
  std::sort(discs.begin(), discs.end());
  double deepest = 0;
  for (std::size_t a = 0; a < discs.size(); ++a) {
    const auto [y, x, radius] = discs[a];
    deepest = std::max(deepest, radius - y);
    for (std::size_t b = a + 1; b < discs.size() && discs[b][0] < y + 2 * largest; ++b) {
      const double distance = Vec2(discs[b][1] - x, discs[b][0] - y).norm();
      deepest = std::max(deepest, radius + discs[b][2] - distance);
    }
  }
  return deepest;
}

}  // namespace

Figures judge_flight(const Scene& scene, std::span<const Motion> last,
                     std::span<const Motion> last_unwalled) {
  const Sums first = first_sums(scene);
  return {{"energy_error", (sum_up(scene, last).kinetic - first.kinetic) / first.kinetic},
          {"momentum_error",
           (sum_up(scene, last_unwalled).momentum - first.momentum).norm() / first.pace}};
}

Figures judge_rest(const Workload& workload, const Scene& scene, std::span<const Motion> last) {
  const Sums first = first_sums(scene);
  const Sums end = sum_up(scene, last);
  const double seconds = (workload.untimed_steps + workload.timed_steps) * time_step;
  const double sinking = workload.kind == Workload::Kind::pile
                             ? deepest_overlap(scene, last)
                             : scene.bodies.back().motion.position.y() - last.back().position.y();
  return {{"energy_error", end.kinetic / (scene.gravity * first.height)},
          {"momentum_error", end.momentum.norm() / (first.mass * scene.gravity * seconds)},
          {"sinking", sinking}};
}

Figures judge_crowd(const Scene& scene, int steps, std::span<const Motion> last) {
  World still({.restitution = 0});
  std::map<std::size_t, std::pair<BodyId, Motion>> present;
  double lowest = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
    if (Body body = scene.bodies[k]; body.arrives < steps && body.leaves >= steps) {
      const Motion& motion = last[present.size()];
      body.motion = {.position = motion.position, .angle = motion.angle};
      present[k] = {still.spawn(definition_of(body)), motion};
      lowest = body.type == BodyType::dynamic ? std::min(lowest, motion.position.y()) : lowest;
    }
  }
  double widest = 0;
  for (const Hinge& hinge : scene.hinges) {
    const auto end_on = [&](std::size_t body) -> Vec2 {
      const Motion& first = scene.bodies[body].motion;
      const Motion& now = present.at(body).second;
      return now.position + rotated(hinge.anchor - first.position, now.angle - first.angle);
    };
    if (present.contains(hinge.a)) {
      widest =
          std::max(widest, (end_on(hinge.a) - (hinge.b ? end_on(*hinge.b) : hinge.anchor)).norm());
    }
    // A spring with no stiffness to speak of keeps the pair from colliding, as its hinge did.
    if (present.contains(hinge.a) && hinge.b && scene.bodies[hinge.a].family == 0) {
      still.add_joint({.type = JointType::spring,
                       .a = present[hinge.a].first,
                       .b = present[*hinge.b].first,
                       .stiffness = 1e-9});
    }
  }
  still.step();
  return {{"overlap", still.deepest_overlap()}, {"joint_gap", widest}, {"lowest", lowest}};
}

}  // namespace invar2d::benchmarks
