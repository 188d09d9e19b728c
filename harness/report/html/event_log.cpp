#include "report/html/event_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checks/identity.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_shown_actions = 32;
constexpr std::size_t most_action_changes = 100'000;
/// A law that has held for fewer steps than this is still in the same trouble.
constexpr std::uint64_t steps_between_breaches = 30;

std::string break_label(const Session& session, const JointBreak& event) {
  const std::string_view name = joint_name(session.named_joints(), event.joint);
  const World& world = session.world();
  return fmt::format("{} breaks between {} and {}", name.empty() ? "a joint" : name,
                     identify(world, event.a).name,
                     event.b ? identify(world, *event.b).name : "the world");
}

}  // namespace

void EventLog::note_actions(const Session& session) {
  if (action_changes_ > most_action_changes) {
    return;
  }
  actions_until_ = session.steps();
  for (std::size_t k = 0; k < std::min(session.actions().size(), most_shown_actions); ++k) {
    if (k == actions_.size()) {
      actions_.push_back({session.actions()[k].name});
    }
    std::vector<Series::Point>& changes = actions_[k].changes;
    if (session.held()[k] != (changes.empty() ? 0 : changes.back().value)) {
      changes.push_back({session.steps(), session.held()[k]});
      ++action_changes_;
    }
  }
}

void EventLog::note_laws(const Session& session) {
  const World& world = session.world();
  const std::uint64_t step = session.steps();
  for (const DefaultGate& gate : default_gates()) {
    // A check of the scenario's own has another limit, and its own failure to show.
    if (!gate.law || gate.holds(world.audit()) ||
        std::ranges::count(session.scenario().checks, gate.metric, &Check::metric) > 0) {
      continue;
    }
    const std::uint64_t last = std::exchange(last_broken_[*gate.law], step);
    if ((last == 0 || step > last + steps_between_breaches) &&
        broken_laws_.size() < most_marked_events) {
      const LawFinding finding = world.law_finding(*gate.law);
      MarkedEvent& event = broken_laws_.emplace_back(
          MarkedEvent{step, fmt::format("{} is broken: {}", gate.metric, finding.cause)});
      for (const BodyId body : finding.bodies) {
        event.bodies.push_back(identify(world, body).name);
      }
    }
  }
}

void EventLog::note(const Session& session, const std::string& prefix) {
  const std::uint64_t step = session.steps();
  if (step <= noted_until_) {
    return;
  }
  noted_until_ = step;
  note_actions(session);
  note_laws(session);
  const World& world = session.world();
  for (const ContactEvent& event : world.events().contacts) {
    if (event.type == ContactEventType::crush && crushes_.size() < most_marked_events) {
      crushes_.push_back({step,
                          fmt::format("{}{} is crushed by {}", prefix,
                                      identify(world, event.a).name, identify(world, event.b).name),
                          event.point});
    }
  }
  for (const JointBreak& event : world.events().joint_breaks) {
    if (breaks_.size() < most_marked_events) {
      breaks_.push_back({step, prefix + break_label(session, event), event.point});
    }
  }
}

}  // namespace invar2d::harness
