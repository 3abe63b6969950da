// Making, opening and saving files.

import { code, html } from "../dom.js";
import { send } from "./api.js";
import { ask, notify } from "./dialog.js";
import { labelled } from "./form.js";
import { goTo, state, update } from "./store.js";

/** @param {string} file */
export async function openFile(file) {
  if (await send("open", { file })) update({ selected: 0 });
}

export async function newFile() {
  const name = html("input", { type: "text", required: true, placeholder: "hunter.kdl", "aria-label": "Name" });
  const answers = ["Empty tree", ...(state.view.editor ? ["Copy of this tree"] : [])];
  const answer = await ask("A new tree", labelled("Name", name), answers);
  if (answer && (await send("new", { file: name.value, is_copy: answer !== answers[0] })))
    goTo("edit", { selected: 0 });
}

/** @param {string[]} replace The files that may be replaced though they have changed on disk. */
export async function save(replace = []) {
  // A field that is being edited must send its value first.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const conflicts = (await send("save", { replace }))?.conflicts;
  if (!conflicts) return;
  if (conflicts.length === 0) {
    const { editor, experiment } = state.view;
    const hasErrors = experiment?.error || editor?.problems.some(({ is_error }) => is_error);
    return notify(hasErrors ? "Saved, with its errors." : "Saved.");
  }
  const [keep, load] = ["Replace it with mine", "Load it from disk"];
  const question = [
    html("p", {}, "Something else has changed ", code(conflicts.join(", ")), " since the studio read it."),
    html("p", {}, "Nothing has been saved yet. If you load it, Undo brings your own version back."),
  ];
  const answer = await ask("Changed on disk", question, [load, keep]);
  if (answer === keep) await save([...replace, ...conflicts]);
  if (answer === load) await send("revert", { files: conflicts });
}
