// Draws one tree, as nested lists that the style sheet lays out.

import { code, html } from "btlab/dom.js";
import { counted, estimate } from "btlab/format.js";

const LOCKS = { node: "locked", branch: "locked with all under it" };

/**
 * Returns the drawing, and the box of each node.
 * @param {Drawing} drawing
 * @param {(node: DrawnNode) => Content} [details] What to show under a node's label.
 */
export function drawTree(drawing, details, marksChanges = false) {
  const element = html("ul", { class: "tree" });
  const boxes = drawing.nodes.map((node, index) => {
    const [name, ...values] = node.label.startsWith('"') ? [node.label] : node.label.split(" ");
    const spans = values.map((value) => [" ", html("span", {}, value)]);
    const label = code(html("b", {}, name), spans);
    const marks = node.marks
      ?.filter((mark) => marksChanges || mark === "padding")
      .map((mark) => html("span", { class: `tag ${mark}` }, mark));
    const lock = node.lock && html("span", { class: "tag" }, LOCKS[node.lock]);
    const attributes = { class: "node", "data-role": node.role, "data-node": index };
    return html("div", attributes, label, lock, marks, details?.(node));
  });
  const items = boxes.map((box) => html("li", {}, box));
  drawing.nodes.forEach(({ parent }, index) => {
    if (parent !== null && items[parent].childElementCount === 1) items[parent].append(html("ul"));
    (parent === null ? element : items[parent].lastElementChild)?.append(items[index]);
  });
  return { element, boxes };
}

/** @param {string} text */
export function copyButton(text) {
  const button = html("button", { type: "button", "aria-live": "polite" }, "Copy text");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy text"), 1500);
    } catch {
      // The browser does not let this page use the clipboard, so the text is shown for copying by hand.
      const area = html("textarea", { readonly: true, rows: 8, "aria-label": "The tree as text" }, text);
      button.replaceWith(area);
      area.select();
    }
  });
  return button;
}

/**
 * A tree with its name, its figures and a button to copy it.
 * @param {string} name
 * @param {Drawing} drawing
 * @param {Content[]} about
 */
export function card(name, drawing, ...about) {
  const heading = html("header", {}, html("h3", {}, name), copyButton(drawing.text));
  return html("article", { class: "card" }, heading, about, drawTree(drawing).element);
}

/**
 * @param {Entry} entry
 * @param {number} decimals
 * @param {Content[]} about
 */
export function scoredCard(entry, decimals, ...about) {
  const size = counted(entry.drawing.nodes.length, "node");
  const figures = html("p", {}, html("strong", {}, estimate(entry.score, decimals)), ` · ${size}`);
  return card(entry.name, entry.drawing, figures, about);
}
