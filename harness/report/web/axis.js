// The value axis of a chart.

import { brief, clamp, digitsToTell, roundTicks } from "./numbers.js";

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} share 0 at the bottom, and 1 at the top
 * @property {{share: number, label: string}[]} ticks
 * @property {string} remark
 */

/** The share of a log axis that lies between zero and its lowest power of ten. */
const zeroBand = 0.16;

/** @param {number[]} values */
function extremes(values) {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/**
 * @param {number[]} values
 * @param {number[]} gates
 * @returns {Axis}
 */
export function logAxis(values, gates) {
  const positive = [...values, ...gates].filter((value) => value > 0 && value < Infinity);
  const [least, most] = positive.length > 0 ? extremes(positive) : [1, 1];
  const decades = Math.ceil(Math.log10(most) + 0.3) - Math.floor(Math.log10(least) - 0.3);
  const stride = Math.ceil(Math.max(decades, 3) / 3);
  const high = Math.ceil(Math.log10(most) + 0.3);
  const strides = Math.max(Math.ceil(decades / stride), 3);
  const low = high - strides * stride;
  /** @type {Axis["share"]} */
  const share = (value) =>
    value > 0
      ? Math.min(zeroBand + ((1 - zeroBand) * (Math.log10(value) - low)) / (high - low), 1)
      : 0;
  const ticks = Array.from({ length: strides + 1 }, (_, k) => ({
    share: zeroBand + ((1 - zeroBand) * k) / strides,
    label: brief(Number(`1e${low + k * stride}`), 1),
  }));
  return { share, ticks: [{ share: 0, label: "0" }, ...ticks], remark: "" };
}

/**
 * A value that hardly changes is shown as its difference from the first, which labels can hold.
 * @param {number[]} values
 * @param {number[]} gates
 * @returns {Axis}
 */
export function linearAxis(values, gates) {
  const finite = [...values, ...gates].filter(Number.isFinite);
  const [least, most] = finite.length > 0 ? extremes(finite) : [0, 0];
  const isFlat = most > least && most - least < 1e-3 * Math.abs(most);
  const base = isFlat ? finite[0] : 0;
  const room = most > least ? most / 16 - least / 16 : Math.abs(most) / 2 || 1;
  const [low, high] = [least - base - room, most - base + room];
  const place = (/** @type {number} */ value) => (value / 2 - low / 2) / (high / 2 - low / 2);
  return {
    share: (value) => clamp(place(value - base), 0, 1),
    ticks: roundTicks(low, high, 5).map((tick) => ({
      share: place(tick),
      label: (isFlat && tick > 0 ? "+" : "") + brief(tick, 5),
    })),
    remark: isFlat ? `from ${brief(base, digitsToTell([least, most], 8))}` : "",
  };
}
