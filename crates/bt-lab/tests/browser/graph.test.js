// The tree as a graph.

import assert from "node:assert/strict";
import { test } from "node:test";
import { drag, expectScoreOf, expectTree, field, node, press, quick, settled, soon, withStudio } from "./designer.js";
import { read } from "./lab.js";

const BRANCH = `sequence {\n${"  make_noise\n".repeat(9)}  wait 1\n}\n`;

test("a graph of 100 nodes is panned, zoomed, fitted and folded", () =>
  withStudio(quick("large", { "start.kdl": `selector {\n${BRANCH.repeat(9)}}\n` }), async (page) => {
    const [frame, root] = [field(page, "The open tree"), node(page, "selector")];
    const shown = () => page.locator(".outline .node:visible").count();
    const [area, before] = [await frame.boundingBox(), await root.boundingBox()];
    assert.equal(await shown(), 100);
    await page.mouse.move(area.x + 20, area.y + 8);
    await page.mouse.down();
    await page.mouse.move(area.x + 120, area.y + 8, { steps: 3 });
    await page.mouse.up();
    assert.equal(Math.round((await root.boundingBox()).x - before.x), 100);
    await press(page, "Zoom in");
    assert.ok((await root.boundingBox()).width > 1.2 * before.width);

    await root.click();
    await page.keyboard.press("ArrowDown");
    for (let branch = 0; branch < 8; branch++)
      for (const key of ["Space", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await shown(), 20);
    await press(page, "Fit the tree");
    assert.ok(await frame.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
    await Promise.all([page.waitForResponse("**/api/command?*"), press(page, "Outline")]);
    assert.equal(await shown(), 20);
    await page.reload();
    await page.locator(".outline:not(.graph) .node").first().waitFor();
  }));

test("in a graph nodes are moved by mouse and by key, and a branch is turned off without an edit", () => {
  const chase = "guard has_enemy abort=both { move_to target=enemy; }";
  const files = {
    "start.kdl": `selector { wander; ${chase}; wait 1; }\n`,
    "without.kdl": "selector { wander; wait 1; }",
  };
  return withStudio(quick("off", files), async (page) => {
    await node(page, "has_enemy").click();
    await press(page, "Turn off");
    await page.getByText("without what is off").waitFor();
    await settled(page);
    const [withIt, without] = await page.locator(".score .standing").allInnerTexts();
    assert.equal(await page.locator(".off .node").count(), 2);
    assert.ok(await page.getByRole("button", { name: "0 unsaved" }).isVisible());
    await node(page, "wait").click();
    await press(page, "Move earlier");
    await expectTree(page, ["selector", " wander", " wait 1", " guard has_enemy abort=both", "  move_to target=enemy"]);
    assert.equal(await page.locator(".off .node b").first().innerText(), "guard");
    await press(page, "Undo");
    await expectTree(page, ["selector", " wander", " guard has_enemy abort=both", "  move_to target=enemy", " wait 1"]);
    await node(page, "has_enemy").click();
    await press(page, "Turn on");

    await drag(node(page, "has_enemy"), node(page, "wander"), 0.1);
    await expectTree(page, ["selector", " guard has_enemy abort=both", "  move_to target=enemy", " wander", " wait 1"]);
    await node(page, "wait").click();
    await page.keyboard.press("Alt+ArrowLeft");
    await expectTree(page, ["selector", " guard has_enemy abort=both", "  move_to target=enemy", " wait 1", " wander"]);
    await page.locator(".mirrored").waitFor();
    await soon(async () => {
      await field(page, "Time").fill("3");
      assert.equal(await page.locator(".graph .node.running").first().innerText({ timeout: 500 }), "selector");
    });

    await field(page, "Open tree").selectOption("without.kdl");
    await expectScoreOf(page, "off", "without.kdl");
    assert.equal(await page.locator(".score .standing").innerText(), without);
    assert.notEqual(withIt, without);
    assert.equal(read("off/start.kdl"), files["start.kdl"]);
  });
});
