// The strips above the world: which runs it shows, the game's values, and the keys. Each item
// keeps the room of its longest text, so that nothing moves as a run plays.

import { byId, element } from "./dom.js";
import { readSeries } from "./frame_store.js";
import { brief, lastAtMost } from "./numbers.js";
import { stateName } from "./timeline.js";
/** @import { Player } from "./player.js" */
/** @import { Frame } from "./types.js" */

export const runLetters = ["A", "B"];

/**
 * @param {HTMLElement} item
 * @param {string} text
 */
function setText(item, text) {
  // Writing the same text again would undo the reader's selection of it.
  if (item.textContent !== text) {
    item.textContent = text;
  }
}

/** @typedef {(frames: (Frame | undefined)[]) => void} Strip brings itself up to date */

/** @type {(player: Player) => Strip} */
function runsStrip({ data }) {
  const absences = data.runNames.map((name, run) => {
    const sample = element("b", {}, `${["━━", "╍╍"][run]} ${runLetters[run]} `);
    sample.style.color = `var(--tint-${[0, 3][run]})`;
    const absence = element("span", {}, " (no state here)");
    byId("runs").append(element("li", {}, sample, name, absence));
    return absence;
  });
  return (frames) =>
    absences.forEach(({ style }, run) => (style.visibility = frames[run] ? "hidden" : ""));
}

/** @type {(player: Player) => Strip} */
function gameStrip(player) {
  /** @type {Map<string, number>} */
  const longest = new Map();
  for (const [name, value] of player.stores.flatMap(({ frames }) =>
    frames.flatMap((f) => f.game),
  )) {
    longest.set(name, Math.max(longest.get(name) ?? 0, value.length));
  }
  const values = [...longest].map(([name, length]) => {
    const value = element("b", {});
    value.style.minWidth = `${player.stores.length > 1 ? 2 * length + 5 : length}ch`;
    byId("game").append(element("li", {}, `${name} `, value));
    return { name, value };
  });
  const age = element("li", { className: "age" });
  if (values.length > 0 && player.steps.length <= player.last - player.first) {
    age.style.minWidth = `${`as at the ${stateName(player, player.last)}`.length}ch`;
    byId("game").append(age);
  }
  return (frames) => {
    byId("game").hidden = !player.state.switches.game;
    const present = frames.filter((frame) => frame !== undefined);
    for (const { name, value } of values) {
      const texts = present.map(({ game }) => game.find(([own]) => own === name)?.[1] ?? "none");
      setText(value, new Set(texts).size > 1 ? `A ${texts[0]}, B ${texts[1]}` : (texts[0] ?? ""));
    }
    const step = present[0]?.step ?? Infinity;
    const isOld = step < Math.floor(player.state.cursor);
    byId("game").classList.toggle("old", isOld);
    setText(age, isOld ? `as at the ${stateName(player, step)}` : "");
  };
}

/** @type {(player: Player) => Strip} */
function keysStrip({ data, state }) {
  const keys = data.keys.flatMap(({ until, actions }, run) =>
    actions.flatMap(({ name, changes }) => {
      const series = readSeries(changes);
      const label = data.keys.length > 1 ? `${runLetters[run]}: ${name}` : name;
      const item = element("li", {});
      if (series.values.some((value) => value !== 0 && value !== 1)) {
        item.style.minWidth = `${label.length + 12}ch`;
      }
      return series.steps.length > 0 ? [{ run, until, label, series, item }] : [];
    }),
  );
  byId("held").append(...keys.map(({ item }) => item));
  return (frames) => {
    byId("held").hidden = !state.switches.keys;
    const step = Math.floor(state.cursor);
    for (const { run, until, label, series, item } of keys) {
      const isKnown = frames[run] !== undefined && step <= until;
      const value = isKnown ? (series.values[lastAtMost(series.steps, step)] ?? 0) : 0;
      item.className = value !== 0 ? "down" : isKnown ? "" : "unknown";
      item.title = isKnown ? "" : "not known at this step";
      setText(item, value === 0 || value === 1 ? label : `${label} ${brief(value, 4)}`);
    }
  };
}

/** @param {Player} player */
export function mountHud(player) {
  const strips = [runsStrip, gameStrip, keysStrip].map((make) => make(player));
  player.onChange(() => {
    const frames = player.scenes().map((scene) => scene?.frame);
    strips.forEach((show) => show(frames));
  });
}
