// The points of a fitness term's curve, and a picture of it.

import { html, svg } from "../dom.js";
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
  // It is level outside its points.
  const line = [[0, at[0][1]], ...at, [WIDTH, at[at.length - 1][1]]];
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The curve" },
    svg("polyline", { points: line.join(" "), stroke: "var(--blue)" }),
    at.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5, fill: "var(--blue)" })),
  );
}

/**
 * @param {string} name
 * @param {Pair[]} points
 * @param {(points: Pair[]) => unknown} onChange
 */
export function curveEditor(name, points, onChange) {
  // A click can follow a field's change before the rows are drawn anew, and must build on it.
  const set = (/** @type {Pair[]} */ own) => onChange((points = own).toSorted((one, other) => one[0] - other[0]));
  const field = (/** @type {number} */ index, /** @type {number} */ axis) =>
    numberField(`${name} point ${index + 1} ${axis ? "counts as" : "at"}`, points[index][axis], (value) => {
      const point = /** @type {Pair} */ (points[index].with(axis, value));
      set(points.with(index, point));
    });
  const rows = points.map((_, index) => {
    const attributes = {
      class: "bare",
      "aria-label": `Remove ${name} point ${index + 1}`,
      disabled: points.length <= 2,
    };
    return html(
      "div",
      { class: "row" },
      field(index, 0),
      html("small", {}, "counts as"),
      field(index, 1),
      button("×", () => set(points.toSpliced(index, 1)), attributes),
    );
  });
  const add = () => {
    const [x, y] = points[points.length - 1];
    set([...points, [x + (x - points[0][0] || 1), y]]);
  };
  const more = button("Add a point", add, {
    "aria-label": `Add a point to ${name}`,
  });
  return html("div", { class: "curve" }, picture(points), html("div", {}, rows), more);
}
