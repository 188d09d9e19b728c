#pragma once

#include "world/engine.hpp"

namespace invar2d::detail {

/// Adds the time since the last lap to a stage, if the host gave a stopwatch.
class Laps {
 public:
  explicit Laps(Engine& engine)
      : engine_(engine), last_(engine.options.stopwatch ? engine.options.stopwatch() : 0) {}

  void end(double StageSeconds::*stage) {
    if (engine_.options.stopwatch) {
      read_clock(stage);
    }
  }

 private:
  [[gnu::noinline]] void read_clock(double StageSeconds::*stage) {
    const double now = engine_.options.stopwatch();
    engine_.stage_seconds.*stage += now - last_;
    last_ = now;
  }

  Engine& engine_;
  double last_;
};

/// Makes the neighbour lists cover each body's straight way over that time.
void cover_ways(Engine& engine, const Context& context, double time);

/// Takes a group through the whole step, in as many substeps as it needs. Without one, the rest of
/// the world. Adds the forces that their contacts end with to `Engine::next_warm_starts`.
void take_substeps(Engine& engine, Context& context, SubstepGroups::Group* group, Laps& laps);

/// By key. It is stable, and allocates nothing.
void sort_warm_starts(std::vector<WarmStart>& table);

}  // namespace invar2d::detail
