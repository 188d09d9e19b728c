#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "workloads.hpp"

namespace invar2d::benchmarks {

/// Named results beside the time.
using Figures = std::map<std::string, double>;

/// A scene in some physics engine.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void step() = 0;
  /// Of the scene's bodies, in their order.
  [[nodiscard]] virtual std::vector<Motion> motions() const = 0;
  /// Called before the first timed step.
  virtual void start_timing() {}
  [[nodiscard]] virtual Figures figures() const { return {}; }
};

struct Contender {
  std::string name;
  std::function<std::unique_ptr<Engine>(const Scene&)> make;
  /// Time on the wall. Otherwise the thread's own time counts, which a busy machine disturbs less.
  bool threaded = false;
  /// Off for a variant that gives the same results as another contender.
  bool judged = true;
};

[[nodiscard]] double wall_seconds();
[[nodiscard]] double thread_seconds();

/// Adds the benchmark "WORKLOAD/CONTENDER".
void add_benchmark(const Workload& workload, const Contender& contender);

/// Adds another engine on every workload that is for peers. Returns true, for a global to hold.
bool add_peer(const Contender& contender);

}  // namespace invar2d::benchmarks
