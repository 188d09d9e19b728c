// A break of 16 balls, which lose speed to the cloth and the cushions until they sleep.

import { DT } from "./world.js";

/** @import { Game, Setup } from "./game.js" */

const WIDTH = 800;
const HEIGHT = 400;
const RADIUS = 12;
const BALL = { radius: RADIUS, density: 1, friction: 0.05, restitution: 0.92 };
const CUSHION = { density: 1, friction: 0.2, restitution: 0.75 };

/** @implements {Game} */
export class Pool {
  world;
  #random;
  #fault;
  /** The ball that cushions no longer stop, and the last step in which it was clear of them. */
  #ghost = { id: 0, clearAt: 0 };

  /** @param {Setup} setup */
  constructor({ createWorld, random, fault }) {
    this.world = createWorld({ width: WIDTH, height: HEIGHT, damping: 0.7, sleeps: true });
    this.#random = random;
    this.#fault = fault;
    const pitch = 2 * RADIUS + 0.5;
    for (let row = 0; row < 5; ++row) {
      for (let k = 0; k <= row; ++k) {
        const x = 560 + (row * pitch * Math.sqrt(3)) / 2 + random.between(-0.1, 0.1);
        const y = HEIGHT / 2 + (k - row / 2) * pitch + random.between(-0.1, 0.1);
        this.world.add({ ...BALL, x, y });
      }
    }
    const aside = random.between(-60, 60);
    const aim = Math.atan2(random.between(-6, 6) - aside, 360);
    const speed = random.between(1000, 1400);
    const [vx, vy] = [speed * Math.cos(aim), speed * Math.sin(aim)];
    this.world.add({ ...BALL, x: 200, y: HEIGHT / 2 + aside, vx, vy });
    this.world.addWalls(CUSHION);
  }

  update() {
    this.world.runPhysics();
    if (this.#fault.isDue("doubled-speed", this.world.step, 60)) {
      this.#doubleSpeed();
    }
    if (this.#fault.isDue("through-cushion", this.world.step, 0)) {
      this.#passCushion();
    }
  }

  #doubleSpeed() {
    const { world } = this;
    const rolling = world.ids.filter((id) => {
      const { vx, vy } = world.motion(id);
      return Math.hypot(vx, vy) > 20;
    });
    if (rolling.length > 0) {
      const id = this.#random.pick(rolling);
      const { vx, vy } = world.motion(id);
      world.setVelocity(id, 2 * vx, 2 * vy);
      this.#fault.expect([id], world.step);
    }
  }

  #passCushion() {
    const { world } = this;
    /** @type {(id: number, seconds: number) => number} */
    const beyondIn = (id, seconds) => {
      const { x, y, vx, vy } = world.motion(id);
      return world.beyondEdge(x + vx * seconds, y + vy * seconds);
    };
    const ghost = this.#ghost;
    if (!ghost.id) {
      // It is about to touch, and fast enough to get all the way out.
      const leaves = (/** @type {number} */ id) =>
        beyondIn(id, 0) < -RADIUS && beyondIn(id, 2 * DT) > -RADIUS && beyondIn(id, 0.8) > RADIUS;
      ghost.id = world.ids.find(leaves) ?? 0;
      if (!ghost.id) {
        return;
      }
      world.stopColliding(ghost.id);
    }
    if (beyondIn(ghost.id, 0) < -RADIUS) {
      ghost.clearAt = world.step;
    } else if (beyondIn(ghost.id, 0) > RADIUS) {
      this.#fault.expect([ghost.id], ghost.clearAt + 1, world.step);
    }
  }
}
