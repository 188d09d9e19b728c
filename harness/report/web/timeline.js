// The scrubber with its marks, and the clock.

import { byId, element } from "./dom.js";
import { readSeries } from "./frame_store.js";
import { brief, clamp, lastAtMost } from "./numbers.js";
/** @import { Player } from "./player.js" */

const eventSigns = { crush: "◆", break: "×", law: "!" };

/**
 * A run's step n leads to the state after n + 1 steps. A trace numbers the states themselves.
 * @param {Player} player
 * @param {number} step
 */
export function stateName({ data }, step) {
  if (data.isTrace) {
    return `step ${step}`;
  }
  return step === 0 ? "start" : `end of step ${step - 1}`;
}

/** @param {Player} player */
function mountMarks(player) {
  const { data, first, last } = player;
  /** @type {(mark: HTMLElement, step: number) => void} */
  const place = (mark, step) => {
    mark.style.left = `${100 * clamp((step - first) / (last - first || 1), 0, 1)}%`;
    byId("marks").append(mark);
  };
  for (const step of readSeries(data.splits).steps) {
    const title = `split: ${stateName(player, step)}`;
    place(element("span", { className: "split", title, onclick: () => player.seek(step) }), step);
  }
  for (const [className, sign] of Object.entries(eventSigns)) {
    const events = data.events.filter(({ kind }) => kind === className);
    for (const step of new Set(events.map((event) => event.step))) {
      const here = events.filter((event) => event.step === step);
      const labels = here.map(({ label }) => label);
      const title = `${labels.join("; ")}: ${stateName(player, step)}`;
      const onclick = () => (here[0].bodies.length > 0 ? player.visit(here[0]) : player.seek(step));
      place(element("button", { className, title, ariaLabel: title, onclick }, sign), step);
    }
  }
  for (const moment of data.moments) {
    const title = moment.label;
    const onclick = () => player.visit(moment);
    place(
      element("button", { className: "moment", title, ariaLabel: title, onclick }, "▼"),
      moment.step,
    );
  }
}

/** @param {Player} player */
export function mountTimeline(player) {
  mountMarks(player);
  const scrubber = byId("scrubber", HTMLInputElement);
  Object.assign(scrubber, { min: player.first, max: player.last });
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));

  player.onChange(() => {
    const { cursor, playing } = player.state;
    const { dt } = player.data.stage;
    const step = Math.floor(cursor);
    const isKept = player.steps[lastAtMost(player.steps, step)] === step;
    scrubber.valueAsNumber = step;
    scrubber.ariaValueText = stateName(player, step);
    byId("clock").replaceChildren(
      isKept || playing ? "" : "interpolated · ",
      element("b", {}, stateName(player, step)),
      ` · ${step} of ${player.last}`,
      dt > 0 ? ` · t = ${brief(step * dt, 5)}` : "",
    );
  });
}
