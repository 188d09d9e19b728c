#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/metric.hpp"

// The parts of `resolve_metric`. Each fills in `metric` for its `path`, or throws `Error`.

namespace invar2d::harness {

/// body.NAME.FIELD
void resolve_body_metric(Metric& metric, const Subject& subject);
/// distance.A.B
void resolve_distance_metric(Metric& metric, const Subject& subject);
/// force.A.B
void resolve_force_metric(Metric& metric, const Subject& subject);
/// joint.NAME.FIELD
void resolve_joint_metric(Metric& metric, const Subject& subject);
/// events.TYPE.A.B
void resolve_event_metric(Metric& metric, const Subject& subject);

using NumberReader = std::function<std::optional<double>(const Subject&)>;
using VectorReader = std::function<std::optional<Vec2>(const Subject&)>;

/// Adds `path`.x, `path`.y and `path`.length.
void add_vector_metrics(std::vector<Metric>& metrics, const std::string& path,
                        const VectorReader& read);
/// The candidate with that path. Throws `Error`, with the nearest one, if there is none.
[[nodiscard]] const Metric& choose_metric(const std::vector<Metric>& candidates,
                                          const std::string& path);

}  // namespace invar2d::harness
