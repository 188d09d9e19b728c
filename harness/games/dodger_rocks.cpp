#include "games/dodger_rocks.hpp"

#include <algorithm>
#include <invar2d/queries.hpp>

#include "games/shooter.hpp"

namespace invar2d::harness {
namespace {

constexpr Range vertex_range{3, max_polygon_vertices};

SplitRule dodger_split(RockStyle style) {
  if (style == RockStyle::exact) {
    return {.mode = SplitMode::cut, .separation = 80, .generations = 1};
  }
  return {.mode = SplitMode::arcade, .generations = 1, .lossy = true};
}

}  // namespace

DodgerRocks::DodgerRocks(Setup& setup, RockStyle style, const Vec2& screen)
    : style_(style),
      screen_(screen),
      spawn_margin_(setup.number("spawn_margin", 60, amount_range)),
      remove_margin_(setup.number("remove_margin", 200, amount_range)),
      aim_spread_(setup.number("aim_spread", 150, amount_range)),
      speed_(read_interval(setup, "rock_speed", {60, 160}, amount_range)),
      radius_(read_interval(setup, "rock_radius", {20, 50}, size_range)),
      vertices_(read_whole_interval(setup, "vertices", {7, 12}, vertex_range)),
      roughness_(setup.number("roughness", 0.3, {0, 0.99})),
      split_(setup.split_rule("split", dodger_split(style))),
      random_(Random::stream(setup.world().seed, "dodger")) {
  if (style == RockStyle::exact) {
    spin_ = setup.number("rock_spin", 1.5, amount_range);
  } else {
    fragment_vertices_ =
        read_whole_interval(setup, "fragment_vertices", fragment_vertices_, vertex_range);
  }
}

void DodgerRocks::Rock::state(Fields& fields) {
  fields.field("body", body);
  fields.field("outline", outline);
}

void DodgerRocks::state(Fields& fields) {
  fields.field("rocks", rocks_);
  fields.field("rock_serial", serial_);
  fields.field("random", random_);
}

void DodgerRocks::take_stock(const World& world) {
  std::erase_if(rocks_, [&](const Rock& rock) { return !world.exists(rock.body); });
  for (const BodyId body : all_rocks(world)) {
    if (std::none_of(rocks_.begin(), rocks_.end(),
                     [&](const Rock& rock) { return rock.body == body; })) {
      enlist(world, body, vertices_);
    }
  }
}

void DodgerRocks::enlist(const World& world, BodyId body, const Range& vertices) {
  Rock rock{.body = body};
  if (const Shape& shape = world.shape(body); shape.is_circle()) {
    const Shape drawn = draw_outline(shape.radius(), vertices);
    for (const Vec2& vertex : drawn.vertices()) {
      rock.outline.emplace_back(vertex + drawn.centroid());
    }
  }
  rocks_.push_back(std::move(rock));
}

Shape DodgerRocks::draw_outline(double radius, const Range& vertices) {
  const std::int64_t count = random_.integer(static_cast<std::int64_t>(vertices.low),
                                             static_cast<std::int64_t>(vertices.high));
  return Shape::rock(radius, static_cast<int>(count), roughness_, random_);
}

Vec2 DodgerRocks::draw_entry() {
  const std::int64_t edge = random_.integer(0, 3);
  const std::int64_t across = edge / 2;
  const std::int64_t along = 1 - across;
  Vec2 entry{0, 0};
  entry[across] = edge % 2 == 0 ? -spawn_margin_ : screen_[across] + spawn_margin_;
  entry[along] = random_.between(0, screen_[along]);
  return entry;
}

void DodgerRocks::spawn(World& world) {
  BodyDef rock;
  rock.name = next_rock_name(world, serial_);
  rock.group = rock_group;
  rock.material = {.restitution = 1, .friction = 0};
  rock.split = split_;
  rock.position = draw_entry();

  Vec2 aim = screen_ / 2 - rock.position;
  aim.x() += random_.between(-aim_spread_, aim_spread_);
  aim.y() += random_.between(-aim_spread_, aim_spread_);
  rock.velocity = aim.normalized() * random_.between(speed_.low, speed_.high);

  const double radius = random_.between(radius_.low, radius_.high);
  if (style_ == RockStyle::exact) {
    rock.shape = draw_outline(radius, vertices_);
    rock.spin = random_.between(-spin_, spin_);
  } else {
    rock.shape = Shape::circle(radius);
    rock.mass = radius * radius;
  }
  enlist(world, world.spawn(rock), vertices_);
}

void DodgerRocks::remove_strays(World& world) {
  for (const Rock& rock : rocks_) {
    const Vec2 place = world.state(rock.body).position;
    if (place.minCoeff() < -remove_margin_ || (place - screen_).maxCoeff() > remove_margin_) {
      world.remove(rock.body);
    }
  }
  std::erase_if(rocks_, [&](const Rock& rock) { return !world.exists(rock.body); });
}

void DodgerRocks::remove_all(World& world) {
  remove_all_rocks(world);
  rocks_.clear();
}

void DodgerRocks::split(World& world, BodyId rock, const Line& path) {
  std::vector<BodyId> fragments = world.split(rock, path);
  // A shot can hit the drawn outline and pass the disc that it is drawn around.
  if (world.exists(rock)) {
    fragments = world.split(rock, Line{world.state(rock).position, path.direction});
  }
  for (const BodyId fragment : fragments) {
    enlist(world, fragment, fragment_vertices_);
  }
  std::erase_if(rocks_, [&](const Rock& each) { return !world.exists(each.body); });
}

std::optional<DodgerRocks::PlacedOutline> DodgerRocks::outline_near(const World& world,
                                                                    const Rock& rock,
                                                                    const Vec2& point,
                                                                    double reach) const {
  const BodyState body = world.state(rock.body);
  const Shape& own = world.shape(rock.body);
  if ((body.position - point).norm() > reach + own.radius() * (1 + roughness_)) {
    return std::nullopt;
  }
  if (rock.outline.empty()) {
    return PlacedOutline{own, {body.position, body.angle}};
  }
  const Shape shape = Shape::polygon(rock.outline);
  return PlacedOutline{shape, {body.position + rotated(shape.centroid(), body.angle), body.angle}};
}

std::optional<BodyId> DodgerRocks::first_hit(const World& world, const Vec2& from,
                                             const Vec2& to) const {
  std::optional<BodyId> first;
  double least_fraction = 0;
  for (const Rock& rock : rocks_) {
    const auto outline = outline_near(world, rock, from, (to - from).norm());
    const auto hit = outline ? cast_ray(outline->shape, outline->pose, from, to) : std::nullopt;
    if (hit && (!first || hit->fraction < least_fraction)) {
      first = rock.body;
      least_fraction = hit->fraction;
    }
  }
  return first;
}

std::vector<BodyId> DodgerRocks::touching(const World& world, BodyId ship) const {
  const BodyState body = world.state(ship);
  const Shape& hull = world.shape(ship);
  std::vector<BodyId> touched;
  for (const Rock& rock : rocks_) {
    const auto outline = outline_near(world, rock, body.position, hull.radius());
    if (outline && overlaps(hull, {body.position, body.angle}, outline->shape, outline->pose)) {
      touched.push_back(rock.body);
    }
  }
  return touched;
}

std::vector<Figure> DodgerRocks::outlines(const World& world) const {
  std::vector<Figure> figures;
  for (const Rock& rock : rocks_) {
    if (rock.outline.empty() || !world.exists(rock.body)) {
      continue;
    }
    const BodyState body = world.state(rock.body);
    Figure& figure = figures.emplace_back(Figure{.closed = true});
    for (const Vec2& vertex : rock.outline) {
      figure.points.emplace_back(body.position + rotated(vertex, body.angle));
    }
  }
  return figures;
}

}  // namespace invar2d::harness
