// The choice by size: the winner beside the best smaller trees.

import { div, html, refill, remark, table } from "btlab/dom.js";
import { estimate, scoreDecimals, signed } from "btlab/format.js";
import { drawFront } from "btlab/front.js";
import { behind } from "btlab/scores.js";
import { scoredCard } from "btlab/tree.js";

/** @param {ReportData} report */
export function sizeSection(report) {
  const choice = [...report.trees.filter((tree) => tree.kind === "smaller"), report.trees[0]];
  if (choice.length === 1) return null;
  const [decimals, detail] = [scoreDecimals(report), html("div", { class: "detail", "aria-live": "polite" })];
  const trees = [...choice, ...report.trees.filter((tree) => tree.kind === "reference")];
  const points = trees.flatMap(({ name, kind, score, drawing }) => {
    const label = kind === "reference" ? name : String(drawing.nodes.length);
    return score ? [{ name, label, values: [drawing.nodes.length, score.mean], isOnFront: kind !== "reference" }] : [];
  });
  const onOpen = (/** @type {string} */ name) =>
    refill(
      detail,
      trees
        .filter((tree) => tree.name === name)
        .slice(0, 1)
        .map((tree) => scoredCard(tree, decimals)),
    );
  const chosen = choice[choice.length - 2].name;
  const chart = drawFront(
    [
      ["nodes", "less"],
      ["score", "more"],
    ],
    points,
    { height: 240, chosen, onOpen },
  );
  const rows = choice.map((tree) => {
    const gap = tree.kind === "smaller" && behind(report, tree);
    const against = gap && signed(estimate({ ...gap, mean: -gap.mean }, decimals));
    return [tree.name, String(tree.drawing.nodes.length), estimate(tree.score, decimals), against];
  });
  onOpen(chosen);
  return [
    remark(
      "The best tree that was found at each smaller size, on the same seeds as the winner. A point opens its tree.",
    ),
    div(
      "split",
      div("plot", chart.element, table("Smaller trees", ["Tree", "Nodes", "Score", "Against “winner”"], rows)),
      detail,
    ),
  ];
}
