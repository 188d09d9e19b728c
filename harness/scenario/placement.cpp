// Members are dropped one by one, each near a point of its own. That alone jams at an area
// fraction of about 0.5, so those that find no free place are dropped anyway, and all that overlap
// are then pushed apart. Listed bodies, tiles and the region's edges are never crossed.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "io/text.hpp"
#include "scenario/footprint.hpp"
#include "scenario/place_grid.hpp"
#include "scenario/population.hpp"

namespace invar2d::harness {
namespace {

/// Tries for a place that no other member covers, and for one that is allowed at all.
constexpr int free_place_tries = 16;
constexpr int allowed_place_tries = 100'000;
/// Pushes go beyond contact by this share of the smaller member's width, which speeds up the end.
constexpr double push_slack = 0.03;
constexpr int sweeps_per_round = 25;
/// How many members may be visited without progress before the search ends.
constexpr std::size_t patience = 300'000;

std::vector<Footprint> member_footprints(const Scenario& scenario) {
  std::vector<Footprint> members;
  members.reserve(std::accumulate(
      scenario.populations.begin(), scenario.populations.end(), std::size_t{0},
      [](std::size_t sum, const Population& population) { return sum + population.count; }));
  for (const Population& population : scenario.populations) {
    const ShapePlan& shape = population.plan->body.shape;
    for (std::uint64_t member = 0; member < population.count; ++member) {
      members.push_back(shape.shared && member > 0 ? members.back()
                                                   : footprint_of(shape.at(member)));
    }
  }
  return members;
}

/// Sensors take no room.
std::vector<Footprint> obstacle_footprints(const Scenario& scenario) {
  std::vector<Footprint> obstacles;
  for (const ListedBody& body : scenario.bodies) {
    if (!body.def.sensor) {
      obstacles.push_back({body.def.shape,
                           nullptr,
                           {body.def.position.x(), body.def.position.y()},
                           body.def.angle});
    }
  }
  return obstacles;
}

std::optional<Spot> torus_of(const WorldDef& world) {
  return world.boundary == Boundary::wrap ? std::optional(Spot{world.size.x(), world.size.y()})
                                          : std::nullopt;
}

/// Uniform random points in the unit square, in the order of a path that winds along strips. So
/// members with near numbers are near each other, and the core's caches like that.
class StripPoints {
 public:
  StripPoints(const Population& population, double aspect) : along_(population.count) {
    Random random = population.plan->places;
    random.purpose = ~random.purpose;
    for (double& along : along_) {
      along = random.unit();
    }
    std::sort(along_.begin(), along_.end());
    const auto count = static_cast<double>(population.count);
    strips_ = std::clamp(std::floor(std::sqrt(count * aspect) / 4), 1.0, count);
  }

  [[nodiscard]] Spot at(std::uint64_t member, Random& random) const {
    const double strip = std::floor(along_[member] * strips_);
    const double along = along_[member] * strips_ - strip;
    return {std::fmod(strip, 2) == 0 ? along : 1 - along, (strip + random.unit()) / strips_};
  }

 private:
  std::vector<double> along_;
  double strips_ = 1;
};

class Placer {
 public:
  explicit Placer(const Scenario& scenario)
      : scenario_(scenario),
        torus_(torus_of(scenario.world)),
        members_(member_footprints(scenario)),
        obstacles_(obstacle_footprints(scenario)),
        member_grid_(members_, torus_),
        obstacle_grid_(obstacles_, torus_),
        moved_(members_.size()) {
    for (const Population& population : scenario.populations) {
      firsts_.push_back(firsts_.back() + static_cast<std::uint32_t>(population.count));
    }
    for (std::uint32_t index = 0; index < obstacles_.size(); ++index) {
      obstacle_grid_.add(index);
    }
  }

