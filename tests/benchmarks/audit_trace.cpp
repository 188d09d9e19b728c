// How fast `audit` reads, and that its memory does not grow with the steps of a trace.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "audit/audit.hpp"
#include "io/output_file.hpp"

namespace invar2d::harness {
namespace {

/// Bodies in free flight on a grid, `spacing` radii apart, logged with so many digits. Returns the
/// file's size.
std::uintmax_t write_flight(const std::string& path, long bodies, long steps, long digits,
                            double spacing) {
  OutputFile file(path);
  file.write("step,id,mass,inertia,x,y,vx,vy,spin,radius\n");
  const auto side = static_cast<long>(std::sqrt(bodies)) + 1;
  constexpr long stride = 7919;  // a prime, so that neighbours in the file are none in the world
  for (long step = 0; step <= steps; ++step) {
    for (long body = 0; body < bodies; ++body) {
      const double k = static_cast<double>(body + 1) / 7;
      const double time = static_cast<double>(step) / 60;
      const std::ldiv_t cell = std::ldiv(body * stride % bodies, side);
      const V2 velocity{1 + std::sin(k) / 3000, 0.3 + std::cos(k) / 3000};
      const V2 at = spacing * V2{static_cast<double>(cell.rem), static_cast<double>(cell.quot)} +
                    time * velocity;
      file.write(fmt::format(
          "{0},rock{1},{3:.{2}g},{4:.{2}g},{5:.{2}g},{6:.{2}g},{7:.{2}g},{8:.{2}g},{9:.{2}g},1\n",
          step, body, digits, 1 + k, k / 3, at.x, at.y, velocity.x, velocity.y, k / 11));
    }
  }
  file.commit();
  return std::filesystem::file_size(path);
}

void audit_flight(benchmark::State& state) {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("invar2d-audit-{}.csv", getpid());
  const std::uintmax_t size = write_flight(path, state.range(0), state.range(1), state.range(2),
                                           static_cast<double>(state.range(3)));
  const AuditOptions options{.dt = 1.0 / 60, .laws = state.range(4) != 0, .float32 = true};
  for ([[maybe_unused]] const auto repeat : state) {
    if (!audit_trace(path, options).passed) {
      state.SkipWithError("free flight failed the audit");
    }
  }
  std::filesystem::remove(path);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["file_MB"] = static_cast<double>(size) / 1e6;
  state.counters["MB"] = {static_cast<double>(size) / 1e6,
                          benchmark::Counter::kIsIterationInvariantRate};
  // Of the whole process, so the cases go from less memory to more.
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

BENCHMARK(audit_flight)
    ->ArgNames({"bodies", "steps", "digits", "spacing", "laws"})
    ->ArgsProduct({{3}, {200'000}, {17}, {5}, {0, 1}})
    ->ArgsProduct({{100}, {20'000}, {17, 7}, {5, 2}, {0, 1}})
    ->ArgsProduct({{100'000}, {10}, {17, 7}, {5, 2, 0}, {0, 1}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace invar2d::harness
