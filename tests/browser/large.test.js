// Long runs, crowds and large maps, and what the viewer shows of islands and forces.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, click, cursorOf, inspected, pageOf, patchOf } from "./pages.js";
import { press, read, seek, settle, tampered, write } from "./pages.js";
/** @import { Page } from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} name
 */
async function find(page, name) {
  await page.fill("#find", name);
  await settle(page);
}

const crowd = (/** @type {number} */ count, /** @type {number} */ steps) =>
  write("crowd.json", {
    steps,
    world: { boundary: "walls", size: [8 * Math.sqrt(count), 8 * Math.sqrt(count)] },
    populations: [{ name: "gas", count, shape: { circle: 0.5 }, speed: 5 }],
  });

test("the step that lost most energy is kept in a long run, and a click away", async (t) => {
  // The fall of 11,250 at g = 10 takes 47.43 s, or 2,846 steps, and the stone keeps nothing.
  const scenario = write("drop.json", {
    steps: 9000,
    world: { boundary: "walls", size: [20, 12_000], gravity: [0, -10] },
    material: { restitution: 0 },
    bodies: [{ name: "stone", shape: { circle: 5 }, mass: 2, position: [10, 11_255] }],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  const label = "[aria-label='Ledger by account, booked in each step: energy']";
  const curve = page.locator(".chart", { has: page.locator(label) }).locator("li");
  const impacts = curve.filter({ hasText: "restitution" });
  await impacts.locator(".lowest").click();
  await settle(page);
  assertNear(await cursorOf(page), 2846.5, 1);
  assertNear(Number(await impacts.locator(".value").innerText()), -2 * 10 * 11_250, 100);
});

test("Find gives that very body and shows it, or says why not", async (t) => {
  const page = await pageOf(t, 0, ["run", crowd(4000, 200), "--laws", "off"]);
  const outcomes = new Set();
  for (let member = 1; member <= 12; ++member) {
    await find(page, `gas#${member}`);
    const chosen = (await page.locator("#chosen b").allTextContents()).join();
    outcomes.add(chosen === "");
    if (chosen === "") {
      assert.match(await page.innerText("#found"), /is not among the 2000 of 4000 bodies/);
      continue;
    }
    assert.equal(chosen, `gas#${member}`);
    assert.ok((await patchOf(page, "ink")).width > 12, "it is in view, and large enough to see");
  }
  assert.equal(outcomes.size, 2);

  const small = await pageOf(t, 1, ["run", write("tampered.json", tampered)]);
  await find(small, "B");
  assert.match(await small.innerText("#found"), /^No body on this page is called “B”/);
  await click(small, "#found button");
  assert.match(await small.innerText("#chosen"), /^b · /);
});

test("between kept frames the keys are true, and old values say so", async (t) => {
  const keys = write("keys.txt", "1001 +fire\n1002 -fire +left\n");
  const page = await pageOf(t, 0, ["run", "wave", "--steps", "90000", "--input", keys]);
  const held = () => page.locator("#held .down").allTextContents();
  await seek(page, 1001);
  assert.deepEqual(await held(), []);
  await click(page, "#forward");
  assert.equal(await cursorOf(page), 1002);
  assert.deepEqual(await held(), ["fire"]);
  assert.match(await page.innerText("#game .age"), /^as at the end of step 99\d$/);
  await press(page, "ArrowRight");
  assert.deepEqual(await held(), ["left"]);
  await press(page, ".");
  assert.doesNotMatch(await page.innerText("#clock"), /interpolated/);
  assert.equal(await page.innerText("#game .age"), "");
});

test("a frame of 100,000 bodies takes a few calls of the canvas", async (t) => {
  const page = await pageOf(t, 0, ["run", crowd(100_000, 5), "--laws", "off"]);
  await page.evaluate(() => {
    const methods = CanvasRenderingContext2D.prototype;
    for (const name of /** @type {const} */ (["fill", "stroke", "fillRect"])) {
      const original = methods[name];
      methods[name] = function (/** @type {unknown[]} */ ...values) {
        document.body.dataset.calls = String(Number(document.body.dataset.calls ?? 0) + 1);
        Reflect.apply(original, this, values);
      };
    }
  });
  await seek(page, 3);
  assert.ok(Number(await page.getAttribute("body", "data-calls")) < 100);
  assert.ok((await patchOf(page, "tint-0")).pixels > 50_000);
});

test("a body that is followed through a large maze has the true tiles around it", async (t) => {
  // A pillar at every odd column of every odd row: 50,000 runs.
  const rows = Array.from({ length: 200 }, (_, row) => (row % 2 ? ".#" : "..").repeat(500));
  const scenario = write("maze.json", {
    steps: 60,
    tilemap: { tile_size: 1, rows },
    bodies: [{ name: "mouse", shape: { circle: 0.3 }, position: [700.5, 100.5], velocity: [1, 0] }],
    script: [{ step: 59, tamper: { body: "mouse", velocity: [1e-6, 0] } }],
  });
  const page = await pageOf(t, 1, ["run", scenario]);
  assert.equal(await page.locator("aside", { hasText: "blocks" }).count(), 0);
  await press(page, "l", "t", "End");
  // The mouse has a radius of 7 pixels, and is now above the pillar at (701, 101).
  const isRock = (/** @type {number} */ right, /** @type {number} */ down) =>
    page.$eval(
      "#world",
      (world, [across, along]) => {
        const canvas = /** @type {HTMLCanvasElement} */ (world);
        const at = [canvas.width / 2 + (across * 7) / 0.3, canvas.height / 2 + (along * 7) / 0.3];
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy?.drawImage(canvas, -Math.round(at[0]), -Math.round(at[1]));
        return copy?.getImageData(0, 0, 1, 1).data[3] === 255;
      },
      [right, down],
    );
  const around = [isRock(2, 1), isRock(1, 1), isRock(2, 0), isRock(-2, -1), isRock(-3, -1)];
  assert.deepEqual(await Promise.all(around), [true, false, false, true, false]);

  await pageOf(t, 1, ["check", scenario]);
  assert.match(read("page.html"), /a part of the map<\/text>/);
});

test("islands have colours, and contacts their forces", async (t) => {
  const crate = (/** @type {string} */ name, /** @type {number[]} */ position) => ({
    name,
    shape: { box: [2, 2] },
    mass: 3,
    position,
  });
  const scenario = write("stacks.json", {
    steps: 60,
    world: { boundary: "walls", size: [20, 20], gravity: [0, -10] },
    material: { restitution: 0 },
    bodies: [crate("a", [4, 1]), crate("b", [4, 3]), crate("c", [16, 1]), crate("d", [16, 3])],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  await press(page, "End", "b", "o");
  const [left, right] = [await patchOf(page, "tint-0"), await patchOf(page, "tint-1")];
  assert.ok(left.x + left.width < right.x - right.width);
  assert.ok((await patchOf(page, "tint-2")).pixels > 20);
  await find(page, "a");
  const { island, touches } = await inspected(page, "#details");
  assert.deepEqual([island, touches], ["2 bodies", "walls, force 60; b, force 30"]);
});

test("a blamed body that has vanished is named", async (t) => {
  const scenario = write("vanish.json", {
    ...tampered,
    script: [...tampered.script, { step: 40, remove: "b" }],
  });
  const page = await pageOf(t, 1, ["run", scenario]);
  assert.match(await page.innerText("#chosen"), /^b · blamed · not there/);
  await page.evaluate(() => {
    /** @param {string} text */
    const keep = (text) => (document.title = text);
    CanvasRenderingContext2D.prototype.fillText = keep;
  });
  await press(page, "t");
  assert.equal(await page.title(), "b (gone)");
});

test("Space plays after a click on a button or a switch", async (t) => {
  const page = await pageOf(t, 0, ["run", "wave", "--steps", "5000"]);
  for (const control of ["#forward", "#zoom-in", "label:has([name=trails])"]) {
    await click(page, control);
    await press(page, " ");
    assert.equal(await page.innerText("#play"), "Pause", control);
    await press(page, " ");
  }
});

test("at 360 pixels nothing jumps, and nothing is cut off or covered", async (t) => {
  const words = ["run", "wave", "--steps", "90000", "--input", "random"];
  const page = await pageOf(t, 0, words, { viewport: { width: 360, height: 700 } });
  const layouts = new Set();
  for (const step of [0, 7, 1001, 45_678, 90_000]) {
    await seek(page, step);
    const { tops, cut } = await page.evaluate(() => {
      const box = (/** @type {Element} */ it) => it.getBoundingClientRect();
      const world = box(document.getElementById("world") ?? document.body);
      const parts = [...document.querySelectorAll(".player :is(li, button, p), .chart li > *")];
      const isOverWorld = (/** @type {DOMRect} */ it) =>
        it.width > 0 && it.top < world.bottom && it.bottom > world.top;
      return {
        tops: ["world", "play", "find", "charts"].map(
          (id) => document.getElementById(id)?.offsetTop,
        ),
        cut: parts.filter((it) => box(it).right > 350 || isOverWorld(box(it))).length,
      };
    });
    layouts.add(String(tops));
    assert.equal(cut, 0);
  }
  assert.equal(layouts.size, 1, [...layouts].join(" or "));
});
