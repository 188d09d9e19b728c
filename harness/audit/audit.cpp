#include "audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "audit/static_bodies.hpp"
#include "audit/trace_blame.hpp"
#include "audit/trace_gates.hpp"
#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "trace/column_guesses.hpp"

namespace invar2d::harness {
namespace {

bool is_finite_row(const TraceRow& row) {
  double zero = 0;
  for (const double number : row.numbers) {
    zero += number * 0;
  }
  return zero == 0;
}

/// One pass over a trace.
class Auditor {
 public:
  Auditor(const std::string& path, const TraceColumns& columns, const AuditOptions& options)
      : options_(options), columns_(columns), statics_(options.laws), gates_(options, statics_) {
    result_.file = path;
  }

  /// `before` is empty for the first step.
  void take(const TraceStep& before, TraceStep& step, bool is_first) {
    count_rows(step);
    statics_.take_from(step, before);
    const StepPair steps{before, step,
                         options_.surroundings(is_first ? 0 : step.step - before.step),
                         result_.file, columns_};
    // The totals hold the weight's energy wherever there is such a thing.
    Surroundings for_totals = steps.surroundings;
    for_totals.has_weight_energy = !options_.wrap;
    Balance whole{.before = holdings_};
    bool finite = true;
    for (const std::vector<TraceRow>* rows : {&step.states, &step.events}) {
      for (const TraceRow& row : *rows) {
        whole.add_later(row, for_totals);
        finite = check_finite(row, step) && finite;
      }
    }
    for (const TraceRow& row : statics_.listed()) {
      has_endless_mass_ = has_endless_mass_ || std::isinf(row[Column::mass]);
      if (!std::isfinite(row[Column::x] + row[Column::y])) {
        check_finite(row, step);
      }
    }
    count_system(step, whole, is_first);
    StepErrors errors;
    if (!finite || !finite_before_) {
      gates_.forget();
    } else {
      errors = is_first ? gates_.judge_first(steps) : gates_.judge(steps, whole);
    }
    holdings_ = whole.after;
    finite_before_ = finite;
    if (options_.on_step) {
      options_.on_step({step, statics_, is_first, result_.end, errors});
    }
  }

  AuditResult finish() {
    result_.splits = gates_.splits();
    result_.checks = gates_.checks(columns_);
    if (options_.min_splits > 0) {
      result_.checks.push_back(split_count());
    }
    result_.checks.push_back(finite_);
    for (CheckResult& check : result_.checks) {
      result_.passed = result_.passed && check.passed;
      check.reproduce = check.passed ? "" : options_.command;
    }
    result_.notes = gates_.notes();
    if (!has_dynamic_body_ && result_.passed && (options_.laws || has_endless_mass_)) {
      throw InputError({result_.file},
                       "there is nothing to check: every body is static or has no mass");
    }
    if (!has_dynamic_body_) {
      result_.notes.emplace_back("the trace has no dynamic body, so there was nothing to check");
    }
    return std::move(result_);
  }

 private:
  void count_rows(const TraceStep& step) {
    result_.rows += step.states.size() + step.events.size();
    for (const TraceRow& event : step.events) {
      ++(event.kind == RowKind::spawn ? result_.spawns : result_.removals);
    }
  }

  void count_system(const TraceStep& step, const Balance& balance, bool is_first) {
    result_.end = balance.after.amounts();
    result_.last_step = step.step;
    if (is_first) {
      result_.start = result_.end;
      result_.first_step = step.step;
    }
    result_.bodies = step.states.size();
    has_dynamic_body_ = has_dynamic_body_ || result_.end.mass != 0;
  }

  bool check_finite(const TraceRow& row, const TraceStep& step) {
    if (is_finite_row(row)) {
      return true;
    }
    if (finite_.passed) {
      finite_.passed = false;
      finite_.value = 0;
      finite_.step = step.step;
      finite_.note = fmt::format("line {} has a NaN or an infinity", row.line);
      finite_.line = row.line;
    }
    if (finite_.step == step.step && finite_.bodies.size() < max_blamed_ids) {
      finite_.bodies.push_back(row.id);
    }
    return false;
  }

  [[nodiscard]] CheckResult split_count() const {
    CheckResult check{.metric = "split.count",
                      .value = static_cast<double>(result_.splits),
                      .passed = result_.splits >= options_.min_splits,
                      .min = static_cast<double>(options_.min_splits)};
    if (!check.passed) {
      check.step = result_.last_step;
      check.note = columns_.has(Column::parent)
                       ? "the trace shows too few splits"
                       : "the trace has no parent column, which is what shows a split";
    }
    return check;
  }

