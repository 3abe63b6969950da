// The studio, as a designer uses it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  drag,
  enter,
  expectScoreOf,
  expectTree,
  field,
  fromPalette,
  node,
  notice,
  openPlay,
  phase,
  press,
  project,
  ranking,
  returnTo,
  save,
  settled,
  soon,
  withStudio,
} from "./designer.js";
import { folder, read, write } from "./lab.js";

const START = [
  "selector",
  " sequence",
  "  pick_waypoint",
  "  guard has_waypoint",
  "   sequence",
  "    pick_patrol_point",
  "    wait 0.5",
  " wait 1",
];
const CHASE = [" guard has_enemy abort=both", "  move_to target=enemy"];

test("a chase branch is built by mouse and locked, evolution keeps it, and eval gives the saved suggestion the page's score", () =>
  withStudio("loop", async (page) => {
    await press(page, "Create the starter project");
    await expectTree(page, START);
    await drag(await fromPalette(page, "guard has_enemy"), node(page, "sequence"), 0.1);
    await node(page, "has_enemy").locator(".problem").waitFor();
    await field(page, "abort").selectOption("both");
    await drag(await fromPalette(page, "move_to"), node(page, "abort=both"));
    await field(page, "target").selectOption("enemy");
    await node(page, "has_enemy").click();
    await field(page, "Lock").selectOption("branch");
    await node(page, "locked with all under it").waitFor();
    await expectTree(page, [START[0], ...CHASE, ...START.slice(1)]);
    await save(page);
    const before = await expectScoreOf(page, "loop", "start.kdl");

    await press(page, "Evolve");
    await field(page, "Budget").selectOption("300");
    await press(page, "Start evolution");
    await page.getByRole("img", { name: "Score by trials" }).waitFor();
    await phase(page, "Done");
    await press(page, "Compare runs/1: winner");
    await page.locator(".differences .tag:is(.added, .removed, .edited, .moved)").first().waitFor();
    await press(page, "Replays");
    await soon(async () => assert.equal(await page.locator("canvas").count(), 2));
    await press(page, "Take all of it");
    await notice(page, "It is your tree now");
    await save(page);

    assert.ok((await expectScoreOf(page, "loop", "start.kdl")) > before);
    assert.match(read("loop/start.kdl"), /guard has_enemy abort=both _lock=branch {\s+move_to target=enemy\s+}/);
    assert.match(read("loop/start.kdl"), /^\/\/ The start tree/);
  }));

test("nodes are moved, wrapped, set and deleted, undone and redone, and the comments are saved", () =>
  withStudio(
    project("edits", {
      "start.kdl":
        "// Mine.\nsequence {\n    // Rest first.\n    wait 1\n    pick_waypoint // Anywhere.\n    make_noise\n}\n",
    }),
    async (page) => {
      await press(page, "Outline");
      await drag(node(page, "wait"), node(page, "pick_waypoint"), 0.9);
      await expectTree(page, ["sequence", " pick_waypoint", " wait 1", " make_noise"]);
      await drag(await fromPalette(page, "invert"), node(page, "wait"));
      await expectTree(page, ["sequence", " pick_waypoint", " invert", "  wait 1", " make_noise"]);
      await node(page, "wait").click();
      await enter(page, "seconds", "-3");
      await notice(page, /“seconds” must be a number (from|of at least) 0/);
      await enter(page, "seconds", "2.5");
      await node(page, "make_noise").click();
      await page.keyboard.press("Alt+ArrowUp");
      await expectTree(page, ["sequence", " pick_waypoint", " make_noise", " invert", "  wait 2.5"]);
      await page.keyboard.press("Delete");
      const edited = ["sequence", " pick_waypoint", " invert", "  wait 2.5"];
      await expectTree(page, edited);
      for (let step = 0; step < 5; step++) await page.keyboard.press("Control+z");
      await expectTree(page, ["sequence", " wait 1", " pick_waypoint", " make_noise"]);
      for (let step = 0; step < 5; step++) await press(page, "Redo");
      await expectTree(page, edited);
      await save(page);
      assert.match(
        read("edits/start.kdl"),
        /^\/\/ Mine\.\n.*pick_waypoint \/\/ Anywhere\.\n.*\/\/ Rest first\.\s+wait 2\.5/s,
      );
    },
  ));

