// Spinning rocks collide on a torus, and now and then one is shot in two.

/** @import { Game, Setup } from "./game.js" */

const WIDTH = 800;
const HEIGHT = 600;
const RADIUS = 30;
const ROCK = { density: 1, friction: 0.2, restitution: 0.8 };
const STEPS_PER_SHOT = 35;

/** @type {(value: number, period: number) => number} */
const wrapped = (value, period) => value - period * Math.floor(value / period);

/** @implements {Game} */
export class Asteroids {
  world;
  #random;
  #fault;
  /** @type {Map<number, number>} */
  #radii = new Map();
  /** The rock that the wrap has missed, and since when. */
  #stray = { id: 0, since: 0 };

  /** @param {Setup} setup */
  constructor({ createWorld, random, fault }) {
    this.world = createWorld({ width: WIDTH, height: HEIGHT, wraps: true, discs: "exact" });
    this.#random = random;
    this.#fault = fault;
    for (let k = 0; k < 12; ++k) {
      const id = this.world.add({
        ...ROCK,
        radius: RADIUS,
        x: 200 * (k % 4) + random.between(40, 160),
        y: 200 * Math.floor(k / 4) + random.between(40, 160),
        vx: random.between(-150, 150),
        vy: random.between(-150, 150),
        spin: random.between(-3, 3),
      });
      this.#radii.set(id, RADIUS);
    }
  }

  update() {
    // Some games run their rules before the physics, and some after it. The shots take turns.
    const phase = this.world.step % (2 * STEPS_PER_SHOT);
    if (phase === STEPS_PER_SHOT) {
      this.#shoot();
    }
    this.world.runPhysics();
    this.world.ids.forEach((id) => this.#wrap(id));
    if (phase === 0) {
      this.#shoot();
    }
    if (this.#fault.isDue("teleport", this.world.step, 110)) {
      const id = this.#random.pick(this.world.ids);
      const { x, y } = this.world.motion(id);
      this.world.setPosition(id, wrapped(x + 120, WIDTH), wrapped(y + 90, HEIGHT));
      this.#fault.expect([id], this.world.step);
    }
  }

  /** @param {number} id */
  #radius(id) {
    return /** @type {number} */ (this.#radii.get(id));
  }

  /** @param {number} id */
  #wrap(id) {
    const { step } = this.world;
    const { x, y } = this.world.motion(id);
    const beyond = this.world.beyondEdge(x, y);
    if (beyond <= 0) {
      if (id === this.#stray.id) {
        this.#stray.id = 0; // knocked back in before it was wholly outside
      }
    } else if (id === this.#stray.id) {
      if (beyond > this.#radius(id) && !this.#fault.expected) {
        this.#fault.expect([id], this.#stray.since, step);
      }
    } else if (!this.#stray.id && this.#fault.isDue("missed-wrap", step, 100)) {
      this.#stray = { id, since: step };
    } else if (x !== wrapped(x, WIDTH) && this.#fault.isDue("wrong-wrap", step, 100)) {
      this.world.setPosition(id, wrapped(x, HEIGHT), wrapped(y, HEIGHT));
      this.#fault.expect([id], step);
    } else {
      this.world.setPosition(id, wrapped(x, WIDTH), wrapped(y, HEIGHT));
    }
  }

  // Each half has mass M/2 and inertia I/4, and they lie at ±d from the parent's centre. Turning as
  // one body, they have the inertia I' = I/2 + M d², so the spin ω I/I' keeps the angular momentum
  // L. The energy L²/2I' does not rise if I' ≥ I, that is, if d² ≥ I/2M. For a true disc, halves
  // that do not overlap are that far apart; Matter.js gives every body four times its inertia.
  #shoot() {
    const { world } = this;
    const targets = world.ids.filter((id) => this.#radius(id) > 20 && id !== this.#stray.id);
    const parent = this.#random.pick(targets);
    const angle = this.#random.between(0, 2 * Math.PI);
    const motion = world.motion(parent);
    const gyration = world.gyrationRadius(parent);
    const radius = this.#radius(parent) / Math.SQRT2;
    const d = 1.02 * Math.max(radius, gyration / Math.SQRT2);
    const spin = (motion.spin * gyration ** 2) / (gyration ** 2 / 2 + d ** 2);

    const half = { ...ROCK, radius, spin, angle };
    const isDue = (/** @type {string} */ name) => this.#fault.isDue(name, world.step, 60);
    let slipped = true;
    if (isDue("wrong-mass")) {
      half.density *= 0.99;
    } else if (this.#radius(parent) === RADIUS && isDue("rounded-radius")) {
      half.radius = 21.213;
    } else if (Math.abs(spin) > 0.3 && isDue("lost-spin")) {
      half.spin = 0;
    } else {
      slipped = false;
    }

    const halves = [d, -d].map((offset) => {
      const [dx, dy] = [offset * Math.cos(angle), offset * Math.sin(angle)];
      return {
        ...half,
        x: wrapped(motion.x + dx, WIDTH),
        y: wrapped(motion.y + dy, HEIGHT),
        vx: motion.vx - spin * dy,
        vy: motion.vy + spin * dx,
      };
    });
    const ids = world.split(parent, halves);
    ids.forEach((id) => this.#radii.set(id, half.radius));
    if (slipped) {
      this.#fault.expect([parent, ...ids], world.step);
    }
  }
}
