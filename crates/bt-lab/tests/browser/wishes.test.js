// Limits, trade-offs and choices, in the studio and in the report.

import assert from "node:assert/strict";
import { test } from "node:test";
import { enter, field, notice, phase, press, quick, ranking, save, settled, soon, withStudio } from "./designer.js";
import { read, run, withPage, write } from "./lab.js";

test("a script that likes walking makes choices, takes one back, saves the fitness, and evolves a tree that walks", () =>
  withStudio(quick("choose"), async (page) => {
    const made = (count) => page.getByRole("heading", { name: new RegExp(`^${count} choices?$`) }).waitFor();
    const answer = async (count, isWrong) => {
      const row = field(page, "What the game measured").getByRole("row", { name: /^distance/ });
      const texts = (await row.count()) ? await row.getByRole("cell").allInnerTexts() : ["0", "0"];
      const [left, right] = texts.map(Number);
      await press(page, left === right ? "Neither" : left > right !== isWrong ? "Left is better" : "Right is better");
      await made(count);
    };
    await press(page, "Choose");
    await field(page, "Budget").selectOption("300");
    await press(page, "Breed trees");
    await soon(async () => assert.deepEqual(await page.locator(".pane h3").allInnerTexts(), ["Left", "Right"]));
    await answer(1, true);
    await answer(2, false);
    await press(page, "Take back choice 1");
    await made(1);
    for (let count = 2; count <= 12; count++) await answer(count, false);
    assert.match(
      await field(page, "What was learned").innerText(),
      /^More distance is better\.\s+\d+% of the score · \d+% sure/,
    );
    await press(page, "Use as fitness");
    await notice(page, "fitness function now");
    await save(page);
    assert.equal(JSON.parse(read("choose/choices.json")).choices.length, 12);
    assert.match(read("choose/experiment.toml"), /^distance = \d/m);
    assert.doesNotMatch(read("choose/experiment.toml"), /^alive =/m);

    await press(page, "Evolve with it");
    await field(page, "Budget").selectOption("300");
    await press(page, "Start evolution");
    await phase(page, "Done");
    const { best, start } = JSON.parse(read("choose/runs/1/summary.json"));
    assert.ok(best.measures.distance > start.measures.distance + 20);
  }));

test("a limit ranks a tree that keeps it above better ones that break it, and is saved", () =>
  withStudio(quick("limit"), async (page) => {
    await press(page, "Fitness");
    await settled(page);
    await field(page, "damage kind").selectOption("at most");
    await soon(async () => assert.equal((await ranking(page))[0], "start.kdl"));
    assert.equal(await page.getByText("breaks the limit on damage").count(), 3);
    await press(page, "Compare");
    await field(page, "Limits").getByText("broken").waitFor();
    await press(page, "Fitness");
    await field(page, "damage at most your tree").click();
    await enter(page, "damage at most", "5000");
    await soon(async () => assert.equal((await ranking(page)).at(-1), "start.kdl"));
    await save(page);
    assert.match(read("limit/experiment.toml"), /^damage = { at_most = 5000 }/m);
  }));

test("a point of a front opens its tree and its replay, in the studio and in the report", async () => {
  await withStudio(quick("front"), async (page) => {
    await press(page, "Evolve");
    await field(page, "Trade-off").check();
    await field(page, "Objective 1").selectOption("distance");
    await field(page, "Objective 2").selectOption("damage");
    await field(page, "Budget").selectOption("300");
    await press(page, "Start evolution");
    await phase(page, "Done");
    await settled(page);
    await page
      .locator(".front .on", { hasText: /front \d/ })
      .first()
      .press("Enter");
    await page.getByRole("heading", { name: /^runs\/1: front \d/, level: 2 }).waitFor();
    await page.locator(".watch canvas").waitFor();
  });
  await withPage("front/runs/1/report.html", {}, async (page) => {
    const section = page.locator("#front");
    await section.getByRole("button", { name: /^front\/1.kdl: distance/ }).press("Enter");
    assert.deepEqual(await section.locator("h3").allTextContents(), ["front/1.kdl", "front/1.kdl"]);
    const nodes = read("front/runs/1/front/1.kdl")
      .split("\n")
      .filter((line) => /^\s*\w/.test(line) && !line.startsWith("version"));
    assert.equal(await section.locator(".card .node").count(), nodes.length);
  });
});

test("a report says which trees keep each limit", () => {
  run("btlab", "eval --experiment built-in --trials 4 --report limits.html", "fitness.damage.at_most=30");
  return withPage("limits.html", {}, async (page) => {
    assert.match(await field(page, "Limits").innerText(), /damage at most 30\s+[\d. ±]+\s+kept\s+[\d. ±]+\s+broken/);
    assert.match(
      await page.locator(".answer").innerText(),
      /It keeps all limits. It ranks above .* but breaks the limit on damage/,
    );
  });
});

test("a smaller tree that beats the winner is advised only if it keeps the limits", async () => {
  run("btlab", `evolve ${quick("advice")} --out advice/run`, "evolution.trials=60", "fitness.kills.at_most=9");
  const report = JSON.parse(read("advice/run/report.json"));
  const [winner] = report.trees;
  for (const is_kept of [true, false]) {
    const limits = winner.limits.map((check) => ({ ...check, is_kept }));
    const smaller = { ...winner, name: "smaller/1.kdl", kind: "smaller", limits, behind: { mean: -50, stderr: 1 } };
    write("advice/run/report.json", JSON.stringify({ ...report, trees: [winner, smaller] }));
    run("btlab", "report advice/run");
    await withPage("advice/run/report.html", {}, async (page) => {
      assert.equal((await page.locator(".answer").innerText()).includes("so take that"), is_kept);
    });
  }
});
