#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/math.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d::harness {

struct CheckResult;

/// What thinning has to spare: the steps around some moments, and the bodies that matter in them.
/// A moment is the number of steps that have run.
class Focus {
 public:
  Focus() = default;
  Focus(std::vector<std::uint64_t> moments, std::vector<std::string> bodies);

  [[nodiscard]] bool empty() const { return moments_.empty(); }
  /// The steps kept on either side of a moment: fewer, if there are very many moments.
  [[nodiscard]] std::uint64_t reach() const { return reach_; }
  [[nodiscard]] bool covers(std::uint64_t step) const;
  [[nodiscard]] std::uint64_t covered_steps() const { return covered_steps_; }
  /// Not for an empty focus.
  [[nodiscard]] std::uint64_t last_step() const { return moments_.back() + reach_; }
  /// Whether that is one of the bodies, or a fragment of one.
  [[nodiscard]] bool is_about(std::string_view name) const;

 private:
  std::vector<std::uint64_t> moments_;  ///< rising
  std::vector<std::string> bodies_;
  std::uint64_t reach_ = 0;
  std::uint64_t covered_steps_ = 0;
};

/// The failures that a page leads to, earliest first.
inline constexpr std::size_t most_shown_failures = 200;
[[nodiscard]] std::vector<CheckResult> shown_failures(std::span<const CheckResult> checks);
/// `lag` is 1 for a run, whose failing step shows in the state after it, and 0 for a trace.
[[nodiscard]] Focus focus_on(std::span<const CheckResult> failures, std::uint64_t lag);

struct Candidate {
  std::string_view name;
  Vec2 position{0, 0};
};

/// The indices, rising, of at most `limit` bodies: those in focus, those nearest to them, those
/// with a name of their own, and then a sample. The sample goes by names alone, so that it is the
/// same from frame to frame.
[[nodiscard]] std::vector<std::size_t> choose_bodies(std::span<const Candidate> candidates,
                                                     std::size_t limit, const Focus& focus);

}  // namespace invar2d::harness
