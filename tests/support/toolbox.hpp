#pragma once

#include <invar2d/world.hpp>
#include <memory>

namespace invar2d::test {

/// A seeded world with a little of every shape, joint and change that games are made of. No two
/// bodies overlap at the start.
class Toolbox {
 public:
  static constexpr double side = 12;

  explicit Toolbox(std::uint64_t seed, WorldOptions options = {})
      : random_(Random::stream(seed, "toolbox")), world(any_world(seed), std::move(options)) {
    const double speed = pick({1, 5, 40});
    std::optional<BodyId> previous;
    for (int cell = 0; cell < 12; ++cell) {
      const int row = cell / 4 + 1;
      const BodyDef def = any_body({1.5 + 3 * (cell % 4), 1.5 + 3 * row}, speed);
      const BodyId body = world.spawn(def);
      if (def.type == BodyType::dynamic && chance(0.3)) {
        join(body, cell % 4 != 0 ? previous : std::nullopt);
      }
      previous = body;
    }
    world.open_books();
  }

  /// Now and then pushes, splits, changes or joins a body, then steps.
  void step() {
    if (chance(0.05)) {
      const std::vector<BodyId> all = world.bodies();
      act_on(all[random_.integer(0, static_cast<std::int64_t>(all.size()) - 1)]);
    }
    world.step();
  }

 private:
  bool chance(double share) { return random_.unit() < share; }
  double pick(std::initializer_list<double> values) {
    return values.begin()[random_.integer(0, static_cast<std::int64_t>(values.size()) - 1)];
  }
  Vec2 any_vector(double size) { return rotated({size, 0}, random_.angle()); }

  /// A floor with slopes, ice and ledges, below the bodies.
  std::shared_ptr<const TileMap> any_tiles() {
    auto map = std::make_shared<TileMap>(TileMap{.columns = 12, .rows = 3});
    map->kinds = {{.shape = Shape::polygon({{0, 0}, {1, 0}, {1, 1}})},
                  {.shape = Shape::polygon({{0, 0}, {1, 0}, {0, 1}})},
                  {.one_way = {0, 1}},
                  {.material = {.friction = 0.05}}};
    for (int cell = 0; cell < 36; ++cell) {
      const double kind = cell < 12   ? pick({0, 0, 4})
                          : cell < 24 ? pick({-1, -1, 0, 1, 2})
                                      : pick({-1, -1, 3});
      map->cells.push_back(kind >= 0);
      map->cell_kinds.push_back(static_cast<std::uint16_t>(std::max(kind, 0.0)));
    }
    return map;
  }

  WorldDef any_world(std::uint64_t seed) {
    WorldDef def{.seed = seed,
                 .boundary = chance(0.15) ? Boundary::wrap : Boundary::walls,
                 .size = {side, side}};
    def.gravity = {0, -pick({0, 10, 10})};
    def.restitution = pick({0, 0.5, 1});
    def.friction = pick({0, 0.4, 0.8});
    def.rolling_resistance = pick({0, 0, 0.1});
    def.sleep = chance(0.2);
    def.tiles = chance(0.4) ? any_tiles() : nullptr;
    return def;
  }

  Shape any_solid(double size) {
    const double length = size * random_.between(0.6, 1.3);
    const double width = size * random_.between(0.2, 0.6);
    switch (random_.integer(0, 4)) {
      case 0:
        return Shape::circle(width);
      case 1:
        return Shape::box(length, width);
      case 2:
        return Shape::capsule(length, 0.6 * width);
      case 3:
        return Shape::box(length, width).rounded(size * pick({0.02, 0.2}));
      default:
        return Shape::polygon({{0, 0}, {length, 0}, {0.2 * length, 1.5 * width}})
            .rounded(0.15 * size);
    }
  }

  Shape any_compound() {
    std::vector<Part> parts;
    const int count = static_cast<int>(random_.integer(2, 4));
    for (int k = 0; k < count; ++k) {
      Part& part = parts.emplace_back(Part{any_solid(0.7)});
      part.position = any_vector(random_.between(0, 0.35));
      part.angle = random_.angle();
      part.sensor = k > 0 && chance(0.2);
      part.name = chance(0.3) ? "named" : "";
      if (chance(0.3)) {
        part.material = {pick({0.5, 3}), pick({0, 0.5, 1}), pick({0, 0.5})};
      }
    }
    return Shape::compound(parts);
  }

