// What each fitness term gives, and the measures behind them.

import { rivals } from "btlab/answer.js";
import { code, html, remark, small, table } from "btlab/dom.js";
import { decimalsFor, estimate, number, plain, scoreDecimals, signed } from "btlab/format.js";
import { compared, leader } from "btlab/scores.js";

/** @param {NamedTerm} named */
function warningText({ warning }) {
  switch (warning) {
    case "never_fires":
      return "never fires: it gives no agent of any tree here a single point.";
    case "never_varies":
      return "never varies: every agent of every tree here gets the same points, so it favors none.";
    default:
      return "drowns out the rest: its points vary over five times as much as those of all other terms together.";
  }
}

/** @param {NamedTerm} named */
function rule({ name, term: { measure, weight, curve, band } }) {
  const what = (measure === name ? "" : `${measure} `) + (curve ? "on a curve " : "");
  return what + (band ? `within ${plain(band[0])} to ${plain(band[1])}` : `× ${plain(weight ?? 0)}`);
}

/**
 * @param {Entry} tree
 * @param {number} term
 * @param {number} decimals
 */
function shareCell(tree, term, decimals) {
  const points = tree.points[term];
  const share =
    Math.abs(points ?? 0) /
    (tree.points.reduce((/** @type {number} */ sum, term) => sum + Math.abs(term ?? 0), 0) || 1);
  const style = `--share: ${share}; --color: var(--${(points ?? 0) < 0 ? "orange" : "blue"})`;
  return html("span", { class: "share", style }, number(points, decimals), small(`${Math.round(100 * share)}%`));
}

/** @param {ReportData} report */
export function termsSection(report) {
  const [trees, decimals] = [compared(report), scoreDecimals(report)];
  const names = trees.map((tree) => tree.name);
  const [best, others] = [leader(report), rivals(report).map(([tree]) => tree)];
  /** @type {(own: number | null | undefined, other: number | null | undefined) => Content} */
  const gap = (own, other) => {
    const text = signed(number(typeof own === "number" && typeof other === "number" ? own - other : null, decimals));
    return html("span", { class: { "+": "better", "−": "worse" }[text[0]] }, text);
  };
  /** @type {Content[][]} */
  const terms = report.terms.flatMap((named, index) => {
    const heading = [code(named.name), small(rule(named))];
    const isOn = Boolean(named.term.weight ?? named.term.penalty);
    const gaps = others.map((other) => gap(best.points[index], other.points[index]));
    return isOn ? [[heading, ...gaps, ...trees.map((tree) => shareCell(tree, index, decimals))]] : [];
  });
  const totals = [
    ...others.map((other) => gap(best.score?.mean, other.score?.mean)),
    ...trees.map((tree) => number(tree.score?.mean, decimals)),
  ];
  terms.push(["Score", ...totals].map((total) => html("strong", {}, total)));
  const measures = report.measures.map(({ name, is_of_trial }, index) => {
    const decimals = decimalsFor(trees.map((tree) => tree.measures[index]?.mean));
    const heading = [code(name), is_of_trial && small("of the whole trial")];
    return [heading, ...trees.map((tree) => estimate(tree.measures[index], decimals))];
  });
  const warned = report.terms.filter((named) => named.warning);
  const warnings = warned.map((named) => html("li", {}, code(named.name), ` ${warningText(named)}`));
  const measureTable = table("Measures", ["Measure", ...names], measures);
  return [
    warnings.length > 0 && html("ul", { class: "warnings" }, warnings),
    table("Fitness terms", ["Term", ...others.map((other) => `${best.name} − ${other.name}`), ...names], terms),
    remark("Mean points, and each term’s share of all that a tree wins and loses."),
    html("details", {}, html("summary", {}, "What the game measured"), measureTable),
  ];
}
