// The report, as a designer uses it.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, read, run, withPage, write } from "./lab.js";

const SHORT = ["evolution.trials=300", "evolution.final_trials=6"];
const MEDIUM_WIDTH = 52;

const summary = JSON.parse(run("btlab", "evolve --out run --json", ...SHORT));
const { seed, name: rival } = JSON.parse(read("run/report.json")).recordings[1];

/** What the runtime itself says of a zombie after each step. The replay's frame 0 is before the first. */
function trace(tree, zombie) {
  const lines = run("trace", `${tree} ${seed} ${zombie}`).trim().split("\n");
  return [undefined, ...lines.map((line) => JSON.parse(line))];
}

function lit(pane) {
  return pane.locator("[data-state=running]").evaluateAll((boxes) => boxes.map((box) => Number(box.dataset.node)));
}

test("in both replays the lit nodes are those that the trace says", () =>
  withPage("run/report.html", {}, async (page) => {
    const traces = ["run/best.kdl", `run/references/${rival}.kdl`].map((tree) => trace(tree, 7));
    await page.getByLabel("Agent").selectOption("zombie 7");
    for (const [side, steps] of traces.entries()) {
      const isNew = (frame) => frame > 1 && String(steps[frame].running) !== String(steps[frame - 1].running);
      const changes = [...steps.keys()].filter(isNew).slice(0, 8);
      assert.ok(changes.length > 1, "the zombie does nothing worth checking");
      for (const frame of [900, 1, ...changes.flatMap((frame) => [frame, frame - 1])]) {
        await page.getByLabel("Time", { exact: true }).fill(String(frame));
        assert.deepEqual(await lit(page.locator(".pane").nth(side)), steps[frame].running, `frame ${frame}`);
      }
    }
  }));

test("a run that found nothing better says so at the top", () => {
  run("btlab", "evolve --out kept", "evolution.start=run/best.kdl", "evolution.trials=30", "evolution.final_trials=2");
  return withPage("kept/report.html", {}, async (page) =>
    assert.match(await page.locator(".answer").innerText(), /found nothing better/),
  );
});

test("it opens with who won, by how much, on which terms and by what changes, and offers the smaller trees", () =>
  withPage("run/report.html", { hasTouch: true }, async (page) => {
    const text = (await page.locator("#scores").innerText()).replaceAll(",", "");
    const lead = Math.round(summary.best.mean - summary.start.mean);
    assert.match(text, new RegExp(`clearly beats your start tree by ${lead} ± \\d+ points. It .* reference tree`));
    assert.match(text, /Against “start” it gains \d+ on standing_still.*Compared with “start” it adds /s);
    await page
      .locator("#size")
      .getByRole("button", { name: /^smaller\/1.kdl/ })
      .tap();
    assert.equal(await page.locator("#size .card .node").count(), summary.smaller[0].nodes);
    await page.getByRole("img", { name: "Score by trials" }).tap({ position: { x: 60, y: 60 } });
    assert.ok((await page.getByLabel("Generation").evaluate((slider) => slider.value / slider.max)) < 0.3);
  }));

test("a click where a zombie stands selects it, and shows its senses", () =>
  withPage("run/report.html", {}, async (page) => {
    const [step, pane] = [trace("run/best.kdl", 23)[333], page.locator(".pane").first()];
    await page.getByLabel("Time", { exact: true }).fill("333");
    const scale = (await pane.locator("canvas").boundingBox()).width / MEDIUM_WIDTH;
    await pane.locator("canvas").click({ position: { x: scale * step.at[0], y: scale * step.at[1] } });
    assert.equal(await page.getByLabel("Agent").inputValue(), "zombie 23");
    assert.deepEqual(await lit(pane), step.running);
    assert.match(await pane.locator(".facts").innerText(), /enemy: .*sight\s+hearing/s);
  }));

test("the replay plays, pauses, scrubs and selects by keyboard alone", () =>
  withPage("run/report.html", {}, async (page) => {
    const [time, agent] = [page.getByLabel("Time", { exact: true }), page.getByLabel("Agent")];
    const tabTo = async (control) => {
      for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
        assert.ok(tabs < 40, "the control cannot be reached");
        await page.keyboard.press("Tab");
      }
    };
    await tabTo(agent);
    await page.keyboard.press("ArrowDown");
    assert.equal(await agent.inputValue(), "zombie 2");
    await tabTo(time);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.locator(".clock").innerText(), "0.1 s");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => document.querySelector(".transport input").valueAsNumber > 3);
    await page.keyboard.press("Space");
    assert.equal(await page.locator(".play").innerText(), "Play");
  }));

