// Puts the report together.

import { answerSection } from "btlab/answer.js";
import { html, remark } from "btlab/dom.js";
import { counted } from "btlab/format.js";
import { frontSection } from "btlab/front.js";
import { hallSection } from "btlab/hall.js";
import { limitsSection } from "btlab/limits.js";
import { mapSection } from "btlab/map.js";
import { progressSection } from "btlab/progress.js";
import { replaySection } from "btlab/replay.js";
import { sizeSection } from "btlab/size.js";
import { termsSection } from "btlab/terms.js";
import { nodesSection, varietySection } from "btlab/trees.js";

/** @param {ReportData} report */
function subtitle({ run, trees }) {
  const [last, { seed }] = [run?.generations.at(-1), document.body.dataset];
  if (!run || !last) return `${counted(trees.length, "tree")} · seed ${seed}`;
  const spent = `${counted(last.number, "generation")} · ${counted(run.trials ?? last.trials, "trial")}`;
  return `${run.preset} · seed ${seed} · ${spent}`;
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
    ["scores", "The answer", answerSection],
    ["limits", "Limits", limitsSection],
    ["front", "The front", frontSection],
    ["map", "Map", mapSection],
    ["progress", "The search", progressSection],
    ["size", "By size", sizeSection],
    ["replay", "Replay", replaySection],
    ["nodes", report.run ? "The winner" : "Node by node", nodesSection],
    ["hall", "Hall of fame", hallSection],
    ["variety", report.run ? "Other good trees" : "Side by side", varietySection],
    ["terms", "Fitness terms", termsSection],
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
