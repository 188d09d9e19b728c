// Shapes, shaped tiles, joints that come and go, and bodies that change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, click, cursorOf, inspected, invar2d, pageOf, patchOf } from "./pages.js";
import { press, seek, settle, write } from "./pages.js";
/** @import { Page } from "playwright-core" */

const room = { boundary: "walls", size: [20, 20] };

/**
 * For a view of 20 by 20 with y up: the pixels in a unit, and where a point is in the window.
 * @param {Page} page
 */
async function roomOn(page) {
  const box = (await page.locator("#world").boundingBox()) ?? assert.fail("no canvas");
  const unit = (Math.min(box.width, box.height) - 52) / 20;
  /** @type {(x: number, y: number) => [number, number]} */
  const at = (x, y) => [
    box.x + box.width / 2 + (x - 10) * unit,
    box.y + box.height / 2 - (y - 10) * unit,
  ];
  return { unit, at };
}

/**
 * The name of the body that a click at a point of the room chooses, or "".
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
async function pickedAt(page, x, y) {
  await page.mouse.click(...(await roomOn(page)).at(x, y));
  await settle(page);
  return (await page.locator("#chosen b").allTextContents()).join();
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function choose(page, name) {
  await page.fill("#find", name);
  await settle(page);
}

test("a capsule and a rounded box are drawn at their size, with y up or down", async (t) => {
  const scenario = write("round.json", {
    steps: 1,
    world: room,
    bodies: [
      { name: "a", shape: { capsule: { length: 8, radius: 2 } }, position: [10, 15] },
      { name: "b", group: "b", shape: { box: [4, 4], round: 1 }, position: [10, 6], angle: 0.5 },
    ],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  const { unit } = await roomOn(page);
  for (let flips = 0; flips < 2; ++flips) {
    const [capsule, box] = [await patchOf(page, "tint-0"), await patchOf(page, "tint-1")];
    assertNear(capsule.width, 12 * unit, 2);
    assertNear(capsule.height, 4 * unit, 2);
    assertNear(box.width, (4 * (Math.cos(0.5) + Math.sin(0.5)) + 2) * unit, 2);
    await press(page, "y");
  }
});

test("a click hits a shape itself: no corner of a cap, no inside of a loop", async (t) => {
  const points = [
    [2, 2],
    [2, 8],
    [8, 8],
    [8, 2],
  ];
  const parts = [
    { shape: { box: [1, 1] }, position: [-2, 0] },
    { shape: { box: [1, 1] }, position: [2, 0] },
  ];
  const scenario = write("hits.json", {
    steps: 1,
    world: { ...room, boundary: "wrap" },
    bodies: [
      { name: "pill", shape: { capsule: { length: 3, radius: 3 } }, position: [1, 15] },
      { name: "pen", type: "static", shape: { chain: { points, loop: true } } },
      { name: "pair", shape: { parts }, position: [14, 5] },
    ],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  /** @type {[number, number, string][]} */
  const clicks = [
    [5.3, 15, "pill"],
    [5.3, 17.8, ""],
    [17, 15, "pill"],
    [5, 5, ""],
    [5, 2, "pen"],
    [14, 5, ""],
    [16, 5, "pair"],
  ];
  for (const [x, y, name] of clicks) {
    assert.equal(await pickedAt(page, x, y), name, `at ${x}, ${y}`);
  }
});

