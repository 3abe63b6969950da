// The bar at the top: the file, the views, the score, and saving.

import { div, html } from "../dom.js";
import { send } from "./api.js";
import { newFile, openFile, save } from "./files.js";
import { button, menu } from "./form.js";
import { standing } from "./ranking.js";
import { goTo, openTree, part, state } from "./store.js";

/** @param {() => {id: string, name: string, isCurrent: boolean}[]} tabs */
export function header(tabs) {
  const file = part(
    div("row"),
    ({ files, unsaved, editor }) => ({ files, unsaved, open: editor?.file }),
    ({ files, unsaved, open }) => {
      const options = files.map((name) => [name, unsaved.includes(name) ? `${name} •` : name]);
      return open !== undefined && [menu("Open tree", options, open, openFile), button("New", newFile)];
    },
  );
  const links = part(html("nav", { "aria-label": "Views" }), tabs, (all) =>
    all.map(({ id, name, isCurrent }) => button(name, () => goTo(id), { "aria-current": isCurrent && "page" })),
  );
  const score = part(
    html("div", { class: "score", role: "group", "aria-label": "Score of the open tree" }),
    (view) => view.settings && view.editor && { standing: openTree()?.standing },
    (shown) =>
      shown && [html("span", {}, "Score"), shown.standing ? standing(shown.standing) : html("em", {}, "has errors")],
  );
  const history = part(
    div("row"),
    ({ can_undo, can_redo, unsaved }) => ({ can_undo, can_redo, unsaved }),
    ({ can_undo, can_redo, unsaved }) => [
      button("Undo", () => send("undo"), { disabled: !can_undo, title: "Ctrl+Z" }),
      button("Redo", () => send("redo"), { disabled: !can_redo, title: "Ctrl+Shift+Z" }),
      button("Save", save, { class: unsaved.length > 0 && "primary", title: `Ctrl+S ${unsaved.join(", ")}` }),
    ],
  );
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog") || !state.view.files) return;
    const key = event.key.toLowerCase();
    // A field has its own undo history.
    const isInField = event.target instanceof HTMLInputElement && event.target.value !== event.target.defaultValue;
    // A lesson has its own undo too.
    const lessonUndo = document.querySelector("[data-undo]");
    if (key === "s") save();
    else if (key === "z" && !isInField && lessonUndo instanceof HTMLElement) lessonUndo.click();
    else if (["z", "y"].includes(key) && !isInField) send(key === "y" || event.shiftKey ? "redo" : "undo");
    else return;
    event.preventDefault();
  });
  return html("header", { class: "bar" }, html("h1", {}, "btlab"), file, links, score, history);
}
