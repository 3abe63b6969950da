// The open tree beside another: how they differ, how they play, and taking from the other.

import { html, refill, table } from "../dom.js";
import { decimalsFor, number } from "../format.js";
import { drawTree } from "../tree.js";
import { latest, request, send } from "./api.js";
import { notify, sentence } from "./dialog.js";
import { blank, button, menu, panel, switcher } from "./form.js";
import { ranked, standing, star } from "./ranking.js";
import { follow, goTo, ownTree, part, state, update } from "./store.js";
import { watch } from "./watch.js";

function others() {
  return state.view.known.filter((known) => known.kind !== "open");
}

/** The one that was chosen, or else the best, which then stays. */
function other() {
  const known = others().find(({ id }) => id === state.compared) ?? ranked(others()).at(0);
  state.compared = known?.id ?? "";
  return known;
}

/** @param {number} node */
async function take(node) {
  const isTaken = await send("take", { id: state.compared, node });
  if (isTaken)
    notify(`${node === 0 ? "It is your tree now" : "The branch is in your tree now"}. Undo takes that back.`);
}

/** @param {Comparison} comparison */
function drawBoth({ own, other, changes }) {
  const left = drawTree(own);
  for (const { change, old } of changes)
    left.boxes[old ?? -1]?.append(html("span", { class: `tag ${change}` }, change));
  const right = drawTree(other, ({ was }) => was && html("small", {}, "was ", html("code", {}, was)), true);
  right.boxes.forEach((box, node) => {
    if (node > 0)
      box.append(
        button("Take", () => take(node), {
          class: "take",
          "aria-label": `Take ${other.nodes[node].label}`,
          title: "Take this branch",
        }),
      );
  });
  return [left.element, [changes.length === 0 && blank("It is the same as your tree."), right.element]];
}

/** @param {(Score | null | undefined)[]} scores */
function termTable(scores) {
  const names = (state.view.settings?.terms ?? [])
    .map(({ name }) => name)
    .filter((name) => scores.some((own) => own?.terms[name]));
  const decimals = decimalsFor(scores.flatMap((own) => Object.values(own?.terms ?? {})));
  const rows = names.map((name) => {
    const [own, other] = scores.map((score) => score?.terms[name]);
    const isBetter = (other ?? 0) > (own ?? 0);
    const texts = [own, other].map((points) => number(points, decimals));
    return [
      html("code", {}, name),
      texts[0],
      html("span", { class: texts[0] !== texts[1] && (isBetter ? "better" : "worse") }, texts[1]),
    ];
  });
  return table("Points", ["Term", "Yours", "Other"], rows);
}

function differences() {
  const bodies = ["Your tree", "The other tree"].map((label) =>
    html("div", { class: "body", role: "group", "aria-label": label }),
  );
  const heading = (/** @type {() => Known | undefined} */ select) =>
    part(
      html("div", { class: "row spread" }),
      select,
      (known) =>
        known && [
          html("h2", {}, known.kind === "open" ? `Yours: ${known.name}` : known.name),
          standing(known.standing),
        ],
    );
  const points = part(
    html("div", { class: "body" }),
    () => [ownTree(), other()].map((own) => own?.standing.score),
    termTable,
  );
  const element = html(
    "div",
    { class: "view differences" },
    panel(heading(ownTree), bodies[0]),
    panel(heading(other), bodies[1]),
    panel("Points by term", points),
  );
  const load = latest(async (/** @type {string | undefined} */ id) => {
    const fail = (/** @type {Error} */ error) => [blank(sentence(error.message)), null];
    const sides = id
      ? await request(`comparison?${new URLSearchParams({ id })}`).then(drawBoth, fail)
      : [null, blank("There is no other tree yet. Evolve one.")];
    bodies.forEach((body, side) => refill(body, sides[side]));
  });
  follow(
    element,
    ({ editor }) => [other()?.id, other()?.digest, editor?.text, editor?.main],
    ([id]) => load(id ?? undefined),
  );
  return element;
}

export function compareView() {
  const sheets = switcher({
    Differences: differences(),
    Replays: html(
      "section",
      { class: "panel" },
      watch(() => [ownTree(), other()]),
    ),
  });
  const choice = part(
    html("div", { class: "row" }),
    ({ settings }) => {
      const known = other();
      return (
        known && {
          known: { ...known, standing: { done: 0, all: 0 } },
          all: others().map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
          canPlay: settings?.controls,
        }
      );
    },
    (own) =>
      own && [
        menu("Compare with", own.all, own.known.id, (compared) => update({ compared })),
        star(own.known),
        button("Take all of it", () => take(0), { class: "primary" }),
        own.canPlay && button("Play against it", () => goTo("play", { opponent: own.known.id })),
      ],
  );
  return html(
    "div",
    { class: "view compare" },
    html("div", { class: "row spread" }, choice, sheets.buttons),
    sheets.body,
  );
}
