// Draws the stage and the bodies.

import { addCircle, freshContext, paint, write } from "./dom.js";
import { stateSize } from "./frame_store.js";
import { drawBreaks, drawJoints } from "./joints.js";
import { leastRadius } from "./lens.js";
import { drawContacts, drawFigures, drawTrails, drawVelocities } from "./overlays.js";
import { isLit, slotOf } from "./scene.js";
import { addMark, addOutline, addSpoke } from "./shapes.js";
/** @import { Palette } from "./dom.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Easel } from "./overlays.js" */
/** @import { Actor, MarkedEvent, Moment, Scene, ShapedTiles, State } from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {Lens} lens
 * @property {Palette} palette
 * @property {number} usualSpeed
 * @property {number} stepsPerSecond
 * @property {ShapedTiles[]} shapedTiles
 * @property {MarkedEvent[]} events
 */

/** @typedef {{colour: string, fill: number, dashes?: number[]}} BodyStyle */

const mostLabels = 12;
const sleeperStrength = 0.45;
const sensorDashes = [4, 3];

/**
 * @param {Path2D} path
 * @param {Lens} lens
 * @param {Actor} actor
 * @param {Float64Array} pose begins with x, y and the angle
 */
function addBody(path, lens, { radius, outlines }, pose) {
  for (const placing of lens.placings(radius, pose)) {
    outlines.forEach((outline) => addOutline(path, outline, placing));
  }
}

/**
 * @param {Easel} easel
 * @param {ShapedTiles[]} shapedTiles
 */
function drawTiles({ context, lens, palette }, shapedTiles) {
  const [solid, oneWay, chevrons] = [new Path2D(), new Path2D(), new Path2D()];
  lens.stage.tiles.forEach((run) => lens.addArea(solid, run));
  for (const { radius, outlines, marks, places } of shapedTiles) {
    const size = radius * lens.scale;
    for (const centre of places.flatMap((place) => lens.images(...place, radius))) {
      const placing = { centre, size, angle: 0, down: lens.down };
      // One long path of many closed figures takes a canvas quadratic time to build.
      const tile = new Path2D();
      outlines.forEach((outline) => addOutline(tile, outline, placing));
      (marks.length > 0 ? oneWay : solid).addPath(tile);
      marks.forEach((mark) => addMark(chevrons, mark, placing));
    }
  }
  paint(context, oneWay, { colour: palette.tiles, fill: 0.5, alpha: 0 });
  // The line closes the seams between rows.
  paint(context, solid, { colour: palette.tiles, fill: 1, width: 1 });
  paint(context, chevrons, { colour: palette.scenery });
}

/**
 * Leaves the context clipped to a torus.
 * @param {Easel} easel
 * @param {boolean} withTiles
 * @param {ShapedTiles[]} shapedTiles
 */
function drawStage(easel, withTiles, shapedTiles) {
  const { context, lens, palette } = easel;
  const { boundary, size, map, solidOutside } = lens.stage;
  const [outside, inside] = [new Path2D(), new Path2D()];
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
  if (withTiles) {
    drawTiles(easel, shapedTiles);
  }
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
 * @param {number} slot
 * @param {BodyStyle} style of what is solid
 */
function drawBody({ context, lens }, { frame, poses }, slot, { colour, fill, dashes }) {
  const [{ radius, outlines }, role] = [frame.actors[slot], frame.roles[slot]];
  const strength = frame.asleep[slot] ? sleeperStrength : 1;
  for (const placing of lens.placings(radius, poses.subarray(3 * slot))) {
    const isSpeck = placing.size <= leastRadius;
    for (const outline of isSpeck ? outlines.slice(0, 1) : outlines) {
      const path = new Path2D();
      const senses = role.sensor || (outline.sensor && !isSpeck);
      if (isSpeck) {
        addCircle(path, placing.centre, placing.size);
      } else {
        addOutline(path, outline, placing);
      }
      if (role.type !== "static" && !outline.sensor) {
        addSpoke(path, outline, placing);
      }
      const inside = senses || outline.form !== "solid" ? 0 : fill;
      const isDot = radius * lens.scale < 2.5 && inside > 0;
      paint(context, path, {
        colour,
        dashes: senses ? sensorDashes : dashes,
        fill: (isDot ? 0.9 : inside) * strength,
        alpha: isDot ? 0 : strength,
      });
    }
    for (const mark of role.marks) {
      const path = new Path2D();
      addMark(path, mark, placing);
      paint(context, path, { colour, fill: mark.kind === "conveyor" ? 1 : 0 });
    }
  }
}

/**
 * Outlines the chosen body, whose sensors stay dashed.
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {number} slot
 * @param {number[]} [dashes] of its run
 */
function drawChoice({ context, lens, palette }, { frame, poses }, slot, dashes) {
  const actor = frame.actors[slot];
  for (const outline of actor.outlines) {
    const path = new Path2D();
    addBody(path, lens, { ...actor, outlines: [outline] }, poses.subarray(3 * slot));
    const senses = frame.roles[slot].sensor || outline.sensor;
    const style = senses ? { dashes: sensorDashes } : { width: 2.5, dashes };
    paint(context, path, { colour: palette.ink, ...style });
  }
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
 * @param {Setting} setting
 * @param {(Scene | null)[]} scenes one for each frame store
 * @param {State} state
 */
export function drawWorld(canvas, setting, scenes, state) {
  const { lens, palette, usualSpeed, stepsPerSecond } = setting;
  const { switches, moment, chosen } = state;
  const easel = { context: freshContext(canvas), lens, palette };
  drawStage(easel, switches.tiles, setting.shapedTiles);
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
    scene.frame.roles.forEach(({ type, tint }, slot) => {
      const own = type === "static" ? palette.scenery : palette.tints[tint];
      const colour = isLit(moment, scene.frame.actors[slot]) ? palette.bad : own;
      drawBody(easel, scene, slot, scenes.length > 1 ? runStyle : { colour, fill: 0.25 });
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
    const chosenSlot = slotOf(scene.frame, chosen);
    if (chosenSlot >= 0) {
      drawChoice(easel, scene, chosenSlot, runStyle.dashes);
    }
  });
  if (switches.joints) {
    drawBreaks(easel, setting.events, state.cursor, stepsPerSecond);
  }
  const blamedIn = scenes.find((scene) => scene !== null);
  if (moment && blamedIn) {
    drawBlame(easel, blamedIn, moment);
  }
}
