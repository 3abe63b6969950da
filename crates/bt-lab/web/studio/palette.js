// The nodes that can be added.

import { code, div, html, small } from "../dom.js";
import { edit } from "./api.js";
import { draggable } from "./drag.js";
import { blank, button, panel } from "./form.js";
import { part, state, update } from "./store.js";

const GROUPS = ["Composites", "Guards", "Actions", "Conditions", "Decorators", "Subtrees", "Built in"];

/**
 * Adds a node as the last child of the selected node, or after it if that is a leaf.
 * @param {PaletteEntry} entry
 */
async function add({ text }) {
  const nodes = state.view.editor?.nodes ?? [];
  const target = state.selected < nodes.length ? state.selected : 0;
  await edit("insert", { text, target, place: nodes[target]?.is_leaf ? "after" : "inside" });
  // The new node gets the focus, unless the designer is still in the search field.
  const added = document.querySelector('.outline [aria-selected="true"]');
  if (added instanceof HTMLElement && document.activeElement?.matches(".entry")) added.focus();
}

/**
 * Groups the entries that match every word of the query. Matches by name come before matches by description.
 * @param {PaletteEntry[]} entries
 * @param {string} query
 * @returns {[string, PaletteEntry[]][]}
 */
function grouped(entries, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return GROUPS.map((group) => [group, entries.filter((entry) => entry.group === group)]);
  const has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  return [
    ["By name", entries.filter(({ name }) => has(name))],
    ["By description", entries.filter(({ name, about, group }) => !has(name) && has(`${name} ${about} ${group}`))],
  ];
}

/** @param {PaletteEntry} entry */
function item(entry) {
  const attributes = { class: "entry", "data-once": true, "aria-label": `Add ${entry.name}` };
  const element = button([code(entry.name), small(entry.about)], () => add(entry), attributes);
  return draggable(element, { entry });
}

export function palette() {
  const search = html("input", { type: "search", placeholder: "Search nodes", "aria-label": "Search nodes" });
  const list = part(
    div("body palette"),
    ({ editor }) => grouped(editor?.palette ?? [], search.value).filter(([, entries]) => entries.length > 0),
    (groups) =>
      groups.length === 0
        ? blank("No node has those words.")
        : groups.map(([name, entries]) => [html("h3", {}, name), entries.map(item)]),
  );
  search.addEventListener("input", () => {
    update();
    list.scrollTop = 0;
  });
  search.addEventListener("keydown", ({ key }) => key === "Enter" && list.querySelector("button")?.click());
  return panel(search, list);
}
