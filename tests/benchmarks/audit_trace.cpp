// How fast `audit` reads, and that its memory does not grow with the steps of a trace.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "audit/audit.hpp"
#include "io/output_file.hpp"

namespace invar2d::harness {
namespace {

/// Bodies in free flight, logged with so many digits. Returns the file's size.
std::uintmax_t write_flight(const std::string& path, long bodies, long steps, long digits) {
  OutputFile file(path);
  file.write("step,id,mass,inertia,x,y,vx,vy,spin\n");
  for (long step = 0; step <= steps; ++step) {
    for (long body = 0; body < bodies; ++body) {
      const double k = static_cast<double>(body + 1) / 7;
      const double time = static_cast<double>(step) / 60;
      file.write(fmt::format(
          "{0},rock{1},{3:.{2}g},{4:.{2}g},{5:.{2}g},{6:.{2}g},{7:.{2}g},"
          "{8:.{2}g},{9:.{2}g}\n",
          step, body, digits, 1 + k, k / 3, k + time * k / 9, k - time / k, k / 9, -1 / k, k / 11));
    }
  }
  file.commit();
  return std::filesystem::file_size(path);
}

void audit_flight(benchmark::State& state) {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("invar2d-audit-{}.csv", getpid());
  const std::uintmax_t size = write_flight(path, state.range(0), state.range(1), state.range(2));
  for ([[maybe_unused]] const auto repeat : state) {
    if (!audit_trace(path, {.tolerance = float_trace_tolerance}).passed) {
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
    ->ArgNames({"bodies", "steps", "digits"})
    ->Args({3, 200'000, 17})
    ->Args({100, 2'000, 17})
    ->Args({100, 20'000, 17})
    ->Args({100, 20'000, 7})
    ->Args({100'000, 10, 17})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace invar2d::harness
