#include "engine.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <limits>
#include <set>

#include "quality.hpp"

namespace invar2d::benchmarks {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void take_steps(Engine& engine, int count) {
  for (int step = 0; step < count; ++step) {
    engine.step();
  }
}

Figures judge(const Workload& workload, const Contender& contender, Scene scene,
              const std::vector<Motion>& last) {
  if (scene.crowded) {
    return judge_crowd(scene, workload.timed_steps, last);
  }
  if (scene.sleep) {
    return {};
  }
  if (scene.gravity != 0) {
    return judge_rest(workload, scene, last);
  }
  // Walls take momentum, and other engines do not tell how much.
  scene.walled = false;
  const std::unique_ptr<Engine> unwalled = contender.make(scene);
  take_steps(*unwalled, unwalled_steps);
  return judge_flight(scene, last, unwalled->motions());
}

double timed_body_steps(const Workload& workload, const Scene& scene) {
  const int first = workload.untimed_steps;
  const int end = first + workload.timed_steps;
  double count = 0;
  for (const Body& body : scene.bodies) {
    if (body.type == BodyType::dynamic) {
      count += std::max(std::min(body.leaves, end) - std::max(body.arrives, first), 0);
    }
  }
  return count;
}

void measure(benchmark::State& state, const Workload& workload, const Contender& contender) {
  const Scene scene = make_scene(workload);
  const auto now = contender.threaded ? wall_seconds : thread_seconds;
  double best = std::numeric_limits<double>::infinity();
  Figures figures;
  std::vector<Motion> last;
  for ([[maybe_unused]] auto repeat : state) {
    const std::unique_ptr<Engine> engine = contender.make(scene);
    take_steps(*engine, workload.untimed_steps);
    engine->start_timing();
    const double start = now();
    take_steps(*engine, workload.timed_steps);
    const double seconds = now() - start;
    state.SetIterationTime(seconds);
    if (seconds < best) {
      best = seconds;
      figures = engine->figures();
      last = engine->motions();
    }
  }
  if (contender.judged) {
    figures.merge(judge(workload, contender, scene, last));
  }
  figures["seconds"] = best;
  figures["ns_per_body_step"] = 1e9 * best / timed_body_steps(workload, scene);
  state.counters.insert(figures.begin(), figures.end());
}

}  // namespace

void ScriptedEngine::admit() {
  for (; bodies_ < scene_.bodies.size() && scene_.bodies[bodies_].arrives <= steps_; ++bodies_) {
    add(scene_.bodies[bodies_]);
    if (scene_.bodies[bodies_].leaves != Body{}.leaves) {
      leavers_.push_back(bodies_);
    }
  }
  for (; hinges_ < scene_.hinges.size() && scene_.hinges[hinges_].a < bodies_; ++hinges_) {
    add(scene_.hinges[hinges_]);
  }
}

void ScriptedEngine::step() {
  while (!leavers_.empty() && scene_.bodies[leavers_.front()].leaves <= steps_) {
    remove(leavers_.front());
    leavers_.pop_front();
  }
  admit();
  if (scene_.drive) {
    set_velocity(bodies_ - 1, scene_.drive(steps_));
  }
  advance();
  ++steps_;
}

std::vector<Motion> ScriptedEngine::motions() const {
  std::vector<Motion> all;
  for (std::size_t body = 0; body < bodies_; ++body) {
    if (scene_.bodies[body].leaves >= steps_) {
      all.push_back(motion_of(body));
    }
  }
  return all;
}

double wall_seconds() { return seconds_on(CLOCK_MONOTONIC); }
double thread_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

void add_benchmark(const Workload& workload, const Contender& contender) {
  const auto run = [workload, contender](benchmark::State& state) {
    try {
      measure(state, workload, contender);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark((workload.name + "/" + contender.name).c_str(), run)
      ->Iterations(workload.repeats)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

bool add_peer(const Contender& contender) {
  for (const Workload& workload : workloads()) {
    if (workload.for_peers) {
      add_benchmark(workload, contender);
    }
  }
  return true;
}

bool compares_threads(const Workload& workload) {
  const std::set<std::string> names{"gas_100k", "large_pyramid", "tumbler", "many_pyramids"};
  return names.contains(workload.name);
}

}  // namespace invar2d::benchmarks