  const AuditOptions& options_;
  const TraceColumns& columns_;
  AuditResult result_;
  StaticBodies statics_;
  TraceGates gates_;
  CheckResult finite_{
      .metric = "finite", .value = 1, .min = 1, .is_default = true, .is_flag = true};
  Holdings holdings_;
  bool finite_before_ = true;
  bool has_dynamic_body_ = false;
  bool has_endless_mass_ = false;
};

void add_notes(AuditResult& result, const TraceReader& reader, const AuditOptions& options) {
  for (const Quantity quantity : all_quantities) {
    if (!options.checks(quantity)) {
      result.unchecked.emplace_back(name_of(quantity));
    }
  }
  std::vector<std::string>& notes = result.notes;
  if (!options.laws) {
    notes.emplace_back(
        "positions were not checked; --laws all does that, with --dt and a radius column");
  } else if (!options.size) {
    notes.emplace_back("without --size, no wall is known, and a body may go anywhere");
  }
  if (!options.laws && (options.wrap || options.has_gravity())) {
    notes.push_back(fmt::format("angular momentum is not checked, as {} does not conserve it",
                                options.wrap ? "a torus" : "uniform gravity"));
  }
  if (result.steps() == 0) {
    notes.emplace_back("the trace has a single step, so there was no change to check");
  }
  if (reader.highest_step() > result.last_step) {
    notes.push_back(fmt::format("the trace ends at step {}, after a rollback from step {}",
                                result.last_step, reader.highest_step()));
  }
  const TraceColumns& columns = reader.columns();
  for (const std::string& name : columns.unknown) {
    notes.push_back(fmt::format("the column {} is ignored", in_quotes(name)));
  }
  if (const std::string flags = guess_flags(columns, options.format).flags; !flags.empty()) {
    notes.push_back("to have such columns read, try " + flags);
  }
  for (const std::string& glob : reader.unused_globs()) {
    notes.push_back(fmt::format("--ignore {} matches no id", in_quotes(glob)));
  }
  double worst = 0;
  for (const CheckResult& check : result.checks) {
    if (check.passed) {
      continue;
    }
    worst = std::max(worst, check.max ? check.value : 1);
    if (check.metric == "residual.angular_momentum" && !columns.has(Column::spin)) {
      notes.emplace_back("without inertia and spin, only orbital angular momentum is counted");
    }
    if (check.metric == "residual.angular_momentum" && columns.has(Column::jx) &&
        !columns.has(Column::jl)) {
      notes.emplace_back("outside impulses have a moment too, but the trace has no jl column");
    }
  }
  if (worst > 0 && worst <= float_trace_tolerance && !options.float32 &&
      options.noise() < float_trace_tolerance) {
    notes.emplace_back(
        "errors this small are usual in single precision, or in numbers logged with few digits; "
        "if that is the case here, use --float32");
  }
}

AuditResult audit_pass(TraceReader& reader, const std::string& path, const AuditOptions& options) {
  Auditor auditor(path, reader.columns(), options);
  TraceStep before;
  TraceStep step;
  for (bool is_first = true; reader.next(step); is_first = false) {
    auditor.take(before, step, is_first);
    std::swap(before, step);
    if (options.on_progress) {
      options.on_progress(reader.bytes_read());
    }
  }
  return auditor.finish();
}

Json trace_totals_json(const Amounts& totals) {
  return {{"mass", totals.mass},
          {"momentum", {totals.momentum.x(), totals.momentum.y()}},
          {"angular_momentum", totals.angular_momentum},
          {"energy", totals.energy}};
}

}  // namespace

std::vector<CheckResult> AuditResult::failures() const {
  std::vector<CheckResult> failed = checks;
  std::erase_if(failed, [](const CheckResult& check) { return check.passed; });
  std::ranges::stable_sort(failed, tells_more);
  return failed;
}

AuditResult audit_trace(const std::string& path, const AuditOptions& options) {
  const auto checked = [&](Quantity quantity) { return options.checks(quantity); };
  if (std::ranges::none_of(all_quantities, checked)) {
    throw InputError(
        "nothing is left to check: angular momentum is not conserved under gravity or on a torus");
  }
  const auto began = std::chrono::steady_clock::now();
  TraceFormat format = options.format;
  format.needs_radius = options.laws;
  TraceReader reader(path, options.window, format);
  AuditResult result = audit_pass(reader, path, options);
  if (reader.start_over()) {
    result = audit_pass(reader, path, options);
  }
  if (result.steps() == 0 && reader.highest_step() > result.last_step) {
    throw InputError({path}, fmt::format("the steps go back from {} to {} and end there; sort the "
                                         "rows by rising step",
                                         reader.highest_step(), result.last_step));
  }
  result.rollbacks = reader.rollbacks();
  add_notes(result, reader, options);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

Json audit_json(const AuditResult& result) {
  Json checks = Json::array();
  for (const CheckResult& check : result.checks) {
    checks.push_back(check_json(check));
  }
  return {{"trace", result.file},
          {"passed", result.passed},
          {"steps", result.steps()},
          {"first_step", result.first_step},
          {"last_step", result.last_step},
          {"rows", result.rows},
          {"bodies", result.bodies},
          {"splits", result.splits},
          {"spawns", result.spawns},
          {"removals", result.removals},
          {"rollbacks", result.rollbacks},
          {"totals",
           {{"start", trace_totals_json(result.start)}, {"end", trace_totals_json(result.end)}}},
          {"checks", checks},
          {"unchecked", result.unchecked},
          {"notes", result.notes},
          {"timing", {{"seconds", result.seconds}}}};
}

}  // namespace invar2d::harness
