// The studio with a game in another process. It needs a `python3` that has the package btlab.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { enter, expectScoreOf, expectTree, field, notice, press, save, soon, withStudio } from "./designer.js";
import { folder, read, run, withPage, write } from "./lab.js";

const starts = (dir) => read(`${dir}/starts`).length;

/** The new Python project, whose game notes each of its starts. */
function sea(dir) {
  run("btlab", `new ${dir} --game python`);
  const edit = (file, old, text) => write(`${dir}/${file}`, read(`${dir}/${file}`).replace(old, text));
  edit("experiment.toml", "trials = 1500", "trials = 300\nfinal_trials = 20\nreport_trials = 2");
  edit("game.py", "    btlab.serve(", '    open("starts", "a").write("+")\n    btlab.serve(');
  return edit;
}

test("a Python game is scored, weighed anew, evolved, compared and replayed, by two processes in all", async () => {
  sea("sea");
  const visit = async (page) => {
    await expectTree(page, ["selector", " gather"]);
    await page.locator("canvas").waitFor();
    await press(page, "Fitness");
    await enter(page, "pearls weight", "2");
    await press(page, "Evolve");
    await press(page, "Start evolution");
    await page.getByRole("heading", { name: "Done", exact: true }).waitFor({ timeout: 120_000 });
    await press(page, "Compare runs/1: winner");
    await press(page, "Replays");
    await soon(async () => assert.equal(await page.locator("canvas").count(), 2));
    await press(page, "Take all of it");
    await notice(page, "It is your tree now");
    await save(page);
    assert.equal(starts("sea"), 2);
    assert.ok((await expectScoreOf(page, "sea", "start.kdl")) > 5);
  };
  await withStudio("sea", visit, "btlab", "--threads", "2");
  assert.match(read("sea/start.kdl"), /breathe/);
  assert.ok(existsSync(join(folder, "sea/runs/1/game.log")));
  await withPage("sea/runs/1/report.html", {}, async (page) => {
    assert.match(await page.locator(".answer").innerText(), /clearly beats your start tree/);
    assert.match(await page.locator("#terms").innerText(), /pearls/);
    await page.locator("canvas").first().waitFor();
  });
});

test("slow trials give a score before they are all played, and a game that hangs is restarted on request", () => {
  const edit = sea("slow");
  edit("game.py", "    tally, diver =", '    __import__("time").sleep(1)\n    tally, diver =');
  const visit = async (page) => {
    await page.locator('.score [aria-busy="true"]', { hasText: /\d/ }).waitFor();
    edit("game.py", "sleep(1)", "sleep(600)");
    await press(page, "Restart the game");
    await soon(() => assert.equal(starts("slow"), 4));
    edit("game.py", '__import__("time").sleep(600)', 'raise OSError("no water")');
    await press(page, "Restart the game");
    await press(page, "Evolve");
    await page.locator(".problem", { hasText: "OSError: no water" }).waitFor();
  };
  return withStudio("slow", visit, "btlab", "--threads", "2");
});

test("a command that is typed runs only once it has been saved", () => {
  sea("typed");
  write("typed/other.py", 'import btlab, game\nopen("mark", "w")\nbtlab.serve(game.play)');
  return withStudio("typed", async (page) => {
    await press(page, "World");
    await field(page, "The experiment as text").fill(read("typed/experiment.toml").replace("game.py", "other.py"));
    await page.getByText("save the experiment to start that game").first().waitFor();
    assert.ok(!existsSync(join(folder, "typed/mark")));
    await save(page);
    await soon(() => assert.ok(existsSync(join(folder, "typed/mark"))));
  });
});
