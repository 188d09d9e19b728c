// Box2D 3, with the four substeps that its manual recommends.

#include <box2d/box2d.h>

#include <algorithm>

#include "engine.hpp"

namespace invar2d::benchmarks {
namespace {

float single(double value) { return static_cast<float>(value); }
b2Vec2 to_box2d(const Vec2& v) { return {single(v.x()), single(v.y())}; }

b2WorldId make_world(const Scene& scene, int threads) {
  b2WorldDef def = b2DefaultWorldDef();
  def.gravity = to_box2d({0, -scene.gravity});
  def.enableSleep = false;
  def.workerCount = threads;
  if (!scene.crowded) {
    def.restitutionThreshold = 0;
    def.enableContinuous = false;
  }
  return b2CreateWorld(&def);
}

void add_shape(b2BodyId body, const b2ShapeDef& def, const Shape& shape, const Vec2& centre) {
  std::vector<b2Vec2> points;
  for (const Vec2& vertex : shape.vertices()) {
    points.push_back(to_box2d(centre + vertex));
  }
  const auto count = static_cast<int>(points.size());
  if (shape.is_circle()) {
    const b2Circle circle{to_box2d(centre), single(shape.radius())};
    b2CreateCircleShape(body, &def, &circle);
  } else if (shape.kind() == ShapeKind::capsule) {
    const b2Capsule capsule{points[0], points[1], single(shape.rounding())};
    b2CreateCapsuleShape(body, &def, &capsule);
  } else if (shape.kind() == ShapeKind::polygon) {
    const b2Hull hull = b2ComputeHull(points.data(), count);
    const b2Polygon polygon = b2MakePolygon(&hull, single(shape.rounding()));
    b2CreatePolygonShape(body, &def, &polygon);
  } else if (shape.is_loop()) {
    std::reverse(points.begin(), points.end());  // its chains are solid on their right alone
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points.data();
    chain.count = count;
    chain.materials = &def.material;
    chain.materialCount = 1;
    chain.isLoop = true;
    b2CreateChain(body, &chain);
  } else {
    const b2Segment segment{points[0], points[1]};
    b2CreateSegmentShape(body, &def, &segment);
  }
}

class Box2d3Engine final : public ScriptedEngine {
 public:
  Box2d3Engine(const Scene& scene, int threads)
      : ScriptedEngine(scene), world_(make_world(scene, threads)) {
    const b2BodyDef fixed = b2DefaultBodyDef();
    ground_ = b2CreateBody(world_, &fixed);
    for (const Body& wall : wall_bodies(scene)) {
      add_shape(ground_, surface_of(wall), wall.shape, wall.motion.position);
    }
    admit();
  }
  Box2d3Engine(const Box2d3Engine&) = delete;
  Box2d3Engine& operator=(const Box2d3Engine&) = delete;
  ~Box2d3Engine() override { b2DestroyWorld(world_); }

 private:
  [[nodiscard]] b2ShapeDef surface_of(const Body& body) const {
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = single(body.material.density.value_or(1));
    def.material.friction = single(body.material.friction.value_or(scene().friction));
    def.material.restitution = single(body.material.restitution.value_or(scene().restitution));
    def.filter.groupIndex = -body.family;
    return def;
  }

  void advance() override { b2World_Step(world_, single(time_step), 4); }

  void add(const Body& body) override {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = body.type == BodyType::dynamic ? b2_dynamicBody
               : body.type == BodyType::fixed ? b2_staticBody
                                              : b2_kinematicBody;
    def.position = to_box2d(body.motion.position);
    def.rotation = b2MakeRot(single(body.motion.angle));
    def.linearVelocity = to_box2d(body.motion.velocity);
    def.angularVelocity = single(body.motion.spin);
    ids_.push_back(b2CreateBody(world_, &def));
    if (body.shape.parts().empty()) {
      add_shape(ids_.back(), surface_of(body), body.shape, {0, 0});
    }
    for (const Part& part : body.shape.parts()) {
      add_shape(ids_.back(), surface_of(body), part.shape, part.position.value_or(Vec2(0, 0)));
    }
  }

  /// Its angles are those of its B relative to its A.
  void add(const Hinge& hinge) override {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = hinge.b ? ids_[*hinge.b] : ground_;
    def.base.bodyIdB = ids_[hinge.a];
    const auto frame_on = [&](b2BodyId body) {
      return b2InvMulTransforms(b2Body_GetTransform(body),
                                {to_box2d(hinge.anchor), b2Rot_identity});
    };
    def.base.localFrameA = frame_on(def.base.bodyIdA);
    def.base.localFrameB = frame_on(def.base.bodyIdB);
    if (hinge.limits) {
      def.enableLimit = true;
      def.lowerAngle = single(hinge.limits->low);
      def.upperAngle = single(hinge.limits->high);
    }
    if (hinge.motor) {
      def.enableMotor = true;
      def.motorSpeed = single(hinge.motor->speed);
      def.maxMotorTorque = single(hinge.motor->max_torque);
    }
    b2CreateRevoluteJoint(world_, &def);
  }

  void remove(std::size_t body) override { b2DestroyBody(ids_[body]); }

  void set_velocity(std::size_t body, const Vec2& velocity) override {
    b2Body_SetLinearVelocity(ids_[body], to_box2d(velocity));
  }

  [[nodiscard]] Motion motion_of(std::size_t body) const override {
    const b2Transform pose = b2Body_GetTransform(ids_[body]);
    const b2Vec2 velocity = b2Body_GetLinearVelocity(ids_[body]);
    return {{pose.p.x, pose.p.y},
            {velocity.x, velocity.y},
            b2Body_GetAngularVelocity(ids_[body]),
            std::atan2(double{pose.q.s}, double{pose.q.c})};
  }

  b2WorldId world_;
  b2BodyId ground_{};
  std::vector<b2BodyId> ids_;
};

[[maybe_unused]] const bool box2d3_added = [] {
  const auto on_threads = [](int threads) {
    return [=](const Scene& scene) { return std::make_unique<Box2d3Engine>(scene, threads); };
  };
  for (const Workload& workload : workloads()) {
    const bool crowd = workload.kind == Workload::Kind::crowd;
    if (workload.for_peers || crowd) {
      add_benchmark(workload, {"box2d_3", on_threads(1)});
    }
    if (crowd && compares_threads(workload)) {
      add_benchmark(workload, {"box2d_3:1_thread", on_threads(1), true, false});
      add_benchmark(workload, {"box2d_3:2_threads", on_threads(2), true, false});
    }
  }
  return true;
}();

}  // namespace
}  // namespace invar2d::benchmarks
