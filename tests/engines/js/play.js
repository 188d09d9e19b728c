// Plays a game, and writes its trace. Standard error gets a line "flags ..." for the audit, and
// after a fault "expect FIRST_STEP LAST_STEP ID...". ../cpp has the same games; change both alike.
//
//   node play.js matter|planck|rapier asteroids|pool|pile SEED TRACE
//                [--fault NAME] [--boxes N] [--discs circle|polygon|exact]

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Asteroids } from "./asteroids.js";
import { Fault } from "./fault.js";
import { Pile } from "./pile.js";
import { Pool } from "./pool.js";
import { Random } from "./random.js";
import { World } from "./world.js";

const STEPS = 600;
const ENGINES = ["matter", "planck", "rapier"];
const GAMES = new Map(Object.entries({ asteroids: Asteroids, pool: Pool, pile: Pile }));

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { fault: { type: "string" }, boxes: { type: "string" }, discs: { type: "string" } },
});
const [engine, gameName, seedText, tracePath] = positionals;
const [Game, seed] = [GAMES.get(gameName), Number(seedText)];
if (!ENGINES.includes(engine) || !Game || !(seed > 0) || !tracePath) {
  console.error(`usage: play.js ${ENGINES.join("|")} ${[...GAMES.keys()].join("|")} SEED TRACE`);
  process.exit(2);
}

const { createEngine } = await import(`./${engine}.js`);
const fault = new Fault(values.fault ?? "", seed);
const game = new Game({
  createWorld: (def) => new World(createEngine, { ...def, discs: values.discs ?? def.discs }),
  random: new Random(seed),
  fault,
  boxes: Number(values.boxes ?? 20),
});
game.world.endStep();
while (game.world.step <= STEPS) {
  game.update();
  game.world.endStep();
}

writeFileSync(tracePath, game.world.trace);
console.error(`flags ${game.world.auditFlags()}`);
if (fault.expected) {
  const { first, last, bodies } = fault.expected;
  console.error(`expect ${first} ${last} ${bodies.join(" ")}`);
} else if (values.fault) {
  console.error(`this game had no chance for the fault ${values.fault}`);
  process.exitCode = 1;
}
