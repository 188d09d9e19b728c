#include "audit/trace_gates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "audit/energy_gain.hpp"
#include "audit/own_frame.hpp"
#include "audit/trace_blame.hpp"

namespace invar2d::harness {
namespace {

CheckResult trace_gate(std::string metric, const AuditOptions& options) {
  const double limit = options.limit_of(metric);
  return {.metric = std::move(metric), .max = limit, .is_default = true};
}

/// Finite numbers whose products overflow are as wrong as can be.
double or_wholly_wrong(double error, double worst = 1) {
  return std::isfinite(error) ? error : worst;
}

/// Takes one error of a step. `blame` gives its bodies, and `explain` the note of a first failure.
void judge_error(CheckResult& check, double error, const TraceStep& step, const auto& blame,
                 const auto& explain) {
  const double worst_before = check.value;
  check.value = std::max(worst_before, error);
  if (error <= check.max || (!check.passed && error <= worst_before)) {
    return;
  }
  if (check.passed || check.step == step.step) {
    check.passed = false;
    check.step = step.step;
    check.line = step.line;
    check.bodies = blame();
    check.note = explain();
  } else {
    check.worsening = {check.worsening ? check.worsening->first_value : worst_before, step.step,
                       blame()};
  }
}

void judge_breach(CheckResult& check, const Breach& breach, const TraceStep& step,
                  const auto& explain) {
  judge_error(
      check, or_wholly_wrong(breach.value, std::numeric_limits<double>::max()), step,
      [&] { return std::vector<std::string>{breach.track.last().id}; },
      [&] {
        check.line = breach.track.last().line;
        return explain();
      });
}

/// A wall or a static body may take any momentum and angular momentum.
void excuse_support(Imbalance& imbalance) {
  imbalance.error.momentum = 0;
  imbalance.error.angular_momentum = 0;
}

}  // namespace

TraceGates::TraceGates(const AuditOptions& options, const StaticBodies& statics)
    : options_(options),
      statics_(statics),
      motion_(trace_gate(std::string(motion_metric), options)),
      tunnelling_(trace_gate(std::string(tunnelling_metric), options)) {
  for (std::size_t k = 0; k < all_quantities.size(); ++k) {
    residuals_[k] = trace_gate(metric_of("residual", all_quantities[k]), options);
    family_checks_[k] = trace_gate(metric_of("split", all_quantities[k]), options);
  }
}

StepErrors TraceGates::judge_first(const StepPair& steps) {
  if (!options_.laws || !options_.size) {
    return {};
  }
  tracks_.find(steps, {});
  memories_.turn_to(steps.before, steps.after);
  const Breach outside = gap_to_world(tracks_.tracks, *options_.size, memories_);
  judge_tunnelling(steps, outside);
  return {.tunnelling = outside.value};
}

StepErrors TraceGates::judge(const StepPair& steps, Balance whole) {
  ++changes_;
  families_ = families(steps);
  has_tracks_ = false;
  const StepErrors errors =
      options_.laws ? judge_groups(steps) : StepErrors{judge_whole(steps, whole)};
  judge_families(steps);
  return errors;
}

double TraceGates::judged_error(const Imbalance& imbalance, Quantity quantity) const {
  const bool is_allowed_loss =
      quantity == Quantity::energy && !options_.elastic && imbalance.excess.energy < 0;
  return is_allowed_loss ? 0 : or_wholly_wrong(error_in(imbalance.error, quantity));
}

void TraceGates::need_tracks(const StepPair& steps) {
  if (!std::exchange(has_tracks_, true)) {
    tracks_.find(steps, families_);
  }
}

FailedStep TraceGates::failed(const StepPair& steps) {
  need_tracks(steps);
  return {steps, tracks_.tracks, statics_, options_, changes_ == 1};
}

RelativeErrors TraceGates::judge_whole(const StepPair& steps, Balance& whole) {
  const auto needs_excuse = [](const TraceRow& row) { return row.is_asleep || row.is_moved; };
  if (std::ranges::any_of(steps.before.states, needs_excuse) ||
      std::ranges::any_of(steps.after.states, needs_excuse)) {
    need_tracks(steps);
    for (const Track& track : tracks_.tracks) {
      whole.excuse(track, steps.surroundings);
    }
  }
  const Imbalance imbalance = whole.imbalance(steps.surroundings);
  for (std::size_t k = 0; k < all_quantities.size(); ++k) {
    const Quantity quantity = all_quantities[k];
    CheckResult& check = residuals_[k];
    if (!options_.checks(quantity)) {
      continue;
    }
    judge_error(
        check, judged_error(imbalance, quantity), steps.after,
        [&] { return blame_in_trace(steps, quantity, imbalance.excess, options_.noise()); },
        [&] {
          const FailedStep step = failed(steps);
          const Miss miss{error_in(imbalance.error, quantity), imbalance.excess, step.all_tracks};
          return residual_note(step, quantity, miss, check.bodies);
        });
  }
  return imbalance.error;
}

void TraceGates::keep_books(const Group& group, const StepPair& steps, Worsts& worst) {
  const Surroundings& around = steps.surroundings;
  Balance balance = balance_of(group.tracks, around);
  if (group.support.exists() && options_.has_gravity()) {
    balance.leeway.energy.allow(work_of_gravity_at_bounces(group, around));
  }
  Imbalance imbalance = balance.imbalance(around);
  if (group.support.exists()) {
    excuse_support(imbalance);
    supported_body_steps_ += group.tracks.size();
  } else {
    take_own_frame(group.tracks, around, steps.columns, group.tracks.size() > 1, imbalance);
  }
  body_steps_ += group.tracks.size();
  // A moving support may take energy even from an elastic world.
  if (!options_.elastic || group.support.fastest != nullptr) {
    imbalance.error.energy = energy_gain(group, imbalance.excess.energy, around, memories_);
  }
  for (std::size_t k = 0; k < all_quantities.size(); ++k) {
    if (const double error = judged_error(imbalance, all_quantities[k]); error > worst[k].error) {
      worst[k] = {error, imbalance.excess, group.tracks};
    }
  }
}

StepErrors TraceGates::judge_groups(const StepPair& steps) {
  need_tracks(steps);
  memories_.turn_to(steps.before, steps.after);
  const Surroundings& around = steps.surroundings;
  Worsts worst;
  Breach travel;
  Breach outside;
  for (const Group& group :
       groups_.find(tracks_, statics_, steps, options_.wrap ? std::nullopt : options_.size)) {
    keep_books(group, steps, worst);
    travel.keep_worse(excess_travel(group, around, memories_));
    if (options_.size) {
      outside.keep_worse(gap_to_world(group.tracks, *options_.size, memories_));
    }
  }
  for (std::size_t k = 0; k < families_.size(); ++k) {
    travel.keep_worse(
        excess_scatter(families_[k], groups_.group_of(tracks_.family_heads[k]), around));
  }
  for (std::size_t k = 0; k < all_quantities.size(); ++k) {
    const Quantity quantity = all_quantities[k];
    CheckResult& check = residuals_[k];
    const Miss& miss = worst[k];
    if (options_.checks(quantity)) {
      judge_error(
          check, miss.error, steps.after,
          [&] {
            return blame_in_group(steps, miss.tracks, quantity, miss.excess, options_.noise());
          },
          [&] { return residual_note(failed(steps), quantity, miss, check.bodies); });
    }
  }
  judge_motion(steps, travel);
  judge_tunnelling(steps, outside);
  return {{worst[0].error, worst[1].error, worst[2].error, worst[3].error},
          travel.value,
          outside.value};
}

void TraceGates::judge_families(const StepPair& steps) {
  for (std::size_t n = 0; n < families_.size(); ++n) {
    const BodySet& family = families_[n];
    ++splits_;
    Imbalance imbalance = family.imbalance();
    if (options_.laws) {
      const bool has_moment = !family.moment.empty();
      take_own_frame(has_moment ? family.moment : family.tracks, family.surroundings, steps.columns,
                     false, imbalance);
      if (!has_moment && groups_.group_of(tracks_.family_heads[n]).support.exists()) {
        excuse_support(imbalance);
        imbalance.error.energy = 0;  // its group's books have that
        ++supported_splits_;
      }
    }
    for (std::size_t k = 0; k < all_quantities.size(); ++k) {
      const Quantity quantity = all_quantities[k];
      if (options_.checks(quantity)) {
        const auto blamed =
            std::span(family.ids).first(std::min(family.ids.size(), max_blamed_ids));
        judge_error(
            family_checks_[k], judged_error(imbalance, quantity), steps.after,
            [&] { return std::vector<std::string>(blamed.begin(), blamed.end()); },
            [&] { return split_note(failed(steps), quantity, imbalance, family); });
      }
    }
  }
}

void TraceGates::judge_motion(const StepPair& steps, const Breach& breach) {
  judge_breach(motion_, breach, steps.after, [&] { return motion_note(failed(steps), breach); });
}

void TraceGates::judge_tunnelling(const StepPair& steps, const Breach& breach) {
  judge_breach(tunnelling_, breach, steps.after, [&] { return tunnelling_note(options_, breach); });
}

std::vector<CheckResult> TraceGates::checks(const TraceColumns& columns) const {
  std::vector<CheckResult> all;
  const auto add_checked = [&](const auto& checks) {
    for (std::size_t k = 0; k < all_quantities.size(); ++k) {
      if (options_.checks(all_quantities[k])) {
        all.push_back(checks[k]);
      }
    }
  };
  add_checked(residuals_);
  if (columns.has(Column::parent)) {
    add_checked(family_checks_);
  }
  if (options_.laws) {
    all.push_back(motion_);
  }
  if (options_.laws && options_.size) {
    all.push_back(tunnelling_);
  }
  return all;
}

std::vector<std::string> TraceGates::notes() const {
  std::vector<std::string> notes;
  if (supported_body_steps_ > 0) {
    notes.push_back(fmt::format(
        "in {:.3g}% of their steps, bodies were within reach of a wall, a static body or a "
        "sleeper, and so "
        "excused from momentum and angular momentum",
        100 * static_cast<double>(supported_body_steps_) / static_cast<double>(body_steps_)));
  }
  if (supported_splits_ > 0) {
    notes.push_back(fmt::format(
        "{} of {} splits were within reach of a wall or a static body, so split.mass is their only "
        "check; log their moment as remove and spawn rows to have the rest checked",
        supported_splits_, splits_));
  }
  return notes;
}

}  // namespace invar2d::harness
