// Notices and questions.

import { html, refill } from "../dom.js";
import { button } from "./form.js";

const NOTICE_MILLISECONDS = 7000;

export const notice = html("div", { class: "notice", role: "alert" });
let timer = 0;

/**
 * The server's messages begin in lower case, as in a terminal.
 * @param {string} message
 */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** @param {Error | string} news */
export function notify(news) {
  const text = news instanceof Error ? sentence(news.message) : news;
  notice.classList.toggle("error", news instanceof Error);
  refill(
    notice,
    html("span", {}, text),
    button("×", () => refill(notice), { "aria-label": "Dismiss", class: "bare" }),
  );
  clearTimeout(timer);
  timer = setTimeout(() => refill(notice), NOTICE_MILLISECONDS + 30 * text.length);
}

/**
 * Returns the answer that was chosen, or an empty text. The first is the one that Enter gives.
 * @param {string} title
 * @param {Content} content
 * @param {string[]} answers
 * @returns {Promise<string>}
 */
export function ask(title, content, answers) {
  const buttons = answers.map((value, index) => html("button", { value, class: index === 0 && "primary" }, value));
  const form = html("form", { method: "dialog" }, html("h2", {}, title), content);
  const dialog = html("dialog", { "aria-label": title }, form);
  form.append(
    html(
      "div",
      { class: "row" },
      buttons,
      button("Cancel", () => dialog.close("")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}
