#include "audit/trace_blame.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace invar2d::harness {
namespace {

/// A suspect with less than this share of the worst one's excess is not named.
constexpr double least_share = 0.05;

struct TraceSuspect {
  BodySet set;
  Imbalance imbalance;
};

double taxicab(const Vec2& vector) { return std::abs(vector.x()) + std::abs(vector.y()); }

void absorb(TraceSuspect& into, TraceSuspect& other) {
  into.set.balance.add(other.set.balance);
  into.set.ids.insert(into.set.ids.end(), other.set.ids.begin(), other.set.ids.end());
  other.set.ids.clear();
  into.imbalance = into.set.imbalance();
}

/// Bodies that appear and vanish unannounced count as one, since that is how a split looks in a
/// trace without parents.
std::vector<TraceSuspect> gather_suspects(const StepPair& steps) {
  std::vector<TraceSuspect> suspects;
  TraceSuspect turnover{{.surroundings = steps.surroundings}};
  for (BodySet& set : all_body_sets(steps)) {
    const Imbalance imbalance = set.imbalance();
    TraceSuspect suspect{std::move(set), imbalance};
    if (suspect.set.is_unannounced) {
      absorb(turnover, suspect);
    } else {
      suspects.push_back(std::move(suspect));
    }
  }
  suspects.push_back(std::move(turnover));
  return suspects;
}

/// Two bodies whose momenta changed by opposite amounts met each other, and count as one.
void join_collisions(std::vector<TraceSuspect>& suspects, double tolerance) {
  const auto push = [](const TraceSuspect& s) { return taxicab(s.imbalance.excess.momentum); };
  std::ranges::stable_sort(suspects, std::greater{}, push);
  constexpr std::size_t neighbours = 8;
  constexpr double same_push = 1e-3;
  for (std::size_t k = 0; k < suspects.size(); ++k) {
    TraceSuspect& one = suspects[k];
    if (one.set.ids.empty() || one.imbalance.error.momentum <= tolerance) {
      continue;
    }
    for (std::size_t n = k + 1; n < std::min(k + neighbours, suspects.size()); ++n) {
      TraceSuspect& other = suspects[n];
      const Vec2 both = one.imbalance.excess.momentum + other.imbalance.excess.momentum;
      if (!other.set.ids.empty() && taxicab(both) <= same_push * push(one)) {
        absorb(one, other);
        break;
      }
    }
  }
}

}  // namespace

std::vector<std::string> blame_in_trace(const StepPair& steps, Quantity quantity,
                                        const Amounts& excess, double tolerance) {
  std::vector<TraceSuspect> suspects = gather_suspects(steps);
  join_collisions(suspects, tolerance);

  const Vec2 whole = amount_of(excess, quantity);
  const auto share = [&](const TraceSuspect& s) { return amount_of(s.imbalance.excess, quantity); };
  std::erase_if(suspects, [&](const TraceSuspect& suspect) {
    // Energy lost in one place does not explain a gain in another.
    const bool wrong_way = quantity == Quantity::energy && share(suspect).x() * whole.x() < 0;
    return suspect.set.ids.empty() || wrong_way || !(taxicab(share(suspect)) > 0);
  });
  const auto explains_all = [&](const TraceSuspect& suspect) {
    return taxicab(share(suspect) - whole) <= 0.01 * taxicab(whole);
  };
  if (std::ranges::any_of(suspects, explains_all)) {
    std::erase_if(suspects, std::not_fn(explains_all));
  }
  std::ranges::stable_sort(suspects, std::greater{},
                           [&](const TraceSuspect& suspect) { return taxicab(share(suspect)); });

  std::vector<std::string> ids;
  for (const TraceSuspect& suspect : suspects) {
    if (taxicab(share(suspect)) < least_share * taxicab(share(suspects.front()))) {
      break;
    }
    for (const std::string_view id : suspect.set.ids) {
      if (ids.size() < max_blamed_ids && std::ranges::find(ids, id) == ids.end()) {
        ids.emplace_back(id);
      }
    }
  }
  return ids;
}

std::vector<std::string> blame_in_group(const StepPair& steps, std::span<const Track> tracks,
                                        Quantity quantity, const Amounts& excess,
                                        double tolerance) {
  TraceStep before{steps.before.step};
  TraceStep after{steps.after.step};
  before.events = steps.before.events;
  const V2 origin = position_of(tracks.front().first());
  const auto add = [&](TraceRow row, std::vector<TraceRow>& states) {
    const V2 offset = steps.surroundings.nearest(position_of(row) - origin);
    row[Column::jl] -= cross(position_of(row) - offset, outside_impulse_of(row));
    row[Column::x] = offset.x;
    row[Column::y] = offset.y;
    (row.kind == RowKind::state ? states : after.events).push_back(std::move(row));
  };
  for (const Track& track : tracks) {
    if (track.start != nullptr) {
      add(*track.start, before.states);
    }
    if (track.end != nullptr) {
      add(*track.end, after.states);
    }
  }
  std::vector<std::string> ids = blame_in_trace(
      {before, after, steps.surroundings, steps.file, steps.columns}, quantity, excess, tolerance);
  if (ids.empty()) {
    for (const Track& track : tracks.first(std::min(tracks.size(), max_blamed_ids))) {
      ids.push_back(track.first().id);
    }
  }
  return ids;
}

}  // namespace invar2d::harness
