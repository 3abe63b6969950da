// Making, opening, saving and reverting files.

import { code, div, html, remark, small } from "../dom.js";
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

const STATES = {
  edited: "is edited",
  new: "is new",
  changed_on_disk: "has also changed on disk",
  gone_from_disk: "has been deleted or renamed on disk",
};

/** Lists the unsaved files, and reverts the one that the designer picks. */
export async function showUnsaved() {
  const rows = state.view.unsaved.map(([file, how]) => {
    const verb = ["new", "gone_from_disk"].includes(how) ? "Drop" : "Revert";
    return div(
      "row",
      code(file),
      small(STATES[how]),
      html("button", { value: file, "aria-label": `${verb} ${file}` }, verb),
    );
  });
  const file = await ask("Unsaved files", [remark("Save writes all of these."), div("unsaved", rows)], []);
  if (file && (await send("revert", { files: [file] })))
    notify(`The edits of ${file} are gone. Undo brings them back.`);
}

/** @param {NonNullable<Answer["saved"]>} saved */
function report({ written, failed }) {
  const { files, experiment, choosing } = state.view;
  /** @type {Record<string, unknown>} */
  const errors = { "experiment.toml": experiment?.error, "choices.json": choosing?.error };
  for (const { name, error } of files) errors[name] = error;
  const names = written.map((file) => (errors[file] ? `${file} (with its errors)` : file));
  const done =
    names.length > 0
      ? `Saved ${names.join(", ")}.`
      : failed.length > 0
        ? "Nothing was saved."
        : "There is nothing to save.";
  const failures = failed.map(([file, cause]) => `\n${file} is still unsaved: ${cause}`);
  notify(failures.length > 0 ? new Error(done + failures.join("")) : done);
}

/** @param {string[]} replace The files that may be replaced though they have changed on disk. */
export async function save(replace = []) {
  // A field that is being edited must send its value first.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const saved = (await send("save", { replace }))?.saved;
  if (!saved) return;
  if (saved.conflicts.length === 0) return report(saved);
  const [keep, load, files] = ["Replace it with mine", "Load it from disk", saved.conflicts.map(([file]) => file)];
  const question = [
    saved.conflicts.map(([file, how]) => html("p", {}, code(file), ` ${STATES[how]} since you edited it.`)),
    html("p", {}, "Nothing has been saved yet. If you load it, Undo brings your own version back."),
  ];
  const answer = await ask("Changed on disk", question, [load, keep]);
  if (answer === keep) await save([...replace, ...files]);
  if (answer === load) await send("revert", { files });
}
