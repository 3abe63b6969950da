// Dragging nodes into a tree and within it.

import { div } from "../dom.js";
import { edit } from "./api.js";

/** @typedef {{entry: PaletteEntry} | {node: number}} Dragged */

/** The share of a box at each end where a drop lands beside the node. */
const EDGE = 0.25;
/** A press becomes a drag after this many pixels. */
const DRAG_PIXELS = 5;
/** The tree scrolls while the mouse is this near to its edge, by some pixels in each frame. */
const [SCROLL_MARGIN, SCROLL_PIXELS] = [16, 8];

/**
 * Lets an element be dragged into the open tree. It follows the pointer by itself, because a browser's own drag and drop
 * allows no scrolling by wheel and differs between browsers.
 * @param {HTMLElement} element
 * @param {Dragged} dragged
 */
export function draggable(element, dragged) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0 || press.pointerType === "touch") return;
    const [ending, ghost] = [new AbortController(), div("ghost", element.querySelector("code")?.textContent)];
    const options = { signal: ending.signal, capture: true };
    let at = press;
    const animate = () => {
      if (ending.signal.aborted) return;
      scrollNearEdge(at);
      aim(dragged, at);
      requestAnimationFrame(animate);
    };
    const move = (/** @type {PointerEvent} */ event) => {
      at = event;
      ghost.style.translate = `${at.clientX}px ${at.clientY}px`;
      if (ghost.isConnected || Math.hypot(at.clientX - press.clientX, at.clientY - press.clientY) < DRAG_PIXELS) return;
      document.body.append(ghost);
      animate();
    };
    const end = () => {
      ending.abort();
      ghost.remove();
      unmark();
    };
    const drop = (/** @type {PointerEvent} */ event) => {
      const spot = ghost.isConnected && aim(dragged, event);
      end();
      if (spot && "entry" in dragged) edit("insert", { text: dragged.entry.text, ...spot });
      else if (spot) edit("move", { ...dragged, ...spot });
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", drop, options);
    addEventListener("pointercancel", end, options);
    addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
  });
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
 * @param {PointerEvent} event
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
 * @param {PointerEvent} event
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

/**
 * The frame of the open tree, if the mouse is in it.
 * @param {PointerEvent} event
 */
function frameAt({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY)?.closest(".outline .frame");
}

/** @param {PointerEvent} event */
function scrollNearEdge(event) {
  const frame = frameAt(event);
  if (!frame) return;
  const { left, right, top, bottom } = frame.getBoundingClientRect();
  const way = (/** @type {number} */ at, /** @type {number} */ low, /** @type {number} */ high) =>
    SCROLL_PIXELS * (Number(at > high - SCROLL_MARGIN) - Number(at < low + SCROLL_MARGIN));
  frame.scrollBy(way(event.clientX, left, right), way(event.clientY, top, bottom));
}

function unmark() {
  document.querySelector("[data-drop]")?.removeAttribute("data-drop");
}

/**
 * Marks the spot where a drop would land, and returns it.
 * @param {Dragged} dragged
 * @param {PointerEvent} event
 */
function aim(dragged, event) {
  unmark();
  const frame = frameAt(event);
  const boxes = /** @type {HTMLElement[]} */ ([...(frame?.querySelectorAll(".node") ?? [])]);
  if (boxes.length === 0) return null;
  const wraps = "entry" in dragged && dragged.entry.wraps;
  const spot = (frame?.closest(".graph") ? aimInGraph : aimInOutline)(boxes, event, wraps);
  if (wraps && event.shiftKey) spot.place = "around";
  if ("node" in dragged && boxes[dragged.node].parentElement?.contains(boxes[spot.target])) return null;
  boxes[spot.target].dataset.drop = spot.place;
  return spot;
}
