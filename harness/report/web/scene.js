// Where things are between two frames.

import { stateSize } from "./frame_store.js";
import { lastAtMost } from "./numbers.js";
/** @import { Actor, Figure, FrameStore, Frame, Moment, Point, Scene, Stage } from "./types.js" */

/**
 * Where each body of `frame` is among those of `next`, or −1.
 * @param {Frame} frame
 * @param {Frame} next
 */
export function slotsIn(frame, next) {
  /** @type {Map<Actor, number> | undefined} */
  let slots;
  return frame.actors.map((actor, slot) => {
    if (next.actors[slot] === actor) {
      return slot;
    }
    slots ??= new Map(next.actors.map((other, k) => [other, k]));
    return slots.get(actor) ?? -1;
  });
}

/**
 * On a torus, the image of `move` that is nearest to `expected`.
 * @param {Stage} stage
 * @param {Point} move
 * @param {Point} [expected]
 * @returns {Point}
 */
export function unwrapped({ boundary, size }, move, expected = [0, 0]) {
  const along = (/** @type {number} */ axis) =>
    move[axis] + size[axis] * Math.round((expected[axis] - move[axis]) / size[axis]);
  return boundary === "wrap" ? [along(0), along(1)] : move;
}

/**
 * How far a body moves from one frame to the next. Null if it was put there at once.
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {number} slot
 * @param {Frame} next
 * @param {number} nextSlot
 */
export function travel(stage, frame, slot, next, nextSlot) {
  const [a, i, b, k] = [frame.states, slot * stateSize, next.states, nextSlot * stateSize];
  const steps = next.step - frame.step;
  const time = steps * stage.dt;
  const move = unwrapped(
    stage,
    [b[k] - a[i], b[k + 1] - a[i + 1]],
    [((a[i + 3] + b[k + 3]) * time) / 2, ((a[i + 4] + b[k + 4]) * time) / 2],
  );
  const [left, low, right, high] = stage.view;
  const speeds = Math.hypot(a[i + 3], a[i + 4]) + Math.hypot(b[k + 3], b[k + 4]);
  const reach =
    stage.dt > 0
      ? 2 * (speeds * time + frame.actors[slot].radius)
      : Math.min(right - left, high - low) / 2;
  return Math.hypot(move[0], move[1]) <= (steps > 1 ? Infinity : reach) ? move : null;
}

/**
 * Figures have no identity, so one moves only toward a like figure that is close by.
 * @param {Figure} figure
 * @param {Figure | undefined} next
 * @param {number} share
 * @param {number} steps between the two
 * @returns {Figure}
 */
function figureBetween(figure, next, share, steps) {
  const { points, closed } = figure;
  if (next?.points.length !== points.length || points.length === 0) {
    return figure;
  }
  const away = (/** @type {Point} */ [x, y]) => Math.hypot(x - points[0][0], y - points[0][1]);
  const extent = points.reduce((most, point) => Math.max(most, away(point)), 0);
  if (away(next.points[0]) > 1.2 * extent * steps) {
    return figure;
  }
  return {
    closed,
    points: points.map(([x, y], k) => [
      x + share * (next.points[k][0] - x),
      y + share * (next.points[k][1] - y),
    ]),
  };
}

/**
 * @param {Stage} stage
 * @param {FrameStore} store
 * @param {number} cursor
 * @returns {Scene | null} null where the frame store has no state
 */
export function sceneAt(stage, store, cursor) {
  const index = lastAtMost(store.steps, cursor);
  const [frame, next] = [store.frames[index], store.frames[index + 1]];
  const leadsOn = next !== undefined && next.step <= store.wholeUntil;
  if (frame === undefined || (!leadsOn && cursor >= frame.step + 1)) {
    return null;
  }
  const poses = new Float64Array(3 * frame.actors.length);
  for (let to = 0, from = 0; to < poses.length; to += 3, from += stateSize) {
    poses[to] = frame.states[from];
    poses[to + 1] = frame.states[from + 1];
    poses[to + 2] = frame.states[from + 2];
  }
  if (!leadsOn || cursor === frame.step) {
    return { store, index, frame, poses, figures: frame.figures, joints: frame.joints };
  }
  const steps = next.step - frame.step;
  const share = (cursor - frame.step) / steps;
  slotsIn(frame, next).forEach((nextSlot, slot) => {
    const move = nextSlot < 0 ? null : travel(stage, frame, slot, next, nextSlot);
    if (move) {
      poses[3 * slot] += share * move[0];
      poses[3 * slot + 1] += share * move[1];
      poses[3 * slot + 2] += share * (next.states[nextSlot * stateSize + 2] - poses[3 * slot + 2]);
    }
  });
  const figures = frame.figures.map((figure, k) =>
    figureBetween(figure, next.figures[k], share, steps),
  );
  const lasting = new Set(next.joints.map((joint) => joint.link));
  const joints = frame.joints.filter((joint) => lasting.has(joint.link));
  return { store, index, frame, poses, figures, joints };
}

/**
 * The chosen body, or else its namesake from the other run; or −1.
 * @param {Frame} frame
 * @param {Actor | null} chosen
 */
export function slotOf(frame, chosen) {
  const slot = chosen ? frame.actors.indexOf(chosen) : -1;
  return slot < 0 && chosen?.name ? frame.actors.findIndex((a) => a.name === chosen.name) : slot;
}

/**
 * Whether the moment blames this body, or the one that it is a fragment of.
 * @param {Moment | null} moment
 * @param {Actor} actor
 */
export function isLit(moment, { name }) {
  return (
    moment !== null &&
    moment.bodies.some(
      (blamed) => name.startsWith(blamed) && (name === blamed || name[blamed.length] === "/"),
    )
  );
}
