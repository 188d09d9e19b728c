// Hands the workloads to an engine in another process. Without an argument it lists those that are
// for peers; with a name it prints that one as JSON.

#include <iostream>
#include <nlohmann/json.hpp>

#include "quality.hpp"

namespace invar2d::benchmarks {
namespace {

using nlohmann::json;

json point_json(const Vec2& v) { return {{"x", v.x()}, {"y", v.y()}}; }

json bodies_json(const std::vector<Body>& bodies) {
  json list = json::array();
  for (const Body& body : bodies) {
    const Shape& shape = body.shape;
    const Motion& motion = body.motion;
    std::vector<double> outline;
    for (const Vec2& vertex : shape.vertices()) {
      outline.insert(outline.end(), {vertex.x(), vertex.y()});
    }
    list.push_back({{"radius", shape.radius()},
                    {"outline", outline},
                    {"mass", shape.area()},
                    {"inertia", shape.second_moment()},
                    {"position", point_json(motion.position)},
                    {"angle", motion.angle},
                    {"velocity", point_json(motion.velocity)},
                    {"spin", motion.spin}});
  }
  return list;
}

json workload_json(const Workload& workload) {
  const Scene scene = make_scene(workload);
  return {{"dt", time_step},
          {"untimed_steps", workload.untimed_steps},
          {"timed_steps", workload.timed_steps},
          {"unwalled_steps", unwalled_steps},
          {"repeats", workload.repeats},
          {"gravity", scene.gravity},
          {"restitution", scene.restitution},
          {"friction", scene.friction},
          {"walls", bodies_json(wall_bodies(scene))},
          {"bodies", bodies_json(scene.bodies)}};
}

}  // namespace
}  // namespace invar2d::benchmarks

int main(int count, char** arguments) {
  for (const invar2d::benchmarks::Workload& workload : invar2d::benchmarks::workloads()) {
    if (count == 1 && workload.for_peers) {
      std::cout << workload.name << '\n';
    } else if (count == 2 && workload.name == arguments[1]) {
      std::cout << invar2d::benchmarks::workload_json(workload) << '\n';
      return 0;
    }
  }
  if (count > 1) {
    std::cerr << "usage: benchmark_scene [WORKLOAD]\n";
  }
  return count == 1 ? 0 : 2;
}
