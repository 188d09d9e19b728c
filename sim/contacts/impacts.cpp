#include "contacts/impacts.hpp"

#include "contacts/strike.hpp"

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

bool Impacts::try_strike(Context& context, Mechanisms& mechanisms,
                         std::span<const Contact> contacts, Suspect& suspect) {
  const Contact& contact = contacts[suspect.index];
  suspect.seen = clock_;
  if (!is_impact(context, contact, suspect.impacts) ||
      !strike(context, mechanisms, contacts, suspect.index, 0)) {
    return false;
  }
  ++suspect.impacts;
  ++clock_;
  for (const std::uint32_t end : {contact.a, contact.b}) {
    for_each_shaken(context.bodies, mechanisms, end,
                    [&](std::uint32_t body) { changed_[body] = clock_; });
  }
  return true;
}

/// Most contacts in a gas are two discs that touch nothing else, and part after one impact.
void Impacts::count_contacts(const Bodies& bodies, std::span<const Contact> contacts) {
  contact_counts_.assign(bodies.count, 0);
  for (const Contact& contact : contacts) {
    for (const std::uint32_t body : {contact.a, contact.b}) {
      contact_counts_[body] = static_cast<std::uint8_t>(std::min(contact_counts_[body] + 1, 2));
    }
  }
}

std::size_t Impacts::resolve(Context& context, Mechanisms& mechanisms,
                             std::span<const Contact> contacts) {
  const Bodies& bodies = context.bodies;
  if (contacts.empty()) {
    return 0;
  }
  if (changed_.size() != bodies.count || clock_ > 1U << 30U) {
    changed_.assign(bodies.count, 0);
    clock_ = 0;
  }
  count_contacts(bodies, contacts);
  suspects_.clear();
  const std::uint32_t start = clock_;
  const std::size_t lead = bodies.prefetch_lead();
  for (std::uint32_t index = 0; index < contacts.size(); ++index) {
    if (lead > 0 && index + lead < contacts.size()) {
      for (const std::uint32_t body : {contacts[index + lead].a, contacts[index + lead].b}) {
        bodies.prefetch_for_impact(body);
        __builtin_prefetch(&changed_[body]);
      }
    }
    const Contact& contact = contacts[index];
    Suspect suspect{index, contact.a, contact.b};
    try_strike(context, mechanisms, contacts, suspect);
    if (contact.count == 2 || contact.surface.friction > 0 || !mechanisms.all.empty() ||
        contact_counts_[contact.a] + contact_counts_[contact.b] > 2) {
      suspects_.push_back(suspect);
    }
  }
  std::uint32_t before_pass = start;
  for (std::uint32_t pass = 1; clock_ != before_pass && pass < most_passes; ++pass) {
    before_pass = clock_;
    for (Suspect& suspect : suspects_) {
      if (std::max(changed_[suspect.a], changed_[suspect.b]) > suspect.seen) {
        try_strike(context, mechanisms, contacts, suspect);
      }
    }
  }
  return clock_ - start;
}

}  // namespace invar2d::detail
