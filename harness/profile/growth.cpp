#include "profile/growth.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

struct LogPoint {
  double x = 0;
  double y = 0;
};

/// Σ(x − x̄)·y / Σ(x − x̄)², for x = log bodies and y = log value.
std::optional<double> fit_exponent(std::span<const ProfileRow> rows,
                                   const std::function<double(const ProfileRow&)>& value) {
  std::vector<LogPoint> points;
  double sum = 0;
  for (const ProfileRow& row : rows) {
    if (value(row) > 0) {
      points.push_back({std::log(static_cast<double>(row.bodies)), std::log(value(row))});
      sum += points.back().x;
    }
  }
  if (points.size() < 2) {
    return std::nullopt;
  }
  double rise = 0;
  double spread = 0;
  for (const LogPoint point : points) {
    const double x = point.x - sum / static_cast<double>(points.size());
    rise += x * point.y;
    spread += x * x;
  }
  // Rounded, so that neither a limit of exactly 1 nor the output hangs on the last bit of a log.
  return std::round(rise / spread * 1e6) / 1e6;
}

void add_crossovers(const Profile& profile, BroadPhase a, BroadPhase b,
                    std::vector<Crossover>& crossovers) {
  // Times closer than this are level: timing is no more exact.
  constexpr double noise = 0.05;
  std::optional<LogPoint> before;
  for (const ProfileRow& row : profile.rows) {
    const ProfileRow* other = profile.find({b, row.bodies});
    if (row.broad_phase != a || other == nullptr) {
      continue;
    }
    const LogPoint lag{std::log(static_cast<double>(row.bodies)),
                       std::log(row.ns_per_step / other->ns_per_step)};
    if (!std::isfinite(lag.y) || std::abs(lag.y) < noise) {
      continue;
    }
    if (before && before->y * lag.y < 0) {
      const double level = before->x + (lag.x - before->x) * before->y / (before->y - lag.y);
      crossovers.push_back({lag.y < 0 ? a : b, lag.y < 0 ? b : a, std::round(std::exp(level))});
    }
    before = lag;
  }
}

}  // namespace

ProfileFit fit_growth(std::span<const ProfileRow> rows) {
  ProfileFit fit;
  for (std::size_t k = 0; k < growing_measures.size(); ++k) {
    fit.exponents[k] = fit_exponent(rows, growing_measures[k].value);
  }
  for (std::size_t k = 0; k < stage_names.size(); ++k) {
    fit.stage_exponents[k] = fit_exponent(rows, [k](const ProfileRow& row) {
      return row.stage_ns_per_body_step[k] * row.ns_per_step / row.ns_per_body_step;
    });
  }
  return fit;
}

std::vector<Crossover> find_crossovers(const Profile& profile) {
  constexpr std::array rivals{BroadPhase::brute, BroadPhase::grid, BroadPhase::sweep,
                              BroadPhase::tree};
  std::vector<Crossover> crossovers;
  for (std::size_t a = 0; a < rivals.size(); ++a) {
    for (std::size_t b = a + 1; b < rivals.size(); ++b) {
      add_crossovers(profile, rivals[a], rivals[b], crossovers);
    }
  }
  std::stable_sort(crossovers.begin(), crossovers.end(),
                   [](const Crossover& a, const Crossover& b) { return a.bodies < b.bodies; });
  return crossovers;
}

}  // namespace invar2d::harness
