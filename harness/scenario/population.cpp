#include "scenario/population.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text.hpp"

namespace invar2d::harness {
namespace {

void read_region(const Fields& fields, DrawReader& reader, PopulationPlan& plan) {
  const WorldDef& world = reader.scenario.world;
  plan.high = world.size;
  if (!fields["region"]) {
    return;
  }
  std::vector<double> ends;
  for (const Value corner : fields.items("region")) {
    for (const Value number : corner.items()) {
      ends.push_back(reader.read(number).at(0));
    }
  }
  for (int axis = 0; axis < 2; ++axis) {
    double low = std::min(ends[axis], ends[axis + 2]);
    double high = std::max(ends[axis], ends[axis + 2]);
    if (world.boundary == Boundary::walls) {
      low = std::max(low, 0.0);
      high = std::min(high, world.size[axis]);
    } else if (world.boundary == Boundary::wrap) {
      high = std::min(high, low + world.size[axis]);
    }
    if (!(low < high) || !std::isfinite(high - low)) {
      fields["region"].fail("must be two opposite corners of a rectangle in the world");
    }
    plan.low[axis] = low;
    plan.high[axis] = high;
  }
}

double estimate_area(const ShapePlan& shape, std::uint64_t count) {
  constexpr std::uint64_t most_samples = 1000;
  constexpr std::size_t most_vertices = 100'000;
  std::uint64_t samples = 0;
  double sum = 0;
  for (std::size_t vertices = 0;
       samples < std::min(count, shape.shared ? 1 : most_samples) && vertices < most_vertices;) {
    const Shape sample = shape.at(samples++);
    sum += sample.area();
    vertices += sample.vertices().size();
  }
  return samples == 0 ? 0 : sum / static_cast<double>(samples) * static_cast<double>(count);
}

}  // namespace

Population read_population(const Fields& fields, std::string name, const Scenario& scenario) {
  DrawReader reader{scenario, "population " + name};
  const auto plan = std::make_shared<PopulationPlan>();
  const auto count = static_cast<std::uint64_t>(reader.read(fields["count"], 1, true).at(0));
  read_region(fields, reader, *plan);
  plan->speed = reader.read(fields["speed"]);
  if (fields["angle"]) {
    plan->angle = reader.read(fields["angle"]);
  }
  reader.ranges.clear();
  plan->body = read_body_plan(fields, reader);
  if (!fields["group"]) {
    plan->body.base.group = name;
  }
  plan->directions = reader.stream("directions");
  plan->places = reader.stream("places");
  plan->area = estimate_area(plan->body.shape, count);
  plan->ranges = std::move(reader.ranges);
  return {std::move(name), count, plan, fields.source()};
}

void check_room(const std::vector<Population>& populations) {
  for (const Population& population : populations) {
    const PopulationPlan& plan = *population.plan;
    double area = 0;
    for (const Population& other : populations) {
      const PopulationPlan& inner = *other.plan;
      if (inner.low.x() >= plan.low.x() && inner.low.y() >= plan.low.y() &&
          inner.high.x() <= plan.high.x() && inner.high.y() <= plan.high.y()) {
        area += inner.area;
      }
    }
    const double most = population.count > most_tried_when_jammed ? jamming_share : 1;
    const double share = area / ((plan.high.x() - plan.low.x()) * (plan.high.y() - plan.low.y()));
    if (population.count > 0 && share > most) {
      population.source.fail(fmt::format(
          "({}) does not fit: {} would cover {:.0f}% of its region; lower the count or the size, "
          "or widen the region",
          in_quotes(population.name), area == plan.area ? "it" : "with the others there, it",
          100 * share));
    }
  }
}

std::string member_name(const Population& population, std::uint64_t member) {
  return population.name + "#" + std::to_string(member);
}

std::optional<std::uint64_t> member_number(const Population& population, std::string_view name) {
  if (!name.starts_with(population.name)) {
    return std::nullopt;
  }
  const std::optional<std::uint64_t> number = parse_whole(name.substr(name.rfind('#') + 1));
  const bool is_member =
      number && *number < population.count && member_name(population, *number) == name;
  return is_member ? number : std::nullopt;
}

void describe_member(const PopulationPlan& plan, std::uint64_t member, const PlacedMember& placed,
                     BodyDef& def) {
  def.shape = placed.shape;
  def.position = placed.pose.position;
  def.angle = placed.pose.angle;
  def.velocity = plan.body.base.velocity;
  plan.body.vary(member, def);
  if (const double speed = plan.speed.at(member); speed != 0) {
    Random random = plan.directions;
    random.draws = member;
    const double direction = random.angle();
    def.velocity.x() += speed * cosine(direction);
    def.velocity.y() += speed * sine(direction);
  }
}

}  // namespace invar2d::harness
