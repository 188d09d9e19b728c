// From the world to the canvas and back. Sums are done here in doubles, as a canvas has less.

import { coverShape, gapTo } from "./shapes.js";
/** @import { Placing } from "./shapes.js" */
/** @import { Actor, Area, Point, Scene, Stage, State, View } from "./types.js" */

const lensMargin = 26;
/** A body that is smaller on the canvas is drawn at this radius. */
export const leastRadius = 1.2;
/** To either side, for a body that is longer than its torus. */
const mostWindings = 4;

/**
 * @param {Stage} stage
 * @returns {View}
 */
export function wholeView({ view: [left, low, right, high] }) {
  return { x: (left + right) / 2, y: (low + high) / 2, zoom: 1 };
}

export class Lens {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stage} stage
   * @param {State} state
   */
  constructor(canvas, stage, { view, switches }) {
    this.stage = stage;
    this.view = view;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.scale = view.zoom * this.#scaleFor(stage.view);
    /** 1 if the world's y runs down the canvas, and else −1. */
    this.down = switches.yDown ? 1 : -1;
  }

  /** @type {(x: number, y: number) => Point} */
  toCanvas = (x, y) => [
    this.width / 2 + (x - this.view.x) * this.scale,
    this.height / 2 + (y - this.view.y) * this.scale * this.down,
  ];

  /** @type {(x: number, y: number) => Point} */
  toWorld = (x, y) => [
    this.view.x + (x - this.width / 2) / this.scale,
    this.view.y + ((y - this.height / 2) / this.scale) * this.down,
  ];

  /**
   * Adds the part of an area that is near the canvas.
   * @param {Path2D} path
   * @param {Area} area
   */
  addArea(path, [left, low, right, high]) {
    const [[x0, y0], [x1, y1]] = [this.toCanvas(left, low), this.toCanvas(right, high)];
    const [x, y] = [Math.max(Math.min(x0, x1), -9), Math.max(Math.min(y0, y1), -9)];
    const width = Math.min(Math.max(x0, x1), this.width + 9) - x;
    const height = Math.min(Math.max(y0, y1), this.height + 9) - y;
    if (width > 0 && height > 0) {
      path.rect(x, y, width, height);
    }
  }

  /**
   * Where on the canvas a thing shows: on a torus, at each seam that it lies across.
   * @param {number} x
   * @param {number} y
   * @param {number} reach how far it extends, in the world's units
   */
  images(x, y, reach) {
    const { boundary, size } = this.stage;
    /** @type {(value: number, length: number) => number[]} */
    const along = (value, length) => {
      if (boundary !== "wrap") {
        return [value];
      }
      const inside = value - length * Math.floor(value / length);
      const [first, last] = [(inside + reach) / length, (length - inside + reach) / length].map(
        (windings) => Math.min(Math.floor(windings), mostWindings),
      );
      return Array.from({ length: first + last + 1 }, (_, k) => inside + (k - first) * length);
    };
    const room = reach * this.scale + 10;
    const points = [];
    for (const across of along(x, size[0])) {
      for (const down of along(y, size[1])) {
        const point = this.toCanvas(across, down);
        if (
          Math.abs(point[0] - this.width / 2) < this.width / 2 + room &&
          Math.abs(point[1] - this.height / 2) < this.height / 2 + room
        ) {
          points.push(point);
        }
      }
    }
    return points;
  }

  /**
   * Where a body shows. One whose size is not known is a dot.
   * @param {number} radius
   * @param {ArrayLike<number>} pose begins with x, y and the angle
   * @returns {Placing[]}
   */
  placings(radius, pose) {
    const size = Math.max(radius * this.scale, radius > 0 ? leastRadius : 3);
    const [angle, down] = [pose[2] || 0, this.down];
    return this.images(pose[0], pose[1], radius).map((centre) => ({ centre, size, angle, down }));
  }

  /**
   * The view that just holds these bodies. Null if they have no extent.
   * @param {Scene[]} scenes
   * @returns {View | null}
   */
  viewOf(scenes) {
    /** @type {Area} */
    const area = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { frame, poses } of scenes) {
      frame.actors.forEach((actor, slot) => coverShape(area, actor, poses.subarray(3 * slot)));
    }
    const [left, low, right, high] = area;
    const zoom = (this.view.zoom * this.#scaleFor(area)) / this.scale;
    return zoom > 0 && zoom < Infinity
      ? { x: (left + right) / 2, y: (low + high) / 2, zoom }
      : null;
  }

  /** @param {Area} area */
  #scaleFor([left, low, right, high]) {
    const room = (/** @type {number} */ size) => Math.max(size - 2 * lensMargin, 1);
    return Math.min(room(this.width) / (right - left), room(this.height) / (high - low));
  }

  /**
   * The smallest body under a point of the canvas, or else the nearest within a few pixels.
   * @param {Scene[]} scenes
   * @param {Point} point
   */
  pick(scenes, point) {
    /** @type {{actor: Actor | null, gap: number}} */
    let best = { actor: null, gap: 8 };
    for (const { frame, poses } of scenes) {
      frame.actors.forEach((actor, slot) => {
        const gap = this.placings(actor.radius, poses.subarray(3 * slot))
          .flatMap((placing) => actor.outlines.map((outline) => gapTo(outline, placing, point)))
          .reduce((least, each) => Math.min(least, each), Infinity);
        if (gap < best.gap || (gap === best.gap && actor.radius < (best.actor?.radius ?? 0))) {
          best = { actor, gap };
        }
      });
    }
    return best.actor;
  }
}
