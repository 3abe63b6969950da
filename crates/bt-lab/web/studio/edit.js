// The view in which a tree is built.

import { colorKey, html } from "../dom.js";
import { panel, switcher } from "./form.js";
import { inspector } from "./inspector.js";
import { outline } from "./outline.js";
import { palette } from "./palette.js";
import { ownTree, state } from "./store.js";
import { textView } from "./text.js";
import { watch } from "./watch.js";

export function editView() {
  const text = textView(
    "The tree as text",
    ({ editor }) =>
      editor && {
        file: editor.file,
        text: editor.text,
        problems: editor.problems,
        line: editor.nodes[state.selected]?.line,
      },
  );
  const tree = outline();
  const replay = watch(
    () => [ownTree()],
    (actor, states) => {
      // The agent's tree is not drawn a second time if it is the one in the editor, node for node.
      const isOwn = state.view.editor?.trees.map(({ drawing }) => drawing.text).join() === actor?.drawing?.text;
      replay.classList.toggle("mirrored", isOwn);
      tree
        .querySelectorAll(".node")
        .forEach((box, node) => box.classList.toggle("running", isOwn && states?.get(node) === "running"));
    },
  );
  const sheets = state.view.has_game ? switcher({ Replay: replay, Text: text }) : null;
  return html(
    "div",
    { class: "view edit" },
    palette(),
    panel(
      html(
        "div",
        { class: "row spread" },
        html("h2", {}, "Tree"),
        sheets && html("small", {}, colorKey("running in the replay", "green", true)),
      ),
      tree,
      inspector(),
    ),
    sheets ? panel(sheets.buttons, sheets.body) : panel("Text", text),
  );
}
