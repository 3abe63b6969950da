// The fitness terms, beside the trees that they rank.

import { code, div, html, refill, small, tableHead } from "../dom.js";
import { decimalsFor, number } from "../format.js";
import { limitVerdict } from "../limits.js";
import { change } from "./api.js";
import { curveEditor } from "./curve.js";
import { button, checkbox, panel, picker } from "./form.js";
import { ranking } from "./ranking.js";
import { ceiling, isLimit, ruleFields } from "./rule.js";
import { follow, openTree, part, state } from "./store.js";

const HEADINGS = ["Term", "Rule", "Curve", "Your tree has", "Its points", ""];

/** @param {Settings["terms"][0]} named */
function termRows({ name, term, about }) {
  // A click can follow a field's change before these rows are redrawn, and must build on that change.
  const set = (/** @type {Partial<Term>} */ changed) =>
    change("term", { name, term: (term = { ...term, ...changed }) });
  const { measure, curve } = term;
  const setCurved = (/** @type {boolean} */ isCurved) => {
    const diagonal = [0, ceiling(measure)].map((x) => /** @type {Pair} */ ([x, x]));
    return set({ curve: isCurved ? diagonal : undefined });
  };
  const remove = button("×", () => change("term", { name, term: null }), {
    class: "bare",
    "aria-label": `Remove ${name}`,
  });
  // A comment such as "per second" describes a weight.
  const note =
    (term.weight !== undefined || !about?.startsWith("per ") ? about : "") || (measure !== name && `of ${measure}`);
  const cells = [
    html("th", { scope: "row" }, code(name), note && small(note)),
    html("td", {}, ruleFields(name, term, set)),
    html("td", {}, !isLimit(term) && checkbox(`${name} curve`, Boolean(curve), setCurved)),
    html("td", { "data-measure": measure }),
    html("td", { "data-term": name }),
    html("td", {}, remove),
  ];
  const editor = curve && curveEditor(name, curve, (curve) => set({ curve }));
  const curveRow = editor && html("tr", {}, html("td"), html("td", { colspan: 5 }, editor));
  return html("tbody", {}, html("tr", {}, cells), curveRow);
}

/**
 * @param {Settings["terms"]} terms
 * @param {string} measure
 */
async function addTerm(terms, measure) {
  let name = measure;
  for (let count = 2; terms.some((term) => term.name === name); count++) name = `${measure}_${count}`;
  await change("term", { name, term: { measure, weight: 1 } });
  const added = [...document.querySelectorAll("input")].find((input) => input.ariaLabel === `${name} weight`);
  added?.focus();
  added?.select();
}

export function fitnessView() {
  const terms = part(
    div("body"),
    ({ settings }) => settings?.terms ?? [],
    (all) => html("table", { class: "terms" }, tableHead(HEADINGS), all.map(termRows)),
  );
  // The numbers change far more often than the fields, so they are updated without redrawing those.
  follow(
    terms,
    ({ settings }) => ({ score: openTree()?.standing.score, terms: settings?.terms, refusals: state.refusals }),
    ({ score }) => {
      const decimals = decimalsFor(Object.values(score?.terms ?? {}));
      for (const cell of terms.querySelectorAll("td")) {
        const { measure, term } = cell.dataset;
        if (measure) cell.textContent = number(score?.measures[measure]);
        const checks = score?.limits.filter((check) => check.term === term) ?? [];
        const worst = checks.find((check) => !check.is_kept) ?? checks.at(0);
        if (term) refill(cell, worst ? limitVerdict(worst) : number(score?.terms[term], decimals));
      }
    },
  );
  const heading = part(
    div("row spread"),
    ({ settings }) => settings && { role: settings.role, measures: settings.measures, terms: settings.terms },
    (shown) =>
      shown && [
        html("h2", {}, `Points for each ${shown.role}`),
        picker("Add a term", shown.measures, (index) => addTerm(shown.terms, shown.measures[index])),
      ],
  );
  return div("view fitness", panel(heading, terms), panel("Known trees", ranking()));
}
