// What binding.py does in Python. Prints the seconds of one step and one read of all states, and
// the hash.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <invar2d/world.hpp>

int main() {
  using namespace invar2d;
  constexpr int steps = 5000;
  World world({.boundary = Boundary::wrap, .size = {160, 100}});
  for (int k = 0; k < 1000; ++k) {
    const int row = k / 40;
    world.spawn({.position = {4 * (k % 40), 4 * row}, .velocity = {k % 7 - 3, k % 5 - 2}});
  }
  std::vector<BodyState> states;
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    world.step();
    states.clear();
    for (const BodyId body : world.bodies()) {
      states.push_back(world.state(body));
    }
    benchmark::DoNotOptimize(states.data());
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%g %016" PRIx64 "\n", taken.count() / steps, world.hash());
}
