// The view in which a tree is built.

import { html } from "../dom.js";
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
  const sheets = state.view.has_game ? switcher({ Replay: watch(() => [ownTree()]), Text: text }) : null;
  return html(
    "div",
    { class: "view edit" },
    palette(),
    panel("Tree", outline(), inspector()),
    sheets ? panel(sheets.buttons, sheets.body) : panel("Text", text),
  );
}
