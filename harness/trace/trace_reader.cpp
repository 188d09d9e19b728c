#include "trace/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "platform/interrupt.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

std::size_t row_count(const TraceStep& step) { return step.states.size() + step.events.size(); }

std::unordered_set<std::string_view> mentioned_ids(const TraceStep& step) {
  std::unordered_set<std::string_view> ids;
  for (const std::vector<TraceRow>* rows : {&step.states, &step.events}) {
    for (const TraceRow& row : *rows) {
      ids.insert(row.id);
      ids.insert(row.parent);
    }
  }
  return ids;
}

}  // namespace

TraceReader::TraceReader(const std::string& path, const RollbackWindow& window,
                         const TraceFormat& format)
    : path_(path), limits_(window), format_(format), ignored_(format.ignored) {
  open();
  if (!has_row_) {
    throw InputError({path_}, "the trace has a header, but no rows");
  }
  highest_step_ = row_step_;
}

void TraceReader::open() {
  table_.emplace(path_, format_);
  read_row();
  last_read_.reset();
  released_.reset();
}

void TraceReader::read_row() {
  has_row_ = table_->next(row_step_, row_);
  if (!has_row_) {
    if (row_is_ignored_ && !has_kept_a_row_) {
      throw InputError({path_}, "--ignore leaves out every body, so nothing is left to check");
    }
    return;
  }
  row_is_ignored_ = ignored_.any() && ignored_.has(row_.id);
  if (!row_is_ignored_) {
    has_kept_a_row_ = true;
    table_->read_values(row_);
  }
}

/// Whether `row_` is a second state for a body of this step.
bool TraceReader::repeats_an_id(const TraceStep& step) {
  const std::size_t place = step.states.size();
  if (seen_ids_.empty()) {
    if (place < usual_ids_.size() && usual_ids_[place] == row_.id) {
      return false;
    }
    usual_ids_.resize(place);
    seen_ids_.insert(usual_ids_.begin(), usual_ids_.end());
  }
  if (!seen_ids_.insert(row_.id).second) {
    return true;
  }
  usual_ids_.push_back(row_.id);
  return false;
}

/// When a step comes twice in a row, the events between the two could belong to either. They are
/// the second's if the first has had them already, or if its states do not show them.
void TraceReader::carry_events_over(TraceStep& step) {
  const auto belongs_to_next = [&](const TraceRow& event) {
    const auto same_event = [&](const TraceRow& other) {
      return other.line < event.line && other.id == event.id && other.kind == event.kind;
    };
    return event.line > step.states.back().line &&
           (seen_ids_.contains(event.id) != (event.kind == RowKind::spawn) ||
            std::ranges::any_of(step.events, same_event));
  };
  const auto first = std::ranges::find_if(step.events, belongs_to_next);
  carried_events_.assign(first, step.events.end());
  step.events.erase(first, step.events.end());
}

void TraceReader::read_rows(TraceStep& step) {
  throw_if_interrupted();
  step.step = row_step_;
  step.line = row_.line;
  step.states.clear();
  step.events.swap(carried_events_);
  carried_events_.clear();
  if (!seen_ids_.empty()) {
    seen_ids_.clear();
  }
  do {
    if (row_is_ignored_) {
      // It only shows that the step is there.
    } else if (row_.kind != RowKind::state) {
      step.events.push_back(std::move(row_));
    } else if (repeats_an_id(step)) {
      carry_events_over(step);
      break;
    } else {
      step.states.push_back(std::move(row_));
    }
    read_row();
  } while (has_row_ && row_step_ == step.step);
}

bool TraceReader::read_step(TraceStep& step) {
  while (has_row_) {
    read_rows(step);
    // Ignored rows alone roll nothing back: a log may list its walls at the end, under step 0.
    if (row_count(step) != 0 || !last_read_ || *last_read_ < step.step) {
      last_read_ = step.step;
      return true;
    }
  }
  return false;
}

