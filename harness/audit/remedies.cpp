#include "audit/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "io/numbers.hpp"
#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

using Remedy = std::optional<std::string>;

/// Two changes count as one if they agree to this share, which single precision allows.
constexpr double alike = 2e-3;

bool is_near(V2 a, V2 b, double share = alike) { return length(a - b) <= share * length(b); }

/// The number with the fewest digits among those so near to this one.
double shortest_within(double number, double doubt) {
  double shortest = 0;
  for (int digits = 1; std::abs(shortest - number) > doubt; ++digits) {
    shortest = parse_number(fmt::format("{:.{}g}", number, digits)).value_or(number);
  }
  return shortest;
}

Remedy single_precision(const AuditOptions& options, double error) {
  if (options.float32 || options.noise() >= float_trace_tolerance ||
      error > float_trace_tolerance / 10) {
    return std::nullopt;
  }
  return "if the engine works in single precision, or the log has few digits, give --float32";
}

std::string excess_note(Quantity quantity, const Amounts& excess, std::size_t line,
                        const Remedy& remedy) {
  const Vec2 amount = amount_of(excess, quantity);
  const std::string what =
      quantity == Quantity::momentum
          ? fmt::format("momentum changed by ({:.4g}, {:.4g})", amount.x(), amount.y())
          : fmt::format(
                "{} {} by {:.4g}",
                quantity == Quantity::angular_momentum ? "angular momentum" : name_of(quantity),
                amount.x() < 0 ? "fell" : "rose", std::abs(amount.x()));
  return fmt::format("{} with nothing to account for it, in the rows from line {}{}", what, line,
                     remedy ? "; " + *remedy : "");
}

Remedy coming_and_going(std::span<const Track> blamed) {
  const auto count = [&](bool appears) {
    return std::ranges::count_if(blamed, [&](const Track& track) {
      return track.is_unannounced && (track.start == nullptr) == appears;
    });
  };
  if (count(true) > 0 && count(false) > 0) {
    return "bodies came and went: if one split, name it in the parent column of its fragments, "
           "and log any other as a row with the event spawn or remove";
  }
  if (count(true) > 0) {
    return "a body appeared: if the game made it, log an extra row with spawn in the event "
           "column, or leave such bodies out with --ignore";
  }
  if (count(false) > 0) {
    return "a body vanished: if the game took it away, log an extra row with remove in the event "
           "column, or leave such bodies out with --ignore";
  }
  return std::nullopt;
}

Remedy gravity_twice(const FailedStep& failed, std::span<const Track> books) {
  V2 unexplained;
  V2 weight;
  bool has_impulses = false;
  bool has_weight_as_potential = false;
  const Surroundings& around = failed.steps.surroundings;
  for (const Track& track : books) {
    if (track.stays()) {
      unexplained += track.push(around);
      weight += track.last()[Column::mass] * around.fall();
      has_impulses = has_impulses || outside_impulse_of(track.last()) != V2{};
      const double lifted = -track.last()[Column::mass] * dot(around.gravity, track.way(around));
      const double stored = track.last()[Column::potential] - track.first()[Column::potential];
      has_weight_as_potential |= std::abs(stored - lifted) < alike * std::abs(lifted);
    }
  }
  if (weight != V2{} && has_impulses && is_near(unexplained, -weight)) {
    return "the trace's jx, jy and work hold gravity already, so leave out --gravity";
  }
  if (has_weight_as_potential) {
    return "the potential column holds gravity's already, so leave it out with --columns "
           "potential=";
  }
  return std::nullopt;
}

