// Starts and steers evolution, and shows what it finds.

import { div, html, refill } from "../dom.js";
import { brokenMark } from "../limits.js";
import { drawTree } from "../tree.js";
import { comparison, latest, send } from "./api.js";
import { notice } from "./dialog.js";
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
  const start = () => {
    refill(notice);
    send("evolve", { plan: plan() });
  };
  if (phase === "over") return button("Start evolution", start, attributes);
  return [
    phase === "paused" ? button("Go on", steer("run"), attributes) : button("Pause", steer("pause"), attributes),
    button("Stop", steer("stop"), { disabled: phase === "finishing", title: "End it, and keep what it has found" }),
  ];
}

/** The best suggestion so far, with what it changes in the open tree. */
function bestSuggestion() {
  const element = div("body");
  const load = latest(async (/** @type {{id: string, name: string, limits: LimitCheck[]} | undefined} */ best) => {
    const other = best && (await comparison(best.id).catch(() => null))?.other;
    refill(
      element,
      other
        ? [html("h3", {}, best.name), brokenMark(best.limits), drawTree(other, undefined, true).element]
        : blank("None yet."),
    );
  });
  follow(
    element,
    ({ known, editor }) => {
      const scored = ranked(known).filter(({ kind, standing }) => kind === "suggestion" && standing.score);
      // With slow trials it takes long until one has its final score.
      const best = scored.find(({ standing }) => standing.done === standing.all) ?? scored.at(0);
      return {
        best: best && { id: best.id, name: best.name, limits: best.standing.score?.limits ?? [] },
        text: editor?.text,
      };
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
