// The Pareto front of the known trees, and the tree of the point that was clicked.

import { div, html, small } from "../dom.js";
import { drawFront } from "../front.js";
import { blank, button, panel } from "./form.js";
import { brokenLimits, ranked } from "./ranking.js";
import { goTo, part, state, update } from "./store.js";
import { watch } from "./watch.js";

const CHART_HEIGHT = 250;

/**
 * Places the known trees that keep the limits. Those that no other beats are the front, and are numbered along it.
 * @param {Objective[]} objectives
 */
export function frontPoints(objectives) {
  const scored = ranked(state.view.known).filter(
    (tree) => tree.standing.done === tree.standing.all && brokenLimits(tree) === 0,
  );
  const values = (/** @type {Known} */ { standing }) =>
    objectives.map(([name]) => standing.score?.measures[name] ?? NaN);
  const all = scored
    .map((tree) => ({ ...tree, values: values(tree) }))
    .filter(({ values }) => values.every(Number.isFinite));
  const leads = (/** @type {number[]} */ one, /** @type {number[]} */ other) =>
    objectives.some(([, want], axis) => (want === "more" ? one[axis] > other[axis] : one[axis] < other[axis]));
  const points = all.map(({ name, kind, values }) => {
    const isOnFront = !all.some((other) => leads(other.values, values) && !leads(values, other.values));
    const number = name.startsWith(`${state.view.run?.folder}: `) ? /: front (\d+)/.exec(name)?.[1] : undefined;
    const label = number ?? (kind === "open" ? "your tree" : isOnFront ? name : "");
    return { name, label, values, isOnFront };
  });
  return { objectives, points };
}

/** @param {ReturnType<typeof frontPoints>} front */
export function frontChart({ objectives, points }) {
  if (points.length === 0)
    return blank("The front will be drawn here, once trees that keep the limits have been scored.");
  const onOpen = (/** @type {string} */ name) =>
    update({ picked: state.view.known.find((tree) => tree.name === name)?.id });
  const { element, draw } = drawFront(objectives, points, {
    height: CHART_HEIGHT,
    chosen: picked()?.name,
    onOpen,
  });
  queueMicrotask(() => draw(element.clientWidth));
  return [element, small("No known tree beats a blue one. A point opens its tree and its replay.")];
}

export function picked() {
  return state.view.known.find(({ id }) => id === state.picked);
}

/** The tree of the point that was clicked, with its replay. */
export function pickedPanel() {
  const heading = part(
    div("row spread"),
    () => picked()?.name,
    (name) => [
      html("h2", {}, name),
      div(
        "row",
        button("Compare", () => goTo("compare", { compared: state.picked })),
        button("×", () => update({ picked: "" }), { class: "bare", "aria-label": "Close" }),
      ),
    ],
  );
  return panel(
    heading,
    watch(() => [picked()]),
  );
}
