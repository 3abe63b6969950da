// Buttons and fields.

import { div, html, refill } from "../dom.js";
import { ask, notify, sentence } from "./dialog.js";
import { update } from "./store.js";

/**
 * @param {Content} content
 * @param {() => unknown} onClick
 * @param {Attributes} attributes
 */
export function button(content, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, content);
  // What cannot sensibly be done twice in a row ignores the second click of a double click.
  element.addEventListener("click", ({ detail }) => (detail < 2 || !attributes["data-once"]) && onClick());
  return element;
}

/**
 * Creates the field that all typed values go through. It reports its text when Enter is pressed or the focus leaves. Text that
 * `fault` objects to is never dropped without a word. After Enter it stays to be corrected, and Escape takes it back.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} onChange
 * @param {Attributes} attributes
 * @param {(text: string) => string | false} fault Says what the value must be, if the text is not that.
 */
export function textField(label, value, onChange, attributes = {}, fault = () => false) {
  const input = html("input", { type: "text", value, "aria-label": label, spellcheck: "false", ...attributes });
  const commit = (/** @type {boolean} */ isLeaving) => {
    const need = input.value !== input.defaultValue && fault(input.value);
    input.ariaInvalid = String(Boolean(need) && !isLeaving);
    if (need) {
      notify(new Error(`“${label}” must be ${need}${isLeaving ? `, so it stays ${input.defaultValue}` : ""}.`));
      if (isLeaving) input.value = input.defaultValue;
    } else if (input.value !== input.defaultValue) onChange((input.defaultValue = input.value));
  };
  input.addEventListener("change", () => input === document.activeElement && commit(false));
  input.addEventListener("blur", () => commit(true));
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") input.value = input.defaultValue;
    if (key === "Escape" || key === "Enter") commit(false);
  });
  return input;
}

/**
 * @param {string} label
 * @param {number | undefined} value
 * @param {(value: number) => unknown} onChange
 * @param {{min?: number, max?: number, isWhole?: boolean, fault?: (value: number) => string | false}} limits
 */
export function numberField(label, value, onChange, { min = -Infinity, max = Infinity, isWhole, fault } = {}) {
  const [hasMin, hasMax] = [min, max].map((limit) => Math.abs(limit) < Number.MAX_SAFE_INTEGER);
  const range =
    hasMin && hasMax ? ` from ${min} to ${max}` : hasMin ? ` of at least ${min}` : hasMax ? ` of at most ${max}` : "";
  const kind = `a ${isWhole ? "whole " : ""}number${range}`;
  const check = (/** @type {string} */ text) => {
    const typed = text.trim() === "" ? NaN : Number(text);
    if (text.includes(",")) return `${kind}, written with a point and no comma`;
    if (!(Number.isFinite(typed) && typed >= min && typed <= max) || (isWhole && !Number.isInteger(typed))) return kind;
    return fault?.(typed) ?? false;
  };
  const attributes = { class: "number", inputmode: "decimal", title: sentence(kind) };
  return textField(label, String(value ?? ""), (text) => onChange(Number(text)), attributes, check);
}

/**
 * A button that opens a list to pick one action from. Unlike in a menu, no arrow key can set one off.
 * @param {string} label
 * @param {string[]} names
 * @param {(index: number) => unknown} onPick
 */
export function picker(label, names, onPick) {
  return button(`${label}…`, async () => {
    const picks = names.map((name, index) => html("button", { value: index + 1 }, name));
    const picked = await ask(label, div("picks", picks), []);
    if (picked) onPick(Number(picked) - 1);
  });
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const input = html("input", { type: "checkbox", checked, "aria-label": label });
  input.addEventListener("change", () => onChange(input.checked));
  return input;
}

/**
 * @param {string} label
 * @param {(string | string[])[]} options Each is a text, or a value and its text.
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function menu(label, options, chosen, onChange) {
  const items = options.map((option) => {
    const [value, text] = typeof option === "string" ? [option, option] : option;
    return html("option", { value, selected: value === chosen }, text);
  });
  const select = html("select", { "aria-label": label }, items);
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

/**
 * @param {Content} label
 * @param {Content[]} controls
 */
export function labelled(label, ...controls) {
  return html("label", {}, html("span", {}, label), controls);
}

/**
 * A column of a view, with a heading that stays and a body that scrolls.
 * @param {Content} heading
 * @param {Content[]} content
 */
export function panel(heading, ...content) {
  const title = typeof heading === "string" ? html("h2", {}, heading) : heading;
  return html("section", { class: "panel" }, html("header", {}, title), content);
}

/** @param {string} text */
export function blank(text) {
  return html("p", { class: "blank" }, text);
}

/**
 * Buttons that show one of several elements in a body.
 * @param {Record<string, HTMLElement>} sheets
 */
export function switcher(sheets) {
  const body = div("sheet");
  const show = (/** @type {string} */ name) => {
    for (const tab of buttons) tab.ariaPressed = String(tab.textContent === name);
    refill(body, sheets[name]);
  };
  const buttons = Object.keys(sheets).map((name) =>
    button(name, () => {
      show(name);
      update();
    }),
  );
  show(Object.keys(sheets)[0]);
  return { body, buttons: div("segments", buttons) };
}
