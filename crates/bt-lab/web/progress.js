// The course of the search: fitness, size and diversity by generation.

import { drawChart } from "btlab/chart.js";
import { choice, div, html, refill, remark } from "btlab/dom.js";
import { counted, number, scoreDecimals } from "btlab/format.js";
import { compared } from "btlab/scores.js";

/**
 * @param {Generation[]} rows
 * @param {Pick<Entry, "name" | "kind" | "score">[]} trees Those to draw as lines.
 * @returns {import("./chart.js").Chart[]}
 */
export function progressCharts(rows, trees) {
  const xs = rows.map((row) => row.number);
  const levels = trees.flatMap(({ name, kind, score }) =>
    score ? [{ name, color: kind === "winner" ? "green" : "muted", y: score.mean }] : [],
  );
  const [lows, highs] = [-1, 1].map((side) => rows.map((row) => row.mean + side * row.deviation));
  /** @type {(name: string, color: string, key: Exclude<keyof Generation, "stage">) => import("./chart.js").Chart["lines"][0]} */
  const line = (name, color, key) => ({ name, color, ys: rows.map((row) => row[key]) });

  return [
    {
      title: "Fitness by generation",
      height: 300,
      xs,
      lines: [line("best", "orange", "best"), line("mean", "blue", "mean")],
      band: { name: "± one deviation", color: "blue", lows, highs },
      levels,
    },
    {
      title: "Tree size",
      height: 130,
      xs,
      lines: [line("best", "orange", "best_nodes"), line("mean", "blue", "mean_nodes")],
    },
    { title: "Diversity", height: 130, xs, lines: [line("different trees", "purple", "distinct")] },
  ];
}

/**
 * @param {Generation} row
 * @param {number} decimals
 */
function describeGeneration(row, decimals) {
  const [best, mean, deviation] = [row.best, row.mean, row.deviation].map((value) => number(value, decimals));
  return (
    `${row.number} (${row.stage}): best ${best}, mean ${mean} ± ${deviation}, ` +
    `${number(row.mean_nodes, 1)} nodes on average, ${counted(row.distinct, "different tree")}`
  );
}

/**
 * @param {ReportData} report
 * @param {Generation[]} rows
 * @param {Entry[]} trees
 */
function progressOfRole(report, rows, trees) {
  if (rows.length === 0) return remark("The budget ended before this role had its turn.");
  const slider = html("input", { type: "range", min: 0, max: rows.length - 1, "aria-label": "Generation" });
  const readout = html("output");
  const charts = progressCharts(rows, trees).map((chart) => drawChart(chart, point));

  /** @param {number} index */
  function point(index) {
    slider.valueAsNumber = index;
    slider.ariaValueText = readout.value = describeGeneration(rows[index], scoreDecimals(report));
    for (const chart of charts) chart.mark(index);
  }

  slider.addEventListener("input", () => point(slider.valueAsNumber));
  const winning = rows.findLastIndex((row) => row.number <= (report.run?.best_generation ?? 0));
  point(Math.max(0, winning));
  return [
    charts.map((chart) => chart.element),
    div("controls readout", html("label", {}, html("span", {}, "Generation"), slider), readout),
  ];
}

/** @param {ReportData} report */
export function progressSection(report) {
  if (!report.run) return null;
  const { roles, generations } = report.run;
  const body = html("div");
  // Scores against changing opponents cannot be compared with those against the start trees.
  const trees = roles.length > 1 ? [] : compared(report).filter((tree) => tree.kind !== "start");
  const show = (/** @type {number} */ role) => {
    const rows = generations.filter((row) => row.role === role);
    refill(body, progressOfRole(report, rows, trees));
  };
  show(0);
  // Release 0.1 bred a population in these presets, and its best scores were the luckiest ones.
  const isEstimate = !report.is_exact && generations.every((row) => row.stage === "racing");
  return [
    remark(
      isEstimate && "The best score is the best tree’s mean on a few new seeds. The mean is that of all trees tried. ",
      !isEstimate &&
        !report.is_exact &&
        "A generation’s scores come from a few plays each, so its best score is partly luck. ",
      roles.length > 1
        ? "The opponents get better too, so only the hall of fame shows progress."
        : "The dashed lines are the final scores.",
    ),
    roles.length > 1 && div("controls", choice("Role", roles, show).element),
    body,
  ];
}
