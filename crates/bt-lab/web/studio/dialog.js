// Notices and questions.

import { div, html, refill } from "../dom.js";
import { button } from "./form.js";

const NOTICE_MILLISECONDS = 7000;

export const notice = html("div", { class: "notice", role: "alert" });
let timer = 0;

/**
 * Capitalizes a message. The server's begin in lower case, as in a terminal.
 * @param {string} message
 */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** @param {Error | string} message */
export function notify(message) {
  const text = message instanceof Error ? sentence(message.message) : message;
  notice.classList.toggle("error", message instanceof Error);
  const dismiss = button("×", () => refill(notice), { "aria-label": "Dismiss", class: "bare" });
  refill(notice, html("span", {}, text), dismiss);
  clearTimeout(timer);
  timer = setTimeout(() => refill(notice), NOTICE_MILLISECONDS + 30 * text.length);
}

/**
 * Shows a dialog, and returns the chosen answer, or an empty string if it is cancelled. Enter gives the first.
 * @param {string} title
 * @param {Content} content
 * @param {string[]} answers
 * @returns {Promise<string>}
 */
export function ask(title, content, answers) {
  const buttons = answers.map((value, index) => html("button", { value, class: index === 0 && "primary" }, value));
  const form = html("form", { method: "dialog" }, html("h2", {}, title), content);
  const dialog = html("dialog", { "aria-label": title }, form);
  const cancel = button(answers.length > 0 ? "Cancel" : "Close", () => dialog.close(""));
  form.append(div("row", buttons, cancel));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}
