// Box2D 2.4, with the iterations that its manual recommends.

#include <box2d/box2d.h>

#include "engine.hpp"

namespace invar2d::benchmarks {
namespace {

b2Vec2 to_box2d(const Vec2& v) { return {static_cast<float>(v.x()), static_cast<float>(v.y())}; }

/// Box2D 2.4 wraps a polygon in a skin, and two rest with their skins overlapping by its slop. So
/// each edge is moved in by what is left of one skin.
std::vector<b2Vec2> inset_outline(const Shape& shape) {
  constexpr double inset = b2_polygonRadius - 0.5 * b2_linearSlop;
  const std::vector<Vec2> corners = shape.vertices();
  const auto inward = [&](std::size_t edge) {
    const Vec2 along = (corners[(edge + 1) % corners.size()] - corners[edge]).normalized();
    return Vec2(-along.y(), along.x());
  };
  std::vector<b2Vec2> points;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Vec2 before = inward((k + corners.size() - 1) % corners.size());
    const Vec2 after = inward(k);
    points.push_back(to_box2d(corners[k] + inset * (before + after) / (1 + before.dot(after))));
  }
  return points;
}

class Box2dEngine final : public Engine {
 public:
  explicit Box2dEngine(const Scene& scene) : world_(to_box2d({0, -scene.gravity})) {
    world_.SetAllowSleeping(false);
    world_.SetContinuousPhysics(false);
    for (const Body& wall : wall_bodies(scene)) {
      add(scene, wall, b2_staticBody);
    }
    for (const Body& body : scene.bodies) {
      bodies_.push_back(add(scene, body, b2_dynamicBody));
    }
  }

  void step() override { world_.Step(static_cast<float>(time_step), 8, 3); }

  [[nodiscard]] std::vector<Motion> motions() const override {
    std::vector<Motion> all;
    for (const b2Body* body : bodies_) {
      const b2Vec2 position = body->GetWorldCenter();
      const b2Vec2 velocity = body->GetLinearVelocity();
      all.push_back(
          {{position.x, position.y}, {velocity.x, velocity.y}, body->GetAngularVelocity()});
    }
    return all;
  }

 private:
  b2Body* add(const Scene& scene, const Body& body, b2BodyType type) {
    b2BodyDef def;
    def.type = type;
    def.position = to_box2d(body.motion.position);
    def.angle = static_cast<float>(body.motion.angle);
    def.linearVelocity = to_box2d(body.motion.velocity);
    def.angularVelocity = static_cast<float>(body.motion.spin);

    b2CircleShape circle;
    b2PolygonShape polygon;
    b2FixtureDef fixture;
    if (body.shape.is_circle()) {
      circle.m_radius = static_cast<float>(body.shape.radius());
      fixture.shape = &circle;
    } else {
      const std::vector<b2Vec2> points = inset_outline(body.shape);
      polygon.Set(points.data(), static_cast<int32>(points.size()));
      fixture.shape = &polygon;
    }
    fixture.density = 1;
    fixture.friction = static_cast<float>(scene.friction);
    fixture.restitution = static_cast<float>(scene.restitution);
    fixture.restitutionThreshold = 0;

    b2Body* made = world_.CreateBody(&def);
    made->CreateFixture(&fixture);
    const b2MassData mass{static_cast<float>(body.shape.area()),
                          {0, 0},
                          static_cast<float>(body.shape.second_moment())};
    made->SetMassData(&mass);
    return made;
  }

  b2World world_;
  std::vector<b2Body*> bodies_;
};

[[maybe_unused]] const bool box2d_added = add_peer(
    {"box2d_2.4", [](const Scene& scene) { return std::make_unique<Box2dEngine>(scene); }});

}  // namespace
}  // namespace invar2d::benchmarks
