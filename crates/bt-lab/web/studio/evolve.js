// Starts and steers evolution, and shows what it finds.

import { drawChart } from "../chart.js";
import { div, html, refill, small } from "../dom.js";
import { counted } from "../format.js";
import { progressCharts } from "../progress.js";
import { drawTree } from "../tree.js";
import { comparison, latest, send, withSecret } from "./api.js";
import { sentence } from "./dialog.js";
import { blank, button, panel } from "./form.js";
import { plan, planForm } from "./plan.js";
import { ranked, ranking } from "./ranking.js";
import { follow, openTree, part } from "./store.js";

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

function curve() {
  return part(
    div("course"),
    ({ evolution }) => {
      const { score, done, all } = openTree()?.standing ?? {};
      const level = score && done === all ? { mean: score.mean, stderr: null } : null;
      const rows = evolution?.generations.filter((row) => row.role === 0) ?? [];
      const notices = [...(evolution?.found_better === false ? [NOTHING_BETTER] : []), ...(evolution?.warnings ?? [])];
      return { rows, error: evolution?.error, level, notices };
    },
    ({ rows, error, level, notices }) => {
      if (error) return html("p", { class: "problem error" }, sentence(error));
      if (rows.length === 0) return blank("The scores of each generation will be drawn here.");
      const [chart] = progressCharts(rows, [{ name: "your tree", kind: "start", score: level }]);
      const { element, mark, draw } = drawChart({ ...chart, height: CHART_HEIGHT }, (index) => mark(index));
      mark(rows.length - 1);
      // The chart is drawn before the next frame, so that it does not flicker.
      queueMicrotask(() => draw(element.clientWidth));
      return [
        notices.map((notice) => html("p", { class: "problem", role: "status" }, sentence(notice))),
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
  return div(
    "view evolve",
    panel(buttons, planForm()),
    div("stack", panel(heading, curve()), panel(clear, ranking())),
    panel("The best suggestion", bestSuggestion()),
  );
}
