// A person teaches a query node by giving orders.

import { code, div, html } from "../dom.js";
import { counted, plain } from "../format.js";
import { change, send } from "./api.js";
import { notify } from "./dialog.js";
import { button, numberField, panel } from "./form.js";
import { LiveGame } from "./live.js";
import { follow, goTo, part, state, update } from "./store.js";

/** @typedef {(op: string, details?: Record<string, unknown>) => Promise<void>} Teach */

/**
 * @param {Lesson} lesson
 * @param {LiveFrame["ending"]} ending
 */
function advice({ is_test, order }, ending) {
  if (ending) return "This game is over. Begin a new one to go on: what was taught stays.";
  if (is_test && order === null) return "It acts on what it has learned. An order corrects it.";
  if (is_test) return "You are correcting it. Give that order again to hand control back.";
  if (order === null) return "Time stands still until you give an order.";
  return "Give another order whenever the situation calls for it.";
}

async function turnIntoTree() {
  const { id, agreement = 0 } = (await send("lesson_to_tree")) ?? {};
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
  const mode = (/** @type {string} */ name, /** @type {boolean} */ isTest) =>
    button(name, () => teach("test", { is_test: isTest }), {
      "aria-pressed": String(isTest === is_test),
      disabled: isTest && !hasCases,
    });
  return [
    div("segments", mode("Train", false), mode("Test", true)),
    html("p", { class: "remark advice" }),
    html("h3", {}, "Orders"),
    actions.map(({ name }, index) =>
      button([html("kbd", {}, index < 9 && String(index + 1)), code(name), html("small")], () => order(index), {
        class: "order",
        "aria-label": `Order ${name}`,
        "aria-pressed": String(index === lesson.order),
      }),
    ),
    html("h3", { class: "row spread" }, html("span", {}, "What it sees"), html("span", {}, "Weight")),
    attributes.map(({ name, range: [min, max], weight }) =>
      div(
        "attribute",
        code(name),
        html("output", { "aria-live": "off" }),
        html("meter", { min, max, "aria-label": name }),
        numberField(`${name} weight`, weight, (weight) => teach("weigh", { attribute: name, weight }), { min: 0 }),
      ),
    ),
    div(
      "row wraps actions",
      button("Turn it into a tree", turnIntoTree, { class: "primary", disabled: !hasCases }),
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
 * Updates the values in the form that change with every step.
 * @param {HTMLElement} form
 * @param {Lesson} lesson
 * @param {LiveFrame["ending"]} ending
 */
function showSituation(form, lesson, ending) {
  const { attributes, actions, action } = lesson;
  for (const line of form.querySelectorAll(".advice")) line.textContent = advice(lesson, ending);
  form.querySelectorAll("meter").forEach((meter, index) => (meter.value = attributes[index].value));
  form.querySelectorAll("output").forEach((output, index) => (output.value = plain(attributes[index].value)));
  form.querySelectorAll(".order").forEach((order, index) => {
    order.ariaCurrent = String(index === action);
    order.lastElementChild?.replaceChildren(counted(actions[index].cases, "case"));
  });
}

export function teachView() {
  const live = new LiveGame({ do: "learn" }, ({ focus }) => {
    live.view.selected = focus;
    update();
  });
  /** @type {Teach} */
  const teach = async (op, details = {}) => {
    // A weight's field must not take the next order's key.
    if (op === "weigh" && document.activeElement?.ariaLabel === `${details.attribute} weight`) live.focus();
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
    div("body lesson"),
    () => {
      const lesson = live.frame?.lesson;
      // Values that change with every step are blanked, so that they do not redraw the form.
      const attributes = lesson?.attributes.map((attribute) => ({ ...attribute, value: 0 })) ?? [];
      const actions = lesson?.actions.map((action) => ({ ...action, cases: Math.sign(action.cases) })) ?? [];
      return lesson && { ...lesson, action: null, attributes, actions };
    },
    (lesson) => lesson && lessonForm(lesson, teach, order),
  );
  follow(
    form,
    () => [live.frame?.lesson, live.frame?.ending, state.refusals],
    () => live.frame?.lesson && showSituation(form, live.frame.lesson, live.frame.ending),
  );
  const newGame = button("New game", () => teach("new_game"));
  const game = panel(div("row wide", newGame, live.controls), div("body game", live.keys, live.field));
  const element = div("view teach", game, panel("The lesson", form));
  let world = state.view.world_key;
  follow(
    element,
    (view) => view.world_key,
    (key) => {
      live.send(key === world ? { do: "learn", keys: {} } : { do: "teach", teaching: { op: "new_game" } });
      world = key;
    },
  );
  return element;
}
