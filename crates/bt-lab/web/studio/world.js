// The game's rules, the nodes on offer, and the whole experiment as text.

import { html } from "../dom.js";
import { change } from "./api.js";
import { blank, checkbox, labelled, menu, panel, textField } from "./form.js";
import { part } from "./store.js";
import { textView } from "./text.js";

/** @param {Rule} rule */
function ruleField({ key, text, choices }) {
  const [name, set] = [key.join("."), (/** @type {string} */ own) => change("world", { key, text: own })];
  if (choices.length > 0) return labelled(name, menu(name, [...new Set([...choices, text])], text, set));
  if (["true", "false"].includes(text))
    return labelled(
      name,
      checkbox(name, text === "true", (own) => set(String(own))),
    );
  return labelled(name, textField(name, text, set));
}

/** @param {Rule[]} rules */
function ruleFields(rules) {
  const isChief = (/** @type {Rule} */ rule) => rule.is_given || rule.choices.length > 0;
  const others = rules.filter((rule) => !isChief(rule));
  return [
    rules.filter(isChief).map(ruleField),
    others.length > 0 && html("h3", {}, "At their defaults"),
    others.map(ruleField),
  ];
}

/** @param {Settings["nodes"][0]} node */
function offerField({ name, about, is_offered }) {
  const box = checkbox(`Offer ${name}`, is_offered, (is_offered) => change("offer", { name, is_offered }));
  return html("label", { class: "option" }, box, html("div", {}, html("code", {}, name), html("small", {}, about)));
}

/**
 * @param {string | null} error
 * @returns {Problem[]}
 */
function problems(error) {
  if (!error) return [];
  const line = Number(/--> experiment\.toml:(\d+)/.exec(error)?.[1]) || null;
  return [{ node: null, line, is_error: true, message: line ? error.replace(/\s*--> .*/, "") : error, help: null }];
}

export function worldView() {
  const unfit = () => blank("Mend the experiment first.");
  const rules = part(
    html("div", { class: "body rules" }),
    (view) => view.settings?.rules,
    (all) => (all ? ruleFields(all) : unfit()),
  );
  const nodes = part(
    html("div", { class: "body" }),
    (view) => view.settings?.nodes,
    (all) => all?.map(offerField) ?? unfit(),
  );
  const file = "experiment.toml";
  const text = textView(
    "The experiment as text",
    ({ experiment }) => experiment && { file, text: experiment.text, problems: problems(experiment.error) },
  );
  return html(
    "div",
    { class: "view world" },
    panel("The game", rules),
    panel("Nodes that evolution may add", nodes),
    panel(file, text),
  );
}
