import type { Fault } from "./fault.js";
import type { Random } from "./random.js";
import type { World, WorldDef } from "./world.js";

export interface Setup {
  createWorld(def: WorldDef): World;
  random: Random;
  fault: Fault;
  boxes: number;
}

export interface Game {
  world: World;
  /** Runs the physics and the rules for one step. */
  update(): void;
}
