// An edit does what it says, and nothing else.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  enter,
  evolve,
  expectScoreOf,
  expectTree,
  field,
  node,
  notice,
  openPlay,
  phase,
  pick,
  press,
  quick,
  restart,
  save,
  soon,
  withStudio,
} from "./designer.js";
import { read, write } from "./lab.js";

const clock = async (page) => parseFloat(await page.getByRole("timer").innerText());

test("Take keeps a lock, says what it did, and is not offered for a node that is the same", () =>
  withStudio(
    quick("take", {
      "start.kdl": "selector {\n guard has_enemy _lock=branch { wait 1; }\n pick_waypoint\n wander\n}\n",
      "other.kdl": "selector {\n guard has_enemy { wait 2; }\n pick_waypoint\n make_noise\n wander\n}\n",
    }),
    async (page) => {
      await press(page, "Compare");
      await field(page, "Compare with").selectOption("other.kdl");
      for (const name of ["Take wait 2", "Take all of it"]) {
        await press(page, name);
        await notice(page, /^Nothing was taken.*locked \(`guard has_enemy`\)/);
        await press(page, "Dismiss");
      }
      assert.equal(await page.getByRole("button", { name: "Take pick_waypoint" }).count(), 0);
      await press(page, "Take make_noise");
      await notice(page, "`make_noise` was added after `pick_waypoint`.");

      // Undo goes to where the step was made.
      await press(page, "Edit");
      await expectTree(page, ["selector", " guard has_enemy", "  wait 1", " pick_waypoint", " make_noise", " wander"]);
      await press(page, "Undo");
      await page.locator("nav [aria-current]", { hasText: "Compare" }).waitFor();

      await press(page, "Evolve");
      for (const name of ["start.kdl", "other.kdl"]) await press(page, `Favourite ${name}`);
      await field(page, "Start from").selectOption("2 favourites");
      await press(page, "Start evolution");
      await notice(page, "`other.kdl` lacks a part that `start.kdl` locks");
    },
  ));

test("a field keeps its row and its focus, takes numbers as people type them, and says why it refuses one", () =>
  withStudio(quick("fields"), async (page) => {
    await press(page, "Fitness");
    await press(page, "Add a point to distance");
    await field(page, "distance point 3 at").fill("25");
    await page.keyboard.press("Tab");
    await page.keyboard.type("40");
    await page.keyboard.press("Enter");
    await enter(page, "distance point 3 at", "50");
    await notice(page, "must be different from where the other points are");
    await page.keyboard.press("Escape");
    await enter(page, "chasing weight", ".5");
    await enter(page, "damage weight", "3.");

    await field(page, "never_moved kind").selectOption("band");
    await field(page, "never_moved penalty").fill("-1");
    await page.keyboard.press("Tab");
    await notice(page, "“never_moved penalty” must be a number of at least 0, so it stays 1000.");
    await field(page, "never_moved kind").selectOption("weight");
    await soon(async () => assert.equal(await field(page, "never_moved weight").inputValue(), "-500"));

    await pick(page, "Add a term", "kills");
    await soon(async () => assert.equal(await page.locator("input:focus").getAttribute("aria-label"), "kills weight"));
    const { y, height } = await field(page, "kills weight").boundingBox();
    assert.ok(y + height < page.viewportSize().height);
    await save(page);
    for (const line of ["[[0, 0], [25, 40], [50, 50]]", "chasing = 0.5", "damage = 3", "never_moved = -500"]) {
      assert.ok(read("fields/experiment.toml").includes(line), line);
    }
  }));

