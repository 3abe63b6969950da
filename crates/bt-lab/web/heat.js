// Tables whose cells are tinted by their scores, and open a tree.

import { html, refill } from "btlab/dom.js";

/**
 * Returns a function that tints a score by its rank, so that one outlier does not make the others look alike.
 * @param {(Estimate | null)[]} scores
 */
export function heat(scores) {
  const means = [...new Set(scores.flatMap((score) => (score ? [score.mean] : [])))].sort((a, b) => a - b);
  const ranks = new Map(means.map((mean, rank) => [mean, rank / Math.max(1, means.length - 1)]));
  return (/** @type {Estimate | null} */ score) => `--heat: ${ranks.get(score?.mean ?? NaN) ?? 0}`;
}

/**
 * Creates a group of buttons of which one is pressed, and an element that shows what that button opens.
 */
export function opener() {
  const detail = html("div", { class: "detail", "aria-live": "polite" });
  /** @type {HTMLButtonElement | undefined} */
  let pressed;
  /**
   * @param {Attributes} attributes
   * @param {string} text
   * @param {() => Content} open
   */
  function button(attributes, text, open) {
    const element = html("button", { ...attributes, type: "button", "aria-pressed": "false" }, text);
    element.addEventListener("click", () => {
      if (pressed) pressed.ariaPressed = "false";
      [pressed, element.ariaPressed] = [element, "true"];
      refill(detail, open());
      if (detail.isConnected) detail.scrollIntoView({ block: "nearest" });
    });
    return element;
  }
  return { detail, button };
}
