import RAPIER from "@dimforge/rapier2d-compat";
import { header, row } from "../../../examples/loggers/rapier.mjs";

const { ColliderDesc, RigidBodyDesc, World } = RAPIER;
const GRAVITY = -9.81;

await RAPIER.init();

/** @type {(settings: import("./engine.js").Settings) => import("./engine.js").Engine} */
export const createEngine = ({ falls, damping = 0 }) => {
  const world = new World({ x: 0, y: falls ? GRAVITY : 0 });
  return {
    pixel: 0.02,
    gravity: GRAVITY,
    isFloat32: true,
    header,
    step(dt) {
      world.timestep = dt;
      world.step();
    },
    add(id, def) {
      const body = world.createRigidBody(
        (def.isWall ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic())
          .setTranslation(def.x, def.y)
          .setRotation(def.angle)
          .setLinvel(def.vx, def.vy)
          .setAngvel(def.spin)
          .setLinearDamping(damping)
          .setAngularDamping(damping)
          .setUserData(id),
      );
      const shape = def.radius
        ? ColliderDesc.ball(def.radius)
        : ColliderDesc.cuboid(def.width / 2, def.height / 2);
      const collider = world.createCollider(
        shape.setDensity(def.density).setFriction(def.friction).setRestitution(def.restitution),
        body,
      );
      return {
        motion() {
          const [p, v] = [body.translation(), body.linvel()];
          return { x: p.x, y: p.y, vx: v.x, vy: v.y, spin: body.angvel() };
        },
        gyrationRadius: () => Math.sqrt(body.principalInertia() / body.mass()),
        setPosition: (x, y) => body.setTranslation({ x, y }, true),
        setVelocity: (x, y) => body.setLinvel({ x, y }, true),
        stopColliding: () => collider.setCollisionGroups(0),
        remove: () => world.removeRigidBody(body),
        row: (step, event, parent) => row(step, body, event, parent),
      };
    },
  };
};
