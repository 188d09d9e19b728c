// What is drawn beside the bodies: trails, contacts, velocities and a game's figures.

import { addCircle, addLine, paint } from "./dom.js";
import { contactSize, stateSize } from "./frame_store.js";
import { slotsIn, travel } from "./scene.js";
/** @import { Palette } from "./dom.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Point, Scene } from "./types.js" */

/** @typedef {{context: CanvasRenderingContext2D, lens: Lens, palette: Palette}} Easel */

const mostTrailFrames = 90;
const mostTrailSegments = 30_000;

/**
 * Adds a line through points of the world, at each of its images.
 * @param {Path2D} path
 * @param {Lens} lens
 * @param {Point[]} points
 * @param {boolean} [closed]
 */
export function addWorldLine(path, lens, points, closed = false) {
  const [[x, y]] = points;
  const reach = points.reduce((most, [u, v]) => Math.max(most, Math.hypot(u - x, v - y)), 0);
  for (const [left, top] of lens.images(x, y, reach)) {
    path.moveTo(left, top);
    for (const [u, v] of points) {
      path.lineTo(left + (u - x) * lens.scale, top + (v - y) * lens.scale * lens.down);
    }
    if (closed) {
      path.closePath();
    }
  }
}

/**
 * @param {Path2D} path
 * @param {Point} from on the canvas
 * @param {number} angle likewise
 * @param {number} length
 */
function addArrow(path, [x, y], angle, length) {
  /** @type {Point} */
  const tip = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
  const head = Math.min(5, length / 2);
  /** @type {(turn: number) => Point} */
  const barb = (turn) => [
    tip[0] - head * Math.cos(angle + turn),
    tip[1] - head * Math.sin(angle + turn),
  ];
  addLine(path, [x, y], tip);
  addLine(path, barb(0.5), tip, barb(-0.5));
}

/**
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {number} stepsPerSecond a trail lasts as long, however small the steps are
 */
export function drawTrails({ context, lens, palette }, scene, stepsPerSecond) {
  const { store, index, frame, poses } = scene;
  const stepsPerFrame = (frame.step - store.steps[0]) / index;
  const stride = Math.round(stepsPerSecond / 60 / stepsPerFrame) || 1;
  const length = Math.min(mostTrailFrames, Math.ceil(mostTrailSegments / frame.actors.length));
  for (let age = 0; age <= Math.min(length, index / stride); ++age) {
    const path = new Path2D();
    const [older, newer] = [age, age - 1].map((back) => store.frames[index - back * stride]);
    if (age > 0 && newer.step > store.wholeUntil) {
      return;
    }
    (age === 0 ? [...frame.actors.keys()] : slotsIn(older, newer)).forEach((newSlot, slot) => {
      const [x, y] = older.states.subarray(slot * stateSize);
      const move =
        age === 0
          ? [poses[3 * slot] - x, poses[3 * slot + 1] - y]
          : newSlot >= 0 && travel(lens.stage, older, slot, newer, newSlot);
      if (move && (move[0] !== 0 || move[1] !== 0)) {
        addWorldLine(path, lens, [
          [x, y],
          [x + move[0], y + move[1]],
        ]);
      }
    });
    paint(context, path, {
      colour: palette.scenery,
      width: 1.2,
      alpha: 0.8 * (1 - age / (length + 1)),
    });
  }
}

/**
 * Contacts last a step, so they do not move on with the bodies. One that is only sensed pushes
 * nothing, and is a ring without a normal.
 * @param {Easel} easel
 * @param {Scene} scene
 */
export function drawContacts({ context, lens, palette }, { frame: { contacts } }) {
  const [points, normals] = [new Path2D(), new Path2D()];
  for (let k = 0; k < contacts.length; k += contactSize) {
    for (const point of lens.images(contacts[k], contacts[k + 1], 0)) {
      if (contacts[k + 3] === 1) {
        addCircle(normals, point, 2);
      } else {
        addCircle(points, point, 2);
        addArrow(normals, point, contacts[k + 2] * lens.down, 13);
      }
    }
  }
  paint(context, points, { colour: palette.ink, fill: 1, alpha: 0 });
  paint(context, normals, { colour: palette.ink, width: 1 });
}

/**
 * A bar through each contact along its force, whose area grows with that force.
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {number} usualForce which gets a bar of a handy size
 */
export function drawForces({ context, lens, palette }, { frame: { contacts } }, usualForce) {
  const widest = 8;
  const paths = Array.from({ length: widest }, () => new Path2D());
  for (let k = 0; k < contacts.length; k += contactSize) {
    const force = Math.hypot(contacts[k + 8], contacts[k + 9]);
    const size = Math.min(2 * Math.sqrt(force / usualForce), widest);
    const [x, y] = [contacts[k + 8], contacts[k + 9] * lens.down].map(
      (it) => (4 * size * it) / force,
    );
    for (const [left, top] of size > 0 ? lens.images(contacts[k], contacts[k + 1], 0) : []) {
      addLine(paths[Math.ceil(size) - 1], [left - x, top - y], [left + x, top + y]);
    }
  }
  paths.forEach((path, k) => paint(context, path, { colour: palette.tints[2], width: k + 1 }));
}

/**
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {number} usualSpeed which gets an arrow of a handy length
 */
export function drawVelocities({ context, lens, palette }, { frame, poses }, usualSpeed) {
  const path = new Path2D();
  frame.actors.forEach((_, slot) => {
    const [vx, vy] = frame.states.subarray(slot * stateSize + 3);
    const length = Math.min((30 * Math.hypot(vx, vy)) / usualSpeed, 300);
    for (const point of length > 1 ? lens.images(poses[3 * slot], poses[3 * slot + 1], 0) : []) {
      addArrow(path, point, Math.atan2(vy, vx) * lens.down, length);
    }
  });
  paint(context, path, { colour: palette.tints[3] });
}

/**
 * @param {Easel} easel
 * @param {Scene} scene
 * @param {{colour: string, dashes?: number[]}} style
 */
export function drawFigures({ context, lens }, { figures }, style) {
  const path = new Path2D();
  for (const { points, closed } of figures.filter((figure) => figure.points.length > 0)) {
    addWorldLine(path, lens, points, closed);
    for (const point of points.length === 1 ? lens.images(...points[0], 0) : []) {
      addCircle(path, point, 1);
    }
  }
  paint(context, path, { ...style, fill: 0 });
}
