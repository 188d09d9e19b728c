#include "scenario/placement/population.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/numbers.hpp"

namespace invar2d::harness {
namespace {

DrawReader population_reader(const std::string& name, const Scenario& scenario) {
  return {scenario, "population " + name};
}

void read_region(const ObjectFields& fields, DrawReader& reader, PopulationPlan& plan) {
  const WorldDef& world = reader.scenario.world;
  plan.high = world.size;
  if (!fields["region"]) {
    return;
  }
  std::vector<double> ends;
  for (const Value corner : fields.items("region")) {
    for (const Draw& end : reader.read_pair(corner, ends.empty() ? "/region/0" : "/region/1")) {
      ends.push_back(end.at(0));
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

Population count_population(const ObjectFields& fields, std::string name,
                            const Scenario& scenario) {
  const Draw count = population_reader(name, scenario).read(fields["count"], "/count", 1, true);
  return {std::move(name), static_cast<std::uint64_t>(count.at(0)), nullptr, fields.source()};
}

void plan_population(Population& population, const Scenario& scenario) {
  const ObjectFields fields(population.source);
  DrawReader reader = population_reader(population.name, scenario);
  const auto plan = std::make_shared<PopulationPlan>();
  read_region(fields, reader, *plan);
  plan->speed = reader.read(fields["speed"], "/speed");
  if (fields["angle"]) {
    plan->angle = reader.read(fields["angle"], "/angle");
  }
  reader.ranges.clear();
  plan->body = read_body_plan(fields, reader);
  if (plan->body.base.fixed_rotation && !plan->angle) {
    plan->angle = Draw{};
  }
  if (!fields["group"]) {
    plan->body.base.group = population.name;
  }
  plan->directions = reader.stream("directions");
  plan->places = reader.stream("places");
  plan->area = estimate_area(plan->body.shape, population.count);
  plan->ranges = std::move(reader.ranges);
  population.plan = plan;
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
