#include "audit/audit_options.hpp"

#include <fmt/format.h>

#include <invar2d/laws.hpp>
#include <limits>

namespace invar2d::harness {
namespace {

// docs/trace-laws.md gives the reason for each.
constexpr double float_mass_limit = 1e-6;

constexpr double trace_motion_limit = 2;

}  // namespace

bool AuditOptions::checks(Quantity quantity) const {
  return quantities[static_cast<std::size_t>(quantity)] &&
         (quantity != Quantity::angular_momentum || laws || !(wrap || has_gravity()));
}

double AuditOptions::noise() const {
  return tolerance.value_or(float32 ? float_trace_tolerance : double_trace_tolerance);
}

double AuditOptions::limit_of(std::string_view metric) const {
  if (const auto own = limits.find(metric); own != limits.end()) {
    return own->second;
  }
  if (metric == motion_metric) {
    return trace_motion_limit;
  }
  if (metric == tunnelling_metric) {
    return law_limits[Law::tunnelling];
  }
  if (!tolerance && float32 && (metric == "split.mass" || (laws && metric == "residual.mass"))) {
    return float_mass_limit;
  }
  if (!tolerance && laws && !elastic && metric == "residual.energy") {
    return law_limits[Law::energy];
  }
  return noise();
}

Surroundings AuditOptions::surroundings(std::uint64_t steps) const {
  Surroundings around{.gravity = gravity,
                      .dt = dt,
                      .elapsed = dt * static_cast<double>(steps),
                      .damping = damping,
                      .period = wrap ? size.value_or(V2{}) : V2{},
                      .has_weight_energy = !wrap && !laws,
                      .knows_all_supports = laws && size};
  if (laws) {
    around.epsilon =
        float32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  }
  return around;
}

std::string metric_of(std::string_view kind, Quantity quantity) {
  return fmt::format("{}.{}", kind, name_of(quantity));
}

std::vector<std::string> limited_metrics() {
  std::vector<std::string> metrics;
  for (const std::string_view kind : {"residual", "split"}) {
    for (const Quantity quantity : all_quantities) {
      metrics.push_back(metric_of(kind, quantity));
    }
  }
  metrics.emplace_back(motion_metric);
  metrics.emplace_back(tunnelling_metric);
  return metrics;
}

}  // namespace invar2d::harness
