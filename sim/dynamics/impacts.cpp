#include "dynamics/impacts.hpp"

#include "dynamics/strike.hpp"

namespace invar2d::detail {
namespace {

// A wedged body would bounce for ever, and an inelastic cluster nearly so. What is left of a lossy
// approach goes to the resting solver; a lossless one goes on in the next step.
constexpr std::uint32_t most_passes = 1024;
constexpr std::uint32_t most_lossy_impacts = 8;

bool is_impact(const Context& context, const Contact& contact, std::uint32_t impacts_so_far) {
  if (contact.sensor) {
    return false;
  }
  const Closing closing =
      closing_of(contact, context.bodies.motion(contact.a), context.bodies.motion(contact.b));
  return closing.speed > closing.noise &&
         (contact.surface.lossless() || (impacts_so_far < most_lossy_impacts &&
                                         closing.speed > context.rest_speed(contact.a, contact.b)));
}

}  // namespace

std::size_t Impacts::resolve(Context& context, Mechanisms& mechanisms, std::span<const Contact> contacts) {
  if (changed_.size() != context.bodies.count || clock_ > 1U << 30U) {
    changed_.assign(context.bodies.count, 0);
    clock_ = 0;
  }
  tallies_.assign(contacts.size(), {});
  const std::uint32_t start = clock_;
  bool again = true;
  for (std::uint32_t pass = 0; again && pass < most_passes; ++pass) {
    again = false;
    for (std::size_t index = 0; index < contacts.size(); ++index) {
      const Contact& contact = contacts[index];
      Tally& tally = tallies_[index];
      if (pass > 0 && std::max(changed_[contact.a], changed_[contact.b]) <= tally.seen) {
        continue;
      }
      tally.seen = clock_;
      if (!is_impact(context, contact, tally.impacts) ||
          !strike(context, mechanisms, contacts, index, 0)) {
        continue;
      }
      again = true;
      ++tally.impacts;
      ++clock_;
      for (const std::uint32_t end : {contact.a, contact.b}) {
        for_each_shaken(context.bodies, mechanisms, end,
                        [&](std::uint32_t body) { changed_[body] = clock_; });
      }
    }
  }
  return clock_ - start;
}

}  // namespace invar2d::detail
