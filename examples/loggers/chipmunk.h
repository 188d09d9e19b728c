// Logs Chipmunk 7 for `invar2d audit`, from C or C++; a body's user data is its id, as a number.
// Write the header, then after step n `log_chipmunk(file, n, body, "", "")` for each body but the
// walls. At a split, log the parent with "remove", and each fragment with "spawn" and the parent's
// id, with the n of the next ordinary rows.
#pragma once

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>  // No public function gives a shape's type.
#include <stdio.h>

static const char* const chipmunk_header =
    "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

static inline void log_chipmunk(FILE* file, int step, const cpBody* body, const char* event,
                                const char* parent) {
  double radius = 0;
  for (const cpShape* s = body->shapeList; s; s = s->next) {
    if (s->klass->type == CP_CIRCLE_SHAPE) {
      radius =
          fmax(radius, cpvdist(cpCircleShapeGetOffset(s), body->cog) + cpCircleShapeGetRadius(s));
    } else if (s->klass->type == CP_SEGMENT_SHAPE) {
      const double a = cpvdist(cpSegmentShapeGetA(s), body->cog),
                   b = cpvdist(cpSegmentShapeGetB(s), body->cog);
      radius = fmax(radius, fmax(a, b) + cpSegmentShapeGetRadius(s));
    } else {
      for (int k = 0; k < cpPolyShapeGetCount(s); ++k) {
        radius =
            fmax(radius, cpvdist(cpPolyShapeGetVert(s, k), body->cog) + cpPolyShapeGetRadius(s));
      }
    }
  }
  // `p` is the centre of mass, whereas cpBodyGetPosition gives the body's origin.
  fprintf(file, "%d,%zu,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%d,%d,%s,%s\n", step,
          (size_t)body->userData, body->m, body->p.x, body->p.y, body->v.x, body->v.y, body->i,
          body->w, body->a, radius, body->m == INFINITY, cpBodyIsSleeping(body), event, parent);
}
