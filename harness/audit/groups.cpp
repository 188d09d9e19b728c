#include "audit/groups.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

namespace invar2d::harness {
namespace {

/// Engines keep a skin round their shapes, and act on a contact before it closes.
constexpr double reach_in_radii = 1.2;
constexpr double reach_in_travels = 2;
/// A body that travels less than this share of its radius in a step may fall asleep unseen.
constexpr double drowsy_in_company = 0.05;
constexpr double drowsy_alone = 0.003;

double finite_or_zero(double number) { return std::isfinite(number) ? number : 0; }

/// A lift may be logged with a velocity, or only be put in a new place in each step.
DiscTree::Disc static_reach(const TraceRow& row, const TraceRow& earlier,
                            const Surroundings& surroundings) {
  const Track track{&earlier, &row};
  const double moved = row.is_moved ? 0 : length(track.way(surroundings)) / surroundings.elapsed;
  const double turned =
      std::abs(std::remainder(row[Column::angle] - earlier[Column::angle], 2 * std::numbers::pi));
  const double speed = std::max(finite_or_zero(track.top_speed()), finite_or_zero(moved));
  const double spin =
      std::max(finite_or_zero(track.top_spin()), finite_or_zero(turned / surroundings.elapsed));
  return {.centre = position_of(row),
          .radius = row[Column::radius] + reach_in_travels * speed * surroundings.elapsed,
          .speed = speed + spin * row[Column::radius]};
}

}  // namespace

void GroupFinder::connect(const StepTracks& step, const Surroundings& surroundings) {
  reaches_.clear();
  sets_.clear(step.tracks.size());
  std::optional<std::uint32_t> in_a_field;
  const double fall = length(surroundings.fall());
  for (std::uint32_t k = 0; k < step.tracks.size(); ++k) {
    const Track& track = step.tracks[k];
    const double travel = reach_in_travels * (track.top_speed() + fall) * surroundings.elapsed;
    const double reach = reach_in_radii * track.radius() + travel;
    reaches_.add({position_of(track.first()), reach, k}, surroundings.period);
    if (const V2 way = track.way(surroundings); dot(way, way) > travel * travel) {
      reaches_.add({position_of(track.last()), reach, k}, surroundings.period);
    }
    // A spring or an attraction acts at any distance.
    if (track.has_potential()) {
      in_a_field = in_a_field.value_or(k);
      sets_.unite(*in_a_field, k);
    }
  }
  for (const auto& [one, other] : step.ties) {
    sets_.unite(one, other);
  }
  reaches_.build();
  reaches_.unite_overlapping(sets_);
}

/// A counting sort by group. Groups come in the order of their first tracks.
void GroupFinder::gather(std::span<const Track> tracks) {
  constexpr std::uint32_t none = ~std::uint32_t{0};
  group_of_.assign(tracks.size(), none);
  ends_.clear();
  for (std::uint32_t k = 0; k < tracks.size(); ++k) {
    std::uint32_t& group = group_of_[sets_.root(k)];
    if (group == none) {
      group = static_cast<std::uint32_t>(ends_.size());
      ends_.push_back(0);
    }
    group_of_[k] = group;
    ++ends_[group];
  }
  sorted_.resize(tracks.size());
  groups_.clear();
  std::uint32_t begin = 0;
  for (std::uint32_t& end : ends_) {
    groups_.push_back({std::span(sorted_).subspan(begin, end)});
    begin += std::exchange(end, begin);
  }
  for (std::size_t k = 0; k < tracks.size(); ++k) {
    sorted_[ends_[group_of_[k]]++] = tracks[k];
  }
}

/// Those of both steps, as a brick is gone once it has been hit.
void GroupFinder::place_statics(const StaticBodies& statics, const Surroundings& surroundings) {
  const std::span<const TraceRow> now = statics.now();
  const std::span<const TraceRow> earlier = statics.earlier();
  statics_.clear();
  const auto place = [&](const TraceRow& row, const TraceRow& before) {
    const DiscTree::Disc disc = static_reach(row, before, surroundings);
    if (row[Column::radius] > 0 && std::isfinite(disc.centre.x + disc.centre.y)) {
      statics_.add(disc, surroundings.period);
    }
  };
  std::unordered_map<std::string_view, const TraceRow*> unmatched;
  const auto [now_differs, earlier_differs] =
      std::ranges::mismatch(now, earlier, {}, &TraceRow::id, &TraceRow::id);
  std::for_each(earlier_differs, earlier.end(),
                [&](const TraceRow& row) { unmatched.emplace(row.id, &row); });
  const auto alike = static_cast<std::size_t>(now_differs - now.begin());
  for (std::size_t k = 0; k < now.size(); ++k) {
    const TraceRow* before = k < alike ? &earlier[k] : &now[k];
    if (const auto match = unmatched.extract(now[k].id)) {
      before = match.mapped();
    }
    place(now[k], *before);
    if (now[k].is_moved) {
      place(*before, *before);
    }
  }
  for (const auto& gone : unmatched) {
    place(*gone.second, *gone.second);
  }
  statics_.build();
}

/// An engine may hold a sleeper as still as a static body, until a blow is hard enough to wake it.
/// It may also put a slow body to sleep, and wake it in the same step for a neighbour.
void GroupFinder::allow_for_sleep(const Surroundings& surroundings) {
  const auto ends_asleep = [](const Track& track) { return track.last().is_asleep; };
  const auto sleeps_on = [](const Track& track) {
    return track.first().is_asleep && track.last().is_asleep;
  };
  for (Group& group : groups_) {
    group.is_supported = group.is_supported || (group.tracks.size() > 1 &&
                                                std::ranges::any_of(group.tracks, ends_asleep) &&
                                                !std::ranges::all_of(group.tracks, sleeps_on));
    if (group.is_supported) {
      continue;
    }
    const auto begin = static_cast<std::size_t>(group.tracks.data() - sorted_.data());
    for (Track& track : std::span(sorted_).subspan(begin, group.tracks.size())) {
      const double travel = length(velocity_of(track.first())) * surroundings.dt;
      track.has_dozed = group.tracks.size() > 1 ? travel < drowsy_in_company * track.radius()
                                                : travel < drowsy_alone * track.radius() &&
                                                      velocity_of(track.first()) != V2{} &&
                                                      velocity_of(track.last()) == V2{};
    }
  }
}

std::span<const Group> GroupFinder::find(const StepTracks& step, const StaticBodies& statics,
                                         const StepPair& steps, std::optional<V2> walls) {
  const Surroundings& surroundings = steps.surroundings;
  connect(step, surroundings);
  gather(step.tracks);
  if (statics.have_changed() || statics_moved_) {
    place_statics(statics, surroundings);
  }
  statics_moved_ = statics.have_changed();
  for (const DiscTree::Disc& reach : reaches_.discs()) {
    Group& group = groups_[group_of_[reach.owner]];
    if (const std::optional<double> speed = statics_.fastest_over(reach)) {
      group.is_supported = true;
      group.support_speed = std::max(group.support_speed, *speed);
    }
    const V2 centre = reach.centre;
    if (walls &&
        std::min({centre.x, centre.y, walls->x - centre.x, walls->y - centre.y}) <= reach.radius) {
      group.is_supported = true;
    }
  }
  if (steps.columns.has(Column::sleeping)) {
    allow_for_sleep(surroundings);
  }
  return groups_;
}

}  // namespace invar2d::harness
