// What the pages of failures say: all that the terminal does, and nothing that is not known.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, crush, cursorOf, invar2d, pageOf, patchOf, read, shell } from "./pages.js";
import { cutInHalf, pageAsLeft, press, tampered, write } from "./pages.js";

const disc = (/** @type {string} */ name, /** @type {number} */ x, more = {}) => ({
  name,
  shape: { circle: 1 },
  position: [x, 0],
  ...more,
});
const calm = { ...tampered, name: "calm", script: [] };

test("a failure has its first and its worst, each with its step and body", async (t) => {
  const scenario = write("splits.json", {
    steps: 200,
    bodies: [
      disc("a", 0, { split: { scale: 0.70710678 } }),
      disc("b", 9, { split: { scale: 0.5 } }),
    ],
    script: [
      { step: 20, split: { body: "a" } },
      { step: 150, split: { body: "b" } },
    ],
  });
  const both =
    /split\.mass 1\.7e-09 > 1e-14 at step 20, body a; worst 0\.333333 at step 150, body b/;
  const page = await pageOf(t, 1, ["run", scenario]);
  assert.match(await page.innerText(".card"), both);
  assert.equal(await cursorOf(page), 21);
  await click(page, "li:has-text('split.mass') button:text('Show the worst')");
  assert.equal(await cursorOf(page), 151);
  assert.match(await page.innerText("#chosen"), /^b\/0 · .*blamed/);
  for (const words of [["check"], ["sweep", "--seeds", "1"]]) {
    assert.match(await (await pageOf(t, 1, [...words, scenario])).innerText(".card"), both);
  }
});

test("each worst run of a sweep leads to a command that gives its value", async (t) => {
  const words = ["sweep", "wave", "--seeds", "1..300", "--input", "random", "--steps", "200"];
  invar2d(1, ...words, "--set", "game.split.scale=0.7071", "--out", "worst.jsonl");
  const page = await pageOf(t, 1, ["merge", "worst.jsonl"]);
  const panel = page.locator("article.panel", { hasText: "residual.energy" });
  assert.equal(await panel.locator("a").count(), 5);
  for (const row of [0, 4]) {
    const cells = panel.locator("tbody tr").nth(row).locator("td");
    await cells.locator("a").click();
    const { residual } = JSON.parse(shell(`${await page.innerText(":target pre")} --json`));
    const shown = Number(await cells.nth(1).innerText());
    assert.ok(Math.abs(residual.energy / shown - 1) < 0.05, `${residual.energy} is not ${shown}`);
  }
});

test("diff says how far it compared", async (t) => {
  invar2d(0, "run", "wave", "--steps", "1500", "--record", "whole.rec");
  const cut = await pageOf(t, 0, ["diff", "whole.rec", cutInHalf("whole.rec", "cut.rec")]);
  assert.equal(await cut.getAttribute("#verdict", "class"), "badge large caution");
  assert.match(
    await cut.innerText("#summary"),
    /^in the first \d+ steps; the rest is not compared/,
  );
  assert.match(await cut.innerText("aside"), /cut\.rec is cut short/);

  write("full.csv", "step,id,x,y,vx\n0,a,0,0,1\n1,a,1,0,1\n");
  write("less.csv", "step,id,x,y\n0,a,0,0\n1,a,1,0\n");
  const columns = await pageOf(t, 0, ["diff", "full.csv", "less.csv"]);
  assert.match(await columns.innerText(".headline:has(.caution)"), /in what was compared/);
  assert.match(await columns.innerText("aside"), /only full\.csv has the column "vx"/);
});

