// What the studio refuses, and what it does not lose.

import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  SCREEN,
  expectTree,
  field,
  node,
  notice,
  press,
  project,
  restart,
  save,
  soon,
  withStudio,
} from "./designer.js";
import { folder, read, serve, start, withPage, write } from "./lab.js";

const ONE_WAIT = { "start.kdl": "sequence {\n    wait 1\n}\n" };

function call({ port, search }, route, { headers, command } = {}) {
  const path = route + search;
  const options = { host: "127.0.0.1", port, path, method: command ? "POST" : "GET", agent: false };
  return new Promise((resolve, reject) => {
    request({ ...options, headers: { "content-type": "application/json", ...headers } }, async (response) => {
      resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
    })
      .on("error", reject)
      .end(JSON.stringify(command));
  });
}

const server = await serve("btlab", project("guarded", ONE_WAIT));
const send = (command, headers) => call(server, "/api/command", { command, headers });
const unsaved = async () => JSON.parse((await call(server, "/api/view")).text).unsaved;
const TYPING = { do: "type", file: "start.kdl", text: "wait 9" };

test("it listens on 127.0.0.1 alone", { skip: process.platform !== "linux" }, async () => {
  const port = Number(server.port).toString(16).toUpperCase().padStart(4, "0");
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  const listeners = [...tables.join("").matchAll(new RegExp(`(\\w+):${port} 0+:0000 0A`, "g"))];
  const addresses = listeners.map(([, address]) => address);
  assert.deepEqual(addresses, ["0100007F"]);
});

test("a foreign Host is refused on every route", async () => {
  for (const path of ["/", "/web/dom.js", "/api/view"]) {
    assert.equal((await call(server, path, { headers: { host: `localhost:${server.port}` } })).status, 200);
    for (const host of [`other.example:${server.port}`, `localhost.example:${server.port}`, "127.0.0.1:1"]) {
      assert.equal((await call(server, path, { headers: { host } })).status, 403, `${host}${path}`);
    }
  }
});

test("a foreign Origin changes nothing", async () => {
  const origins = ["http://other.example", "null", "http://127.0.0.1:1", `https://127.0.0.1:${server.port}`];
  for (const headers of [...origins.map((origin) => ({ origin })), { "sec-fetch-site": "cross-site" }]) {
    assert.deepEqual(await send(TYPING, headers), { status: 403, text: "the studio answers only its own page" });
  }
  assert.equal((await send(TYPING, { "content-type": "text/plain" })).status, 415);
  assert.deepEqual(await unsaved(), []);
  assert.equal((await send({ do: "refresh" }, { origin: `http://127.0.0.1:${server.port}` })).status, 200);
});

test("without the secret no route reads or changes anything", async () => {
  assert.match(server.search, /^\?token=[0-9a-f]{48}$/);
  for (const search of ["", "?token=", server.search.slice(0, -1), `${server.search}0`, `?token=${"0".repeat(48)}`]) {
    const stranger = { port: server.port, search };
    const answers = await Promise.all([
      ...["/", "/report", "/api/view", "/api/replay", "/api/comparison"].map((route) => call(stranger, route)),
      ...["/api/command", "/api/live"].map((route) => call(stranger, route, { command: TYPING })),
    ]);
    for (const { status, text } of answers) {
      assert.deepEqual([status, /secret/.test(text), text.includes(server.search)], [403, true, false], text);
    }
  }
  assert.deepEqual(await unsaved(), []);
});

test("the secret goes into no cookie and no Referer, and the bare address says what to do", () =>
  withPage(server.url, SCREEN, async (page) => {
    await expectTree(page, ["sequence", " wait 1"]);
    const headers = await (await page.waitForRequest(/api\/view/)).allHeaders();
    assert.deepEqual([headers.referer, await page.context().cookies()], [undefined, []]);
    await page.goto(new URL("/", server.url).href);
    await page.getByText("open the whole address that it printed").waitFor();
  }));

test("a tab of an earlier start cannot write into the project that now has its port", () =>
  withStudio(project("earlier", ONE_WAIT), async (page, first) => {
    await node(page, "wait").click();
    await first.stop();
    const later = await serve("btlab", project("later", ONE_WAIT), "--port", first.port);
    const fresh = await page.context().newPage();
    await fresh.goto(later.url);
    await expectTree(fresh, ["sequence", " wait 1"]);

    await page.getByText("This tab belongs to an earlier start").waitFor();
    await press(page, "Copy");
    await notice(page, "a studio that has ended");
    await page.reload();
    await page.getByRole("heading", { name: "This address does not open the studio" }).waitFor();
    assert.deepEqual(JSON.parse((await call(later, "/api/view")).text).unsaved, []);
  }));

