// The page of `run` and `replay`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, click, cursorOf, inspected, invar2d, pageOf, patchOf } from "./pages.js";
import { press, read, seek, settle, tampered, write } from "./pages.js";

/** One disc on a torus 100 wide, which moves 5 to the right in each step. */
const orbit = (/** @type {number} */ steps) =>
  write("orbit.json", {
    steps,
    world: { boundary: "wrap", size: [100, 100] },
    bodies: [{ name: "disc", shape: { circle: 4 }, position: [10, 70], velocity: [300, 0] }],
  });

test("plays, pauses, and stops at the end", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(3000)]);
  await click(page, "#play");
  await page.waitForFunction(() => !document.getElementById("clock")?.innerText.includes("start"));
  await click(page, "#play");
  const paused = await cursorOf(page);
  await settle(page);
  assert.ok(paused > 0 && paused < 3000);
  assert.equal(await cursorOf(page), paused);

  await page.selectOption("#speed", "64");
  await page.focus("#world");
  await press(page, "]", " ");
  assert.equal(await page.inputValue("#speed"), "256");
  await page.locator("#clock", { hasText: "3000 of 3000" }).waitFor();
  assert.equal(await page.textContent("#play"), "Play");
});

test("steps and scrubs, by keys and by mouse", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(200)]);
  await press(page, "ArrowRight", "Shift+ArrowRight", "ArrowLeft");
  assert.equal(await cursorOf(page), 10);
  await click(page, "#forward");
  assert.equal(await cursorOf(page), 11);
  await click(page, "#scrubber");
  assertNear(await cursorOf(page), 100, 1);
  await press(page, "End", "ArrowRight");
  await click(page, "#back");
  assert.equal(await cursorOf(page), 199);
});

test("zooms and pans, by keys and by mouse", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(8)]);
  await press(page, "End");
  const whole = await patchOf(page, "tint-0");
  await press(page, "+");
  assertNear((await patchOf(page, "tint-0")).width, 1.5 * whole.width, 3);
  await press(page, "0", "d");
  assertNear((await patchOf(page, "tint-0")).x, whole.x - 60, 1);

  await click(page, "#fit");
  // Firefox's driver scrolls what it clicks to the middle.
  await page.evaluate(() => scrollTo(0, 0));
  await page.mouse.move(whole.x, whole.y);
  await page.mouse.wheel(0, Math.round(-400 * Math.LN2));
  await page.mouse.down();
  await page.mouse.move(whole.x + 30, whole.y + 20);
  await page.mouse.up();
  await settle(page);
  const moved = await patchOf(page, "tint-0");
  assertNear(moved.width, 2 * whole.width, 4);
  assertNear(moved.x, whole.x + 30, 2);
  assertNear(moved.y, whole.y + 20, 2);
  assert.ok(await page.isHidden("#inspector"), "a drag is no click");
});

test("a body that flies far off does not leave the start a dot", async (t) => {
  const bodies = [{ name: "shot", shape: { circle: 1 }, velocity: [1000, 0] }];
  const page = await pageOf(t, 0, ["run", write("far.json", { steps: 100, bodies })]);
  assert.ok((await patchOf(page, "tint-0")).width > 50);
  await press(page, "End", "0");
  assert.ok((await patchOf(page, "tint-0")).width < 5);
  await press(page, "0");
  assert.ok((await patchOf(page, "tint-0")).width > 200);
});

test("a sleeping body is dimmer, and the inspector says so", async (t) => {
  const scenario = write("sleep.json", {
    steps: 90,
    world: { boundary: "walls", size: [20, 20], sleep: true },
    bodies: [
      { name: "a", position: [3, 3], velocity: [1, 0], group: "awake" },
      { name: "b", position: [10, 15], group: "still" },
      { name: "c", position: [13, 3], velocity: [1, 0], group: "awake" },
    ],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  await page.fill("#find", "b");
  assert.doesNotMatch(await page.innerText("#chosen"), /asleep/);
  await seek(page, 90);
  assert.match(await page.innerText("#chosen"), /asleep/);
  await page.fill("#find", "c");
  await settle(page);
  assert.doesNotMatch(await page.innerText("#chosen"), /asleep/);
  assert.equal((await patchOf(page, "tint-1")).pixels, 0);
  await seek(page, 0);
  assert.ok((await patchOf(page, "tint-1")).pixels > 20);
});

test("a body on a seam shows on both sides", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(20)]);
  const { width, height } = await patchOf(page, "tint-0");
  await seek(page, 18);
  const mirrored = await patchOf(page, "tint-0");
  assertNear(mirrored.height, height, 2);
  assertNear(mirrored.width / width, 100 / 8, 0.6);
});

