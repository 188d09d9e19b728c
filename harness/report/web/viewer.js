// Reads the page's data, and puts the viewer together.

import { mountCharts } from "./charts.js";
import { mountControls } from "./controls.js";
import { byId, readPalette } from "./dom.js";
import { mountFinder } from "./finder.js";
import { contactSize, readFrameStore, stateSize } from "./frame_store.js";
import { mountGestures } from "./gestures.js";
import { mountHud } from "./hud.js";
import { mountInspector } from "./inspector.js";
import { Player } from "./player.js";
import { Tiles } from "./tiles.js";
import { mountTimeline } from "./timeline.js";
import { drawWorld } from "./world.js";
/** @import { Data } from "./types.js" */

/**
 * The mean length of those vectors that have one, which is the scale at which they are drawn.
 * @param {Float64Array[]} tables
 * @param {number} size of a record
 * @param {number} first where x and y are in it
 */
function meanLength(tables, size, first) {
  let [sum, count] = [0, 0];
  for (const table of tables) {
    for (let k = first; k < table.length; k += size) {
      const length = Math.hypot(table[k], table[k + 1]);
      if (length > 0 && length < Infinity) {
        sum += length;
        ++count;
      }
    }
  }
  return count > 0 ? sum / count : 0;
}

function startViewer() {
  /** @type {Data} */
  const data = JSON.parse(byId("data").textContent ?? "");
  const stores = [...document.querySelectorAll("script.frames")].map((script, run) =>
    readFrameStore(script.textContent ?? "", data.wholeUntil[run] ?? Infinity),
  );
  byId("no-script").hidden = true;
  byId("viewer").hidden = false;

  const player = new Player(data, stores, byId("world", HTMLCanvasElement));
  mountControls(player);
  mountGestures(player);
  mountTimeline(player);
  mountHud(player);
  mountInspector(player);
  mountFinder(player);
  const showCharts = mountCharts(player);
  const frames = stores.flatMap((store) => store.frames);
  const [states, contacts] = [frames.map((it) => it.states), frames.map((it) => it.contacts)];
  const usualSpeed = meanLength(states, stateSize, 3);
  const usualForce = meanLength(contacts, contactSize, 8);
  const tiles = data.stage.map && new Tiles(data.tiles, data.stage.map);
  let palette = readPalette();
  player.onChange(() => {
    const setting = {
      lens: player.lens(),
      palette,
      usualSpeed,
      usualForce,
      stepsPerSecond: player.stepsPerSecond,
      tiles,
      events: data.events,
    };
    drawWorld(player.canvas, setting, player.scenes(), player.state);
    showCharts(palette);
  });

  addEventListener("themechange", () => {
    palette = readPalette();
    player.change({});
  });
  new ResizeObserver(() => player.change({})).observe(player.canvas);
  player.closeIn();
  if (data.moments.length > 0) {
    player.visit(data.moments[0]);
  }
}

startViewer();
