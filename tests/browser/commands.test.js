// The pages of the other commands, and what holds for all pages.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { assertNear, click, cursorOf, inspected, invar2d, pageOf, patchOf } from "./pages.js";
import { crush, isFirefox, press, read, tampered, write } from "./pages.js";
/** @import { AddressInfo } from "node:net" */

const calm = { ...tampered, name: "calm", script: [] };
const pushed = { ...calm, script: [{ step: 60, impulse: { body: "b", impulse: [0, 3000] } }] };
const failing = write("tampered.json", tampered);
invar2d(0, "run", write("calm.json", calm), "--record", "a.rec", "--trace", "a.csv");
invar2d(0, "run", write("pushed.json", pushed), "--record", "b.rec", "--trace", "b.csv");
invar2d(1, "run", failing, "--trace", "leak.csv");

const profile = ["profile", "--bodies", "50,200", "--steps", "5", "--broadphase", "brute,grid"];
/** @type {[exit: number, words: string[]][]} */
const everyKind = [
  [1, ["run", failing]],
  [1, ["diff", "a.rec", "b.rec"]],
  [1, ["check", "calm.json", failing]],
  [1, ["sweep", failing, "--seeds", "1..4"]],
  [1, ["verify", failing]],
  [0, profile],
  [1, ["audit", "leak.csv"]],
];

for (const kind of ["rec", "csv"]) {
  test(`diff lays two .${kind} files over each other from where they part`, async (t) => {
    const page = await pageOf(t, 1, ["diff", `a.${kind}`, `b.${kind}`]);
    assert.equal(await cursorOf(page), 61);
    assert.match(await page.innerText("#chosen"), /^b · .*differs/);
    assert.match((await inspected(page)).vy, /^A 0\nB 38\.19/);
    await press(page, "End", "Escape");
    const [a, b] = [await patchOf(page, "tint-0"), await patchOf(page, "tint-3")];
    assert.ok(b.height > 2 * a.height, "only in B has one disc left the other's level");
    await press(page, "Home");
    assert.equal(await cursorOf(page), 31);
  });
}

test("diff draws a run that has ended no more", async (t) => {
  invar2d(0, "run", "calm.json", "--steps", "50", "--record", "short.rec");
  const page = await pageOf(t, 1, ["diff", "short.rec", "a.rec"]);
  assert.equal(await cursorOf(page), 51);
  assert.match(await page.innerText("#runs"), /short\.rec \(no state here\)/);
  assert.equal((await patchOf(page, "tint-0")).pixels, 0);
  assert.ok((await patchOf(page, "tint-3")).pixels > 0);
});

test("check leads from its table to each failure", async (t) => {
  const page = await pageOf(t, 2, ["check", "calm.json", failing, write("bad.json", "{")]);
  assert.deepEqual(await page.locator("td .badge").allTextContents(), ["FAIL", "ERROR", "pass"]);
  await click(page, "a:text('tampered.json')");
  assert.match(await page.innerText(":target"), /at step 40, body b[^]*--steps 41/);
  assert.equal(await page.locator(":target svg .lit").count(), 1);
  await click(page, "a:text('bad.json')");
  assert.match(await page.innerText(":target"), /bad\.json:1/);
});

test("sweep and merge show each metric's spread, and its worst seeds", async (t) => {
  const words = ["sweep", "wave", "--seeds", "1..12", "--steps", "60"];
  const { worst } = JSON.parse(invar2d(0, ...words, "--json", "--out", "runs.jsonl"));
  for (const command of [words, ["merge", "runs.jsonl"]]) {
    const page = await pageOf(t, 0, command);
    const panel = page.locator(".panel", { hasText: "residual.energy" });
    assert.equal(
      await panel.locator("td").first().innerText(),
      `seed ${worst["residual.energy"].seed}`,
    );
    const bars = await panel.locator(".bar title").allTextContents();
    assert.equal(
      bars.reduce((runs, title) => runs + parseInt(title), 0),
      12,
    );
  }
});

test("profile gives each curve its slope", async (t) => {
  const page = await pageOf(t, 0, profile);
  const plot = page.locator("figure", { hasText: "pair checks per step" });
  assert.equal(await plot.locator("polyline").count(), 2);
  const slope = Number((await plot.textContent())?.match(/brute, slope ([\d.]+)/)?.[1]);
  assertNear(slope, Math.log((200 * 199) / (50 * 49)) / Math.log(4), 0.03);
});

test("audit charts the totals, and opens at the rows that are off", async (t) => {
  const page = await pageOf(t, 1, ["audit", "leak.csv"]);
  assert.equal(await cursorOf(page), 41);
  assert.match(await page.innerText("#chosen"), /^b · blamed/);
  const mass = page.locator(".chart", { has: page.locator("[aria-label='Totals: mass']") });
  assertNear(Number(await mass.locator(".value").innerText()), 2 * 25 * Math.PI, 1e-3);
});