test("motion between kept frames is interpolated, across a seam too", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(81_000)]);
  assert.match(await page.innerText("aside"), /One step in 4 is kept/);
  const places = [];
  // The disc is at x = 10, 20, 30, and at 90 and 95 before the seam.
  for (const step of [0, 2, 4, 16, 17]) {
    await seek(page, step);
    places.push((await patchOf(page, "tint-0")).x);
  }
  assertNear(places[1], (places[0] + places[2]) / 2, 1);
  assertNear(places[4] - places[3], (places[2] - places[0]) / 4, 1);
  assert.match(await page.innerText("#clock"), /interpolated/);
});

test("a click on a body gives its state to the last bit", async (t) => {
  const rock = { rock: { radius: 9, vertices: 7, roughness: 0.3 } };
  const scenario = write("rock.json", {
    steps: 77,
    world: { boundary: "walls", size: [100, 100], gravity: [0.1, -9.81] },
    bodies: [{ name: "rock", shape: rock, position: [30, 60], velocity: [1 / 3, 2], spin: 0.7 }],
  });
  const page = await pageOf(t, 0, ["run", scenario, "--state", "state.json"]);
  await press(page, "End");
  const { x, y, width } = await patchOf(page, "tint-0");
  await page.mouse.click(x, y);
  await settle(page);
  const [body] = JSON.parse(read("state.json")).bodies;
  assert.match(await page.innerText("#chosen"), /^rock · dynamic/);
  assert.deepEqual(Object.values(await inspected(page)).map(Number), [
    ...body.position,
    ...body.velocity,
    body.angle,
    body.spin,
    body.mass,
    body.inertia,
  ]);

  await page.mouse.click(x + 2 * width, y);
  await settle(page);
  assert.ok(await page.isHidden("#inspector"));
  await press(page, "n");
  assert.match(await page.innerText("#chosen"), /^rock/);
});

