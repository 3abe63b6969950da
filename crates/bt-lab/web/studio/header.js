// The bar at the top: the file, the views, the score, and saving.

import { html } from "../dom.js";
import { send } from "./api.js";
import { newFile, openFile, save } from "./files.js";
import { button, menu } from "./form.js";
import { standing } from "./ranking.js";
import { goTo, ownTree, part, state } from "./store.js";

/** @param {() => {id: string, name: string, isCurrent: boolean}[]} tabs */
export function header(tabs) {
  const file = part(
    html("div", { class: "row" }),
    ({ files, unsaved, editor }) => ({ files, unsaved, open: editor?.file }),
    ({ files, unsaved, open }) =>
      open !== undefined && [
        menu(
          "Open tree",
          files.map((name) => [name, unsaved.includes(name) ? `${name} •` : name]),
          open,
          openFile,
        ),
        button("New", newFile),
      ],
  );
  const links = part(html("nav", { "aria-label": "Views" }), tabs, (all) =>
    all.map(({ id, name, isCurrent }) => button(name, () => goTo(id), { "aria-current": isCurrent && "page" })),
  );
  const score = part(
    html("div", { class: "score", role: "group", "aria-label": "Score of the open tree" }),
    (view) => view.settings && view.editor && { own: ownTree()?.standing },
    (shown) => shown && [html("span", {}, "Score"), shown.own ? standing(shown.own) : html("em", {}, "has errors")],
  );
  const history = part(
    html("div", { class: "row" }),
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
    // A field has a history of its own.
    const isInField = event.target instanceof HTMLInputElement && event.target.value !== event.target.defaultValue;
    // So has a lesson.
    const lessonUndo = document.querySelector("[data-undo]");
    if (key === "s") save();
    else if (key === "z" && !isInField && lessonUndo instanceof HTMLElement) lessonUndo.click();
    else if (["z", "y"].includes(key) && !isInField) send(key === "y" || event.shiftKey ? "redo" : "undo");
    else return;
    event.preventDefault();
  });
  return html("header", { class: "bar" }, html("h1", {}, "btlab"), file, links, score, history);
}
