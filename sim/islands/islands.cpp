#include "islands/islands.hpp"

#include <algorithm>
#include <utility>

#include "contacts/strike.hpp"
#include "islands/small_island.hpp"

namespace invar2d::detail {
namespace {

/// A lossless pair that lies deep and does not move would never come apart by itself.
bool is_stuck(const Context& context, const Contact& contact) {
  if (contact.depth() <= 2 * slop_share * contact.thickness) {
    return false;
  }
  const Closing closing =
      closing_of(contact, context.bodies.motion(contact.a), context.bodies.motion(contact.b));
  return std::abs(closing.speed) <= closing.noise + 1e-12 * context.resting_speed(contact);
}

/// The speed of approach in the middle of the substep, if it is that of an impact; else 0.
double impact_speed_after_kicks(const Context& context, const Contact& contact) {
  const Bodies& bodies = context.bodies;
  // The last kick has added at most a quarter of the threshold.
  if (!(closing_of(contact, bodies.motion(contact.a), bodies.motion(contact.b)).speed >
        0.5 * context.resting_speed(contact))) {
    return 0;
  }
  return impact_speed(context, contact, -0.5 * context.dt);
}

}  // namespace

/// A long chain with a few contacts is no crowd: its impacts can still go one by one.
bool Islands::Tally::is_crowd() const {
  return bodies > few_bodies && (contacts > few_bodies || bodies > 4 * few_bodies);
}

/// Iteration is slow where masses differ much, and a mechanism may act as any mass. But pivoting is
/// slower still in a pile, where many contacts are about to slip.
bool Islands::Tally::suits_direct_solver() const {
  return bodies <= few_bodies || (contacts <= 300 && loose_bodies <= few_bodies);
}

/// False if no contact rests. A lossy pair that is about to hit is left to meet at its true time,
/// as a speculative contact would take the approach that its impact needs.
bool Islands::choose_roles(const Context& context, std::span<const Contact> contacts) {
  roles_.assign(contacts.size(), Role::none);
  approaches_.clear();
  approaches_.resize(census_.lossy > 0 ? contacts.size() : 0);
  bool some_rest = false;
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
    if (contact.surface.lossless()) {
      const bool rests =
          is_jointed(context.scene, contact.a, contact.b) || is_stuck(context, contact);
      roles_[index] = rests ? Role::resting : Role::passive;
    } else if (const double speed = impact_speed_after_kicks(context, contact);
               speed == 0 || contact.touching || contact.crowded) {
      roles_[index] = Role::resting;
      approaches_[index] = speed;
    }
    some_rest = some_rest || roles_[index] == Role::resting;
  }
  return some_rest;
}

/// A mechanism is one node of the graph.
inline std::uint32_t Islands::node_of(std::uint32_t body) const {
  const Mechanism* mechanism = mechanisms_.of(body);
  return mechanism != nullptr ? mechanism->bodies().front() : body;
}

void Islands::connect(const Context& context, const Scope& scope,
                      std::span<const Contact> contacts) {
  const Bodies& bodies = context.bodies;
  sets_.clear(bodies.count);
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    const Contact& contact = contacts[index];
    if (roles_[index] != Role::none) {
      sets_.unite(node_of(contact.a),
                  node_of(bodies.is_dynamic(contact.b) ? contact.b : contact.a));
    }
  }
  for (const Mechanism* mechanism : scope.mechanisms) {
    sets_.root(mechanism->bodies().front());
  }
  tallies_.clear();
  island_of_contact_.resize(contacts.size());
  tally_index_.resize(std::max<std::size_t>(tally_index_.size(), bodies.count));
  for (const std::uint32_t node : sets_.members()) {
    if (sets_.root(node) == node) {
      tally_index_[node] = static_cast<std::uint32_t>(tallies_.size());
      tallies_.emplace_back();
    }
  }
  for (const std::uint32_t node : sets_.members()) {
    tally_index_[node] = tally_index_[sets_.root(node)];
    Tally& tally = tallies_[tally_index_[node]];
    const Mechanism* mechanism = mechanisms_.of(node);
    tally.bodies += mechanism != nullptr ? mechanism->bodies().size() : 1;
    ++(mechanism != nullptr ? tally.mechanisms : tally.loose_bodies);
  }
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    if (roles_[index] != Role::none) {
      island_of_contact_[index] = tally_index_[node_of(contacts[index].a)];
      Tally& tally = tallies_[island_of_contact_[index]];
      ++tally.contacts;
      tally.rests = tally.rests || roles_[index] == Role::resting;
      const bool hit =
          contacts[index].impulse != V2{} || (!approaches_.empty() && approaches_[index] > 0);
      tally.impacts += hit ? 1 : 0;
    }
  }
}