  void drop_all() {
    // Large members first, as small ones fill the gaps; else by name.
    std::vector<std::pair<int, std::size_t>> order;
    for (std::size_t k = 0; k < scenario_.populations.size(); ++k) {
      if (scenario_.populations[k].count > 0) {
        const double area = scenario_.populations[k].plan->area;
        order.emplace_back(-(std::ilogb(area / (firsts_[k + 1] - firsts_[k])) + 2048) / 4, k);
      }
    }
    std::sort(order.begin(), order.end());
    for (const auto& [size_class, k] : order) {
      drop_population(scenario_.populations[k], firsts_[k]);
    }
  }

  void push_all_apart() {
    Random random = Random::stream(scenario_.world.seed, "placement");
    double least_overlap = std::numeric_limits<double>::infinity();
    std::size_t fruitless = 0;
    while (!unsettled_.empty()) {
      double overlap = 0;
      for (int sweep = 0; sweep < sweeps_per_round && !unsettled_.empty(); ++sweep) {
        fruitless += unsettled_.size() + members_.size() / 32;
        overlap = sweep_once();
      }
      if (overlap < 0.95 * least_overlap || unsettled_.empty()) {
        least_overlap = overlap;
        fruitless = 0;
      } else if (fruitless > patience + 2 * sweeps_per_round * unsettled_.size()) {
        give_up(unsettled_[unsettled_.size() / 2]);
      } else {
        scatter(random);
      }
    }
  }

  [[nodiscard]] std::vector<PlacedMember> take_members() {
    std::vector<PlacedMember> placed;
    placed.reserve(members_.size());
    for (Footprint& member : members_) {
      const Spot at = member.centre;
      const Vec2 position =
          torus_ ? Vec2(wrapped_coordinate(at.x, torus_->x), wrapped_coordinate(at.y, torus_->y))
                 : Vec2(at.x, at.y);
      placed.push_back({std::move(member.shape), {position, member.angle}});
    }
    return placed;
  }

 private:
  [[nodiscard]] const Population& population_at(std::uint32_t index) const {
    const auto after = std::upper_bound(firsts_.begin(), firsts_.end(), index);
    return scenario_.populations[static_cast<std::size_t>(after - firsts_.begin()) - 1];
  }

  [[noreturn]] void give_up(std::uint32_t index) const {
    const Population& population = population_at(index);
    population.source.fail(fmt::format(
        "({}) does not fit: no way was found to place its members in its region without overlap; "
        "lower the count or the size, or widen the region",
        in_quotes(population.name)));
  }

  /// The centres at which the member, turned as it is, lies inside its region. There may be none.
  [[nodiscard]] std::optional<Extent> room_for(std::uint32_t index) const {
    const PopulationPlan& plan = *population_at(index).plan;
    const Extent own = extent_of(members_[index]);
    const Extent room{{plan.low.x() - own.low.x, plan.low.y() - own.low.y},
                      {plan.high.x() - own.high.x, plan.high.y() - own.high.y}};
    if (room.low.x > room.high.x || room.low.y > room.high.y) {
      return std::nullopt;
    }
    const double gap = 1e-3 * members_[index].shape.radius();
    const Spot inset{std::min(gap, (room.high.x - room.low.x) / 4),
                     std::min(gap, (room.high.y - room.low.y) / 4)};
    return Extent{{room.low.x + inset.x, room.low.y + inset.y},
                  {room.high.x - inset.x, room.high.y - inset.y}};
  }

  [[nodiscard]] bool hits_tile(const Footprint& member) const {
    const TileMap& tiles = *scenario_.world.tiles;
    if (!torus_) {
      return covers_solid_tile(member, member.centre, tiles);
    }
    // Each part of a member that lies across a seam meets the tiles on its own side.
    const Extent own = extent_of(member);
    for (const double x : {own.low.x, own.high.x}) {
      for (const double y : {own.low.y, own.high.y}) {
        const Spot image{wrapped_coordinate(member.centre.x + x, torus_->x) - x,
                         wrapped_coordinate(member.centre.y + y, torus_->y) - y};
        if (covers_solid_tile(member, image, tiles)) {
          return true;
        }
      }
    }
    return false;
  }