test("check has every warning, however many", async (t) => {
  const rough = {
    steps: 60,
    dt: 0.05,
    bodies: [disc("a", 2)],
    joints: [{ type: "spring", a: "a", anchor_b: [0, 0], length: 1, stiffness: 300 }],
    world: { boundary: "walls", size: [10, 10], gravity: [0, -10] },
  };
  const sunk = [disc("a", 5), disc("b", 5.2, { position: [5, 0.5] })];
  const files = Array.from({ length: 12 }, (_, k) =>
    write(`rough${k}.json`, { ...rough, joints: [], bodies: sunk }),
  );
  const { results } = JSON.parse(invar2d(0, "check", ...files, "--laws", "off", "--json"));
  const page = await pageOf(t, 0, ["check", ...files, "--laws", "off"]);
  assert.match(results[11].warnings[0], /numerical/);
  assert.equal(await page.locator("aside li", { hasText: "numerical" }).count(), 12);
});

test("a scenario that must fail is not red", async (t) => {
  const file = write("must.json", { ...tampered, must_fail: ["residual.momentum"] });
  for (const words of [["run"], ["check"], ["sweep", "--seeds", "1..8"]]) {
    const page = await pageOf(t, 0, [...words, file]);
    assert.match(await page.innerText("body"), /fails as it must/);
    assert.equal(await page.locator(".badge.bad, .beyond").count(), 0, words[0]);
  }
});

test("check of a run that is not finite gives the cause, and its last picture", async (t) => {
  const script = [{ step: 3, tamper: { body: "b", velocity: [1e308, 0] } }];
  const page = await pageOf(t, 1, ["check", write("nan.json", { ...calm, world: {}, script })]);
  assert.match(await page.innerText("tbody"), /not finite/);
  assert.match(await page.innerText(".card"), /"b" is so fast that its energy overflows/);
  assert.match((await page.textContent(".card svg")) ?? "", /after 3 steps/);
  assert.ok(((await page.locator(".card svg .lit").boundingBox())?.width ?? 0) > 50);
});

test("a replay that diverges has what differs, whose run it is, and how to renew", async (t) => {
  invar2d(0, "run", "platformer", "--input", "random", "--steps", "700", "--record", "jump.rec");
  const page = await pageOf(t, 1, ["replay", "jump.rec", "--set", "game.jump_speed=408"]);
  assert.match(await page.innerText(".card"), /body hero[^]*--record jump\.new\.rec/);
  assert.match(await page.innerText("#chosen"), /^hero · .*blamed/);
  assert.match(await page.innerText("main"), /not the recorded run[^]*game\.jump_speed=408/);
  const gaps = page.locator("section", { hasText: "How far this run is" });
  assert.deepEqual(await gaps.locator("td:first-child").allTextContents(), ["600", "700"]);
});

test("a script that fails leaves a page of that, and not the last PASS", async (t) => {
  const script = [
    { on: { touch: ["a", "b"] }, remove: "b" },
    { step: 90, impulse: { body: "b", impulse: [1, 0] } },
  ];
  const file = write("gone.json", { steps: 100, bodies: [disc("a", 0), disc("b", 3)], script });
  const hit = ["--set", "bodies.a.velocity=[2,0]"];
  for (const [exit, words] of /** @type {[number, string[]][]} */ ([
    [1, ["replay", "gone.rec"]],
    [2, ["run", file]],
  ])) {
    invar2d(0, "run", file, "--record", "gone.rec", "--html", "page.html");
    invar2d(exit, ...words, ...hit, "--html", "page.html");
    const page = await pageAsLeft(t);
    assert.equal(await page.innerText("#verdict"), "FAIL");
    assert.match((await page.textContent("main")) ?? "", /finishes is false at step 90[^]*script/);
    await press(page, "End");
    assert.equal(await cursorOf(page), 90);
  }
});

test("diff rings no body where it cannot know which differ", async (t) => {
  // No program of today reproduces a recording of the first release.
  const old = new URL("../stored/0.1/recording.rec", import.meta.url).pathname;
  invar2d(1, "replay", old, "--record", "renewed.rec");
  const found = JSON.parse(invar2d(1, "diff", old, "renewed.rec", "--json"));
  assert.deepEqual(found.bodies, []);
  const page = await pageOf(t, 1, ["diff", old, "renewed.rec"]);
  assert.ok((await patchOf(page, "bad")).pixels < 10, "a ring has hundreds");
  assert.doesNotMatch(await page.innerText("#chosen"), /differs/);
});