test("verify shows nudged runs parting, and leads to the check that needs luck", async (t) => {
  const gas = {
    steps: 600,
    world: { boundary: "walls", size: [12, 12] },
    populations: [{ name: "gas", count: 30, shape: { circle: 0.5 }, speed: 5 }],
  };
  invar2d(0, "run", write("gas.json", gas), "--state", "end.json");
  const { name, position } = JSON.parse(read("end.json")).bodies[0];
  const checks = [{ metric: `body.${name}.position.x`, equals: position[0], within: 0.01 }];
  const words = ["verify", write("lucky.json", { ...gas, checks })];
  const { horizon } = JSON.parse(invar2d(1, ...words, "--json"));
  const page = await pageOf(t, 1, words);
  const nudged = page.locator(".chart", { hasText: "nudged runs" });
  const farthest = async () =>
    Math.max(...(await nudged.locator(".value").allTextContents()).map(parseFloat));
  assert.equal(await nudged.locator("li").count(), 6);
  assert.match(await page.innerText("#place"), new RegExp(`step ${horizon};`));
  assert.ok((await farthest()) >= 0.1);
  await nudged.locator(".plot").click({ position: { x: 1, y: 50 } });
  assert.match(await page.innerText("#place"), /step 0;/);
  assert.ok((await farthest()) < 1e-11);
  assert.equal(await page.locator(".chart", { hasText: "finer steps" }).locator("li").count(), 2);
  await click(page, "td a");
  assert.match(await page.innerText(":target"), /needs luck[^]*--variant nudge/);
});

test("a broken law opens at its bodies, and has a chart", async (t) => {
  const page = await pageOf(t, 1, ["run", write("crush.json", crush)]);
  assert.match(await page.innerText("main"), /crate is crushed between piston and walls/);
  assert.match(await page.innerText("#chosen"), /^crate · .*blamed/);
  assert.ok((await patchOf(page, "bad")).pixels > 100);
  const label = "[aria-label='Laws in each step: penetration']";
  const value = page.locator(".chart", { has: page.locator(label) }).locator(".value");
  assert.ok(Number(await value.innerText()) >= 0.5);
  await press(page, "Home", "ArrowRight");
  assert.equal(Number(await value.innerText()), 0);
});

test("a crush on purpose has a mark on the timeline", async (t) => {
  const [crate, piston] = crush.bodies;
  const bodies = [{ ...crate, crushable: true }, piston];
  const page = await pageOf(t, 0, ["run", write("press.json", { ...crush, bodies })]);
  assert.match((await page.getAttribute(".crush", "title")) ?? "", /^crate is crushed by piston/);
  await click(page, ".crush");
  assertNear(await cursorOf(page), 45, 14);
});

test("names stay text", async (t) => {
  const name = `</script><b id=marker>&amp;"'<!--<script>{{style}}`;
  const scenario = write("<b id=marker>.json", {
    ...tampered,
    name,
    description: name,
    bodies: [{ name, group: name, shape: { circle: 1 }, position: [50, 50], velocity: [1, 0] }],
    script: [{ step: 2, tamper: { body: name, velocity: [1, 0] } }],
  });
  const page = await pageOf(t, 1, ["run", scenario, "--record", "names.rec"]);
  assert.equal(await page.innerText("h1"), name);
  assert.equal(await page.innerText("#chosen b"), name);
  assert.equal(await page.locator("#marker").count(), 0);
  for (const words of [
    ["check", scenario],
    ["sweep", scenario, "--seeds", "1..2"],
    ["verify", scenario],
    ["diff", "names.rec", "a.rec"],
  ]) {
    const other = await pageOf(t, 1, words);
    assert.ok((await other.innerText("main")).includes(name));
    assert.equal(await other.locator("#marker").count(), 0);
  }
});

test("the page's policy stops a request", async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  /** @type {string[]} */
  const complaints = [];
  const page = await pageOf(t, 0, ["run", "calm.json"], { complaints });
  const stoppedBy = await page.evaluate(
    (port) => {
      fetch(`http://127.0.0.1:${port}/`, { mode: "no-cors" }).catch(() => {});
      return new Promise((done) =>
        addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective)),
      );
    },
    /** @type {AddressInfo} */ (server.address()).port,
  );
  await press(page);
  assert.equal(stoppedBy, "connect-src");
  assert.equal(requests, 0);
  assert.match(complaints.splice(0).join(), /Content.Security.Policy/);
});

const emulated = { skip: isFirefox && "Playwright cannot set this in a stock Firefox" };

test("the theme follows the system, and its button", emulated, async (t) => {
  const page = await pageOf(t, 0, ["run", "calm.json"], { colorScheme: "dark" });
  const brightness = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await brightness()) < 50);
  await click(page, "#theme");
  assert.ok((await brightness()) > 200);
  assert.ok((await patchOf(page, "panel")).pixels > 100_000, "the canvas has changed too");
});

for (const [exit, words] of everyKind) {
  test(`${words[0]} fits a narrow window`, async (t) => {
    const page = await pageOf(t, exit, words, { viewport: { width: 340, height: 700 } });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

test("without scripts the verdict and the failure still show", emulated, async (t) => {
  const page = await pageOf(t, 1, ["run", failing], { javaScriptEnabled: false });
  assert.match(await page.innerText("body"), /^FAIL[^]*at step 40, body b[^]*need JavaScript/);
});
