import { Box, Circle, World } from "planck";
import { header, row } from "../../../examples/loggers/planck.mjs";

const GRAVITY = -10;

/** @type {(settings: import("./engine.js").Settings) => import("./engine.js").Engine} */
export const createEngine = ({ falls, damping = 0 }) => {
  const world = new World({ gravity: { x: 0, y: falls ? GRAVITY : 0 } });
  return {
    pixel: 0.02,
    gravity: GRAVITY,
    isFloat32: false,
    header,
    step: (dt) => world.step(dt),
    add(id, def) {
      const body = world.createBody({
        type: def.isWall ? "static" : "dynamic",
        position: { x: def.x, y: def.y },
        angle: def.angle,
        linearVelocity: { x: def.vx, y: def.vy },
        angularVelocity: def.spin,
        linearDamping: damping,
        angularDamping: damping,
        userData: id,
      });
      const fixture = body.createFixture({
        shape: def.radius ? new Circle(def.radius) : new Box(def.width / 2, def.height / 2),
        density: def.density,
        friction: def.friction,
        restitution: def.restitution,
      });
      return {
        motion() {
          const [p, v] = [body.getPosition(), body.getLinearVelocity()];
          return { x: p.x, y: p.y, vx: v.x, vy: v.y, spin: body.getAngularVelocity() };
        },
        gyrationRadius: () => Math.sqrt(body.getInertia() / body.getMass()),
        setPosition: (x, y) => body.setPosition({ x, y }),
        setVelocity: (x, y) => body.setLinearVelocity({ x, y }),
        stopColliding: () => fixture.setFilterMaskBits(0),
        remove: () => world.destroyBody(body),
        row: (step, event, parent) => row(step, body, event, parent),
      };
    },
  };
};
