// The charts, which share the player's cursor.

import { linearAxis, logAxis } from "./axis.js";
import { addCircle, addLine, byId, element, freshContext, paint } from "./dom.js";
import { readSeries } from "./frame_store.js";
import { brief, clamp, digitsToTell, lastAtMost, roundTicks } from "./numbers.js";
/** @import { Axis } from "./axis.js" */
/** @import { Palette } from "./dom.js" */
/** @import { Player } from "./player.js" */
/** @import { ChartData, Moment, Point, Series } from "./types.js" */

const plotInset = { left: 54, right: 10, top: 8, bottom: 18 };
/** The steps that zoomed charts show. */
const nearSteps = 120;
/** The one after those of the accounts. */
const totalStyle = 13;

/**
 * Styles differ in more than colour. Each account of the ledger has its own.
 * @param {Palette} palette
 * @param {number} style
 */
function curveStyle({ tints, ink }, style) {
  if (style === totalStyle) {
    return { colour: ink, dashes: [1, 3] };
  }
  const colour = [tints[0], tints[3], tints[1], tints[2], tints[4], ink][style % 6];
  const dashes = [
    [],
    [7, 2],
    [],
    [7, 2, 2, 2],
    [4, 2],
    [],
    [2, 2],
    [4, 3],
    [9, 4],
    [2, 4],
    [],
    [2, 3],
    [9, 3, 2, 3],
  ];
  return { colour, dashes: dashes[style] };
}

/**
 * @param {Path2D} path
 * @param {Point} centre
 * @param {number} style a circle, a square, a triangle or a cross
 */
function addMarker(path, [x, y], style) {
  if (style === 0) {
    addCircle(path, [x, y], 3);
  } else if (style === 1) {
    path.rect(x - 3, y - 3, 6, 6);
  } else if (style === 2) {
    addLine(path, [x, y - 4], [x + 4, y + 3], [x - 4, y + 3], [x, y - 4]);
  } else {
    addLine(path, [x - 3, y - 3], [x + 3, y + 3]);
    addLine(path, [x - 3, y + 3], [x + 3, y - 3]);
  }
}

/**
 * The value at a step. Where thinning has taken it, that of the last step that was kept.
 * @param {Series} series
 * @param {number} step
 * @param {ChartData} chart
 */
function valueText({ steps, values }, step, { dots, log, gates, peaks }) {
  const index = lastAtMost(steps, step);
  const isExact = steps[index] === step;
  if (
    index < 0 ||
    Number.isNaN(values[index]) ||
    (!isExact && (dots || peaks || index === steps.length - 1))
  ) {
    return "–";
  }
  return (
    brief(values[index], log ? 2 : digitsToTell(gates, 6)) + (isExact ? "" : ` at ${steps[index]}`)
  );
}

/**
 * Buttons that lead to where a curve rises highest, and to where it falls lowest.
 * @param {string} name
 * @param {Series} series
 * @param {(step: number) => void} seek
 */
function peakButtons(name, { steps, values }, seek) {
  return [1, -1].flatMap((sign) => {
    const peak = values.reduce(
      (best, value, k) => (sign * value > sign * values[best] ? k : best),
      0,
    );
    const extreme = sign > 0 ? "highest" : "lowest";
    const title = `Go to the ${extreme} of ${name}: ${brief(values[peak], 6)} at ${steps[peak]}`;
    const onclick = () => seek(steps[peak]);
    const properties = { className: extreme, title, ariaLabel: title, onclick };
    return sign * values[peak] > 0 ? [element("button", properties, sign > 0 ? "▲" : "▼")] : [];
  });
}

export class Chart {
  #remark = element("span", { className: "remark" });
  #canvas = element("canvas", {});
  #cursor = element("div", { className: "cursor" });
  /** @type {Point} the first and the last step that it shows */
  #range = [0, 1];
  #width = 1;

