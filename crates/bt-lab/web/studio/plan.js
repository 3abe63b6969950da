// The form with the settings of the next run.

import { div, html, small } from "../dom.js";
import { counted } from "../format.js";
import { remember } from "./api.js";
import { labelled, menu, numberField } from "./form.js";
import { ceiling, isLimit } from "./rule.js";
import { part, state } from "./store.js";

/** @type {Record<string, string[]>} */
const PRESETS = {
  explore: ["Explore", "Search widely for the best tree."],
  "fine-tune": ["Fine-tune", "Stay within a few changes of the start."],
  pareto: ["Trade-off", "Find the best balances of two or three measures."],
  "map-elites": ["Variety", "Find the best tree for each mix of two measures."],
  "gp-bt": ["Grow rules", "Play, and add a rule wherever the score stalls."],
  paper: ["Paper", "The algorithm of the EvolvingBehavior paper."],
};
const BUDGETS = [300, 1000, 3500, 10_000, 35_000, 100_000];
const AXIS_CELLS = 5;

/** @typedef {{preset: string, trials: number, fromFavourites: boolean, axes: Axis[], objectives: Objective[]}} Chosen */

/**
 * The settings that the designer has chosen. The others come from the experiment.
 * @returns {Chosen}
 */
function chosen() {
  return { preset: "", trials: 0, fromFavourites: false, axes: [], objectives: [], ...state.view.forms.plan };
}

/** @param {Partial<Chosen>} change */
function choose(change) {
  remember("plan", { ...chosen(), ...change });
}

/**
 * @param {string} measure
 * @returns {Axis}
 */
function axisOf(measure) {
  return { measure, range: [0, ceiling(measure)], cells: AXIS_CELLS };
}

/**
 * Presets that judge a tree by single plays cannot keep limits.
 * @param {string} preset
 */
function isOffered(preset) {
  const { settings } = state.view;
  if (["paper", "random", "gp-bt"].includes(preset) && settings?.terms.some(({ term }) => isLimit(term))) return false;
  return preset !== "gp-bt" || Boolean(settings?.is_stepped);
}

/** Returns the settings in the form that the server takes. */
export function plan() {
  const [{ settings, known }, { trials, axes, objectives, fromFavourites }] = [state.view, chosen()];
  const preset = [chosen().preset, settings?.preset].find((id) => id && isOffered(id)) ?? "explore";
  const heaviest = settings?.terms.toSorted((one, other) => (other.term.weight ?? 0) - (one.term.weight ?? 0));
  const measure = heaviest?.at(0)?.term.measure ?? settings?.measures[0] ?? "size";
  /** @type {Objective[][]} */
  const sources = [
    objectives,
    settings?.objectives ?? [],
    [
      [measure, "more"],
      ["size", "less"],
    ],
  ];
  const needsAxes = preset === "map-elites" && !settings?.has_axes;
  return {
    preset,
    trials: trials || null,
    axes: !needsAxes ? null : axes.length > 0 ? axes : [...new Set([measure, "size"])].map(axisOf),
    objectives: preset === "pareto" ? sources.find((all) => all.length > 0) : null,
    from_favourites: fromFavourites && known.some((tree) => tree.is_favourite),
  };
}

/**
 * @param {Axis} axis
 * @param {number} index
 * @param {string[]} measures
 */
function axisFields(axis, index, measures) {
  const set = (/** @type {Axis} */ edited) => choose({ axes: plan().axes?.with(index, edited) });
  const [name, [low, high]] = [`Axis ${index + 1}`, axis.range];
  return div(
    "row axis",
    menu(name, measures, axis.measure, (measure) => set(axisOf(measure))),
    numberField(`${name} from`, low, (end) => set({ ...axis, range: [end, high] }), {
      fault: (end) => end >= high && `below ${high}`,
    }),
    small("to"),
    numberField(`${name} to`, high, (end) => set({ ...axis, range: [low, end] }), {
      fault: (end) => end <= low && `above ${low}`,
    }),
  );
}

/**
 * There is a row for each objective, and an empty one for a third.
 * @param {Objective[]} objectives
 * @param {string[]} measures
 */
function objectiveFields(objectives, measures) {
  return [0, 1, 2].map((index) => {
    const [measure, want] = objectives.at(index) ?? ["", "more"];
    const set = (/** @type {string[]} */ ...edited) => {
      const all = objectives.toSpliced(index, 1, /** @type {Objective} */ (edited));
      choose({ objectives: all.filter(([name]) => name) });
    };
    const free = measures.filter((name) => name === measure || objectives.every(([taken]) => taken !== name));
    const options = index < 2 ? free : [["", "no third measure"], ...free];
    return div(
      "row axis",
      menu(`Objective ${index + 1}`, options, measure, (name) => set(name, want)),
      measure && menu(`Objective ${index + 1} wants`, ["more", "less"], want, (side) => set(measure, side)),
    );
  });
}

/**
 * @param {string} preset
 * @param {string[]} words
 * @param {boolean} checked
 */
function presetField(preset, [name, about], checked) {
  const input = html("input", { type: "radio", name: "preset", checked, "aria-label": name });
  input.addEventListener("change", () => choose({ preset }));
  return html("label", { class: "option" }, input, html("div", {}, name, small(about)));
}

export function planForm() {
  return part(
    div("body plan"),
    ({ settings, known }) => ({
      ...plan(),
      presets: Object.keys(PRESETS).filter(isOffered),
      measures: settings?.measures ?? [],
      favourites: known.filter((tree) => tree.is_favourite).length,
    }),
    ({ preset, trials, axes, objectives, from_favourites, presets, measures, favourites }) => {
      const budgets = [["0", "the experiment’s"], ...BUDGETS.map((count) => [String(count), counted(count, "trial")])];
      const budget = menu("Budget", budgets, String(trials ?? 0), (count) => choose({ trials: Number(count) }));
      const sources = Object.entries({ open: "your tree", favourites: counted(favourites, "favourite") });
      const setSource = (/** @type {string} */ source) => choose({ fromFavourites: source === "favourites" });
      const starts = menu("Start from", sources, from_favourites ? "favourites" : "open", setSource);
      starts.options[1].disabled = favourites === 0;
      return [
        labelled("Start from", starts),
        labelled("Budget", budget),
        html("h3", {}, "Preset"),
        presets.map((id) => presetField(id, PRESETS[id], id === preset)),
        axes && [html("h3", {}, "The measures"), axes.map((axis, index) => axisFields(axis, index, measures))],
        objectives && [html("h3", {}, "The measures"), objectiveFields(objectives, measures)],
      ];
    },
  );
}
