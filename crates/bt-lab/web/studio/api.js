// Talks to the server.

import { notify } from "./dialog.js";
import { state, update } from "./store.js";

/** In milliseconds, while scores or generations are on their way, and otherwise. */
const BUSY_REST = 120;
const IDLE_REST = 1000;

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

/** Requests for the view go one by one, so an older one cannot arrive after a newer. */
let queue = Promise.resolve();
let timer = 0;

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
 * @param {number} [selected]
 */
function receive(view, selected) {
  const isScoring = view.known.some(({ standing }) => standing.done < standing.all);
  const isBusy = isScoring || ["running", "finishing"].includes(view.evolution?.phase ?? "");
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? BUSY_REST : IDLE_REST);
  update({ view, isConnected: true, ...(selected === undefined ? {} : { selected }) });
}

export function poll() {
  return inTurn(() =>
    request("view").then(receive, () => {
      clearTimeout(timer);
      if (!state.isStale) timer = setTimeout(poll, IDLE_REST);
      if (state.view.files) update({ isConnected: false });
    }),
  );
}

/** Waits for a studio that does not answer to be back. Returns whether it was gone, and is back. */
export async function outlastAbsence() {
  await poll();
  const wasGone = !state.isConnected;
  while (!state.isConnected && !state.isStale) await new Promise((resume) => setTimeout(resume, BUSY_REST));
  return wasGone && !state.isStale;
}

/**
 * Returns the answer, or null once it has shown why there is none.
 * @param {string} name
 * @param {object} details
 * @returns {Promise<Answer | null>}
 */
export function send(name, details = {}) {
  return inTurn(() =>
    request("command", { do: name, ...details }).then(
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
 * Edits the open tree, unless its nodes have got other numbers since it was drawn.
 * @param {string} op
 * @param {object} details
 */
export function edit(op, details) {
  return send("edit", { revision: state.view.revision, edit: { op, ...details } });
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
 * Makes a function that works on one thing at a time, and of those that wait only on the last.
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
