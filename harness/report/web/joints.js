// Draws joints, in the styles of report/html/joint_style.hpp, and where they have just broken.

import { addCircle, addLine, paint } from "./dom.js";
import { stateSize } from "./frame_store.js";
import { clamp } from "./numbers.js";
import { addWorldLine } from "./overlays.js";
import { unwrapped } from "./scene.js";
/** @import { Lens } from "./lens.js" */
/** @import { Easel } from "./overlays.js" */
/** @import { Joint, MarkedEvent, Point, Scene } from "./types.js" */

const linePieces = 16;
const breakFadeSeconds = 0.5;

/**
 * An anchor moves on with its body.
 * @param {Lens} lens
 * @param {Scene} scene
 * @param {Joint["ends"][0]} end
 * @returns {Point}
 */
function anchorNow(lens, { frame, poses }, { slot, anchor }) {
  if (slot < 0) {
    return anchor;
  }
  const [x, y, angle] = frame.states.subarray(slot * stateSize);
  const [armX, armY] = unwrapped(lens.stage, [anchor[0] - x, anchor[1] - y]);
  const turn = poses[3 * slot + 2] - angle;
  return [
    anchor[0] - armX + poses[3 * slot] - x + armX * Math.cos(turn) - armY * Math.sin(turn),
    anchor[1] - armY + poses[3 * slot + 1] - y + armX * Math.sin(turn) + armY * Math.cos(turn),
  ];
}

/**
 * How deep a parabola of a rope's length hangs between two points; 0 unless it is a slack rope.
 * @param {Joint} joint
 * @param {Point} from
 * @param {Point} to
 */
export function sagOf({ link: { line, length }, force }, from, to) {
  const chordSquared = (to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2;
  const spare = length ** 2 - chordSquared;
  const isSlack = line === "rope" && force === 0 && spare > 1e-4 * chordSquared;
  return isSlack ? Math.sqrt(3 * spare) / 4 : 0;
}

/**
 * @param {Lens} lens
 * @param {Joint} joint
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
function jointLine(lens, joint, from, to) {
  const sag = sagOf(joint, from, to);
  if (sag === 0 && joint.link.line !== "coil") {
    return [from, to];
  }
  const [across, along] = [to[0] - from[0], to[1] - from[1]];
  const down = lens.stage.yDown ? 1 : -1;
  const chord = Math.hypot(across, along) * (across * down < 0 ? -1 : 1);
  const [asideX, asideY] = chord === 0 ? [0, down] : [-along / chord, across / chord];
  return Array.from({ length: linePieces + 1 }, (_, k) => {
    const share = k / linePieces;
    const turn = k < 3 || k > linePieces - 3 ? 0 : (-1) ** k;
    const offset = sag > 0 ? 4 * sag * share * (1 - share) : (5 * turn) / lens.scale;
    return [from[0] + share * across + offset * asideX, from[1] + share * along + offset * asideY];
  });
}

/**
 * @param {Easel} easel
 * @param {Scene} scene
 */
export function drawJoints({ context, lens, palette }, scene) {
  const [lines, pulls, pins] = [new Path2D(), new Path2D(), new Path2D()];
  /** @type {Record<string, (x: number, y: number, size: number) => void>} */
  const addPin = {
    round: (x, y, size) => addCircle(pins, [x, y], size),
    square: (x, y, size) => pins.rect(x - size, y - size, 2 * size, 2 * size),
    hub: (x, y, size) => addCircle(lines, [x, y], 2 * size),
    cross: (x, y) => {
      addLine(lines, [x - 6, y], [x + 6, y]);
      addLine(lines, [x, y - 6], [x, y + 6]);
    },
  };
  for (const joint of scene.joints) {
    const { link, ends } = joint;
    // Pins shrink with their bodies, which they would otherwise hide.
    const radii = ends.map(({ slot }) => scene.frame.actors[slot]?.radius ?? Infinity);
    const size = clamp((Math.min(...radii) * lens.scale) / 4, 0.5, 3);
    const [a, b] = ends.map((end) => anchorNow(lens, scene, end));
    addWorldLine(link.line === "pull" ? pulls : lines, lens, jointLine(lens, joint, a, b));
    [a, b].forEach((anchor, end) => {
      lens.images(...anchor, 0).forEach((point) => addPin[link.pins[end]](...point, size));
    });
  }
  paint(context, pulls, { colour: palette.ink, width: 1.2, dashes: [3, 3] });
  paint(context, lines, { colour: palette.ink, width: 1.2 });
  paint(context, pins, { colour: palette.panel, fill: 1, alpha: 0 });
  paint(context, pins, { colour: palette.ink, width: 1.2 });
}

/**
 * A cross, which fades, where each joint broke.
 * @param {Easel} easel
 * @param {MarkedEvent[]} events
 * @param {number} cursor
 * @param {number} stepsPerSecond
 */
export function drawBreaks({ context, lens, palette }, events, cursor, stepsPerSecond) {
  for (const { kind, step, point } of events) {
    const age = (cursor - step) / (breakFadeSeconds * stepsPerSecond);
    if (kind === "break" && age >= 0 && age < 1) {
      const path = new Path2D();
      for (const [x, y] of lens.images(...point, 0)) {
        addLine(path, [x - 5, y - 5], [x + 5, y + 5]);
        addLine(path, [x + 5, y - 5], [x - 5, y + 5]);
      }
      paint(context, path, { colour: palette.ink, width: 2, alpha: 1 - age });
    }
  }
}
