// Elements, canvases and colours. Text only ever goes into text nodes, so names stay text.

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) {
    throw new Error(`the page has no #${id}`);
  }
  return /** @type {Kind} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Empties a canvas, and gives it the resolution of the screen. Its units are then CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  context.font = `11px ${getComputedStyle(document.body).fontFamily}`;
  return context;
}

/** @typedef {ReturnType<typeof readPalette>} Palette */

/** The colours of the theme in use. */
export function readPalette() {
  const probe = document.body.appendChild(element("span", {}));
  const colour = (/** @type {string} */ name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const palette = {
    page: colour("page"),
    panel: colour("panel"),
    ink: colour("ink"),
    faint: colour("faint"),
    rule: colour("rule"),
    scenery: colour("scenery"),
    tiles: colour("tiles"),
    bad: colour("bad"),
    tints: [0, 1, 2, 3, 4].map((tint) => colour(`tint-${tint}`)),
  };
  probe.remove();
  return palette;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {{colour: string, width?: number, dashes?: number[], fill?: number, alpha?: number}} style
 *     `fill` and `alpha` are the opacities of the inside and of the line
 */
export function paint(context, path, { colour, width = 1.5, dashes = [], fill = 0, alpha = 1 }) {
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: width });
  context.setLineDash(dashes);
  if (fill > 0) {
    context.globalAlpha = fill;
    context.fill(path);
  }
  if (alpha > 0) {
    context.globalAlpha = alpha;
    context.stroke(path);
  }
  context.globalAlpha = 1;
}

/**
 * Text in the colour of failure, with a halo that keeps it legible over lines.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {[number, number]} at
 * @param {Palette} palette
 */
export function write(context, text, at, palette) {
  Object.assign(context, { fillStyle: palette.bad, strokeStyle: palette.panel, lineWidth: 4 });
  context.setLineDash([]);
  context.strokeText(text, ...at);
  context.fillText(text, ...at);
}

/**
 * @param {Path2D} path
 * @param {...[number, number]} points
 */
export function addLine(path, ...points) {
  points.forEach(([x, y], k) => (k === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
}

/**
 * @param {Path2D} path
 * @param {[number, number]} centre
 * @param {number} radius
 */
export function addCircle(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}
