// A person plays against a tree.

import { html, refill } from "../dom.js";
import { number } from "../format.js";
import { button, labelled, menu, panel } from "./form.js";
import { LiveGame } from "./live.js";
import { follow, part, state, update } from "./store.js";

function opponent() {
  const { known } = state.view;
  return known.find(({ id }) => id === state.opponent) ?? known.at(0);
}

/**
 * The name of the agent that is nearest to the person, whose tree is the one on show.
 * @param {import("../film.js").Actor[]} actors
 * @param {string} focus
 */
function nearestAgent(actors, focus) {
  const [x, y] = actors.find(({ story }) => story.name === focus)?.position(0) ?? [0, 0];
  const distance = (/** @type {import("../film.js").Actor} */ own) =>
    Math.hypot(own.position(0)[0] - x, own.position(0)[1] - y);
  return actors
    .filter((own) => own.drawing && own.isShown(0))
    .sort((one, other) => distance(one) - distance(other))
    .at(0)?.story.name;
}

export function playView() {
  const [verdict, own] = [html("strong", { role: "status" }), html("p", { class: "legend", "aria-label": "You" })];
  const live = new LiveGame("play", ({ focus, ending, seconds }) => {
    const actors = live.pane?.actors ?? [];
    live.view.selected = nearestAgent(actors, focus) ?? focus;
    verdict.className = ending === "won" ? "better" : "worse";
    verdict.textContent = ending && `You ${ending} after ${number(seconds, 1)} s.`;
    const notes = actors.find(({ story }) => story.name === focus)?.notes(0) ?? [];
    refill(
      own,
      notes.map(({ name, text }) => html("span", {}, `${name}: `, html("b", {}, text))),
    );
  });
  let game = 0;
  const host = () => {
    live.run(false);
    return live.send({ do: "host", id: opponent()?.id ?? "", game });
  };
  const choice = part(
    html("div"),
    ({ known }) => ({
      all: known.map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
      id: opponent()?.id ?? "",
    }),
    ({ all, id }) =>
      labelled(
        "Against",
        menu("Against", all, id, (opponent) => (live.field.focus({ preventScroll: true }), update({ opponent }))),
      ),
  );
  const again = button("New game", () => (game++, host().then(() => live.run(true))));
  const help = part(
    html("p", { class: "remark" }),
    (view) => view.settings?.controls,
    (text) => [text, " Space runs and pauses. Beside the field is the tree of the nearest agent."],
  );
  live.button.classList.add("primary");
  const element = html(
    "div",
    { class: "view" },
    panel(
      html("div", { class: "row wide" }, choice, again, live.controls, verdict),
      html("div", { class: "body game" }, help, html("div", { class: "row spread" }, live.keys, own), live.field),
    ),
  );
  follow(element, ({ settings }) => [opponent()?.id, opponent()?.digest, settings?.world_key], host);
  return element;
}
