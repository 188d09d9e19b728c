// Prints a line of digests for each scene and broad phase, for scripts/matrix to compare between
// builds. Fails if, within this build, a vector target, threads or the broad phase
// changes a bit that it must not.

#include <hwy/targets.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <thread>
#include <utility>

#include "play.hpp"

namespace invar2d::determinism {
namespace {

constexpr std::array<std::pair<BroadPhase, const char*>, 5> broad_phases{
    {{BroadPhase::automatic, "auto"},
     {BroadPhase::brute, "brute"},
     {BroadPhase::grid, "grid"},
     {BroadPhase::sweep, "sweep"},
     {BroadPhase::tree, "tree"}}};

#ifdef HWY_COMPILE_ONLY_STATIC
std::vector<std::int64_t> vector_targets() { return {HWY_STATIC_TARGET}; }
void use_target(std::int64_t /*target*/) {}
#else
std::vector<std::int64_t> vector_targets() { return hwy::SupportedAndGeneratedTargets(); }
void use_target(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
#endif

/// On two threads, if there are threads, each of which takes every other task from the last to the
/// first.
void run_backwards(std::size_t count, const std::function<void(std::size_t)>& task) {
  const auto share = [&](std::size_t first) {
    for (std::size_t from_end = first; from_end < count; from_end += 2) {
      task(count - 1 - from_end);
    }
  };
#ifdef __EMSCRIPTEN__
  share(1);
  share(0);
#else
  std::thread other(share, 1);
  share(0);
  other.join();
#endif
}

std::string results(const Outcome& outcome) {
  std::array<char, 128> text{};
  std::snprintf(text.data(), text.size(),
                "state %016" PRIx64 " books %016" PRIx64 " answers %016" PRIx64, outcome.state,
                outcome.books, outcome.answers);
  return text.data();
}

std::string results_and_work(const Outcome& outcome) {
  const Counters& counters = outcome.counters;
  std::string text = results(outcome) + " snapshot " + std::to_string(outcome.snapshot) + " work";
  for (const std::uint64_t count : {counters.body_steps, counters.pair_checks,
                                    counters.narrow_checks, counters.contacts, counters.impacts}) {
    text.append(" ").append(std::to_string(count));
  }
  return text;
}

/// Returns the number of differences.
int compare_paths(const Scene& scene, const Outcome& reference,
                  const std::vector<std::int64_t>& targets) {
  int differences = 0;
  for (const auto& [broad_phase, name] : broad_phases) {
    if (broad_phase == BroadPhase::brute && scene.too_large_for_brute) {
      continue;
    }
    const auto expect = [&, phase = name](const char* path, const std::string& found,
                                          const std::string& wanted) {
      if (found != wanted) {
        std::fprintf(stderr, "%s, %s, %s:\n  found  %s\n  wanted %s\n", scene.name.c_str(), phase,
                     path, found.c_str(), wanted.c_str());
        ++differences;
      }
    };
    const Outcome scalar = broad_phase == BroadPhase::automatic
                               ? reference
                               : play(scene, {.broad_phase = broad_phase, .simd = false});
    std::printf("%-8s %-6s %s\n", scene.name.c_str(), name, results_and_work(scalar).c_str());
    expect("scalar", results(scalar), results(reference));
    for (const std::int64_t target : targets) {
      use_target(target);
      const Outcome wide = play(scene, {.broad_phase = broad_phase, .parallel_for = run_backwards});
      expect(hwy::TargetName(target), results_and_work(wide), results_and_work(scalar));
    }
  }
  return differences;
}

int count_faults() {
  const std::vector<std::int64_t> targets = vector_targets();
  std::fputs("paths: scalar", stderr);
  for (const std::int64_t target : targets) {
    std::fprintf(stderr, ", %s", hwy::TargetName(target));
  }
  std::fputs("\n", stderr);

  int faults = 0;
  std::array<bool, account_names.size()> booked{};
  for (const Scene& scene : scenes()) {
    const Outcome reference = play(scene, {.simd = false});
    faults += compare_paths(scene, reference, targets);
    if (!reference.ledger.finite || reference.counters.contacts + reference.counters.impacts == 0) {
      std::fprintf(stderr, "%s blew up or had no contact\n", scene.name.c_str());
      ++faults;
    }
    for (std::size_t k = 0; k < booked.size(); ++k) {
      const Amounts& account = reference.ledger.accounts[k];
      booked[k] = booked[k] || account.energy != 0 || account.angular_momentum != 0;
    }
  }
  for (std::size_t k = 0; k < booked.size(); ++k) {
    if (!booked[k]) {
      std::fprintf(stderr, "no scene books to %s\n", std::string(account_names[k]).c_str());
      ++faults;
    }
  }
  return faults;
}

}  // namespace
}  // namespace invar2d::determinism

int main() { return invar2d::determinism::count_faults() == 0 ? 0 : 1; }
