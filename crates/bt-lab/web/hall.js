// The hall of fame: each role's champions against earlier and later opponents.

import { div, html, remark, table } from "btlab/dom.js";
import { decimalsFor, estimate } from "btlab/format.js";
import { heat, opener } from "btlab/heat.js";
import { card } from "btlab/tree.js";

/** @param {number} era */
function championName(era) {
  return era === 0 ? "start" : `era ${era}`;
}

/** @param {Hall} hall */
function ladder({ role, opponents, champions }) {
  const { detail, button } = opener();
  const decimals = decimalsFor(champions.flatMap(({ scores }) => scores.map((score) => score?.mean)));
  const tints = opponents.map((_, column) => heat(champions.map(({ scores }) => scores[column])));
  const buttons = champions.map(({ era, drawing }) =>
    button({}, championName(era), () => card(`${role}, ${championName(era)}`, drawing)),
  );
  buttons.at(-1)?.click();
  const rows = champions.map(({ scores }, row) => [
    buttons[row],
    ...scores.map((score, column) =>
      html("span", { class: "cell", style: tints[column](score) }, estimate(score, decimals)),
    ),
  ]);
  const grid = table(`The champions of ${role}`, ["against", ...opponents.map(championName)], rows);
  return [html("h3", {}, role), div("split", div("heat", grid), detail)];
}

/** @param {ReportData} report */
export function hallSection(report) {
  if (report.halls.length === 0) return null;
  return [
    remark(
      "Each row is a champion, and opens its tree; in a role’s folder hall/, the era is the file’s name. Each column is a set of opponents from that time, on fresh seeds. ",
      "Progress is real where scores rise down every column.",
    ),
    report.halls.map(ladder),
  ];
}
