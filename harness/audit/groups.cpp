#include "audit/groups.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace invar2d::harness {
namespace {

/// A body that travels less than this share of its radius in a step may always fall asleep.
constexpr double drowsy_in_radii = 0.003;
/// Or if it is at most so many times as fast as one that this trace has shown to.
constexpr double drowsy_margin = 3;
/// But never from this share of its radius on.
constexpr double wakeful_in_radii = 0.05;

/// An engine may put a slow body to sleep, and wake it in the same step for a neighbour. Above
/// `drowsy_speed`, it must show by a loss of just that body's momentum before it was struck.
void mark_the_dozing(std::span<Track> group, double drowsy_speed,
                     const Surroundings& surroundings) {
  V2 lost;
  double gross = 0;
  for (const Track& track : group) {
    lost -= track.push(surroundings);
    gross += length(momentum_of(track.first()));
  }
  const double doubt = (1e-3 + 2 * surroundings.damping * surroundings.elapsed) * gross;
  for (Track& track : group) {
    const double speed = length(velocity_of(track.first()));
    const double in_radii = speed * surroundings.dt / track.radius();
    const bool stops = velocity_of(track.last()) == V2{};
    if (speed > 0 && in_radii < wakeful_in_radii && (stops || group.size() > 1)) {
      const V2 own = momentum_of(track.first());
      track.has_dozed = in_radii < drowsy_in_radii || speed < drowsy_speed ||
                        (!stops && length(lost - own) < std::min(doubt, length(own) / 2));
    }
  }
}

double top_speed_in(const Group& group, const Surroundings& surroundings) {
  double top = 0;
  for (const Track& track : group.tracks) {
    top = std::max(
        top, track.top_speed() + (group.is_free_body() ? 0 : track.top_spin() * track.radius()));
  }
  return top + group.support.top_speed() + length(surroundings.fall());
}

}  // namespace

void GroupFinder::connect(const StepTracks& step, const Surroundings& surroundings) {
  reaches_.clear();
  sets_.clear(step.tracks.size());
  std::optional<std::uint32_t> in_a_field;
  for (std::uint32_t k = 0; k < step.tracks.size(); ++k) {
    const Track& track = step.tracks[k];
    const double reach = track.reach(surroundings);
    reaches_.add({position_of(track.first()), reach, k}, surroundings.period);
    const double beyond = reach - track.radius();
    if (const V2 way = track.way(surroundings); 4 * dot(way, way) > beyond * beyond) {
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

/// An engine may hold a sleeper as still as a static body, until a blow is hard enough to wake it.
void GroupFinder::allow_for_sleep(const Surroundings& surroundings) {
  const auto ends_asleep = [](const Track& track) { return track.last().is_asleep; };
  for (const Track& track : sorted_) {
    if (track.last().is_asleep && !track.first().is_asleep) {
      fastest_to_sleep_ = std::max(fastest_to_sleep_, track.top_speed());
    }
  }
  for (Group& group : groups_) {
    const bool has_company = group.tracks.size() > 1;
    if (has_company && std::ranges::any_of(group.tracks, ends_asleep) &&
        !std::ranges::all_of(group.tracks, &Track::sleeps_on)) {
      group.support.has_other = true;
    }
    if (group.support.exists()) {
      continue;
    }
    const auto begin = static_cast<std::size_t>(group.tracks.data() - sorted_.data());
    mark_the_dozing(std::span(sorted_).subspan(begin, group.tracks.size()),
                    drowsy_margin * fastest_to_sleep_, surroundings);
  }
}

std::span<const Group> GroupFinder::find(const StepTracks& step, const StaticBodies& statics,
                                         const StepPair& steps, std::optional<V2> walls) {
  const Surroundings& surroundings = steps.surroundings;
  connect(step, surroundings);
  gather(step.tracks);
  supports_.place(statics, surroundings, walls);
  for (const DiscTree::Disc& reach : reaches_.discs()) {
    supports_.find(reach, groups_[group_of_[reach.owner]].support);
  }
  if (steps.columns.has(Column::sleeping)) {
    allow_for_sleep(surroundings);
  }
  for (Group& group : groups_) {
    group.top_speed = top_speed_in(group, surroundings);
  }
  return groups_;
}

}  // namespace invar2d::harness
