#include "session/input_source.hpp"

#include <algorithm>
#include <limits>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t never_again = std::numeric_limits<std::uint64_t>::max();
/// Enough to roll back over, and a bound on the memory of an endless run.
constexpr std::size_t kept_bot_changes = 1U << 16U;

/// A whole number of steps from 1 up, with the given mean.
std::uint64_t draw_span(Random& random, double mean) {
  const double longest = std::clamp(2 * mean - 1, 1.0, 1e15);
  return static_cast<std::uint64_t>(random.integer(1, static_cast<std::int64_t>(longest)));
}

bool comes_before(const ActionChange& change, std::uint64_t step) { return change.step < step; }

}  // namespace

InputSource InputSource::listed(std::vector<InputChange> changes) {
  return {Kind::list, std::make_shared<const std::vector<InputChange>>(std::move(changes))};
}

InputFeed::InputFeed(const InputSource& source, const Scenario& scenario,
                     std::span<const DeclaredAction> actions)
    : stretch_(source.stretch) {
  std::vector<std::string> names;
  for (const DeclaredAction& action : actions) {
    names.push_back(action.name);
  }
  if (source.kind == InputSource::Kind::random) {
    for (const DeclaredAction& action : actions) {
      fingers_.push_back({Random::stream(scenario.world.seed, "bot " + action.name), action.habit});
    }
    restart_bot();
    return;
  }
  const InputSource listed = source.kind == InputSource::Kind::list
                                 ? source
                                 : InputSource::listed(script_input(scenario, names));
  changes_.reserve(listed.changes->size());
  for (const InputChange& change : *listed.changes) {
    const auto name = std::find(names.begin(), names.end(), change.action);
    if (name == names.end()) {
      throw InputError(
          {scenario.document->file()},
          "there is no action " + in_quotes(change.action) + suggestion(change.action, names));
    }
    changes_.push_back({change.step, static_cast<std::size_t>(name - names.begin()), change.value});
  }
}

std::span<const ActionChange> InputFeed::changes_at(std::uint64_t step) {
  if (step % stretch_ != 0) {
    return {};
  }
  step /= stretch_;
  if (!fingers_.empty()) {
    play_until(step);
  }
  const bool passed = cursor_ > 0 && changes_[cursor_ - 1].step >= step;
  if (passed || (cursor_ < changes_.size() && changes_[cursor_].step < step)) {
    cursor_ =
        std::lower_bound(changes_.begin(), changes_.end(), step, comes_before) - changes_.begin();
  }
  const std::size_t first = cursor_;
  while (cursor_ < changes_.size() && changes_[cursor_].step == step) {
    ++cursor_;
  }
  return std::span(changes_).subspan(first, cursor_ - first);
}

void InputFeed::restart_bot() {
  changes_.clear();
  cursor_ = 0;
  forgotten_ = 0;
  played_ = 0;
  for (Finger& finger : fingers_) {
    finger.random.draws = 0;
    finger.down = false;
    finger.next_change = finger.habit.held_steps > 0
                             ? draw_span(finger.random, finger.habit.idle_steps) - 1
                             : never_again;
  }
}

void InputFeed::play_until(std::uint64_t step) {
  if (step < forgotten_) {
    restart_bot();
  }
  for (; played_ <= step; ++played_) {
    if (changes_.size() > 2 * kept_bot_changes) {
      forgotten_ = changes_[kept_bot_changes].step;
      changes_.erase(changes_.begin(),
                     std::lower_bound(changes_.begin(), changes_.end(), forgotten_, comes_before));
      cursor_ = 0;
    }
    for (std::size_t action = 0; action < fingers_.size(); ++action) {
      Finger& finger = fingers_[action];
      if (finger.next_change == played_) {
        finger.down = !finger.down;
        changes_.push_back({played_, action, finger.down ? 1.0 : 0.0});
        finger.next_change += draw_span(
            finger.random, finger.down ? finger.habit.held_steps : finger.habit.idle_steps);
      }
    }
  }
}

}  // namespace invar2d::harness
