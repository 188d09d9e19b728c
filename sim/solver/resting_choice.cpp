#include <algorithm>

#include "contacts/strike.hpp"
#include "solver/resting.hpp"

// Which contacts rest.

namespace invar2d::detail {
namespace {

/// A lossless pair that lies deep and does not move would never come apart by itself.
bool is_stuck(const Context& context, const Contact& contact) {
  if (contact.depth() <= 2 * slop_share * contact.thickness) {
    return false;
  }
  const Closing closing =
      closing_of(contact, context.bodies.motion(contact.a), context.bodies.motion(contact.b));
  return std::abs(closing.speed) <=
         closing.noise + 1e-12 * context.rest_speed(contact.a, contact.b);
}

}  // namespace

/// A lossless pair does not rest, unless a joint or a resting contact presses on one of its bodies.
void RestingSolver::choose_contacts(const Context& context, Mechanisms& mechanisms,
                                    std::span<const Contact> contacts) {
  resting_.clear();
  bool some_left_out = false;
  const std::size_t lead = 2 * context.bodies.prefetch_lead();
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    if (lead > 0 && index + lead < contacts.size()) {
      context.bodies.prefetch_motion(contacts[index + lead].a);
      context.bodies.prefetch_motion(contacts[index + lead].b);
    }
    const Contact& contact = contacts[index];
    if (contact.sensor) {
      continue;
    }
    if (!contact.surface.lossless() || mechanisms.of(contact.a) != nullptr ||
        mechanisms.of(contact.b) != nullptr || is_stuck(context, contact)) {
      resting_.push_back(&contact);
    } else {
      some_left_out = true;
    }
  }
  if (resting_.empty() || !some_left_out) {
    return;
  }
  contact_rests_.assign(contacts.size(), false);
  body_rests_.assign(context.bodies.count, false);
  const auto lay_to_rest = [&](const Contact& contact) {
    contact_rests_[static_cast<std::size_t>(&contact - contacts.data())] = true;
    body_rests_[contact.a] = true;
    body_rests_[contact.b] = context.bodies.is_dynamic(contact.b);
  };
  for (const Contact* contact : resting_) {
    lay_to_rest(*contact);
  }
  for (std::size_t known = 0; known != resting_.size();) {
    known = resting_.size();
    for (std::size_t k = 0; k < contacts.size(); ++k) {
      const Contact& contact = contacts[k];
      if (!contact_rests_[k] && !contact.sensor &&
          (body_rests_[contact.a] || body_rests_[contact.b])) {
        lay_to_rest(contact);
        resting_.push_back(&contact);
      }
    }
  }
  std::sort(resting_.begin(), resting_.end());  // they are all in one array
}

}  // namespace invar2d::detail