/// Two mistakes look like a rollback, and would quietly drop rows if taken for one: an id that two
/// bodies share, and rows that are sorted by body.
void TraceReader::check_rollback(const TraceStep& step) const {
  const TraceStep& last = window_.back();
  if (last.states.empty() || step.states.empty()) {
    return;
  }
  const std::unordered_set<std::string_view> ids = mentioned_ids(step);
  const auto mentioned = [&](const TraceRow& row) { return ids.contains(row.id); };
  if (last.step == step.step) {
    const auto shared = static_cast<std::size_t>(std::ranges::count_if(last.states, mentioned));
    // The state that a trace starts from is no prediction, so no rollback moves a body in it.
    const TraceRow& again = step.states.front();
    const bool moves_the_start =
        rollbacks_ == 0 && !released_ && window_.size() == 1 &&
        std::ranges::any_of(last.states, [&](const TraceRow& row) {
          return row.id == again.id &&
                 (row[Column::x] != again[Column::x] || row[Column::y] != again[Column::y]);
        });
    // What a rollback replaces was a whole step, and not just the first rows of one.
    const bool is_a_stump =
        window_.size() > 1 &&
        2 * row_count(last) <=
            std::min(step.states.size(), window_[window_.size() - 2].states.size());
    if (moves_the_start || is_a_stump || !mentioned(last.states.front()) ||
        2 * shared < std::min(last.states.size(), step.states.size())) {
      throw InputError({path_, step.line},
                       fmt::format("step {} has the id {} twice; each body needs an id of its own",
                                   step.step, in_quotes(again.id)));
    }
    return;
  }
  const auto has_one_of_its_bodies = [&](const TraceStep& held) {
    return std::ranges::any_of(held.states, mentioned);
  };
  if (std::ranges::none_of(window_, has_one_of_its_bodies)) {
    throw InputError({path_, step.line},
                     fmt::format("step {} comes after step {} with other bodies altogether, so "
                                 "this is no rollback; sort the rows by step",
                                 step.step, last.step));
  }
}

bool TraceReader::is_void(const TraceStep& step) const {
  const auto cut = std::ranges::upper_bound(cuts_, step.line, {}, &Cut::line);
  return cut != cuts_.end() && cut->step <= step.step;
}

void TraceReader::roll_back(const TraceStep& step) {
  if (!second_pass_) {
    check_rollback(step);
    ++rollbacks_;
  }
  while (!window_.empty() && window_.back().step >= step.step) {
    window_rows_ -= row_count(window_.back());
    window_.pop_back();
  }
  if (!released_ || *released_ < step.step) {
    return;
  }
  if (second_pass_) {
    throw InputError({path_, step.line}, "the file changed while it was read");
  }
  while (!cuts_.empty() && cuts_.back().step >= step.step) {
    cuts_.pop_back();
  }
  cuts_.push_back({step.line, step.step});
  released_ = step.step == 0 ? std::nullopt : std::optional(step.step - 1);
}

bool TraceReader::read_into_window() {
  do {
    if (!read_step(spare_)) {
      return false;
    }
  } while (is_void(spare_));
  if (!window_.empty() && spare_.step <= window_.back().step) {
    roll_back(spare_);
  }
  highest_step_ = std::max(highest_step_, spare_.step);
  window_rows_ += row_count(spare_);
  window_.push_back(std::exchange(spare_, {}));
  return true;
}

bool TraceReader::window_is_full() const {
  return window_.size() > 1 && (window_.size() > limits_.steps || window_rows_ > limits_.rows);
}

void TraceReader::release(TraceStep& step) {
  spare_ = std::exchange(step, std::move(window_.front()));
  window_.pop_front();
  window_rows_ -= row_count(step);
  released_ = step.step;
}

bool TraceReader::next(TraceStep& step) {
  while (!window_is_full() && read_into_window()) {
  }
  if (window_.empty() || (!second_pass_ && !cuts_.empty())) {
    return false;
  }
  const bool is_first = !released_;
  release(step);
  if (ignored_.any() && format_.use == TraceUse::audit) {
    ignored_.spawn_orphans(step, is_first);
  }
  return true;
}

bool TraceReader::start_over() {
  if (second_pass_) {
    return false;
  }
  // Just as `next` does, so that both passes agree on which rollbacks are deep.
  TraceStep skipped;
  do {
    while (window_is_full()) {
      release(skipped);
    }
  } while (read_into_window());
  if (cuts_.empty()) {
    return false;
  }
  rewind();
  return true;
}

void TraceReader::rewind() {
  if (std::error_code ignored; !std::filesystem::is_regular_file(as_path(path_), ignored)) {
    throw InputError({path_},
                     "a deep rollback calls for a second reading, which a pipe cannot give; save "
                     "the trace to a file first");
  }
  second_pass_ = true;
  window_.clear();
  window_rows_ = 0;
  open();
}

}  // namespace invar2d::harness
