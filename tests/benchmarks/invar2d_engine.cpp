// invar2d on every workload: as it comes, and with the laws, each broad phase, two threads, or no
// vectors.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <invar2d/world.hpp>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "engine.hpp"
#include "session/threads.hpp"

namespace invar2d::benchmarks {
namespace {

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

World empty_world(const Scene& scene, WorldOptions options) {
  options.contact_events = false;
  return World({.dt = time_step,
                .boundary = scene.walled ? Boundary::walls : Boundary::open,
                .size = scene.walled ? scene.size : WorldDef{}.size,
                .gravity = {0, -scene.gravity},
                .restitution = scene.restitution,
                .friction = scene.friction,
                .sleep = scene.sleep},
               std::move(options));
}

bool within(const RelativeErrors& errors, double limit) {
  return errors.mass <= limit && errors.momentum <= limit && errors.angular_momentum <= limit &&
         errors.energy <= limit;
}

class Invar2dEngine final : public ScriptedEngine {
 public:
  Invar2dEngine(const Scene& scene, const WorldOptions& options)
      : ScriptedEngine(scene),
        world_(empty_world(scene, options)),
        staged_(options.stopwatch != nullptr) {
    admit();
    world_.open_books();
  }

  World& world() { return world_; }

  void start_timing() override {
    first_counts_ = world_.counters();
    first_seconds_ = world_.stage_seconds();
  }

  /// Per body-step, but for the bytes.
  [[nodiscard]] Figures figures() const override {
    if (!staged_) {
      const auto bodies = static_cast<double>(world_.dynamic_body_count());
      return {{"bytes_per_body", (heap_bytes() - heap_before_) / bodies}};
    }
    const auto count = [&](std::uint64_t Counters::*field) {
      return static_cast<double>(world_.counters().*field - first_counts_.*field);
    };
    const double body_steps = count(&Counters::body_steps);
    const auto nanoseconds = [&](double StageSeconds::*field) {
      return 1e9 * (world_.stage_seconds().*field - first_seconds_.*field) / body_steps;
    };
    return {{"pair_checks", count(&Counters::pair_checks) / body_steps},
            {"narrow_checks", count(&Counters::narrow_checks) / body_steps},
            {"solver_rows", count(&Counters::solver_rows) / body_steps},
            {"contacts", count(&Counters::contacts) / body_steps},
            {"ns_integrate", nanoseconds(&StageSeconds::integrate)},
            {"ns_broad", nanoseconds(&StageSeconds::broad_phase)},
            {"ns_narrow", nanoseconds(&StageSeconds::narrow_phase)},
            {"ns_impacts", nanoseconds(&StageSeconds::impacts)},
            {"ns_solver", nanoseconds(&StageSeconds::solver)},
            {"ns_ledger", nanoseconds(&StageSeconds::ledger)}};
  }

 private:
  /// With the gates that every scenario has. Some crowds are known to break a law.
  void advance() override {
    world_.step();
    const StepAudit& audit = world_.audit();
    if (!audit.finite || !within(audit.residual, 1e-13) || !within(audit.split, 1e-14) ||
        !(scene().crowded ||
          std::ranges::equal(audit.laws.values, law_limits.values, std::less_equal{}))) {
      throw std::runtime_error("the audit failed in step " + std::to_string(world_.steps() - 1));
    }
  }

  void add(const Body& body) override { ids_.push_back(world_.spawn(definition_of(body))); }
  void add(const Hinge& hinge) override {
    world_.add_joint({.type = JointType::hinge,
                      .a = ids_[hinge.a],
                      .b = hinge.b ? std::optional{ids_[*hinge.b]} : std::nullopt,
                      .anchor = hinge.anchor,
                      .limits = hinge.limits,
                      .motor = hinge.motor});
  }
  void remove(std::size_t body) override { world_.remove(ids_[body]); }
  void set_velocity(std::size_t body, const Vec2& velocity) override {
    world_.set_velocity(ids_[body], velocity, 0);
  }
  [[nodiscard]] Motion motion_of(std::size_t body) const override {
    const BodyState state = world_.state(ids_[body]);
    return {state.position, state.velocity, state.spin, state.angle};
  }

