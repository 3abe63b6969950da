// A person plays against a tree.

import { div, html, refill } from "../dom.js";
import { number } from "../format.js";
import { noteList } from "../pane.js";
import { button, labelled, menu, panel } from "./form.js";
import { LiveGame } from "./live.js";
import { follow, part, state, update } from "./store.js";

/** Each tab has a game of its own. */
const tab = crypto.randomUUID();

function opponent() {
  const { known } = state.view;
  return known.find(({ id }) => id === state.opponent) ?? known.at(0);
}

/**
 * Returns the name of the agent that is nearest to the player. Its tree is shown beside the field.
 * @param {import("../film.js").Actor[]} actors
 * @param {string} focus
 */
function nearestAgent(actors, focus) {
  const [x, y] = actors.find(({ data }) => data.name === focus)?.position(0) ?? [0, 0];
  const distance = (/** @type {import("../film.js").Actor} */ actor) =>
    Math.hypot(actor.position(0)[0] - x, actor.position(0)[1] - y);
  const agents = actors.filter((actor) => actor.drawing && actor.isShown(0));
  return agents.sort((a, b) => distance(a) - distance(b)).at(0)?.data.name;
}

export function playView() {
  const [verdict, notes] = [html("strong", { role: "status" }), html("p", { class: "legend", "aria-label": "You" })];
  const live = new LiveGame({ do: "play", tab }, ({ focus, ending, seconds }) => {
    const actors = live.pane?.actors ?? [];
    live.view.selected = nearestAgent(actors, focus) ?? focus;
    verdict.className = ending === "won" ? "better" : "worse";
    verdict.textContent = ending && `You ${ending} after ${number(seconds, 1)} s.`;
    const player = actors.find(({ data }) => data.name === focus);
    refill(notes, noteList(player, 0));
  });
  let game = 0;
  const host = () => {
    live.run(false);
    return live.send({ do: "host", tab, id: opponent()?.id ?? "", game });
  };
  const choose = (/** @type {string} */ opponent) => {
    live.focus();
    update({ opponent });
  };
  const choice = part(
    html("div"),
    ({ known }) => ({ all: known.map(({ id, name }) => [id, name]), id: opponent()?.id ?? "" }),
    ({ all, id }) => labelled("Against", menu("Against", all, id, choose)),
  );
  const again = button("New game", () => (game++, host().then(() => live.run(true))));
  const help = part(
    html("p", { class: "remark" }),
    (view) => view.settings?.controls,
    (text) => [text, " Space runs and pauses. Beside the field is the tree of the nearest agent."],
  );
  live.button.classList.add("primary");
  const body = div("body game", help, div("row spread", live.keys, notes), live.field);
  const element = div("view", panel(div("row wide", choice, again, live.controls, verdict), body));
  follow(element, (view) => [opponent()?.id, opponent()?.digest, view.world_key], host);
  return element;
}
