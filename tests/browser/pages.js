// Makes pages with the program, and opens them from their files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** @typedef {BrowserContextOptions & {complaints?: string[]}} PageOptions */

const program = process.env.INVAR2D ?? assert.fail("run these through scripts/test-browser");
const folder = mkdtempSync(join(tmpdir(), "invar2d-pages-"));
export const isFirefox = process.env.INVAR2D_BROWSER === "firefox";
// Playwright drives a stock Firefox through WebDriver BiDi. From 1.65 it sends commands that
// Debian's lacks.
const browser = await (isFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name */
export const read = (name) => readFileSync(join(folder, name), "utf8");

/**
 * @param {string} name which is returned
 * @param {string | object} content text, or what to write as JSON
 */
export function write(name, content) {
  writeFileSync(
    join(folder, name),
    typeof content === "string" ? content : JSON.stringify(content),
  );
  return name;
}

/**
 * @param {string} name
 * @param {string} copy which is returned
 */
export function cutInHalf(name, copy) {
  const bytes = readFileSync(join(folder, name));
  writeFileSync(join(folder, copy), bytes.subarray(0, bytes.length / 2));
  return copy;
}

/** @param {string} command one that the program has printed */
export const shell = (command) =>
  spawnSync(command, { shell: true, cwd: folder, encoding: "utf8" }).stdout;

/**
 * @param {number} exit the code to expect
 * @param {...string} words
 */
export function invar2d(exit, ...words) {
  const result = spawnSync(program, words, { cwd: folder, encoding: "utf8" });
  assert.equal(result.status, exit, `${words.join(" ")}\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

/**
 * Waits until the page has drawn what it was last told.
 * @param {Page} page
 */
export async function settle(page) {
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/**
 * Runs a command with `--html`, and opens the page.
 * @param {TestContext} test
 * @param {number} exit
 * @param {string[]} words
 * @param {PageOptions} [options]
 */
export function pageOf(test, exit, words, options) {
  invar2d(exit, ...words, "--html", "page.html");
  return pageAsLeft(test, options);
}

/**
 * Opens page.html. The test then fails on any message in the console and on any request, unless it
 * takes them out of `complaints`.
 * @param {TestContext} test
 * @param {PageOptions} [options]
 */
export async function pageAsLeft(test, { complaints = [], ...options } = {}) {
  const address = pathToFileURL(join(folder, "page.html")).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, ...options });
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack ?? error.message));
  page.on("request", (request) => request.url() !== address && complaints.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address);
  if (options.javaScriptEnabled !== false) {
    await settle(page);
  }
  return page;
}

/**
 * @param {Page} page
 * @param {...string} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
  await settle(page);
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function click(page, selector) {
  await page.locator(selector).first().click();
  await settle(page);
}

/** @param {Page} page */
export const cursorOf = async (page) => Number(await page.inputValue("#scrubber"));

/**
 * @param {Page} page
 * @param {number} step
 */
export async function seek(page, step) {
  await page.fill("#scrubber", String(step));
  await settle(page);
}

/**
 * What the inspector shows, by field.
 * @param {Page} page
 * @param {string} [list] of its numbers, or "#details"
 */
export async function inspected(page, list = "#inspector") {
  const [fields, values] = await Promise.all(
    ["dt", "dd"].map((tag) => page.locator(`${list} ${tag}`).allTextContents()),
  );
  return Object.fromEntries(fields.map((field, k) => [field, values[k]]));
}

/**
 * Where the world's canvas has a colour of the theme, in the coordinates of the window.
 * @param {Page} page
 * @param {string} colour the name of its variable in page.css
 */
export function patchOf(page, colour) {
  return page.evaluate((name) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("world"));
    canvas.style.color = `var(--${name})`;
    const wanted = (getComputedStyle(canvas).color.match(/\d+/g) ?? []).map(Number);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const pixels = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    const corner = canvas.getBoundingClientRect();
    const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity, pixels: 0 };
    for (let k = 0; k < pixels.length; k += 4) {
      if (pixels[k + 3] > 200 && wanted.every((part, at) => Math.abs(pixels[k + at] - part) < 40)) {
        const x = corner.left + ((k / 4) % canvas.width) + 0.5;
        const y = corner.top + Math.floor(k / 4 / canvas.width) + 0.5;
        Object.assign(box, { left: Math.min(box.left, x), right: Math.max(box.right, x) });
        Object.assign(box, { top: Math.min(box.top, y), bottom: y, pixels: box.pixels + 1 });
      }
    }
    const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    return { x, y, width: box.right - box.left, height: box.bottom - box.top, pixels: box.pixels };
  }, colour);
}

/** @type {(actual: number, expected: number, within: number) => void} */
export function assertNear(actual, expected, within) {
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected} ± ${within}`);
}

/** The piston reaches the crate at the wall in step 30. */
export const crush = {
  name: "crush",
  steps: 70,
  world: { boundary: "walls", size: [10, 10] },
  material: { restitution: 0 },
  bodies: [
    { name: "crate", shape: { box: [1, 1] }, position: [0.5, 5] },
    {
      name: "piston",
      type: "kinematic",
      shape: { box: [1, 9] },
      position: [2, 5],
      velocity: [-1, 0],
    },
  ],
};

/** Two discs that fly apart; at step 40, `b` gains speed off the books. */
export const tampered = {
  name: "tampered",
  steps: 100,
  world: { boundary: "walls", size: [100, 100] },
  bodies: [
    { name: "a", shape: { circle: 5 }, position: [30, 50], velocity: [-1, 0.1] },
    { name: "b", shape: { circle: 5 }, position: [70, 50], velocity: [1, 0] },
  ],
  script: [{ step: 40, tamper: { body: "b", velocity: [1e-6, 0] } }],
};
