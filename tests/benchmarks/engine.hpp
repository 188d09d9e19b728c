#pragma once

#include <deque>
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
  /// Of the scene's bodies that are there, in their order.
  [[nodiscard]] virtual std::vector<Motion> motions() const = 0;
  /// Called before the first timed step.
  virtual void start_timing() {}
  [[nodiscard]] virtual Figures figures() const { return {}; }
};

/// An engine that can run any scene: one with joints, and bodies that come, go or are driven.
class ScriptedEngine : public Engine {
 public:
  void step() final;
  [[nodiscard]] std::vector<Motion> motions() const final;

 protected:
  /// The scene must outlive it.
  explicit ScriptedEngine(const Scene& scene) : scene_(scene) {}

  /// Takes in what arrives by this step. The constructor of each engine ends with it.
  void admit();
  [[nodiscard]] const Scene& scene() const { return scene_; }

 private:
  virtual void advance() = 0;
  /// Bodies are named by their places in the scene, and are added in that order.
  virtual void add(const Body& body) = 0;
  virtual void add(const Hinge& hinge) = 0;
  virtual void remove(std::size_t body) = 0;
  virtual void set_velocity(std::size_t body, const Vec2& velocity) = 0;
  [[nodiscard]] virtual Motion motion_of(std::size_t body) const = 0;

  const Scene& scene_;
  int steps_ = 0;
  std::size_t bodies_ = 0;
  std::size_t hinges_ = 0;
  std::deque<std::size_t> leavers_;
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

/// Whether one thread is compared with two on it.
[[nodiscard]] bool compares_threads(const Workload& workload);

}  // namespace invar2d::benchmarks
