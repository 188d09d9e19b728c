// Reads the frame stores and series that report/html/frame_text.cpp writes.

/** @import { Actor, FrameStore, Frame, Point, Readout, Series } from "./types.js" */

export const stateFields = ["x", "y", "angle", "vx", "vy", "spin", "mass", "inertia"];
export const stateSize = stateFields.length;

const bodyTypes = ["dynamic", "static", "kinematic"];
const jointTypes = ["distance", "spring", "hinge", "slider", "weld"];

class ByteReader {
  #at = 0;
  #view;

  /** @param {string} base64 */
  constructor(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; ++k) {
      bytes[k] = text.charCodeAt(k);
    }
    this.#view = new DataView(bytes.buffer);
  }

  /** @param {number} size */
  #take(size) {
    this.#at += size;
    return this.#at - size;
  }

  get done() {
    return this.#at === this.#view.byteLength;
  }

  byte = () => this.#view.getUint8(this.#take(1));
  float = () => this.#view.getFloat32(this.#take(4), true);
  double = () => this.#view.getFloat64(this.#take(8), true);

  count() {
    for (let count = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      count += (byte & 127) * weight;
      if (byte < 128) {
        return count;
      }
    }
  }

  text() {
    const size = this.count();
    return new TextDecoder().decode(new Uint8Array(this.#view.buffer, this.#take(size), size));
  }

  /**
   * @template Item
   * @param {() => Item} read
   */
  list(read) {
    return Array.from({ length: this.count() }, read);
  }

  /**
   * An entry of a table, which is defined where it is first used.
   * @template Item
   * @param {Item[]} table
   * @param {() => Item} read
   */
  shared(table, read) {
    return (table[this.count()] ??= read());
  }
}

class FrameReader extends ByteReader {
  /** @type {string[]} */
  #words = [];
  /** @type {number[][]} */
  #outlines = [];
  /** @type {{actor: Actor, state: Float64Array}[]} */
  #bodies = [];

  #word = () => this.shared(this.#words, () => this.text());
  /** @type {() => Readout} */
  #readout = () => [this.#word(), this.#word()];

  #newBody = () => ({
    actor: {
      name: this.#word(),
      group: this.#word(),
      type: bodyTypes[this.count()],
      sensor: this.count() === 1,
      tint: this.count(),
      radius: this.double(),
      outline: this.shared(this.#outlines, () =>
        Array.from({ length: this.count() / 4 }, this.float),
      ),
    },
    state: new Float64Array(stateSize),
  });

  #readBodies() {
    const count = this.count();
    const states = new Float64Array(count * stateSize);
    const actors = Array.from({ length: count }, (_, slot) => {
      const { actor, state } = this.shared(this.#bodies, this.#newBody);
      for (let changed = this.byte(), field = 0; changed !== 0; changed >>= 1, ++field) {
        if (changed & 1) {
          state[field] = this.double();
        }
      }
      states.set(state, slot * stateSize);
      return actor;
    });
    const asleep = new Uint8Array(count);
    for (let runs = this.count(), run = 0, slot = 0; run < runs; ++run) {
      const end = slot + this.count();
      asleep.fill(run % 2, slot, end);
      slot = end;
    }
    return { actors, states, asleep };
  }

  #jointEnd = () => ({
    slot: this.count() - 1,
    anchor: /** @type {Point} */ ([this.double(), this.double()]),
  });

  /** @type {() => Frame} */
  frame = () => ({
    step: this.count(),
    allBodies: this.count(),
    ...this.#readBodies(),
    contacts: Float64Array.from({ length: 3 * this.count() }, (_, k) =>
      k % 3 < 2 ? this.double() : this.float(),
    ),
    joints: this.list(() => ({
      type: jointTypes[this.count()],
      ends: [this.#jointEnd(), this.#jointEnd()],
    })),
    figures: this.list(() => ({
      closed: this.count() === 1,
      points: this.list(() => /** @type {Point} */ ([this.float(), this.float()])),
    })),
    held: this.list(this.#readout),
    game: this.list(this.#readout),
  });
}

/**
 * @param {string} base64
 * @param {number} wholeUntil
 * @returns {FrameStore}
 */
export function readFrameStore(base64, wholeUntil) {
  const reader = new FrameReader(base64);
  const frames = reader.list(reader.frame);
  return { frames, steps: frames.map((frame) => frame.step), wholeUntil };
}

/** @param {string} base64 */
export function readSeries(base64) {
  /** @type {Series} */
  const series = { steps: [], values: [] };
  for (const reader = new ByteReader(base64); !reader.done;) {
    series.steps.push(reader.double());
    series.values.push(reader.double());
  }
  return series;
}