test("the text and the tree stay in step, and an error shows on its node", () =>
  withStudio(project("text", { "start.kdl": "sequence {\n    wait 1\n}\n" }), async (page) => {
    await press(page, "Text");
    const text = field(page, "The tree as text");
    await (await fromPalette(page, "pick_waypoint")).click();
    await soon(async () => assert.match(await text.inputValue(), /wait 1\n {4}pick_waypoint\n/));
    await text.fill("");
    await text.pressSequentially('sequence { mvoe_to; "<img src=x>" }');
    assert.match(await node(page, "mvoe_to").locator(".problem").innerText(), /Did you mean `move_to`/);
    await expectTree(page, ["sequence", " mvoe_to", ' "<img src=x>"']);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.locator(".score").innerText(), /has errors/);
    await text.fill("sequence {\n wait 1");
    await page.getByText("The text cannot be read").waitFor();
  }));

test("weights, bands and curves rank the known trees anew without a trial, and the map and the allowed nodes are saved", () =>
  withStudio(project("fitness"), async (page) => {
    await press(page, "Fitness");
    await soon(async () => assert.equal((await ranking(page)).at(-1), "start.kdl"));
    await settled(page);
    await page.evaluate(() =>
      new MutationObserver(() => (window.wasBusy ||= Boolean(document.querySelector('[aria-busy="true"]')))).observe(
        document.body,
        { childList: true, subtree: true },
      ),
    );
    await enter(page, "standing_still weight", "500");
    await soon(async () => assert.equal((await ranking(page))[0], "start.kdl"));
    await enter(page, "distance point 2 at", "20");
    await soon(async () => assert.match(await field(page, "distance point 2 at").getAttribute("value"), /20/));
    await field(page, "standing_still kind").selectOption("band");
    await enter(page, "standing_still to", "5");
    await soon(async () => assert.equal((await ranking(page)).at(-1), "start.kdl"));
    assert.equal(await page.evaluate(() => window.wasBusy), false);

    await press(page, "World");
    await field(page, "map").selectOption("small");
    await field(page, "Allow make_noise").uncheck();
    await enter(page, "humans", "many");
    await notice(page, /humans/);
    await soon(async () => assert.equal(await field(page, "humans").inputValue(), "6"));
    await save(page);
    for (const line of ['map = "small"  # small,', 'exclude = ["make_noise"]', "band = [0, 5]", "[20, 50]"]) {
      assert.ok(read("fitness/experiment.toml").includes(line), line);
    }
    await expectScoreOf(page, "fitness", "start.kdl");
  }));

test("one branch of another tree is taken", () =>
  withStudio(
    project("branch", {
      "other.kdl": "selector {\n guard has_enemy abort=both { move_to target=enemy; }\n make_noise\n}\n",
    }),
    async (page) => {
      await press(page, "Compare");
      await field(page, "Compare with").selectOption("other.kdl");
      await page.getByRole("heading", { name: "other.kdl" }).waitFor();
      await page.getByRole("button", { name: "Take make_noise" }).waitFor();
      await press(page, "Take guard has_enemy abort=both");
      await notice(page, "`guard has_enemy abort=both` was added before `sequence`");
      await press(page, "Edit");
      await expectTree(page, [START[0], ...CHASE, ...START.slice(1)]);
    },
  ));

