// Dragging nodes into a tree and within it.

import { edit } from "./api.js";

/** @typedef {{entry: PaletteEntry} | {node: number}} Dragged */

/** The share of a box's height at each end where a drop lands beside the node. */
const EDGE = 0.25;

/** @type {Dragged | null} */
let dragged = null;

/**
 * @param {HTMLElement} element
 * @param {Dragged} payload
 */
export function draggable(element, payload) {
  element.draggable = true;
  element.addEventListener("dragstart", (event) => {
    dragged = payload;
    event.dataTransfer?.setData("application/x-btlab-node", "");
  });
  element.addEventListener("dragend", () => (dragged = null));
  return element;
}

/**
 * Finds where a drop would land. Only the height of the mouse counts, however far to the side it is.
 * @param {HTMLElement[]} boxes
 * @param {DragEvent} event
 * @param {boolean} wraps
 * @returns {{target: number, place: Place}}
 */
function aim(boxes, { clientY, shiftKey }, wraps) {
  const target = boxes.findIndex((box) => box.getBoundingClientRect().bottom + 2 >= clientY);
  if (target < 0) {
    const root = boxes.findLastIndex((box) => box.ariaLevel === "1");
    return { target: root, place: "leaf" in boxes[root].dataset ? "after" : "inside" };
  }
  const box = boxes[target];
  const { top, height } = box.getBoundingClientRect();
  const [share, isLeaf] = [(clientY - top) / height, "leaf" in box.dataset];
  if (wraps && shiftKey) return { target, place: "around" };
  if (share < EDGE) return { target, place: "before" };
  if (share > 1 - EDGE) {
    // The place right under a node is that of its first child.
    const hasChild = Number(boxes[target + 1]?.ariaLevel) > Number(box.ariaLevel);
    if (hasChild) return { target: target + 1, place: "before" };
    return { target, place: isLeaf ? "after" : "inside" };
  }
  if (!isLeaf) return { target, place: "inside" };
  return { target, place: wraps ? "around" : share < 0.5 ? "before" : "after" };
}

/** @param {HTMLElement} area It holds the boxes of all nodes, in the order of their numbers. */
export function acceptDrops(area) {
  const clear = () => area.querySelector("[data-drop]")?.removeAttribute("data-drop");
  const point = (/** @type {DragEvent} */ event) => {
    const boxes = /** @type {HTMLElement[]} */ ([...area.querySelectorAll(".node")]);
    clear();
    if (!dragged || boxes.length === 0) return null;
    const spot = aim(boxes, event, "entry" in dragged && dragged.entry.wraps);
    if ("node" in dragged && boxes[dragged.node].parentElement?.contains(boxes[spot.target])) return null;
    event.preventDefault();
    boxes[spot.target].dataset.drop = spot.place;
    return spot;
  };
  area.addEventListener("dragenter", point);
  area.addEventListener("dragover", point);
  area.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && area.contains(relatedTarget))) clear();
  });
  area.addEventListener("drop", (event) => {
    const spot = point(event);
    clear();
    if (!spot || !dragged) return;
    if ("entry" in dragged) edit("insert", { text: dragged.entry.text, ...spot });
    else edit("move", { node: dragged.node, ...spot });
  });
}
