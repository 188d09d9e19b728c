// The text about the chosen body in the present frame.

import { bodyDetails } from "./body_details.js";
import { byId, element } from "./dom.js";
import { stateFields, stateSize } from "./frame_store.js";
import { runLetters } from "./hud.js";
import { isLit, slotOf } from "./scene.js";
import { stateName } from "./timeline.js";
/** @import { Player } from "./player.js" */
/** @import { Frame, Readout } from "./types.js" */

const shownFields = ["x", "y", "vx", "vy", "angle", "spin", "mass", "inertia"];
const listFields = ["parts", "joints", "touches"];

/**
 * The shortest text that reads back as the same number.
 * @param {number} value
 */
const exactText = (value) => (Object.is(value, -0) ? "-0" : String(value));

/**
 * Shows one text for a field in which the runs agree, and else that of each.
 * @param {string} id
 * @param {Readout[][]} runs
 */
function showFields(id, runs) {
  const fields = runs.map((readouts) => new Map(readouts));
  const rows = [...new Set(runs.flat().map(([field]) => field))].map((field) => {
    const texts = fields.map((run) => run.get(field) ?? "none");
    const differs = new Set(texts).size > 1;
    const text = differs ? texts.map((it, run) => `${runLetters[run]} ${it}`).join("\n") : texts[0];
    const value = element("dd", { className: differs ? "differs" : "" }, text);
    const className = listFields.includes(field) ? "wide" : "";
    return element("div", { className }, element("dt", {}, field), value);
  });
  byId(id).replaceChildren(...rows);
  byId(id).hidden = rows.length === 0;
}

/**
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Readout[]}
 */
function stateReadouts({ states }, slot) {
  return shownFields.map((field) => [
    field,
    exactText(states[slot * stateSize + stateFields.indexOf(field)]),
  ]);
}

/**
 * @param {Player} player
 * @param {(Frame | undefined)[]} frames
 */
function showBody(player, frames) {
  const { chosen, moment } = player.state;
  /**
   * What each run says of the body, if it has it.
   * @template Item
   * @param {(frame: Frame, slot: number) => Item} read
   */
  const inEachRun = (read) =>
    frames.map((frame) => {
      const slot = frame ? slotOf(frame, chosen) : -1;
      return frame && slot >= 0 ? read(frame, slot) : undefined;
    });
  for (const [id, read] of Object.entries({ inspector: stateReadouts, details: bodyDetails })) {
    showFields(
      id,
      inEachRun(read).map((readouts) => readouts ?? []),
    );
  }
  if (!chosen) {
    byId("chosen").replaceChildren("or click one, for its exact state");
    return;
  }
  const roles = inEachRun(({ roles: all, asleep }, slot) => {
    const { type, sensor, group } = all[slot];
    const kind = player.data.isTrace ? "" : `${type}${sensor ? " sensor" : ""}`;
    return [kind, asleep[slot] && "asleep", group && `group ${group}`].filter(Boolean).join(" · ");
  });
  const present = [...new Set(roles.filter((role) => role !== undefined))];
  const step = inEachRun((frame) => frame.step).find((each) => each !== undefined);
  const isThinned = frames.some((other) => other && other.actors.length < other.allBodies);
  const absence = `${isThinned ? "not shown" : "not there"} at this step`;
  const remarks = [
    ...present.map((role, run) =>
      role && present.length > 1 ? `${runLetters[run]} ${role}` : role,
    ),
    isLit(moment, chosen) && (frames.length > 1 ? "differs" : "blamed"),
    step === undefined ? absence : stateName(player, step),
  ];
  byId("chosen").replaceChildren(
    element("b", {}, chosen.name || "no name"),
    ` · ${remarks.filter(Boolean).join(" · ")}`,
  );
}

/** @param {Player} player */
export function mountInspector(player) {
  /** @type {unknown[]} */
  let shown = [];
  player.onChange(() => {
    const frames = player.scenes().map((scene) => scene?.frame);
    const { chosen, moment } = player.state;
    // Writing the same text again would undo the reader's selection of it.
    const wanted = [...frames, chosen, moment];
    if (wanted.some((part, k) => part !== shown[k])) {
      shown = wanted;
      showBody(player, frames);
    }
  });
}
