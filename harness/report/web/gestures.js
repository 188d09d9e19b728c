// The mouse and fingers on the world: a click chooses, a drag pans, and the wheel or a pinch zooms.

/** @import { Player } from "./player.js" */
/** @import { Point } from "./types.js" */

/** A press that moves fewer pixels is a click. */
const clickSlack = 4;

/** @param {Player} player */
export function mountGestures(player) {
  const { canvas } = player;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let moved = 0;
  /** @type {(event: MouseEvent) => Point} */
  const placeOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      canvas.setPointerCapture(event.pointerId);
      moved = pointers.size > 0 ? Infinity : 0;
      pointers.set(event.pointerId, placeOf(event));
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) {
      return;
    }
    pointers.set(event.pointerId, to);
    moved += Math.hypot(to[0] - from[0], to[1] - from[1]);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) {
      const span = (/** @type {Point} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      player.zoom(span(to) / span(from), other);
    } else if (moved >= clickSlack) {
      player.pan(from[0] - to[0], from[1] - to[1]);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && moved < clickSlack) {
      player.change({ chosen: player.lens().pick(player.presentScenes(), placeOf(event)) });
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      player.zoom(Math.exp(-pixels / 400), placeOf(event));
    },
    { passive: false },
  );
}
