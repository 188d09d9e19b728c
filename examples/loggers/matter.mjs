// Logs Matter.js 0.20 for `invar2d audit`. Write `header`, then after step n `row(n, body)` for each
// body but the walls. At a split, write `row(n, parent, "remove")`, and for each fragment
// `row(n, fragment, "spawn", parent.id)`, with the n of the next ordinary rows.

export const header = "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

/** @type {(step: number, body: import("matter-js").Body, event?: string, parent?: unknown) => string} */
export const row = (step, body, event = "", parent = "") => {
  const { x, y } = body.position;
  const radius = Math.max(...body.vertices.map((corner) => Math.hypot(corner.x - x, corner.y - y)));
  // Matter.js gives velocities per 1/60 s, whatever the length of its step.
  const [vx, vy, spin] = [body.velocity.x, body.velocity.y, body.angularVelocity].map((v) => 60 * v);
  return `${[step, body.id, body.mass, x, y, vx, vy, body.inertia, spin, body.angle, radius,
    body.isStatic, body.isSleeping, event, parent]}\n`;
};
