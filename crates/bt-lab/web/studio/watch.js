// The replays of known trees, which follow every change to them.

import { div, html, refill } from "../dom.js";
import { Viewer } from "../viewer.js";
import { latest, request } from "./api.js";
import { sentence } from "./dialog.js";
import { blank, button } from "./form.js";
import { follow, update } from "./store.js";

/**
 * @param {() => (Known | undefined)[]} select
 * @param {import("../pane.js").View["onDraw"]} [onDraw]
 */
export function watch(select, onDraw) {
  const [viewer, element, note] = [new Viewer(), div("body watch"), html("div")];
  const parts = html("div", { hidden: true }, viewer.transport, viewer.controls, viewer.keys, viewer.stage);
  const place = html("small");
  let trial = 0;
  viewer.view.onDraw = onDraw;
  const next = button("Next trial", () => (trial++, update()));
  viewer.controls.append(next, place);
  element.append(note, parts);

  const load = latest(async (/** @type {(string | undefined)[]} */ ids) => {
    parts.classList.toggle("stale", ids.includes(undefined));
    if (ids.includes(undefined)) return refill(note, blank("A tree with errors cannot run."));
    try {
      const route = (id = "") => `replay?${new URLSearchParams({ id, trial: String(trial) })}`;
      /** @type {Recording[]} */
      const recordings = await Promise.all(ids.map((id) => request(route(id))));
      if (!recordings.every(Boolean)) throw new Error("this game records no replays.");
      const isFirst = viewer.panes.length === 0;
      [parts.hidden, place.textContent] = [false, recordings[0].case];
      refill(note);
      viewer.load(recordings);
      if (viewer.view.seconds >= viewer.end) viewer.view.seconds = 0;
      viewer.show(recordings);
      if (isFirst && !matchMedia("(prefers-reduced-motion)").matches) viewer.toggle();
    } catch (error) {
      parts.hidden = true;
      refill(note, blank(sentence(/** @type {Error} */ (error).message)));
    }
  });
  follow(
    element,
    (view) => ({
      trees: select().map((tree) => tree && [tree.id, tree.digest]),
      world: view.world_key,
      trial,
    }),
    ({ trees }) => load(trees.map((tree) => tree?.[0])),
  );
  return element;
}
