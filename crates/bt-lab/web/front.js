// The Pareto front of two or three measures.

import { paddedRange, scale, ticks } from "btlab/chart.js";
import { div, html, onWidth, refill, remark, svg, table } from "btlab/dom.js";
import { decimalsFor, estimate, extent, plain, scoreDecimals } from "btlab/format.js";
import { compared, method } from "btlab/scores.js";
import { scoredCard } from "btlab/tree.js";
import { Viewer } from "btlab/viewer.js";

/** @typedef {{name: string, label: string, values: number[], isOnFront: boolean}} Point */

const MARGIN = { left: 52, top: 22, bottom: 38, right: 20 };
/** The radius of a point that is worst in the third measure, and that of one that is best. */
const RADII = [8, 14];

/**
 * Plots trees by the first two objectives. A third one sets the size of the front's points.
 * @param {Objective[]} objectives
 * @param {Point[]} points
 * @param {{height: number, chosen?: string, onOpen: (name: string) => void}} options
 */
export function drawFront(objectives, points, { height, chosen, onOpen }) {
  const [xRange, yRange] = [0, 1].map((axis) =>
    paddedRange(
      points.map(({ values }) => values[axis]),
      0.08,
    ),
  );
  const title = (/** @type {number} */ axis) => `${objectives[axis][0]} (${objectives[axis][1]} is better)`;
  const radius = (/** @type {Point} */ { values }) => {
    const thirds = extent(points.map((point) => point.values[2]));
    if (objectives.length < 3 || thirds[0] === thirds[1]) return RADII[0] + 1;
    return scale(thirds, objectives[2][1] === "more" ? [RADII[0], RADII[1]] : [RADII[1], RADII[0]])(values[2]);
  };
  const picture = svg("svg", { height, role: "group", "aria-label": "The Pareto front" });
  const element = html("figure", { class: "front" }, picture);
  if (objectives.length > 2)
    element.append(html("figcaption", {}, `A larger point has ${objectives[2][1]} ${objectives[2][0]}.`));
  const y = scale(yRange, [height - MARGIN.bottom, MARGIN.top]);
  /** @param {string} name */
  const choose = (name) => {
    chosen = name;
    for (const mark of picture.querySelectorAll("g")) mark.ariaPressed = String(mark.dataset.name === name);
  };
  const draw = (/** @type {number} */ width) => {
    const right = width - MARGIN.right;
    const x = scale(xRange, [MARGIN.left, right]);
    const mark = (/** @type {Point} */ point) => {
      const { name, label, values, isOnFront } = point;
      const [cx, cy] = [x(values[0]), y(values[1])];
      const words = `${name}: ${objectives.map(([measure], axis) => `${measure} ${plain(values[axis])}`).join(", ")}`;
      const side = isOnFront
        ? { x: cx, "text-anchor": "middle" }
        : cx > right - 70
          ? { x: cx - 7, "text-anchor": "end" }
          : { x: cx + 7 };
      const attributes = {
        class: isOnFront ? "on" : "off",
        role: "button",
        tabindex: 0,
        "aria-label": words,
        "data-name": name,
      };
      const circle = svg("circle", { cx, cy, r: isOnFront ? radius(point) : 4 });
      const group = svg("g", attributes, svg("title", {}, words), circle, svg("text", { ...side, y: cy + 4 }, label));
      const open = () => (choose(name), onOpen(name));
      group.addEventListener("click", open);
      group.addEventListener(
        "keydown",
        (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), open()),
      );
      return group;
    };
    const line = points.filter((point) => point.isOnFront).toSorted((a, b) => a.values[0] - b.values[0]);
    refill(
      picture,
      ticks(yRange, height / 50).map((tick) => [
        svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: MARGIN.left - 6, y: y(tick) + 4, "text-anchor": "end" }, plain(tick)),
      ]),
      ticks(xRange, width / 90, points.every(({ values }) => Number.isInteger(values[0])) ? 1 : 0).map((tick) =>
        svg("text", { x: x(tick), y: height - 22, "text-anchor": "middle" }, plain(tick)),
      ),
      svg("text", { x: 0, y: 12 }, `↑ ${title(1)}`),
      svg("text", { x: right, y: height - 4, "text-anchor": "end" }, `→ ${title(0)}`),
      objectives.length === 2 &&
        svg("polyline", {
          points: line.map(({ values }) => `${x(values[0])},${y(values[1])}`).join(" "),
          stroke: "var(--blue)",
        }),
      points.filter((point) => !point.isOnFront).map(mark),
      line.map(mark),
    );
    choose(chosen ?? "");
  };
  onWidth(element, draw);
  return { element, draw, choose };
}

