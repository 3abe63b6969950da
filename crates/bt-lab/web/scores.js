// The scores of the trees, and how they were found.

import { remark, table } from "btlab/dom.js";
import { counted, estimate, number, scoreDecimals } from "btlab/format.js";

/**
 * The trees that were scored on the same seeds.
 * @param {ReportData} report
 */
export function compared(report) {
  return report.trees.filter((tree) => tree.kind !== "other");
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
export function scoresSection(report) {
  const [trees, decimals] = [compared(report), scoreDecimals(report)];
  const holdsOut = report.cases.some((entry) => entry.is_held_out);
  const header = ["Tree", "Score", ...(holdsOut ? ["In held-out cases"] : []), "Nodes"];
  const rows = trees.map(({ name, score, held_out, drawing }) => [
    name,
    ...(holdsOut ? [score, held_out] : [score]).map((value) => estimate(value, decimals)),
    number(drawing.nodes.length, 0),
  ]);
  return [
    table("Scores", header, rows),
    remark(
      `Mean points for each ${report.role} in ${method(report, trees[0].trials)}, with every ${report.role} running the tree.`,
      !report.is_exact && " ± is the standard error.",
      report.opponents.map((role) => ` Every ${role} runs its start tree.`),
    ),
  ];
}