/// A counting sort, which keeps the order within each island.
void Islands::sort_into_islands(const Scope& scope, std::span<Contact> contacts) {
  std::uint32_t contact_count = 0;
  std::uint32_t mechanism_count = 0;
  for (Tally& tally : tallies_) {
    tally.first_contact = contact_count;
    tally.first_mechanism = mechanism_count;
    contact_count += std::exchange(tally.contacts, 0);
    mechanism_count += std::exchange(tally.mechanisms, 0);
  }
  sorted_contacts_.resize(contact_count);
  sorted_mechanisms_.resize(mechanism_count);
  carried_.resize(contacts.size());
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    Contact& contact = contacts[index];
    if (roles_[index] == Role::none) {
      continue;
    }
    if (Tally& tally = tallies_[island_of_contact_[index]]; tally.rests) {
      roles_[index] = Role::resting;
      sorted_contacts_[tally.first_contact + tally.contacts++] = &contact;
      carried_[index] = {contact.a, contact.b, contact.parts};
    }
  }
  for (Mechanism* mechanism : scope.mechanisms) {
    Tally& tally = tally_of(mechanism->bodies().front());
    sorted_mechanisms_[tally.first_mechanism + tally.mechanisms++] = mechanism;
  }
}

void Islands::mark_crowds(Bodies& bodies, const Scope& scope) {
  const auto mark = [&](std::uint32_t body) {
    const bool crowded = sets_.contains(node_of(body)) && tally_of(body).is_crowd() &&
                         (tally_of(body).rests || tally_of(body).mechanisms > 0);
    if (crowded != bodies.is(body, status::crowded)) {
      bodies.status[body] ^= status::crowded;
      census_.crowded += crowded ? 1 : -1;
    }
  };
  if (census_.crowded == 0 && std::none_of(tallies_.begin(), tallies_.end(),
                                           [](const Tally& tally) { return tally.is_crowd(); })) {
    return;
  }
  std::for_each(scope.bodies.begin(), scope.bodies.end(), mark);
  for (std::uint32_t body = first_body_slot; scope.is_world() && body < bodies.count; ++body) {
    if (bodies.is_dynamic(body) && !bodies.is(body, status::idle)) {
      mark(body);
    }
  }
}

/// A pair with restitution has had its impacts, and told of them, before it came here.
void Islands::report_impacts(Context& context, std::span<const Contact> contacts,
                             std::span<const WarmStart> warm_starts) {
  for_each_stop(contacts, approaches_, [&](std::span<const Contact> pair, double speed) {
    const auto was_stopped = [](const Contact& contact) {
      return contact.surface.restitution == 0 && contact.impulse != V2{};
    };
    if (std::ranges::any_of(pair, was_stopped)) {
      report_stop(context, pair, speed, warm_starts);
    }
    for (const std::uint32_t body : {pair.front().a, pair.front().b}) {
      if (const Mechanism* mechanism = mechanisms_.of(body)) {
        context.joints[mechanism->joints().front()].jolted |= jolt::plastic;
      }
    }
  });
}

void Islands::solve(Context& context, const Scope& scope, std::span<Contact> contacts,
                    std::span<const WarmStart> warm_starts, std::vector<WarmStart>& carried) {
  if (!choose_roles(context, contacts)) {
    if (scope.mechanisms.empty() && census_.crowded == 0) {
      return;
    }
    contacts = {};
  }
  connect(context, scope, contacts);
  sort_into_islands(scope, contacts);
  for (const Tally& tally : tallies_) {
    const Island island{
        std::span(sorted_contacts_).subspan(tally.first_contact, tally.contacts),
        std::span(sorted_mechanisms_).subspan(tally.first_mechanism, tally.mechanisms),
        tally.impacts,
        contacts,
        carried_,
        warm_starts};
    if (!tally.rests) {
      for (Mechanism* mechanism : island.mechanisms) {
        solve_mechanism(context, *mechanism);
        context.conclude(Occasion::solve);
      }
      continue;
    }
    if (tally.suits_direct_solver()) {
      solve_small_island(context, island, assembly_);
    } else {
      crowd_.solve(context, island);
    }
    if (context.witness != nullptr) {
      context.witness->overlapping = island.contacts;
    }
    context.conclude(Occasion::solve);
  }
  mark_crowds(context.bodies, scope);
  if (contacts.empty()) {
    return;
  }
  report_impacts(context, contacts, warm_starts);
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    Contact& contact = contacts[index];
    contact.touching = contact.touching || contact.impulse != V2{};
    if (roles_[index] == Role::resting && contact.touching) {
      carried.push_back(carried_[index]);
    }
  }
}

}  // namespace invar2d::detail
