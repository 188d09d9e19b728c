#include "audit/static_bodies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

namespace invar2d::harness {
namespace {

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

bool same_ids(const std::vector<TraceRow>& a, const std::vector<TraceRow>& b) {
  return std::ranges::equal(a, b, {}, &TraceRow::id, &TraceRow::id);
}

/// Spawns the static bodies that turn dynamic, or that break into fragments.
void set_free(RowsById standing, const RowsById& dynamic_before,
              const std::unordered_set<std::string>& announced, TraceStep& step) {
  std::vector<TraceRow> implied;
  for (const std::vector<TraceRow>* rows : {&step.events, &step.states}) {
    for (const TraceRow& row : *rows) {
      if (dynamic_before.contains(row.id)) {
        continue;
      }
      if (!announced.contains(row.id) && standing.erase(row.id) > 0) {
        implied.push_back(as_event(row, RowKind::spawn, row.line));
      } else if (const auto parent = standing.extract(row.parent)) {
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
  return row.is_static || row[Column::mass] == std::numeric_limits<double>::infinity() ||
         (massless_too_ && row[Column::mass] == 0 && row[Column::radius] > 0);
}

void StaticBodies::sort_out_newcomers(TraceStep& step, const TraceStep& before,
                                      std::vector<TraceRow>& found) {
  const RowsById dynamic_before = rows_by_id(before.states);
  std::unordered_set<std::string> announced;
  std::unordered_set<std::string> gone;
  std::erase_if(step.events, [&](const TraceRow& event) {
    const bool is_static = looks_static(event) && !dynamic_before.contains(event.id);
    (is_static ? gone : announced).insert(event.id);
    return is_static;
  });
  std::erase_if(found, [&](const TraceRow& row) {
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
  set_free(rows_by_id(now_), dynamic_before, announced, step);
  if (found.empty()) {
    const RowsById dynamic_now = rows_by_id(step.states);
    std::ranges::copy_if(now_, std::back_inserter(found), [&](const TraceRow& row) {
      return !gone.contains(row.id) && !dynamic_now.contains(row.id);
    });
  }
}

bool StaticBodies::names_one_that_stands(const TraceStep& step, const TraceStep& before) {
  if (now_.empty() || (step.events.empty() && same_ids(step.states, before.states))) {
    return false;
  }
  if (standing_.empty()) {
    standing_ = rows_by_id(now_);
  }
  const auto names_one = [&](const TraceRow& row) {
    return standing_.contains(row.id) || standing_.contains(row.parent);
  };
  return std::ranges::any_of(step.states, names_one) || std::ranges::any_of(step.events, names_one);
}

void StaticBodies::take_from(TraceStep& step, const TraceStep& before) {
  const auto is_static = [&](const TraceRow& row) { return looks_static(row); };
  std::vector<TraceRow>& found = earlier_;
  found.clear();
  std::ranges::copy_if(step.states, std::back_inserter(found), is_static);
  changed_ = !found.empty();
  if (changed_) {
    std::erase_if(step.states, is_static);
  }
  if ((changed_ && !same_ids(found, now_)) || std::ranges::any_of(step.events, is_static) ||
      names_one_that_stands(step, before)) {
    sort_out_newcomers(step, before, found);
    changed_ = true;
  }
  if (changed_) {
    now_.swap(earlier_);
    standing_.clear();
  }
}

}  // namespace invar2d::harness
