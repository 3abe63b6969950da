// Dragging nodes into a tree and within it.

import { edit } from "./api.js";

/** @typedef {{entry: PaletteEntry} | {node: number}} Dragged */

/** The share of a box at each end where a drop lands beside the node. */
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

/** @typedef {{target: number, place: Place}} Spot */

/**
 * Where a drop lands on a box, at a share of the way along the direction in which siblings follow each other.
 * @param {number} share
 * @param {HTMLElement} box
 * @param {boolean} wraps
 * @returns {Place}
 */
function placeOn(share, box, wraps) {
  if (share < EDGE || share > 1 - EDGE) return share < EDGE ? "before" : "after";
  if (!("leaf" in box.dataset)) return "inside";
  return wraps ? "around" : share < 0.5 ? "before" : "after";
}

/**
 * In an outline, only the height of the mouse counts, however far to the side it is.
 * @param {HTMLElement[]} boxes
 * @param {DragEvent} event
 * @param {boolean} wraps
 * @returns {Spot}
 */
function aimInOutline(boxes, { clientY }, wraps) {
  const target = boxes.findIndex((box) => box.offsetParent && box.getBoundingClientRect().bottom + 2 >= clientY);
  if (target < 0) {
    const root = boxes.findLastIndex((box) => box.ariaLevel === "1");
    return { target: root, place: "leaf" in boxes[root].dataset ? "after" : "inside" };
  }
  const box = boxes[target];
  const { top, height } = box.getBoundingClientRect();
  const place = placeOn((clientY - top) / height, box, wraps);
  if (place !== "after" || "leaf" in box.dataset || box.parentElement?.matches(".folded")) return { target, place };
  // The place right under a node is that of its first child.
  return box.nextElementSibling ? { target: target + 1, place: "before" } : { target, place: "inside" };
}

/**
 * In a graph, the nearest box counts. Beside it is before or after it, and right under it is inside it.
 * @param {HTMLElement[]} boxes
 * @param {DragEvent} event
 * @param {boolean} wraps
 * @returns {Spot}
 */
function aimInGraph(boxes, { clientX: x, clientY: y }, wraps) {
  const distances = boxes.map((box) => {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return box.offsetParent
      ? Math.hypot(Math.max(left - x, x - right, 0), 2 * Math.max(top - y, y - bottom, 0))
      : Infinity;
  });
  const target = distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance)));
  const box = boxes[target];
  const { left, width, bottom } = box.getBoundingClientRect();
  const isInside = !("leaf" in box.dataset) && (box.ariaLevel === "1" || y > bottom);
  return { target, place: isInside ? "inside" : placeOn((x - left) / width, box, wraps) };
}

/** @param {HTMLElement} area It holds the boxes of all nodes, in the order of their numbers. */
export function acceptDrops(area) {
  const clear = () => area.querySelector("[data-drop]")?.removeAttribute("data-drop");
  const point = (/** @type {DragEvent} */ event) => {
    const boxes = /** @type {HTMLElement[]} */ ([...area.querySelectorAll(".node")]);
    clear();
    if (!dragged || boxes.length === 0) return null;
    const wraps = "entry" in dragged && dragged.entry.wraps;
    const spot = (area.matches(".graph") ? aimInGraph : aimInOutline)(boxes, event, wraps);
    if (wraps && event.shiftKey) spot.place = "around";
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
