#include "audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "audit/body_sets.hpp"
#include "audit/trace_blame.hpp"
#include "io/errors.hpp"
#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

constexpr std::array all_quantities{Quantity::mass, Quantity::momentum, Quantity::angular_momentum,
                                    Quantity::energy};

std::string_view name_of(Quantity quantity) {
  return quantity_names[static_cast<std::size_t>(quantity)];
}

bool has_gravity(const AuditOptions& options) {
  return options.gravity.x() != 0 || options.gravity.y() != 0;
}

bool is_checked(Quantity quantity, const AuditOptions& options) {
  return options.quantities[static_cast<std::size_t>(quantity)] &&
         (quantity != Quantity::angular_momentum || !(options.wrap || has_gravity(options)));
}

bool is_finite_row(const TraceRow& row) {
  double zero = 0;
  for (const double number : row.numbers) {
    zero += number * 0;
  }
  return zero == 0;
}

std::string excess_note(Quantity quantity, const Amounts& excess, std::size_t line) {
  const Vec2 amount = amount_of(excess, quantity);
  const std::string what =
      quantity == Quantity::momentum
          ? fmt::format("momentum changed by ({:.4g}, {:.4g})", amount.x(), amount.y())
          : fmt::format(
                "{} {} by {:.4g}",
                quantity == Quantity::angular_momentum ? "angular momentum" : name_of(quantity),
                amount.x() < 0 ? "fell" : "rose", std::abs(amount.x()));
  return fmt::format("{} with nothing to account for it, in the rows from line {}", what, line);
}

/// Keeps the books of one pass over a trace.
class Auditor {
 public:
  Auditor(const std::string& path, const AuditOptions& options) : options_(options) {
    result_.file = path;
    for (const Quantity quantity : all_quantities) {
      if (is_checked(quantity, options)) {
        const auto gate = [&](std::string_view kind) {
          return CheckResult{.metric = fmt::format("{}.{}", kind, name_of(quantity)),
                             .max = options.tolerance,
                             .is_default = true};
        };
        gates_.push_back({quantity, gate("residual"), gate("split")});
      }
    }
  }

  /// `before` is null for the first step.
  void take(const TraceStep* before, const TraceStep& step) {
    Surroundings surroundings{options_.gravity.x(), options_.gravity.y(), 0, options_.wrap};
    Balance balance{.before = holdings_};
    bool finite = true;
    for (const std::vector<TraceRow>* rows : {&step.states, &step.events}) {
      for (const TraceRow& row : *rows) {
        balance.add_later(row, surroundings);
        finite = check_finite(row, step) && finite;
      }
    }
    count(step, balance, before == nullptr);
    Imbalance imbalance;
    if (before != nullptr && finite && finite_before_) {
      surroundings.elapsed = options_.dt * static_cast<double>(step.step - before->step);
      imbalance = balance.imbalance(surroundings);
      const StepPair steps{*before, step, surroundings, result_.file};
      check_whole(steps, imbalance);
      check_families(steps);
    }
    holdings_ = balance.after;
    finite_before_ = finite;
    if (options_.on_step) {
      options_.on_step({step, before == nullptr, result_.end, imbalance.error});
    }
  }

  AuditResult finish(const TraceColumns& columns) {
    for (const Gates& gates : gates_) {
      result_.checks.push_back(gates.whole);
    }
    for (const Gates& gates : gates_) {
      if (columns.has(Column::parent)) {
        result_.checks.push_back(gates.family);
      }
    }
    if (options_.min_splits > 0) {
      result_.checks.push_back(split_count(columns));
    }
    result_.checks.push_back(finite_);
    for (CheckResult& check : result_.checks) {
      result_.passed = result_.passed && check.passed;
      check.reproduce = check.passed ? "" : options_.command;
    }
    return std::move(result_);
  }

 private:
  struct Gates {
    Quantity quantity;
    CheckResult whole;
    CheckResult family;
  };

