// Talks to the server.

import { notify } from "./dialog.js";
import { state, update } from "./store.js";

/** The milliseconds between two polls, while scores or generations are arriving and otherwise. */
const BUSY_POLL = 120;
const IDLE_POLL = 1000;

/**
 * Adds the secret that this tab was opened with. It is kept nowhere but in the tab's own address, so no other tab
 * gets it, and a reload keeps it.
 * @param {string} path
 */
export function withSecret(path) {
  const address = new URL(path, location.href);
  address.searchParams.set("token", new URLSearchParams(location.search).get("token") ?? "");
  return address.href;
}

/**
 * @param {string} route
 * @param {object} [command]
 * @returns {Promise<any>}
 */
export async function request(route, command) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch(withSecret(`/api/${route}`), command && post).catch(() => {
    throw new Error("the studio does not answer");
  });
  if (response.status === 403) {
    update({ isStale: true, isConnected: false });
    throw new Error("this tab belongs to a studio that has ended");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Requests for the view are sent one at a time, so that an older answer cannot arrive after a newer one. */
let queue = Promise.resolve();
let timer = 0;
/** @type {{text: string, answer: Promise<Answer | null>} | undefined} */
let pendingEdit;
/** The states of forms that the server does not have yet. They must not be undone by an older view. */
const unsentForms = /** @type {Record<string, unknown>} */ ({});

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.then(() => {}, reportError);
  return done;
}

/**
 * @param {ProjectView} view
 * @param {number | null} [selected]
 */
function receive(view, selected) {
  const isScoring = view.known.some(({ standing }) => standing.done < standing.all);
  const isBusy = isScoring || view.choosing?.breeding || ["running", "finishing"].includes(view.evolution?.phase ?? "");
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? BUSY_POLL : IDLE_POLL);
  Object.assign(view.forms, unsentForms);
  update({ view, isConnected: true, ...(typeof selected === "number" ? { selected } : {}) });
}

export function poll() {
  return inTurn(() =>
    request("view").then(receive, () => {
      clearTimeout(timer);
      if (!state.isStale) timer = setTimeout(poll, IDLE_POLL);
      if (state.view.files) update({ isConnected: false });
    }),
  );
}

/** Waits until the studio answers again. Returns whether it had been unreachable and is now back. */
export async function waitForReconnect() {
  await poll();
  const wasGone = !state.isConnected;
  while (!state.isConnected && !state.isStale) await new Promise((resume) => setTimeout(resume, BUSY_POLL));
  return wasGone && !state.isStale;
}

/**
 * Sends an action, and returns its answer. If it fails, the error is shown and the result is null.
 * @param {string} name
 * @param {object} details
 * @returns {Promise<Answer | null>}
 */
export function send(name, details = {}) {
  const place = state.tab || "edit";
  return inTurn(() =>
    request("command", { do: name, place, ...details }).then(
      ({ answer, view }) => {
        receive(view, answer.selected);
        return answer;
      },
      (error) => {
        notify(error);
        if (state.view.files) update({ refusals: state.refusals + 1 });
        return null;
      },
    ),
  );
}

/**
 * Fetches how a known tree differs from the open one.
 * @param {string} id
 * @returns {Promise<Comparison>}
 */
export const comparison = (id) => request(`comparison?${new URLSearchParams({ id })}`);

/**
 * Edits the open tree. The server refuses this if the nodes have been renumbered since they were drawn.
 * @param {string} op
 * @param {object} details
 */
export function edit(op, details) {
  const command = { revision: state.view.revision, edit: { op, ...details } };
  const text = JSON.stringify(command);
  // The second click of a double click can come before the answer to the first.
  if (pendingEdit?.text !== text) {
    const own = { text, answer: send("edit", command).finally(() => pendingEdit === own && (pendingEdit = undefined)) };
    pendingEdit = own;
  }
  return pendingEdit.answer;
}

/**
 * Has the server remember the state of a form, for other tabs and later starts.
 * @param {string} form
 * @param {unknown} value
 */
export function remember(form, value) {
  state.view.forms[form] = unsentForms[form] = value;
  update();
  return send("remember", { form, value }).then(() => unsentForms[form] === value && delete unsentForms[form]);
}

/**
 * Changes the experiment.
 * @param {string} op
 * @param {object} details
 */
export function change(op, details) {
  return send("change", { change: { op, ...details } });
}

/**
 * Wraps `work` so that only one call runs at a time. Of the calls that have to wait, only the last is made.
 * @template T
 * @param {(input: T) => Promise<unknown>} work
 */
export function latest(work) {
  /** @type {T[]} */
  let waiting = [];
  let isBusy = false;
  return async (/** @type {T} */ input) => {
    waiting = [input];
    if (isBusy) return;
    isBusy = true;
    while (waiting.length > 0) await work(waiting.splice(0)[0]).catch(notify);
    isBusy = false;
  };
}
