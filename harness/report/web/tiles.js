// Draws the part of a tile map that the canvas shows.

import { paint } from "./dom.js";
import { readPlainTiles, readShapedTiles, runSize } from "./frame_store.js";
import { clamp } from "./numbers.js";
import { addMark, addOutline } from "./shapes.js";
/** @import { Lens } from "./lens.js" */
/** @import { Easel } from "./overlays.js" */
/** @import { Area, TileData } from "./types.js" */

/** The longer side of the picture that stands for a map from afar. */
const mostOverviewPixels = 4096;
/** A shaped tile that is smaller on the canvas is drawn as its cell. */
const leastShapedPixels = 4;

export class Tiles {
  /** @type {{colour: string, canvas: OffscreenCanvas} | undefined} */
  #overview;

  /**
   * @param {TileData} data
   * @param {Area} map
   */
  constructor({ cell, plain, shaped }, map) {
    this.cell = cell;
    this.map = map;
    this.plain = readPlainTiles(plain);
    this.shaped = shaped.map(readShapedTiles);
    this.cells = [0, 1].map((axis) => Math.round((map[axis + 2] - map[axis]) / cell[axis]) || 1);
    this.overviewScale = Math.min(1, mostOverviewPixels / Math.max(...this.cells));
  }

  /**
   * Calls `visit` with the part of each run that is in sight.
   * @param {Lens} lens
   * @param {Int32Array} runs
   * @param {(row: number, start: number, end: number) => void} visit
   */
  #inSight(lens, runs, visit) {
    const corners = [lens.toWorld(0, 0), lens.toWorld(lens.width, lens.height)];
    const [[left, right], [low, high]] = [0, 1].map((axis) => {
      const ends = corners.map((corner) => (corner[axis] - this.map[axis]) / this.cell[axis]);
      return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
    });
    for (let k = 0; k < runs.length && runs[k] < high; k += runSize) {
      if (runs[k] >= low && runs[k + 1] < right && runs[k + 2] > left) {
        visit(runs[k], Math.max(runs[k + 1], left), Math.min(runs[k + 2], right));
      }
    }
  }

  /**
   * @param {Easel} easel
   * @param {Int32Array} runs
   */
  #fillRuns({ context, lens, palette }, runs) {
    const { cell, map } = this;
    const origin = lens.toCanvas(map[0], map[1]);
    const [most, ratio] = [9 + Math.max(lens.width, lens.height), devicePixelRatio];
    /** @type {(axis: number, count: number) => number} whole pixels leave no seams between rows */
    const edge = (axis, count) => {
      const length = Math.min(count * cell[axis], map[axis + 2] - map[axis]);
      const at = origin[axis] + length * lens.scale * (axis === 0 ? 1 : lens.down);
      return Math.round(clamp(at, -9, most) * ratio) / ratio;
    };
    context.fillStyle = palette.tiles;
    this.#inSight(lens, runs, (row, start, end) => {
      const [x, y] = [edge(0, start), edge(1, row)];
      context.fillRect(x, y, edge(0, end) - x, edge(1, row + 1) - y);
    });
  }

  /** @param {Easel} easel */
  #drawShaped({ context, lens, palette }) {
    const [solid, oneWay, lines] = [new Path2D(), new Path2D(), new Path2D()];
    for (const { runs, offset, radius, outlines, marks } of this.shaped) {
      this.#inSight(lens, runs, (row, column) => {
        const centre = lens.toCanvas(
          this.map[0] + column * this.cell[0] + offset[0],
          this.map[1] + row * this.cell[1] + offset[1],
        );
        const placing = { centre, size: radius * lens.scale, angle: 0, down: lens.down };
        // One long path of many closed figures takes a canvas quadratic time to build.
        const tile = new Path2D();
        for (const outline of outlines) {
          addOutline(outline.form === "solid" ? tile : lines, outline, placing);
        }
        (marks.length > 0 ? oneWay : solid).addPath(tile);
        marks.forEach((mark) => addMark(lines, mark, placing));
      });
    }
    paint(context, oneWay, { colour: palette.tiles, fill: 0.5, alpha: 0 });
    // The line closes the seams between cells.
    paint(context, solid, { colour: palette.tiles, fill: 1, width: 1 });
    paint(context, lines, { colour: palette.scenery });
  }

  /** @param {string} colour */
  #overviewIn(colour) {
    if (this.#overview?.colour !== colour) {
      const [width, height] = this.cells.map((count) => Math.ceil(count * this.overviewScale));
      const canvas = new OffscreenCanvas(width, height);
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.scale(width / this.cells[0], height / this.cells[1]);
      context.fillStyle = colour;
      for (const runs of [this.plain, ...this.shaped.map((kind) => kind.runs)]) {
        for (let k = 0; k < runs.length; k += runSize) {
          context.fillRect(runs[k + 1], runs[k], runs[k + 2] - runs[k + 1], 1);
        }
      }
      this.#overview = { colour, canvas };
    }
    return this.#overview.canvas;
  }

  /** @param {Easel} easel */
  draw(easel) {
    const { context, lens, palette } = easel;
    const pixels = Math.min(...this.cell) * lens.scale;
    if (pixels < (this.overviewScale < 1 ? 2 * this.overviewScale : leastShapedPixels)) {
      const [left, low, right, high] = this.map;
      context.save();
      context.translate(...lens.toCanvas(left, low));
      context.scale((right - left) * lens.scale, (high - low) * lens.scale * lens.down);
      context.imageSmoothingEnabled = pixels < 2 * this.overviewScale;
      context.imageSmoothingQuality = "high";
      context.drawImage(this.#overviewIn(palette.tiles), 0, 0, 1, 1);
      context.restore();
      return;
    }
    this.#fillRuns(easel, this.plain);
    if (pixels < leastShapedPixels) {
      this.shaped.forEach(({ runs }) => this.#fillRuns(easel, runs));
    } else {
      this.#drawShaped(easel);
    }
  }
}
