// Buttons and fields.

import { div, html, refill } from "../dom.js";
import { update } from "./store.js";

/**
 * @param {Content} content
 * @param {() => unknown} onClick
 * @param {Attributes} attributes
 */
export function button(content, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", () => onClick());
  return element;
}

/**
 * Creates a field that reports its value, if that is valid, when Enter is pressed or the focus leaves.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} onChange
 * @param {Attributes} attributes
 */
export function textField(label, value, onChange, attributes = {}) {
  const input = html("input", { type: "text", value, "aria-label": label, spellcheck: "false", ...attributes });
  const commit = () => {
    if (input.value === input.defaultValue || !input.reportValidity()) return;
    onChange((input.defaultValue = input.value));
  };
  input.addEventListener("change", commit);
  // Text that was carried over from a redrawn field raises no change event.
  input.addEventListener("keydown", ({ key }) => key === "Enter" && commit());
  input.addEventListener("blur", () => {
    if (!input.validity.valid) input.value = input.defaultValue;
    commit();
  });
  return input;
}

/**
 * @param {string} label
 * @param {number | undefined} value
 * @param {(value: number) => unknown} onChange
 * @param {Attributes} attributes
 */
export function numberField(label, value, onChange, attributes = {}) {
  const numeric = { type: "number", step: "any", required: true, ...attributes };
  return textField(label, String(value ?? ""), (text) => onChange(Number(text)), numeric);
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
 * @param {string} label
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
