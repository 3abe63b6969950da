// Puts the studio together.

import { html, refill } from "../dom.js";
import { poll, send } from "./api.js";
import { chooseView } from "./choose.js";
import { compareView } from "./compare.js";
import { notice, notify, sentence } from "./dialog.js";
import { editView } from "./edit.js";
import { evolveView } from "./evolve.js";
import { fitnessView } from "./fitness.js";
import { button } from "./form.js";
import { header } from "./header.js";
import { playView } from "./play.js";
import { follow, goTo, part, state } from "./store.js";
import { teachView } from "./teach.js";
import { welcomeView } from "./welcome.js";
import { worldView } from "./world.js";

/** @typedef {{name: string, hint: string, make: () => HTMLElement, isAvailable: (view: ProjectView) => unknown}} Tab */

/** @type {Record<string, Tab>} */
const TABS = {
  edit: {
    name: "Edit",
    hint: "Drag nodes from the left into the tree, and click one to set its properties.",
    make: editView,
    isAvailable: (view) => view.editor,
  },
  fitness: {
    name: "Fitness",
    hint: "Say what good behavior is. The trees on the right are ranked again at once.",
    make: fitnessView,
    isAvailable: (view) => view.settings,
  },
  choose: {
    name: "Choose",
    hint: "Say which of two behaviors is better, and a fitness function is learned from that.",
    make: chooseView,
    isAvailable: (view) => view.choosing,
  },
  world: {
    name: "World",
    hint: "Choose where the trees are tried, and which nodes evolution may add.",
    make: worldView,
    isAvailable: (view) => view.experiment,
  },
  evolve: {
    name: "Evolve",
    hint: "Start from your tree, and compare the suggestions with it as they arrive. Locked nodes stay as they are.",
    make: evolveView,
    isAvailable: (view) => view.settings,
  },
  compare: {
    name: "Compare",
    hint: "Take a whole suggestion into your tree, or point at one of its branches and take only that.",
    make: compareView,
    isAvailable: (view) => view.settings,
  },
  play: {
    name: "Play",
    hint: "Judge a tree by playing against it.",
    make: playView,
    isAvailable: (view) => view.settings?.controls,
  },
  teach: {
    name: "Teach",
    hint: "Give orders as the situation changes. Then test what was learned, correct it, and turn it into a tree.",
    make: teachView,
    isAvailable: (view) => view.settings?.can_teach,
  },
};

const SILENT =
  "The studio does not answer. Start it again, and go on at the new address that it prints and opens.\n" +
  "It has kept the edits that you made while it ran.";
const STALE =
  "This tab belongs to an earlier start of the studio, and can no longer read or change anything.\n" +
  "Open the address that the studio printed when you last started it for this project, and close this tab.\n" +
  "It has kept the edits that you made while it ran. Copy any text that you have typed here since.";

function isEmpty() {
  const { editor, experiment, has_game } = state.view;
  return !editor || (has_game && !experiment);
}

/** Returns the ids of the views that this project has, and the id of the current one. */
function places() {
  const ids = isEmpty() ? [] : Object.keys(TABS).filter((id) => TABS[id].isAvailable(state.view));
  const isHidden = state.tab in TABS && ids.includes("world");
  return { ids, current: ids.includes(state.tab) ? state.tab : isHidden ? "world" : ids.at(0) };
}

/** @param {ProjectView} view */
function banner({ warning, experiment }) {
  if (state.isStale) return STALE;
  if (!state.isConnected) return SILENT;
  // The World view shows the error under the text, where it does not shift the layout during typing.
  return experiment?.error && places().current !== "world"
    ? `The experiment cannot be used. Fix it under World.\n${sentence(experiment.error)}`
    : warning;
}

const body = html("main");
/** @type {Map<string | undefined, HTMLElement>} */
const made = new Map();
follow(
  body,
  (view) => ({ id: places().current, folder: view.folder }),
  ({ id, folder }) => {
    if (!made.has(id)) made.set(id, id ? TABS[id].make() : welcomeView());
    refill(body, made.get(id));
    document.title = `${folder} · btlab studio`;
  },
);
document.body.append(
  header(() => places().ids.map((id) => ({ id, name: TABS[id].name, isCurrent: id === places().current }))),
  part(html("div", { class: "trouble", role: "alert" }), banner, (text) => text),
  part(
    html("p", { class: "hint" }),
    (view) => ({ id: places().current, hasGame: view.has_game, hasCommand: view.has_command }),
    ({ id, hasGame, hasCommand }) => [
      id && [TABS[id].hint, id === "edit" && hasGame && " Then let Evolve improve on it."],
      hasCommand && button("Restart the game", () => send("restart_game"), { title: "For when its code has changed" }),
    ],
  ),
  body,
  notice,
);
addEventListener("hashchange", () => goTo(location.hash.slice(1)));
addEventListener("focus", () => state.isConnected && send("refresh"));
if (!(await send("refresh"))) poll();
else if (state.view.unsaved.length > 0)
  notify(`There are unsaved edits of ${state.view.unsaved.map(([file]) => file).join(", ")}.`);
