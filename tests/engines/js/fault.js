/** The one slip that a run may make, and what the audit must say of it. */
export class Fault {
  /** @type {{first: number, last: number, bodies: number[]} | undefined} */
  expected;
  #name;
  #delay;

  /**
   * @param {string} name empty for a right game
   * @param {number} seed
   */
  constructor(name, seed) {
    this.#name = name;
    this.#delay = (7 * seed) % 30;
  }

  /**
   * Whether this slip is still to be made, at its first chance from a little after `earliest` on.
   * @type {(name: string, step: number, earliest: number) => boolean}
   */
  isDue(name, step, earliest) {
    return name === this.#name && !this.expected && step >= earliest + this.#delay;
  }

  /**
   * The audit must fail in one of the steps from `first` to `last`, and name these bodies.
   * @type {(bodies: number[], first: number, last?: number) => void}
   */
  expect(bodies, first, last = first) {
    this.expected = { first, last, bodies };
  }
}
