// The view in which a tree is built.

import { colorKey, div, html, small } from "../dom.js";
import { panel, switcher } from "./form.js";
import { inspector } from "./inspector.js";
import { graphSwitch, outline } from "./outline.js";
import { palette } from "./palette.js";
import { openTree, state } from "./store.js";
import { textView } from "./text.js";
import { watch } from "./watch.js";

export function editView() {
  const text = textView(
    "The tree as text",
    ({ editor }) => editor && { ...editor, line: editor.nodes[state.selected]?.line },
  );
  const tree = outline();
  const replay = watch(
    () => [state.view.known.find((known) => known.kind === "without") ?? openTree()],
    (actor, states) => {
      // If the agent runs exactly the tree in the editor, the replay highlights that one and hides its own copy.
      const isOpenTree = state.view.editor?.trees.map(({ drawing }) => drawing.text).join() === actor?.drawing?.text;
      replay.classList.toggle("mirrored", isOpenTree);
      tree
        .querySelectorAll(".node")
        .forEach((box, node) => box.classList.toggle("running", isOpenTree && states?.get(node) === "running"));
    },
  );
  const sheets = state.view.has_game ? switcher({ Replay: replay, Text: text }) : null;
  const heading = div(
    "row spread",
    div("row wide", html("h2", {}, "Tree"), sheets && small(colorKey("running in the replay", "green", true))),
    graphSwitch(),
  );
  const side = sheets ? panel(sheets.buttons, sheets.body) : panel("Text", text);
  return div("view edit", palette(), panel(heading, tree, inspector()), side);
}
