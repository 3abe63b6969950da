// The fields of one fitness term: a weight, a band or a limit.

import { div, html, small } from "../dom.js";
import { checkbox, menu, numberField } from "./form.js";
import { openTree, state } from "./store.js";

/** @typedef {(changed: Partial<Term>) => unknown} Setter */

const DEFAULT_PENALTY = 1000;
const KINDS = ["weight", "band", "at most", "at least", "between"];
const NO_RULE = { weight: undefined, band: undefined, penalty: undefined, at_least: undefined, at_most: undefined };

/**
 * What each term was before it became another kind, by its name and that kind.
 * @type {Map<string, Term>}
 */
const earlier = new Map();

/**
 * Returns a round number above every known tree's mean of a measure.
 * @param {string} measure
 */
export function ceiling(measure) {
  const most = Math.max(...state.view.known.map(({ standing }) => standing.score?.measures[measure] ?? 0), 0);
  return Number((1.25 * most).toPrecision(2)) || 1;
}

/** @param {Term} term */
export function isLimit({ at_least, at_most }) {
  return at_least !== undefined || at_most !== undefined;
}

/** @param {Term} term */
function kindOf({ band, at_least, at_most }) {
  if (at_least === undefined) return at_most !== undefined ? "at most" : band ? "band" : "weight";
  return at_most === undefined ? "at least" : "between";
}

/**
 * @param {string} kind
 * @param {Term} term
 * @returns {Partial<Term>}
 */
function firstRule(kind, { measure }) {
  if (kind === "weight") return { weight: 1 };
  if (kind === "band") return { band: [0, ceiling(measure)], penalty: DEFAULT_PENALTY };
  if (kind === "between") return { at_least: 0, at_most: ceiling(measure), curve: undefined };
  return { [kind === "at most" ? "at_most" : "at_least"]: "start", curve: undefined };
}

/**
 * @param {string} name
 * @param {Term} term
 * @param {"at_least" | "at_most"} side
 * @param {Setter} set
 */
function boundFields(name, term, side, set) {
  const [bound, label] = [term[side], `${name} ${side.replace("_", " ")}`];
  const mine = () => Number((openTree()?.standing.score?.measures[term.measure] ?? 0).toPrecision(3));
  const isMine = checkbox(`${label} your tree`, bound === "start", (is) => set({ [side]: is ? "start" : mine() }));
  const other = term[side === "at_most" ? "at_least" : "at_most"];
  const range = typeof other === "number" ? { [side === "at_most" ? "min" : "max"]: other } : {};
  return [
    typeof bound === "number" && numberField(label, bound, (value) => set({ [side]: value }), range),
    html("label", { title: "The mean of the tree that evolution starts from" }, isMine, small("as your tree")),
  ];
}

/**
 * @param {string} name
 * @param {Term} term
 * @param {Setter} set
 */
function amounts(name, term, set) {
  const { band, penalty, weight } = term;
  if (weight !== undefined)
    return [numberField(`${name} weight`, weight, (weight) => set({ weight })), small("points each")];
  if (!band) {
    const sides = /** @type {const} */ (["at_least", "at_most"]).filter((side) => term[side] !== undefined);
    return sides.map((side, index) => [index > 0 && small("and"), boundFields(name, term, side, set)]);
  }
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

/**
 * @param {string} name
 * @param {Term} term
 * @param {Setter} set
 */
export function ruleFields(name, term, set) {
  const setKind = (/** @type {string} */ kind) => {
    earlier.set(`${name} ${kindOf(term)}`, term);
    const known = earlier.get(`${name} ${kind}`);
    set({ ...NO_RULE, ...(known?.measure === term.measure ? { curve: undefined, ...known } : firstRule(kind, term)) });
  };
  return div("row wraps", menu(`${name} kind`, KINDS, kindOf(term), setKind), amounts(name, term, set));
}
