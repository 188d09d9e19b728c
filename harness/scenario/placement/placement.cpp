// Members are dropped one by one, each near a point of its own. That alone jams at an area
// fraction of about 0.5, so those that find no free place are dropped anyway, and all that overlap
// are then pushed apart. Listed bodies, tiles and the region's edges are never crossed.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "platform/interrupt.hpp"
#include "scenario/placement/crowd.hpp"
#include "scenario/placement/population.hpp"
#include "scenario/placement/room.hpp"

namespace invar2d::harness {
namespace {

/// Pushes go beyond contact by this share of the smaller member's width, which speeds up the end.
constexpr double push_slack = 0.03;
constexpr int sweeps_per_round = 25;
/// How many members may be visited without progress before the search ends.
constexpr std::size_t patience = 300'000;
/// A sample that needs more is taken as jammed: the whole crowd would be slow to place, at best.
constexpr std::size_t most_sample_rounds = 16;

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

/// Adds those that found no free place to `unsettled`.
void drop_population(Crowd& crowd, const Population& population, std::uint32_t first,
                     std::vector<std::uint32_t>& unsettled) {
  const PopulationPlan& plan = *population.plan;
  const double aspect = (plan.high.y() - plan.low.y()) / (plan.high.x() - plan.low.x());
  const StripPoints points(population, aspect);
  const auto count = static_cast<double>(population.count);
  const Spot spread{std::sqrt(aspect / count), std::sqrt(1 / (aspect * count))};
  // In one pass, those that must look further would all drift ahead of it.
  constexpr std::uint32_t passes = 8;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    for (std::uint32_t member = pass; member < population.count; member += passes) {
      throw_if_interrupted();
      Random random = plan.places;
      random.draws = std::uint64_t{member} << 32U;
      const double angle = plan.angle ? plan.angle->at(member) : random.angle();
      const Spot point = points.at(member, random);
      if (!crowd.drop(first + member, angle, point, spread, random)) {
        unsettled.push_back(first + member);
      }
      crowd.file(first + member);
    }
  }
}

/// Much larger members go first, as small ones can fill the gaps; else the order is by name.
std::vector<std::uint32_t> drop_populations(Crowd& crowd, const std::vector<Population>& all) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all[k].count > 0) {
      const int area_exponent = std::ilogb(all[k].plan->area / static_cast<double>(all[k].count));
      order.emplace_back(-std::floor((area_exponent + 2) / 4.0), k);
    }
  }
  std::sort(order.begin(), order.end());
  std::vector<std::uint32_t> unsettled;
  for (const auto& [size_class, k] : order) {
    drop_population(crowd, all[k], crowd.first_of(k), unsettled);
  }
  return unsettled;
}

/// Lines have no area, and are pushed as if they were light discs.
Shape bulk_of(const Shape& shape) {
  return shape.area() > 0 ? shape : Shape::circle(shape.radius() / 4);
}

/// Moves and turns the two as an impulse at the point of contact would.
void part_members(Crowd& crowd, std::uint32_t a, std::uint32_t b, Spot offset,
                  const Parting& parting) {
  struct Side {
    double ease;  ///< 1/mass, in units of a's
    double lever;
    double turning;  ///< the angle gained per unit of impulse
  };
  const Spot normal = parting.normal;
  const double unit = bulk_of(crowd[a].shape).area();
  const auto side = [&](std::uint32_t index, Spot centre) {
    const Shape& shape = crowd[index].shape;
    const double lever =
        (parting.point.x - centre.x) * normal.y - (parting.point.y - centre.y) * normal.x;
    const bool turns = !shape.is_circle() && crowd.may_turn(index);
    const Shape bulk = bulk_of(shape);
    return Side{unit / bulk.area(), lever, turns ? lever * unit / bulk.second_moment() : 0};
  };
  const Side first = side(a, {0, 0});
  const Side second = side(b, offset);
  const double slack = push_slack * std::sqrt(std::min(unit, bulk_of(crowd[b].shape).area()));
  const double impulse = (parting.depth + slack) / (first.ease + first.lever * first.turning +
                                                    second.ease + second.lever * second.turning);
  crowd.nudge(a, {-impulse * first.ease * normal.x, -impulse * first.ease * normal.y},
              -impulse * first.turning);
  crowd.nudge(b, {impulse * second.ease * normal.x, impulse * second.ease * normal.y},
              impulse * second.turning);
}

