// Shows the game's settings, the nodes that evolution may add, and the whole experiment as text.

import { code, div, html, small } from "../dom.js";
import { change, remember } from "./api.js";
import { blank, checkbox, labelled, menu, panel, textField } from "./form.js";
import { part, state } from "./store.js";
import { textView } from "./text.js";

/** @param {Rule} rule */
function ruleField({ key, text, choices }) {
  const [name, set] = [key.join("."), (/** @type {string} */ typed) => change("world", { key, text: typed })];
  // A long name may wrap after each of its parts.
  const shown = name.split(/(?<=[._])/).map((piece) => [piece, html("wbr")]);
  if (choices.length > 0 && text) return labelled(shown, menu(name, [...new Set([...choices, text])], text, set));
  const isBoolean = ["true", "false"].includes(text);
  const setBoolean = (/** @type {boolean} */ checked) => set(String(checked));
  return labelled(
    shown,
    isBoolean ? checkbox(name, text === "true", setBoolean) : textField(name, text, set, { placeholder: "default" }),
  );
}

/** @param {Rule[]} rules */
function ruleFields(rules) {
  const isImportant = (/** @type {Rule} */ rule) => rule.is_given || rule.choices.length > 0 || !rule.text;
  const others = rules.filter((rule) => !isImportant(rule));
  return [
    rules.filter(isImportant).map(ruleField),
    others.length > 0 && html("h3", {}, "At their defaults"),
    others.map(ruleField),
  ];
}

/** @param {Settings["nodes"][0]} node */
function allowField({ name, about, weight, is_allowed }) {
  const allow = (/** @type {boolean} */ is_allowed) => {
    // Forbidding a node can set its weight to 0, so the weight that it had is remembered.
    const earlier = state.view.forms.weights ?? {};
    if (!is_allowed && (weight || name in earlier)) remember("weights", { ...earlier, [name]: weight });
    change("allow", { name, is_allowed, weight: earlier[name] });
  };
  const box = checkbox(`Allow ${name}`, is_allowed, allow);
  return html("label", { class: "option" }, box, html("div", {}, code(name), small(about)));
}

export function worldView() {
  const invalid = () => blank("Fix the experiment first.");
  const rules = part(
    div("body rules"),
    (view) => view.settings?.rules,
    (all) => (all ? ruleFields(all) : invalid()),
  );
  const nodes = part(
    div("body"),
    (view) => view.settings?.nodes,
    (all) => all?.map(allowField) ?? invalid(),
  );
  const file = "experiment.toml";
  const text = textView("The experiment as text", ({ experiment }) => experiment && { ...experiment, file });
  return div("view world", panel("The game", rules), panel("Nodes that evolution may add", nodes), panel(file, text));
}
