// Holds the page's state, and redraws the parts of the page that depend on it.

import { refill } from "../dom.js";

export const state = {
  /** The latest view from the server, which holds all lasting state. */
  view: /** @type {ProjectView} */ ({}),
  tab: location.hash.slice(1),
  /** The number of the selected node in the open file. */
  selected: 0,
  /** The id of the tree that is compared with the open one. */
  compared: "",
  /** The id of the tree whose point of a front has been clicked. */
  picked: "",
  /** The id of the tree to play against. */
  opponent: "",
  /** It counts the commands that were refused, after which fields show their old values again. */
  refusals: 0,
  isConnected: true,
  /** Another start of the studio has taken the port, and will never answer this tab. */
  isStale: false,
};

/** @type {(() => void)[]} */
const followers = [];

/** Changes are held back while the mouse is down, so that no element is replaced between press and release. */
let held = /** @type {Partial<typeof state> | null} */ (null);

/** @param {Partial<typeof state>} change */
export function update(change = {}) {
  if (held) return void Object.assign(held, change);
  Object.assign(state, change);
  for (const follow of followers) follow();
}

/** @param {PointerEvent} event */
function hold({ button, target }) {
  // An open drop-down list swallows the release.
  if (button === 0 && !(target instanceof HTMLSelectElement)) held ??= {};
}
function release() {
  const change = held;
  held = null;
  if (change) update(change);
}
addEventListener("pointerdown", hold, true);
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => setTimeout(release));
addEventListener("keydown", release, true);

/**
 * Calls `act` whenever the result of `select` has changed, for as long as `element` is on the page.
 * @template T
 * @param {Element} element
 * @param {(view: ProjectView) => T} select
 * @param {(data: T) => void} act
 */
export function follow(element, select, act) {
  /** @type {string | undefined} */
  let last;
  followers.push(() => {
    if (!element.isConnected) return;
    const data = select(state.view);
    const text = JSON.stringify([data]);
    if (text === last) return;
    last = text;
    act(data);
  });
}

/** @param {Element} control */
function identity(control) {
  return control.getAttribute("data-key") ?? control.ariaLabel ?? control.textContent;
}

/**
 * Redraws an element whenever the result of `select` changes. The focus and half-typed text are kept.
 * @template {HTMLElement} E
 * @template T
 * @param {E} element
 * @param {(view: ProjectView) => T} select
 * @param {(data: T) => Content} draw
 */
export function part(element, select, draw) {
  follow(
    element,
    (view) => ({ data: select(view), refusals: state.refusals }),
    ({ data }) => {
      const old = element.contains(document.activeElement) ? document.activeElement : null;
      const typed = old instanceof HTMLInputElement && old.value !== old.defaultValue ? old.value : null;
      // A field that is removed while it has the focus would report a change.
      if (old instanceof HTMLInputElement) old.value = old.defaultValue;
      refill(element, draw(data));
      const successor =
        old && [...element.querySelectorAll(old.localName)].find((control) => identity(control) === identity(old));
      if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
      if (!(successor instanceof HTMLInputElement)) return;
      if (typed !== null) successor.value = typed;
      else if (successor.type === "text") successor.select();
    },
  );
  return element;
}

/**
 * @param {string} tab
 * @param {Partial<typeof state>} change
 */
export function goTo(tab, change = {}) {
  history.replaceState(null, "", `#${tab}`);
  update({ ...change, tab });
}

/** Whether trees are drawn from the top down. */
export function showsGraphs() {
  return state.view.forms.graph ?? true;
}

/** The open tree, if the game can run it. */
export function openTree() {
  return state.view.known.find((known) => known.kind === "open");
}
