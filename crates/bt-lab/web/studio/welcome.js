// What an empty folder shows.

import { code, div, html } from "../dom.js";
import { send } from "./api.js";
import { button } from "./form.js";
import { part } from "./store.js";

const STEPS = [
  ["Edit", "Build a behavior tree by dragging nodes. Its score and its replay follow each change."],
  ["Fitness", "Say what good behavior is, as points for what the game measures."],
  ["Evolve", "Let evolution suggest better trees. That takes seconds."],
  ["Compare", "Take a whole suggestion or one branch of it, and save."],
];

/** @param {{folder: string, hasStarter: boolean}} project */
function welcome({ folder, hasStarter }) {
  const state = hasStarter
    ? " has no project yet. The starter has an experiment and trees to begin with. It replaces no file."
    : " has no tree yet.";
  const steps = STEPS.map(([name, text]) => html("li", {}, html("strong", {}, name), text));
  return [
    html("h2", {}, hasStarter ? "Evolve a behavior tree" : "Edit behavior trees"),
    html("p", {}, "The folder ", code(folder), state),
    button(hasStarter ? "Create the starter project" : "Create a tree", () => send("start"), { class: "primary" }),
    hasStarter && html("ol", {}, steps),
  ];
}

export function welcomeView() {
  return part(
    div("welcome"),
    ({ folder, has_game, is_external }) => ({ folder, hasStarter: has_game && !is_external }),
    welcome,
  );
}
