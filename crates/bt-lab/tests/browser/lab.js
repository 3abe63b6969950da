// Runs the real programs in a folder of their own, and opens what they write in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TEXT = { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" };

const build = ["build", "--workspace", "--bins", "--examples", "--message-format=json"];
const artifacts = execFileSync("cargo", build, TEXT)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const programs = new Map(artifacts.filter((own) => own.executable).map((own) => [own.target.name, own.executable]));

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((place) => join(place, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
assert.ok(executablePath, "install Chromium, or name it in the variable CHROMIUM");
const browser = await chromium.launch({ executablePath });

export const folder = mkdtempSync(join(tmpdir(), "btlab-"));

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Returns what a program prints. `words` are split at spaces, and each of `settings` follows a `--set`. */
export function run(program, words, ...settings) {
  const flags = settings.flatMap((setting) => ["--set", setting]);
  return execFileSync(programs.get(program), [...words.split(" "), ...flags], { ...TEXT, cwd: folder });
}

/** Lets `visit` use a page, and fails on any console message, script error or request for anything else. */
export async function withPage(file, options, visit) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...options });
  const [page, url, troubles] = [await context.newPage(), pathToFileURL(join(folder, file)).href, []];
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  await page.goto(url);
  await visit(page).finally(() => assert.deepEqual(troubles, []));
  await context.close();
}