test("an evolution from favourites outlives a reload, pauses, goes on and stops with a verdict", () =>
  withStudio(project("steer"), async (page) => {
    const generation = async () => Number(/generation (\d+)/.exec(await field(page, "The run").innerText())[1]);
    await press(page, "Evolve");
    await press(page, "Favourite manual/r1.kdl");
    await press(page, "Favourite manual/r3.kdl");
    await field(page, "Start from").selectOption("2 favourites");
    await field(page, "Budget").selectOption("100000");
    await press(page, "Start evolution");
    const first = await soon(generation);
    await page.reload();
    await soon(async () => assert.ok((await generation()) > first));
    await press(page, "Pause");
    await phase(page, "Paused");
    const paused = await generation();
    await settled(page);
    await page.reload();
    await phase(page, "Paused");
    assert.equal(await generation(), paused);
    await press(page, "Go on");
    await soon(async () => assert.ok((await generation()) > paused));
    await press(page, "Stop");
    await phase(page, "Done");
    // Whether a tree has beaten the favourites by then depends on the moment of the click.
    const { found_better } = JSON.parse(read("steer/runs/1/summary.json")).confirmation;
    assert.equal((await ranking(page)).includes("runs/1: winner"), found_better);
    assert.equal(await page.getByText("found nothing better").isVisible(), !found_better);
    assert.match(read("steer/runs/1/experiment.toml"), /start = \[[^\]]*,[^\]]*\]/);
    assert.ok(existsSync(join(folder, "steer/runs/1/report.html")));
    const [report] = await Promise.all([page.waitForEvent("popup"), page.getByText("Open the report").click()]);
    await report.getByText("winner").first().waitFor();
  }));

test("the keyboard moves a human in real time", () => {
  // The game must last, however slow the machine is.
  write(
    "play/experiment.toml",
    read(`${project("play")}/experiment.toml`).replace("# zombies", "zombie.melee_damage = 0 #"),
  );
  return withStudio("play", async (page) => {
    // By direction: the game seconds for which it was held, and how far the player moved meanwhile.
    const walks = {};
    let last;
    await page.route("**/api/live?*", async (route) => {
      const response = await route.fetch();
      const { recording, focus, seconds } = await response.json();
      const [[x], [y]] = recording.replay.actors.find(({ name }) => name === focus).pose;
      const now = [seconds, x, y];
      const direction = route.request().postDataJSON().keys?.direction;
      if (direction) walks[direction] = now.map((value, at) => (walks[direction]?.[at] ?? 0) + value - last[at]);
      last = now;
      await route.fulfill({ response });
    });
    await openPlay(page);
    await page.locator("canvas").waitFor();
    await field(page, "The game").press("Space");
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], w: [0, -1], s: [0, 1] };
    const moved = [];
    for (const [key, direction] of Object.entries(ways)) {
      await page.keyboard.down(key);
      await soon(() => assert.ok(walks[direction][0] > 1));
      await page.keyboard.up(key);
      moved.push(direction[0] * walks[direction][1] + direction[1] * walks[direction][2]);
    }
    // A wall may be in the way of the first of two opposite keys.
    assert.ok(moved[1] > 0 && moved[3] > 0 && moved[0] + moved[2] > 0, String(moved));
    await page.locator('.field [data-state="running"]').first().waitFor();
    await page.keyboard.press("Space");
    await page.getByRole("button", { name: "Run", exact: true }).waitFor();
    assert.match(await page.getByRole("timer").innerText(), /^([4-9]|\d\d)\.\d s$/);
    await page.unrouteAll({ behavior: "wait" });
  });
});

