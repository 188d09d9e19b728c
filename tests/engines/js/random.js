const MODULUS = 2 ** 31 - 1;

/** The sequence of C++'s std::minstd_rand, so that a seed gives one game in both languages. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed % MODULUS || 1;
    // A small seed's first numbers are small too.
    this.between(0, 1);
    this.between(0, 1);
  }

  /** @type {(low: number, high: number) => number} */
  between(low, high) {
    this.#state = (this.#state * 48271) % MODULUS;
    return low + (high - low) * (this.#state / MODULUS);
  }

  /** @param {number[]} ids */
  pick(ids) {
    return ids[Math.floor(this.between(0, ids.length))];
  }
}
