// The fitness terms, beside the trees that they rank.

import { code, div, html, small, tableHead } from "../dom.js";
import { decimalsFor, number } from "../format.js";
import { change } from "./api.js";
import { curveEditor } from "./curve.js";
import { button, checkbox, menu, numberField, panel } from "./form.js";
import { ranking } from "./ranking.js";
import { follow, openTree, part, state } from "./store.js";

const DEFAULT_PENALTY = 1000;
const HEADINGS = ["Term", "Rule", "Curve", "Your tree has", "Its points", ""];

/**
 * Returns a round number above every known tree's mean of a measure.
 * @param {string} measure
 */
export function ceiling(measure) {
  const most = Math.max(...state.view.known.map(({ standing }) => standing.score?.measures[measure] ?? 0), 0);
  return Number((1.25 * most).toPrecision(2)) || 1;
}

/**
 * @param {string} name
 * @param {Term} term
 * @param {(changed: Partial<Term>) => unknown} set
 */
function amounts(name, { band, penalty, weight }, set) {
  if (!band) return [numberField(`${name} weight`, weight, (weight) => set({ weight })), small("points each")];
  // Moving one end past the other moves the whole band.
  const [low, high] = band;
  const moved = (/** @type {number} */ by) => Number(by.toPrecision(12));
  return [
    numberField(`${name} from`, low, (end) => set({ band: [end, end < high ? high : moved(end + high - low)] })),
    small("to"),
    numberField(`${name} to`, high, (end) => set({ band: [end > low ? low : moved(end - high + low), end] })),
    html("small", { title: "For each width of the band by which it is missed" }, "or lose"),
    numberField(`${name} penalty`, penalty, (penalty) => set({ penalty }), { min: 0 }),
  ];
}

/** @param {Settings["terms"][0]} named */
function termRows({ name, term, about }) {
  // A click can follow a field's change before these rows are redrawn, and must build on that change.
  const set = (/** @type {Partial<Term>} */ changed) =>
    change("term", { name, term: (term = { ...term, ...changed }) });
  const { measure, curve, band } = term;
  const setKind = (/** @type {string} */ kind) =>
    set(
      kind === "band"
        ? { band: [0, ceiling(measure)], penalty: DEFAULT_PENALTY, weight: undefined }
        : { band: undefined, penalty: undefined, weight: 1 },
    );
  const setCurved = (/** @type {boolean} */ isCurved) => {
    const diagonal = [0, ceiling(measure)].map((x) => /** @type {Pair} */ ([x, x]));
    return set({ curve: isCurved ? diagonal : undefined });
  };
  const kind = menu(`${name} kind`, ["weight", "band"], band ? "band" : "weight", setKind);
  const remove = button("×", () => change("term", { name, term: null }), {
    class: "bare",
    "aria-label": `Remove ${name}`,
  });
  const cells = [
    html("th", { scope: "row" }, code(name), (about || measure !== name) && small(about || `of ${measure}`)),
    html("td", {}, div("row", kind, amounts(name, term, set))),
    html("td", {}, checkbox(`${name} curve`, Boolean(curve), setCurved)),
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
function addTerm(terms, measure) {
  let name = measure;
  for (let count = 2; terms.some((term) => term.name === name); count++) name = `${measure}_${count}`;
  change("term", { name, term: { measure, weight: 1 } });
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
        if (term) cell.textContent = number(score?.terms[term], decimals);
      }
    },
  );
  const heading = part(
    div("row spread"),
    ({ settings }) => settings && { role: settings.role, measures: settings.measures, terms: settings.terms },
    (shown) =>
      shown && [
        html("h2", {}, `Points for each ${shown.role}`),
        menu("Add a term", [["", "Add a term…"], ...shown.measures], "", (measure) => addTerm(shown.terms, measure)),
      ],
  );
  return div("view fitness", panel(heading, terms), panel("Known trees", ranking()));
}
