// An engine as the games see it: in pixels, with bodies by id, and with all that happens logged.

/** @import { Body, BodyDef, Engine, Material, Motion, Settings } from "./engine.js" */
/** @typedef {Settings & {width: number, height: number, wraps?: boolean}} WorldDef */

export const DT = 1 / 60;
const WALL_THICKNESS = 100;
const BLANK = { radius: 0, width: 0, height: 0, angle: 0, vx: 0, vy: 0, spin: 0, isWall: false };

export class World {
  /** The number of the next state rows. */
  step = 0;
  trace;
  #def;
  #engine;
  #lastId = 0;
  /** @type {Map<number, Body>} */
  #bodies = new Map();

  /**
   * @param {(settings: Settings) => Engine} createEngine
   * @param {WorldDef} def
   */
  constructor(createEngine, def) {
    this.#def = def;
    this.#engine = createEngine(def);
    this.trace = this.#engine.header;
  }

  get gravity() {
    return this.#engine.gravity / this.#engine.pixel;
  }

  get ids() {
    return [...this.#bodies.keys()];
  }

  auditFlags() {
    const { width, height, wraps, falls, damping } = this.#def;
    const { pixel, gravity, isFloat32 } = this.#engine;
    return [
      `--laws all --dt 1/60 --size ${width * pixel},${height * pixel}`,
      ...(wraps ? ["--wrap"] : []),
      ...(falls ? [`--gravity 0,${gravity}`] : []),
      ...(damping ? [`--damping ${damping}`] : []),
      ...(isFloat32 ? ["--float32"] : []),
    ].join(" ");
  }

  /** @param {Partial<BodyDef> & Material & {x: number, y: number}} given */
  add(given) {
    const def = { ...BLANK, ...given };
    for (const key of /** @type {const} */ (["x", "y", "vx", "vy", "radius", "width", "height"])) {
      def[key] *= this.#engine.pixel;
    }
    const body = this.#engine.add(++this.#lastId, def);
    if (!def.isWall) {
      this.#bodies.set(this.#lastId, body);
    }
    return this.#lastId;
  }

  /** @param {Material} material */
  addWalls(material) {
    const { width, height } = this.#def;
    const wall = { ...material, isWall: true, width: WALL_THICKNESS, height: WALL_THICKNESS };
    for (const side of [-1, 1]) {
      const x = (width + side * (width + WALL_THICKNESS)) / 2;
      const y = (height + side * (height + WALL_THICKNESS)) / 2;
      this.add({ ...wall, x, y: height / 2, height: height + 2 * WALL_THICKNESS });
      this.add({ ...wall, x: width / 2, y, width: width + 2 * WALL_THICKNESS });
    }
  }

  /** @type {(id: number) => Motion} */
  motion(id) {
    const { x, y, vx, vy, spin } = this.#body(id).motion();
    const { pixel } = this.#engine;
    return { x: x / pixel, y: y / pixel, vx: vx / pixel, vy: vy / pixel, spin };
  }

  /** @type {(id: number) => number} */
  gyrationRadius(id) {
    return this.#body(id).gyrationRadius() / this.#engine.pixel;
  }

  /**
   * How far a point lies beyond the nearest edge of the world; negative inside.
   * @type {(x: number, y: number) => number}
   */
  beyondEdge(x, y) {
    return Math.max(-x, x - this.#def.width, -y, y - this.#def.height);
  }

  /** @type {(id: number, x: number, y: number) => void} */
  setPosition(id, x, y) {
    this.#body(id).setPosition(x * this.#engine.pixel, y * this.#engine.pixel);
  }

  /** @type {(id: number, vx: number, vy: number) => void} */
  setVelocity(id, vx, vy) {
    this.#body(id).setVelocity(vx * this.#engine.pixel, vy * this.#engine.pixel);
  }

  /** @type {(id: number) => void} */
  stopColliding(id) {
    this.#body(id).stopColliding();
  }

  /** @type {(parent: number, fragments: Parameters<World["add"]>[0][]) => number[]} */
  split(parent, fragments) {
    this.trace += this.#body(parent).row(this.step, "remove");
    this.#body(parent).remove();
    this.#bodies.delete(parent);
    const ids = fragments.map((def) => this.add(def));
    for (const id of ids) {
      this.trace += this.#body(id).row(this.step, "spawn", parent);
    }
    return ids;
  }

  runPhysics() {
    this.#engine.step(DT);
  }

  endStep() {
    for (const body of this.#bodies.values()) {
      this.trace += body.row(this.step);
    }
    ++this.step;
  }

  /** @param {number} id */
  #body(id) {
    return /** @type {Body} */ (this.#bodies.get(id));
  }
}
