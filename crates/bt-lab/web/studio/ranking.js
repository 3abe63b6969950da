// The known trees, the best first.

import { div, html, small, tableHead } from "../dom.js";
import { decimalsFor, estimate } from "../format.js";
import { brokenMark } from "../limits.js";
import { send } from "./api.js";
import { sentence } from "./dialog.js";
import { button } from "./form.js";
import { goTo, part, state, update } from "./store.js";

/**
 * A score, which is faint until all its trials have been played.
 * @param {Known["standing"]} standing
 * @param {number} [decimals]
 */
export function standing({ done, all, score, error }, decimals) {
  if (error) return html("em", { class: "error", title: sentence(error) }, "failed");
  const progress = {
    "aria-busy": String(done < all),
    title: `${done} of ${all} trials`,
    style: `--done: ${done / (all || 1)}`,
  };
  return html("strong", { class: "standing", ...progress }, score ? estimate(score, decimals) : "…");
}

/** @param {Known} tree */
export function brokenLimits({ standing }) {
  return standing.score?.limits.filter((check) => !check.is_kept).length ?? 0;
}

/**
 * Sorts trees by their scores, but those that break fewer limits first.
 * @param {Known[]} known
 */
export function ranked(known) {
  const mean = (/** @type {Known} */ tree) => tree.standing.score?.mean ?? -Number.MAX_VALUE;
  const broken = (/** @type {Known} */ tree) => (tree.standing.score ? brokenLimits(tree) : Number.MAX_VALUE);
  return known.filter((tree) => tree.kind !== "without").sort((a, b) => broken(a) - broken(b) || mean(b) - mean(a));
}

/** @param {Known} known */
export function star({ id, name, is_favourite }) {
  const attributes = {
    class: "bare star",
    "aria-label": `Favourite ${name}`,
    "aria-pressed": String(is_favourite),
    title: "Favourite",
  };
  const toggle = async () => {
    // A starred suggestion is a copy, with an id of its own.
    const [wasCompared, wasPicked] = [state.compared === id, state.picked === id];
    const now = (await send("favour", { id, is_favourite: !is_favourite }))?.id ?? id;
    update({ ...(wasCompared && { compared: now }), ...(wasPicked && { picked: now }) });
  };
  return button(is_favourite ? "★" : "☆", toggle, attributes);
}

/**
 * @param {Known} known
 * @param {number} decimals
 */
function row(known, decimals) {
  const { id, name, kind, nodes } = known;
  const compare = button("Compare", () => goTo("compare", { compared: id }), { "aria-label": `Compare ${name}` });
  return html(
    "tr",
    { class: kind },
    html(
      "th",
      { scope: "row" },
      div("row", star(known), html("div", {}, html("span", {}, name), brokenMark(known.standing.score?.limits ?? []))),
    ),
    html("td", {}, standing(known.standing, decimals)),
    html("td", {}, String(nodes)),
    html("td", {}, kind === "open" ? small("your tree") : compare),
  );
}

export function ranking() {
  return part(
    div("body"),
    ({ known, files }) => ({ known: ranked(known), broken: files.filter(({ error }) => error) }),
    ({ known, broken }) => {
      const decimals = decimalsFor(known.map((tree) => tree.standing.score?.mean));
      const rows = known.map((tree) => row(tree, decimals));
      const failure = known.find((tree) => tree.standing.error);
      const head = tableHead(["Tree", "Score", "Nodes", ""]);
      return [
        failure && html("small", { class: "problem error" }, `${failure.name}: ${failure.standing.error}`),
        html("table", { class: "ranking", "aria-label": "Ranking" }, head, html("tbody", {}, rows)),
        broken.map(({ name, error }) => html("small", { class: "problem" }, `${name} is not scored: ${error}`)),
      ];
    },
  );
}
