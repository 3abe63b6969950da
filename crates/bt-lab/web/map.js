// The map of MAP-Elites.

import { div, html, remark, table } from "btlab/dom.js";
import { counted, decimalsFor, number, scoreDecimals } from "btlab/format.js";
import { heat, opener } from "btlab/heat.js";
import { brokenMark } from "btlab/limits.js";
import { method } from "btlab/scores.js";
import { scoredCard } from "btlab/tree.js";

/**
 * Describes the values that a cell of an axis holds. The first and last cells are unbounded.
 * @param {Axis} axis
 * @param {number} index
 */
function cellRange({ range: [low, high], cells }, index) {
  const width = (high - low) / cells;
  const label = (/** @type {number} */ edge) => Number((low + edge * width).toFixed(decimalsFor([width])));
  const [from, to] = [index, index + 1].map((edge) => String(label(edge)).replace("-", "−"));
  if (cells === 1) return "any";
  if (index === 0) return `under ${to}`;
  return index === cells - 1 ? `from ${from}` : `${from} to ${to}`;
}

/**
 * Draws a table of the first two axes, for one position on all further axes.
 * @param {Axis[]} axes
 * @param {number[]} further
 * @param {Map<string, HTMLElement>} buttons By their places.
 */
function sheet([across, up, ...others], further, buttons) {
  const indices = (/** @type {Axis} */ axis) => [...Array(axis.cells).keys()];
  const title = others.map((axis, index) => `${axis.measure} ${cellRange(axis, further[index])}`).join(", ");
  const corner = [up && html("div", {}, `↑ ${up.measure}`), html("div", {}, `→ ${across.measure}`)];
  const heights = up ? indices(up).map((y) => [y]) : [[]];
  const cells = (/** @type {number[]} */ y) => indices(across).map((x) => buttons.get(String([x, ...y, ...further])));
  const rows = heights.reverse().map((y) => [up && cellRange(up, y[0]), ...cells(y)]);
  return [
    title && html("h3", {}, title),
    table("The map", [corner, ...indices(across).map((x) => cellRange(across, x))], rows),
  ];
}

/**
 * A tree that breaks a limit gets no tint, whatever its score.
 * @param {Entry} tree
 */
const tinted = (tree) => (brokenMark(tree.limits) ? null : tree.score);

/** @param {ReportData} report */
export function mapSection(report) {
  if (!report.map) return null;
  const [{ axes, cells }, decimals] = [report.map, scoreDecimals(report)];
  if (cells.length === 0) return remark("No tree had finite values on all axes.");
  const [{ detail, button }, tint] = [opener(), heat(cells.map((cell) => tinted(cell.tree)))];
  const buttons = cells.map(({ place, fresh_place, values, tree }) => {
    const strays = String(place) !== String(fresh_place);
    const score = number(tree.score?.mean, decimals) + (strays ? "*" : "");
    const where = axes.map((axis, index) => `${axis.measure} ${cellRange(axis, place[index])}`).join(", ");
    const measured = axes.map((axis, index) => `${axis.measure} ${number(values[index])}`).join(", ");
    const open = () => scoredCard(tree, decimals, remark(`On fresh seeds: ${measured}. `, brokenMark(tree.limits)));
    const isBroken = Boolean(brokenMark(tree.limits));
    const isWinner = tree.drawing.text === report.trees[0].drawing.text;
    const name = `${where}: ${score}${isWinner ? ", the winner" : ""}${isBroken ? ", breaks a limit" : ""}`;
    return button(
      { class: isBroken ? "cell broken" : "cell", style: tint(tinted(tree)), "aria-label": name },
      (isWinner ? "★ " : "") + score,
      open,
    );
  });
  buttons[0].click();
  const byPlace = new Map(cells.map((cell, index) => [String(cell.place), buttons[index]]));
  const sheets = new Map(cells.map(({ place }) => [String(place.slice(2)), place.slice(2)]));
  const order = [...sheets.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const different = new Set(cells.flatMap((cell) => (cell.fresh_place ? [String(cell.fresh_place)] : []))).size;
  const tables = order.map((further) => sheet(axes, further, byPlace));
  return [
    remark(
      `Each cell has the best tree that was found for it, and opens it. Scores are from ${method(report, cells[0].tree.trials)}. `,
      `There the ${counted(cells.length, "tree")} fell in ${counted(different, "different cell")}. * marks a tree that left its cell, and ★ marks the winner.`,
      cells.some((cell) => brokenMark(cell.tree.limits)) && " A tree that breaks a limit is struck out.",
    ),
    div("split", div("heat", tables), detail),
  ];
}
