// A crowd of bodies that are a few pixels each. A canvas takes microseconds for any path, so these
// are written straight into the pixels of a layer.

import { leastRadius } from "./lens.js";
/** @import { Easel } from "./overlays.js" */

/** A body whose radius on the canvas is less is a filled dot. */
export const mostDotRadius = 2.5;

export class DotLayer {
  #canvas = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** @type {Map<string, number>} */
  #inks = new Map();

  /**
   * @param {number} width in the pixels of the screen
   * @param {number} height
   */
  clear(width, height) {
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#canvas = new OffscreenCanvas(width, height);
      this.#image = new ImageData(width, height);
      this.#pixels = new Uint32Array(this.#image.data.buffer);
    }
    this.#pixels.fill(0);
  }

  /**
   * A pixel of that colour, as a word with red in its lowest byte and no opacity yet.
   * @param {string} colour in the form "rgb(R, G, B)"
   */
  #inkOf(colour) {
    let ink = this.#inks.get(colour);
    if (ink === undefined) {
      const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map(Number);
      ink = red | (green << 8) | (blue << 16);
      this.#inks.set(colour, ink);
    }
    return ink;
  }

  /**
   * @param {number} x on the canvas
   * @param {number} y
   * @param {number} size its radius there
   * @param {string} colour
   * @param {number} opacity
   */
  add(x, y, size, colour, opacity) {
    const { width, height } = this.#image;
    const ratio = devicePixelRatio;
    const [across, down, radius] = [x * ratio, y * ratio, Math.max(size, leastRadius) * ratio];
    const [ink, pixels] = [this.#inkOf(colour), this.#pixels];
    const [left, right] = [Math.max(across - radius, 0) | 0, Math.min(across + radius, width)];
    for (let row = Math.max(down - radius, 0) | 0; row < down + radius && row < height; ++row) {
      for (let column = left; column < right; ++column) {
        const away = Math.sqrt((column + 0.5 - across) ** 2 + (row + 0.5 - down) ** 2);
        const alpha = (255 * opacity * Math.min(radius + 0.5 - away, 1)) | 0;
        const at = row * width + column;
        if (alpha >= pixels[at] >>> 24) {
          pixels[at] = ink | (alpha << 24);
        }
      }
    }
  }

  /** @param {Easel} easel */
  show({ context, lens }) {
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0, lens.width, lens.height);
  }
}
