#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/balance.hpp"
#include "audit/static_bodies.hpp"
#include "trace/trace_reader.hpp"

namespace invar2d::harness {

inline constexpr double double_trace_tolerance = 1e-12;
inline constexpr double float_trace_tolerance = 1e-5;

inline constexpr std::string_view motion_metric = "laws.motion";
inline constexpr std::string_view tunnelling_metric = "laws.tunnelling";

/// The worst errors of one step. Checked or not, each has a value.
struct StepErrors {
  RelativeErrors residual;  ///< without the laws, a fall in energy counts too
  double motion = 0;
  double tunnelling = 0;
};

/// One step of a trace, as the audit saw it.
struct AuditStep {
  const TraceStep& rows;  ///< of the system
  const StaticBodies& statics;
  /// A deep rollback makes the audit start over: drop all that came before a first step.
  bool is_first = false;
  Amounts totals;
  StepErrors errors;
};

struct AuditOptions {
  std::array<bool, quantity_names.size()> quantities{true, true, true, true};  ///< by `Quantity`
  bool elastic = false;  ///< energy may not fall either
  V2 gravity;
  double dt = 0;
  bool wrap = false;
  std::optional<double> tolerance;  ///< of every residual and split
  std::uint64_t min_splits = 0;
  bool laws = false;
  std::optional<V2> size;
  double damping = 0;
  bool float32 = false;
  std::map<std::string, double, std::less<>> limits;  ///< by metric
  TraceFormat format;
  std::string command;  ///< for each failure's `reproduce`
  RollbackWindow window;
  std::function<void(const AuditStep&)> on_step;
  /// Takes the bytes of the file that have been read.
  std::function<void(std::uint64_t)> on_progress;

  [[nodiscard]] bool has_gravity() const { return gravity != V2{}; }
  [[nodiscard]] bool checks(Quantity quantity) const;
  /// The largest relative error that rounding explains.
  [[nodiscard]] double noise() const;
  [[nodiscard]] double limit_of(std::string_view metric) const;
  /// What acts over so many steps.
  [[nodiscard]] Surroundings surroundings(std::uint64_t steps) const;
};

/// "residual" or "split", and the quantity.
[[nodiscard]] std::string metric_of(std::string_view kind, Quantity quantity);
/// All that `AuditOptions::limits` may name.
[[nodiscard]] std::vector<std::string> limited_metrics();

}  // namespace invar2d::harness
