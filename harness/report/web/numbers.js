// Searching, limiting and writing numbers.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The index of the last of the rising `numbers` that is at most `value`, or −1.
 * @param {number[]} numbers
 * @param {number} value
 */
export function lastAtMost(numbers, value) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = numbers[middle] <= value ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

/**
 * @param {number} value
 * @param {number} digits at the most
 */
export function brief(value, digits) {
  const size = Math.abs(value);
  if (size === 0 || !Number.isFinite(size)) {
    return String(value).replace("Infinity", "∞");
  }
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e6 ? rounded.toExponential().replace("+", "") : String(rounded);
}

/**
 * At least `least`, and one more than it takes to tell the numbers apart.
 * @param {number[]} numbers
 * @param {number} least
 */
export function digitsToTell(numbers, least) {
  let digits = least;
  const kinds = (/** @type {number} */ count) =>
    new Set(numbers.map((it) => brief(it, count))).size;
  while (digits < 17 && kinds(digits - 1) < new Set(numbers).size) {
    ++digits;
  }
  return digits;
}

/**
 * Round numbers from `low` to `high`: at most `most`, and as a rule two or more.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 * @param {number} [leastGap]
 */
export function roundTicks(low, high, most, leastGap = 0) {
  const least = Math.max(high / most - low / most, leastGap);
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * ([1, 2, 5].find((factor) => factor * power > least * 0.999) ?? 10);
  const first = Math.ceil(low / gap);
  return Array.from({ length: most + 1 }, (_, k) => (first + k) * gap + 0).filter(
    (tick) => tick <= high,
  );
}
