// One run: where it stands, and its course.

import { drawChart } from "../chart.js";
import { div, html, small } from "../dom.js";
import { counted } from "../format.js";
import { limitNotes } from "../limits.js";
import { isEstimated, scoreChart } from "../progress.js";
import { send, withSecret } from "./api.js";
import { sentence } from "./dialog.js";
import { blank, button, menu, panel } from "./form.js";
import { frontChart, frontPoints } from "./front.js";
import { openTree, part } from "./store.js";

const CHART_HEIGHT = 200;
const PHASES = { running: "Evolving", paused: "Paused", finishing: "Scoring the best trees" };
const NOTHING_BETTER = "The run found nothing better than its start tree, so that stays the winner.";

/**
 * The run that is shown, with the state of its thread if the studio has played it.
 * @param {ProjectView} view
 */
function shown({ run, evolution }) {
  return run && { ...run, live: evolution?.folder === run.folder ? evolution : null };
}

/**
 * @param {NonNullable<ReturnType<typeof shown>>} run
 * @param {string[]} runs
 * @param {boolean} isBusy
 */
function status({ folder, is_finished, generations, trials, live }, runs, isBusy) {
  const [last, phase] = [generations.at(-1), live?.phase ?? "over"];
  const title = phase !== "over" ? PHASES[phase] : live?.error ? "Failed" : is_finished ? "Done" : "Cut short";
  const address = withSecret(`/report?${new URLSearchParams({ run: folder })}`);
  return [
    html("h2", {}, title),
    runs.length > 1 ? menu("Run", runs, folder, (run) => send("show_run", { run })) : small(folder),
    last && small(`generation ${last.number} · ${counted(trials, "trial")}`),
    phase !== "over" && html("progress", { value: live?.progress, "aria-label": "Progress" }),
    phase === "over" && is_finished && html("a", { href: address, target: "_blank" }, "Open the report"),
    phase === "over" &&
      !is_finished &&
      button("Resume", () => send("resume", { run: folder }), { disabled: isBusy, "data-once": true }),
  ];
}

/**
 * @param {Generation[]} rows
 * @param {Estimate | null} level The score of the open tree.
 */
function course(rows, level) {
  if (rows.length === 0) return blank("The course of the search will be drawn here.");
  const chart = scoreChart(rows, [{ name: "your tree", kind: "reference", score: level }], { isCloseUp: true });
  const { element, mark, draw } = drawChart({ ...chart, height: CHART_HEIGHT }, (index) => mark(index));
  mark(rows.length - 1);
  // The chart is drawn before the next frame, so that it does not flicker.
  queueMicrotask(() => draw(element.clientWidth));
  return [
    element,
    small(isEstimated(rows) && "The line rests on few trials. ", "The scores below are from fresh trials."),
  ];
}

export function runPanel() {
  const heading = part(
    html("div", { class: "row status", role: "group", "aria-label": "The run" }),
    (view) => ({
      run: shown(view),
      runs: view.runs.toSorted(new Intl.Collator("en", { numeric: true }).compare),
      phase: view.evolution?.phase,
    }),
    ({ run, runs, phase }) => (run ? status(run, runs, (phase ?? "over") !== "over") : html("h2", {}, "No run yet")),
  );
  const body = part(
    div("course"),
    (view) => {
      const [run, { score, done, all } = { done: 0, all: 1 }] = [shown(view), openTree()?.standing];
      const warnings = run?.is_finished ? run.warnings : (run?.live?.warnings ?? []);
      return {
        rows: run?.generations ?? [],
        level: score && done === all ? { mean: score.mean, stderr: null } : null,
        error: run?.live?.error,
        notices: [...(run?.found_better === false ? [NOTHING_BETTER] : []), ...warnings],
        unkept: { conflicts: run?.conflicts ?? [], never_kept: run?.never_kept ?? [] },
        front: run?.objectives.length ? frontPoints(run.objectives) : null,
      };
    },
    ({ rows, level, error, notices, unkept, front }) => [
      error && html("p", { class: "problem error" }, sentence(error)),
      notices.map((notice) => html("p", { class: "problem", role: "status" }, sentence(notice))),
      limitNotes(unkept).map((note) => html("p", { class: "problem" }, note)),
      front ? frontChart(front) : course(rows, level),
    ],
  );
  return panel(heading, body);
}
