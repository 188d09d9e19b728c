// The time cursor, and all else that the reader can change.

import { stateSize } from "./frame_store.js";
import { Lens, wholeView } from "./lens.js";
import { clamp, lastAtMost } from "./numbers.js";
import { isLit, sceneAt, slotOf } from "./scene.js";
/** @import { Actor, Data, FrameStore, Moment, Point, Scene, State } from "./types.js" */

export const speeds = [1 / 64, 1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 16, 64, 256];

/** A blamed body is brought close enough to have this radius on the canvas. */
const litRadius = 7;
const farthestSeen = 1e150;

export class Player {
  /** @type {(() => void)[]} */
  #listeners = [];
  #framePending = false;
  /** @type {number | undefined} */
  #playedUntil;
  /** @type {{cursor: number, scenes: (Scene | null)[]} | undefined} */
  #shown;

  /**
   * @param {Data} data
   * @param {FrameStore[]} stores
   * @param {HTMLCanvasElement} canvas
   */
  constructor(data, stores, canvas) {
    this.data = data;
    this.stores = stores;
    this.canvas = canvas;
    /** Those that have a frame. */
    this.steps = [...new Set(stores.flatMap((store) => store.steps))].sort((a, b) => a - b);
    this.first = this.steps[0];
    this.last = this.steps[this.steps.length - 1];
    // Real time, unless the world's unit of time is plainly not the second.
    const rate = 1 / data.stage.dt;
    this.stepsPerSecond = rate >= 5 && rate <= 2000 ? rate : 60;
    /** @type {State} */
    this.state = {
      cursor: this.first,
      playing: false,
      speed: 1,
      view: wholeView(data.stage),
      chosen: null,
      moment: null,
      switches: { yDown: data.stage.yDown },
    };
  }

  /** @param {() => void} listener called at most once for each frame of the screen */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    Object.assign(this.state, changes);
    if (!this.#framePending) {
      this.#framePending = true;
      requestAnimationFrame((now) => this.#showFrame(now));
    }
  }

