// Shows drawn trees as a graph from the top down, with pan, zoom and folding, or as an outline.

import { div, html, onWidth, refill } from "btlab/dom.js";

const [MIN_ZOOM, MAX_ZOOM, ZOOM_STEP] = [0.1, 2, 1.25];
/** A tree starts no smaller than this, so that it can be read. The Fit button goes further. */
const LEAST_FIRST_ZOOM = 0.7;
const [FIT_PASSES, FIT_MARGIN] = [4, 0.99];
/** A press on the background is a drag once the mouse has moved this many pixels. */
const DRAG_PIXELS = 3;

/**
 * Returns a name for each box that outlasts most edits: the names of the nodes on the way to it.
 * @param {HTMLElement[]} boxes
 */
function foldKeys(boxes) {
  /** @type {Map<Element | null | undefined, string>} */
  const keys = new Map();
  /** @type {Map<string, number>} */
  const seen = new Map();
  return boxes.map((box) => {
    const path = `${keys.get(box.parentElement?.parentElement?.closest("li")) ?? ""}/${box.querySelector("b")?.textContent}`;
    seen.set(path, (seen.get(path) ?? 0) + 1);
    keys.set(box.parentElement, `${path} ${seen.get(path)}`);
    return `${path} ${seen.get(path)}`;
  });
}

export class TreeView {
  /** @param {string} label */
  constructor(label) {
    this.zoom = 1;
    /** Whether the zoom still follows the size of the tree and of the window. */
    this.isFitting = true;
    this.folded = /** @type {Set<string>} */ (new Set());
    /** What is drawn goes in here. Call `decorate` after each change. */
    this.content = div("drawn");
    this.frame = html("div", { class: "frame", role: "group", "aria-label": label, tabindex: 0 }, this.content);
    const tool = (/** @type {string} */ text, /** @type {string} */ name, /** @type {() => void} */ act) => {
      const button = html("button", { type: "button", "aria-label": name, title: name }, text);
      button.addEventListener("click", act);
      return button;
    };
    const tools = div(
      "zooms",
      tool("−", "Zoom out", () => this.zoomTo(this.zoom / ZOOM_STEP)),
      tool("+", "Zoom in", () => this.zoomTo(this.zoom * ZOOM_STEP)),
      tool("Fit", "Fit the tree", () => this.fit(MIN_ZOOM)),
    );
    this.element = div("tree-view", this.frame, tools);
    this.listen();
    onWidth(this.element, () => this.isFitting && this.fit(LEAST_FIRST_ZOOM));
  }

  get isGraph() {
    return this.element.classList.contains("graph");
  }

  /** @param {boolean} isGraph */
  setGraph(isGraph) {
    this.element.classList.toggle("graph", isGraph);
    this.fit(LEAST_FIRST_ZOOM);
  }

  /** @param {Content[]} content */
  show(...content) {
    refill(this.content, content);
    this.decorate();
  }

  /** Gives each node that has children a button that folds them away. */
  decorate() {
    const boxes = /** @type {HTMLElement[]} */ ([...this.content.querySelectorAll(".node")]);
    foldKeys(boxes).forEach((key, index) => {
      const [box, count] = [boxes[index], boxes[index].nextElementSibling?.querySelectorAll(".node").length];
      if (!count) return;
      const button = html("button", { type: "button", class: "fold", tabindex: box.role === "treeitem" ? -1 : 0 });
      const draw = () => {
        const isFolded = this.folded.has(key);
        box.parentElement?.classList.toggle("folded", isFolded);
        button.dataset.text = isFolded ? `+${count}` : "−";
        button.ariaLabel = `${isFolded ? "Unfold" : "Fold"} ${box.querySelector("code")?.textContent}`;
      };
      button.addEventListener("click", (event) => {
        event.stopPropagation();
        if (!this.folded.delete(key)) this.folded.add(key);
        const before = box.getBoundingClientRect();
        draw();
        this.frame.scrollLeft += box.getBoundingClientRect().left - before.left;
      });
      draw();
      box.append(button);
    });
    if (this.isFitting) this.fit(LEAST_FIRST_ZOOM);
  }

  /**
   * Unfolds what hides a node, and scrolls to it.
   * @param {HTMLElement} box
   */
  reveal(box) {
    for (let item; (item = box.parentElement?.parentElement?.closest(".folded"));) {
      /** @type {HTMLElement} */ (item.querySelector(".fold")).click();
    }
    box.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {number} least */
  fit(least) {
    const { frame, content } = this;
    content.style.zoom = "1";
    const before = this.zoom;
    this.zoom = 1;
    // Text and borders do not shrink evenly, so the result is measured again.
    for (let pass = 0; this.isGraph && frame.clientWidth > 0 && pass < FIT_PASSES; pass++) {
      const share = Math.min(frame.clientWidth / frame.scrollWidth, frame.clientHeight / frame.scrollHeight);
      if (share >= 1 || this.zoom === least) break;
      content.style.zoom = String((this.zoom = Math.max(least, this.zoom * share * FIT_MARGIN)));
    }
    this.isFitting = least === LEAST_FIRST_ZOOM;
    // A tree that is too wide starts with its root in the middle.
    if (before !== this.zoom || frame.scrollLeft === 0) frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  }

  /**
   * Zooms so that a point of the frame stays where it is.
   * @param {number} zoom
   */
  zoomTo(zoom, x = this.frame.clientWidth / 2, y = 0) {
    const { frame } = this;
    const [left, top, before] = [frame.scrollLeft + x, frame.scrollTop + y, this.zoom];
    [this.zoom, this.isFitting] = [Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom)), false];
    this.content.style.zoom = String(this.zoom);
    frame.scrollTo((left * this.zoom) / before - x, (top * this.zoom) / before - y);
  }

  listen() {
    const { frame } = this;
    frame.addEventListener("wheel", (event) => {
      if (!this.isGraph || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      this.zoomTo(
        this.zoom * ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 60)),
        event.clientX - left,
        event.clientY - top,
      );
    });
    /** @type {{x: number, y: number, left: number, top: number} | undefined} */
    let grip;
    frame.addEventListener(
      "pointerdown",
      ({ target, pointerType, button, clientX: x, clientY: y, offsetX, offsetY }) => {
        const isOnBar = target === frame && (offsetX > frame.clientWidth || offsetY > frame.clientHeight);
        const isFree =
          this.isGraph &&
          pointerType === "mouse" &&
          button === 0 &&
          !isOnBar &&
          !(/** @type {Element} */ (target).closest(".node, button"));
        grip = isFree ? { x, y, left: frame.scrollLeft, top: frame.scrollTop } : undefined;
      },
    );
    frame.addEventListener("pointermove", ({ buttons, clientX, clientY, pointerId }) => {
      if (!grip || buttons !== 1 || Math.hypot(clientX - grip.x, clientY - grip.y) < DRAG_PIXELS) return;
      frame.setPointerCapture(pointerId);
      frame.scrollTo(grip.left + grip.x - clientX, grip.top + grip.y - clientY);
    });
  }
}

/**
 * Creates the switch between the two views of a tree.
 * @param {boolean} isGraph
 * @param {(isGraph: boolean) => unknown} onChange
 */
export function viewSwitch(isGraph, onChange) {
  const buttons = ["Graph", "Outline"].map((name, index) => {
    const button = html("button", { type: "button", "aria-pressed": String(isGraph === (index === 0)) }, name);
    button.addEventListener("click", () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      onChange(index === 0);
    });
    return button;
  });
  return div("segments", buttons);
}
