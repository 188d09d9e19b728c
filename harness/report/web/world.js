// Draws the stage and the bodies.

import { addCircle, addLine, freshContext, paint, write } from "./dom.js";
import { stateSize } from "./frame_store.js";
import { leastRadius } from "./lens.js";
import { drawContacts, drawFigures, drawJoints, drawTrails, drawVelocities } from "./overlays.js";
import { isLit, slotOf } from "./scene.js";
/** @import { Palette } from "./dom.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Easel } from "./overlays.js" */
/** @import { Actor, Moment, Scene, State } from "./types.js" */

const mostLabels = 12;
const sleeperStrength = 0.45;

/**
 * @param {Path2D} path
 * @param {Lens} lens
 * @param {Actor} actor
 * @param {Float64Array} pose begins with x, y and the angle
 */
function addBody(path, lens, { radius, outline, type }, [x, y, angle]) {
  const size = Math.max(radius * lens.scale, radius > 0 ? leastRadius : 3);
  const [cosine, sine] = [size * Math.cos(angle), size * Math.sin(angle)];
  for (const [left, top] of lens.images(x, y, radius)) {
    if (outline.length === 0 || size <= leastRadius) {
      addCircle(path, [left, top], size);
      if (size > 6 && type !== "static") {
        addLine(path, [left, top], [left + cosine, top + sine * lens.down]);
      }
      continue;
    }
    for (let k = 0; k < outline.length; k += 2) {
      const across = left + outline[k] * cosine - outline[k + 1] * sine;
      const down = top + (outline[k] * sine + outline[k + 1] * cosine) * lens.down;
      path[k === 0 ? "moveTo" : "lineTo"](across, down);
    }
    path.closePath();
  }
}

/**
 * Leaves the context clipped to a torus.
 * @param {Easel} easel
 * @param {boolean} withTiles
 */
function drawStage({ context, lens, palette }, withTiles) {
  const { boundary, size, map, solidOutside, tiles } = lens.stage;
  const [outside, inside, solid] = [new Path2D(), new Path2D(), new Path2D()];
  const walledMap = withTiles && solidOutside ? map : null;
  if (size[0] > 0 || walledMap) {
    outside.rect(0, 0, lens.width, lens.height);
    lens.addArea(inside, walledMap ?? [0, 0, ...size]);
    paint(context, outside, {
      colour: walledMap ? palette.tiles : palette.page,
      fill: 1,
      alpha: 0,
    });
    paint(context, inside, { colour: palette.panel, fill: 1, alpha: 0 });
  }
  for (const run of withTiles ? tiles : []) {
    lens.addArea(solid, run);
  }
  // The line closes the seams between rows.
  paint(context, solid, { colour: palette.tiles, fill: 1, width: 1 });
  if (size[0] > 0) {
    const edge = new Path2D();
    lens.addArea(edge, [0, 0, ...size]);
    const style = boundary === "walls" ? { width: 2 } : { width: 1, dashes: [2, 4] };
    paint(context, edge, { colour: palette.scenery, ...style });
    if (boundary === "wrap") {
      context.clip(edge);
    }
  }
}

/**
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {(actor: Actor) => {colour: string, fill: number, dashes?: number[]}} styleOf
 */
function drawBodies({ context, lens }, { frame, poses }, styleOf) {
  frame.actors.forEach((actor, slot) => {
    const path = new Path2D();
    addBody(path, lens, actor, poses.subarray(3 * slot));
    const style = styleOf(actor);
    const isDot = actor.radius * lens.scale < 2.5 && style.fill > 0;
    const { fill, alpha } = isDot ? { fill: 0.9, alpha: 0 } : { fill: style.fill, alpha: 1 };
    const strength = frame.asleep[slot] ? sleeperStrength : 1;
    paint(context, path, { ...style, fill: fill * strength, alpha: alpha * strength });
  });
}

/**
 * Rings and names the blamed bodies. One that has just split or gone is drawn as it last was.
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {Moment} moment
 */
