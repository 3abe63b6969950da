// Replays that follow every change to their trees.

import { div, html, refill } from "../dom.js";
import { Viewer } from "../viewer.js";
import { latest, request } from "./api.js";
import { sentence } from "./dialog.js";
import { blank, button } from "./form.js";
import { follow, update } from "./store.js";

/**
 * Shows some recordings of one trial, and loads them again whenever the result of `select` changes.
 * @template T
 * @param {() => T} select
 * @param {(chosen: T, trial: number) => Promise<(Recording | null)[]>} record
 * @param {import("../pane.js").View["onDraw"]} [onDraw]
 */
export function replays(select, record, onDraw) {
  const [viewer, element, note] = [new Viewer(), div("body watch"), html("div")];
  const parts = html("div", { hidden: true }, viewer.transport, viewer.controls, viewer.keys, viewer.stage);
  const place = html("small");
  let trial = 0;
  viewer.view.onDraw = onDraw;
  const next = button("Next trial", () => (trial++, update()));
  viewer.controls.append(next, place);
  element.append(note, parts);

  const load = latest(async (/** @type {T} */ chosen) => {
    try {
      const recordings = (await record(chosen, trial)).map((recording) => {
        if (!recording) throw new Error("this game records no replays.");
        return recording;
      });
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
    (view) => ({ chosen: select(), world: view.world_key, trial }),
    ({ chosen }) => load(chosen),
  );
  const rewind = () => {
    [trial, viewer.view.seconds] = [0, 0];
    if (!viewer.request && viewer.panes.length > 0 && !matchMedia("(prefers-reduced-motion)").matches) viewer.toggle();
  };
  return { element, rewind };
}

/**
 * Shows the replays of some known trees.
 * @param {() => (Known | undefined)[]} select
 * @param {import("../pane.js").View["onDraw"]} [onDraw]
 */
export function watch(select, onDraw) {
  const record = (/** @type {(string[] | undefined)[]} */ trees, /** @type {number} */ trial) =>
    Promise.all(
      trees.map(async (tree) => {
        if (!tree) throw new Error("a tree with errors cannot run.");
        return request(`replay?${new URLSearchParams({ id: tree[0], trial: String(trial) })}`);
      }),
    );
  return replays(() => select().map((tree) => tree && [tree.id, tree.digest]), record, onDraw).element;
}
