// Puts the report together.

import { html, remark } from "btlab/dom.js";
import { counted } from "btlab/format.js";
import { frontSection } from "btlab/front.js";
import { hallSection } from "btlab/hall.js";
import { limitsSection } from "btlab/limits.js";
import { mapSection } from "btlab/map.js";
import { progressSection } from "btlab/progress.js";
import { replaySection } from "btlab/replay.js";
import { scoresSection } from "btlab/scores.js";
import { termsSection } from "btlab/terms.js";
import { nodesSection, varietySection } from "btlab/trees.js";

/** @param {ReportData} report */
function subtitle({ run, seed, trees }) {
  const last = run?.generations.at(-1);
  if (!run || !last) return `${counted(trees.length, "tree")} · seed ${seed}`;
  const spent = `${counted(last.number, "generation")} · ${counted(run.trials ?? last.trials, "trial")}`;
  const winner =
    run.found_better === false
      ? "it found nothing better, so the start tree is the winner"
      : `the winner is from generation ${run.best_generation}`;
  return `${run.preset} · seed ${seed} · ${spent} · ${winner}`;
}

/**
 * Draws a section. If that fails, the other sections are still shown.
 * @param {(report: ReportData) => Content} section
 * @param {ReportData} report
 */
function attempt(section, report) {
  try {
    return section(report);
  } catch (error) {
    console.error(error);
    return remark(`This part of the report is damaged: ${error}`);
  }
}

/** @param {ReportData} report */
function showReport(report) {
  /** @type {[string, string, (report: ReportData) => Content][]} */
  const parts = [
    ["scores", "Scores", scoresSection],
    ["limits", "Limits", limitsSection],
    ["front", "The front", frontSection],
    ["map", "Map", mapSection],
    ["nodes", report.run ? "The winner" : "Node by node", nodesSection],
    ["replay", "Replay", replaySection],
    ["hall", "Hall of fame", hallSection],
    ["variety", report.run ? "Other good trees" : "Side by side", varietySection],
    ["terms", "Fitness terms", termsSection],
    ["progress", "The search", progressSection],
  ];
  const sections = parts
    .map(([id, title, section]) => ({ id, title, content: attempt(section, report) }))
    .filter(({ content }) => content);
  const title = `${report.run ? "Evolved" : "Compared"} trees for ${report.role}`;
  const links = sections.map(({ id, title }) => html("a", { href: `#${id}` }, title));
  const body = sections.map(({ id, title, content }) => html("section", { id }, html("h2", {}, title), content));
  const header = html("header", {}, html("h1", {}, title), remark(subtitle(report)), html("nav", {}, links));
  document.title = `${title} · btlab`;
  document.body.append(header, html("main", {}, body));
}

showReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));