  [[nodiscard]] bool is_allowed(const Footprint& member) {
    obstacle_grid_.find(member.centre, member.shape.radius(), near_obstacles_);
    return std::none_of(near_obstacles_.begin(), near_obstacles_.end(),
                        [&](const PlaceGrid::Near& near) {
                          return footprints_overlap(member, obstacles_[near.index], near.offset);
                        }) &&
           !(scenario_.world.tiles && hits_tile(member));
  }

  [[nodiscard]] bool is_free(std::uint32_t index) {
    const Footprint& member = members_[index];
    member_grid_.find(member.centre, member.shape.radius(), near_);
    return std::none_of(near_.begin(), near_.end(), [&](const PlaceGrid::Near& near) {
      return near.index != index && find_parting(member, members_[near.index], near.offset);
    });
  }

  /// Puts the member at a point of the unit square, which stands for its room.
  [[nodiscard]] bool put(std::uint32_t index, Spot share) {
    const std::optional<Extent> room = room_for(index);
    if (!room) {
      return false;
    }
    members_[index].centre = {room->low.x + share.x * (room->high.x - room->low.x),
                              room->low.y + share.y * (room->high.y - room->low.y)};
    return is_allowed(members_[index]);
  }

  /// Tries `first`, then points near it, then any point. False if the member overlaps another.
  bool drop(std::uint32_t index, Spot first, Spot spread, Random& random) {
    const bool turns = !population_at(index).plan->angle;
    Spot share = first;
    for (int attempt = 1; attempt < allowed_place_tries; ++attempt) {
      if (put(index, share)) {
        const bool free = is_free(index);
        if (free || attempt >= free_place_tries) {
          return free;
        }
      } else if (turns && attempt >= free_place_tries) {
        members_[index].turn_to(random.angle());
      }
      const auto near = [&](double middle, double step) {
        const double reach = attempt < free_place_tries ? step * (1 + attempt / 4.0) : 1;
        return random.between(std::max(0.0, middle - reach), std::min(1.0, middle + reach));
      };
      share.x = near(first.x, spread.x);
      share.y = near(first.y, spread.y);
    }
    give_up(index);
  }

  void drop_population(const Population& population, std::uint32_t first) {
    const PopulationPlan& plan = *population.plan;
    const double aspect = (plan.high.y() - plan.low.y()) / (plan.high.x() - plan.low.x());
    const StripPoints points(population, aspect);
    const auto count = static_cast<double>(population.count);
    const Spot spread{std::sqrt(aspect / count), std::sqrt(1 / (aspect * count))};
    // In one pass, those that must look further would all drift ahead of it.
    constexpr std::uint32_t passes = 8;
    for (std::uint32_t pass = 0; pass < passes; ++pass) {
      for (std::uint32_t member = pass; member < population.count; member += passes) {
        Random random = plan.places;
        random.draws = std::uint64_t{member} << 32U;
        members_[first + member].turn_to(plan.angle ? plan.angle->at(member) : random.angle());
        if (!drop(first + member, points.at(member, random), spread, random)) {
          unsettle(first + member);
        }
        member_grid_.add(first + member);
      }
    }
  }

  void unsettle(std::uint32_t index) {
    if (!moved_[index]) {
      moved_[index] = true;
      unsettled_.push_back(index);
    }
  }

  /// As far as the region and the obstacles allow; along them, if not all the way.
  void nudge(std::uint32_t index, Spot step, double turn) {
    unsettle(index);
    Footprint& member = members_[index];
    const Spot start = member.centre;
    const double start_angle = member.angle;
    for (const Spot way : {step, Spot{step.x, 0}, Spot{0, step.y}}) {
      if (turn != 0) {
        member.turn_to(start_angle + turn);
      }
      if (const std::optional<Extent> room = room_for(index)) {
        member.centre = {std::clamp(start.x + way.x, room->low.x, room->high.x),
                         std::clamp(start.y + way.y, room->low.y, room->high.y)};
        if (is_allowed(member)) {
          return;
        }
      }
      member.turn_to(start_angle);
      turn = 0;
    }
    member.centre = start;
  }