test("each overlay has a switch that changes the picture", async (t) => {
  const scenario = write("overlays.json", {
    steps: 60,
    world: { gravity: [0, 10] },
    material: { restitution: 0 },
    tilemap: { tile_size: 1, rows: ["......", "......", "......", "######"] },
    bodies: [
      { name: "crate", shape: { box: [1, 1] }, position: [1, 2.5] },
      { name: "bob", shape: { circle: 0.2 }, position: [5, 0.5] },
    ],
    joints: [{ name: "rod", type: "distance", a: "bob", anchor_b: [4, 0.5] }],
  });
  const page = await pageOf(t, 0, ["run", scenario]);
  await seek(page, 40);
  const picture = () =>
    page.$eval("#world", (canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  const usual = await picture();
  for (const [name, key] of Object.entries({
    trails: "t",
    contacts: "c",
    velocities: "v",
    joints: "j",
    tiles: "i",
    yDown: "y",
  })) {
    await click(page, `input[name=${name}]`);
    assert.ok((await picture()) !== usual, `${name} changed nothing`);
    await press(page, key);
    assert.ok((await picture()) === usual, `${key} did not undo it`);
  }
});

test("a game shows its score, its keys, its bullets and its splits", async (t) => {
  const report = JSON.parse(invar2d(0, "run", "wave", "--json", "--events", "events.jsonl"));
  const page = await pageOf(t, 0, ["run", "wave"]);
  await press(page, "End", "c");
  assert.match(await page.innerText("#game"), new RegExp(`score ${report.game.score}\\b`));
  assert.deepEqual((await page.locator("#held .down").allTextContents()).sort(), ["fire", "right"]);
  assert.ok((await patchOf(page, "ink")).pixels > 0);

  const events = read("events.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const splits = [
    ...new Set(events.filter(({ type }) => type === "split").map(({ step }) => step)),
  ];
  assert.equal(await page.locator("#marks .split").count(), splits.length);
  await click(page, "#marks .split");
  assert.equal(await cursorOf(page), splits[0] + 1);
});

test("the charts follow the cursor, and move it", async (t) => {
  const page = await pageOf(t, 0, ["run", orbit(16), "--watch", "body.disc.position.x"]);
  const chart = page.locator(".chart", { hasText: "body.disc.position.x" });
  await seek(page, 3);
  assert.equal(await chart.locator(".value").innerText(), "25");
  const plot = chart.locator(".plot");
  await plot.click({ position: { x: ((await plot.boundingBox())?.width ?? 0) - 2, y: 40 } });
  await settle(page);
  assert.equal(await cursorOf(page), 16);
  assert.equal(await chart.locator(".value").innerText(), "90");
});

test("a check of the scenario has its chart", async (t) => {
  const checks = [{ metric: "body.b.position.x", max: 70.51, when: "always" }];
  const page = await pageOf(t, 1, ["run", write("own.json", { ...tampered, script: [], checks })]);
  assert.equal(await cursorOf(page), 31);
  const chart = page.locator(".chart", { hasText: "body.b.position.x" });
  assertNear(Number(await chart.locator(".value").innerText()), 70 + 31 / 60, 1e-4);
});

test("a failed run opens at the failure, with the blamed body lit", async (t) => {
  const page = await pageOf(t, 1, ["run", write("tampered.json", tampered)]);
  assert.equal(await page.innerText("#verdict"), "FAIL");
  assert.match(await page.innerText(".card"), /at step 40, body b[^]*--steps 41/);
  assert.match(await page.innerText("#clock"), /end of step 40/);
  assert.match(await page.innerText("#chosen"), /^b · .*blamed/);
  await press(page, "Escape");
  assert.ok((await patchOf(page, "bad")).x > (await patchOf(page, "tint-0")).x + 100);

  for (const jump of ["#jump", "#marks .moment", "[data-moment]"]) {
    await press(page, "Home");
    await click(page, jump);
    assert.equal(await cursorOf(page), 41, jump);
  }
  await press(page, "End", "f");
  assert.equal(await cursorOf(page), 41);
});

test("a thinned run has every step around its failure, and the blamed body", async (t) => {
  const scenario = write("crowd.json", {
    steps: 420,
    world: { boundary: "walls", size: [300, 300] },
    populations: [{ name: "gas", count: 2500, shape: { circle: 0.5 }, speed: 5 }],
    script: [{ step: 301, tamper: { body: "gas#1234", velocity: [1, 0] } }],
  });
  const page = await pageOf(t, 1, ["run", scenario]);
  const thinned = await page.innerText("aside:has-text('Thinned')");
  assert.match(thinned, /every step within 30[^]*2000 of 2500 bodies/);
  assert.match(await page.innerText("#chosen"), /^gas#1234/);
  await press(page, "Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft");
  assert.equal(await cursorOf(page), 272);
  await press(page, "f", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
  assert.equal(await cursorOf(page), 332);
  assert.ok(await page.isVisible("#inspector"));
});

test("a replay shows the steps that it was asked for", async (t) => {
  invar2d(0, "run", "wave", "--record", "wave.rec", "--keyframe-every", "50");
  const page = await pageOf(t, 0, ["replay", "wave.rec", "--from", "120", "--to", "200"]);
  assert.equal(await cursorOf(page), 120);
  await press(page, "End");
  assert.equal(await cursorOf(page), 200);
});

test("a world without bodies or steps, and one that overflows, have pages too", async (t) => {
  const empty = await pageOf(t, 0, ["run", write("empty.json", { steps: 0 })]);
  await press(empty, " ", "n", "ArrowRight", "f", "v");
  assert.match(await empty.innerText("#clock"), /^start/);

  const scenario = write("overflow.json", {
    ...tampered,
    script: [{ step: 3, tamper: { body: "b", velocity: [1e308, 0] } }],
    world: {},
  });
  const overflow = await pageOf(t, 1, ["run", scenario]);
  await press(overflow, "v", "l", "ArrowLeft", "f");
  assert.match((await overflow.textContent("main")) ?? "", /finite is false at step 3/);
});