/// Parts the unsettled from all that they overlap. Whoever moves is unsettled for the next sweep,
/// so a sweep that moves nothing proves that nothing overlaps. Returns the sum of the depths, each
/// over the member's radius.
double sweep_apart(Crowd& crowd, std::vector<std::uint32_t>& unsettled) {
  crowd.refile_members();
  std::vector<bool> moved(crowd.size());
  double overlap = 0;
  for (const std::uint32_t index : unsettled) {
    throw_if_interrupted();
    const Footprint& member = crowd[index];
    const Spot start = member.centre;
    for (const PlaceGrid::Near& near : crowd.neighbours(index)) {
      const Spot offset{near.offset.x + (start.x - member.centre.x),
                        near.offset.y + (start.y - member.centre.y)};
      const std::optional<Parting> parting =
          near.index == index ? std::nullopt : find_parting(member, crowd[near.index], offset);
      if (parting) {
        overlap += std::abs(parting->depth) / member.shape.radius();
        part_members(crowd, index, near.index, offset, *parting);
        moved[index] = true;
        moved[near.index] = true;
      }
    }
  }
  unsettled.clear();
  for (std::uint32_t index = 0; index < crowd.size(); ++index) {
    if (moved[index]) {
      unsettled.push_back(index);
    }
  }
  return overlap;
}

/// Breaks a jam, such as too many members in one closed room: a few start again anywhere.
void scatter_some(Crowd& crowd, const std::vector<std::uint32_t>& unsettled, Random& random) {
  crowd.refile_members();
  const auto last = static_cast<std::int64_t>(unsettled.size()) - 1;
  for (std::size_t count = 1 + unsettled.size() / 100; count > 0; --count) {
    const std::uint32_t index = unsettled[static_cast<std::size_t>(random.integer(0, last))];
    const double angle = crowd.may_turn(index) ? random.angle() : crowd[index].angle;
    const double across = random.unit();
    const double down = random.unit();
    crowd.drop(index, angle, {across, down}, {1, 1}, random);
  }
}

void push_all_apart(Crowd& crowd, std::vector<std::uint32_t> unsettled, Random random,
                    std::size_t most_rounds) {
  double least_overlap = std::numeric_limits<double>::infinity();
  std::size_t fruitless = 0;
  for (std::size_t round = 0; !unsettled.empty(); ++round) {
    if (round == most_rounds) {
      crowd.give_up(unsettled[unsettled.size() / 2]);
    }
    double overlap = 0;
    std::size_t work = 0;
    for (int sweep = 0; sweep < sweeps_per_round && !unsettled.empty(); ++sweep) {
      work += unsettled.size() + crowd.size() / 32;
      overlap = sweep_apart(crowd, unsettled);
    }
    fruitless += work;
    if (overlap < 0.95 * least_overlap || unsettled.empty()) {
      least_overlap = overlap;
      fruitless = 0;
    } else if (fruitless > patience + 2 * work) {
      crowd.give_up(unsettled[unsettled.size() / 2]);
    } else {
      scatter_some(crowd, unsettled, random);
    }
  }
}

std::vector<PlacedMember> place_crowd(const Scenario& scenario, Obstacles& obstacles,
                                      std::size_t most_rounds) {
  Crowd crowd(scenario, obstacles);
  push_all_apart(crowd, drop_populations(crowd, scenario.populations),
                 Random::stream(scenario.world.seed, "placement"), most_rounds);
  return crowd.take_members();
}

}  // namespace

std::vector<PlacedMember> place_populations(const Scenario& scenario) {
  if (scenario.populations.empty()) {
    return {};
  }
  Obstacles obstacles(scenario);
  for (const Scenario& sample : check_free_room(scenario, obstacles)) {
    Obstacles none(sample);
    place_crowd(sample, none, most_sample_rounds);
  }
  return place_crowd(scenario, obstacles, SIZE_MAX);
}

}  // namespace invar2d::harness
