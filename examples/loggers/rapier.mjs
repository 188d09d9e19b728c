// Logs Rapier 2D 0.21 for `invar2d audit --float32`; a body's `userData` is its id. Write `header`,
// then after step n `row(n, body)` for each body but the walls. At a split, write
// `row(n, parent, "remove")`, and for each fragment `row(n, fragment, "spawn", parent.userData)`,
// with the n of the next ordinary rows.

export const header = "step,id,mass,x,y,vx,vy,inertia,spin,angle,radius,static,sleeping,event,parent\n";

/** @type {(step: number, body: import("@dimforge/rapier2d-compat").RigidBody, event?: string, parent?: unknown) => string} */
export const row = (step, body, event = "", parent = "") => {
  const [centre, p, v] = [body.localCom(), body.worldCom(), body.linvel()];
  let radius = 0;
  for (let k = 0; k < body.numColliders(); ++k) {
    // Balls, capsules, cuboids and polygons. For one off the centre of mass, this is an upper bound.
    const [shape, at] = /** @type {any[]} */ ([body.collider(k).shape, body.collider(k).translationWrtParent()]);
    const xy = shape.vertices ?? [shape.halfExtents?.x ?? 0, shape.halfExtents?.y ?? shape.halfHeight ?? 0];
    for (let i = 0; i < xy.length; i += 2) {
      const reach = Math.hypot(xy[i], xy[i + 1]) + (shape.radius ?? shape.borderRadius ?? 0);
      radius = Math.max(radius, Math.hypot(at.x - centre.x, at.y - centre.y) + reach);
    }
  }
  return `${[step, body.userData, body.mass(), p.x, p.y, v.x, v.y, body.principalInertia(),
    body.angvel(), body.rotation(), radius, !body.isDynamic(), body.isSleeping(), event, parent]}\n`;
};