/**
 * Names three trees of a front for easy, normal and hard variants: both ends of the first objective, and the most central one.
 * @param {Point[]} front In the order of the first objective.
 * @param {string} measure
 */
function variants(front, measure) {
  if (front.length < 3) return null;
  const [low, high] = [front[0], front[front.length - 1]];
  const offCentre = (/** @type {Point} */ { values }) => Math.abs(2 * values[0] - low.values[0] - high.values[0]);
  const [middle] = front.slice(1, -1).sort((a, b) => offCentre(a) - offCentre(b));
  return ` For three levels of ${measure}, such as easy, normal and hard, take ${low.label}, ${middle.label} and ${high.label}.`;
}

/** @param {ReportData} report */
export function frontSection(report) {
  if (!report.front) return null;
  const { objectives, trees } = report.front;
  if (trees.length === 0) return remark("The front is empty, because no tree has kept the limits on fresh seeds.");
  const figures = (/** @type {Entry} */ tree) =>
    objectives.map(([measure]) => {
      const index = report.measures.findIndex(({ name }) => name === measure);
      return index < 0 ? { mean: tree.drawing.nodes.length, stderr: null } : tree.measures[index];
    });
  const point = (/** @type {Entry} */ tree, /** @type {string} */ label, /** @type {boolean} */ isOnFront) => {
    return { name: tree.name, label, values: figures(tree).map((figure) => figure?.mean ?? NaN), isOnFront };
  };
  const front = trees.map((tree, index) => point(tree, String(index + 1), true));
  const given = compared(report).filter((tree) => trees.every((own) => own.drawing.text !== tree.drawing.text));
  const others = given
    .map((tree) => point(tree, tree.name, false))
    .filter(({ values }) => values.every(Number.isFinite));
  const [detail, replay, viewer] = [html("div", { class: "detail", "aria-live": "polite" }), html("div"), new Viewer()];
  const open = (/** @type {string} */ name) => {
    const tree = [...trees, ...given].find((tree) => tree.name === name);
    const recordings = report.recordings.filter((one) => one.name === name && one.replay.frames > 0).slice(0, 1);
    refill(detail, tree && scoredCard(tree, scoreDecimals(report)));
    refill(replay, recordings.length > 0 && [viewer.controls, viewer.transport, viewer.stage]);
    if (recordings.length === 0) return;
    viewer.load(recordings);
    viewer.show(recordings);
  };
  const winner = trees.find((tree) => tree.drawing.text === report.trees[0].drawing.text);
  const first = (winner ?? trees[Math.floor(trees.length / 2)]).name;
  const chart = drawFront(objectives, [...front, ...others], { height: 340, chosen: first, onOpen: open });
  const decimals = objectives.map((_, axis) => decimalsFor(front.map(({ values }) => values[axis])));
  const rows = trees.map((tree) => [
    tree === winner ? `${tree.name}, the winner` : tree.name,
    ...figures(tree).map((figure, axis) => estimate(figure, decimals[axis])),
    String(tree.drawing.nodes.length),
  ]);
  const list = table("The trees of the front", ["Tree", ...objectives.map(([measure]) => measure), "Nodes"], rows);
  open(first);
  return [
    remark(
      `In ${method(report, trees[0].trials)}, none of the numbered trees beats another. A point opens its tree and its replay.`,
      variants(front, objectives[0][0]),
    ),
    div("split", div("plot", chart.element, list), detail),
    replay,
  ];
}
