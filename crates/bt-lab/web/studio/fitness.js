// The fitness terms, beside the trees that they rank.

import { html } from "../dom.js";
import { decimalsFor, number } from "../format.js";
import { change } from "./api.js";
import { curveEditor } from "./curve.js";
import { button, checkbox, menu, numberField, panel } from "./form.js";
import { ranking } from "./ranking.js";
import { follow, ownTree, part, state } from "./store.js";

const USUAL_PENALTY = 1000;

/**
 * A round number above what any known tree has of a measure.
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
  if (!band)
    return [numberField(`${name} weight`, weight, (weight) => set({ weight })), html("small", {}, "points each")];
  // An end that is moved past the other takes that along.
  const [low, high] = band;
  const moved = (/** @type {number} */ by) => Number(by.toPrecision(12));
  return [
    numberField(`${name} from`, low, (own) => set({ band: [own, own < high ? high : moved(own + high - low)] })),
    html("small", {}, "to"),
    numberField(`${name} to`, high, (own) => set({ band: [own > low ? low : moved(own - high + low), own] })),
    html("small", { title: "For each width of the band by which it is missed" }, "or lose"),
    numberField(`${name} penalty`, penalty, (penalty) => set({ penalty }), { min: 0 }),
  ];
}

/** @param {Settings["terms"][0]} named */
function termRows({ name, term, about }) {
  // A click can follow a field's change before these rows are drawn anew, and must build on it.
  const set = (/** @type {Partial<Term>} */ changed) =>
    change("term", { name, term: (term = { ...term, ...changed }) });
  const { measure, curve, band } = term;
  const setKind = (/** @type {string} */ kind) =>
    set(
      kind === "band"
        ? { band: [0, ceiling(measure)], penalty: USUAL_PENALTY, weight: undefined }
        : { band: undefined, penalty: undefined, weight: 1 },
    );
  const setCurved = (/** @type {boolean} */ isCurved) => {
    const top = ceiling(measure);
    return set({
      curve: isCurved
        ? [
            [0, 0],
            [top, top],
          ]
        : undefined,
    });
  };
  return html(
    "tbody",
    {},
    html(
      "tr",
      {},
      html(
        "th",
        { scope: "row" },
        html("code", {}, name),
        (about || measure !== name) && html("small", {}, about || `of ${measure}`),
      ),
      html(
        "td",
        {},
        html(
          "div",
          { class: "row" },
          menu(`${name} kind`, ["weight", "band"], band ? "band" : "weight", setKind),
          amounts(name, term, set),
        ),
      ),
      html("td", {}, checkbox(`${name} curve`, Boolean(curve), setCurved)),
      html("td", { "data-measure": measure }),
      html("td", { "data-term": name }),
      html(
        "td",
        {},
        button("×", () => change("term", { name, term: null }), { class: "bare", "aria-label": `Remove ${name}` }),
      ),
    ),
    curve &&
      html(
        "tr",
        {},
        html("td"),
        html(
          "td",
          { colspan: 5 },
          curveEditor(name, curve, (curve) => set({ curve })),
        ),
      ),
  );
}

/**
 * @param {Settings["terms"]} terms
 * @param {string} measure
 */
function addTerm(terms, measure) {
  let name = measure;
  for (let count = 2; terms.some((own) => own.name === name); count++) name = `${measure}_${count}`;
  change("term", { name, term: { measure, weight: 1 } });
}

export function fitnessView() {
  const terms = part(
    html("div", { class: "body" }),
    ({ settings }) => settings?.terms ?? [],
    (all) => {
      const head = ["Term", "Rule", "Curve", "Your tree has", "Its points", ""].map((name) =>
        html("th", { scope: "col" }, name),
      );
      return html("table", { class: "terms" }, html("thead", {}, html("tr", {}, head)), all.map(termRows));
    },
  );
  // The figures change far more often than the fields, which are left alone meanwhile.
  follow(
    terms,
    ({ settings }) => ({ score: ownTree()?.standing.score, terms: settings?.terms, refusals: state.refusals }),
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
    html("div", { class: "row spread" }),
    ({ settings }) => settings && { role: settings.role, measures: settings.measures, terms: settings.terms },
    (own) =>
      own && [
        html("h2", {}, `Points for each ${own.role}`),
        menu("Add a term", [["", "Add a term…"], ...own.measures], "", (measure) => addTerm(own.terms, measure)),
      ],
  );
  return html("div", { class: "view fitness" }, panel(heading, terms), panel("Known trees", ranking()));
}
