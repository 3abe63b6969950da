// The bar at the top: the file, the views, the score, and saving.

import { div, html, small } from "../dom.js";
import { send } from "./api.js";
import { newFile, openFile, save, showUnsaved } from "./files.js";
import { button, menu } from "./form.js";
import { standing } from "./ranking.js";
import { goTo, openTree, part, state } from "./store.js";

/**
 * Undoes or redoes a step, and goes to the view that it was made in.
 * @param {"undo" | "redo"} action
 */
async function retrace(action) {
  const place = (await send(action))?.place;
  if (place) goTo(place);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog") || !state.view.files) return;
  const key = event.key.toLowerCase();
  // A field has its own undo history, and so has a lesson.
  const isInField = event.target instanceof HTMLInputElement && event.target.value !== event.target.defaultValue;
  const [lessonUndo, isRedo] = [document.querySelector("[data-undo]"), key === "y" || event.shiftKey];
  if (key === "s") save();
  else if (!["z", "y"].includes(key) || isInField) return;
  else if (!(lessonUndo instanceof HTMLElement)) retrace(isRedo ? "redo" : "undo");
  else if (!isRedo) lessonUndo.click();
  event.preventDefault();
}

function scores() {
  return part(
    html("div", { class: "score", role: "group", "aria-label": "Score of the open tree" }),
    ({ settings, editor, known }) =>
      settings &&
      editor && { own: openTree()?.standing, without: known.find((tree) => tree.kind === "without")?.standing },
    (shown) =>
      shown && [
        html("span", {}, "Score"),
        shown.own ? standing(shown.own) : html("em", {}, "has errors"),
        shown.without && [small("without what is off"), standing(shown.without)],
      ],
  );
}

/** @param {() => {id: string, name: string, isCurrent: boolean}[]} tabs */
export function header(tabs) {
  const file = part(
    div("row"),
    ({ files, unsaved, editor }) => ({ files, unsaved, open: editor?.file }),
    ({ files, unsaved, open }) => {
      const marks = (/** @type {ProjectView["files"][0]} */ { name, error }) =>
        (unsaved.some(([file]) => file === name) ? " •" : "") + (error ? " (has an error)" : "");
      const options = files.map((file) => [file.name, file.name + marks(file)]);
      return open !== undefined && [menu("Open tree", options, open, openFile), button("New", newFile)];
    },
  );
  const links = part(html("nav", { "aria-label": "Views" }), tabs, (all) =>
    all.map(({ id, name, isCurrent }) => button(name, () => goTo(id), { "aria-current": isCurrent && "page" })),
  );
  const history = part(
    div("row"),
    ({ can_undo, can_redo, unsaved }) => ({ can_undo, can_redo, count: unsaved.length }),
    ({ can_undo, can_redo, count }) => [
      button("Undo", () => retrace("undo"), { disabled: !can_undo, title: "Ctrl+Z" }),
      button("Redo", () => retrace("redo"), { disabled: !can_redo, title: "Ctrl+Shift+Z" }),
      button(`${count} unsaved`, showUnsaved, {
        disabled: count === 0,
        "data-key": "unsaved",
        title: "List them, and revert any",
      }),
      button("Save", save, { class: count > 0 && "primary", title: "Ctrl+S", "data-once": true }),
    ],
  );
  addEventListener("keydown", onKey);
  return html("header", { class: "bar" }, html("h1", {}, "btlab"), file, links, scores(), history);
}
