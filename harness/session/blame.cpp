#include "session/blame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/default_gates.hpp"
#include "checks/identity.hpp"
#include "checks/quantities.hpp"
#include "io/quoting.hpp"
#include "platform/interrupt.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_blamed = 8;
/// A body matters if its error is at least this share of the largest.
constexpr double blamed_share = 0.1;

struct Suspect {
  std::string name;
  double error = 0;
};

/// The quantity that a metric such as "residual.mass" is an error of.
double RelativeErrors::*quantity_of(const std::string& metric) {
  const std::string family = metric.substr(0, metric.find('.'));
  if (family == "residual" || family == "split" || family == "drift" || family == "change") {
    for (const auto& quantity : error_members) {
      if (metric == family + "." + std::string(quantity.name)) {
        return quantity.member;
      }
    }
  }
  return nullptr;
}

bool can_blame(const CheckResult& check) {
  return !check.passed && check.note.empty() &&
         (quantity_of(check.metric) != nullptr || law_of_metric(check.metric) ||
          check.metric == "finite" || check.metric == "deepest_overlap" ||
          check.metric == "split.spin_momentum");
}

void name_the_worst(std::vector<Suspect> suspects, CheckResult& check) {
  std::stable_sort(suspects.begin(), suspects.end(),
                   [](const Suspect& a, const Suspect& b) { return a.error > b.error; });
  for (const Suspect& suspect : suspects) {
    if (check.bodies.size() < most_blamed && suspect.error >= blamed_share * suspects[0].error) {
      check.bodies.push_back(suspect.name);
    }
  }
}

std::string what_went_missing(const World& world, const BodyEvent& split,
                              double RelativeErrors::*quantity) {
  const Amounts& gain = split.unbooked;
  const std::string parent = in_quotes(split.name);
  if (quantity == &RelativeErrors::mass) {
    const std::span<const Transfer> transfers = world.transfers();
    const auto was =
        std::find_if(transfers.begin(), transfers.end(), [&](const Transfer& transfer) {
          return transfer.kind == Transfer::Kind::split && transfer.body == split.body;
        });
    const std::string share =
        was == transfers.end()
            ? ""
            : fmt::format(", {:.3g}% of its {:.6g}", 100 * std::abs(gain.mass) / was->state.mass,
                          was->state.mass);
    return fmt::format("a mass of {:.6g} {} when {} split{}", std::abs(gain.mass),
                       gain.mass < 0 ? "went missing" : "came from nowhere", parent, share);
  }
  if (quantity == &RelativeErrors::momentum) {
    return fmt::format("the split of {} changed the momentum by ({:.6g}, {:.6g})", parent,
                       gain.momentum.x(), gain.momentum.y());
  }
  const bool energy = quantity == &RelativeErrors::energy;
  return fmt::format("the split of {} changed the {} by {:+.6g} off the books", parent,
                     energy ? "energy" : "angular momentum",
                     energy ? gain.energy : gain.angular_momentum);
}

void blame_splits(const World& world, double SplitErrors::*quantity, double limit,
                  CheckResult& check) {
  std::vector<Suspect> parents;
  for (const BodyEvent& event : world.events().bodies) {
    if (event.type == BodyEventType::split && event.errors.*quantity > limit) {
      parents.push_back({event.name, event.errors.*quantity});
    }
  }
  name_the_worst(std::move(parents), check);
}

void explain_worst_split(const World& world, double RelativeErrors::*quantity, CheckResult& check) {
  for (const BodyEvent& event : world.events().bodies) {
    if (event.type == BodyEventType::split && !check.bodies.empty() &&
        event.name == check.bodies[0]) {
      check.note = what_went_missing(world, event, quantity);
    }
  }
}

void blame_unexplained(const World& world, double RelativeErrors::*quantity, CheckResult& check) {
  // The rounding of each body is far below the residual of a step that really leaks.
  const double residual = world.audit().residual.*quantity;
  if (!check.metric.starts_with("residual.") && residual <= residual_limit) {
    return;
  }
  const double floor = residual / static_cast<double>(10 + world.dynamic_body_count());
  blame_splits(world, quantity, std::max(split_limit, blamed_share * residual), check);
  std::vector<Suspect> suspects;
  for (const BodyId body : world.bodies()) {
    if (world.state(body).type == BodyType::dynamic) {
      const double error = world.body_books(body).unexplained.*quantity;
      if (error > floor) {
        suspects.push_back({world.name(body), error});
      }
    }
  }
  name_the_worst(std::move(suspects), check);
  if (check.bodies.empty()) {
    // A body that left in this step took its books with it.
    for (const BodyEvent& event : world.events().bodies) {
      if (event.type != BodyEventType::spawn && check.bodies.size() < most_blamed) {
        check.bodies.push_back(event.name);
      }
    }
  }
}

