// Boxes of mixed sizes drop into a walled box, and settle.

/** @import { Game, Setup } from "./game.js" */

const CELL = 75;
const WOOD = { density: 1, friction: 0.4, restitution: 0.1 };
/** The kick would lift a free box by about its own size. */
const KICK_HEIGHT = 40;

/** @implements {Game} */
export class Pile {
  world;
  #random;
  #fault;

  /** @param {Setup} setup */
  constructor({ createWorld, random, fault, boxes }) {
    const columns = Math.ceil(Math.sqrt(0.8 * boxes));
    const height = CELL * (Math.ceil(boxes / columns) + 3);
    this.world = createWorld({ width: CELL * columns, height, falls: true });
    this.#random = random;
    this.#fault = fault;
    for (let k = 0; k < boxes; ++k) {
      const altitude = CELL * (Math.floor(k / columns) + 2.5);
      this.world.add({
        ...WOOD,
        x: CELL * ((k % columns) + 0.5) + random.between(-2, 2),
        y: this.world.gravity < 0 ? altitude : height - altitude,
        width: random.between(30, 50),
        height: random.between(30, 50),
        angle: random.between(0, Math.PI),
      });
    }
    this.world.addWalls(WOOD);
  }

  update() {
    const { world } = this;
    world.runPhysics();
    if (this.#fault.isDue("kicked-box", world.step, 300)) {
      const id = this.#random.pick(world.ids);
      const { vx, vy } = world.motion(id);
      const kick = Math.sqrt(2 * Math.abs(world.gravity) * KICK_HEIGHT);
      world.setVelocity(id, vx, vy - Math.sign(world.gravity) * kick);
      this.#fault.expect([id], world.step);
    }
  }
}
