// The geometry of every kind of shape, in the form that report/html/outline.hpp gives it: to
// draw, to measure and to hit.

import { addCircle, addLine } from "./dom.js";
/** @import { Area, Mark, Outline, Point } from "./types.js" */

/**
 * Where a shape is on the canvas.
 * @typedef {object} Placing
 * @property {Point} centre
 * @property {number} size its radius
 * @property {number} angle in the world
 * @property {number} down as a lens has it
 */

/**
 * From a shape's own frame, in radii, to the canvas.
 * @param {Placing} placing
 * @returns {(point: Point) => Point}
 */
function placer({ centre: [left, top], size, angle, down }) {
  const [cosine, sine] = [size * Math.cos(angle), size * Math.sin(angle)];
  return ([x, y]) => [left + x * cosine - y * sine, top + (x * sine + y * cosine) * down];
}

/**
 * @param {Path2D} path
 * @param {Outline} outline
 * @param {Placing} placing
 */
export function addOutline(path, { form, points, rounding }, placing) {
  const { size, angle, down } = placing;
  const corners = points.map(placer(placing));
  const radius = rounding * size;
  if (corners.length === 1) {
    addCircle(path, corners[0], radius);
    return;
  }
  if (rounding === 0) {
    addLine(path, ...corners);
  } else {
    const normals = points.map(([x, y], k) => {
      const [nextX, nextY] = points[(k + 1) % points.length];
      return down * (angle + Math.atan2(x - nextX, nextY - y));
    });
    corners.forEach(([x, y], k) => {
      const from = normals[(k + points.length - 1) % points.length];
      // Rounding must not make a whole circle of a corner that is all but straight.
      const turn = Math.acos(Math.cos(normals[k] - from));
      if (k === 0) {
        path.moveTo(x + radius * Math.cos(from), y + radius * Math.sin(from));
      }
      path.arc(x, y, radius, from, from + down * turn, down < 0);
    });
  }
  if (form !== "line") {
    path.closePath();
  }
}

/**
 * Shows how far a disc has turned.
 * @param {Path2D} path
 * @param {Outline} outline
 * @param {Placing} placing
 */
export function addSpoke(path, { points: [[x, y], second], rounding }, placing) {
  if (!second && rounding * placing.size > 6) {
    const place = placer(placing);
    addLine(path, place([x, y]), place([x + rounding, y]));
  }
}

/**
 * A chevron under a one-way side, or an arrowhead on a conveyor's. Nothing on a shape that is too
 * small to bear it.
 * @param {Path2D} path
 * @param {Mark} mark
 * @param {Placing} placing
 */
export function addMark(path, { kind, point: [x, y], direction: [u, v] }, placing) {
  const size = Math.min(4 / placing.size, 1 / 3);
  if (size * placing.size < 2) {
    return;
  }
  const place = placer(placing);
  /** @type {(ahead: number, aside: number) => Point} */
  const at = (ahead, aside) =>
    place([x + size * (ahead * u - aside * v), y + size * (ahead * v + aside * u)]);
  if (kind === "one-way") {
    addLine(path, at(-1.3, 1), at(-0.3, 0), at(-1.3, -1));
  } else {
    addLine(path, at(-0.7, 0.7), at(0.7, 0), at(-0.7, -0.7));
    path.closePath();
  }
}

/**
 * Grows an area of the world to hold a body.
 * @param {Area} area
 * @param {{radius: number, outlines: Outline[]}} shape
 * @param {Float64Array} pose begins with x, y and the angle
 */
export function coverShape(area, { radius, outlines }, [x, y, angle]) {
  const place = placer({ centre: [x, y], size: radius, angle: angle || 0, down: 1 });
  for (const { points, rounding } of outlines) {
    for (const point of points.map(place)) {
      for (const axis of [0, 1]) {
        area[axis] = Math.min(area[axis], point[axis] - rounding * radius);
        area[axis + 2] = Math.max(area[axis + 2], point[axis] + rounding * radius);
      }
    }
  }
}

/**
 * How far a point of the canvas is outside an outline: 0 if it is inside.
 * @param {Outline} outline
 * @param {Placing} placing
 * @param {Point} point
 */
export function gapTo({ form, points, rounding }, placing, [x, y]) {
  const corners = points.map(placer(placing));
  let [inside, nearest] = [false, Infinity];
  for (let k = 0; k < corners.length - (form === "line" ? 1 : 0); ++k) {
    const [from, to] = [corners[k], corners[(k + 1) % corners.length]];
    const [fromX, fromY] = [from[0] - x, from[1] - y];
    const [edgeX, edgeY] = [to[0] - from[0], to[1] - from[1]];
    if (from[1] > y !== to[1] > y && fromX - (fromY * edgeX) / edgeY > 0) {
      inside = !inside;
    }
    const foot = -(fromX * edgeX + fromY * edgeY) / (edgeX ** 2 + edgeY ** 2) || 0;
    const share = Math.min(Math.max(foot, 0), 1);
    nearest = Math.min(nearest, Math.hypot(fromX + share * edgeX, fromY + share * edgeY));
  }
  // A line has no inside, so it gets a width that a hand can hit.
  const reach = form === "solid" ? rounding * placing.size : 3;
  return inside && form === "solid" ? 0 : Math.max(nearest - reach, 0);
}
