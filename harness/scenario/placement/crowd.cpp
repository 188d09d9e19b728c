#include "scenario/placement/crowd.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "platform/interrupt.hpp"
#include "scenario/placement/room.hpp"

namespace invar2d::harness {
namespace {

/// Tries for a place that no other member covers, and for one that is allowed at all.
constexpr int free_place_tries = 16;
constexpr int allowed_place_tries = 100'000;

std::vector<Footprint> member_footprints(const Scenario& scenario) {
  std::vector<Footprint> members;
  members.reserve(std::accumulate(
      scenario.populations.begin(), scenario.populations.end(), std::size_t{0},
      [](std::size_t sum, const Population& population) { return sum + population.count; }));
  for (const Population& population : scenario.populations) {
    for (std::uint64_t member = 0; member < population.count; ++member) {
      throw_if_interrupted();
      members.push_back({population.plan->body.shape_at(member)});
    }
  }
  return members;
}

}  // namespace

Crowd::Crowd(const Scenario& scenario, Obstacles& obstacles)
    : scenario_(scenario),
      obstacles_(obstacles),
      torus_(torus_of(scenario.world)),
      members_(member_footprints(scenario)),
      member_grid_(members_, torus_) {
  for (const Population& population : scenario.populations) {
    firsts_.push_back(firsts_.back() + static_cast<std::uint32_t>(population.count));
  }
}

const Population& Crowd::population_at(std::uint32_t index) const {
  const auto after = std::upper_bound(firsts_.begin(), firsts_.end(), index);
  return scenario_.populations[static_cast<std::size_t>(after - firsts_.begin()) - 1];
}

void Crowd::give_up(std::uint32_t index) const { refuse_as_jammed(population_at(index)); }

std::optional<Extent> Crowd::room_for(std::uint32_t index) const {
  const PopulationPlan& plan = *population_at(index).plan;
  const Extent own = extent_of(members_[index]);
  const Extent room{{plan.low.x() - own.low.x, plan.low.y() - own.low.y},
                    {plan.high.x() - own.high.x, plan.high.y() - own.high.y}};
  if (room.low.x > room.high.x || room.low.y > room.high.y) {
    return std::nullopt;
  }
  const double gap = 1e-3 * members_[index].shape.radius();
  const Spot inset{std::min(gap, (room.high.x - room.low.x) / 4),
                   std::min(gap, (room.high.y - room.low.y) / 4)};
  return Extent{{room.low.x + inset.x, room.low.y + inset.y},
                {room.high.x - inset.x, room.high.y - inset.y}};
}

bool Crowd::is_free(std::uint32_t index) {
  const Footprint& member = members_[index];
  const std::vector<PlaceGrid::Near>& all = neighbours(index);
  return std::none_of(all.begin(), all.end(), [&](const PlaceGrid::Near& near) {
    return near.index != index && find_parting(member, members_[near.index], near.offset);
  });
}

bool Crowd::put(std::uint32_t index, Spot share) {
  const std::optional<Extent> room = room_for(index);
  if (!room) {
    return false;
  }
  members_[index].centre = {room->low.x + share.x * (room->high.x - room->low.x),
                            room->low.y + share.y * (room->high.y - room->low.y)};
  return obstacles_.leave_room_for(members_[index]);
}

bool Crowd::drop(std::uint32_t index, double angle, Spot first, Spot spread, Random& random) {
  members_[index].turn_to(angle);
  Spot share = first;
  for (int attempt = 1; attempt < allowed_place_tries; ++attempt) {
    if (put(index, share)) {
      const bool free = is_free(index);
      if (free || attempt >= free_place_tries) {
        return free;
      }
    } else if (attempt >= free_place_tries && may_turn(index)) {
      members_[index].turn_to(random.angle());
    }
    const auto near = [&](double middle, double step) {
      const double reach = attempt < free_place_tries ? step * (1 + attempt / 4.0) : 1;
      return random.between(std::max(0.0, middle - reach), std::min(1.0, middle + reach));
    };
    share.x = near(first.x, spread.x);
    share.y = near(first.y, spread.y);
  }
  give_up(index);
}

void Crowd::nudge(std::uint32_t index, Spot step, double turn) {
  Footprint& member = members_[index];
  const Spot start = member.centre;
  const double start_angle = member.angle;
  for (const Spot way : {step, Spot{step.x, 0}, Spot{0, step.y}}) {
    if (turn != 0) {
      member.turn_to(start_angle + turn);
    }
    if (const std::optional<Extent> room = room_for(index)) {
      member.centre = {std::clamp(start.x + way.x, room->low.x, room->high.x),
                       std::clamp(start.y + way.y, room->low.y, room->high.y)};
      if (obstacles_.leave_room_for(member)) {
        return;
      }
    }
    member.turn_to(start_angle);
    turn = 0;
  }
  member.centre = start;
}

void Crowd::refile_members() {
  member_grid_.clear();
  for (std::uint32_t index = 0; index < members_.size(); ++index) {
    member_grid_.add(index);
  }
}

std::vector<PlacedMember> Crowd::take_members() {
  std::vector<PlacedMember> placed;
  placed.reserve(members_.size());
  for (Footprint& member : members_) {
    const Spot at = member.centre;
    const Vec2 position =
        torus_ ? Vec2(wrapped_coordinate(at.x, torus_->x), wrapped_coordinate(at.y, torus_->y))
               : Vec2(at.x, at.y);
    placed.push_back({std::move(member.shape), {position, member.angle}});
  }
  return placed;
}

const std::vector<PlaceGrid::Near>& Crowd::neighbours(std::uint32_t index) {
  member_grid_.find(members_[index].centre, members_[index].shape.radius(), near_);
  return near_;
}

}  // namespace invar2d::harness