test("a robot is given orders, repeats them, is corrected and reweighted, and becomes a tree", () =>
  withStudio(
    "teach",
    async (page) => {
      await press(page, "Create the starter project");
      await press(page, "Teach");
      const orders = page.locator(".order");
      const cases = async (index) => parseInt(await orders.nth(index).locator("small").innerText());
      const teach = async (index, count) => {
        const before = await soon(() => cases(index));
        await page.keyboard.press(String(index + 1));
        await soon(async () => assert.ok((await cases(index)) >= before + count));
      };
      await field(page, "Speed").selectOption("4×");
      await field(page, "The game").focus();
      await teach(0, 3);
      await press(page, "Test");
      await page.getByText("It acts on what it has learned").waitFor();
      await soon(async () => assert.equal(await orders.first().getAttribute("aria-current"), "true"));
      await teach(1, 1);
      await page.getByText("You are correcting it").waitFor();
      await press(page, "Pause");
      const weight = page.locator(".attribute input").first();
      await weight.fill("0.25");
      await weight.press("Enter");
      await press(page, "Use in query nodes");
      await notice(page, "now follow");
      await press(page, "Turn it into a tree");
      await notice(page, /gives your order in \d+%/);
      await press(page, "Take all of it");
      await notice(page, "It is your tree now");
      await save(page);
      assert.equal(JSON.parse(read("teach/cases.json")).attributes[0].weight, 0.25);
      const file = await field(page, "Open tree").inputValue();
      assert.match(read(`teach/${file}`), /protect_tower/);
      await expectScoreOf(page, "teach", file, "tower-defense");
      await openPlay(page);
      await page.getByText("time left: 300 s").waitFor();
    },
    "tower-defense",
  ));

test("a zombie that a script tells to chase whoever is near becomes a tree with that guard", () =>
  withStudio(project("pupil"), async (page, { url }) => {
    const live = async (data) => (await page.request.post(url.replace("/?", "/api/live?"), { data })).json();
    const [chase, patrol] = [0, 2];
    for (let frame = await live({ do: "learn", keys: {} }); !frame.ending;) {
      const action = frame.lesson.attributes[0].value < 15 ? chase : patrol;
      if (action !== frame.lesson.order) await live({ do: "teach", teaching: { op: "order", action } });
      frame = await live({ do: "learn", keys: { seconds: 0.1 } });
    }
    await press(page, "Teach");
    await page.getByText("This game is over").waitFor();
    await press(page, "Turn it into a tree");
    await notice(page, "gives your order in 100%");
    for (const text of ["guard enemy_distance_", "move_to target=enemy", "pick_waypoint"]) {
      await field(page, "The other tree").getByText(text).first().waitFor();
    }
  }));

test("with a library alone it is an editor for that game's trees", () => {
  write("bare/nodes.kdl", 'action bark about="Warns the house" {\n    integer times min=1 max=5 default=2\n}\n');
  return withStudio(
    "bare",
    async (page) => {
      await press(page, "Create a tree");
      await field(page, "Search nodes").fill("house");
      await press(page, "Add bark");
      await field(page, "times slider").fill("4");
      await expectTree(page, ["selector", " bark times=4"]);
      assert.deepEqual(await page.locator("nav button").allInnerTexts(), ["Edit"]);
      await save(page);
      assert.match(read("bare/tree.kdl"), /bark times=4/);
    },
    "btlab",
    "--library",
    "bare/nodes.kdl",
  );
});

test("no edit is lost to a quick click, and no comment to a removed term or to undoing past an outside change", () => {
  project("quick");
  return withStudio("quick", async (page) => {
    await node(page, "pick_waypoint").click();
    await field(page, "Lock").selectOption("node");
    await page.locator(".mirrored").waitFor();
    await (await fromPalette(page, "wander")).click();
    await soon(async () => assert.match(await page.locator(".node:focus").innerText(), /^wander/));
    await page.keyboard.press("Delete");
    await expectTree(page, START);
    await save(page);
    write("quick/start.kdl", `${read("quick/start.kdl")}// From outside.\n`);
    await returnTo(page);
    await soon(async () => assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled()));

    await press(page, "Fitness");
    await field(page, "chasing weight").fill("250");
    await field(page, "chasing curve").click();
    await press(page, "Remove survival_time");
    await field(page, "escaped kind").selectOption("band");
    await enter(page, "escaped from", "5");
    await soon(async () => assert.ok(Number(await field(page, "escaped to").inputValue()) > 5));
    await save(page);
    assert.match(read("quick/experiment.toml"), /chasing = { weight = 250, curve/);
    assert.match(read("quick/experiment.toml"), /# kills = 0\n(#.*\n)+escaped/);
  });
});
