// The course of the search: fitness, size and diversity by generation.

import { drawChart } from "btlab/chart.js";
import { choice, div, html, refill, remark } from "btlab/dom.js";
import { counted, extent, number, scoreDecimals } from "btlab/format.js";
import { compared } from "btlab/scores.js";

/** @typedef {import("./chart.js").Chart} Chart */

/** A chart that is close up leaves out this share of the trials, in which the best tree is still far behind. */
const EARLY_SHARE = 0.15;

/**
 * Whether each generation's best score is an estimate of the best tree's, and not just the luckiest of many.
 * @param {Generation[]} rows
 */
export function isEstimated(rows) {
  // Release 0.1 bred a population in every preset.
  return rows.every((row) => row.stage === "racing");
}

/**
 * The score of the best tree so far, or where that is not known, the mean of each generation.
 * @param {Generation[]} rows
 * @param {{isExact?: boolean, milestones?: RunHistory["milestones"]}} known
 * @returns {Chart["lines"][0]}
 */
function leadingLine(rows, { isExact, milestones = [] }) {
  const line = { name: "best tree so far", color: "orange", isBold: true };
  if (isEstimated(rows)) return { ...line, ys: rows.map((row) => row.best) };
  let record = -Infinity;
  if (isExact) return { ...line, ys: rows.map((row) => (record = Math.max(record, row.best))) };
  const trials = (/** @type {number} */ generation) =>
    (rows.find((row) => row.number >= generation) ?? rows[rows.length - 1]).trials;
  if (milestones.length === 0)
    return { name: "mean of all trees", color: "blue", isBold: true, ys: rows.map((row) => row.mean) };
  return {
    ...line,
    xs: milestones.map(([generation]) => trials(generation)),
    ys: milestones.map(([, score]) => score.mean),
  };
}

/**
 * @param {Generation[]} rows
 * @param {Pick<Entry, "name" | "kind" | "score">[]} trees Those to draw as lines.
 * @param {{isCloseUp: boolean, isExact?: boolean, milestones?: RunHistory["milestones"]}} options
 * @returns {Chart}
 */
export function scoreChart(rows, trees, options) {
  const [xs, leading] = [rows.map((row) => row.trials), leadingLine(rows, options)];
  const levels = trees.flatMap(({ name, kind, score }) =>
    score ? [{ name, kind, color: kind === "winner" ? "green" : "muted", y: score.mean }] : [],
  );
  const chart = { title: "Score by trials", height: 300, xs, levels, lines: [leading] };
  if (options.isCloseUp) {
    const late = leading.ys.filter((_, index) => (leading.xs ?? xs)[index] >= EARLY_SHARE * xs[xs.length - 1]);
    const near = levels.filter(({ kind }) => kind !== "start").map(({ y }) => y);
    return { ...chart, focus: extent([...late, ...near, ...leading.ys.slice(-1)]) };
  }
  const [lows, highs] = [-1, 1].map((side) => rows.map((row) => row.mean + side * row.deviation));
  const mean = { name: "mean of all trees", color: "blue", ys: rows.map((row) => row.mean) };
  const lines = leading.name === mean.name ? [leading] : [leading, mean];
  return { ...chart, lines, band: { name: "± one deviation", color: "blue", lows, highs } };
}

/**
 * @param {Generation[]} rows
 * @returns {Chart[]}
 */
function sizeCharts(rows) {
  const xs = rows.map((row) => row.trials);
  /** @type {(name: string, color: string, key: Exclude<keyof Generation, "stage">) => Chart["lines"][0]} */
  const line = (name, color, key) => ({ name, color, ys: rows.map((row) => row[key]) });
  return [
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
function describeGeneration(row, decimals, isExact = false) {
  const [best, mean, deviation] = [row.best, row.mean, row.deviation].map((value) => number(value, decimals));
  return (
    `${row.number} (${row.stage}), after ${counted(row.trials, "trial")}: ${isExact || isEstimated([row]) ? "best" : "luckiest"} ${best}, mean ${mean} ± ${deviation}, ` +
    `${number(row.mean_nodes, 1)} nodes on average, ${counted(row.distinct, "different tree")}`
  );
}

/**
 * @param {ReportData} report
 * @param {Generation[]} rows
 * @param {Entry[]} trees
 * @param {boolean} isCloseUp
 */
function progressOfRole(report, rows, trees, isCloseUp) {
  if (rows.length === 0) return remark("The budget ended before this role had its turn.");
  const slider = html("input", { type: "range", min: 0, max: rows.length - 1, "aria-label": "Generation" });
  const readout = html("output");
  const scores = scoreChart(rows, trees, { isCloseUp, isExact: report.is_exact, milestones: report.run?.milestones });
  const charts = [scores, ...sizeCharts(rows)].map((chart) => drawChart(chart, point));

  /** @param {number} index */
  function point(index) {
    slider.valueAsNumber = index;
    slider.ariaValueText = readout.value = describeGeneration(rows[index], scoreDecimals(report), report.is_exact);
    for (const chart of charts) chart.mark(index);
  }

  slider.addEventListener("input", () => point(slider.valueAsNumber));
  const winning = rows.findLastIndex((row) => row.number <= (report.run?.best_generation ?? 0));
  point(Math.max(0, winning));
  return [
    charts[0].element,
    div("controls readout", html("label", {}, html("span", {}, "Generation"), slider), readout),
    html(
      "details",
      {},
      html("summary", {}, "Size and diversity"),
      charts.slice(1).map((chart) => chart.element),
    ),
  ];
}

/** @param {ReportData} report */
export function progressSection(report) {
  if (!report.run) return null;
  const { roles, generations } = report.run;
  const body = html("div");
  // Scores against changing opponents cannot be compared with those against the start trees.
  const trees = roles.length > 1 ? [] : compared(report);
  const shown = { role: 0, isCloseUp: true };
  const show = (/** @type {Partial<typeof shown>} */ change) => {
    const { role, isCloseUp } = Object.assign(shown, change);
    const rows = generations.filter((row) => row.role === role);
    refill(body, progressOfRole(report, rows, trees, isCloseUp));
  };
  show({});
  const source = isEstimated(generations) ? "a few seeds that it played after it was chosen" : "a few fresh seeds";
  return [
    remark(
      !report.is_exact && `The best tree’s score is its mean on ${source}, so the line can dip. `,
      roles.length > 1
        ? "The opponents get better too, so only the hall of fame shows progress."
        : "The dashed lines are the final scores.",
    ),
    div(
      "controls",
      choice("Range", ["near the top", "all scores"], (index) => show({ isCloseUp: index === 0 })).element,
      roles.length > 1 && choice("Role", roles, (role) => show({ role })).element,
    ),
    body,
  ];
}
