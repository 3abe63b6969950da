// The page and the disk agree, whatever happens to either.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  enter,
  evolve,
  expectScoreOf,
  expectTree,
  field,
  node,
  notice,
  phase,
  press,
  quick,
  ranking,
  restart,
  returnTo,
  save,
  soon,
  withStudio,
} from "./designer.js";
import { folder, read, run, write } from "./lab.js";

const yard = (side) => `size width=${side} height=${side}\nzombies 5\nwaypoint x=3 y=3\n`;
const listed = (page) => field(page, "Open tree").locator("option").allInnerTexts();
const WAITS = { "start.kdl": "sequence {\n    wait 1\n}\n", "second.kdl": "wait 2\n" };

test("the score follows a map that began empty, changes on disk, and has a typo for a while", () =>
  withStudio(quick("map", { "yard.kdl": "" }), async (page) => {
    const change = (text) => (write("map/yard.kdl", text), returnTo(page));
    await field(page, "Open tree").selectOption("manual/r3.kdl");
    await change(yard(30));
    await press(page, "World");
    await field(page, "map").selectOption("yard.kdl");
    await save(page);
    const wide = await expectScoreOf(page, "map", "manual/r3.kdl");
    await change(yard(12).replace("size", "szie"));
    await page.locator(".problem", { hasText: "szie" }).first().waitFor();
    assert.equal(await page.locator(".score .standing").count(), 0);
    await change(yard(12));
    assert.notEqual(await expectScoreOf(page, "map", "manual/r3.kdl"), wide);
  }));

test("a broken tree stays in the menu with its mark, and is no map", () =>
  withStudio(
    quick("broken", { ...WAITS, "typo.kdl": "selectro { wait 1; }", "cut.json": '{"version": 1, "trees": [{"root": ' }),
    async (page) => {
      await press(page, "Text");
      await field(page, "The tree as text").fill(`${WAITS["start.kdl"]}wait 1`);
      await field(page, "Open tree").selectOption("second.kdl");
      await returnTo(page);
      await expectTree(page, ["wait 2"]);
      const marked = (await listed(page)).filter((name) => name.includes("error"));
      assert.deepEqual(marked, ["cut.json (has an error)", "start.kdl • (has an error)", "typo.kdl (has an error)"]);
      await press(page, "Save");
      await notice(page, "Saved start.kdl (with its errors).");
      await press(page, "World");
      assert.deepEqual(await field(page, "map").locator("option").allInnerTexts(), ["small", "medium", "large"]);
      write("broken/start.kdl", "wait 3\n");
      await returnTo(page);
      await soon(async () => assert.ok((await listed(page)).includes("start.kdl")));
    },
  ));

test("the suggestions are those of the run folders, and a run that was cut short is resumed", () => {
  run("btlab", `evolve ${quick("runs")}/experiment.toml --out runs/runs/1`, "evolution.trials=200");
  return withStudio("runs", async (page, server) => {
    await press(page, "Evolve");
    await phase(page, "Done");
    await press(page, "Favourite runs/1: winner");
    await evolve(page, "3500");
    await press(page, "Pause");
    await phase(page, "Paused");
    await restart(page, server, "runs");
    await press(page, "Evolve");
    await phase(page, "Cut short");
    await press(page, "Resume");
    await phase(page, "Evolving");
    await soon(async () => assert.ok((await ranking(page)).includes("runs/2: best so far")));
    await press(page, "Stop");
    await phase(page, "Done");
    assert.ok(existsSync(join(folder, "runs/runs/2/summary.json")));

    const suggested = async () => (await ranking(page)).filter((name) => name.startsWith("runs/")).sort();
    const all = await suggested();
    assert.ok(all.includes("runs/1: winner") && all.length > 2, String(all));
    await press(page, "Hide suggestions");
    await soon(async () => assert.deepEqual(await suggested(), ["runs/1: winner"]));
    await press(page, "Show hidden");
    await soon(async () => assert.deepEqual(await suggested(), all));
  });
});

test("after a restart an edit is reverted and a new tree dropped, and Save says what it could not write", () =>
  withStudio(quick("revert", { ...WAITS, "sub/third.kdl": "wait 3\n" }), async (page, server) => {
    const editOf = async (file) => {
      if ((await field(page, "Open tree").inputValue()) !== file) await field(page, "Open tree").selectOption(file);
      await soon(async () =>
        assert.match(
          await page.locator(".node").last().innerText(),
          new RegExp(/wait \d/.exec(read(`revert/${file}`))[0]),
        ),
      );
      await node(page, "wait").click();
      await enter(page, "seconds", "5");
      await node(page, "wait 5").waitFor();
    };
    const create = async (name) => {
      await press(page, "New");
      await field(page, "Name").fill(name);
      await press(page, "Empty tree");
      await soon(async () => assert.equal(await field(page, "Open tree").inputValue(), name));
    };
    await editOf("start.kdl");
    await create("new.kdl");
    await restart(page, server, "revert");
    await press(page, "2 unsaved");
    await press(page, "Revert start.kdl");
    await press(page, "1 unsaved");
    await press(page, "Drop new.kdl");
    await soon(async () => assert.ok(!String(await listed(page)).includes("new.kdl")));

    await editOf("second.kdl");
    await create("blocked.kdl");
    mkdirSync(join(folder, "revert/blocked.kdl"));
    await press(page, "Save");
    await notice(page, /^Saved second.kdl.\s+blocked.kdl is still unsaved: /);
    assert.deepEqual([read("revert/start.kdl"), read("revert/second.kdl").trim()], [WAITS["start.kdl"], "wait 5"]);
    rmSync(join(folder, "revert/blocked.kdl"), { recursive: true });

    await editOf("sub/third.kdl");
    renameSync(join(folder, "revert/sub/third.kdl"), join(folder, "revert/sub/renamed.kdl"));
    await press(page, "Save");
    await page.getByRole("dialog").getByText("has been deleted or renamed on disk").waitFor();
    assert.ok(!existsSync(join(folder, "revert/sub/third.kdl")));
  }));

test("an edit that is undone after a change on disk leaves the disk's tree, and nothing to save", () =>
  withStudio(quick("undone", WAITS), async (page) => {
    await node(page, "wait").click();
    await press(page, "Copy");
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    write("undone/start.kdl", "wait 4\n");
    await press(page, "Undo");
    await press(page, "Save");
    await notice(page, "There is nothing to save.");
    await expectTree(page, ["wait 4"]);
  }));
