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

/// Their limits and motors would keep the direct solver pivoting, and with masses so alike,
/// iteration soon ends.
bool is_heap_of_ragdolls(const Bodies& bodies, const Island& island) {
  if (island.mechanisms.empty() ||
      !std::ranges::all_of(island.mechanisms, &Mechanism::is_ragdoll)) {
    return false;
  }
  double lightest = no_bound;
  double heaviest = 0;
  const auto weigh = [&](std::uint32_t body) {
    lightest = bodies.is_dynamic(body) ? std::min(lightest, bodies.mass[body]) : lightest;
    heaviest = std::max(heaviest, bodies.mass[body]);
  };
  for (const Contact* contact : island.contacts) {
    if (contact->surface.lossless()) {
      return false;
    }
    weigh(contact->a);
    weigh(contact->b);
  }
  for (const Mechanism* mechanism : island.mechanisms) {
    std::ranges::for_each(mechanism->bodies(), weigh);
  }
  return heaviest <= Ragdoll::most_mass_ratio * lightest;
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

/// A lossy pair that is about to hit is left to meet at its true time, as a speculative contact
/// would take the approach that its impact needs.
Islands::Cast Islands::choose_roles(const Context& context, std::span<const Contact> contacts,
                                    std::size_t begin, std::size_t end) {
  const Bodies& bodies = context.bodies;
  bool some_rest = false;
  bool some_approach = false;
  const std::size_t lead = census_.crowded == 0 ? 2 * bodies.prefetch_lead() : 0;
  for (std::size_t index = begin; index < end; ++index) {
    if (lead > 0 && index + lead < contacts.size()) {
      bodies.prefetch_motion(contacts[index + lead].a);
      bodies.prefetch_motion(contacts[index + lead].b);
    }
    const Contact& contact = contacts[index];
    prefetch_ahead(contact);
    Role role = Role::none;
    double speed = 0;
    if (!contact.sensor && contact.surface.lossless()) {
      const bool rests =
          is_jointed(context.scene, contact.a, contact.b) || is_stuck(context, contact);
      role = rests ? Role::resting : Role::passive;
    } else if (!contact.sensor) {
      speed = impact_speed_after_kicks(context, contact);
      role = speed == 0 || contact.touching || contact.crowded ? Role::resting : Role::none;
      speed = role == Role::resting ? speed : 0;
    }
    if (!approaches_.empty()) {
      approaches_[index] = speed;
    }
    ties_[index] = {contact.a, contact.b, role, speed > 0 || contact.impulse != V2{},
                    contact.surface.lossless()};
    some_rest = some_rest || role == Role::resting;
    some_approach = some_approach || speed > 0;
  }
  return {some_rest, some_approach};
}

/// False if no contact rests.
bool Islands::choose_roles(const Context& context, std::span<const Contact> contacts) {
  ties_.resize(contacts.size());
  approaches_.resize(census_.lossy > 0 ? contacts.size() : 0);
  casts_.resize(Tasks::chunks(contacts.size(), contacts_per_chunk));
  context.tasks.for_chunks(contacts.size(), contacts_per_chunk,
                           [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                             casts_[chunk] = choose_roles(context, contacts, begin, end);
                           });
  if (std::ranges::none_of(casts_, &Cast::some_approach)) {
    approaches_.clear();
  }
  return std::ranges::any_of(casts_, &Cast::some_rest);
}

/// A mechanism is one node of the graph.
inline std::uint32_t Islands::node_of(std::uint32_t body) const {
  const Mechanism* mechanism = mechanisms_.of(body);
  return mechanism != nullptr ? mechanism->bodies().front() : body;
}

void Islands::connect(const Context& context, const Scope& scope) {
  const Bodies& bodies = context.bodies;
  sets_.clear(bodies.count);
  for (Tie& tie : ties_) {
    if (tie.role != Role::none) {
      tie.node = node_of(tie.node);
      sets_.unite(tie.node, bodies.is_dynamic(tie.other) ? node_of(tie.other) : tie.node);
    }
  }
  for (const Mechanism* mechanism : scope.mechanisms) {
    sets_.root(mechanism->bodies().front());
  }
  tallies_.clear();
  tally_index_.resize(std::max<std::size_t>(tally_index_.size(), bodies.count));
  for (const std::uint32_t node : sets_.members()) {
    const std::uint32_t root = sets_.root(node);
    if (root == node) {
      tally_index_[node] = static_cast<std::uint32_t>(tallies_.size());
      tallies_.emplace_back();
    }
    tally_index_[node] = tally_index_[root];
    Tally& tally = tallies_[tally_index_[node]];
    const Mechanism* mechanism = mechanisms_.of(node);
    tally.bodies += mechanism != nullptr ? mechanism->bodies().size() : 1;
    ++(mechanism != nullptr ? tally.mechanisms : tally.loose_bodies);
  }
  for (const Tie& tie : ties_) {
    if (tie.role != Role::none) {
      Tally& tally = tallies_[tally_index_[tie.node]];
      ++tally.contacts;
      tally.rests = tally.rests || tie.role == Role::resting;
      tally.is_lossy = tally.is_lossy && !tie.is_lossless;
      tally.impacts += tie.is_hit ? 1 : 0;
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
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    Tie& tie = ties_[index];
    if (tie.role == Role::none) {
      continue;
    }
    if (Tally& tally = tallies_[tally_index_[tie.node]]; tally.rests) {
      tie.role = Role::resting;
      sorted_contacts_[tally.first_contact + tally.contacts++] = &contacts[index];
    }
  }
  for (Mechanism* mechanism : scope.mechanisms) {
    Tally& tally = tally_of(mechanism->bodies().front());
    sorted_mechanisms_[tally.first_mechanism + tally.mechanisms++] = mechanism;
  }
}

/// A limp ragdoll has so many impacts as it lands that it counts as a throng by itself.
void Islands::mark_crowds(Bodies& bodies, const Scope& scope) {
  constexpr std::uint8_t both = status::crowded | status::thronged;
  bool some_crowd = false;
  for (Tally& tally : tallies_) {
    if (tally.is_crowd() && (tally.rests || tally.mechanisms > 0)) {
      tally.status = tally.loose_bodies > throng_bodies ? both : status::crowded;
      some_crowd = true;
    }
  }
  const auto mark = [&](std::uint32_t body) {
    const Mechanism* mechanism = mechanisms_.of(body);
    const std::uint8_t marks = mechanism != nullptr && mechanism->is_limp() ? both
                               : sets_.contains(node_of(body))              ? tally_of(body).status
                                                                            : 0;
    census_.crowded += (marks != 0 ? 1 : 0) - (bodies.is(body, status::crowded) ? 1 : 0);
    bodies.unmark(body, both);
    bodies.mark(body, marks);
  };
  if (census_.crowded == 0 && !some_crowd &&
      std::ranges::none_of(scope.mechanisms, &Mechanism::is_limp)) {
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

void Islands::solve_island(Context& context, const Tally& tally, const Island& island) {
  for (std::size_t k = 0; k < tally.mechanisms; ++k) {
    prefetch_after(context, std::span<Mechanism* const>(sorted_mechanisms_),
                   tally.first_mechanism + k);
  }
  if (!tally.rests) {
    for (Mechanism* mechanism : island.mechanisms) {
      solve_mechanism(context, *mechanism);
      context.conclude(Occasion::solve);
    }
    return;
  }
  constexpr std::uint32_t heap = 32;
  if (!tally.suits_direct_solver()) {
    crowd_.solve(context, island);
  } else if (!is_heap_of_ragdolls(context.bodies, island) ||
             !crowd_.solve(context, island, tally.contacts <= heap)) {
    solve_small_island(context, island, assembly_, fences_);
  }
  if (context.witness != nullptr) {
    context.witness->overlapping = island.contacts;
  }
  context.conclude(Occasion::solve);
}

/// They are booked in their order, so the bits are those of one thread.
void Islands::solve_waiting(Context& context) {
  if (waiting_.empty()) {
    return;
  }
  side_by_side_.resize(std::max(side_by_side_.size(), waiting_.size()));
  context.tasks.for_each(waiting_.size(), [&](std::size_t k) {
    side_by_side_[k].find_impulses(context, waiting_[k]);
  });
  for (std::size_t k = 0; k < waiting_.size(); ++k) {
    side_by_side_[k].apply_impulses(context, waiting_[k]);
    context.conclude(Occasion::solve);
  }
  waiting_.clear();
}

void Islands::solve(Context& context, const Scope& scope, std::span<Contact> contacts,
                    std::span<const WarmStart> warm_starts, std::vector<WarmStart>& carried) {
  if (!choose_roles(context, contacts)) {
    if (scope.mechanisms.empty() && census_.crowded == 0) {
      carried.clear();
      return;
    }
    contacts = {};
    ties_.clear();
  }
  connect(context, scope);
  sort_into_islands(scope, contacts);
  // The tables take turns, and none should have to grow by itself.
  carried.reserve(ties_.capacity());
  carried.resize(contacts.size());
  constexpr std::size_t most_waiting = 32;
  waiting_.clear();
  for (const Tally& tally : tallies_) {
    const Island island{
        std::span(sorted_contacts_).subspan(tally.first_contact, tally.contacts),
        std::span(sorted_mechanisms_).subspan(tally.first_mechanism, tally.mechanisms),
        tally.impacts,
        contacts,
        carried,
        warm_starts,
        tally.is_lossy};
    if (context.tasks.parallel_for && CrowdSolver::is_plain(context, island) && tally.rests &&
        tally.mechanisms == 0 && !tally.suits_direct_solver() &&
        tally.contacts <= contacts_per_chunk) {
      waiting_.push_back(island);
      if (waiting_.size() == most_waiting) {
        solve_waiting(context);
      }
    } else {
      solve_waiting(context);
      solve_island(context, tally, island);
    }
  }
  solve_waiting(context);
  mark_crowds(context.bodies, scope);
  if (contacts.empty()) {
    return;
  }
  report_impacts(context, contacts, warm_starts);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    if (kept != index) {
      carried[kept] = carried[index];
    }
    kept += ties_[index].role == Role::resting && carried[index].gone == 0 ? 1 : 0;
  }
  carried.resize(kept);
}

}  // namespace invar2d::detail