test("a sweep on two keys with a tight limit is readable", async (t) => {
  const checks = [{ metric: "totals.end.mass", equals: 50 * Math.PI, within: 1e-9 }];
  const page = await pageOf(
    t,
    1,
    [
      ...["sweep", write("tight.json", { ...calm, checks }), "--seeds", "1..2"],
      ...["--vary", "material.density=1,1.00000000001,1.00000000002"],
      ...["--vary", "material.restitution=0.123456,0.654321"],
    ],
    { viewport: { width: 360, height: 700 } },
  );
  const panel = page.locator("article.panel", { hasText: "totals.end.mass" });
  assert.ok(await panel.locator(".table").evaluate((it) => it.scrollWidth <= it.clientWidth));
  const labels = (await panel.locator("svg text").allTextContents()).filter(Number);
  assert.ok(labels.length >= 2 && new Set(labels).size === labels.length, String(labels));
  const limits = await page.locator("tr:has(td:text-is('totals.end.mass')) td").nth(1).innerText();
  assert.equal(new Set(limits.split(" to ")).size, 2, limits);
});

test("profile has all failures of a baseline, the worst first, with both curves", async (t) => {
  const words = ["profile", "--bodies", "20,30,40,60,80,100,110", "--steps", "5"];
  const baseline = JSON.parse(invar2d(0, ...words, "--broadphase", "brute,grid,auto", "--json"));
  for (const [k, row] of baseline.rows.entries()) {
    row.pair_checks_per_step /= 2 + k;
    row.body_substeps_per_step /= 1.5;
  }
  const page = await pageOf(t, 1, [...words, "--baseline", write("baseline.json", baseline)]);
  const rows = page.locator("section:has(h2:text('All failures')) tbody tr");
  assert.equal(await rows.count(), 42);
  const [metric, of, growth, , count, before] = await rows.first().locator("td").allTextContents();
  assert.deepEqual([metric, of, growth], ["growth.pair_checks", "auto at 110 bodies", "22"]);
  assert.ok(Math.abs(Number(count) / Number(before) - 22) < 1e-3);
  for (const title of ["pair checks per step", "body substeps per step"]) {
    const plot = page.locator("figure", { hasText: title });
    assert.equal(await plot.locator("polyline").count(), 6);
    assert.equal(await plot.locator("polyline.baseline").count(), 3);
    assert.ok((await plot.locator("text").allTextContents()).includes("110"));
  }
  assert.match(await page.innerText("main"), /auto \(chose \w+\)/);
});

test("merge leads with the missing shard and the failed seeds", async (t) => {
  const words = ["sweep", write("tampered.json", tampered), "--seeds", "1..4"];
  invar2d(1, ...words, "--shard", "0/2", "--out", "half.jsonl");
  const bad = ["a", "b", "c", "d"].map((name) => write(`${name}.jsonl`, read("tampered.json")));
  const page = await pageOf(t, 2, ["merge", ...bad, "half.jsonl"]);
  assert.deepEqual(await page.locator(".card:visible h3").allTextContents(), [
    "shards",
    "seed 1",
    "seed 3",
  ]);
  assert.equal(await page.locator("aside:has-text('Bad files') li").count(), 4);
});

test("a broken law has a mark that leads to its bodies", async (t) => {
  const page = await pageOf(t, 1, ["run", write("crush.json", crush)]);
  const mark = page.locator("#marks .law").first();
  assert.match(
    (await mark.getAttribute("title")) ?? "",
    /^laws\.\w+ is broken: .*crate is crushed/,
  );
  await press(page, "Home", "Escape");
  await mark.press("Enter");
  await press(page);
  assert.match(await page.innerText("#chosen"), /^crate · .*blamed/);
});
