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

export async function enter(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
}

/** Waits until the tree on the page is this one, with a space of indent for each level. */
export function expectTree(page, lines) {
  const outline = (boxes) => boxes.map((box) => " ".repeat(box.ariaLevel - 1) + box.firstChild.textContent);
  return soon(async () => assert.deepEqual(await page.getByRole("treeitem").evaluateAll(outline), lines));
}

/** Drags with the mouse to a share of a node's height. */
export async function drag(source, target, share = 0.5) {
  const { height } = await target.boundingBox();
  await source.dragTo(target, { targetPosition: { x: 25, y: share * height } });
}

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
  await press(page, "Save");
  await soon(async () => assert.equal(await page.locator(".bar .primary").count(), 0));
}