  /**
   * @param {ChartData} data
   * @param {(step: number) => void} seek
   */
  constructor(data, seek) {
    this.data = data;
    this.curves = data.curves.map(({ name, style, points }) => ({
      name,
      style,
      series: readSeries(points),
      sample: element("canvas", {}),
      value: element("span", { className: "value" }),
    }));
    const plot = element("div", { className: "plot" }, this.#cursor, this.#canvas);
    Object.assign(this.#canvas, { role: "img", ariaLabel: `${data.heading}: ${data.title}` });
    plot.onpointerdown = (event) => {
      plot.setPointerCapture(event.pointerId);
      // Zoomed charts move with the cursor, so a drag keeps to the range that it began in.
      const [first, last] = this.#range;
      const left = plot.getBoundingClientRect().left + plotInset.left;
      plot.onpointermove = ({ clientX }) =>
        seek(first + (last - first) * clamp((clientX - left) / this.#width, 0, 1));
      plot.onpointermove(event);
    };
    plot.onlostpointercapture = () => (plot.onpointermove = null);

    const hasLegend = data.curves[0].name !== "";
    const caption = element("figcaption", {}, element("span", { title: data.title }, data.title));
    const legend = this.curves.map(({ sample, name, series, value }) =>
      element(
        "li",
        {},
        sample,
        name,
        ...(data.peaks ? peakButtons(name, series, seek) : []),
        value,
      ),
    );
    this.figure = element("figure", { className: "chart panel" }, caption, this.#remark, plot);
    if (hasLegend) {
      this.figure.append(element("ul", {}, ...legend));
    } else {
      caption.append(this.curves[0].value);
    }
  }

  /** @param {number} step */
  #x(step) {
    const [first, last] = this.#range;
    return plotInset.left + (this.#width * (step - first)) / (last - first);
  }

  /** @param {number} share */
  #y(share) {
    const floor = this.#canvas.clientHeight - plotInset.bottom;
    return floor - share * (floor - plotInset.top);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Palette} palette
   * @param {Axis} axis
   * @param {Moment[]} moments
   */
  #drawFrame(context, palette, axis, moments) {
    const [left, right] = this.#range.map((step) => this.#x(step));
    const [rules, marks] = [new Path2D(), new Path2D()];
    Object.assign(context, {
      fillStyle: palette.faint,
      textAlign: "right",
      textBaseline: "middle",
    });
    for (const { share, label } of axis.ticks) {
      addLine(rules, [left, this.#y(share)], [right, this.#y(share)]);
      context.fillText(label, left - 5, this.#y(share), plotInset.left - 6);
    }
    context.textAlign = "center";
    const pitch = 20 + context.measureText(String(this.#range[1])).width;
    for (const step of roundTicks(
      ...this.#range,
      Math.max(Math.floor(this.#width / pitch), 2),
      1,
    )) {
      const half = context.measureText(String(step)).width / 2;
      const x = Math.min(this.#x(step), this.#canvas.clientWidth - half);
      context.fillText(String(step), x, this.#y(0) + 11);
      addLine(rules, [this.#x(step), this.#y(0)], [this.#x(step), this.#y(0) + 4]);
    }
    for (const x of moments
      .map(({ step }) => this.#x(step))
      .filter((at) => at >= left && at <= right)) {
      addLine(marks, [x, this.#y(0)], [x, this.#y(1)]);
    }
    paint(context, rules, { colour: palette.rule, width: 1 });
    paint(context, marks, { colour: palette.bad, width: 5, alpha: 0.18 });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Palette} palette
   * @param {Axis} axis
   */
  #drawGates(context, palette, axis) {
    const [left, right] = this.#range.map((step) => this.#x(step));
    for (const gate of this.data.gates) {
      const [line, y] = [new Path2D(), this.#y(axis.share(gate))];
      addLine(line, [left, y], [right, y]);
      paint(context, line, { colour: palette.bad, width: 1, dashes: [5, 3] });
    }
  }

  /**
   * Beside the title, where no curve can cross it.
   * @param {Axis} axis
   */
  #showRemark(axis) {
    const gates = [...new Set(this.data.gates)].sort((a, b) => a - b);
    const digits = digitsToTell(gates, 6);
    const limits = gates.map((gate) => brief(gate, digits)).join(" and ");
    this.#remark.replaceChildren(
      axis.remark,
      element("i", {}, gates.length > 0 ? ` ╌ ${this.data.gateName ?? "gate"} ${limits}` : ""),
    );
  }

  /**
   * @param {Palette} palette
   * @param {Point} range
   * @param {Moment[]} moments
   */
  draw(palette, range, moments) {
    const { log, dots, gates } = this.data;
    this.#range = range;
    this.#width = this.#canvas.clientWidth - plotInset.left - plotInset.right;
    const parts = this.curves.map(({ series: { steps, values } }) => {
      const ends = [Math.max(lastAtMost(steps, range[0]), 0), lastAtMost(steps, range[1]) + 2];
      return { steps: steps.slice(...ends), values: values.slice(...ends) };
    });
    const axis = (log ? logAxis : linearAxis)(
      parts.flatMap((part) => part.values),
      gates,
    );
    this.#showRemark(axis);
    const context = freshContext(this.#canvas);
    this.#drawFrame(context, palette, axis, moments);
    context.rect(plotInset.left - 4, 0, this.#width + 8, this.#canvas.clientHeight);
    context.clip();

    const ceiling = log && gates.length > 0 ? Math.max(...gates) : Infinity;
    this.curves.forEach(({ style, sample }, k) => {
      const { steps, values } = parts[k];
      const [path, peaks, stroke] = [new Path2D(), new Path2D(), new Path2D()];
      const has = (/** @type {number} */ at) => !Number.isNaN(values[at] ?? NaN);
      for (const at of [...steps.keys()].filter(has)) {
        /** @type {Point} */
        const point = [this.#x(steps[at]), this.#y(axis.share(values[at]))];
        if (dots || (!has(at - 1) && !has(at + 1))) {
          addMarker(path, point, dots ? style : 0);
        } else {
          path[has(at - 1) ? "lineTo" : "moveTo"](...point);
        }
        // A spike is one step wide, and easy to miss.
        if (!dots && values[at] > ceiling && !(values[at - 1] > ceiling)) {
          addCircle(peaks, point, 2.2);
        }
      }
      const look = { ...curveStyle(palette, style), ...(dots ? { dashes: [] } : {}) };
      paint(context, path, { ...look, width: log ? 1.1 : 1.6 });
      paint(context, peaks, { colour: palette.bad, fill: 1, alpha: 0 });
      if (dots) {
        addMarker(stroke, [11, 5], style);
      } else {
        addLine(stroke, [0, 5], [22, 5]);
      }
      paint(freshContext(sample), stroke, look);
    });
    this.#drawGates(context, palette, axis);
  }

  /** @param {number} cursor */
  showCursor(cursor) {
    this.#cursor.style.left = `${this.#x(cursor)}px`;
    for (const { series, value } of this.curves) {
      value.textContent = valueText(series, Math.floor(cursor), this.data);
    }
  }
}

/**
 * @param {Player} player
 * @returns {(palette: Palette) => void} brings the charts up to date
 */
export function mountCharts(player) {
  const all = player.data.charts;
  const charts = all.map((data, k) => {
    const chart = new Chart(data, (step) => player.seek(step));
    // Charts of one curve go in pairs, after one of full width if their number is odd.
    const group = all.filter(({ heading }) => heading === data.heading);
    const isSimple = group.every(({ curves }) => curves[0].name === "");
    chart.figure.classList.toggle(
      "half",
      isSimple && (group.length % 2 === 0 || data !== group[0]),
    );
    if (data.heading !== all[k - 1]?.heading) {
      byId("charts").append(element("h2", {}, data.heading));
    }
    byId("charts").append(chart.figure);
    return chart;
  });

  /** @type {unknown[]} */
  let drawn = [];
  return (palette) => {
    const { first, last, state } = player;
    const from = clamp(Math.floor(state.cursor) - nearSteps / 2, first, last - nearSteps);
    /** @type {Point} */
    const range = state.switches.near
      ? [from, from + nearSteps]
      : [first, Math.max(last, first + 1)];
    const wanted = [palette, byId("charts").clientWidth, devicePixelRatio, ...range];
    if (wanted.some((part, k) => part !== drawn[k])) {
      drawn = wanted;
      charts.forEach((chart) => chart.draw(palette, range, player.data.moments));
    }
    charts.forEach((chart) => chart.showCursor(state.cursor));
  };
}
