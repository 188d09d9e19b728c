// Logs Rapier 2D 0.21 for `invar2d audit --float32`; a body's `userData` is its id. Write `header`,
// then after step n `row(n, body)` for each body but the walls. At a split, write
// `row(n, parent, "remove")`, and for each fragment `row(n, fragment, "spawn", parent.userData)`,
// with the n of the next ordinary rows.

/** @import { RigidBody } from "@dimforge/rapier2d-compat" */

export const header =
  "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

/** @type {(step: number, body: RigidBody, event?: string, parent?: unknown) => string} */
export const row = (step, body, event = "", parent = "") => {
  const [centre, p, v] = [body.localCom(), body.worldCom(), body.linvel()];
  let radius = 0; // an upper bound, where a collider is off the centre of mass
  for (let k = 0; k < body.numColliders(); ++k) {
    const collider = /** @type {any} */ (body.collider(k)); // a ball, capsule, cuboid or polygon
    const [shape, at] = [collider.shape, collider.translationWrtParent()];
    const half = shape.halfExtents ?? { x: 0, y: shape.halfHeight ?? 0 };
    const xy = shape.vertices ?? [half.x, half.y];
    for (let i = 0; i < xy.length; i += 2) {
      const reach = Math.hypot(xy[i], xy[i + 1]) + (shape.radius ?? shape.borderRadius ?? 0);
      radius = Math.max(radius, Math.hypot(at.x - centre.x, at.y - centre.y) + reach);
    }
  }
  return [step, body.userData, body.mass(), p.x, p.y, v.x, v.y, body.principalInertia(),
    body.angvel(), body.rotation(), radius, !body.isDynamic(), body.isSleeping(), event, parent,
  ].join() + "\n";
};
