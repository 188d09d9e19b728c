#include "audit/static_bodies.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "audit/track.hpp"

namespace invar2d::harness {
namespace {

using RowsById = std::unordered_map<std::string_view, const TraceRow*>;
using Ids = std::unordered_set<std::string>;

RowsById rows_by_id(std::span<const TraceRow> rows) {
  RowsById found;
  found.reserve(rows.size());
  for (const TraceRow& row : rows) {
    found.emplace(row.id, &row);
  }
  return found;
}

/// The state alone, as an event at `line`.
TraceRow as_event(const TraceRow& state, RowKind kind, std::size_t line) {
  TraceRow event{.kind = kind, .id = state.id, .line = line};
  for (const Column column : {Column::mass, Column::inertia, Column::x, Column::y, Column::vx,
                              Column::vy, Column::spin, Column::radius, Column::potential}) {
    event[column] = std::isfinite(state[column]) ? state[column] : 0;
  }
  return event;
}

/// Spawns the static bodies that turn dynamic, or that break into fragments.
void set_free(RowsById statics, const RowsById& dynamic_before, const Ids& announced,
              TraceStep& step) {
  std::vector<TraceRow> implied;
  for (const std::vector<TraceRow>* rows : {&step.events, &step.states}) {
    for (const TraceRow& row : *rows) {
      if (dynamic_before.contains(row.id)) {
        continue;
      }
      if (!announced.contains(row.id) && statics.erase(row.id) > 0) {
        implied.push_back(as_event(row, RowKind::spawn, row.line));
      } else if (const auto parent = statics.extract(row.parent)) {
        implied.push_back(as_event(*parent.mapped(), RowKind::spawn, row.line));
        if (announced.contains(row.id)) {
          implied.push_back(as_event(*parent.mapped(), RowKind::remove, row.line));
        }
      }
    }
  }
  step.events.insert(step.events.begin(), implied.begin(), implied.end());
}

}  // namespace

bool StaticBodies::looks_static(const TraceRow& row) const {
  return row.is_immovable() || (massless_too_ && row[Column::mass] == 0 && row[Column::radius] > 0);
}

bool StaticBodies::may_free_one(const TraceStep& step, const TraceStep& before) const {
  if (step.events.empty() && same_ids(step.states, before.states)) {
    return false;
  }
  const auto may_be_freed = [&](const TraceRow& row) {
    return standing_.contains(row.id) ||
           (!row.parent.empty() && (!earlier_.empty() || standing_.contains(row.parent)));
  };
  return std::ranges::any_of(step.states, may_be_freed) ||
         std::ranges::any_of(step.events, may_be_freed);
}

void StaticBodies::take_down(const std::string& id) {
  if (const auto entry = standing_.extract(id)) {
    earlier_.push_back(std::move(entry.mapped()));
    ++revision_;
  }
}

void StaticBodies::update_standing(const TraceStep& step, std::span<const TraceRow> events) {
  for (TraceRow& row : std::exchange(fresh_, {})) {
    const std::string id = row.id;
    standing_[id] = std::move(row);
    ++revision_;
  }
  if (is_first_) {
    fresh_ = listed_;
  }
  for (const TraceRow& event : events) {
    take_down(event.id);
    if (event.kind == RowKind::spawn) {
      fresh_.push_back(event);
    }
  }
  for (const std::vector<TraceRow>* rows : {&std::as_const(listed_), &step.states}) {
    for (const TraceRow& row : *rows) {
      take_down(row.id);
    }
  }
}

void StaticBodies::sort_out(TraceStep& step, const TraceStep& before) {
  const RowsById dynamic_before = rows_by_id(before.states);
  Ids announced;
  std::vector<TraceRow> events;
  std::erase_if(step.events, [&](const TraceRow& event) {
    const bool is_static = looks_static(event) && !dynamic_before.contains(event.id);
    if (is_static) {
      events.push_back(event);
    } else {
      announced.insert(event.id);
    }
    return is_static;
  });
  std::erase_if(listed_, [&](const TraceRow& row) {
    const auto was = dynamic_before.find(row.id);
    if (was == dynamic_before.end() || announced.contains(row.id)) {
      return false;
    }
    if (row.is_static) {
      step.events.push_back(as_event(*was->second, RowKind::remove, row.line));
    } else {
      step.states.push_back(row);  // a mass that has overflowed or vanished
    }
    return !row.is_static;
  });
  update_standing(step, events);
  RowsById known = rows_by_id(earlier_);
  for (const std::vector<TraceRow>* rows : {&step.events, &step.states}) {
    for (const TraceRow& row : *rows) {
      if (const auto parent = standing_.find(row.parent); parent != standing_.end()) {
        known.emplace(parent->first, &parent->second);
      }
    }
  }
  set_free(std::move(known), dynamic_before, announced, step);
}

void StaticBodies::take_from(TraceStep& step, const TraceStep& before) {
  const auto is_static = [&](const TraceRow& row) { return looks_static(row); };
  earlier_.swap(listed_);
  listed_.clear();
  std::ranges::copy_if(step.states, std::back_inserter(listed_), is_static);
  if (!listed_.empty()) {
    std::erase_if(step.states, is_static);
  }
  const bool has_any = !earlier_.empty() || !standing_.empty();
  if (!same_ids(listed_, earlier_) || !fresh_.empty() ||
      std::ranges::any_of(step.events, is_static) || (has_any && may_free_one(step, before))) {
    sort_out(step, before);
  }
  is_first_ = false;
}

}  // namespace invar2d::harness
