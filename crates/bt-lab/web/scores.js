// The scores of the trees, and how they were found.

import { remark, small, table } from "btlab/dom.js";
import { counted, estimate, number, scoreDecimals, signed } from "btlab/format.js";

/**
 * The trees that were scored on the same seeds.
 * @param {ReportData} report
 */
export function compared(report) {
  return report.trees.filter((tree) => !["other", "smaller"].includes(tree.kind));
}

/**
 * The winner, or else the best of the trees.
 * @param {ReportData} report
 */
export function leader({ trees, leader, run }) {
  const mean = (/** @type {Entry} */ tree) => tree.score?.mean ?? -Infinity;
  return trees[leader ?? -1] ?? (run ? trees[0] : trees.toSorted((a, b) => mean(b) - mean(a))[0]);
}

/**
 * How far a tree is behind the leader. If the report lacks that seed by seed, it follows from the two scores.
 * @param {ReportData} report
 * @param {Entry} tree
 * @returns {Estimate | null}
 */
export function behind(report, tree) {
  const [best, own] = [leader(report).score, tree.score];
  if (tree.behind || !best || !own) return tree.behind;
  return { mean: best.mean - own.mean, stderr: best.stderr === null ? null : Math.hypot(best.stderr, own.stderr ?? 0) };
}

/**
 * @param {ReportData} report
 * @param {number} trials
 */
export function method(report, trials) {
  const cases = report.cases.filter((entry) => !entry.is_held_out).map((entry) => entry.name);
  const where = cases.length > 1 ? `each of ${counted(cases.length, "case")}` : `the case “${cases[0]}”`;
  return `${counted(trials, report.is_exact ? "trial" : "fresh trial")} of ${where}`;
}

/**
 * Says which opponents play in the replays and in the ablation of nodes.
 * @param {ReportData} report
 */
export function lastChampions(report) {
  return report.halls.slice(1).map(({ role }) => ` Every ${role} runs its last champion.`);
}

/** @param {ReportData} report */
export function scoresTable(report) {
  const [trees, decimals] = [compared(report), scoreDecimals(report)];
  const holdsOut = report.cases.some((entry) => entry.is_held_out);
  /** @type {Record<string, string | false>} */
  const origins = {
    winner: report.run?.found_better === false ? "your start tree" : "evolved",
    start: "your start tree",
    reference: "your reference, not evolved",
  };
  const header = [
    "Tree",
    "Score",
    `Against “${leader(report).name}”`,
    ...(holdsOut ? ["In held-out cases"] : []),
    "Nodes",
  ];
  const rows = trees.map((tree) => {
    const gap = tree !== leader(report) && behind(report, tree);
    return [
      [tree.name, origins[tree.kind] && small(origins[tree.kind])],
      estimate(tree.score, decimals),
      gap && signed(estimate({ ...gap, mean: -gap.mean }, decimals)),
      ...(holdsOut ? [estimate(tree.held_out, decimals)] : []),
      number(tree.drawing.nodes.length, 0),
    ];
  });
  return [
    table("Scores", header, rows),
    remark(
      `Mean points for each ${report.role} in ${method(report, trees[0].trials)}, with every ${report.role} running the tree.`,
      !report.is_exact && " ± is the standard error.",
      report.opponents.map((role) => ` Every ${role} runs its start tree.`),
    ),
  ];
}
