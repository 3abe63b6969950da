// The selected node: what it does, its properties, and what can be done with it.

import { html } from "../dom.js";
import { plain } from "../format.js";
import { edit } from "./api.js";
import { button, checkbox, labelled, menu, numberField, textField } from "./form.js";
import { allNodes, step } from "./outline.js";
import { part, state } from "./store.js";

/** The widest range that has a slider, and the widest that is worth a mention. */
const [MOST_SLIDE, MOST_TOLD] = [400, 1e6];

/**
 * @param {string} name
 * @param {number | undefined} value
 * @param {Pair} range
 * @param {boolean} isWhole
 * @param {(value: Value) => unknown} set
 */
function numberControls(name, value, [min, max], isWhole, set) {
  const field = numberField(name, value, set, { min, max, step: isWhole ? 1 : "any" });
  const limits = max - min <= MOST_TOLD && html("small", {}, `${plain(min)} to ${plain(max)}`);
  if (max - min > MOST_SLIDE) return [field, limits];
  const fine = 10 ** Math.floor(Math.log10((max - min) / 50 || 1));
  const slider = html("input", {
    type: "range",
    min,
    max,
    step: isWhole ? 1 : fine,
    value,
    "aria-label": `${name} slider`,
  });
  slider.addEventListener("input", () => (field.value = slider.value));
  slider.addEventListener("change", () => set(slider.valueAsNumber));
  return [field, slider, limits];
}

/**
 * Where any value will do, text that reads as a number or a truth is one.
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
  if (typeof range === "string") return textField(name, text, (own) => set(range === "any" ? guess(own) : own));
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
  const mover = (/** @type {string} */ sign, /** @type {string} */ key, /** @type {string} */ label) => {
    const move = step(nodes, node, key);
    return button(sign, () => move && edit("move", move), {
      disabled: !move,
      "aria-label": label,
      title: `${label} (Alt+${sign})`,
    });
  };
  const wrappers = editor.palette.filter((entry) => entry.wraps);
  return html(
    "div",
    { class: "row wraps" },
    menu(
      "Lock",
      [
        ["", "Not locked"],
        ["node", "Node locked"],
        ["branch", "Branch locked"],
      ],
      nodes[node].lock ?? "",
      (lock) => edit("lock", { node, lock: lock || null }),
    ),
    menu(
      "Wrap in",
      [["", "Wrap…"], ...wrappers.map(({ text, name }) => /** @type {[string, string]} */ ([text, name]))],
      "",
      (text) => edit("insert", { text, target: node, place: "around" }),
    ),
    button("Unwrap", () => edit("unwrap", { node }), {
      disabled: nodes[node + 1]?.parent !== node,
      title: "Remove it, and keep its children",
    }),
    button("Copy", () => edit("copy", { node })),
    button("Delete", () => edit("delete", { node })),
    mover("↑", "ArrowUp", "Move up"),
    mover("↓", "ArrowDown", "Move down"),
  );
}

export function inspector() {
  return part(
    html("div", { class: "properties", role: "group", "aria-label": "The selected node" }),
    ({ editor }) => ({ editor, node: state.selected }),
    ({ editor, node }) => {
      if (!editor?.nodes[node]) return null;
      const { about, params } = editor.nodes[node];
      const field = (/** @type {Param} */ param) =>
        labelled(
          param.name,
          control(param, (value) => edit("set", { node, param: param.name, value })),
        );
      return [
        tools(editor, node),
        html(
          "p",
          {},
          html("code", {}, html("b", {}, allNodes(editor)[node].label.split(" ")[0])),
          " ",
          html("span", { class: "remark" }, about),
        ),
        html("div", { class: "params" }, params.map(field)),
      ];
    },
  );
}
