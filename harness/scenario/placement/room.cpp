#include "scenario/placement/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "io/quoting.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {
namespace {

/// Random packings of discs jam a little above this share of the room. Up to the count, a fuller
/// region is tried all the same.
constexpr double jamming_share = 0.76;
constexpr std::uint64_t most_tried_when_jammed = 2000;
/// Half of the room is promised to any shape, and the area of a population may be an estimate.
constexpr double promised_share = 0.52;
constexpr std::uint64_t sample_members = 250;

/// A region, and the populations that lie wholly within it.
struct Room {
  const Population* owner = nullptr;
  double area = 0;
  std::vector<const Population*> within;
  std::uint64_t members = 0;
  double covered = 0;
};

bool lies_within(const PopulationPlan& inner, const PopulationPlan& outer) {
  return inner.low.x() >= outer.low.x() && inner.low.y() >= outer.low.y() &&
         inner.high.x() <= outer.high.x() && inner.high.y() <= outer.high.y();
}

/// Visits each region once.
template <class Visit>
void for_each_room(const std::vector<Population>& populations, const Visit& visit) {
  std::set<std::array<double, 4>> seen;
  for (const Population& owner : populations) {
    const PopulationPlan& plan = *owner.plan;
    if (owner.count == 0 ||
        !seen.insert({plan.low.x(), plan.low.y(), plan.high.x(), plan.high.y()}).second) {
      continue;
    }
    Room room{&owner, (plan.high.x() - plan.low.x()) * (plan.high.y() - plan.low.y())};
    for (const Population& other : populations) {
      if (other.count > 0 && lies_within(*other.plan, plan)) {
        room.within.push_back(&other);
        room.members += other.count;
        room.covered += other.plan->area;
      }
    }
    visit(room);
  }
}

double most_share(const Room& room) {
  return room.members > most_tried_when_jammed ? jamming_share : 1;
}

/// From random points, and four standard deviations in the populations' favour.
double free_area(const Room& room, Obstacles& obstacles) {
  if (obstacles.empty()) {
    return room.area;
  }
  constexpr int samples = 20'000;
  constexpr double least_radius = 1e-60;
  const PopulationPlan& plan = *room.owner->plan;
  Footprint point{Shape::circle(std::max(1e-3 * plan.body.shape.at(0).radius(), least_radius))};
  Random random = Random::stream(0, "free room");
  double free = 0;
  for (int sample = 0; sample < samples; ++sample) {
    point.centre.x = random.between(plan.low.x(), plan.high.x());
    point.centre.y = random.between(plan.low.y(), plan.high.y());
    free += obstacles.leave_room_for(point) ? 1 : 0;
  }
  return std::min(1.0, (free + 4 * std::sqrt(free) + 16) / samples) * room.area;
}

/// The first few members of each population, in an empty square. Those of a population that is too
/// small to have a part in it only take room from the others.
std::optional<Scenario> crowded_sample(const Room& room, double free, std::uint64_t seed) {
  if (room.covered <= promised_share * free) {
    return std::nullopt;
  }
  Scenario sample;
  sample.world.seed = seed;
  double covered = 0;
  double sample_covered = 0;
  bool all_discs = true;
  for (const Population* const population : room.within) {
    Population part = *population;
    part.count = population->count * sample_members / room.members;
    if (part.count == 0) {
      free -= population->plan->area;
      continue;
    }
    covered += population->plan->area;
    for (std::uint64_t member = 0; member < part.count; ++member) {
      sample_covered += part.plan->body.shape.at(member).area();
    }
    all_discs = all_discs && part.plan->body.shape.at(0).is_circle();
    sample.populations.push_back(std::move(part));
  }
  if (all_discs || covered <= promised_share * free) {
    return std::nullopt;
  }
  const double side = std::sqrt(sample_covered * free / covered);
  for (Population& part : sample.populations) {
    const auto plan = std::make_shared<PopulationPlan>(*part.plan);
    plan->low = {0, 0};
    plan->high = {side, side};
    plan->area *= static_cast<double>(sample_members) / static_cast<double>(room.members);
    part.plan = plan;
  }
  return sample;
}

[[noreturn]] void refuse_population(const Population& population, std::string_view cause) {
  population.source.fail(
      fmt::format("({}) does not fit: {}; lower the count or the size, or widen the region",
                  in_quotes(population.name), cause));
}

}  // namespace

void check_room(const std::vector<Population>& populations) {
  for_each_room(populations, [](const Room& room) {
    if (room.covered > most_share(room) * room.area) {
      refuse_population(*room.owner,
                        fmt::format("{} would cover {:.0f}% of its region",
                                    room.within.size() == 1 ? "it" : "with the others there, it",
                                    100 * room.covered / room.area));
    }
  });
}

std::vector<Scenario> check_free_room(const Scenario& scenario, Obstacles& obstacles) {
  std::vector<Scenario> samples;
  for_each_room(scenario.populations, [&](const Room& room) {
    if (room.members <= 2 * sample_members) {
      return;
    }
    const double free = free_area(room, obstacles);
    if (room.covered > most_share(room) * free) {
      refuse_as_jammed(*room.owner);
    }
    if (std::optional<Scenario> sample = crowded_sample(room, free, scenario.world.seed)) {
      samples.push_back(std::move(*sample));
    }
  });
  return samples;
}

void refuse_as_jammed(const Population& population) {
  refuse_population(population,
                    "no way was found to place its members in its region without overlap");
}

}  // namespace invar2d::harness
