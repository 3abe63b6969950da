// What the page knows, and the parts of it that follow that.

import { refill } from "../dom.js";

export const state = {
  /** All that lasts is on the server, and this is its last word. */
  view: /** @type {ProjectView} */ ({}),
  tab: location.hash.slice(1),
  /** The number of a node of the open file. */
  selected: 0,
  /** The id of the tree that is set beside the open one. */
  compared: "",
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

/** What arrives while the mouse is down waits, so that nothing is replaced between press and release. */
let held = /** @type {Partial<typeof state> | null} */ (null);

/** @param {Partial<typeof state>} change */
export function update(change = {}) {
  if (held) return void Object.assign(held, change);
  Object.assign(state, change);
  for (const follow of followers) follow();
}

addEventListener(
  "pointerdown",
  ({ button, target }) => {
    // An open list keeps the release to itself.
    if (button === 0 && !(target instanceof HTMLSelectElement)) held ??= {};
  },
  true,
);
function release() {
  const change = held;
  held = null;
  if (change) update(change);
}
for (const name of ["pointerup", "dragend", "blur"]) addEventListener(name, () => setTimeout(release));
addEventListener("keydown", release, true);

/**
 * Calls `act` whenever what `select` picks has changed, as long as an element is on the page.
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
 * An element that is drawn anew from what `select` picks. The focus and half-typed text stay where they are.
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
      // A field that is taken off the page while it has the focus would report a change.
      if (old instanceof HTMLInputElement) old.value = old.defaultValue;
      refill(element, draw(data));
      const heir = old && [...element.querySelectorAll(old.localName)].find((own) => identity(own) === identity(old));
      if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
      if (!(heir instanceof HTMLInputElement)) return;
      if (typed === null) heir.select();
      else heir.value = typed;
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

/** The open tree, if the game can run it. */
export function ownTree() {
  return state.view.known.find((known) => known.kind === "open");
}
