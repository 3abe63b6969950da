// What a designer does in the studio, and what they see.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { read, run, serve, withPage, write } from "./lab.js";

export const SCREEN = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };
const PATIENCE_MILLISECONDS = 60_000;

/** The starter project, with few trials. `files` replace or join its own. */
export function project(dir, files = {}) {
  run("btlab", `new ${dir}`);
  const experiment = read(`${dir}/experiment.toml`);
  write(`${dir}/experiment.toml`, experiment.replace("# seed = 1", "final_trials = 6\nreport_trials = 2"));
  for (const [name, text] of Object.entries(files)) write(`${dir}/${name}`, text);
  return dir;
}

/** Such a project, whose trials are short. */
export function quick(dir, files) {
  const text = read(`${project(dir, files)}/experiment.toml`).replace('map = "medium"', 'map = "small"');
  write(`${dir}/experiment.toml`, text.replace("# trial_seconds = 90", "trial_seconds = 30"));
  return dir;
}

/** Kills the studio, and opens the page of a new one for the same folder. */
export async function restart(page, server, dir) {
  await server.stop();
  const next = await serve("btlab", dir, "--port", server.port);
  await page.goto(next.url);
  return next;
}

export async function withStudio(dir, visit, program = "btlab", ...flags) {
  const server = await serve(program, dir, ...flags);
  await withPage(server.url, SCREEN, (page) => visit(page, server)).finally(server.stop);
}

/** Tries a check until it passes, and returns what it returns. */
export async function soon(check) {
  for (const began = Date.now(); ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - began > PATIENCE_MILLISECONDS) throw error;
    }
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const node = (page, text) => page.getByRole("treeitem").filter({ hasText: text }).first();
export const notice = (page, hasText) => page.locator(".notice", { hasText }).waitFor();
export const ranking = (page) => page.locator(".ranking th span").allInnerTexts();
export const settled = (page) => soon(async () => assert.equal(await page.locator('[aria-busy="true"]').count(), 0));
export const phase = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor({ timeout: 120_000 });

/** A paused replay has a button of the same name as this view. */
export const openPlay = (page) => press(page.getByRole("navigation"), "Play");

export async function evolve(page, budget = "300") {
  await press(page, "Evolve");
  await field(page, "Budget").selectOption(budget);
  await press(page, "Start evolution");
}

export async function enter(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
}

/** Waits until the tree on the page is this one, with a space of indent for each level. */
export function expectTree(page, lines) {
  const outline = (boxes) => boxes.map((box) => " ".repeat(box.ariaLevel - 1) + box.firstChild.textContent);
  return soon(async () => assert.deepEqual(await page.getByRole("treeitem").evaluateAll(outline), lines));
}

/** Drags with the mouse to a share of the way through a node, in the direction in which siblings follow each other. */
export async function drag(source, target, share = 0.5) {
  const { width, height } = await target.boundingBox();
  const isGraph = await target.evaluate((box) => Boolean(box.closest(".graph")));
  const [x, y] = isGraph ? [share * width, height / 2] : [25, share * height];
  await source.dragTo(target, { targetPosition: { x, y } });
}

/** Picks from the list that a button opens. */
export async function pick(page, list, name) {
  await press(page, `${list}…`);
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
}

/** What the page does when its window is entered again. */
export const returnTo = (page) => page.evaluate(() => globalThis.dispatchEvent(new Event("focus")));

export async function fromPalette(page, name) {
  await field(page, "Search nodes").fill(name);
  return page.getByRole("button", { name: `Add ${name}`, exact: true });
}

/** The open tree's mean and standard error, as the page prints them once all trials have been played. */
export async function shownScore(page) {
  const text = await page.locator('.score [aria-busy="false"]').innerText();
  return text.replaceAll(",", "").replace("−", "-").split(" ± ");
}

/** Waits until the page shows the score that `eval` gives a file, to the last digit shown. */
export function expectScoreOf(page, dir, file, program = "btlab") {
  const [{ mean, stderr }] = JSON.parse(run(program, `eval ${dir}/${file} --experiment ${dir} --json`)).trees;
  return soon(async () => {
    const shown = await shownScore(page);
    const decimals = shown[0].split(".")[1]?.length ?? 0;
    const expected = [mean, stderr].filter(Boolean).map((value) => value.toFixed(decimals));
    assert.deepEqual(shown, expected);
    return mean;
  });
}

export async function save(page) {
  // No edit may have arrived yet, so only a new notice shows that the files are written.
  await page.locator(".notice").evaluate((old) => old.replaceChildren());
  await press(page, "Save");
  await notice(page, "Saved ");
  await soon(async () => assert.equal(await page.locator(".bar .primary").count(), 0));
}
