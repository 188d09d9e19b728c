#include "report/html/event_log.hpp"

#include <fmt/core.h>

#include "checks/identity.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

std::string break_label(const Session& session, const JointBreak& event) {
  const std::string_view name = joint_name(session.named_joints(), event.joint);
  const World& world = session.world();
  return fmt::format("{} breaks between {} and {}", name.empty() ? "a joint" : name,
                     identify(world, event.a).name,
                     event.b ? identify(world, *event.b).name : "the world");
}

}  // namespace

void EventLog::note(const Session& session, const std::string& prefix) {
  const std::uint64_t step = session.steps();
  if (step <= noted_until_) {
    return;
  }
  noted_until_ = step;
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
