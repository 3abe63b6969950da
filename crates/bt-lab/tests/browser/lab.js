// Runs the real programs in a folder of their own, and opens what they write in a headless browser.
// That is Chromium, or Firefox if the variable BROWSER says so.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const TEXT = { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" };

const games = ["btlab", "ant", "guards", "heroes", "platformer", "tower-defense"].map((name) => `--bin=${name}`);
const targets = [...games, "--example=moths", "--example=trace"];
const build = ["build", "--profile=test", "--workspace", ...targets, "--message-format=json"];
const lines = execFileSync("cargo", build, TEXT).trim().split("\n");
const binaries = lines.map((line) => JSON.parse(line)).filter((artifact) => artifact.executable);
const programs = new Map(binaries.map(({ target, executable }) => [target.name, executable]));

const ENGINES = {
  chromium: { engine: chromium, names: ["chromium", "chromium-browser", "google-chrome"] },
  // This channel drives a stock Firefox, by WebDriver BiDi. From 1.65 on, Playwright needs a command that Firefox 153 lacks.
  firefox: { engine: firefox, names: ["firefox", "firefox-esr"], channel: "moz-firefox" },
};
const kind = process.env.BROWSER === "firefox" ? "firefox" : "chromium";
const { engine, names, channel } = ENGINES[kind];
const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((place) => join(place, name)));
const executablePath = process.env[kind.toUpperCase()] ?? onPath.find((path) => existsSync(path));
assert.ok(executablePath, `install ${kind}, or name it in the variable ${kind.toUpperCase()}`);
const browser = await engine.launch({ executablePath, channel });

export const folder = mkdtempSync(join(tmpdir(), "btlab-"));

export const read = (file) => readFileSync(join(folder, file), "utf8");

export function write(file, text) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), text);
}

const servers = [];

after(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Returns what a program prints. `words` are split at spaces, and each of `settings` follows a `--set`. */
export function run(program, words, ...settings) {
  const flags = settings.flatMap((setting) => ["--set", setting]);
  return execFileSync(programs.get(program), [...words.split(" "), ...flags], { ...TEXT, cwd: folder });
}

/** Starts a program that runs until `stop` kills it without warning. */
export function start(program, words, options) {
  const child = spawn(programs.get(program), words, { cwd: folder, ...options });
  const ended = once(child, "close");
  const server = { child, ended, stop: () => (child.kill("SIGKILL"), ended) };
  servers.push(server);
  return server;
}

/** Starts a studio, on a free port unless `flags` name one. */
export async function serve(program, dir, ...flags) {
  const words = ["--json", "studio", dir, "--no-open", ...flags, ...(flags.includes("--port") ? [] : ["--port", "0"])];
  const { child, ended, stop } = start(program, words);
  const printed = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (printed.stderr += text));
  const url = await new Promise((resolve, reject) => {
    const onText = (text) => /}\s*$/.test((printed.stdout += text)) && resolve(JSON.parse(printed.stdout).url);
    child.stdout.on("data", onText);
    ended.then(([status]) => reject(Object.assign(new Error(printed.stderr), { status })));
  });
  const { port, search } = new URL(url);
  return { url, port, search, stop };
}

/** Delays each request and each answer of a page by up to some milliseconds, which brings races to light. */
function delayRequests(most) {
  const [promptly, delay] = [fetch, () => new Promise((resume) => setTimeout(resume, Math.random() ** 2 * most))];
  globalThis.fetch = (...request) =>
    delay()
      .then(() => promptly(...request))
      .finally(delay);
}

/** Lets `visit` use a page, and fails on any console message, script error or request for anything else. */
export async function withPage(file, options, visit) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...options });
  const isServed = file.startsWith("http:");
  const [page, url, troubles] = [await context.newPage(), isServed ? file : pathToFileURL(join(folder, file)).href, []];
  // The browser itself reports each command that a server refuses.
  const isRefusal = (text) => isServed && text.startsWith("Failed to load resource") && !text.includes("404");
  page.on("console", (message) => isRefusal(message.text()) || troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  const allowed = isServed ? new URL("/", url).href : url;
  page.on("request", (request) => request.url().startsWith(allowed) || troubles.push(request.url()));
  if (process.env.LATENCY_MS) await page.addInitScript(delayRequests, Number(process.env.LATENCY_MS));
  await page.goto(url);
  try {
    await visit(page).finally(() => assert.deepEqual(troubles, []));
  } finally {
    await context.close();
  }
}
