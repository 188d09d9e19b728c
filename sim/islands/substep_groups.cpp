#include "islands/substep_groups.hpp"

#include <algorithm>

#include "collide/regions.hpp"

namespace invar2d::detail {
namespace {

/// Around a body on its way, with the widest gap at which it may have a contact.
Region reach_of(const Bodies& bodies, std::uint32_t body, V2 from, V2 to) {
  return path_bounds(from, to, (1 + speculative_share) * bodies.radius[body]);
}

void sort_unique(std::vector<std::uint64_t>& keys) {
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

}  // namespace

void SubstepGroups::clear() {
  sets_.clear(0);
  group_count_ = 0;
  breaches_.clear();
  tries_ = 0;
  current_ = nullptr;
}

/// A body that is no member claims only its straight way.
Region SubstepGroups::claim_of(const Context& context, std::uint32_t body) const {
  const Bodies& bodies = context.bodies;
  const V2 place = bodies.position(body);
  return sets_.contains(body)
             ? members_[body].claim
             : reach_of(bodies, body, place,
                        place + context.scene.setup.def.dt * bodies.velocity(body));
}

/// A member's claim leaves room for a change of course, so that breaches are rare.
void SubstepGroups::enrol(Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  if (sets_.contains(body)) {
    return;
  }
  sleep_.rouse(body);
  const Mechanism* mechanism = mechanisms_.of(body);
  const double dt = context.scene.setup.def.dt;
  for (const std::uint32_t each :
       mechanism != nullptr ? mechanism->bodies() : std::span(&body, 1)) {
    const double room = 0.05 * bodies.radius[each] + dt * (0.5 * length(bodies.velocity(each)) +
                                                           dt * length(context.gravity_on(each)));
    const V2 place = bodies.position(each);
    const Region way = path_bounds(place, place + dt * bodies.velocity(each), room);
    members_[each] = {reach_of(bodies, each, way.low, way.high)};
    neighbours_.follow(bodies, each, way.low, way.high);
    sets_.root(each);
    sets_.unite(mechanism != nullptr ? mechanism->bodies().front() : each, each);
  }
}

void SubstepGroups::widen_claim(const Bodies& bodies, std::uint32_t body, double reach) {
  const Region way = grown({bodies.position(body), bodies.position(body)}, reach);
  members_[body].claim = united(members_[body].claim, reach_of(bodies, body, way.low, way.high));
  neighbours_.follow(bodies, body, way.low, way.high);
}

/// A blow may run through many bodies in a step, and each try would find but one more. So from the
/// second on, the pair claims all that it could reach, and twice as much each time.
void SubstepGroups::note_breach(const Context& context, std::uint64_t key) {
  const Bodies& bodies = context.bodies;
  const double travel =
      context.scene.setup.def.dt * relative_speed(bodies, first_of(key), second_of(key));
  if (breaches_.empty() || breaches_.back().key != key) {
    breaches_.push_back(
        {key, tries_ > 1 && std::isfinite(travel) ? std::ldexp(travel, tries_ - 2) : 0});
  }
}

/// Fills `near_` with at least what the body may touch within those bounds.
void SubstepGroups::find_near(Context& context, std::uint32_t body, const Region& bounds) {
  context.counters.pair_checks += neighbours_.find(bounds, near_);
  add_surroundings_near(context.scene.setup, bounds, near_);
  std::erase_if(near_, [&](std::uint32_t other) {
    const std::uint64_t key = ordered_key(context.bodies, body, other);
    return other == body || !may_touch(context.scene, first_of(key), second_of(key));
  });
}

/// Claims only grow as bodies join, so the groups come out the same in any order.
void SubstepGroups::spread(Context& context, std::uint32_t body, bool rouses) {
  const Region claim = members_[body].claim;
  find_near(context, body, claim);
  for (const std::uint32_t other : near_) {
    if (context.bodies.is_dynamic(other) && (rouses || !context.bodies.is(other, status::asleep))) {
      if (!regions_overlap(context.scene.setup, claim, claim_of(context, other))) {
        continue;
      }
      enrol(context, other);
      sets_.unite(body, other);
    }
    pairs_.push_back(ordered_key(context.bodies, body, other));
  }
}

/// Groups go by the age of their oldest member.
void SubstepGroups::deal_out(const Bodies& bodies) {
  by_age_ = sets_.members();
  std::sort(by_age_.begin(), by_age_.end(),
            [&](std::uint32_t a, std::uint32_t b) { return bodies.is_older(a, b); });
  for (const std::uint32_t body : by_age_) {
    std::uint32_t& number = members_[sets_.root(body)].group;  // from 1
    if (number == 0) {
      groups_.resize(std::max(groups_.size(), group_count_ + 1));
      Group& group = groups_[group_count_];
      group.scope.clear();
      group.pairs.clear();
      number = static_cast<std::uint32_t>(++group_count_);
    }
    members_[body].group = number;
    Scope& scope = groups_[number - 1].scope;
    scope.bodies.push_back(body);
  }
  for (const auto& mechanism : mechanisms_.all()) {
    if (const std::uint32_t body = mechanism->bodies().front(); sets_.contains(body)) {
      groups_[members_[body].group - 1].scope.add(*mechanism, mechanism->springs());
    }
  }
  sort_unique(pairs_);
  for (const std::uint64_t key : pairs_) {
    const std::uint32_t member = sets_.contains(first_of(key)) ? first_of(key) : second_of(key);
    groups_[members_[member].group - 1].pairs.push_back(key);
  }
}

void SubstepGroups::form(Context& context, std::span<const std::uint32_t> seeds) {
  const Bodies& bodies = context.bodies;
  sets_.clear(bodies.count);
  members_.resize(std::max<std::size_t>(members_.size(), bodies.count));
  group_count_ = 0;
  pairs_.clear();
  std::size_t done = 0;
  const auto spread_all = [&](bool rouses) {
    while (done != sets_.members().size()) {
      spread(context, sets_.members()[done++], rouses);
    }
  };
  ++tries_;
  for (const auto& [key, reach] : breaches_) {
    for (const std::uint32_t body : {first_of(key), second_of(key)}) {
      enrol(context, body);
      widen_claim(bodies, body, reach);
    }
    sets_.unite(first_of(key), second_of(key));
  }
  // Each try is a whole step, so a group that has had a breach takes no chance with other sleepers.
  spread_all(true);
  for (const std::uint32_t body : seeds) {
    enrol(context, body);
  }
  spread_all(false);
  deal_out(bodies);
}

void SubstepGroups::bring_to_time(Bodies& bodies, const Guest& guest) const {
  bodies.set_position(guest.body, guest.position + time_ * bodies.velocity(guest.body));
  bodies.angle[guest.body] = guest.angle + time_ * bodies.spin[guest.body];
}

bool SubstepGroups::shares_time(Bodies& bodies, std::uint32_t body) {
  if (current_ == nullptr) {
    return !bodies.is(body, status::stepped);
  }
  if (bodies.is_dynamic(body)) {
    return sets_.contains(body) && &groups_[members_[body].group - 1] == current_;
  }
  if (bodies.has(body, flag::kinematic) &&
      std::none_of(guests_.begin(), guests_.end(),
                   [&](const Guest& each) { return each.body == body; })) {
    bring_to_time(bodies,
                  guests_.emplace_back(Guest{body, bodies.position(body), bodies.angle[body]}));
  }
  return true;
}

void SubstepGroups::enter(Bodies& bodies, Group& group) {
  current_ = &group;
  time_ = 0;
  guests_.clear();
  for (const std::uint64_t key : group.pairs) {
    shares_time(bodies, second_of(key));
  }
  for (const Mechanism* mechanism : group.scope.mechanisms) {
    for (const std::uint32_t anchor : mechanism->anchors()) {
      shares_time(bodies, anchor);
    }
  }
}

void SubstepGroups::pass_time(Bodies& bodies, double time) {
  time_ += time;
  for (const Guest& guest : guests_) {
    bring_to_time(bodies, guest);
  }
}

void SubstepGroups::cover(Context& context, std::uint32_t body, V2 from, V2 to) {
  Bodies& bodies = context.bodies;
  const Region bounds = reach_of(bodies, body, from, to);
  if (encloses(members_[body].claim, bounds)) {
    return;
  }
  neighbours_.follow(bodies, body, from, to);
  find_near(context, body, bounds);
  std::vector<std::uint64_t>& pairs = current_->pairs;
  for (const std::uint32_t other : near_) {
    const std::uint64_t key = ordered_key(bodies, body, other);
    if (shares_time(bodies, other) || bodies.is(other, status::asleep)) {
      if (const auto place = std::lower_bound(pairs.begin(), pairs.end(), key);
          place == pairs.end() || *place != key) {
        pairs.insert(place, key);
      }
    } else if (regions_overlap(context.scene.setup, bounds, claim_of(context, other))) {
      note_breach(context, key);
    }
  }
}

void SubstepGroups::cover(Context& context, double lead) {
  for (const std::uint32_t body : current_->scope.bodies) {
    const V2 place = context.bodies.position(body);
    cover(context, body, place, place + lead * context.bodies.velocity(body));
  }
}

void SubstepGroups::leave(Bodies& bodies) {
  for (const Guest& guest : guests_) {
    bodies.set_position(guest.body, guest.position);
    bodies.angle[guest.body] = guest.angle;
  }
  for (const std::uint32_t body : current_->scope.bodies) {
    members_[body].motion = bodies.motion(body);
    bodies.set_motion(body, {});
    bodies.mark(body, status::stepped);
  }
  current_ = nullptr;
}

void SubstepGroups::release(Bodies& bodies) {
  for (const std::uint32_t body : sets_.members()) {
    bodies.set_motion(body, members_[body].motion);
    bodies.unmark(body, status::stepped);
  }
}

}  // namespace invar2d::detail
