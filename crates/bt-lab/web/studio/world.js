// Shows the game's settings, the nodes that evolution may add, and the whole experiment as text.

import { code, div, html, small } from "../dom.js";
import { change } from "./api.js";
import { blank, checkbox, labelled, menu, panel, textField } from "./form.js";
import { part } from "./store.js";
import { textView } from "./text.js";

/** @param {Rule} rule */
function ruleField({ key, text, choices }) {
  const [name, set] = [key.join("."), (/** @type {string} */ typed) => change("world", { key, text: typed })];
  if (choices.length > 0) return labelled(name, menu(name, [...new Set([...choices, text])], text, set));
  const isBoolean = ["true", "false"].includes(text);
  const setBoolean = (/** @type {boolean} */ checked) => set(String(checked));
  return labelled(name, isBoolean ? checkbox(name, text === "true", setBoolean) : textField(name, text, set));
}

/** @param {Rule[]} rules */
function ruleFields(rules) {
  const isImportant = (/** @type {Rule} */ rule) => rule.is_given || rule.choices.length > 0;
  const others = rules.filter((rule) => !isImportant(rule));
  return [
    rules.filter(isImportant).map(ruleField),
    others.length > 0 && html("h3", {}, "At their defaults"),
    others.map(ruleField),
  ];
}

/** @param {Settings["nodes"][0]} node */
function allowField({ name, about, is_allowed }) {
  const box = checkbox(`Allow ${name}`, is_allowed, (is_allowed) => change("allow", { name, is_allowed }));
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
