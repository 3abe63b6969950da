// Shows the trees of the open file, in which nodes can be selected and moved.

import { html, small } from "../dom.js";
import { TreeView, viewSwitch } from "../graph.js";
import { drawTree } from "../tree.js";
import { edit, remember } from "./api.js";
import { sentence } from "./dialog.js";
import { draggable } from "./drag.js";
import { openFile } from "./files.js";
import { button } from "./form.js";
import { follow, part, showsGraphs, state, update } from "./store.js";

/** @param {Problem} problem */
export function problemNote({ is_error, message, help, line, node }) {
  const place = node === null && line !== null ? `Line ${line}: ${message}` : sentence(message);
  const text = help ? `${place}. ${sentence(help)}` : place;
  return html("small", { class: is_error ? "problem error" : "problem", title: text }, text);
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

/** What each arrow key means in a graph, and in an outline. */
const GRAPH_WAYS = { ArrowLeft: "earlier", ArrowRight: "later", ArrowUp: "out", ArrowDown: "in" };
const OUTLINE_WAYS = { ArrowUp: "earlier", ArrowDown: "later", ArrowLeft: "out", ArrowRight: "in" };

/**
 * The siblings before and after a node, or -1 for none.
 * @param {DrawnNode[]} nodes
 * @param {number} node
 */
function neighbours(nodes, node) {
  const { parent } = nodes[node];
  return [
    nodes.findLastIndex((other, at) => at < node && other.parent === parent),
    nodes.findIndex((other, at) => at > node && other.parent === parent),
  ];
}

/**
 * Returns the edit that moves a node one step, if it can move that way.
 * @param {DrawnNode[]} nodes
 * @param {number} node
 * @param {string} way
 */
export function step(nodes, node, way) {
  const [{ parent }, [before, after]] = [nodes[node], neighbours(nodes, node)];
  if (parent === null) return null;
  const move = {
    earlier: { target: before, place: "before" },
    later: { target: after, place: "after" },
    out: { target: nodes[parent].parent === null ? -1 : parent, place: "after" },
    in: { target: before, place: "inside" },
  }[way];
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

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} boxes
 */
function onKey(event, boxes) {
  const [{ selected }, { editor }] = [state, state.view];
  if (!editor || !(event.target instanceof HTMLElement && event.target.role === "treeitem")) return;
  const nodes = allNodes(editor);
  const way = /** @type {Record<string, string>} */ (showsGraphs() ? GRAPH_WAYS : OUTLINE_WAYS)[event.key];
  const isShown = (/** @type {HTMLElement} */ box) => box.offsetParent !== null;
  const [earlier, later] = showsGraphs()
    ? neighbours(nodes, selected)
    : [
        boxes.findLastIndex((box, at) => at < selected && isShown(box)),
        boxes.findIndex((box, at) => at > selected && isShown(box)),
      ];
  const child = nodes[selected + 1]?.parent === selected ? selected + 1 : -1;
  const places = { earlier, later, out: nodes[selected].parent, in: child, Home: 0, End: boxes.findLastIndex(isShown) };
  const next = /** @type {Record<string, number | null>} */ (places)[way ?? event.key];
  if (event.altKey && way) {
    const move = step(nodes, selected, way);
    if (move) edit("move", move);
  } else if (["Delete", "Backspace"].includes(event.key)) edit("delete", { node: selected });
  else if (event.key === " ") /** @type {HTMLElement | null} */ (boxes[selected].querySelector(".fold"))?.click();
  else if (next === undefined) return;
  else if (next !== null && next in nodes) update({ selected: next });
  event.preventDefault();
}

/**
 * A frame for trees that follows the switch between graph and outline.
 * @param {string} label
 */
export function treeView(label) {
  const view = new TreeView(label);
  follow(view.element, showsGraphs, (isGraph) => view.setGraph(isGraph));
  return view;
}

/** That switch. */
export function graphSwitch() {
  return part(html("div"), showsGraphs, (isGraph) => viewSwitch(isGraph, (chosen) => remember("graph", chosen)));
}

export function outline() {
  const view = treeView("The open tree");
  const [area, boxes] = [
    view.element,
    () => /** @type {HTMLElement[]} */ ([...view.content.querySelectorAll(".node")]),
  ];
  area.classList.add("outline");
  view.frame.tabIndex = -1;
  let [hasFocus, file] = [false, /** @type {string | undefined} */ (undefined)];
  area.addEventListener("focusin", () => (hasFocus = true));
  area.addEventListener("focusout", ({ relatedTarget }) => (hasFocus &&= !relatedTarget));
  follow(
    area,
    ({ editor }) => editor,
    (editor) => {
      if (file !== editor?.file) [file, view.isFitting, view.folded] = [editor?.file, true, new Set()];
      view.show(editor && drawOutline(editor));
    },
  );
  follow(
    area,
    ({ editor, turned_off }) => ({ selected: state.selected, editor, turned_off, isGraph: showsGraphs() }),
    ({ turned_off }) => {
      const all = boxes();
      if (all.length === 0) return;
      state.selected = Math.min(state.selected, all.length - 1);
      all.forEach((box, node) => {
        box.ariaSelected = String(node === state.selected);
        box.tabIndex = node === state.selected ? 0 : -1;
        box.parentElement?.classList.toggle("off", turned_off.includes(node));
      });
      view.reveal(all[state.selected]);
      if (hasFocus && document.activeElement?.matches("body, .node"))
        all[state.selected].focus({ preventScroll: true });
    },
  );
  area.addEventListener("keydown", (event) => onKey(event, boxes()));
  return area;
}
