#include <cmath>
#include <cstdint>
#include <map>

#include "../../../examples/loggers/chipmunk.h"
#include "engine.hpp"

namespace games {
namespace {

class ChipmunkEngine : public Engine {
 public:
  explicit ChipmunkEngine(const Settings& settings) {
    cpSpaceSetGravity(space_, cpv(0, settings.falls ? gravity : 0));
    cpSpaceSetDamping(space_, std::exp(-settings.damping));
    if (settings.sleeps) {
      cpSpaceSetSleepTimeThreshold(space_, 0.5);
      // The default comes from gravity, so a table seen from above would never sleep.
      cpSpaceSetIdleSpeedThreshold(space_, 2);
    }
  }

  ~ChipmunkEngine() override {
    cpSpaceFree(space_);
    for (const auto& [id, shape] : shapes_) {
      cpBodyFree(cpShapeGetBody(shape));
      cpShapeFree(shape);
    }
  }

  EngineTraits traits() const override {
    return {.pixel = 1, .gravity = gravity, .is_float32 = false, .header = chipmunk_header};
  }

  void add(int id, const BodyDef& def) override {
    cpBody* added = cpSpaceAddBody(space_, def.is_wall ? cpBodyNewStatic() : cpBodyNew(0, 0));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the user data is only ever a number
    cpBodySetUserData(added, reinterpret_cast<void*>(static_cast<std::uintptr_t>(id)));
    cpBodySetPosition(added, cpv(def.motion.x, def.motion.y));
    cpBodySetAngle(added, def.angle);
    cpBodySetVelocity(added, cpv(def.motion.vx, def.motion.vy));
    cpBodySetAngularVelocity(added, def.motion.spin);
    cpShape* shape = def.radius > 0 ? cpCircleShapeNew(added, def.radius, cpvzero)
                                    : cpBoxShapeNew(added, def.width, def.height, 0);
    shapes_[id] = cpSpaceAddShape(space_, shape);
    cpShapeSetDensity(shape, def.material.density);
    cpShapeSetFriction(shape, def.material.friction);
    cpShapeSetElasticity(shape, def.material.restitution);
  }

  Motion motion(int id) const override {
    const cpVect p = cpBodyGetPosition(body(id)), v = cpBodyGetVelocity(body(id));
    return {p.x, p.y, v.x, v.y, cpBodyGetAngularVelocity(body(id))};
  }

  void set_position(int id, double x, double y) override { cpBodySetPosition(body(id), cpv(x, y)); }

  void set_velocity(int id, double vx, double vy) override {
    cpBodySetVelocity(body(id), cpv(vx, vy));
  }

  void stop_colliding(int id) override { cpShapeSetFilter(shapes_.at(id), CP_SHAPE_FILTER_NONE); }

  void remove(int id) override {
    cpBody* removed = body(id);
    cpShape* shape = shapes_.extract(id).mapped();
    cpSpaceRemoveShape(space_, shape);
    cpSpaceRemoveBody(space_, removed);
    cpShapeFree(shape);
    cpBodyFree(removed);
  }

  void log(std::FILE* trace, int step, int id, const char* event,
           const char* parent) const override {
    log_chipmunk(trace, step, body(id), event, parent);
  }

  void step(double dt) override { cpSpaceStep(space_, dt); }

 private:
  cpBody* body(int id) const { return cpShapeGetBody(shapes_.at(id)); }

  static constexpr double gravity = -500;
  cpSpace* space_ = cpSpaceNew();
  std::map<int, cpShape*> shapes_;
};

}  // namespace

std::unique_ptr<Engine> make_chipmunk(const Settings& settings) {
  return std::make_unique<ChipmunkEngine>(settings);
}

}  // namespace games