function drawBlame({ context, lens, palette }, { store, index, frame, poses }, moment) {
  const [rings, ghosts] = [new Path2D(), new Path2D()];
  /** @type {[string, number, number][]} */
  const labels = [];
  /** @type {(actor: Actor, pose: Float64Array) => void} */
  const mark = (actor, [x, y]) => {
    const radius = actor.radius * lens.scale + 7;
    for (const point of lens.images(x, y, actor.radius)) {
      addCircle(rings, point, radius);
      labels.push([actor.name, point[0], point[1] - radius - 5]);
    }
  };
  frame.actors.forEach((actor, slot) => {
    if (isLit(moment, actor)) {
      mark(actor, poses.subarray(3 * slot));
    }
  });
  const before = frame.step === moment.step ? store.frames[index - 1] : undefined;
  before?.actors.forEach((actor, slot) => {
    if (isLit(moment, actor) && !frame.actors.includes(actor)) {
      addBody(ghosts, lens, actor, before.states.subarray(slot * stateSize));
    }
  });
  paint(context, ghosts, { colour: palette.bad, dashes: [1, 3] });
  paint(context, rings, { colour: palette.bad, dashes: [6, 4], width: 1.2 });
  drawLabels(context, palette, labels.slice(0, mostLabels));
}

/**
 * Leaves out a label that would run into an earlier one.
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {[text: string, x: number, y: number][]} labels
 */
function drawLabels(context, palette, labels) {
  context.textAlign = "center";
  /** @type {{x: number, y: number, width: number}[]} */
  const drawn = [];
  for (const [text, x, y] of labels) {
    const { width } = context.measureText(text);
    if (
      drawn.every((it) => Math.abs(it.y - y) > 12 || Math.abs(it.x - x) > (it.width + width) / 2)
    ) {
      write(context, text, [x, y], palette);
      drawn.push({ x, y, width });
    }
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{lens: Lens, palette: Palette, usualSpeed: number, stepsPerSecond: number}} setting
 * @param {(Scene | null)[]} scenes one for each frame store
 * @param {State} state
 */
export function drawWorld(canvas, setting, scenes, state) {
  const { lens, palette, usualSpeed, stepsPerSecond } = setting;
  const { switches, moment, chosen } = state;
  const easel = { context: freshContext(canvas), lens, palette };
  drawStage(easel, switches.tiles);
  scenes.forEach((scene, run) => {
    if (!scene) {
      return;
    }
    // Two runs are told apart by their colours and dashes, in place of the groups.
    const runStyle = [
      { colour: palette.tints[0], fill: 0.25 },
      { colour: palette.tints[3], fill: 0, dashes: [5, 3] },
    ][run];
    if (switches.trails) {
      drawTrails(easel, scene, stepsPerSecond);
    }
    drawBodies(easel, scene, (actor) => {
      const own = actor.type === "static" ? palette.scenery : palette.tints[actor.tint];
      const colour = isLit(moment, actor) ? palette.bad : own;
      const style = actor.sensor ? { colour, fill: 0, dashes: [4, 3] } : { colour, fill: 0.25 };
      return scenes.length > 1 ? runStyle : style;
    });
    drawFigures(easel, scene, scenes.length > 1 ? runStyle : { colour: palette.ink });
    if (switches.joints) {
      drawJoints(easel, scene);
    }
    if (switches.contacts) {
      drawContacts(easel, scene);
    }
    if (switches.velocities) {
      drawVelocities(easel, scene, usualSpeed);
    }
    const slot = slotOf(scene.frame, chosen);
    if (slot >= 0) {
      const path = new Path2D();
      addBody(path, lens, scene.frame.actors[slot], scene.poses.subarray(3 * slot));
      paint(easel.context, path, { colour: palette.ink, width: 2.5, dashes: runStyle.dashes });
    }
  });
  const blamedIn = scenes.find((scene) => scene !== null);
  if (moment && blamedIn) {
    drawBlame(easel, blamedIn, moment);
  }
}
