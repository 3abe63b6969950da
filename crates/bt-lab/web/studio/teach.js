// A person teaches a query node by giving orders.

import { html } from "../dom.js";
import { counted, plain } from "../format.js";
import { change, send } from "./api.js";
import { notify } from "./dialog.js";
import { button, numberField, panel } from "./form.js";
import { LiveGame } from "./live.js";
import { follow, goTo, part, state, update } from "./store.js";

/** @typedef {(op: string, details?: object) => Promise<void>} Teach */

/**
 * @param {Lesson} lesson
 * @param {LiveFrame["ending"]} ending
 */
function advice({ is_test, order }, ending) {
  if (ending) return "This game is over. Begin a new one to go on: what was taught stays.";
  if (!is_test)
    return order === null
      ? "Time stands still until you give an order."
      : "Give another order whenever the situation calls for it.";
  return order === null
    ? "It acts on what it has learned. An order corrects it."
    : "You are correcting it. Give that order again to hand back.";
}

async function conclude() {
  const { id, agreement = 0 } = (await send("conclude")) ?? {};
  if (id === undefined) return;
  notify(`This tree gives your order in ${Math.round(100 * agreement)}% of the cases.`);
  goTo("compare", { compared: id });
}

/** @param {Lesson} lesson */
async function useCases({ cases_key, file }) {
  if (await change("world", { key: [cases_key], text: JSON.stringify(file) }))
    notify(`The query nodes of your trees now follow ${file}.`);
}

/**
 * @param {Lesson} lesson
 * @param {Teach} teach
 * @param {(action: number) => void} order
 */
function lessonForm(lesson, teach, order) {
  const { is_test, attributes, actions, can_take_back, cases_key } = lesson;
  const hasCases = actions.some(({ cases }) => cases > 0);
  const mode = (/** @type {string} */ name, /** @type {boolean} */ own) =>
    button(name, () => teach("test", { is_test: own }), {
      "aria-pressed": String(own === is_test),
      disabled: own && !hasCases,
    });
  return [
    html("div", { class: "segments" }, mode("Train", false), mode("Test", true)),
    html("p", { class: "remark advice" }),
    html("h3", {}, "Orders"),
    actions.map(({ name }, index) =>
      button(
        [html("kbd", {}, index < 9 && String(index + 1)), html("code", {}, name), html("small")],
        () => order(index),
        { class: "order", "aria-label": `Order ${name}`, "aria-pressed": String(index === lesson.order) },
      ),
    ),
    html("h3", { class: "row spread" }, html("span", {}, "What it sees"), html("span", {}, "Weight")),
    attributes.map(({ name, range: [min, max], weight }) =>
      html(
        "div",
        { class: "attribute" },
        html("code", {}, name),
        html("output", { "aria-live": "off" }),
        html("meter", { min, max, "aria-label": name }),
        numberField(`${name} weight`, weight, (weight) => teach("weigh", { attribute: name, weight }), { min: 0 }),
      ),
    ),
    html(
      "div",
      { class: "row wraps actions" },
      button("Turn it into a tree", conclude, { class: "primary", disabled: !hasCases }),
      cases_key !== null && button("Use in query nodes", () => useCases(lesson), { disabled: !hasCases }),
      button("Take back", () => teach("take_back"), {
        disabled: !can_take_back,
        "data-undo": true,
        title: "The last order, or forgetting. Ctrl+Z",
      }),
      button("Forget all", () => teach("forget"), { disabled: !hasCases }),
    ),
  ];
}

/**
 * Writes into the form what changes with every step.
 * @param {HTMLElement} form
 * @param {Lesson} lesson
 * @param {LiveFrame["ending"]} ending
 */
function showSituation(form, lesson, ending) {
  const { attributes, actions, action } = lesson;
  for (const own of form.querySelectorAll(".advice")) own.textContent = advice(lesson, ending);
  form.querySelectorAll("meter").forEach((meter, index) => (meter.value = attributes[index].value));
  form.querySelectorAll("output").forEach((output, index) => (output.value = plain(attributes[index].value)));
  form
    .querySelectorAll(".order small")
    .forEach((count, index) => (count.textContent = counted(actions[index].cases, "case")));
  form.querySelectorAll(".order").forEach((own, index) => (own.ariaCurrent = String(index === action)));
}

export function teachView() {
  const live = new LiveGame("learn", ({ focus }) => {
    live.view.selected = focus;
    update();
  });
  /** @type {Teach} */
  const teach = async (op, details = {}) => {
    await live.send({ do: "teach", teaching: { op, ...details } });
    const lesson = live.frame?.lesson;
    if (["order", "test", "new_game"].includes(op)) live.run(Boolean(lesson?.is_test || lesson?.order !== null));
  };
  const order = (/** @type {number} */ action) =>
    teach("order", { action: action === live.frame?.lesson?.order ? null : action });
  addEventListener("keydown", (event) => {
    const action = /^(Digit|Numpad)[1-9]$/.test(event.code) ? Number(event.code.at(-1)) - 1 : -1;
    if (live.hears(event) && !event.repeat && live.frame?.lesson?.actions[action]) order(action);
  });
  const form = part(
    html("div", { class: "body lesson" }),
    () => {
      const lesson = live.frame?.lesson;
      // Without what changes with every step.
      return (
        lesson && {
          ...lesson,
          action: null,
          attributes: lesson.attributes.map((own) => ({ ...own, value: 0 })),
          actions: lesson.actions.map((own) => ({ ...own, cases: Math.sign(own.cases) })),
        }
      );
    },
    (lesson) => lesson && lessonForm(lesson, teach, order),
  );
  follow(
    form,
    () => [live.frame?.lesson, live.frame?.ending, state.refusals],
    () => live.frame?.lesson && showSituation(form, live.frame.lesson, live.frame.ending),
  );
  const heading = html(
    "div",
    { class: "row wide" },
    button("New game", () => teach("new_game")),
    live.controls,
  );
  const element = html(
    "div",
    { class: "view teach" },
    panel(heading, html("div", { class: "body game" }, live.keys, live.field)),
    panel("The lesson", form),
  );
  let world = state.view.settings?.world_key;
  follow(
    element,
    ({ settings }) => settings?.world_key,
    (key) => {
      live.send(key === world ? { do: "learn", keys: {} } : { do: "teach", teaching: { op: "new_game" } });
      world = key;
    },
  );
  return element;
}
