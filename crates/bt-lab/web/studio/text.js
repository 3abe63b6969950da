// Edits a file as text, and keeps that in step with the other views of it.

import { div, html, refill } from "../dom.js";
import { waitForReconnect, send } from "./api.js";
import { problemNote } from "./outline.js";
import { follow, part, state } from "./store.js";

/** @typedef {{file: string, text: string, problems: Problem[], line?: number | null}} Shown */

/**
 * @param {string} label
 * @param {(view: ProjectView) => Shown | null} select
 */
export function textView(label, select) {
  const area = html("textarea", { "aria-label": label, spellcheck: "false", autocapitalize: "off" });
  // An invisible copy of the text lies under the field, so that line numbers and tints follow its wrapping.
  const lines = html("div", { class: "lines", "aria-hidden": "true" });
  const notes = part(
    div("notes"),
    (view) => select(view)?.problems ?? [],
    (problems) => problems.map((problem) => problemNote({ ...problem, node: null })),
  );
  const element = div("text", div("source", html("div", {}, lines, area)), notes);
  /** The number of keystrokes that the server has not answered yet. Until it has, its text is out of date. */
  let ahead = 0;

  function show() {
    const shown = select(state.view);
    if (!shown) return;
    if (ahead === 0 && area.value !== shown.text) {
      const caret = area.selectionStart;
      area.value = shown.text;
      area.setSelectionRange(caret, caret);
    }
    const marks = new Map(shown.problems.map(({ line, is_error }) => [line, is_error ? "error" : "warning"]));
    const mark = (/** @type {number} */ line) => marks.get(line) ?? (line === shown.line && "current");
    const rows = area.value.split("\n").map((text, index) => html("div", { class: mark(index + 1) }, text));
    refill(lines, rows);
  }

  follow(element, select, show);
  area.addEventListener("input", async () => {
    ahead++;
    show();
    const file = select(state.view)?.file;
    let answer;
    do answer = await send("type", { file, text: area.value });
    while (!answer && (await waitForReconnect()));
    ahead--;
    // Text that was refused stays, so that it is not lost.
    if (answer && ahead === 0 && select(state.view)?.text === area.value) show();
  });
  return element;
}
