// Starts and steers evolution, and shows what it finds.

import { drawChart } from "../chart.js";
import { div, html, refill, small } from "../dom.js";
import { counted } from "../format.js";
import { drawFront } from "../front.js";
import { conflictNote } from "../limits.js";
import { progressCharts } from "../progress.js";
import { drawTree } from "../tree.js";
import { comparison, latest, send, withSecret } from "./api.js";
import { sentence } from "./dialog.js";
import { blank, button, panel } from "./form.js";
import { plan, planForm } from "./plan.js";
import { brokenLimits, ranked, ranking } from "./ranking.js";
import { follow, goTo, openTree, part, state, update } from "./store.js";
import { watch } from "./watch.js";

const CHART_HEIGHT = 200;
const PHASES = { running: "Evolving", paused: "Paused", finishing: "Scoring the best trees", over: "Done" };
const NOTHING_BETTER = "The run found nothing better than its start tree, so that stays the winner.";

/** @param {Evolution["phase"]} phase */
function controls(phase) {
  const steer = (/** @type {string} */ control) => () => send("steer", { control });
  const attributes = { class: "primary", "data-key": "go", disabled: phase === "finishing" };
  if (phase === "over") return button("Start evolution", () => send("evolve", { plan: plan() }), attributes);
  return [
    phase === "paused" ? button("Go on", steer("run"), attributes) : button("Pause", steer("pause"), attributes),
    button("Stop", steer("stop"), { disabled: phase === "finishing", title: "End it, and keep what it has found" }),
  ];
}

/** @param {Evolution} evolution */
function status({ phase, progress, generations, trials, folder, has_report, error }) {
  const last = generations.at(-1);
  return [
    html("h2", {}, error ? "Failed" : PHASES[phase]),
    small(folder, last && ` · generation ${last.number} · ${counted(trials, "trial")}`),
    phase !== "over" && html("progress", { value: progress, "aria-label": "Progress" }),
    has_report && html("a", { href: withSecret("/report"), target: "_blank" }, "Open the report"),
  ];
}

/**
 * Places the known trees that keep the limits. Those that no other beats are the front, and are numbered along it.
 * @param {Objective[]} objectives
 */
function frontPoints(objectives) {
  const scored = state.view.known.filter(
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
    const label = isOnFront ? (/: front (\d+)/.exec(name)?.[1] ?? "") : kind === "open" ? "your tree" : "";
    return { name, label, values, isOnFront };
  });
  return { objectives, points };
}

/** @param {ReturnType<typeof frontPoints>} front */
function frontChart({ objectives, points }) {
  if (points.length === 0)
    return blank("The front will be drawn here, once trees that keep the limits have been scored.");
  const onOpen = (/** @type {string} */ name) =>
    update({ picked: state.view.known.find((tree) => tree.name === name)?.id });
  const { element, draw } = drawFront(objectives, points, {
    height: CHART_HEIGHT + 50,
    chosen: picked()?.name,
    onOpen,
  });
  queueMicrotask(() => draw(element.clientWidth));
  return [element, small("No known tree beats a blue one. A point opens its tree and its replay.")];
}

function picked() {
  return state.view.known.find(({ id }) => id === state.picked);
}

/** The tree of the point that was clicked, with its replay. */
function pickedPanel() {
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

function curve() {
  return part(
    div("course"),
    ({ evolution }) => {
      const front = evolution?.phase === "over" && evolution.objectives.length > 0 && frontPoints(evolution.objectives);
      const { score, done, all } = openTree()?.standing ?? {};
      const level = score && done === all ? { mean: score.mean, stderr: null } : null;
      const rows = evolution?.generations.filter((row) => row.role === 0) ?? [];
      const notices = [...(evolution?.found_better === false ? [NOTHING_BETTER] : []), ...(evolution?.warnings ?? [])];
      return { rows, error: evolution?.error, level, notices, front, conflicts: evolution?.conflicts ?? [] };
    },
    ({ rows, error, level, notices, front, conflicts }) => {
      if (error) return html("p", { class: "problem error" }, sentence(error));
      if (front) return frontChart(front);
      if (rows.length === 0) return blank("The scores of each generation will be drawn here.");
      const [chart] = progressCharts(rows, [{ name: "your tree", kind: "start", score: level }]);
      const { element, mark, draw } = drawChart({ ...chart, height: CHART_HEIGHT }, (index) => mark(index));
      mark(rows.length - 1);
      // The chart is drawn before the next frame, so that it does not flicker.
      queueMicrotask(() => draw(element.clientWidth));
      return [
        notices.map((notice) => html("p", { class: "problem", role: "status" }, sentence(notice))),
        conflicts.map((names) => html("p", { class: "problem" }, conflictNote(names))),
        element,
        small("A generation's best score rests on few trials. The scores below are from fresh trials."),
      ];
    },
  );
}

/** The best suggestion so far, with what it changes in the open tree. */
function bestSuggestion() {
  const element = div("body");
  const load = latest(async (/** @type {string[] | undefined} */ [id, name] = []) => {
    const other = id ? (await comparison(id).catch(() => null))?.other : null;
    refill(element, other ? [html("h3", {}, name), drawTree(other, undefined, true).element] : blank("None yet."));
  });
  follow(
    element,
    ({ known, editor }) => {
      const scored = ranked(known).filter(({ kind, standing }) => kind === "suggestion" && standing.score);
      // With slow trials it takes long until one has its final score.
      const best = scored.find(({ standing }) => standing.done === standing.all) ?? scored.at(0);
      return { best: best && [best.id, best.name], text: editor?.text };
    },
    ({ best }) => load(best),
  );
  return element;
}

export function evolveView() {
  const buttons = part(div("row stretch"), (view) => view.evolution?.phase ?? "over", controls);
  const heading = part(
    html("div", { class: "row status", role: "group", "aria-label": "The run" }),
    (view) => view.evolution,
    (run) => (run ? status(run) : html("h2", {}, "No run yet")),
  );
  const clear = part(
    div("row spread"),
    ({ known }) => known.some((tree) => tree.kind === "suggestion" && !tree.is_favourite),
    (hasAny) => [
      html("h2", {}, "Known trees"),
      button("Clear suggestions", () => send("clear"), { disabled: !hasAny, title: "Favourites stay" }),
    ],
  );
  const [side, sides] = [div("sheet"), [panel("The best suggestion", bestSuggestion()), pickedPanel()]];
  follow(
    side,
    () => Number(Boolean(picked())),
    (index) => (refill(side, sides[index]), queueMicrotask(update)),
  );
  return div(
    "view evolve",
    panel(buttons, planForm()),
    div("stack", panel(heading, curve()), panel(clear, ranking())),
    side,
  );
}