  void count(const TraceStep& step, const Balance& balance, bool is_first) {
    result_.end = balance.after.amounts();
    result_.last_step = step.step;
    if (is_first) {
      result_.start = result_.end;
      result_.first_step = step.step;
    }
    result_.rows += step.states.size() + step.events.size();
    result_.bodies = step.states.size();
    for (const TraceRow& event : step.events) {
      ++(event.kind == RowKind::spawn ? result_.spawns : result_.removals);
    }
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

  /// True the first time that the check fails.
  bool judge(CheckResult& check, Quantity quantity, const Imbalance& imbalance,
             const TraceStep& step) const {
    const bool is_allowed_loss =
        quantity == Quantity::energy && !options_.elastic && imbalance.excess.energy < 0;
    double error = is_allowed_loss ? 0 : error_in(imbalance.error, quantity);
    if (std::isnan(error)) {  // finite numbers whose products overflow
      error = 1;
    }
    check.value = std::max(check.value, error);
    if (error <= options_.tolerance || !check.passed) {
      return false;
    }
    check.passed = false;
    check.step = step.step;
    check.note = excess_note(quantity, imbalance.excess, step.line);
    check.line = step.line;
    return true;
  }

  void check_whole(const StepPair& steps, const Imbalance& imbalance) {
    for (Gates& gates : gates_) {
      if (judge(gates.whole, gates.quantity, imbalance, steps.after)) {
        gates.whole.bodies =
            blame_in_trace(steps, gates.quantity, imbalance.excess, options_.tolerance);
      }
    }
  }

  void check_families(const StepPair& steps) {
    for (const BodySet& family : families(steps)) {
      ++result_.splits;
      const Imbalance imbalance = family.imbalance();
      for (Gates& gates : gates_) {
        if (judge(gates.family, gates.quantity, imbalance, steps.after)) {
          gates.family.bodies.assign(
              family.ids.begin(), family.ids.begin() + std::min(family.ids.size(), max_blamed_ids));
        }
      }
    }
  }

  [[nodiscard]] CheckResult split_count(const TraceColumns& columns) const {
    CheckResult check{.metric = "split.count",
                      .value = static_cast<double>(result_.splits),
                      .passed = result_.splits >= options_.min_splits,
                      .min = static_cast<double>(options_.min_splits)};
    if (!check.passed) {
      check.step = result_.last_step;
      check.note = columns.has(Column::parent)
                       ? "the trace shows too few splits"
                       : "the trace has no parent column, which is what shows a split";
    }
    return check;
  }

  const AuditOptions& options_;
  AuditResult result_;
  std::vector<Gates> gates_;
  CheckResult finite_{
      .metric = "finite", .value = 1, .min = 1, .is_default = true, .is_flag = true};
  Holdings holdings_;
  bool finite_before_ = true;
};

void add_notes(AuditResult& result, const TraceReader& reader, const AuditOptions& options) {
  for (const Quantity quantity : all_quantities) {
    if (!is_checked(quantity, options)) {
      result.unchecked.emplace_back(name_of(quantity));
    }
  }
  std::vector<std::string>& notes = result.notes;
  if (options.wrap || has_gravity(options)) {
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
  if (worst > 0 && worst <= float_trace_tolerance && options.tolerance < float_trace_tolerance) {
    notes.emplace_back(
        "errors this small are usual in single precision, or in numbers logged with few digits; "
        "if that is the case here, use --float32");
  }
}

AuditResult audit_pass(TraceReader& reader, const std::string& path, const AuditOptions& options) {
  Auditor auditor(path, options);
  TraceStep before;
  TraceStep step;
  for (bool is_first = true; reader.next(step); is_first = false) {
    auditor.take(is_first ? nullptr : &before, step);
    std::swap(before, step);
    if (options.on_progress) {
      options.on_progress(reader.bytes_read());
    }
  }
  return auditor.finish(reader.columns());
}

Json trace_totals_json(const Amounts& totals) {
  return {{"mass", totals.mass},
          {"momentum", {totals.momentum.x(), totals.momentum.y()}},
          {"angular_momentum", totals.angular_momentum},
          {"energy", totals.energy}};
}

}  // namespace

AuditResult audit_trace(const std::string& path, const AuditOptions& options) {
  const auto checked = [&](Quantity quantity) { return is_checked(quantity, options); };
  if (std::ranges::none_of(all_quantities, checked)) {
    throw InputError(
        "nothing is left to check: angular momentum is not conserved under gravity or on a torus");
  }
  const auto began = std::chrono::steady_clock::now();
  TraceReader reader(path, options.window);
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
