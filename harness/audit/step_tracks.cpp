#include "audit/step_tracks.hpp"

#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace invar2d::harness {
namespace {

/// Follows ids through the events of a step.
class TrackMatcher {
 public:
  TrackMatcher(const StepPair& steps, std::span<const BodySet> splits, StepTracks& found)
      : found_(found) {
    for (const BodySet& family : splits) {
      for (const TraceRow* row : family.fragments) {
        fragments_.insert(row);
      }
    }
    latest_.reserve(steps.before.states.size());
    for (const TraceRow& row : steps.before.states) {
      begin({&row});
    }
    // A logger may write a step's spawns before its removals, though an id is freed first.
    std::vector<const TraceRow*> later;
    for (const TraceRow& row : steps.after.events) {
      if (row.kind == RowKind::spawn || !ends_a_track(row)) {
        later.push_back(&row);
      }
    }
    for (const TraceRow* row : later) {
      take(*row);
    }
    for (const TraceRow& row : steps.after.states) {
      take(row);
    }
  }

  void tie_families(std::span<const BodySet> splits) {
    for (const BodySet& family : splits) {
      const std::uint32_t head = latest_.at(family.ids.front());
      found_.family_heads.push_back(head);
      parents_.insert(family.ids.front());
      for (const std::string_view id : family.ids) {
        found_.ties.emplace_back(head, latest_.at(id));
      }
    }
  }

  void tie_the_unannounced() {
    std::optional<std::uint32_t> first;
    for (std::uint32_t k = 0; k < found_.tracks.size(); ++k) {
      Track& track = found_.tracks[k];
      track.is_unannounced = track.end == nullptr
                                 ? !parents_.contains(track.start->id)
                                 : track.start == nullptr && track.end->kind == RowKind::state &&
                                       !fragments_.contains(track.end);
      if (track.is_unannounced) {
        first = first.value_or(k);
        found_.ties.emplace_back(*first, k);
      }
    }
  }

 private:
  void begin(const Track& track) {
    const auto index = static_cast<std::uint32_t>(found_.tracks.size());
    const auto [place, is_new] = latest_.try_emplace(track.first().id, index);
    if (!is_new) {
      found_.ties.emplace_back(std::exchange(place->second, index), index);
    }
    found_.tracks.push_back(track);
  }

  bool ends_a_track(const TraceRow& row) {
    const auto place = latest_.find(row.id);
    if (place == latest_.end()) {
      return false;
    }
    Track& track = found_.tracks[place->second];
    // A fragment may be given the id of a body that has just split.
    if (track.end != nullptr ||
        (track.start->kind == RowKind::state && fragments_.contains(&row))) {
      return false;
    }
    track.end = &row;
    return true;
  }

  void take(const TraceRow& row) {
    if (row.kind == RowKind::spawn) {
      begin({&row});
    } else if (!ends_a_track(row)) {
      begin({nullptr, &row});
    }
  }

  StepTracks& found_;
  std::unordered_map<std::string_view, std::uint32_t> latest_;
  std::unordered_set<const TraceRow*> fragments_;
  std::unordered_set<std::string_view> parents_;
};

}  // namespace

void StepTracks::find(const StepPair& steps, std::span<const BodySet> splits) {
  tracks.clear();
  ties.clear();
  family_heads.clear();
  const std::vector<TraceRow>& before = steps.before.states;
  const std::vector<TraceRow>& after = steps.after.states;
  if (splits.empty() && steps.after.events.empty() && same_ids(before, after)) {
    for (std::size_t k = 0; k < before.size(); ++k) {
      tracks.push_back({&before[k], &after[k]});
    }
    return;
  }
  TrackMatcher matcher(steps, splits, *this);
  matcher.tie_families(splits);
  matcher.tie_the_unannounced();
}

}  // namespace invar2d::harness
