// The selected node: what it does, its properties, and what can be done with it.

import { code, div, html, small } from "../dom.js";
import { plain } from "../format.js";
import { edit, send } from "./api.js";
import { button, checkbox, labelled, menu, numberField, picker, textField } from "./form.js";
import { allNodes, problemNote, step } from "./outline.js";
import { part, showsGraphs, state } from "./store.js";

const LOCKS = { "": "Not locked", node: "Node locked", branch: "Branch locked" };

/** The widest range that gets a slider, and the widest whose limits are shown. */
const [MAX_SLIDER_RANGE, MAX_SHOWN_RANGE] = [400, 1e6];

/**
 * @param {string} name
 * @param {number | undefined} value
 * @param {Pair} range
 * @param {boolean} isWhole
 * @param {(value: Value) => unknown} set
 */
function numberControls(name, value, [min, max], isWhole, set) {
  const field = numberField(name, value, set, { min, max, isWhole });
  const limits = max - min <= MAX_SHOWN_RANGE && small(`${plain(min)} to ${plain(max)}`);
  if (max - min > MAX_SLIDER_RANGE) return [field, limits];
  const fine = 10 ** Math.floor(Math.log10((max - min) / 50 || 1));
  const step = isWhole ? 1 : fine;
  const slider = html("input", { type: "range", min, max, step, value, "aria-label": `${name} slider` });
  slider.addEventListener("input", () => (field.value = slider.value));
  slider.addEventListener("change", () => set(slider.valueAsNumber));
  return [field, slider, limits];
}

/**
 * Converts the text for a parameter of any type: to a number or a Boolean if it reads as one.
 * @param {string} text
 */
function guess(text) {
  if (["true", "false"].includes(text)) return text === "true";
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * @param {Param} param
 * @param {(value: Value) => unknown} set
 */
function control({ name, range, value }, set) {
  const text = String(value ?? "");
  if (range === "boolean") return checkbox(name, value === true, set);
  if (typeof range === "string") return textField(name, text, (typed) => set(range === "any" ? guess(typed) : typed));
  const [bounds, words] = [range.float ?? range.integer, range.key ?? range.choice ?? []];
  if (bounds) return numberControls(name, typeof value === "number" ? value : undefined, bounds, !range.float, set);
  return menu(name, words.includes(text) ? words : [text, ...words], text, set);
}

/**
 * @param {Editor} editor
 * @param {number} node
 */
function tools(editor, node) {
  const nodes = allNodes(editor);
  const mover = (/** @type {string} */ sign, /** @type {string} */ way, /** @type {string} */ label) => {
    const move = step(nodes, node, way);
    const attributes = { disabled: !move, "aria-label": label, title: `${label} (Alt+${sign})` };
    return button(sign, () => move && edit("move", move), attributes);
  };
  const wrappers = editor.palette.filter((entry) => entry.wraps);
  const wrap = (/** @type {number} */ index) =>
    edit("insert", { text: wrappers[index].text, target: node, place: "around" });
  const isOff = state.view.turned_off.includes(node);
  return div(
    "row wraps",
    menu("Lock", Object.entries(LOCKS), nodes[node].lock ?? "", (lock) => edit("lock", { node, lock: lock || null })),
    picker(
      "Wrap in",
      wrappers.map(({ name }) => name),
      wrap,
    ),
    button("Unwrap", () => edit("unwrap", { node }), {
      disabled: nodes[node + 1]?.parent !== node,
      title: "Remove it, and keep its children",
      "data-once": true,
    }),
    button("Copy", () => edit("copy", { node }), { "data-once": true }),
    button("Delete", () => edit("delete", { node }), { "data-once": true }),
    state.view.has_game &&
      button(isOff ? "Turn on" : "Turn off", () => send("switch", { node, is_off: !isOff }), {
        "data-key": "switch",
        title: "Shows the score without this branch, and changes no file",
      }),
    mover(showsGraphs() ? "←" : "↑", "earlier", "Move earlier"),
    mover(showsGraphs() ? "→" : "↓", "later", "Move later"),
  );
}

export function inspector() {
  return part(
    html("div", { class: "properties", role: "group", "aria-label": "The selected node" }),
    ({ editor, turned_off }) => ({ editor, node: state.selected, turned_off, isGraph: showsGraphs() }),
    ({ editor, node }) => {
      if (!editor?.nodes[node]) return null;
      const { about, params } = editor.nodes[node];
      const fields = params.map((param) => {
        const set = (/** @type {Value} */ value) => edit("set", { node, param: param.name, value });
        return labelled(param.name, control(param, set));
      });
      const name = code(html("b", {}, allNodes(editor)[node].label.split(" ")[0]));
      return [
        tools(editor, node),
        html("p", {}, name, " ", html("span", { class: "remark" }, about)),
        div("params", fields),
        // A graph has room for only the beginning of these.
        showsGraphs() && editor.problems.filter((problem) => problem.node === node).map(problemNote),
      ];
    },
  );
}
