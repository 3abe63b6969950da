// Shows the open tree beside another, with their differences and replays, and lets the designer take branches.

import { code, div, html, small, table } from "../dom.js";
import { decimalsFor, number } from "../format.js";
import { brokenMark, limitRows } from "../limits.js";
import { drawTree } from "../tree.js";
import { comparison, latest, send } from "./api.js";
import { notify, sentence } from "./dialog.js";
import { blank, button, menu, panel, switcher } from "./form.js";
import { graphSwitch, treeView } from "./outline.js";
import { ranked, standing, star } from "./ranking.js";
import { follow, goTo, openTree, part, state, update } from "./store.js";
import { watch } from "./watch.js";

function others() {
  return state.view.known.filter((known) => !["open", "without"].includes(known.kind));
}

/** Returns the tree that was chosen for comparison. If none was, the best is chosen. */
function other() {
  const known = others().find(({ id }) => id === state.compared) ?? ranked(others()).at(0);
  state.compared = known?.id ?? "";
  return known;
}

/** @param {number} node */
async function take(node) {
  const answer = await send("take", { id: state.compared, node });
  if (answer) notify(`${answer.words} Undo takes that back.`);
}

/** @param {Comparison} trees */
function drawBoth({ open, other, changes, origins }) {
  const left = drawTree(open);
  for (const { change, old } of changes)
    left.boxes[old ?? -1]?.append(html("span", { class: `tag ${change}` }, change));
  const right = drawTree(other, ({ was }) => was && small("was ", code(was)), true);
  // A branch differs if it has a change, or if the one that it comes from has lost a node.
  const differs = (/** @type {HTMLElement} */ box, /** @type {number} */ node) =>
    box.parentElement?.querySelector(".tag:is(.added, .edited, .moved)") ||
    left.boxes[origins[node] ?? -1]?.parentElement?.querySelector(":scope > ul .tag:is(.removed, .moved)");
  right.boxes.forEach((box, node) => {
    const attributes = {
      class: "take",
      "aria-label": `Take ${other.nodes[node].label}`,
      title: "Take this branch",
      "data-once": true,
    };
    if (node > 0 && differs(box, node)) box.append(button("Take", () => take(node), attributes));
  });
  return [left.element, [changes.length === 0 && blank("It is the same as your tree."), right.element]];
}

/** @param {(Score | null | undefined)[]} scores */
function termTable(scores) {
  const names = (state.view.settings?.terms ?? [])
    .map(({ name }) => name)
    .filter((name) => scores.some((score) => score?.terms[name]));
  const decimals = decimalsFor(scores.flatMap((score) => Object.values(score?.terms ?? {})));
  const rows = names.map((name) => {
    const [open, other] = scores.map((score) => score?.terms[name]);
    const [openText, otherText] = [open, other].map((points) => number(points, decimals));
    const verdict = openText !== otherText && ((other ?? 0) > (open ?? 0) ? "better" : "worse");
    return [code(name), openText, html("span", { class: verdict }, otherText)];
  });
  const limits = limitRows(scores.map((score) => score?.limits ?? []));
  return [
    limits.length > 0 && table("Limits", ["Limit", "Yours", "Other"], limits),
    table("Points", ["Term", "Yours", "Other"], rows),
  ];
}

function differences() {
  const views = ["Your tree", "The other tree"].map(treeView);
  const title = (/** @type {Known} */ { kind, name }) => html("h2", {}, kind === "open" ? `Yours: ${name}` : name);
  const heading = (/** @type {() => Known | undefined} */ select) =>
    part(
      div("row spread"),
      select,
      (known) =>
        known && [title(known), div("row", brokenMark(known.standing.score?.limits ?? []), standing(known.standing))],
    );
  const points = part(div("body"), () => [openTree(), other()].map((known) => known?.standing.score), termTable);
  const sides = [panel(heading(openTree), views[0].element), panel(heading(other), views[1].element)];
  const element = div("view differences", sides, panel("Points by term", points));
  const load = latest(async (/** @type {string | undefined} */ id) => {
    const fail = (/** @type {Error} */ error) => [blank(sentence(error.message)), null];
    const drawn = id
      ? await comparison(id).then(drawBoth, fail)
      : [null, blank("There is no other tree yet. Evolve one.")];
    views.forEach((view, side) => view.show(drawn[side]));
  });
  follow(
    element,
    ({ editor }) => [other()?.id, other()?.digest, editor?.text, editor?.main],
    ([id]) => load(id ?? undefined),
  );
  return element;
}

export function compareView() {
  const replays = watch(() => [openTree(), other()]);
  const sheets = switcher({ Differences: differences(), Replays: html("section", { class: "panel" }, replays) });
  const choice = part(
    div("row"),
    ({ settings }) => {
      const known = other();
      const all = others().map(({ id, name }) => [id, name]);
      return known && { known: { ...known, standing: { done: 0, all: 0 } }, all, canPlay: settings?.controls };
    },
    (shown) =>
      shown && [
        menu("Compare with", shown.all, shown.known.id, (compared) => update({ compared })),
        star(shown.known),
        button("Take all of it", () => take(0), { class: "primary", "data-once": true }),
        shown.canPlay && button("Play against it", () => goTo("play", { opponent: shown.known.id })),
      ],
  );
  return div("view compare", div("row spread", choice, div("row wide", graphSwitch(), sheets.buttons)), sheets.body);
}
