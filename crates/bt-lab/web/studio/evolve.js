// Starts and steers evolution, and shows what it finds.

import { div, html, refill } from "../dom.js";
import { drawTree } from "../tree.js";
import { comparison, latest, send } from "./api.js";
import { blank, button, panel } from "./form.js";
import { picked, pickedPanel } from "./front.js";
import { plan, planForm } from "./plan.js";
import { ranked, ranking } from "./ranking.js";
import { runPanel } from "./run.js";
import { follow, part, update } from "./store.js";

/** @param {Evolution["phase"]} phase */
function controls(phase) {
  const steer = (/** @type {string} */ control) => () => send("steer", { control });
  const attributes = { class: "primary", "data-once": true, "data-key": "go", disabled: phase === "finishing" };
  if (phase === "over") return button("Start evolution", () => send("evolve", { plan: plan() }), attributes);
  return [
    phase === "paused" ? button("Go on", steer("run"), attributes) : button("Pause", steer("pause"), attributes),
    button("Stop", steer("stop"), { disabled: phase === "finishing", title: "End it, and keep what it has found" }),
  ];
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

function rankingHeading() {
  return part(
    div("row spread"),
    ({ known, has_hidden }) => ({
      has_hidden,
      hasAny: known.some((tree) => tree.kind === "suggestion" && !tree.is_favourite),
    }),
    ({ has_hidden, hasAny }) => [
      html("h2", {}, "Known trees"),
      div(
        "row",
        has_hidden && button("Show hidden", () => send("hide", { is_hidden: false })),
        button("Hide suggestions", () => send("hide", { is_hidden: true }), {
          disabled: !hasAny,
          title: "Favourites and taught trees stay",
        }),
      ),
    ],
  );
}

export function evolveView() {
  const buttons = part(div("row stretch"), (view) => view.evolution?.phase ?? "over", controls);
  const [side, sides] = [div("sheet"), [panel("The best suggestion", bestSuggestion()), pickedPanel()]];
  follow(
    side,
    () => Number(Boolean(picked())),
    (index) => {
      refill(side, sides[index]);
      queueMicrotask(update);
    },
  );
  return div(
    "view evolve",
    panel(buttons, planForm()),
    div("stack", runPanel(), panel(rankingHeading(), ranking())),
    side,
  );
}
