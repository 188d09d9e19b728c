#pragma once

#include <array>
#include <invar2d/world.hpp>
#include <ostream>
#include <sstream>
#include <string>

// The gate of a world that is no scenario, for <invar2d/gtest.hpp> and for Python.

namespace invar2d {

/// The largest relative errors that pass. These are the limits of the command line.
struct ConservationLimits {
  double residual = 1e-13;
  double split = 1e-14;
  LawValues laws = law_limits;  ///< for a world that has `WorldOptions::laws`
};

namespace detail {

struct GatedQuantity {
  const char* name;
  double RelativeErrors::*error;
};

inline constexpr std::array<GatedQuantity, 4> gated_quantities{
    {{"mass", &RelativeErrors::mass},
     {"momentum", &RelativeErrors::momentum},
     {"angular_momentum", &RelativeErrors::angular_momentum},
     {"energy", &RelativeErrors::energy}}};

/// True for a NaN too.
inline bool beyond_limit(double error, double limit) { return !(error <= limit); }

inline bool within_limits(const StepAudit& audit, const ConservationLimits& limits) {
  bool within = audit.finite;
  for (const GatedQuantity& quantity : gated_quantities) {
    within = within && !beyond_limit(audit.residual.*quantity.error, limits.residual) &&
             !beyond_limit(audit.split.*quantity.error, limits.split);
  }
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    within = within && !beyond_limit(audit.laws.values[k], limits.laws.values[k]);
  }
  return within;
}

inline std::string blamed_name(const std::string& name, BodyId body) {
  return name.empty() ? "#" + std::to_string(body.index) : name;
}

inline void blame_splits(const World& world, const GatedQuantity& quantity, double limit,
                         std::ostream& out) {
  for (const BodyEvent& event : world.events().bodies) {
    if (event.type == BodyEventType::split && beyond_limit(event.errors.*quantity.error, limit)) {
      out << ", the split of " << blamed_name(event.name, event.body);
      if (quantity.error == &RelativeErrors::mass) {
        out << " (unbooked mass " << event.unbooked.mass << ")";
      }
    }
  }
}

inline void blame_bodies(const World& world, const GatedQuantity& quantity, std::ostream& out) {
  // A body is named if it holds this much of the step's error.
  constexpr double least_share = 0.1;
  const double least = world.audit().residual.*quantity.error * least_share;
  try {
    for (const BodyId body : world.bodies()) {
      if (world.state(body).type == BodyType::dynamic &&
          beyond_limit(world.body_books(body).unexplained.*quantity.error, least)) {
        out << ", body " << blamed_name(world.name(body), body);
      }
    }
  } catch (const Error&) {
    out << " (WorldOptions::body_books would name the bodies)";
  }
}

inline constexpr const char* earlier_step_hint =
    " in an earlier step (conserves_for stops there, and names the bodies)";

inline void tell_broken_laws(const World& world, const LawValues& worst, const LawValues& limits,
                             std::ostream& out) {
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    const auto law = static_cast<Law>(k);
    if (!beyond_limit(worst[law], limits[law])) {
      continue;
    }
    out << "\n  laws." << law_names[k] << " " << worst[law] << " > " << limits[law];
    if (beyond_limit(world.audit().laws[law], limits[law])) {
      out << " at step " << world.steps() - 1 << ": " << world.law_finding(law).cause;
    } else {
      out << earlier_step_hint;
    }
  }
}

/// One line for each gate that `worst` fails. A world keeps the blame for its last step only.
inline std::string gate_failures(const World& world, const StepAudit& worst,
                                 const ConservationLimits& limits) {
  std::ostringstream out;
  const auto report = [&](const char* gate, const GatedQuantity& quantity,
                          const RelativeErrors& errors, const RelativeErrors& last, double limit) {
    if (!beyond_limit(errors.*quantity.error, limit)) {
      return false;
    }
    out << "\n  " << gate << "." << quantity.name << " " << errors.*quantity.error << " > "
        << limit;
    if (!beyond_limit(last.*quantity.error, limit)) {
      out << earlier_step_hint;
      return false;
    }
    out << " at step " << world.steps() - 1;
    return true;
  };
  if (!worst.finite) {
    out << "\n  finite: the state has a NaN or an infinity";
  }
  const StepAudit& last = world.audit();
  for (const GatedQuantity& quantity : gated_quantities) {
    if (report("split", quantity, worst.split, last.split, limits.split)) {
      blame_splits(world, quantity, limits.split, out);
    }
    if (report("residual", quantity, worst.residual, last.residual, limits.residual)) {
      blame_splits(world, quantity, limits.split, out);
      blame_bodies(world, quantity, out);
    }
  }
  tell_broken_laws(world, worst.laws, limits.laws, out);
  return out.str();
}

/// Of all steps since the books were opened.
inline std::string gate_failures(const World& world, const ConservationLimits& limits) {
  const Ledger ledger = world.ledger();
  return world.steps() == 0
             ? "\n  no step has finished, so nothing was audited"
             : gate_failures(world, {ledger.residual, ledger.split, ledger.finite, {}, ledger.laws},
                             limits);
}

}  // namespace detail
}  // namespace invar2d
