#include "audit/body_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// What the two steps say about one id.
struct History {
  const TraceRow* before = nullptr;
  bool spawned = false;
  bool spawned_before = false;  ///< in the earlier step
  bool removed = false;
  bool named_as_parent = false;
};

using Histories = std::unordered_map<std::string_view, History>;

template <typename Visit>
void for_each_row(const TraceStep& step, Visit visit) {
  std::ranges::for_each(step.events, visit);
  std::ranges::for_each(step.states, visit);
}

/// Of the parents and their fragments alone.
Histories family_histories(const StepPair& steps) {
  Histories histories;
  for_each_row(steps.after, [&](const TraceRow& row) {
    if (!row.parent.empty()) {
      histories[row.id];
      histories[row.parent].named_as_parent = true;
    }
  });
  if (histories.empty()) {
    return histories;
  }
  for (const TraceRow& row : steps.before.states) {
    if (const auto found = histories.find(row.id); found != histories.end()) {
      found->second.before = &row;
    }
  }
  for (const TraceRow& row : steps.after.events) {
    if (const auto found = histories.find(row.id); found != histories.end()) {
      (row.kind == RowKind::spawn ? found->second.spawned : found->second.removed) = true;
    }
  }
  for (const TraceRow& row : steps.before.events) {
    if (const auto found = histories.find(row.id); found != histories.end()) {
      found->second.spawned_before |= row.kind == RowKind::spawn;
    }
  }
  return histories;
}

bool stands_for_no_parent(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"0",   "-1",  "-",    "na",
                                                  "n/a", "nan", "null", "none"};
  return std::ranges::any_of(words, [&](auto word) { return same_ignoring_case(text, word); });
}

/// Some engines repeat the parent on a fragment's later rows, and some use ids again at once.
bool is_first_row_of_fragment(const TraceRow& row, const Histories& histories,
                              const StepPair& steps) {
  if (row.parent.empty() || row.parent == row.id) {
    return false;
  }
  const History& self = histories.at(row.id);
  const History& parent = histories.at(row.parent);
  const bool repeated = self.before != nullptr && self.before->parent == row.parent;
  if (parent.before != nullptr || parent.spawned) {
    // The same parent can have the same fragment again only if both ids were given anew.
    const bool parent_is_new = parent.spawned || parent.spawned_before;
    return !repeated || (parent_is_new && (self.removed || self.named_as_parent));
  }
  if (!repeated && !stands_for_no_parent(row.parent)) {
    throw InputError(
        {steps.file, row.line},
        fmt::format("the parent of {} is {}, which has no row in step {} and no spawn "
                    "row in step {}",
                    in_quotes(row.id), in_quotes(row.parent), steps.before.step, steps.after.step));
  }
  return false;
}

/// The rows of one set, each step's in the order of the file.
struct Rows {
  std::string_view head;
  const TraceRow* before = nullptr;
  std::vector<const TraceRow*> own;
  std::vector<const TraceRow*> fragments;
};

std::vector<Rows> sort_rows(const StepPair& steps, bool families_only) {
  const Histories histories = family_histories(steps);
  std::vector<Rows> sets;
  if (families_only && histories.empty()) {
    return sets;
  }
  std::unordered_map<std::string_view, std::size_t> places;
  const auto set_of = [&](std::string_view head) -> Rows& {
    const auto [place, is_new] = places.try_emplace(head, sets.size());
    return is_new ? sets.emplace_back(Rows{head}) : sets[place->second];
  };
  std::unordered_set<const TraceRow*> fragments;
  for_each_row(steps.after, [&](const TraceRow& row) {
    if (is_first_row_of_fragment(row, histories, steps)) {
      set_of(row.parent).fragments.push_back(&row);
      fragments.insert(&row);
    }
  });
  std::unordered_map<std::string_view, std::string_view> parents;
  for (const Rows& set : sets) {
    for (const TraceRow* row : set.fragments) {
      parents.emplace(row->id, set.head);
    }
  }
  for (const TraceRow& row : steps.before.states) {
    if (!families_only || places.contains(row.id)) {
      set_of(row.id).before = &row;
    }
  }
  for_each_row(steps.after, [&](const TraceRow& row) {
    if (fragments.contains(&row)) {
      return;
    }
    // A fragment with two rows, a spawn and a state, may name its parent on either.
    const auto parent = parents.find(row.id);
    if (parent != parents.end() && histories.at(row.id).before == nullptr &&
        !histories.at(row.id).named_as_parent) {
      set_of(parent->second).fragments.push_back(&row);
    } else if (!families_only || places.contains(row.id)) {
      set_of(row.id).own.push_back(&row);
    }
  });
  return sets;
}

bool is_spawn(const TraceRow* row) { return row->kind == RowKind::spawn; }

Track lone_track(const TraceRow* row) { return is_spawn(row) ? Track{row} : Track{nullptr, row}; }

BodySet balanced(const Rows& rows, const Surroundings& surroundings) {
  BodySet set{.ids = {rows.head}, .surroundings = surroundings, .fragments = rows.fragments};
  int lives = 0;
  if (rows.before != nullptr) {
    set.tracks.push_back({rows.before});
    lives = 1;
  }
  for (const TraceRow* row : rows.own) {
    if (lives == 1 && !is_spawn(row) && set.tracks.back().end == nullptr) {
      set.tracks.back().end = row;
    } else {
      set.tracks.push_back(lone_track(row));
    }
    lives += is_spawn(row) ? 1 : -1;
  }
  std::unordered_set<std::string_view> listed;
  for (const TraceRow* row : rows.fragments) {
    set.tracks.push_back(lone_track(row));
    if (listed.insert(row->id).second) {
      set.ids.push_back(row->id);
    }
  }
  set.balance = balance_of(set.tracks, surroundings);
  set.is_unannounced = rows.fragments.empty() && lives != 0;
  return set;
}

/// An engine may log a split as the parent's removal and the fragments' spawns. Such rows would
/// excuse any leak, so they are held against each other.
void compare_at_the_moment(const Rows& rows, BodySet& family) {
  const auto removal = std::ranges::find(rows.own, RowKind::remove, &TraceRow::kind);
  const auto spawns = static_cast<std::size_t>(std::ranges::count_if(rows.fragments, is_spawn));
  if (removal == rows.own.end() || spawns + 1 != family.ids.size()) {
    return;
  }
  family.surroundings.elapsed = 0;
  family.balance = {};
  family.balance.before.add(**removal, family.surroundings);
  family.moment.push_back({*removal});
  // One fragment may keep its parent's id.
  std::vector<const TraceRow*> fragments = rows.fragments;
  std::ranges::copy_if(rows.own, std::back_inserter(fragments),
                       [](const TraceRow* row) { return row->parent == row->id; });
  for (const TraceRow* row : fragments) {
    if (is_spawn(row)) {
      TraceRow state = *row;
      state.kind = RowKind::state;
      family.balance.add_later(state, family.surroundings);
      family.moment.push_back({nullptr, row});
    }
  }
}

}  // namespace

std::vector<BodySet> families(const StepPair& steps) {
  std::vector<BodySet> sets;
  for (const Rows& rows : sort_rows(steps, true)) {
    sets.push_back(balanced(rows, steps.surroundings));
    compare_at_the_moment(rows, sets.back());
  }
  return sets;
}

std::vector<BodySet> all_body_sets(const StepPair& steps) {
  std::vector<BodySet> sets;
  for (const Rows& rows : sort_rows(steps, false)) {
    sets.push_back(balanced(rows, steps.surroundings));
  }
  return sets;
}

}  // namespace invar2d::harness
