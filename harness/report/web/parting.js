// The charts of a verify page: how far each run is from the scenario's own.

import { Chart } from "./charts.js";
import { byId, element, readPalette } from "./dom.js";
/** @import { ChartData } from "./types.js" */

/**
 * What report/html/verify_page.cpp writes into the page.
 * @typedef {{steps: number, horizon: number | null, charts: ChartData[]}} Parting
 */

function startParting() {
  /** @type {Parting} */
  const { steps, horizon, charts: all } = JSON.parse(byId("data").textContent ?? "");
  const moments = horizon === null ? [] : [{ step: horizon, label: "horizon", bodies: [] }];
  const place = element("p", { id: "place", className: "hint" });
  let cursor = horizon ?? steps;

  /** @param {number} step */
  function seek(step) {
    cursor = Math.round(step);
    place.textContent = `The values are those at step ${cursor}; drag across a chart for others.`;
    charts.forEach((chart) => chart.showCursor(cursor));
  }

  function draw() {
    const palette = readPalette();
    charts.forEach((chart) => chart.draw(palette, [0, Math.max(steps, 1)], moments));
    seek(cursor);
  }

  const charts = all.map((data) => new Chart({ ...data, gateName: "visible from" }, seek));
  byId("parting").append(...charts.map((chart) => chart.figure), place);
  addEventListener("themechange", draw);
  new ResizeObserver(draw).observe(charts[0].figure.querySelector("canvas") ?? document.body);
}

startParting();
