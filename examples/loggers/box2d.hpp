// Logs Box2D 2.4 for `invar2d audit --float32`; a body's user data is its id. Write the header,
// then after step n `log_box2d(file, n, body)` for each body but the walls. At a split, log the
// parent with "remove", and each fragment with "spawn" and the parent's id, with the n of the next
// ordinary rows.
#pragma once

#include <box2d/b2_distance.h>
#include <box2d/box2d.h>

#include <cstdio>

inline const char* const box2d_header =
    "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

inline void log_box2d(std::FILE* file, int step, b2Body* body, const char* event = "",
                      const char* parent = "") {
  const b2Vec2 centre = body->GetLocalCenter(), p = body->GetWorldCenter();
  float radius = 0;
  for (b2Fixture* fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
    b2DistanceProxy hull;
    hull.Set(fixture->GetShape(), 0);
    for (int k = 0; k < hull.m_count; ++k) {
      radius = b2Max(radius, b2Distance(hull.m_vertices[k], centre) + hull.m_radius);
    }
  }
  // Box2D gives the inertia about the body's origin, not about its centre of mass.
  const float inertia = body->GetInertia() - body->GetMass() * centre.LengthSquared();
  std::fprintf(file, "%d,%zu,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%d,%d,%s,%s\n", step,
               body->GetUserData().pointer, body->GetMass(), p.x, p.y, body->GetLinearVelocity().x,
               body->GetLinearVelocity().y, inertia, body->GetAngularVelocity(), body->GetAngle(),
               radius, body->GetType() != b2_dynamicBody, !body->IsAwake(), event, parent);
}