test("it shows the run's own figures, and copies the winner's text", () =>
  withPage("run/report.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    assert.ok(statSync(join(folder, "run/report.html")).size < 5e6);
    assert.match(await page.getByRole("banner").innerText(), new RegExp(`· ${summary.trials} trials`));
    const score = await page.locator("#scores td").first().innerText();
    assert.equal(parseInt(score.replace(",", "")), Math.round(summary.best.mean));
    assert.equal(await page.locator("#nodes .node", { hasText: /runs/ }).count(), summary.best.nodes);
    assert.match(await page.locator(".warnings").innerText(), /alive never varies/);
    await page.locator("#progress .level").first().waitFor({ state: "attached" });
    assert.equal(await page.locator("#progress .level").count(), 4);
    await page.locator("#variety").getByRole("button").first().click();
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${summary.best.tree}\n`);
  }));

test("in a narrow, dark window nothing sticks out", () =>
  withPage("run/report.html", { viewport: { width: 340, height: 700 }, colorScheme: "dark" }, async (page) => {
    await page.locator("polyline").first().waitFor({ state: "attached" });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    const [left, right] = await Promise.all(
      [0, 1].map((side) => page.locator("#replay canvas").nth(side).boundingBox()),
    );
    assert.equal(left.y, right.y);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 23, 27)");
  }));

test("another game gets the viewer, and names that look like markup stay text", async () => {
  const name = "</script><b>x";
  write("odd.kdl", `"${name}" _lock=node`);
  const settings = [`world.rests=["${name}"]`, `fitness."${name}"={ measure = "warm", weight = 2 }`];
  run("moths", "evolve --out moths", ...settings, "evolution.start=odd.kdl", ...SHORT);
  run("moths", "eval odd.kdl --trials 3 --report odd.html", ...settings);
  for (const file of ["moths/report.html", "odd.html"]) {
    await withPage(file, {}, async (page) => {
      for (const place of ["#nodes .node", "#replay [data-state=running]", "#terms tbody th"]) {
        assert.ok(await page.locator(place, { hasText: name }).first().isVisible(), place);
      }
      assert.equal(await page.locator("script").count(), 3);
      assert.equal(await page.locator("b", { hasText: /^x/ }).count(), 0);
    });
  }
});

test("each cell of a map opens its tree", async () => {
  const axes = '[{ measure = "warm", range = [0, 20], cells = 4 }, { measure = "size", range = [0, 8], cells = 4 }]';
  const { map } = JSON.parse(
    run("moths", "evolve --out map --json", "evolution.preset=map-elites", `evolution.axes=${axes}`),
  );
  await withPage("map/report.html", {}, async (page) => {
    assert.equal(await page.locator("button.cell").count(), map.length);
    for (const { place, nodes } of map) {
      const row = page.locator("#map tbody tr").nth(3 - place[1]);
      await row.locator("td").nth(place[0]).getByRole("button").click();
      assert.equal(await page.locator("#map .card h3").innerText(), `map/${place.join("-")}.kdl`);
      assert.equal(await page.locator("#map .node").count(), nodes);
    }
  });
});

test("with two populations there is a hall of fame, and a human's tree lights up too", async () => {
  const budget = ["evolution.era_trials=100", "evolution.trials=200", "evolution.final_trials=2"];
  run("btlab", "evolve --out both", "roles.human.mode=evolve", "world.trial_seconds=20", ...budget);
  await withPage("both/report.html", {}, async (page) => {
    assert.deepEqual(await page.locator("#hall > h3").allInnerTexts(), ["zombie", "human"]);
    await page.getByLabel("Role").selectOption("human");
    await page.getByLabel("Agent").selectOption("human 1");
    await page.getByLabel("Time", { exact: true }).fill("1");
    const root = page.locator(".pane .node").first();
    assert.equal(await root.locator("b").innerText(), read("both/roles/human/best.kdl").split(/\s/)[2]);
    assert.match(await root.getAttribute("data-state"), /running|failed/);
  });
});

test("a long level begins zoomed in on its hero", () => {
  run("platformer", "evolve --out level", "world.scenario=1");
  return withPage("level/report.html", {}, async (page) => {
    assert.notEqual(await page.getByLabel("Zoom", { exact: true }).inputValue(), "1×");
    assert.equal(await page.getByLabel("Agent").inputValue(), "hero");
  });
});

test("the ant's report has its answer and its replay, where pellets are not among the agents to follow", () => {
  run("ant", "evolve --out ant", "evolution.trials=200");
  assert.match(read("ant/report.json"), /pellet \[/);
  return withPage("ant/report.html", {}, async (page) => {
    const { best } = JSON.parse(read("ant/summary.json"));
    assert.match(await page.locator(".answer").innerText(), new RegExp(`scores ${best.mean.toFixed(1)} points`));
    await page.getByLabel("Time", { exact: true }).fill("5");
    assert.ok((await page.locator("#replay [data-state]").count()) > 0);
    const names = await page.getByLabel("Agent").locator("option").allInnerTexts();
    assert.ok(names.includes("ant") && !names.some((name) => name.startsWith("pellet")), String(names));
  });
});

for (const [game, agent, fact, node] of [
  ["guards", "guard 1", /animation: walk/, "patrol"],
  ["heroes", "rogue 1", /gold: \d+/, "utility_selector"],
  ["tower-defense", "robot", /energy: 100/, "protect_ship"],
]) {
  test(`${game} writes a replay in which an agent's notes and running nodes show`, () => {
    run(game, `eval --trials 2 --report ${game}.html`, "evolution.report_trials=2");
    return withPage(`${game}.html`, {}, async (page) => {
      await page.getByLabel("Agent").selectOption(agent);
      const pane = page.locator(".pane").first();
      assert.match(await pane.locator(".facts").innerText(), fact);
      assert.ok((await pane.locator('.node[data-state="running"] b').allInnerTexts()).includes(node));
    });
  });
}
