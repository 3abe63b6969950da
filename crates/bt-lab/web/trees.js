// The winner node by node, and other trees beside it.

import { choice, code, div, html, refill, remark, small } from "btlab/dom.js";
import { decimalsFor, estimate, number, scoreDecimals } from "btlab/format.js";
import { TreeView, viewSwitch } from "btlab/graph.js";
import { lastChampions, method } from "btlab/scores.js";
import { copyButton, drawTree, scoredCard } from "btlab/tree.js";

/** In a window narrower than this, a tree starts as an outline. */
const LEAST_GRAPH_WIDTH = 600;

/**
 * @param {DrawnNode} node
 * @param {number} decimals
 */
function nodeDetails({ was, entries, worth }, decimals) {
  const isSlight = worth && Math.abs(worth.mean) <= 2 * (worth.stderr ?? 0);
  const runs = entries === 0 ? "never runs" : `runs ${number(entries, (entries ?? 0) < 10 ? 1 : 0)}×`;
  return [
    was && small("was ", code(was)),
    entries !== undefined && small(entries > 0 && entries < 0.05 ? "runs seldom" : runs),
    worth && html("small", { class: isSlight ? undefined : "clear" }, `ablation ${estimate(worth, decimals)}`),
  ];
}

/**
 * @param {ReportData} report
 * @param {Entry} entry
 */
function inspection(report, { name, drawing }) {
  const { element } = drawTree(drawing, (node) => nodeDetails(node, scoreDecimals(report)), true);
  const { name: start, removed } = drawing.origin ?? { name: "start", removed: [] };
  const [view, isGraph] = [new TreeView(name), innerWidth >= LEAST_GRAPH_WIDTH];
  view.setGraph(isGraph);
  view.show(element);
  const labels = removed.map((label) => [code(label), " "]);
  return [
    viewSwitch(isGraph, (isGraph) => view.setGraph(isGraph)),
    view.element,
    removed.length > 0 && html("p", { class: "removed" }, `Removed from “${start}”: `, labels),
    remark(
      `Tags show what changed from the experiment’s tree “${start}”. `,
      drawing.nodes[0].entries !== undefined && `“Runs” is how often one ${report.role} enters a node in a trial. `,
      Boolean(drawing.trials) && [
        "“Ablation” is how far the score drops when the node is removed, not counting size. A decorator is replaced by its ",
        `child, and any other node is removed with its children. A drop that chance cannot explain is bold. From ${method(report, drawing.trials ?? 0)}.`,
        lastChampions(report),
      ],
    ),
    copyButton(drawing.text),
  ];
}

/** @param {ReportData} report */
export function nodesSection(report) {
  const trees = report.trees.filter((tree) => tree.drawing.trials !== null);
  const body = html("div");
  const show = (/** @type {number} */ index) => refill(body, inspection(report, trees[index]));
  show(0);
  const names = trees.map((tree) => tree.name);
  return [trees.length > 1 && div("controls", choice("Tree", names, show).element), body];
}

/**
 * @param {ReportData} report
 * @param {Entry} entry
 */
function contrast(report, entry) {
  const line = (/** @type {number} */ measure) => {
    const decimals = decimalsFor(report.trees.map((tree) => tree.measures[measure]?.mean));
    return html("li", {}, code(report.measures[measure].name), ` ${number(entry.measures[measure]?.mean, decimals)}`);
  };
  const differing = new Set(report.trees.flatMap((tree) => tree.differs_in));
  return html("ul", { class: "contrast" }, [...differing].map(line));
}

/** @param {ReportData} report */
export function varietySection(report) {
  const card = (/** @type {Entry} */ tree) => scoredCard(tree, scoreDecimals(report), contrast(report, tree));
  const cards = (/** @type {Entry["kind"][]} */ ...kinds) => {
    const trees = report.trees.filter((tree) => kinds.includes(tree.kind));
    return div("cards", trees.map(card));
  };
  if (!report.run) return cards("given");
  const other = report.trees.find((tree) => tree.kind === "other");
  return [
    remark(
      other
        ? "The best trees of the search that clearly differ from each other, with the measures that tell them apart. " +
            `The alternatives’ figures are from ${method(report, other.trials)}.`
        : "The search kept no other good tree that clearly behaves in another way.",
      !other && !report.map && !report.front && " For variety, use the preset “map-elites”.",
    ),
    cards("winner", "other"),
    html("details", {}, html("summary", {}, "The start and reference trees"), cards("start", "reference")),
  ];
}
