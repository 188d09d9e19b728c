// Draws the stage and the bodies.

import { addCircle, freshContext, paint, write } from "./dom.js";
import { DotLayer, mostDotRadius } from "./dots.js";
import { stateSize } from "./frame_store.js";
import { drawBreaks, drawJoints } from "./joints.js";
import { leastRadius } from "./lens.js";
import { clamp } from "./numbers.js";
import { drawContacts, drawFigures, drawForces, drawTrails, drawVelocities } from "./overlays.js";
import { isLit, slotOf } from "./scene.js";
import { addMark, addOutline, addSpoke } from "./shapes.js";
/** @import { Palette } from "./dom.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Easel } from "./overlays.js" */
/** @import { Tiles } from "./tiles.js" */
/** @import { Actor, MarkedEvent, Moment, Scene, State } from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {Lens} lens
 * @property {Palette} palette
 * @property {number} usualSpeed
 * @property {number} usualForce
 * @property {number} stepsPerSecond
 * @property {Tiles | null} tiles
 * @property {MarkedEvent[]} events
 */

/** @typedef {{colour: string, fill: number, dashes?: number[]}} BodyStyle */

const mostLabels = 12;
const sleeperStrength = 0.45;
const sensorDashes = [4, 3];
/** From so many bodies on, the small ones go to the layer of dots. */
const leastCrowd = 1000;
const dotLayer = new DotLayer();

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
 * Leaves the context clipped to a torus.
 * @param {Easel} easel
 * @param {Tiles | null} tiles
 */
function drawStage(easel, tiles) {
  const { context, lens, palette } = easel;
  const { boundary, size, map, solidOutside } = lens.stage;
  const [outside, inside] = [new Path2D(), new Path2D()];
  const walledMap = tiles && solidOutside ? map : null;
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
  tiles?.draw(easel);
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
      const isDot = radius * lens.scale < mostDotRadius && inside > 0;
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
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {(slot: number) => string} colourOf
 * @param {Omit<BodyStyle, "colour">} style
 */
function drawBodies(easel, scene, colourOf, style) {
  const { context, lens } = easel;
  const { frame, poses } = scene;
  const isCrowd = frame.actors.length >= leastCrowd && lens.width * lens.height > 0;
  const { boundary, size: period } = lens.stage;
  const [left, top] = lens.toCanvas(lens.view.x, lens.view.y);
  if (isCrowd) {
    dotLayer.clear(context.canvas.width, context.canvas.height);
  }
  frame.actors.forEach(({ radius }, slot) => {
    const size = radius * lens.scale;
    let [x, y] = [poses[3 * slot], poses[3 * slot + 1]];
    if (boundary === "wrap") {
      x -= period[0] * Math.floor(x / period[0]);
      y -= period[1] * Math.floor(y / period[1]);
    }
    const [across, down] = [(x - lens.view.x) * lens.scale, (y - lens.view.y) * lens.scale];
    const isInSight = Math.abs(across) < left + size + 9 && Math.abs(down) < top + size + 9;
    if (isCrowd && size < mostDotRadius) {
      if (isInSight) {
        const opacity = 0.9 * (frame.asleep[slot] ? sleeperStrength : 1);
        dotLayer.add(left + across, top + down * lens.down, size, colourOf(slot), opacity);
      }
    } else if (isInSight || boundary === "wrap") {
      drawBody(easel, scene, slot, { colour: colourOf(slot), ...style });
    }
  });
  if (isCrowd) {
    dotLayer.show(easel);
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
      const [x, y] = before.states.subarray(slot * stateSize);
      const hasHeirs = frame.actors.some(({ name }) => name.startsWith(`${actor.name}/`));
      for (const point of hasHeirs ? [] : lens.images(x, y, actor.radius)) {
        labels.push([`${actor.name} (gone)`, point[0], point[1] - actor.radius * lens.scale - 5]);
      }
    }
  });
  paint(context, ghosts, { colour: palette.bad, dashes: [1, 3] });
  paint(context, rings, { colour: palette.bad, dashes: [6, 4], width: 1.2 });
  drawLabels({ context, lens, palette }, labels.slice(0, mostLabels));
}

/**
 * Keeps each label on the canvas, and leaves out one that would run into an earlier one.
 * @param {Easel} easel
 * @param {[text: string, x: number, y: number][]} labels
 */
function drawLabels({ context, lens, palette }, labels) {
  context.textAlign = "center";
  /** @type {{x: number, y: number, width: number}[]} */
  const drawn = [];
  for (const [text, across, down] of labels) {
    const { width } = context.measureText(text);
    const x = clamp(across, width / 2 + 3, lens.width - width / 2 - 3);
    const y = clamp(down, 13, lens.height - 5);
    if (
      drawn.every((it) => Math.abs(it.y - y) > 12 || Math.abs(it.x - x) > (it.width + width) / 2)
    ) {
      write(context, text, [x, y], palette);
      drawn.push({ x, y, width });
    }
  }
}

/**
 * Numbers the islands from 0, so that they take the colours in turn.
 * @param {Uint32Array} islands
 */
function islandRanks(islands) {
  const labels = [...new Set(islands)].filter((label) => label !== 0);
  return new Map(labels.map((label, rank) => [label, rank]));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Setting} setting
 * @param {(Scene | null)[]} scenes one for each frame store
 * @param {State} state
 */
export function drawWorld(canvas, setting, scenes, state) {
  const { lens, palette, usualSpeed, usualForce, stepsPerSecond } = setting;
  const { switches, moment, chosen } = state;
  const easel = { context: freshContext(canvas), lens, palette };
  drawStage(easel, switches.tiles ? setting.tiles : null);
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
    const { actors, roles, islands } = scene.frame;
    const ranks = switches.islands ? islandRanks(islands) : undefined;
    const ownColour = (/** @type {number} */ slot) => {
      if (isLit(moment, actors[slot])) {
        return palette.bad;
      }
      const tint = ranks ? ranks.get(islands[slot]) : roles[slot].tint;
      return roles[slot].type === "static" || tint === undefined
        ? palette.scenery
        : palette.tints[tint % palette.tints.length];
    };
    if (scenes.length > 1) {
      drawBodies(easel, scene, () => runStyle.colour, runStyle);
    } else {
      drawBodies(easel, scene, ownColour, { fill: 0.25 });
    }
    drawFigures(easel, scene, scenes.length > 1 ? runStyle : { colour: palette.ink });
    if (switches.joints) {
      drawJoints(easel, scene);
    }
    if (switches.contacts) {
      drawContacts(easel, scene);
    }
    if (switches.forces) {
      drawForces(easel, scene, usualForce);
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
