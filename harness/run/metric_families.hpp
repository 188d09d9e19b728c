#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/metric.hpp"

// The parts of `resolve_metric`. Each fills in `metric` for its `path`, or throws `Error`.

namespace invar2d::harness {

/// body.NAME.FIELD
void resolve_body_metric(Metric& metric, const Session& session);
/// distance.A.B
void resolve_distance_metric(Metric& metric, const Session& session);
/// events.TYPE.A.B
void resolve_event_metric(Metric& metric, const Session& session);

using NumberReader = std::function<std::optional<double>(const Session&)>;
using VectorReader = std::function<std::optional<Vec2>(const Session&)>;

/// Adds `path`.x, `path`.y and `path`.length.
void add_vector_metrics(std::vector<Metric>& metrics, const std::string& path,
                        const VectorReader& read);
/// The candidate with that path. Throws `Error`, with the nearest one, if there is none.
[[nodiscard]] const Metric& choose_metric(const std::vector<Metric>& candidates,
                                          const std::string& path);

}  // namespace invar2d::harness
