// Logs planck.js 1.4 for `invar2d audit`; a body's user data is its id. Write `header`, then after
// step n `row(n, body)` for each body but the walls. At a split, write `row(n, parent, "remove")`,
// and for each fragment `row(n, fragment, "spawn", id)`, with the parent's id and the n of the next
// ordinary rows.

/** @import { Body } from "planck" */

export const header =
  "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

/** @type {(step: number, body: Body, event?: string, parent?: unknown) => string} */
export const row = (step, body, event = "", parent = "") => {
  const [centre, p, v] = [body.getLocalCenter(), body.getWorldCenter(), body.getLinearVelocity()];
  let radius = 0;
  for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) {
    const shape = /** @type {any} */ (fixture.getShape()); // a polygon, a circle or an edge
    const points = shape.m_p ? [shape.m_p] : shape.m_vertices ?? [shape.m_vertex1, shape.m_vertex2];
    for (const { x, y } of points) {
      radius = Math.max(radius, Math.hypot(x - centre.x, y - centre.y) + shape.getRadius());
    }
  }
  // planck.js gives the inertia about the body's origin, not about its centre of mass.
  const inertia = body.getInertia() - body.getMass() * (centre.x ** 2 + centre.y ** 2);
  return [step, body.getUserData(), body.getMass(), p.x, p.y, v.x, v.y, inertia,
    body.getAngularVelocity(), body.getAngle(), radius, !body.isDynamic(), !body.isAwake(),
    event, parent].join() + "\n";
};
