// Logs Matter.js 0.20 for `invar2d audit`. Write `header`, then after step n `row(n, body)` for
// each body but the walls. At a split, write `row(n, parent, "remove")`, and for each fragment
// `row(n, fragment, "spawn", parent.id)`, with the n of the next ordinary rows.

/** @import { Body } from "matter-js" */

export const header =
  "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

/** @type {(step: number, body: Body, event?: string, parent?: unknown) => string} */
export const row = (step, body, event = "", parent = "") => {
  const { position: p, velocity: v } = body;
  const radius = Math.max(...body.vertices.map(({ x, y }) => Math.hypot(x - p.x, y - p.y)));
  // Matter.js gives velocities per 1/60 s, whatever the length of its step.
  return [step, body.id, body.mass, p.x, p.y, 60 * v.x, 60 * v.y, body.inertia,
    60 * body.angularVelocity, body.angle, radius, body.isStatic, body.isSleeping, event, parent,
  ].join() + "\n";
};
