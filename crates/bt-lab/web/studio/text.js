// A file as text, in step with the other views of it.

import { html, refill } from "../dom.js";
import { outlastAbsence, send } from "./api.js";
import { problemNote } from "./outline.js";
import { follow, part, state } from "./store.js";

/** @typedef {{file: string, text: string, problems: Problem[], line?: number | null}} Shown */

/**
 * @param {string} label
 * @param {(view: ProjectView) => Shown | null} select
 */
export function textView(label, select) {
  const area = html("textarea", { "aria-label": label, spellcheck: "false", autocapitalize: "off" });
  // The same text lies unseen under the field, and gives each line its number and its tint wherever it wraps.
  const lines = html("div", { class: "lines", "aria-hidden": "true" });
  const notes = part(
    html("div", { class: "notes" }),
    (view) => select(view)?.problems ?? [],
    (problems) => problems.map((problem) => problemNote({ ...problem, node: null })),
  );
  const element = html("div", { class: "text" }, html("div", { class: "source" }, html("div", {}, lines, area)), notes);
  /** The keystrokes that the server has yet to answer. Until it has, its text is behind. */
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
    refill(
      lines,
      area.value.split("\n").map((text, index) => html("div", { class: mark(index + 1) }, text)),
    );
  }

  follow(element, select, show);
  area.addEventListener("input", async () => {
    ahead++;
    show();
    const file = select(state.view)?.file;
    let answer;
    do answer = await send("type", { file, text: area.value });
    while (!answer && (await outlastAbsence()));
    ahead--;
    // Text that was refused stays, so that it is not lost.
    if (answer && ahead === 0 && select(state.view)?.text === area.value) show();
  });
  return element;
}
