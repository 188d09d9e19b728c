#include "checks/default_gates.hpp"

#include <algorithm>
#include <array>

namespace invar2d::harness {
namespace {

template <double RelativeErrors::*quantity>
double residual_in(const StepAudit& audit) {
  return audit.residual.*quantity;
}

template <double RelativeErrors::*quantity>
double split_error_in(const StepAudit& audit) {
  return audit.split.*quantity;
}

template <Law law>
constexpr DefaultGate law_gate(std::string_view metric) {
  return {metric, [](const StepAudit& audit) { return audit.laws[law]; }, law_limits[law], false,
          law};
}

constexpr auto default_gate_table = std::to_array<DefaultGate>({
    {"residual.mass", residual_in<&RelativeErrors::mass>, residual_limit},
    {"residual.momentum", residual_in<&RelativeErrors::momentum>, residual_limit},
    {"residual.angular_momentum", residual_in<&RelativeErrors::angular_momentum>, residual_limit},
    {"residual.energy", residual_in<&RelativeErrors::energy>, residual_limit},
    {"split.mass", split_error_in<&RelativeErrors::mass>, split_limit},
    {"split.momentum", split_error_in<&RelativeErrors::momentum>, split_limit},
    {"split.angular_momentum", split_error_in<&RelativeErrors::angular_momentum>, split_limit},
    {"split.energy", split_error_in<&RelativeErrors::energy>, split_limit},
    {"finite", [](const StepAudit& audit) { return audit.finite ? 1.0 : 0.0; }, 1, true},
    law_gate<Law::energy>("laws.energy"),
    law_gate<Law::penetration>("laws.penetration"),
    law_gate<Law::tunnelling>("laws.tunnelling"),
    law_gate<Law::contact>("laws.contact"),
    law_gate<Law::joint>("laws.joint"),
    law_gate<Law::motion>("laws.motion"),
    law_gate<Law::mass>("laws.mass"),
});

}  // namespace

std::span<const DefaultGate> default_gates() { return default_gate_table; }

const DefaultGate* find_default_gate(std::string_view metric) {
  const auto found = std::ranges::find(default_gate_table, metric, &DefaultGate::metric);
  return found != default_gate_table.end() ? &*found : nullptr;
}

std::optional<Law> law_of_metric(std::string_view metric) {
  const DefaultGate* gate = find_default_gate(metric);
  return gate != nullptr ? gate->law : std::nullopt;
}

bool is_gate_metric(std::string_view metric) {
  return find_default_gate(metric) != nullptr || metric == "split.spin_momentum";
}

}  // namespace invar2d::harness
