import Matter from "matter-js";
import { header, row } from "../../../examples/loggers/matter.mjs";

const { Bodies, Body, Composite, Engine } = Matter;
const TICKS_PER_SECOND = 60;
const SIDES = 24;

/** @typedef {Matter.IChamferableBodyDefinition} Options */
/** @type {Record<string, (radius: number, options: Options) => Matter.Body>} */
const DISCS = {
  // The smaller it is, the fewer sides it has.
  circle: (radius, options) => Bodies.circle(0, 0, radius, options),
  // Its corners are rounded to three decimals.
  polygon: (radius, options) => Bodies.polygon(0, 0, SIDES, radius, options),
  // Only these are similar at every size, so that mass goes with the square of the radius.
  exact: (radius, options) => {
    const angles = Array.from({ length: SIDES }, (_, k) => (2 * Math.PI * k) / SIDES);
    const vertices = angles.map((a) => ({ x: radius * Math.cos(a), y: radius * Math.sin(a) }));
    return Body.create({ ...options, vertices });
  },
};

/** @type {(settings: import("./engine.js").Settings) => import("./engine.js").Engine} */
export const createEngine = ({ falls, damping = 0, sleeps = false, discs = "circle" }) => {
  const engine = Engine.create({ enableSleeping: sleeps });
  engine.gravity.y = falls ? 1 : 0;
  return {
    pixel: 1,
    gravity: engine.gravity.scale * 1e6, // from pixels per square millisecond
    isFloat32: false,
    header,
    step: (dt) => Engine.update(engine, 1000 * dt),
    add(id, def) {
      const options = {
        id,
        density: 0.001 * def.density,
        friction: def.friction,
        restitution: def.restitution,
        frictionAir: damping / TICKS_PER_SECOND,
        isStatic: def.isWall,
      };
      const body = def.radius
        ? DISCS[discs](def.radius, options)
        : Bodies.rectangle(0, 0, def.width, def.height, options);
      /** @type {import("./engine.js").Body} */
      const handle = {
        motion: () => ({
          x: body.position.x,
          y: body.position.y,
          vx: body.velocity.x * TICKS_PER_SECOND,
          vy: body.velocity.y * TICKS_PER_SECOND,
          spin: body.angularVelocity * TICKS_PER_SECOND,
        }),
        gyrationRadius: () => Math.sqrt(body.inertia / body.mass),
        setPosition: (x, y) => Body.setPosition(body, { x, y }),
        setVelocity: (vx, vy) =>
          Body.setVelocity(body, { x: vx / TICKS_PER_SECOND, y: vy / TICKS_PER_SECOND }),
        stopColliding: () => (body.collisionFilter.mask = 0),
        remove: () => Composite.remove(engine.world, body),
        row: (step, event, parent) => row(step, body, event, parent),
      };
      handle.setPosition(def.x, def.y);
      handle.setVelocity(def.vx, def.vy);
      Body.setAngle(body, def.angle);
      Body.setAngularVelocity(body, def.spin / TICKS_PER_SECOND);
      Composite.add(engine.world, body);
      return handle;
    },
  };
};