  std::vector<BodyId> ids_ = [&] {
    std::vector<BodyId> room;
    room.reserve(scene().bodies.size());  // before the heap is measured
    return room;
  }();
  double heap_before_ = heap_bytes();
  World world_;
  bool staged_;
  Counters first_counts_;
  StageSeconds first_seconds_;
};

void add_variant(const Workload& workload, const std::string& variant, const WorldOptions& options,
                 bool threaded = false) {
  const auto make = [options](const Scene& scene) {
    return std::make_unique<Invar2dEngine>(scene, options);
  };
  add_benchmark(workload, {"invar2d" + variant, make, threaded, variant.empty()});
}

/// A busy machine changes a time by more than the laws do. So two worlds take turns, each for one
/// round of the laws' sample, and every step counts at its quickest.
void time_laws(benchmark::State& state, const Workload& workload) {
  constexpr int round = 59;
  constexpr std::array modes{LawMode::off, LawMode::automatic};
  const int steps = (workload.timed_steps + round - 1) / round * round;
  const Scene scene = make_scene(workload);
  std::array<std::vector<double>, 2> best;
  best.fill(std::vector(steps, std::numeric_limits<double>::infinity()));
  std::array<std::size_t, 2> order{0, 1};
  for ([[maybe_unused]] auto repeat : state) {
    const double began = wall_seconds();
    std::swap(order[0], order[1]);  // the world that is made second runs a little slower
    std::array<std::unique_ptr<Invar2dEngine>, 2> engines;
    for (const std::size_t which : order) {
      engines[which] = std::make_unique<Invar2dEngine>(scene, WorldOptions{.laws = modes[which]});
      // The first round sizes the laws' buffers. A crowd is timed from its first step.
      for (int step = 0; !scene.crowded && step < std::max(workload.untimed_steps, round); ++step) {
        engines[which]->step();
      }
    }
    for (int first = 0; first < steps; first += round) {
      for (const std::size_t which : order) {
        engines[which]->step();  // brings its world back into the cache
        for (int step = first; step < first + round; ++step) {
          const double start = wall_seconds();
          engines[which]->step();
          best[which][step] = std::min(best[which][step], wall_seconds() - start);
        }
      }
    }
    state.SetIterationTime(wall_seconds() - began);
  }
  const double scale = 1e9 / steps / static_cast<double>(scene.bodies.size());
  state.counters["ns_off"] = scale * std::reduce(best[0].begin(), best[0].end());
  state.counters["ns_auto"] = scale * std::reduce(best[1].begin(), best[1].end());
}

void time_snapshot(benchmark::State& state, const Workload& workload, bool restoring) {
  const Scene scene = make_scene(workload);
  Invar2dEngine engine(scene, {});
  World& world = engine.world();
  for (int step = 0; step < workload.untimed_steps; ++step) {
    world.step();
  }
  Snapshot snapshot;
  world.save(snapshot);
  std::vector<double> seconds;
  for ([[maybe_unused]] auto repeat : state) {
    // As in rollback, the world has moved on each time.
    world.step();
    const double start = wall_seconds();
    if (restoring) {
      world.restore(snapshot);
    } else {
      world.save(snapshot);
    }
    seconds.push_back(wall_seconds() - start);
    state.SetIterationTime(seconds.back());
  }
  std::sort(seconds.begin(), seconds.end());
  const auto bodies = static_cast<double>(world.dynamic_body_count());
  state.counters["ns_per_body"] = 1e9 * seconds[seconds.size() / 2] / bodies;
  state.counters["bytes_per_body"] = static_cast<double>(snapshot.size_in_bytes()) / bodies;
}

void add_snapshots(const Workload& workload) {
  for (const bool restoring : {false, true}) {
    const std::string name = workload.name + (restoring ? "/restore" : "/save");
    benchmark::RegisterBenchmark(name.c_str(), time_snapshot, workload, restoring)
        ->Iterations(200)
        ->UseManualTime();
  }
}

[[maybe_unused]] const bool invar2d_added = [] {
  for (const Workload& workload : workloads()) {
    add_variant(workload, "", {});
    if (compares_threads(workload)) {
      add_variant(workload, ":1_thread", {}, true);
      add_variant(workload, ":2_threads", {.parallel_for = harness::make_parallel_for(2)}, true);
    }
    benchmark::RegisterBenchmark((workload.name + "/laws").c_str(), time_laws, workload)
        ->Iterations(4 * workload.repeats)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
    if (workload.kind == Workload::Kind::sleepers) {
      continue;
    }
    // The thread's clock is too slow to read between the stages of a small world.
    add_variant(workload, ":stages",
                {.stopwatch = workload.count < 5'000 ? wall_seconds : thread_seconds});
    if (workload.kind == Workload::Kind::crowd) {
      continue;
    }
    if (workload.count <= 100'000) {
      add_variant(workload, ":scalar", {.simd = false});
      add_variant(workload, ":grid", {.broad_phase = BroadPhase::grid});
      add_variant(workload, ":sweep", {.broad_phase = BroadPhase::sweep});
      add_variant(workload, ":tree", {.broad_phase = BroadPhase::tree});
    }
    if (workload.count <= 1'000) {
      add_variant(workload, ":brute", {.broad_phase = BroadPhase::brute});
    }
    if (workload.name == "gas_1k" || workload.name == "gas_10k" || workload.name == "rocks_1k") {
      add_snapshots(workload);
    }
  }
  return true;
}();

}  // namespace
}  // namespace invar2d::benchmarks