/// One body that speeds up could as well have been kicked, unless it does so from the start.
Remedy missing_gravity(const FailedStep& failed, const Track& blamed) {
  const Surroundings& around = failed.steps.surroundings;
  const auto gain_of = [&](const Track& track) {
    return track.push(around) / track.last()[Column::mass];
  };
  const V2 gain = gain_of(blamed);
  const auto sharers = std::ranges::count_if(failed.all_tracks, [&](const Track& track) {
    return track.stays() && is_near(gain_of(track), gain, 10 * alike);
  });
  const bool is_common = sharers >= 2 && 2 * sharers >= std::ssize(failed.all_tracks);
  if (gain == V2{} || !(is_common || (failed.is_first_change && failed.all_tracks.size() == 1 &&
                                      !failed.options.has_gravity()))) {
    return std::nullopt;
  }
  if (around.elapsed == 0) {
    return "all velocities change alike: if that is gravity, give --gravity X,Y and --dt T";
  }
  const V2 gravity = around.gravity + gain / around.elapsed;
  const double doubt = failed.options.noise() * (length(gravity) + length(around.gravity) +
                                                 blamed.top_speed() / around.elapsed);
  return fmt::format("all velocities change alike: if that is gravity, give --gravity {},{}",
                     shortest_within(gravity.x, doubt), shortest_within(gravity.y, doubt));
}

/// The share by which its velocity and its spin shrank, if that is all that happened.
std::optional<double> drag_share(const Track& track, const Surroundings& around) {
  constexpr double most = 0.25;
  const V2 from = velocity_of(track.first());
  const V2 lost = -track.push(around) / track.last()[Column::mass];
  double share = 0;
  if (lost != V2{}) {
    // Drag may act before or after gravity.
    const auto along = [&](V2 velocity) { return dot(lost, velocity) / dot(velocity, velocity); };
    const V2 falling = from + around.fall();
    const V2 dragged = is_near(along(from) * from, lost, 10 * alike) ? from : falling;
    share = along(dragged);
    if (!is_near(share * dragged, lost, 10 * alike) || share < 0) {
      return std::nullopt;
    }
  }
  const double spin = track.first()[Column::spin];
  const double spin_share =
      spin == track.last()[Column::spin] ? 0 : 1 - track.last()[Column::spin] / spin;
  share = std::max(share, spin_share);
  return spin_share >= 0 && share > 0 && share < most ? std::optional(share) : std::nullopt;
}

Remedy drag(const FailedStep& failed, const Track& blamed) {
  const Surroundings& around = failed.steps.surroundings;
  std::optional<double> share = drag_share(blamed, around);
  if (!share) {
    return std::nullopt;
  }
  if (around.elapsed == 0) {
    return fmt::format(
        "speeds shrank by {:.3g} of themselves: if that is drag, give --dt T and --damping C, "
        "where C times T is a little more than that",
        *share);
  }
  for (const Track& track : failed.all_tracks) {
    share = std::max(*share, track.stays() ? drag_share(track, around).value_or(0) : 0);
  }
  const double rate = *share / around.elapsed * (1 - alike * alike);
  const double digit = std::pow(10.0, std::floor(std::log10(rate)) - 1);
  return fmt::format(
      "speeds shrank by {:.3g} of themselves: if that is drag, give --damping {:.3g}", *share,
      std::ceil(rate / digit) * digit);
}

Remedy obstacle(const FailedStep& failed, const Track& blamed) {
  const AuditOptions& options = failed.options;
  const Surroundings& around = failed.steps.surroundings;
  const TraceRow& first = blamed.first();
  const TraceRow& last = blamed.last();
  const double given =
      length(around.fall()) * first[Column::mass] * (blamed.top_speed() + length(around.fall()));
  if (blamed.push(around) == V2{} ||
      kinetic_energy_of(last) > (1 + alike) * kinetic_energy_of(first) + given) {
    return std::nullopt;
  }
  const bool stopped = velocity_of(last) == V2{} && velocity_of(first) != V2{};
  const std::string sleep =
      stopped && !blamed.sleeps() ? "if it fell asleep, say so in a sleeping column; " : "";
  const std::span<const TraceRow> statics = failed.statics.listed();
  const auto flat =
      std::ranges::find_if(statics, [](const TraceRow& row) { return row[Column::radius] == 0; });
  if (options.laws && flat != statics.end()) {
    return sleep + fmt::format(
                       "if it hit a static body such as {}, give that a radius, but give walls by "
                       "--size W,H",
                       in_quotes(flat->id));
  }
  if (options.laws && (options.size || options.wrap)) {
    return sleep +
           "if it hit something that the trace lacks, log that as a static row with a radius, or "
           "its impulse in jx and jy";
  }
  return sleep +
         fmt::format(
             "if it hit a wall or a floor, give {}, or log the impulse in jx and jy",
             options.laws ? "--size W,H" : "--laws all --size W,H --dt T with a radius column");
}

