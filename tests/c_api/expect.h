#pragma once

#include <invar2d/invar2d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect(int holds, const char* text, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: expected %s; the last error was: %s\n", line, text,
            invar2d_last_error());
    exit(1);
  }
}
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == INVAR2D_OK)
#define NEAR(value, wanted) EXPECT(fabs((value) - (wanted)) < 1e-12)
#define REFUSED(call, cause) \
  EXPECT((call) == INVAR2D_REFUSED && strstr(invar2d_last_error(), cause) != NULL)

static inline invar2d_world_def world_def(void) {
  invar2d_world_def def;
  OK(invar2d_init_world_def(&def, sizeof def));
  return def;
}

static inline invar2d_body_def body_def(void) {
  invar2d_body_def def;
  OK(invar2d_init_body_def(&def, sizeof def));
  return def;
}

static inline invar2d_body add_disc(invar2d_world* world, double x, double speed) {
  invar2d_body_def def = body_def();
  invar2d_body body = 0;
  def.position.x = x;
  def.velocity.x = speed;
  def.mass = 2;
  OK(invar2d_spawn(world, &def, &body));
  return body;
}

static inline uint64_t hash_after(invar2d_world* world, int steps) {
  uint64_t hash = 0;
  for (int k = 0; k < steps; ++k) {
    OK(invar2d_step(world));
  }
  OK(invar2d_hash(world, &hash));
  return hash;
}
