// The buttons, switches and keys.

import { byId, element } from "./dom.js";
import { speeds } from "./player.js";
/** @import { Player } from "./player.js" */
/** @import { Frame } from "./types.js" */

const panPixels = 60;
const zoomNotch = 1.5;

/**
 * The switches that this run has a use for. `key` is a letter of the label.
 * @param {Player} player
 */
function switchesFor({ data, stores, first, last }) {
  const frames = stores.flatMap((store) => store.frames);
  const some = (/** @type {(frame: Frame) => number} */ count) => frames.some((f) => count(f) > 0);
  const hasJoints =
    some((frame) => frame.joints.length) || data.events.some(({ kind }) => kind === "break");
  const hasIslands = stores.length === 1 && some((frame) => frame.islands.length);
  const hasKeys = data.keys.some(({ actions }) => actions.some(({ changes }) => changes !== ""));
  const isCrowd = frames.some((frame) => frame.actors.length > 100);
  return [
    { name: "trails", key: "t", on: !isCrowd },
    { name: "contacts", key: "c", on: !isCrowd, useless: !some((frame) => frame.contacts.length) },
    { name: "forces", key: "o", on: false, useless: !some((frame) => frame.contacts.length) },
    { name: "islands", key: "b", on: false, label: "colour by island", useless: !hasIslands },
    { name: "velocities", key: "v", on: false },
    { name: "joints", key: "j", on: true, useless: !hasJoints },
    { name: "tiles", key: "i", on: true, useless: !data.stage.map },
    { name: "keys", key: "k", on: true, useless: !hasKeys },
    { name: "game", key: "g", on: true, useless: !some((frame) => frame.game.length) },
    { name: "follow", key: "l", on: false, label: "follow body" },
    { name: "yDown", key: "y", on: data.stage.yDown, label: "y down" },
    { name: "near", key: "z", on: false, label: "zoom charts", useless: last - first <= 120 },
  ].filter((entry) => !entry.useless);
}

/**
 * @param {Player} player
 * @returns {Record<string, () => void>} by key
 */
function mountSwitches(player) {
  const keys = switchesFor(player).map(({ name, key, on, label = name }) => {
    player.state.switches[name] = on;
    const box = element("input", { type: "checkbox", name, onchange: () => player.flip(name) });
    const at = label.indexOf(key);
    const letter = element("u", {}, key);
    const text = element("span", {}, label.slice(0, at), letter, label.slice(at + 1));
    byId("switches").append(element("label", {}, box, text));
    player.onChange(() => {
      box.checked = player.state.switches[name];
    });
    return [key, () => player.flip(name)];
  });
  return Object.fromEntries(keys);
}

/** @param {Player} player */
function mountButtons(player) {
  const { state, data } = player;
  const actions = {
    play: () => player.playOrPause(),
    back: () => player.stepBy(-1),
    forward: () => player.stepBy(1),
    "skip-back": () => player.skipBy(-1),
    "skip-on": () => player.skipBy(1),
    jump: () => player.visitNext(),
    fit: () => player.fit(),
    "zoom-in": () => player.zoom(zoomNotch),
    "zoom-out": () => player.zoom(1 / zoomNotch),
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", action);
  }
  for (const id of ["skip-back", "skip-on"]) {
    byId(id).hidden = player.steps.length > player.last - player.first;
  }
  byId("jump").hidden = data.moments.length === 0;
  byId("jump").textContent = player.stores.length > 1 ? "Where they part" : "Failure";

  for (const button of document.querySelectorAll("button[data-moment]")) {
    button.removeAttribute("hidden");
    button.addEventListener("click", () => {
      player.visit(data.moments[Number(button.getAttribute("data-moment"))]);
      player.canvas.scrollIntoView({ block: "nearest" });
    });
  }

  const speed = byId("speed", HTMLSelectElement);
  speed.append(...speeds.map((it) => new Option(it < 1 ? `1/${1 / it}×` : `${it}×`, String(it))));
  speed.addEventListener("change", () => player.change({ speed: Number(speed.value) }));
  player.onChange(() => {
    // Setting these in every frame would close an open list, and lose a click.
    if (speed.value !== String(state.speed)) {
      speed.value = String(state.speed);
    }
    const label = state.playing ? "Pause" : "Play";
    if (byId("play").textContent !== label) {
      byId("play").textContent = label;
    }
  });
}

/**
 * Whether the element that has the focus needs this key for itself.
 * @param {KeyboardEvent} event
 */
function isTakenKey({ target, key }) {
  if (!(target instanceof Element)) {
    return false;
  }
  return (
    target.matches("input[type=search], .table") ||
    (target.matches("select") && (key === " " || key.length > 1)) ||
    (target.matches("button, summary, input[type=checkbox]") && key === " ")
  );
}

/** @param {Player} player */
export function mountControls(player) {
  mountButtons(player);
  /** @type {Record<string, (shift: boolean) => void>} */
  const keys = {
    " ": () => player.playOrPause(),
    arrowleft: (shift) => player.stepBy(shift ? -10 : -1),
    arrowright: (shift) => player.stepBy(shift ? 10 : 1),
    home: () => player.seek(player.first),
    end: () => player.seek(player.last),
    ",": () => player.skipBy(-1),
    ".": () => player.skipBy(1),
    "[": () => player.changeSpeed(-1),
    "]": () => player.changeSpeed(1),
    f: () => player.visitNext(),
    "+": () => player.zoom(zoomNotch),
    "=": () => player.zoom(zoomNotch),
    "-": () => player.zoom(1 / zoomNotch),
    0: () => player.fit(),
    w: () => player.pan(0, -panPixels),
    a: () => player.pan(-panPixels, 0),
    s: () => player.pan(0, panPixels),
    d: () => player.pan(panPixels, 0),
    n: (shift) => player.chooseNext(shift ? -1 : 1),
    escape: () => player.change({ chosen: null }),
    ...mountSwitches(player),
  };
  // A button that the mouse has used would keep the focus, and take Space for itself.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element && target.closest("button, label, summary")) {
      // A label hands the focus to its box after this.
      setTimeout(() => player.canvas.focus({ preventScroll: true }));
      player.canvas.focus({ preventScroll: true });
    }
  });
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    // Many layouts need AltGr for brackets, and Windows reports that as Ctrl and Alt.
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (action && !isShortcut && !isTakenKey(event)) {
      event.preventDefault();
      action(event.shiftKey);
    }
  });
}
