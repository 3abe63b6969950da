// How trees stand to the limits of the fitness function.

import { code, html, remark, table } from "btlab/dom.js";
import { decimalsFor, estimate, plain } from "btlab/format.js";
import { compared } from "btlab/scores.js";

/** @param {LimitCheck["limit"]} limit */
function limitRule({ at_least, at_most }) {
  const [side, bound] = at_most === undefined ? ["at least", at_least] : ["at most", at_most];
  return `${side} ${typeof bound === "number" ? plain(bound) : "the start tree’s"}`;
}

/** @param {LimitCheck} check */
export function limitVerdict({ is_kept, is_sure }) {
  const word = `${is_sure ? "" : "probably "}${is_kept ? "kept" : "broken"}`;
  return html("span", { class: is_kept ? "better" : "worse" }, word);
}

/**
 * Marks a tree that breaks limits, and gives nothing for one that does not.
 * @param {LimitCheck[]} checks
 */
export function brokenMark(checks) {
  const names = new Set(checks.filter((check) => !check.is_kept).map((check) => check.term));
  return names.size > 0 && html("small", { class: "worse" }, `breaks the limit on ${[...names].join(", ")}`);
}

/**
 * Says which limits a search could not keep.
 * @param {{conflicts: [string, string][], never_kept: string[]}} run
 */
export function limitNotes({ conflicts, never_kept }) {
  const cause = " seem to exclude each other: the trees that do best on one break the other.";
  return [
    ...conflicts.map(([one, other]) => ["The limits on ", code(one), " and ", code(other), cause]),
    ...never_kept.map((term) => [
      "No tree was found that surely keeps the limit on ",
      code(term),
      ". Loosen it, or raise the budget.",
    ]),
  ];
}

/**
 * Returns a row for each limit, with each tree's mean and verdict.
 * @param {LimitCheck[][]} trees
 */
export function limitRows(trees) {
  return (trees.find((checks) => checks.length > 0) ?? []).map(({ term, limit }) => {
    const isSame = (/** @type {LimitCheck} */ check) =>
      check.term === term && limitRule(check.limit) === limitRule(limit);
    const checks = trees.map((all) => all.find(isSame));
    const decimals = decimalsFor(checks.map((check) => check?.mean));
    const cells = checks.map((check) => check && [estimate(check, decimals), html("br"), limitVerdict(check)]);
    return [[code(term), ` ${limitRule(limit)}`], ...cells];
  });
}

/** @param {ReportData} report */
export function limitsSection(report) {
  const trees = compared(report);
  const [rows, notes] = [limitRows(trees.map((tree) => tree.limits)), limitNotes(report)];
  return (
    rows.length > 0 && [
      notes.length > 0 &&
        html(
          "ul",
          { class: "warnings" },
          notes.map((note) => html("li", {}, note)),
        ),
      table("Limits", ["Limit", ...trees.map((tree) => tree.name)], rows),
      remark("Each tree’s mean on the same fresh seeds. A tree that keeps all limits ranks above any that does not."),
    ]
  );
}