test("a node that is forbidden and allowed again is what it was, and the world's numbers can be set and set back", () => {
  const library =
    'mapped = ["repeat 4"]\ngenerated = ["delay { float seconds min=0.1 max=2 }"]\nweights = { wait = 3 }\n';
  const text = read(`${quick("world")}/experiment.toml`).replace("[library]\n", `[library]\n${library}`);
  write("world/experiment.toml", text);
  return withStudio("world", async (page) => {
    const experiment = () => field(page, "The experiment as text").inputValue();
    await press(page, "World");
    for (const name of ["repeat", "delay", "wait"]) {
      await field(page, `Allow ${name}`).click();
      await soon(async () => assert.notEqual(await experiment(), text));
      assert.ok(!(await field(page, `Allow ${name}`).isChecked()));
      await field(page, `Allow ${name}`).click();
      await soon(async () => assert.equal(await experiment(), text));
    }
    await enter(page, "humans", "100000");
    await enter(page, "humans", "6");
    await enter(page, "zombies", "7");
    await enter(page, "zombie.walk_speed", "2");
    await save(page);
    assert.match(read("world/experiment.toml"), /^\[world\]\n[^[]*(\[".*\n)?[^[]*^zombies = 7/m);
    await expectScoreOf(page, "world", "start.kdl");
  });
});

test("no key or second click does more than it should", () =>
  withStudio(quick("keys", { "start.kdl": "sequence {\n wait 1\n wait 2\n}\n" }), async (page) => {
    await node(page, "wait 1").click();
    await page.getByRole("button", { name: "Wrap in…" }).press("ArrowDown");
    await page.getByRole("button", { name: "Delete" }).dblclick();
    await expectTree(page, ["sequence", " wait 2"]);
    await pick(page, "Wrap in", "invert");
    await expectTree(page, ["invert", " sequence", "  wait 2"]);
    assert.equal(await page.locator(".notice.error").count(), 0);

    const cases = async () => parseInt(await page.locator(".order small").first().innerText());
    await press(page, "Teach");
    await enter(page, "enemy_distance weight", "3");
    await field(page, "Speed").selectOption("4×");
    await page.keyboard.press("1");
    await soon(async () => assert.ok((await cases()) > 0));
    await press(page, "Pause");
    await page.keyboard.press("Control+Shift+Z");
    await press(page, "Turn it into a tree");
    await notice(page, "gives your order");
    await save(page);
    assert.equal(JSON.parse(read("keys/cases.json")).attributes[0].weight, 3);

    await evolve(page);
    await phase(page, "Done");
    await press(page, "Hide suggestions");
    await page.getByRole("button", { name: "Compare taught", exact: true }).waitFor();
  }));

test("a run that is stopped at once keeps the better start tree, and its form outlives a restart", () =>
  withStudio(quick("stop"), async (page, server) => {
    await field(page, "Open tree").selectOption("manual/r2.kdl");
    await press(page, "Evolve");
    await field(page, "Fine-tune").check();
    await evolve(page, "100000");
    await press(page, "Stop");
    await phase(page, "Done");
    const { best, start, confirmation } = JSON.parse(read("stop/runs/1/summary.json"));
    assert.equal(best.mean !== start.mean, confirmation.found_better);
    await restart(page, server, "stop");
    await press(page, "Evolve");
    assert.equal(await field(page, "Budget").inputValue(), "100000");
    assert.ok(await field(page, "Fine-tune").isChecked());

    // Each tab plays a game of its own.
    await openPlay(page);
    await page.getByText("time left: 30 s").waitFor();
    await press(page, "Run");
    await soon(async () => assert.ok((await clock(page)) > 1));
    await press(page, "Pause");
    const [paused, second] = [await clock(page), await page.context().newPage()];
    await second.goto(page.url());
    await second.locator("canvas").waitFor();
    await second.close();
    await press(page, "Run");
    await soon(async () => assert.notEqual(await clock(page), paused));
    assert.ok((await clock(page)) > paused);
  }));

test("a node that is clicked before the answer to an edit arrives stays selected", () =>
  withStudio(quick("late", { "start.kdl": "sequence {\n wait 1\n wander\n make_noise\n}\n" }), async (page) => {
    await node(page, "wait").click();
    let answer;
    const clicked = new Promise((resolve) => (answer = resolve));
    await page.route("**/api/command?*", (route) => clicked.then(() => route.continue()));
    await enter(page, "seconds", "2");
    await node(page, "make_noise").click();
    await page.locator('[aria-selected="true"]', { hasText: "make_noise" }).waitFor();
    answer();
    await expectTree(page, ["sequence", " wait 2", " wander", " make_noise"]);
    await page.keyboard.press("Delete");
    await expectTree(page, ["sequence", " wait 2", " wander"]);
  }));