  /// Moves and turns the two as an impulse at the point of contact would.
  void part(std::uint32_t a, std::uint32_t b, Spot offset, const Parting& parting) {
    struct Side {
      double ease;  ///< 1/mass, in units of a's
      double lever;
      double turning;  ///< the angle gained per unit of impulse
    };
    const Spot normal = parting.normal;
    const auto side = [&](std::uint32_t index, Spot centre) {
      const Shape& shape = members_[index].shape;
      const double lever =
          (parting.point.x - centre.x) * normal.y - (parting.point.y - centre.y) * normal.x;
      const bool turns = members_[index].hull && !population_at(index).plan->angle;
      const double unit = members_[a].shape.area();
      return Side{unit / shape.area(), lever, turns ? lever * unit / shape.second_moment() : 0};
    };
    const Side first = side(a, {0, 0});
    const Side second = side(b, offset);
    const double slack =
        push_slack * std::sqrt(std::min(members_[a].shape.area(), members_[b].shape.area()));
    const double impulse = (parting.depth + slack) / (first.ease + first.lever * first.turning +
                                                      second.ease + second.lever * second.turning);
    nudge(a, {-impulse * first.ease * normal.x, -impulse * first.ease * normal.y},
          -impulse * first.turning);
    nudge(b, {impulse * second.ease * normal.x, impulse * second.ease * normal.y},
          impulse * second.turning);
  }

  void refile_members() {
    member_grid_.clear();
    for (std::uint32_t index = 0; index < members_.size(); ++index) {
      member_grid_.add(index);
    }
  }

  /// Whoever moves is looked at again in the next sweep, so a sweep that moves nothing proves that
  /// nothing overlaps. Returns the sum of the depths, each over the member's radius.
  double sweep_once() {
    refile_members();
    std::vector<std::uint32_t> visited = std::exchange(unsettled_, {});
    std::sort(visited.begin(), visited.end());
    for (const std::uint32_t index : visited) {
      moved_[index] = false;
    }
    double overlap = 0;
    for (const std::uint32_t index : visited) {
      const Footprint& member = members_[index];
      const Spot start = member.centre;
      member_grid_.find(start, member.shape.radius(), near_);
      for (const PlaceGrid::Near& near : near_) {
        const Spot offset{near.offset.x + (start.x - member.centre.x),
                          near.offset.y + (start.y - member.centre.y)};
        const std::optional<Parting> parting =
            near.index == index ? std::nullopt : find_parting(member, members_[near.index], offset);
        if (parting) {
          overlap += std::abs(parting->depth) / member.shape.radius();
          part(index, near.index, offset, *parting);
        }
      }
    }
    return overlap;
  }

  /// Breaks a jam, such as too many members in one closed room: a few start again anywhere.
  void scatter(Random& random) {
    refile_members();
    for (std::size_t count = 1 + unsettled_.size() / 100; count > 0; --count) {
      const std::uint32_t index = unsettled_[static_cast<std::size_t>(
          random.integer(0, static_cast<std::int64_t>(unsettled_.size()) - 1))];
      if (!population_at(index).plan->angle) {
        members_[index].turn_to(random.angle());
      }
      const double across = random.unit();
      drop(index, {across, random.unit()}, {1, 1}, random);
    }
  }

  const Scenario& scenario_;
  std::optional<Spot> torus_;
  std::vector<Footprint> members_;
  std::vector<Footprint> obstacles_;
  PlaceGrid member_grid_;
  PlaceGrid obstacle_grid_;
  std::vector<std::uint32_t> firsts_{0};  ///< of each population, and then the end
  std::vector<std::uint32_t> unsettled_;
  std::vector<bool> moved_;  ///< whether a member is in `unsettled_`
  std::vector<PlaceGrid::Near> near_;
  std::vector<PlaceGrid::Near> near_obstacles_;
};

}  // namespace

std::vector<PlacedMember> place_populations(const Scenario& scenario) {
  if (scenario.populations.empty()) {
    return {};
  }
  Placer placer(scenario);
  placer.drop_all();
  placer.push_all_apart();
  return placer.take_members();
}

}  // namespace invar2d::harness
