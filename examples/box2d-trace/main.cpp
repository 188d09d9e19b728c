// Logs a Box2D 2.4 world as a trace for `invar2d audit`.
//
//   box2d-trace [discs|boxes] > trace.csv

#include <box2d/box2d.h>

#include <cstdio>
#include <cstring>

#include "../loggers/box2d.hpp"

namespace {

void log_step(b2World& world, int step) {
  for (b2Body* body = world.GetBodyList(); body != nullptr; body = body->GetNext()) {
    log_box2d(stdout, step, body);
  }
}

/// Elastic, frictionless bodies in empty space, which fly together and bounce apart.
void add_bodies(b2World& world, bool boxes) {
  b2CircleShape disc;
  disc.m_radius = 0.5F;
  b2PolygonShape box;
  box.SetAsBox(0.5F, 0.4F);
  for (int k = 0; k < 25; ++k) {
    const int row = k / 5;
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.position.Set(static_cast<float>(k % 5 * 2 - 4), static_cast<float>(row * 2 - 4));
    def.linearVelocity =
        b2Vec2(static_cast<float>(k % 3), static_cast<float>(k % 4)) - def.position;
    def.angle = static_cast<float>(k);
    def.userData.pointer = static_cast<uintptr_t>(k);
    b2FixtureDef fixture;
    fixture.shape = boxes ? static_cast<b2Shape*>(&box) : &disc;
    fixture.density = 1;
    fixture.friction = 0;
    fixture.restitution = 1;
    fixture.restitutionThreshold = 0;
    world.CreateBody(&def)->CreateFixture(&fixture);
  }
}

}  // namespace

int main(int argc, char** argv) {
  b2World world(b2Vec2(0, 0));
  world.SetAllowSleeping(false);
  add_bodies(world, argc > 1 && std::strcmp(argv[1], "boxes") == 0);
  std::fputs(box2d_header, stdout);
  log_step(world, 0);
  for (int step = 1; step <= 300; ++step) {
    world.Step(1.0F / 60, 8, 3);
    log_step(world, step);
  }
}
