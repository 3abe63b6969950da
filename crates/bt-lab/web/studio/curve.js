// The points of a fitness term's curve, and a picture of it.

import { div, html, small, svg } from "../dom.js";
import { extent } from "../format.js";
import { button, numberField } from "./form.js";

const [WIDTH, HEIGHT, MARGIN] = [120, 56, 8];

/** @param {Pair[]} points */
function picture(points) {
  const [xs, ys] = [0, 1].map((axis) => {
    const [low, high] = extent(points.map((point) => point[axis]));
    return points.map((point) => (high > low ? (point[axis] - low) / (high - low) : 0.5));
  });
  const at = xs.map((x, index) => [
    2 * MARGIN + x * (WIDTH - 4 * MARGIN),
    HEIGHT - MARGIN - ys[index] * (HEIGHT - 2 * MARGIN),
  ]);
  // The curve is flat before its first point and after its last.
  const line = [[0, at[0][1]], ...at, [WIDTH, at[at.length - 1][1]]];
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The curve" },
    svg("polyline", { points: line.join(" "), stroke: "var(--blue)" }),
    at.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5, fill: "var(--blue)" })),
  );
}

/** @param {Pair[]} points */
const sorted = (points) => points.toSorted((one, other) => one[0] - other[0]);

/**
 * Each curve's points in the order of its rows. A row stays where it is, so that none moves under the focus.
 * @type {Map<string, Pair[]>}
 */
const rowOrders = new Map();

/**
 * @param {string} name
 * @param {Pair[]} saved
 * @param {(points: Pair[]) => unknown} onChange
 */
export function curveEditor(name, saved, onChange) {
  // A view can lag behind a second change, so rows are matched by where their points are, and not by what they count as.
  const matched = (rowOrders.get(name) ?? []).flatMap(([at]) => saved.filter(([x]) => x === at));
  let points = matched.length === saved.length ? matched : saved;
  // A click can follow a field's change before the rows are redrawn, and must build on that change.
  const set = (/** @type {Pair[]} */ edited) => {
    rowOrders.set(name, (points = edited));
    onChange(sorted(edited));
  };
  const field = (/** @type {number} */ index, /** @type {number} */ axis) => {
    const isTaken = (/** @type {number} */ at) =>
      axis === 0 && points.some(([x], other) => x === at && other !== index);
    const change = (/** @type {number} */ value) =>
      set(points.with(index, /** @type {Pair} */ (points[index].with(axis, value))));
    const fault = (/** @type {number} */ value) => isTaken(value) && "different from where the other points are";
    return numberField(`${name} point ${index + 1} ${axis ? "counts as" : "at"}`, points[index][axis], change, {
      fault,
    });
  };
  const rows = points.map((_, index) => {
    const attributes = {
      class: "bare",
      "aria-label": `Remove ${name} point ${index + 1}`,
      disabled: points.length <= 2,
    };
    const remove = button("×", () => set(points.toSpliced(index, 1)), attributes);
    return div("row", field(index, 0), small("counts as"), field(index, 1), remove);
  });
  const add = () => {
    const [[first], [x, y]] = [sorted(points)[0], sorted(points)[points.length - 1]];
    set([...points, [x + (x - first || 1), y]]);
  };
  const more = button("Add a point", add, { "aria-label": `Add a point to ${name}` });
  return div("curve", picture(saved), html("div", {}, rows), more);
}