Remedy jump(const FailedStep& failed, const Track& blamed) {
  const V2 way = position_of(blamed.last()) - position_of(blamed.first());
  const bool goes_straight = is_near(velocity_of(blamed.last()), velocity_of(blamed.first()));
  if (failed.options.laws || !goes_straight || way == V2{} ||
      spin_momentum_of(blamed.first()) != spin_momentum_of(blamed.last())) {
    return std::nullopt;
  }
  return "the body left its line of flight: if the world wraps, give --wrap, and if the game put "
         "it there, write move in its event column";
}

Remedy residual_remedy(const FailedStep& failed, Quantity quantity, double error,
                       std::span<const Track> books, std::span<const std::string> ids) {
  std::vector<Track> blamed;
  for (const std::string& id : ids) {
    std::ranges::copy_if(books, std::back_inserter(blamed),
                         [&](const Track& track) { return track.first().id == id; });
  }
  if (Remedy turnover = coming_and_going(blamed); turnover || quantity == Quantity::mass) {
    return turnover ? turnover : single_precision(failed.options, error);
  }
  if (Remedy twice = gravity_twice(failed, books)) {
    return twice;
  }
  const auto worst = std::ranges::find_if(blamed, [](const Track& track) {
    return track.stays() && track.first()[Column::mass] == track.last()[Column::mass];
  });
  if (worst == blamed.end()) {
    return std::nullopt;
  }
  // Bodies that have all fallen alike do not tell drag from gravity, nor does one alone tell a
  // wall.
  Remedy remedy = drag(failed, *worst);
  const Remedy by_gravity = missing_gravity(failed, *worst);
  if (!remedy && !by_gravity) {
    remedy = single_precision(failed.options, error);
  }
  if (!remedy && quantity != Quantity::energy && (!by_gravity || failed.all_tracks.size() == 1)) {
    remedy = obstacle(failed, *worst);
  }
  if (by_gravity) {
    return remedy ? *remedy + "; or else " + *by_gravity : by_gravity;
  }
  if (!remedy && (quantity != Quantity::energy || failed.options.has_gravity())) {
    remedy = jump(failed, *worst);
  }
  if (!remedy && quantity == Quantity::energy && worst->has_potential()) {
    remedy =
        "if the potential column is not its share of a potential energy, leave it out with "
        "--columns potential=";
  }
  return remedy.value_or(
      "if the game pushed it, log that in jx, jy, jl and work, and if the game steers it, mark it "
      "in a static column");
}

bool lies_far_apart(const BodySet& family) {
  constexpr double far_in_radii = 10;
  const TraceRow& parent = family.tracks.front().first();
  const double radius = std::max(parent[Column::radius],
                                 std::sqrt(2 * parent[Column::inertia] / parent[Column::mass]));
  return radius > 0 && std::ranges::any_of(family.fragments, [&](const TraceRow* fragment) {
           return length(position_of(*fragment) - position_of(parent)) > far_in_radii * radius;
         });
}

