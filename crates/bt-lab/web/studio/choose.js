// The designer chooses between two behaviors, and sees the fitness function that follows from that.

import { code, div, html, small, table } from "../dom.js";
import { counted, decimalsFor, number } from "../format.js";
import { change, request, send } from "./api.js";
import { notify, sentence } from "./dialog.js";
import { blank, button, labelled, menu, panel } from "./form.js";
import { follow, goTo, part, state } from "./store.js";
import { replays } from "./watch.js";

const BUDGETS = [100, 300, 1000, 3500];
/** Each answer, with its button and its key. */
const ANSWERS = { left: ["Left is better", "1"], neither: ["Neither", "2"], right: ["Right is better", "3"] };
/** About this many answers give a useful function. */
const ENOUGH_CHOICES = 20;

let budget = 1000;

/** @type {(op: string, details?: object) => Promise<unknown>} */
const step = (op, details = {}) => send("choosing", { step: { op, ...details } });
const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;

/** @param {string} better */
function answer(better) {
  const { question, choices } = state.view.choosing ?? {};
  const [left, right] = question?.pair ?? [];
  if (question) step("choose", { choice: { left, right, better }, after: choices?.length });
}

function breeder() {
  return part(
    div("row wraps"),
    ({ choosing }) => ({
      progress: choosing?.breeding,
      hasTrees: Boolean(choosing?.trees),
      error: choosing?.breeding_error,
    }),
    ({ progress, hasTrees, error }) => {
      if (progress) {
        const bar = html("progress", { value: progress[0], max: progress[1], "aria-label": "Breeding" });
        return [small("Breeding"), bar, button("Stop", () => step("stop_breeding"))];
      }
      const budgets = BUDGETS.map((count) => [String(count), counted(count, "trial")]);
      return [
        labelled(
          "Budget",
          menu("Budget", budgets, String(budget), (count) => (budget = Number(count))),
        ),
        button(hasTrees ? "Breed more trees" : "Breed trees", () => step("breed", { trials: budget }), {
          class: !hasTrees && "primary",
        }),
        error && html("small", { class: "problem error" }, sentence(error)),
      ];
    },
  );
}

/** @param {Choosing["question"] | undefined} question */
function measureTable(question) {
  const [left, right] = question?.measures ?? [{}, {}];
  const rows = Object.keys(left).flatMap((name) => {
    const texts = [left, right].map((means) => number(means[name], decimalsFor([left[name], right[name]])));
    return texts[0] === texts[1] ? [] : [[code(name), ...texts]];
  });
  return rows.length > 0 && table("What the game measured", ["On average", "Left", "Right"], rows);
}

function questionPanel() {
  const pair = () => state.view.choosing?.question?.pair;
  const { element, rewind } = replays(pair, async (trees, trial) => {
    if (!trees) throw new Error("");
    return request(`question?left=${trees[0]}&right=${trees[1]}&trial=${trial}`);
  });
  const intro = part(
    html("div"),
    ({ choosing }) => ({ error: choosing?.error, trees: choosing?.trees, hasQuestion: Boolean(choosing?.question) }),
    ({ error, trees, hasQuestion }) => {
      if (error) return html("p", { class: "problem error" }, sentence(error));
      if (hasQuestion) return null;
      return blank(
        trees
          ? "There is nothing left to ask about these trees. Breed more."
          : "First breed some trees that behave very differently. They descend from the trees that the studio knows.",
      );
    },
  );
  element.prepend(intro);
  element.append(part(div("measured"), ({ choosing }) => choosing?.question, measureTable));
  const answers = part(
    div("row"),
    ({ choosing }) => Boolean(choosing?.question),
    (isOpen) =>
      Object.entries(ANSWERS).map(([better, [name, key]]) =>
        button(name, () => answer(better), {
          class: isOpen && better !== "neither" && "primary",
          disabled: !isOpen,
          title: `Key ${key}`,
        }),
      ),
  );
  follow(element, pair, rewind);
  addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
    const isTyping = target instanceof Element && target.matches("select, dialog *");
    const [better] = Object.entries(ANSWERS).find(([, [, own]]) => own === key) ?? [];
    if (better && element.isConnected && !(isTyping || repeat || ctrlKey || metaKey || altKey)) answer(better);
  });
  return panel(div("row spread wraps", answers, breeder()), element);
}

/** @param {Choosing["preferences"][0]} preference */
function preferenceItem({ words, share, certainty }) {
  const parts = words.split("`").map((text, index) => (index % 2 ? code(text) : text));
  return html("li", {}, parts, small(`${percent(share)} of the score · ${percent(certainty)} sure`));
}

async function use() {
  if (await change("learned", {})) notify("It is the project’s fitness function now. Edit it under Fitness, or undo.");
}

/** @param {Choosing} choosing */
function learned({ choices, preferences, certainty, table, is_in_use }) {
  const items = choices.map(({ left, right, better }, index) => {
    const [one, other] = (better === "right" ? [right, left] : [left, right]).map((tree) => `tree ${tree + 1}`);
    const back = button("×", () => step("take_back", { index }), {
      class: "bare",
      "aria-label": `Take back choice ${index + 1}`,
    });
    return html(
      "li",
      { value: index + 1 },
      div("row spread", `${one} ${better === "neither" ? "ties with" : "over"} ${other}`, back),
    );
  });
  return [
    preferences.length === 0
      ? blank(`Nothing yet. About ${ENOUGH_CHOICES} choices give a useful function.`)
      : [
          html("ul", { class: "preferences", "aria-label": "What was learned" }, preferences.map(preferenceItem)),
          html(
            "p",
            { role: "status" },
            `It is expected to order ${percent(certainty)} of all pairs of these trees as you would.`,
          ),
          html("pre", {}, code(table)),
          is_in_use
            ? button("Evolve with it", () => goTo("evolve"))
            : button("Use as fitness", use, {
                class: choices.length >= ENOUGH_CHOICES && "primary",
                title: "It replaces all terms but the limits",
              }),
        ],
    items.length > 0 && [
      html("h3", {}, counted(items.length, "choice")),
      html("ol", { reversed: true }, items.reverse()),
    ],
  ];
}

export function chooseView() {
  const result = part(
    div("body learned"),
    ({ choosing }) => choosing && !choosing.error && { ...choosing, breeding: null },
    (choosing) => choosing && learned(choosing),
  );
  return div("view choose", questionPanel(), panel("What you seem to want", result));
}