test("the inspector names parts, touches and joints, and their names stay text", async (t) => {
  const parts = [
    { name: "<b>hull</b>", shape: { box: [2, 2] } },
    { name: "</script>feet", shape: { circle: 0.5 }, position: [0, -1], sensor: true },
  ];
  const scenario = write("hero.json", {
    steps: 5,
    world: { ...room, gravity: [0, -10] },
    material: { restitution: 0 },
    bodies: [
      { name: "hero", shape: { parts }, position: [10, 3], fixed_rotation: true },
      { name: "floor", type: "static", shape: { box: [20, 2] }, position: [10, 1] },
    ],
    joints: [{ name: "<img src=x>", type: "rope", a: "hero", anchor_b: [10, 9], length: 8 }],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  await seek(page, 5);
  await choose(page, "hero");
  const { touches, ...others } = await inspected(page, "#details");
  assert.deepEqual(others, {
    parts: "<b>hull</b> (polygon); </script>feet (disc sensor)",
    rotation: "fixed",
    joints: "<img src=x> (rope) to the world, slack, force 0",
  });
  assert.deepEqual(touches.split("; ").sort(), [
    "floor with </script>feet (sensed)",
    "floor with <b>hull</b>, force 40",
  ]);
});

test("a slope fills half its cell, and a one-way tile is paler and marked", async (t) => {
  const polygon = [
    [0, 1],
    [1, 1],
    [1, 0],
  ];
  const legend = { "/": { polygon }, "=": { one_way: [0, -1] } };
  const mapOf = (/** @type {string} */ mark) => {
    const tilemap = { tile_size: 1, rows: [mark], legend };
    return pageOf(t, 0, ["run", write("tile.json", { steps: 1, tilemap })]);
  };
  const [block, slope, ledge] = [await mapOf("#"), await mapOf("/"), await mapOf("=")];
  const whole = await patchOf(block, "tiles");
  assertNear((await patchOf(slope, "tiles")).pixels / whole.pixels, 0.5, 0.02);
  assert.ok((await patchOf(ledge, "tiles")).pixels < 0.01 * whole.pixels);
  assertNear((await patchOf(ledge, "scenery")).y, whole.y - whole.height / 2, 6);
});

test("a rope sags by its slack, and is straight once it holds", async (t) => {
  const scenario = write("rope.json", {
    steps: 120,
    world: room,
    bodies: [{ name: "bob", shape: { circle: 0.2 }, position: [13, 15], velocity: [2, 0] }],
    joints: [{ name: "line", type: "rope", a: "bob", anchor_b: [2, 15], length: 13 }],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  assertNear((await patchOf(page, "ink")).height, 3 * (await roomOn(page)).unit, 5);
  await seek(page, 120);
  assert.ok((await patchOf(page, "ink")).height < 8);
  await choose(page, "bob");
  assert.match((await inspected(page, "#details")).joints, /taut/);
});

const lamp = {
  steps: 90,
  world: room,
  bodies: [{ name: "lamp", shape: { circle: 1 }, position: [5, 5] }],
  joints: [{ name: "<u>hook", type: "distance", a: "lamp", anchor_b: [5, 15], break_force: 50 }],
  script: [
    { step: 10, force: { body: "lamp", force: [0, -51] } },
    { step: 11, force: { body: "lamp", force: [0, 0] } },
    {
      step: 60,
      join: { name: "leash", type: "spring", a: "lamp", anchor_b: [15, 5], stiffness: 1 },
    },
    { step: 70, unjoin: "leash" },
  ],
};

test("joints show while they exist, and a break is on the timeline", async (t) => {
  const page = await pageOf(t, 0, ["run", write("lamp.json", lamp)]);
  const { unit } = await roomOn(page);
  assertNear((await patchOf(page, "ink")).height, 10 * unit, 9);
  assert.equal(
    await page.getAttribute("#marks .break", "title"),
    "<u>hook breaks between lamp and the world: end of step 10",
  );
  await click(page, "#marks .break");
  assert.equal(await cursorOf(page), 11);
  const cross = await patchOf(page, "ink");
  assertNear(cross.y, (await roomOn(page)).at(5, 5)[1], 2);
  assertNear(cross.height, 10, 3);
  await seek(page, 60);
  assert.equal((await patchOf(page, "ink")).pixels, 0);
  await seek(page, 61);
  assertNear((await patchOf(page, "ink")).width, 10 * unit, 9);
  await seek(page, 71);
  assert.equal((await patchOf(page, "ink")).pixels, 0);
});

const changeling = (/** @type {number} */ steps, /** @type {number} */ ghostAt) => ({
  steps,
  world: room,
  bodies: [{ name: "crate", group: "old", shape: { box: [4, 4] }, position: [10, 10] }],
  script: [
    { step: 10, set: { body: "crate", type: "static" } },
    { step: ghostAt, set: { body: "crate", type: "dynamic", mass: 7, group: "new", sensor: true } },
  ],
});

test("a body's type, group, sensor and mass follow a thinned run, back and forth", async (t) => {
  const page = await pageOf(t, 0, ["run", write("change.json", changeling(41_000, 20))]);
  assert.match(await page.innerText("aside:has-text('Thinned')"), /One step in 2 is kept/);
  await seek(page, 12);
  assert.equal((await patchOf(page, "tint-0")).pixels, 0);
  await choose(page, "crate");
  assert.match(await page.innerText("#chosen"), /^crate · static · group old/);
  await seek(page, 22);
  assert.match(await page.innerText("#chosen"), /^crate · dynamic sensor · group new/);
  assert.equal((await inspected(page)).mass, "7");
  await seek(page, 10);
  assert.match(await page.innerText("#chosen"), /^crate · dynamic · group old/);
  assert.equal((await inspected(page)).mass, "16");
});

test("a diff gives each run's role where they differ", async (t) => {
  for (const ghostAt of [20, 25]) {
    invar2d(0, "run", write("change.json", changeling(40, ghostAt)), "--record", `${ghostAt}.rec`);
  }
  const page = await pageOf(t, 1, ["diff", "20.rec", "25.rec"]);
  await choose(page, "crate");
  assert.match(await page.innerText("#chosen"), /A dynamic sensor · group new · B static/);
});