Remedy split_remedy(const FailedStep& failed, Quantity quantity, const Imbalance& imbalance,
                    const BodySet& family) {
  const AuditOptions& options = failed.options;
  Remedy rounding = single_precision(options, error_in(imbalance.error, quantity));
  if (rounding || quantity == Quantity::mass ||
      imbalance.error.mass > options.limit_of("split.mass")) {
    return rounding;
  }
  const bool turns = quantity == Quantity::angular_momentum;
  if (turns && !options.wrap && lies_far_apart(family)) {
    return "a fragment is far from its parent: if the world wraps, give --wrap";
  }
  if (family.moment.empty() &&
      (imbalance.error.momentum > options.noise() || (turns && options.laws))) {
    return "if the family also had a collision in this step, event rows would settle it: log the "
           "moment of the split, as a remove row for the parent and a spawn row for each fragment";
  }
  if (quantity == Quantity::energy && imbalance.excess.energy > 0) {
    return "if a split is meant to add energy, log it as work, or leave energy out with --check";
  }
  return std::nullopt;
}

}  // namespace

std::string residual_note(const FailedStep& failed, Quantity quantity, const Miss& miss,
                          std::span<const std::string> blamed) {
  return excess_note(quantity, miss.excess, failed.steps.after.line,
                     residual_remedy(failed, quantity, miss.error, miss.tracks, blamed));
}

std::string split_note(const FailedStep& failed, Quantity quantity, const Imbalance& imbalance,
                       const BodySet& family) {
  return excess_note(quantity, imbalance.excess, failed.steps.after.line,
                     split_remedy(failed, quantity, imbalance, family));
}

std::string motion_note(const FailedStep& failed, const Breach& breach) {
  const Surroundings& around = failed.steps.surroundings;
  const TraceRow& from = breach.track.first();
  const TraceRow& to = breach.track.last();
  const std::string what = fmt::format(
      "it went from ({:.6g}, {:.6g}) to ({:.6g}, {:.6g}) in line {}, and is {:.4g} beyond what the "
      "speeds allow",
      from[Column::x], from[Column::y], to[Column::x], to[Column::y], to.line, breach.distance);
  const auto pace_of = [&](const Track& track) {
    const V2 flown =
        (around.elapsed / 2) * (velocity_of(track.first()) + velocity_of(track.last()));
    const double pace = dot(track.way(around), flown) / dot(flown, flown);
    return is_near(pace * flown, track.way(around), 0.1) ? pace : std::nan("");
  };
  const double pace = pace_of(breach.track);
  const auto sharers = std::ranges::count_if(failed.all_tracks, [&](const Track& track) {
    return track.stays() && std::abs(pace_of(track) - pace) < 0.1 * pace;
  });
  const auto movers = std::ranges::count_if(
      failed.all_tracks, [](const Track& track) { return track.top_speed() > 0; });
  if (2 * sharers > movers && (sharers > 1 || length(breach.track.way(around)) < breach.distance)) {
    return what + fmt::format(
                      "; the bodies move {:.3g} times as far as their velocities say, so check "
                      "--dt, and that velocities are per second and not per step",
                      pace);
  }
  const V2 way = breach.track.way(around);
  const bool may_wrap = !failed.options.wrap &&
                        (!failed.options.size || 2 * std::abs(way.x) > failed.options.size->x ||
                         2 * std::abs(way.y) > failed.options.size->y);
  return what + "; if the game put it there, write move in its event column" +
         (may_wrap ? ", and if the world wraps, give --wrap with --size W,H"
          : way != position_of(to) - position_of(from) ? ", and if it only wrapped, check --size"
                                                       : "");
}

std::string tunnelling_note(const AuditOptions& options, const Breach& breach) {
  const TraceRow& row = breach.track.last();
  const std::string what = fmt::format(
      "it is at ({:.6g}, {:.6g}) in line {}, wholly outside [0, {}] x [0, {}]", row[Column::x],
      row[Column::y], row.line, number_text(options.size->x), number_text(options.size->y));
  if (breach.track.start == nullptr) {
    return what + " from its first row; check --size, which starts at 0, or log it as a spawn";
  }
  return what + (options.wrap ? ", so it was not wrapped" : ", so it went through a wall") +
         "; if the game lets bodies leave, log a remove row, or write move in its event column";
}

}  // namespace invar2d::harness