test("the browser is given a private file, and not the secret", { skip: process.platform !== "linux" }, async () => {
  write("bin/xdg-open", `#!/bin/sh\necho "$@" > '${join(folder, "opened")}'\n`);
  chmodSync(join(folder, "bin/xdg-open"), 0o755);
  const env = { PATH: join(folder, "bin"), TMPDIR: folder };
  // Without a folder, it opens the project that it is started in.
  const cwd = join(folder, project("opened-project", ONE_WAIT), "manual");
  start("btlab", ["studio", "--port", "0"], { cwd, env });
  const [, file] = await soon(() => [...read("opened").match(/^(\S+\.html)\n$/)]);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  const [url] = read(basename(file)).match(/http:[^"]+/);
  await withPage(url.split("?")[0], SCREEN, async (page) => {
    const opened = await page.context().newPage();
    await opened.goto(pathToFileURL(file).href, { waitUntil: "commit" });
    await expectTree(opened, ["sequence", " wait 1"]);
  });
  assert.ok(!existsSync(file));
});

test("nothing outside the folder is read or written, not through a link either", async () => {
  write("outside/secret.kdl", "wait 7 // private\n");
  symlinkSync(join(folder, "outside"), join(folder, "guarded/door"));
  symlinkSync(join(folder, "outside/secret.kdl"), join(folder, "guarded/alias.kdl"));
  assert.doesNotMatch((await send({ do: "refresh" })).text, /secret|alias|private/);
  for (const file of ["../outside/secret.kdl", join(folder, "outside/secret.kdl"), "door/secret.kdl", "alias.kdl"]) {
    const commands = [
      { do: "open", file },
      { do: "type", file, text: "" },
      { do: "new", file: file.replace("secret", "new"), is_copy: false },
      { do: "change", change: { op: "world", key: ["map"], text: JSON.stringify(file) } },
    ];
    for (const command of commands) {
      const { status, text } = await send(command);
      assert.deepEqual([status, /outside the project's folder/.test(text)], [400, true], text);
    }
  }
  assert.equal((await call(server, "/web/../../outside/secret.kdl")).status, 404);
  await send({ do: "save", replace: [] });
  assert.deepEqual(readdirSync(join(folder, "outside")), ["secret.kdl"]);
  assert.equal(read("outside/secret.kdl"), "wait 7 // private\n");
});

test("a request or a file that is too large is refused", async () => {
  const typing = (mebibytes) => send({ ...TYPING, text: " ".repeat(mebibytes << 20) });
  assert.deepEqual(await typing(17), { status: 400, text: "a file can have at most 16 MiB" });
  // The server may hang up before it has all been sent.
  const refusal = await typing(21).catch((error) => error);
  assert.match(String(refusal.status ?? refusal.code), /^(413|EPIPE|ECONNRESET)$/);
  assert.equal((await call({ ...server, search: "" }, "/web/dom.js", { command: TYPING })).status, 413);
  assert.deepEqual(await unsaved(), []);
});

test("a port in use and a folder in use each get a clear message", async () => {
  const message = new RegExp(`port ${server.port} is in use.*--port`, "s");
  await assert.rejects(serve("btlab", "second", "--port", server.port), { status: 1, message });
  assert.ok(!existsSync(join(folder, "second")));
  await assert.rejects(serve("btlab", "guarded"), { status: 1, message: /another studio has `guarded` open/ });
});

test("a file that changed on disk is replaced only when the designer says so", () =>
  withStudio(project("changed", ONE_WAIT), async (page) => {
    const conflict = async (text, answer) => {
      write("changed/start.kdl", text);
      await press(page, "Save");
      await page.getByRole("dialog", { name: "Changed on disk" }).waitFor();
      assert.equal(read("changed/start.kdl"), text);
      await press(page, answer);
    };
    await node(page, "wait").click();
    await press(page, "Copy");
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    await conflict("wait 2\n", "Cancel");
    await conflict("wait 3\n", "Load it from disk");
    await expectTree(page, ["wait 3"]);
    await press(page, "Undo");
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    await conflict("wait 4\n", "Replace it with mine");
    await notice(page, "Saved");
    assert.match(read("changed/start.kdl"), /wait 1\s+wait 1/);
    const files = readdirSync(join(folder, "changed")).filter((name) => name.includes("start"));
    assert.deepEqual(files, ["start.kdl"]);
  }));

test("edits outlive a reload, and a studio that is killed", () =>
  withStudio(project("kept", ONE_WAIT), async (page, first) => {
    await node(page, "wait").click();
    await press(page, "Copy");
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    await page.reload();
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    await first.stop();
    await page.getByText("The studio does not answer. Start it again").waitFor();
    assert.equal(read("kept/start.kdl"), ONE_WAIT["start.kdl"]);
    await restart(page, first, "kept");
    await expectTree(page, ["sequence", " wait 1", " wait 1"]);
    await save(page);
    assert.match(read("kept/start.kdl"), /wait 1\s+wait 1/);
  }));

test("a draft of version 1 opens whole, and a newer one is refused", async () => {
  const sample = new URL("../data/v1/draft.json", import.meta.url);
  cpSync(sample, join(folder, project("draft"), ".studio/draft.json"));
  await withStudio("draft", async (page) => {
    await expectTree(page, ["sequence", " make_noise", " wait 2"]);
    assert.equal(await field(page, "Open tree").inputValue(), "mine.kdl");
    await press(page, "Evolve");
    await soon(async () =>
      assert.equal(await field(page, "Favourite runs/1: winner").getAttribute("aria-pressed"), "true"),
    );
  });
  write("draft/.studio/draft.json", read("draft/.studio/draft.json").replace('"version":1', '"version":2'));
  await assert.rejects(serve("btlab", "draft"), { message: /version 2/ });
});
