// Reads the page's data, and puts the viewer together.

import { mountCharts } from "./charts.js";
import { mountControls } from "./controls.js";
import { byId, readPalette } from "./dom.js";
import { readFrameStore, readTileLook, stateSize } from "./frame_store.js";
import { mountGestures } from "./gestures.js";
import { mountInspector } from "./inspector.js";
import { Player } from "./player.js";
import { mountTimeline } from "./timeline.js";
import { drawWorld } from "./world.js";
/** @import { Data, FrameStore } from "./types.js" */

/**
 * The mean speed of what moves, which is the scale of the velocities' arrows.
 * @param {FrameStore} store
 */
function meanSpeed({ frames }) {
  let [sum, count] = [0, 0];
  for (const { states } of frames) {
    for (let k = 0; k < states.length; k += stateSize) {
      const speed = Math.hypot(states[k + 3], states[k + 4]);
      if (speed > 0 && speed < Infinity) {
        sum += speed;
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
  mountInspector(player);
  const showCharts = mountCharts(player);
  const usualSpeed = Math.max(...stores.map(meanSpeed));
  const shapedTiles = data.shapedTiles.map(({ look, places }) => ({
    ...readTileLook(look),
    places,
  }));
  let palette = readPalette();
  player.onChange(() => {
    const setting = {
      lens: player.lens(),
      palette,
      usualSpeed,
      stepsPerSecond: player.stepsPerSecond,
      shapedTiles,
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
