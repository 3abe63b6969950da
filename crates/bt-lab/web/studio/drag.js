// Dragging nodes into a tree and within it.

import { edit } from "./api.js";

/** @typedef {{entry: PaletteEntry} | {node: number}} Load */

/** The share of a box's height at each end where a drop lands beside the node. */
const EDGE = 0.25;

/** @type {Load | null} */
let load = null;

/**
 * @param {HTMLElement} element
 * @param {Load} own
 */
export function draggable(element, own) {
  element.draggable = true;
  element.addEventListener("dragstart", (event) => {
    load = own;
    event.dataTransfer?.setData("application/x-btlab-node", "");
  });
  element.addEventListener("dragend", () => (load = null));
  return element;
}

/**
 * The row at the height of the mouse counts, however far to the side that is.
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
    // Right under a node is where its first child stands.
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
    if (!load || boxes.length === 0) return null;
    const spot = aim(boxes, event, "entry" in load && load.entry.wraps);
    if ("node" in load && boxes[load.node].parentElement?.contains(boxes[spot.target])) return null;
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
    if (!spot || !load) return;
    if ("entry" in load) edit("insert", { text: load.entry.text, ...spot });
    else edit("move", { node: load.node, ...spot });
  });
}
