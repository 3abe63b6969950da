// Shows the trees of the open file, in which nodes can be selected and moved.

import { div, html, small } from "../dom.js";
import { drawTree } from "../tree.js";
import { edit } from "./api.js";
import { sentence } from "./dialog.js";
import { acceptDrops, draggable } from "./drag.js";
import { openFile } from "./files.js";
import { button } from "./form.js";
import { follow, part, state, update } from "./store.js";

/** @param {Problem} problem */
export function problemNote({ is_error, message, help, line, node }) {
  const place = node === null && line !== null ? `Line ${line}: ${message}` : sentence(message);
  return html("small", { class: is_error ? "problem error" : "problem" }, place, help && `. ${sentence(help)}`);
}

/**
 * Every node of the file, with the number of its parent there.
 * @param {Editor} editor
 */
export function allNodes({ trees }) {
  let first = 0;
  return trees.flatMap(({ drawing: { nodes } }) => {
    const offset = (first += nodes.length) - nodes.length;
    return nodes.map((node) => ({ ...node, parent: node.parent === null ? null : node.parent + offset }));
  });
}

/**
 * Returns the edit that moves a node one step, if it can move that way.
 * @param {DrawnNode[]} nodes
 * @param {number} node
 * @param {string} direction An arrow key.
 */
export function step(nodes, node, direction) {
  const { parent } = nodes[node];
  if (parent === null) return null;
  const before = nodes.findLastIndex((other, at) => at < node && other.parent === parent);
  const after = nodes.findIndex((other, at) => at > node && other.parent === parent);
  const move = {
    ArrowUp: { target: before, place: "before" },
    ArrowDown: { target: after, place: "after" },
    ArrowLeft: { target: nodes[parent].parent === null ? -1 : parent, place: "after" },
    ArrowRight: { target: before, place: "inside" },
  }[direction];
  return move && move.target >= 0 ? { node, ...move } : null;
}

/** @param {Editor} editor */
function drawOutline(editor) {
  const { file, main, trees, nodes, problems } = editor;
  const drawn = trees.map(({ drawing }) => drawTree(drawing));
  const boxes = drawn.flatMap((tree) => tree.boxes);
  allNodes(editor).forEach(({ parent }, node) => {
    const box = draggable(boxes[node], { node });
    box.role = "treeitem";
    box.ariaLevel = String(parent === null ? 1 : Number(boxes[parent].ariaLevel) + 1);
    box.toggleAttribute("data-leaf", nodes[node].is_leaf);
    box.addEventListener("click", () => update({ selected: node }));
  });
  for (const problem of problems) boxes[problem.node ?? -1]?.append(problemNote(problem));
  return [
    problems.filter(({ node }) => node === null).map(problemNote),
    trees.length === 0 && html("p", { class: "blank" }, "The text cannot be read. Fix it under Text, or undo."),
    drawn.map(({ element }, index) => {
      const { name } = trees[index];
      for (const list of element.querySelectorAll("ul, li")) list.role = "none";
      [element.role, element.ariaLabel] = ["tree", name];
      const use = name === main ? small("is scored") : button("Score this one", () => openFile(`${file}#${name}`));
      return [trees.length > 1 && html("h3", { class: "row" }, name, state.view.has_game && use), element];
    }),
  ];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [{ selected }, { editor }] = [state, state.view];
  if (!editor || !(event.target instanceof HTMLElement && event.target.role === "treeitem")) return;
  const nodes = allNodes(editor);
  const next = {
    ArrowUp: selected - 1,
    ArrowDown: selected + 1,
    ArrowLeft: nodes[selected].parent,
    Home: 0,
    End: nodes.length - 1,
  }[event.key];
  if (event.altKey && event.key.startsWith("Arrow")) {
    const move = step(nodes, selected, event.key);
    if (move) edit("move", move);
  } else if (["Delete", "Backspace"].includes(event.key)) edit("delete", { node: selected });
  else if (typeof next === "number" && next in nodes) update({ selected: next });
  else return;
  event.preventDefault();
}

export function outline() {
  const area = part(
    div("body outline"),
    (view) => view.editor,
    (editor) => editor && drawOutline(editor),
  );
  let hasFocus = false;
  area.addEventListener("focusin", () => (hasFocus = true));
  area.addEventListener("focusout", ({ relatedTarget }) => (hasFocus &&= !relatedTarget));
  follow(
    area,
    ({ editor }) => [state.selected, state.refusals, editor],
    () => {
      const boxes = /** @type {HTMLElement[]} */ ([...area.querySelectorAll(".node")]);
      if (boxes.length > 0) state.selected = Math.min(state.selected, boxes.length - 1);
      boxes.forEach((box, node) => {
        box.ariaSelected = String(node === state.selected);
        box.tabIndex = node === state.selected ? 0 : -1;
      });
      if (hasFocus && document.activeElement?.matches("body, .node"))
        boxes[state.selected]?.focus({ preventScroll: true });
      boxes[state.selected]?.scrollIntoView({ block: "nearest" });
    },
  );
  area.addEventListener("keydown", onKey);
  acceptDrops(area);
  return area;
}
