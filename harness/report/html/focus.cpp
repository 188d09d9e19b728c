#include "report/html/focus.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "checks/identity.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t widest_reach = 30;
constexpr std::uint64_t narrowest_reach = 2;
constexpr std::size_t most_focused_bodies = 64;

// The lower a body's rank, the sooner it is chosen. Those of a sample come after these.
constexpr std::uint64_t focused_rank = 0;
constexpr std::uint64_t neighbour_rank = 1;

std::uint64_t sample_rank(std::string_view name) {
  const bool in_a_crowd = name.find('#') != std::string_view::npos;
  return (XXH3_64bits(name.data(), name.size()) >> 2) + (std::uint64_t{in_a_crowd ? 2U : 1U} << 62);
}

/// The indices of the `count` least keys. A tie goes to the lower index.
template <typename Key>
std::vector<std::size_t> least_keys(const std::vector<Key>& keys, std::size_t count) {
  std::vector<std::size_t> indices(keys.size());
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  if (count < indices.size()) {
    std::nth_element(indices.begin(), indices.begin() + static_cast<std::ptrdiff_t>(count),
                     indices.end(), [key = keys.data()](std::size_t a, std::size_t b) {
                       return key[a] < key[b] || (key[a] == key[b] && a < b);
                     });
    indices.resize(count);
  }
  return indices;
}

std::vector<std::size_t> nearest_to(std::span<const Candidate> candidates,
                                    std::span<const Vec2> centres, std::size_t count) {
  std::vector<double> distances(candidates.size(), std::numeric_limits<double>::infinity());
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    const double* const position = candidates[k].position.data();
    for (const Vec2& centre : centres) {
      const double across = position[0] - centre.data()[0];
      const double along = position[1] - centre.data()[1];
      distances[k] = std::fmin(distances[k], across * across + along * along);
    }
  }
  return least_keys(distances, count);
}

}  // namespace

Focus::Focus(std::vector<std::uint64_t> moments, std::vector<std::string> bodies)
    : moments_(std::move(moments)) {
  std::sort(moments_.begin(), moments_.end());
  moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
  for (std::string& body : bodies) {
    if (bodies_.size() < most_focused_bodies && !is_about(body)) {
      bodies_.push_back(std::move(body));
    }
  }
  reach_ = std::clamp(8 * widest_reach / std::max<std::uint64_t>(moments_.size(), 1),
                      narrowest_reach, widest_reach);
  const std::uint64_t window = 2 * reach_ + 1;
  for (std::size_t k = 0; k < moments_.size(); ++k) {
    covered_steps_ += k == 0 ? window : std::min(window, moments_[k] - moments_[k - 1]);
  }
}

bool Focus::covers(std::uint64_t step) const {
  const auto next =
      std::lower_bound(moments_.begin(), moments_.end(), step - std::min(step, reach_));
  return next != moments_.end() && *next <= step + reach_;
}

bool Focus::is_about(std::string_view name) const {
  return std::any_of(bodies_.begin(), bodies_.end(),
                     [&](const std::string& body) { return descends_from(name, body); });
}

std::vector<CheckResult> shown_failures(std::span<const CheckResult> checks) {
  std::vector<CheckResult> failures;
  std::copy_if(checks.begin(), checks.end(), std::back_inserter(failures),
               [](const CheckResult& check) { return !check.passed; });
  std::stable_sort(failures.begin(), failures.end(),
                   [](const CheckResult& a, const CheckResult& b) { return a.step < b.step; });
  failures.resize(std::min(failures.size(), most_shown_failures));
  return failures;
}

Focus focus_on(std::span<const CheckResult> failures, std::uint64_t lag) {
  std::vector<std::uint64_t> moments;
  std::vector<std::string> bodies;
  for (const CheckResult& failure : failures) {
    moments.push_back(failure.step + lag);
    bodies.insert(bodies.end(), failure.bodies.begin(), failure.bodies.end());
  }
  for (const CheckResult& failure : failures) {
    if (const std::optional<Worsening>& worst = failure.worsening) {
      moments.push_back(worst->step + lag);
      bodies.insert(bodies.end(), worst->bodies.begin(), worst->bodies.end());
    }
  }
  return {std::move(moments), std::move(bodies)};
}

std::vector<std::size_t> choose_bodies(std::span<const Candidate> candidates, std::size_t limit,
                                       const Focus& focus) {
  std::vector<std::uint64_t> ranks(candidates.size());
  if (candidates.size() > limit) {
    std::vector<Vec2> centres;
    for (std::size_t k = 0; k < candidates.size(); ++k) {
      const bool focused = !focus.empty() && focus.is_about(candidates[k].name);
      ranks[k] = focused ? focused_rank : sample_rank(candidates[k].name);
      if (focused && centres.size() < most_focused_bodies) {
        centres.push_back(candidates[k].position);
      }
    }
    if (!centres.empty()) {
      for (const std::size_t k : nearest_to(candidates, centres, limit / 4)) {
        ranks[k] = std::min(ranks[k], neighbour_rank);
      }
    }
  }
  std::vector<std::size_t> chosen = least_keys(ranks, limit);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace invar2d::harness
