#include "contacts/impacts.hpp"

#include <algorithm>

#include "contacts/impact_law.hpp"
#include "math/prefetch.hpp"

namespace invar2d::detail {
namespace {

// A wedged body would bounce for ever, and an inelastic cluster nearly so. What is left of a lossy
// approach goes to its island; a lossless one goes on in the next step.
constexpr std::uint32_t most_passes = 1024;
constexpr double most_crowd_impacts = 8;

/// Each of these is a solve of its mechanism. What is left goes to its island too.
constexpr std::uint32_t most_jointed_impacts = 16;

/// Within a throng a lossy pair bounces once in a substep, and only if it was apart.
bool is_left_to_throng(const Bodies& bodies, const Contact& contact, std::uint32_t impacts_so_far) {
  return contact.crowded && (contact.warm_start != 0 || impacts_so_far > 0) &&
         bodies.both_are(contact.a, contact.b, status::thronged);
}

/// A pair with no restitution is left to its island, which stops all that it presses on at once. In
/// a crowd, a pair that would meet within the substep bounces now, a little early.
bool is_impact(const Context& context, const Contact& contact, std::uint32_t impacts_so_far) {
  if (contact.sensor || contact.surface.restitution == 0) {
    return false;
  }
  if (is_left_to_throng(context.bodies, contact, impacts_so_far)) {
    return false;
  }
  const Motion a = context.bodies.motion(contact.a);
  const Motion b = context.bodies.motion(contact.b);
  const Closing closing = closing_of(contact, a, b);
  if (!(closing.speed > closing.noise)) {
    return false;
  }
  if (contact.surface.lossless()) {
    return impacts_so_far < most_jointed_impacts ||
           !is_jointed(context.scene, contact.a, contact.b);
  }
  return impacts_so_far <
             (contact.crowded ? most_crowd_impacts : impacts_to_collapse(contact.surface)) &&
         closing.speed > context.restitution_threshold(contact) &&
         (contact.touching || (contact.crowded && closes_within(contact, a, b, context.dt)));
}

}  // namespace

bool Impacts::try_strike(Context& context, std::span<Contact> contacts, Suspect& suspect) {
  const Contact& contact = contacts[suspect.index];
  suspect.seen = clock_;
  if (!is_impact(context, contact, suspect.impacts) ||
      !striker_.strike(context, contacts, suspect.index, 0)) {
    return false;
  }
  ++suspect.impacts;
  ++clock_;
  for (const std::uint32_t end : {contact.a, contact.b}) {
    striker_.for_each_shaken(context, end, [&](std::uint32_t body) { changed_[body] = clock_; });
  }
  return true;
}

/// Most contacts in a gas are two discs that touch nothing else, and part after one impact.
void Impacts::count_contacts(const Bodies& bodies, std::span<const Contact> contacts) {
  contact_counts_.resize(std::max<std::size_t>(contact_counts_.size(), bodies.count));
  for (const Contact& contact : contacts) {
    contact_counts_[contact.a] = contact_counts_[contact.b] = 0;
  }
  for (const Contact& contact : contacts) {
    for (const std::uint32_t body : {contact.a, contact.b}) {
      const int count = bodies.is_dynamic(body) ? contact_counts_[body] + 1 : 1;
      contact_counts_[body] = static_cast<std::uint8_t>(std::min(count, 2));
    }
  }
}

/// Each set of contacts goes when its oldest is due, so that no slot has a say in the order.
void Impacts::strike_simultaneous(Context& context, std::span<Contact> contacts) {
  by_sides_.clear();
  for (std::uint32_t index = 0; index < contacts.size(); ++index) {
    const Contact& contact = contacts[index];
    if (is_jointed(context.scene, contact.a, contact.b) && is_impact(context, contact, 0)) {
      by_sides_.emplace_back(striker_.sides_of(context, contact.key()), index);
    }
  }
  by_age_ = by_sides_;
  std::sort(by_sides_.begin(), by_sides_.end());
  for (const auto& [sides, oldest] : by_age_) {
    auto each = std::lower_bound(by_sides_.begin(), by_sides_.end(), std::pair{sides, 0U});
    if (each->second != oldest) {
      continue;
    }
    const auto first = each;
    together_.clear();
    for (; each != by_sides_.end() && each->first == sides; ++each) {
      together_.push_back(contacts[each->second]);
    }
    if (striker_.strike_together(context, together_, 0)) {
      for (std::size_t k = 0; k < together_.size(); ++k) {
        contacts[first[static_cast<std::ptrdiff_t>(k)].second].impulse = together_[k].impulse;
      }
    }
  }
}

void Impacts::resolve(Context& context, std::span<Contact> contacts) {
  const Bodies& bodies = context.bodies;
  if (context.scene.census.bouncy == 0 || std::ranges::all_of(contacts, [](const Contact& contact) {
        return contact.surface.restitution == 0;
      })) {
    return;
  }
  if (changed_.size() != bodies.count || clock_ > 1U << 30U) {
    changed_.assign(bodies.count, 0);
    clock_ = 0;
  }
  if (!context.scene.joint_graph.empty()) {
    strike_simultaneous(context, contacts);
  }
  count_contacts(bodies, contacts);
  suspects_.clear();
  const std::uint32_t start = clock_;
  const std::size_t lead = bodies.prefetch_lead();
  // Its copy is read once in a step, and so leaves the cache in a far smaller world.
  constexpr std::size_t witness_lead = 5;
  const bool hints = context.witness != nullptr && bodies.count > 3'000;
  for (std::uint32_t index = 0; index < contacts.size(); ++index) {
    if (lead > 0 && index + lead < contacts.size()) {
      for (const std::uint32_t body : {contacts[index + lead].a, contacts[index + lead].b}) {
        bodies.prefetch_for_impact(body);
        prefetch_line(&changed_[body]);
      }
    }
    const Contact& contact = contacts[index];
    if (contact.surface.restitution == 0 || is_left_to_throng(bodies, contact, 0)) {
      continue;
    }
    Suspect suspect{index, contact.a, contact.b};
    try_strike(context, contacts, suspect);
    // Apart from those above, as too many at once are dropped.
    if (hints && index + witness_lead < contacts.size()) {
      context.witness->prefetch(contacts[index + witness_lead]);
    }
    if (contact.count == 2 || contact.surface.friction > 0 ||
        is_jointed(context.scene, contact.a, contact.b) ||
        contact_counts_[contact.a] + contact_counts_[contact.b] > 2) {
      suspects_.push_back(suspect);
    }
  }
  std::uint32_t before_pass = start;
  for (std::uint32_t pass = 1; clock_ != before_pass && pass < most_passes; ++pass) {
    before_pass = clock_;
    for (Suspect& suspect : suspects_) {
      if (std::max(changed_[suspect.a], changed_[suspect.b]) > suspect.seen) {
        try_strike(context, contacts, suspect);
      }
    }
  }
}

}  // namespace invar2d::detail