/// Empty if all of it is finite.
std::string what_is_not_finite(const BodyState& state) {
  const auto is_finite = [](const Vec2& vector) {
    return std::isfinite(vector.x()) && std::isfinite(vector.y());
  };
  const auto pair_text = [](const Vec2& vector) {
    return fmt::format("({:.3g}, {:.3g})", vector.x(), vector.y());
  };
  if (!is_finite(state.velocity) || !std::isfinite(state.spin)) {
    return fmt::format("has the velocity {} and the spin {:.3g}", pair_text(state.velocity),
                       state.spin);
  }
  if (!std::isfinite(state.mass * state.velocity.squaredNorm() +
                     state.inertia * state.spin * state.spin)) {
    return fmt::format("is so fast that its energy overflows: velocity {}, spin {:.3g}",
                       pair_text(state.velocity), state.spin);
  }
  return is_finite(state.position) && std::isfinite(state.angle)
             ? ""
             : fmt::format("has the position {} and the angle {:.3g}", pair_text(state.position),
                           state.angle);
}

void blame_not_finite(const World& world, CheckResult& check) {
  for (const BodyId body : world.bodies()) {
    const std::string cause = what_is_not_finite(world.state(body));
    if (!cause.empty() && check.bodies.size() < most_blamed) {
      if (check.bodies.empty() && check.metric == "finite") {
        check.note = in_quotes(world.name(body)) + " " + cause;
      }
      check.bodies.push_back(world.name(body));
    }
  }
}

void blame_deepest_pair(const World& world, CheckResult& check) {
  for (const Touch& touch : world.touches()) {
    if (check.bodies.empty() && !touch.sensor && touch.depth == world.deepest_overlap()) {
      check.bodies = {identify(world, touch.a).name, identify(world, touch.b).name};
    }
  }
}

void blame_by_law(const Session& session, Law law, CheckResult& check) {
  const World& world = session.world();
  const LawFinding finding = world.law_finding(law);
  for (const BodyId body : finding.bodies) {
    check.bodies.push_back(identify(world, body).name);
  }
  check.note = finding.cause;
  const std::string_view name =
      joint_name(session.named_joints(), finding.joint.value_or(JointId{}));
  if (!name.empty()) {
    check.note = "joint " + in_quotes(name) + ": " + finding.cause;
  }
}

}  // namespace

void blame_last_step(const Session& session, CheckResult& check) {
  if (!can_blame(check)) {
    return;
  }
  const World& world = session.world();
  double RelativeErrors::*const quantity = quantity_of(check.metric);
  if (const std::optional<Law> law = law_of_metric(check.metric)) {
    blame_by_law(session, *law, check);
  } else if (check.metric == "finite" || !world.audit().finite) {
    blame_not_finite(world, check);
  } else if (check.metric == "deepest_overlap") {
    blame_deepest_pair(world, check);
  } else if (quantity == nullptr) {
    blame_splits(world, &SplitErrors::spin_momentum, check.max.value_or(split_limit), check);
  } else if (check.metric.starts_with("split.")) {
    blame_splits(world, quantity, check.max.value_or(split_limit), check);
    explain_worst_split(world, quantity, check);
  } else if (world.steps() > 0) {
    blame_unexplained(world, quantity, check);
  }
}

void assign_blame(const RunSpec& spec, std::vector<CheckResult>& checks) {
  struct Inquiry {
    std::uint64_t step = 0;
    CheckResult* check = nullptr;
  };
  std::vector<Inquiry> inquiries;
  for (CheckResult& check : checks) {
    if (can_blame(check)) {
      inquiries.push_back({check.step, &check});
    }
    if (can_blame(check) && check.worsening) {
      inquiries.push_back({check.worsening->step, &check});
    }
  }
  if (inquiries.empty()) {
    return;
  }
  std::ranges::stable_sort(inquiries, {}, &Inquiry::step);

  WorldOptions options = spec.options;
  options.contact_events = false;
  options.body_books = true;
  Session session(spec.scenario, spec.input, spec.games, options);
  if (spec.resume != nullptr && spec.resume_step <= inquiries[0].step) {
    session.restore(*spec.resume);
  }
  for (const auto& [step, check] : inquiries) {
    while (session.steps() < std::min(step + 1, spec.scenario.steps)) {
      throw_if_interrupted();
      session.step();
    }
    if (step == check->step) {
      blame_last_step(session, *check);
    } else {
      CheckResult worst{.metric = check->metric, .passed = false, .max = check->max};
      blame_last_step(session, worst);
      check->worsening->bodies = std::move(worst.bodies);
    }
  }
}

}  // namespace invar2d::harness
