// What an empty folder shows.

import { html } from "../dom.js";
import { send } from "./api.js";
import { button } from "./form.js";
import { part } from "./store.js";

const STEPS = [
  ["Edit", "Build a behavior tree by dragging nodes. Its score and its replay follow each change."],
  ["Fitness", "Say what good behavior is, as points for what the game measures."],
  ["Evolve", "Let evolution suggest better trees. That takes seconds."],
  ["Compare", "Take a whole suggestion or one branch of it, and save."],
];

export function welcomeView() {
  return part(
    html("div", { class: "welcome" }),
    ({ folder, has_game }) => ({ folder, has_game }),
    ({ folder, has_game }) => [
      html("h2", {}, has_game ? "Evolve a behavior tree" : "Edit behavior trees"),
      html(
        "p",
        {},
        "The folder ",
        html("code", {}, folder),
        has_game
          ? " has no project yet. The starter has an experiment and trees to begin with. It replaces no file."
          : " has no tree yet.",
      ),
      button(has_game ? "Create the starter project" : "Create a tree", () => send("start"), { class: "primary" }),
      has_game &&
        html(
          "ol",
          {},
          STEPS.map(([name, text]) => html("li", {}, html("strong", {}, name), text)),
        ),
    ],
  );
}