  BodyDef any_obstacle(BodyDef def) {
    def.type = BodyType::fixed;
    if (chance(0.6)) {
      const double sag = random_.between(-0.4, 0.4);
      def.shape = Shape::chain({{-1, 0}, {-0.3, sag}, {0.4, sag}, {1, 0}});
    }
    def.one_way = chance(0.4) ? Vec2{0, 1} : Vec2{0, 0};
    def.surface_velocity = {pick({0, 0, 2}), 0};
    return def;
  }

  BodyDef any_body(const Vec2& position, double speed) {
    BodyDef def{.shape = chance(0.35) ? any_compound() : any_solid(1), .position = position};
    def.angle = random_.angle();
    if (chance(0.2)) {
      return any_obstacle(def);
    }
    def.velocity = any_vector(speed);
    def.fixed_rotation = chance(0.15);
    def.spin = def.fixed_rotation ? 0 : random_.between(-speed, speed);
    def.material.density = pick({0.3, 1, 1, 5});
    def.split = {.separation = pick({0, 1}), .generations = 2};
    return def;
  }

  void join(BodyId body, std::optional<BodyId> other) {
    const BodyState state = world.state(body);
    const Vec2 anchor = state.position + any_vector(0.5);
    constexpr std::array types{JointType::hinge, JointType::slider, JointType::weld,
                               JointType::rope,  JointType::wheel,  JointType::target};
    JointDef def{.type = types[random_.integer(0, 5)], .a = body, .b = other};
    if (def.type == JointType::rope) {
      def.anchor_a = anchor;
      def.anchor_b = other ? world.state(*other).position : anchor + any_vector(1);
      def.length = (*def.anchor_b - anchor).norm() * pick({1, 1.5});
    } else {
      def.anchor = anchor;
    }
    def.axis = any_vector(1);
    const bool has_freedom = def.type == JointType::hinge || def.type == JointType::slider ||
                             def.type == JointType::wheel;
    if (def.type == JointType::target || (has_freedom && chance(0.5))) {
      def.stiffness = 30 * (def.type == JointType::hinge ? state.inertia : state.mass);
      def.damping = def.stiffness * pick({0, 0.1});
    }
    if (def.type == JointType::target) {
      def.b.reset();
      def.target = anchor + any_vector(1);
      def.max_force = state.mass * pick({5, 100});
    }
    if (has_freedom && chance(0.5)) {
      def.limits = {-0.5, 0.7};
    }
    if (has_freedom && chance(0.5)) {
      def.motor = def.type == JointType::slider ? Motor{1, 0, 3} : Motor{2, 3};
    }
    if (chance(0.3)) {
      def.break_force = state.mass * pick({20, 300});
    }
    def.collide = chance(0.3);
    world.add_joint(def);
  }

  void act_on(BodyId body) {
    const BodyState state = world.state(body);
    const Shape shape = world.shape(body);
    if (shape.kind() == ShapeKind::chain) {
      world.change(body, {.surface_velocity = Vec2{pick({-1, 0, 1}), 0}});
    } else if (chance(0.3)) {
      world.apply_impulse(body, any_vector(3 * state.mass), state.position + any_vector(0.3));
    } else if (shape.kind() == ShapeKind::compound && chance(0.4)) {
      world.split(body);
    } else if (chance(0.3)) {
      world.change(body,
                   {.type = state.type == BodyType::dynamic ? BodyType::fixed : BodyType::dynamic});
    } else if (chance(0.3)) {
      world.change(body, {.mass = pick({0.2, 1, 3}), .material = {.friction = pick({0, 0.5})}});
    } else if (chance(0.5)) {
      world.change(body, {.gravity_scale = pick({0, 1, 2}), .fixed_rotation = chance(0.5)});
    } else if (const std::vector<JointId> joints = world.joints(); !joints.empty()) {
      world.remove(joints.front());
    }
  }

  Random random_;

 public:
  World world;
};

}  // namespace invar2d::test
