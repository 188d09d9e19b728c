// Chipmunk, once with each of its broad phases.

#include <chipmunk/chipmunk.h>

#include <cmath>

#include "engine.hpp"

// Another build of the library can be timed under a name of its own.
#ifndef CHIPMUNK_NAME
#define CHIPMUNK_NAME "chipmunk"
#endif

namespace invar2d::benchmarks {
namespace {

cpVect to_chipmunk(const Vec2& v) { return {v.x(), v.y()}; }

class ChipmunkEngine final : public Engine {
 public:
  ChipmunkEngine(const Scene& scene, bool hashed) {
    cpSpaceSetGravity(space_.get(), {0, -scene.gravity});
    // Box2D's. The default of 0.1 is meant for pixels.
    cpSpaceSetCollisionSlop(space_.get(), 0.005);
    if (hashed) {
      const double cell_size = scene.gravity == 0 ? 2.5 : 1.5;
      cpSpaceUseSpatialHash(space_.get(), cell_size, static_cast<int>(4 * scene.bodies.size()));
    }
    for (const Body& wall : wall_bodies(scene)) {
      add(scene, wall, cpBodyNewStatic());
    }
    walls_ = bodies_.size();
    for (const Body& body : scene.bodies) {
      add(scene, body, cpBodyNew(body.shape.area(), body.shape.second_moment()));
    }
  }

  void step() override { cpSpaceStep(space_.get(), time_step); }

  [[nodiscard]] std::vector<Motion> motions() const override {
    std::vector<Motion> all;
    for (std::size_t k = walls_; k < bodies_.size(); ++k) {
      const cpBody* body = bodies_[k].get();
      const cpVect position = cpBodyGetPosition(body);
      const cpVect velocity = cpBodyGetVelocity(body);
      all.push_back(
          {{position.x, position.y}, {velocity.x, velocity.y}, cpBodyGetAngularVelocity(body)});
    }
    return all;
  }

 private:
  template <class Object>
  using Owned = std::unique_ptr<Object, void (*)(Object*)>;

  void add(const Scene& scene, const Body& body, cpBody* made) {
    bodies_.emplace_back(made, cpBodyFree);
    cpBodySetPosition(made, to_chipmunk(body.motion.position));
    cpBodySetAngle(made, body.motion.angle);
    cpBodySetVelocity(made, to_chipmunk(body.motion.velocity));
    cpBodySetAngularVelocity(made, body.motion.spin);
    cpSpaceAddBody(space_.get(), made);

    std::vector<cpVect> points;
    for (const Vec2& vertex : body.shape.vertices()) {
      points.push_back(to_chipmunk(vertex));
    }
    cpShape* shape =
        points.empty() ? cpCircleShapeNew(made, body.shape.radius(), cpvzero)
                       : cpPolyShapeNewRaw(made, static_cast<int>(points.size()), points.data(), 0);
    shapes_.emplace_back(shape, cpShapeFree);
    // A pair's values are the products of its shapes'.
    cpShapeSetElasticity(shape, std::sqrt(scene.restitution));
    cpShapeSetFriction(shape, std::sqrt(scene.friction));
    cpSpaceAddShape(space_.get(), shape);
  }

  std::vector<Owned<cpBody>> bodies_;
  std::vector<Owned<cpShape>> shapes_;
  Owned<cpSpace> space_{cpSpaceNew(), cpSpaceFree};  // freed first, as it visits its bodies
  std::size_t walls_ = 0;
};

bool add_chipmunk(const std::string& name, bool hashed) {
  return add_peer(
      {name, [=](const Scene& scene) { return std::make_unique<ChipmunkEngine>(scene, hashed); }});
}

[[maybe_unused]] const bool chipmunk_added =
    add_chipmunk(CHIPMUNK_NAME ":tree", false) && add_chipmunk(CHIPMUNK_NAME ":hash", true);

}  // namespace
}  // namespace invar2d::benchmarks