  /** @param {number} now in milliseconds */
  #showFrame(now) {
    const { state } = this;
    this.#framePending = false;
    if (state.playing) {
      // A hidden tab gets no frames, and should not leap on when it is shown again.
      const seconds = Math.min((now - (this.#playedUntil ?? now)) / 1000, 0.25);
      const cursor = Math.min(
        state.cursor + seconds * this.stepsPerSecond * state.speed,
        this.last,
      );
      this.change({ cursor, playing: cursor < this.last });
    }
    this.#playedUntil = state.playing ? now : undefined;
    const followed = state.switches.follow ? this.#chosenAt() : undefined;
    if (followed) {
      state.view = { ...state.view, x: followed[0], y: followed[1] };
    }
    this.#listeners.forEach((listener) => listener());
  }

  #chosenAt() {
    for (const { store, index, frame, poses } of this.presentScenes()) {
      const slot = slotOf(frame, this.state.chosen);
      if (slot >= 0 && Math.abs(poses[3 * slot]) + Math.abs(poses[3 * slot + 1]) < farthestSeen) {
        return poses.subarray(3 * slot);
      }
      // One that has just gone, or is no longer finite, is where it last was.
      const before = store.frames[index - 1];
      const earlier = before ? slotOf(before, this.state.chosen) : -1;
      if (earlier >= 0) {
        return before.states.subarray(earlier * stateSize);
      }
    }
    return undefined;
  }

  scenes() {
    const { cursor } = this.state;
    if (this.#shown?.cursor !== cursor) {
      const scenes = this.stores.map((store) => sceneAt(this.data.stage, store, cursor));
      this.#shown = { cursor, scenes };
    }
    return this.#shown.scenes;
  }

  presentScenes() {
    return this.scenes().filter((scene) => scene !== null);
  }

  lens() {
    return new Lens(this.canvas, this.data.stage, this.state);
  }

  /** @param {number} step */
  seek(step) {
    this.change({ cursor: clamp(Math.round(step), this.first, this.last), playing: false });
  }

  /** @param {number} count back if it is negative */
  stepBy(count) {
    this.seek(Math.floor(this.state.cursor) + count);
  }

  /** @param {number} count of the steps that have a frame */
  skipBy(count) {
    const index = lastAtMost(this.steps, this.state.cursor);
    const between = count < 0 && this.steps[index] < this.state.cursor ? 1 : 0;
    this.seek(this.steps[clamp(index + count + between, 0, this.steps.length - 1)]);
  }

  playOrPause() {
    const { playing, cursor } = this.state;
    if (playing) {
      this.seek(Math.floor(cursor));
    } else {
      this.change({ playing: true, cursor: cursor < this.last ? cursor : this.first });
    }
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    const index = speeds.indexOf(this.state.speed) + notches;
    this.change({ speed: speeds[clamp(index, 0, speeds.length - 1)] });
  }

  /** @param {string} name */
  flip(name) {
    this.change({ switches: { ...this.state.switches, [name]: !this.state.switches[name] } });
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   */
  pan(right, down) {
    const lens = this.lens();
    const [x, y] = lens.toWorld(lens.width / 2 + right, lens.height / 2 + down);
    const { view, switches } = this.state;
    this.change({ view: { ...view, x, y }, switches: { ...switches, follow: false } });
  }

  /**
   * @param {number} factor
   * @param {Point} [about] the point of the canvas that stays; its centre by default
   */
  zoom(factor, about) {
    const { view } = this.state;
    const [x, y] = about ? this.lens().toWorld(...about) : [view.x, view.y];
    const zoom = clamp(view.zoom * factor, 1 / 16, 1e9);
    const kept = view.zoom / zoom;
    this.change({ view: { x: x + (view.x - x) * kept, y: y + (view.y - y) * kept, zoom } });
  }

  /** The whole run's extent; or, if that shows already, the bodies as they are now. */
  fit() {
    const whole = wholeView(this.data.stage);
    const { view, switches } = this.state;
    const isWhole = view.zoom === 1 && view.x === whole.x && view.y === whole.y;
    const now = isWhole ? this.lens().viewOf(this.presentScenes()) : null;
    this.change({ view: now ?? whole, switches: { ...switches, follow: false } });
  }

  /** In an open world, one body that flies far off would leave the start a dot. */
  closeIn() {
    const view = this.lens().viewOf(this.presentScenes());
    if (view && view.zoom > 30 && this.data.stage.size[0] === 0 && !this.data.stage.map) {
      this.change({ view: { ...view, zoom: view.zoom / 4 } });
    }
  }

  /** @param {number} count back if it is negative */
  chooseNext(count) {
    const frame = this.presentScenes()[0]?.frame;
    if (frame?.actors.length) {
      const slot = Math.max(slotOf(frame, this.state.chosen), count < 0 ? 0 : -1) + count;
      this.change({ chosen: frame.actors.at(slot % frame.actors.length) });
    }
  }

  /**
   * Goes to a moment, lights its bodies, and chooses and shows the first of them.
   * @param {Moment} moment
   */
  visit(moment) {
    this.seek(moment.step);
    this.change({ moment });
    /** @param {number} back frames */
    const litBodies = (back) =>
      this.presentScenes().flatMap(({ store, index }) => {
        const { actors = [], roles = [] } = store.frames[index - back] ?? {};
        return actors.flatMap((actor, slot) =>
          isLit(moment, actor) ? [{ actor, moves: roles[slot].type !== "static" }] : [],
        );
      });
    // A blamed body may have gone in this very step.
    const lit = [0, 1].map(litBodies).find((found) => found.length > 0) ?? [];
    // The centre of a long floor is seldom where anything happens.
    const moving = lit.filter(({ moves }) => moves);
    const actors = (moving.length > 0 ? moving : lit).map(({ actor }) => actor);
    const chosen = actors.find((actor) => actor.name === moment.bodies[0]) ?? actors.at(0);
    if (!chosen) {
      this.change({ view: wholeView(this.data.stage) });
      return;
    }
    this.bringIntoView(chosen);
  }

  /**
   * Chooses a body, and moves the view if it is out of sight or too small to see.
   * @param {Actor} chosen
   */
  bringIntoView(chosen) {
    this.change({ chosen });
    const [at, lens] = [this.#chosenAt(), this.lens()];
    const closer = chosen.radius > 0 ? litRadius / (chosen.radius * lens.scale) : 1;
    if (at && (closer > 2 || lens.images(at[0], at[1], 0).length === 0)) {
      this.change({ view: { x: at[0], y: at[1], zoom: lens.view.zoom * Math.max(closer, 1) } });
    }
  }

  /** The lit moment, or the one after it if the cursor is there already. */
  visitNext() {
    const { moments } = this.data;
    const { moment, cursor } = this.state;
    if (moment) {
      const isThere = cursor === clamp(moment.step, this.first, this.last);
      this.visit(moments[(moments.indexOf(moment) + (isThere ? 1 : 0)) % moments.length]);
    }
  }
}
