#include <map>

#include "../../../examples/loggers/box2d.hpp"
#include "engine.hpp"

namespace games {
namespace {

class Box2dEngine : public Engine {
 public:
  explicit Box2dEngine(const Settings& settings)
      : world_(b2Vec2(0, settings.falls ? gravity : 0)), damping_(settings.damping) {}

  EngineTraits traits() const override {
    return {.pixel = 0.02, .gravity = gravity, .is_float32 = true, .header = box2d_header};
  }

  void add(int id, const BodyDef& def) override {
    b2BodyDef body;
    body.type = def.is_wall ? b2_staticBody : b2_dynamicBody;
    body.position.Set(def.motion.x, def.motion.y);
    body.angle = def.angle;
    body.linearVelocity.Set(def.motion.vx, def.motion.vy);
    body.angularVelocity = def.motion.spin;
    body.linearDamping = body.angularDamping = damping_;
    body.userData.pointer = id;
    b2CircleShape disc;
    disc.m_radius = def.radius;
    b2PolygonShape box;
    box.SetAsBox(def.width / 2, def.height / 2);
    b2FixtureDef fixture;
    fixture.shape = def.radius > 0 ? static_cast<b2Shape*>(&disc) : &box;
    fixture.density = def.material.density;
    fixture.friction = def.material.friction;
    fixture.restitution = def.material.restitution;
    bodies_[id] = world_.CreateBody(&body);
    bodies_[id]->CreateFixture(&fixture);
  }

  Motion motion(int id) const override {
    const b2Body* body = bodies_.at(id);
    const b2Vec2 p = body->GetPosition(), v = body->GetLinearVelocity();
    return {p.x, p.y, v.x, v.y, body->GetAngularVelocity()};
  }

  void set_position(int id, double x, double y) override {
    bodies_.at(id)->SetTransform(b2Vec2(x, y), bodies_.at(id)->GetAngle());
  }

  void set_velocity(int id, double vx, double vy) override {
    bodies_.at(id)->SetLinearVelocity(b2Vec2(vx, vy));
  }

  void stop_colliding(int id) override {
    b2Filter nothing;
    nothing.maskBits = 0;
    bodies_.at(id)->GetFixtureList()->SetFilterData(nothing);
  }

  void remove(int id) override { world_.DestroyBody(bodies_.extract(id).mapped()); }

  void log(std::FILE* trace, int step, int id, const char* event,
           const char* parent) const override {
    log_box2d(trace, step, bodies_.at(id), event, parent);
  }

  // Box2D has no default counts of iterations; these are the ones that planck.js has.
  void step(double dt) override { world_.Step(dt, 8, 3); }

 private:
  static constexpr float gravity = -10;
  b2World world_;
  double damping_;
  std::map<int, b2Body*> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_box2d(const Settings& settings) {
  return std::make_unique<Box2dEngine>(settings);
}

}  // namespace games
