// Reads the frame stores and series that report/html/frame_text.cpp writes.

/** @import { Actor, FrameStore, Frame, Link, Mark, Outline, Point } from "./types.js" */
/** @import { Readout, Role, Series } from "./types.js" */

export const stateFields = ["x", "y", "angle", "vx", "vy", "spin", "mass", "inertia"];
export const stateSize = stateFields.length;
export const contactSize = 10;
/** A run of tiles is its row, its first column, and the one after its last. */
export const runSize = 3;
/** What a joint or a contact may have at an end, in place of one of the frame's bodies. */
export const outsiders = ["the world", "walls", "tiles", "a body that is not shown"];

const bodyTypes = ["dynamic", "static", "kinematic"];
const outlineForms = ["solid", "line", "loop"];
const markKinds = ["one-way", "conveyor"];
const jointLines = ["rod", "coil", "rope", "pull"];
const jointPins = ["round", "square", "hub", "cross"];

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

  /** @type {() => Point} */
  point = () => [this.float(), this.float()];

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

class ShapeReader extends ByteReader {
  /** @type {() => Outline} */
  outline = () => ({
    kind: this.text(),
    name: this.text(),
    form: outlineForms[this.count()],
    sensor: this.count() === 1,
    rounding: this.float(),
    points: this.list(this.point),
  });

  /** @type {() => Mark} */
  mark = () => ({ kind: markKinds[this.count()], point: this.point(), direction: this.point() });

  tileRuns() {
    const runs = new Int32Array(runSize * this.count());
    for (let k = 0, row = 0, end = 0; k < runs.length; k += runSize) {
      const rows = this.count();
      const start = (rows > 0 ? 0 : end) + this.count();
      [row, end] = [row + rows, start + this.count()];
      runs.set([row, start, end], k);
    }
    return runs;
  }
}

class FrameReader extends ShapeReader {
  /** @type {string[]} */
  #words = [];
  /** @type {Outline[][]} */
  #shapes = [];
  /** @type {Role[]} */
  #roles = [];
  /** @type {Link[]} */
  #links = [];
  /** @type {{actor: Actor, role: Role, state: Float64Array}[]} */
  #bodies = [];

  #word = () => this.shared(this.#words, () => this.text());
  /** @type {() => Readout} */
  #readout = () => [this.#word(), this.#word()];

  /** @type {() => Role} */
  #newRole = () => ({
    type: bodyTypes[this.count()],
    group: this.text(),
    sensor: this.count() === 1,
    tint: this.count(),
    marks: this.list(this.mark),
    readouts: this.list(() => /** @type {Readout} */ ([this.text(), this.text()])),
  });

  #body() {
    const code = this.count();
    const number = Math.floor(code / 2);
    if (code % 2 === 1) {
      const known = this.#bodies[number];
      this.#bodies[number] = {
        actor: known?.actor ?? {
          name: this.#word(),
          radius: this.double(),
          outlines: this.shared(this.#shapes, () => this.list(this.outline)),
        },
        role: this.shared(this.#roles, this.#newRole),
        state: known?.state ?? new Float64Array(stateSize),
      };
    }
    return this.#bodies[number];
  }

  #readBodies() {
    const count = this.count();
    const states = new Float64Array(count * stateSize);
    /** @type {Role[]} */
    const roles = [];
    const actors = Array.from({ length: count }, (_, slot) => {
      const { actor, role, state } = this.#body();
      roles.push(role);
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
    const islands = Uint32Array.from({ length: this.count() }, () => this.count());
    return { actors, roles, states, asleep, islands };
  }

  #slot = () => this.count() - outsiders.length;

  #readContacts() {
    const contacts = new Float64Array(contactSize * this.count());
    for (let k = 0; k < contacts.length; k += contactSize) {
      contacts.set([this.double(), this.double(), this.float(), this.count()], k);
      contacts.set([this.#slot(), this.count() - 1, this.#slot(), this.count() - 1], k + 4);
      contacts.set(this.point(), k + 8);
    }
    return contacts;
  }

  /** @type {() => Link} */
  #newLink = () => ({
    type: this.text(),
    name: this.text(),
    line: jointLines[this.count()],
    pins: [jointPins[this.count()], jointPins[this.count()]],
    length: this.double(),
  });

  #jointEnd = () => ({
    slot: this.#slot(),
    anchor: /** @type {Point} */ ([this.double(), this.double()]),
  });

  /** @type {() => Frame} */
  frame = () => ({
    step: this.count(),
    allBodies: this.count(),
    ...this.#readBodies(),
    contacts: this.#readContacts(),
    joints: this.list(() => ({
      link: this.shared(this.#links, this.#newLink),
      force: this.float(),
      ends: [this.#jointEnd(), this.#jointEnd()],
    })),
    figures: this.list(() => ({
      closed: this.count() === 1,
      points: this.list(this.point),
    })),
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
export const readPlainTiles = (base64) => new ShapeReader(base64).tileRuns();

/** @param {string} base64 */
export function readShapedTiles(base64) {
  const reader = new ShapeReader(base64);
  return {
    runs: reader.tileRuns(),
    offset: [reader.double(), reader.double()],
    radius: reader.double(),
    outlines: reader.list(reader.outline),
    marks: reader.list(reader.mark),
  };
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
