// A game in real time: it sends the keys that are held, and shows the frames that come back.

import { html, refill } from "../dom.js";
import { PARTS_OF_A_TURN } from "../film.js";
import { number } from "../format.js";
import { Pane } from "../pane.js";
import { factorChoice, firstZoom, legend, SPEEDS, ZOOMS } from "../viewer.js";
import { request } from "./api.js";
import { notify } from "./dialog.js";
import { button } from "./form.js";

/** @type {Record<string, Pair>} */
const DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
};
/** The least and the most real time that one request covers. */
const [MIN_SECONDS, MAX_SECONDS] = [1 / 30, 0.25];
/** A step longer than this share of the field is a jump, which is not smoothed. */
const JUMP_SHARE = 0.05;

export class LiveGame {
  /**
   * @param {object} verb The command that lets time pass, without its keys.
   * @param {(frame: LiveFrame) => void} onFrame
   */
  constructor(verb, onFrame) {
    this.verb = verb;
    this.onFrame = onFrame;
    /** @type {import("../pane.js").View} */
    this.view = { seconds: 0, selected: undefined, zoom: 1 };
    /** @type {Pane | undefined} */
    this.pane = undefined;
    /** @type {LiveFrame | undefined} */
    this.frame = undefined;
    /** Each actor's pose in the previous frame and in this one. Between steps the two are interpolated. */
    this.poses = /** @type {Map<string, number[][]>} */ (new Map());
    this.speed = 1;
    this.askedAt = 0;
    this.shownAt = 0;
    this.isRunning = false;
    this.isWaiting = false;
    this.isHurrying = false;
    /** The keys that are down, and those that have been pressed since the last request. */
    this.held = /** @type {Set<string>} */ (new Set());
    this.tapped = new Set(this.held);
    this.queue = Promise.resolve();

    this.field = html("div", { class: "field", tabindex: 0, role: "application", "aria-label": "The game" });
    this.keys = html("p", { class: "legend" });
    this.clock = html("span", { class: "clock", role: "timer" });
    this.button = button("Run", () => this.run(!this.isRunning), { class: "play", title: "Space" });
    this.zooms = factorChoice("Zoom", ZOOMS, (zoom) => (this.view.zoom = zoom));
    const speeds = factorChoice("Speed", SPEEDS, (speed) => (this.speed = speed));
    // A menu that kept the focus would take the game's keys.
    for (const { select } of [this.zooms, speeds]) select.addEventListener("change", () => this.focus());
    this.controls = [this.button, this.clock, speeds.element, this.zooms.element];
    this.listen();
    const animate = () => {
      this.animate();
      requestAnimationFrame(animate);
    };
    requestAnimationFrame(animate);
  }

  listen() {
    addEventListener("keydown", (event) => {
      if (!this.hears(event)) return;
      this.isHurrying = event.shiftKey;
      const isOnButton = event.target instanceof HTMLButtonElement && event.target.ariaCurrent !== "page";
      if (event.code in DIRECTIONS) for (const keys of [this.held, this.tapped]) keys.add(event.code);
      else if (event.code === "Space" && !isOnButton) this.run(!this.isRunning);
      else return;
      event.preventDefault();
    });
    addEventListener("keyup", (event) => {
      this.isHurrying = event.shiftKey;
      this.held.delete(event.code);
    });
    addEventListener("blur", () => {
      this.held.clear();
      this.run(false);
    });
  }

  /** @param {KeyboardEvent} event */
  hears({ target, ctrlKey, metaKey, altKey }) {
    const isTyping = target instanceof Element && target.matches("input, select, textarea, dialog *");
    return this.field.isConnected && !isTyping && !(ctrlKey || metaKey || altKey);
  }

  /** @param {boolean} isRunning */
  run(isRunning) {
    this.isRunning = isRunning && this.frame?.ending === null;
    this.button.textContent = this.isRunning ? "Pause" : "Run";
    this.button.disabled = this.frame?.ending !== null;
    this.askedAt = performance.now();
    if (this.isRunning) this.focus();
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  /**
   * Queues an action, and shows the frame that it leads to.
   * @param {object} command
   */
  send(command) {
    const fail = (/** @type {Error} */ error) => {
      this.run(false);
      notify(error);
    };
    return (this.queue = this.queue.then(() => request("live", command).then((frame) => this.show(frame), fail)));
  }

  /** @param {LiveFrame} frame */
  show(frame) {
    const { recording, focus, seconds, ending } = frame;
    const isNewField = String(recording.replay.size) !== String(this.frame?.recording.replay.size);
    if (!this.pane || isNewField) {
      this.zooms.select.selectedIndex = ZOOMS.indexOf((this.view.zoom = firstZoom(recording)));
      this.pane = new Pane(recording, this.view, () => {});
      refill(this.field, this.pane.element);
    }
    const known = [...this.keys.children].map((key) => key.textContent);
    this.keys.append(...[...legend([recording]).children].filter((key) => !known.includes(key.textContent)));
    this.pane.load(recording);
    if (seconds !== this.frame?.seconds || seconds === 0) {
      const before = seconds > 0 ? this.poses : new Map();
      const now = this.pane.actors.map(({ data, pose }) => ({
        name: data.name,
        pose: pose.map((values) => values[0]),
      }));
      this.poses = new Map(now.map(({ name, pose }) => [name, [before.get(name)?.[1] ?? pose, pose]]));
      this.shownAt = performance.now();
    }
    [this.frame, this.view.followed, this.clock.textContent] = [frame, focus, `${number(seconds, 1)} s`];
    if (ending || !this.isRunning) this.run(false);
    this.onFrame(frame);
  }

  animate() {
    if (!this.field.isConnected) return void (this.isRunning && this.run(false));
    if (!this.pane) return;
    const now = performance.now();
    const [step, passed] = [this.pane.recording.replay.frame_seconds / this.speed, (now - this.askedAt) / 1000];
    if (this.isRunning && !this.isWaiting && passed >= Math.max(MIN_SECONDS, Math.min(step, MAX_SECONDS))) {
      const down = [...new Set([...this.held, ...this.tapped])].map((code) => DIRECTIONS[code]);
      const direction = [0, 1].map((axis) => Math.sign(down.reduce((sum, key) => sum + key[axis], 0)));
      const keys = { direction, is_hurrying: this.isHurrying, seconds: this.speed * Math.min(passed, MAX_SECONDS) };
      [this.askedAt, this.isWaiting] = [now, true];
      this.tapped.clear();
      this.send({ ...this.verb, keys }).finally(() => (this.isWaiting = false));
    }
    this.glide(this.pane, Math.min(1, (now - this.shownAt) / 1000 / step));
    this.pane.draw();
  }

  /**
   * @param {Pane} pane
   * @param {number} share
   */
  glide({ actors, recording }, share) {
    for (const { data, pose } of actors) {
      const [from, to] = this.poses.get(data.name) ?? [];
      if (!to || Math.hypot(to[0] - from[0], to[1] - from[1]) > JUMP_SHARE * Math.max(...recording.replay.size))
        continue;
      const turn = to[2] - from[2] - PARTS_OF_A_TURN * Math.round((to[2] - from[2]) / PARTS_OF_A_TURN);
      [to[0] - from[0], to[1] - from[1], turn].forEach((way, axis) => (pose[axis][0] = from[axis] + share * way));
    }
  }
}
