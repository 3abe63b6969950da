// The replay's controls, over one pane or two.

import { choice, colorKey, div, html, optionList, refill } from "btlab/dom.js";
import { followable } from "btlab/film.js";
import { decimalsFor, number } from "btlab/format.js";
import { MAX_RATIO, Pane } from "btlab/pane.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
export const ZOOMS = [1, 2, 4, 8, 16];
const MAX_KEYS = 12;

/**
 * Creates a drop-down list of factors, with 1 selected.
 * @param {string} label
 * @param {number[]} factors
 * @param {(factor: number) => void} onChange
 */
export function factorChoice(label, factors, onChange) {
  const texts = factors.map((factor) => `${factor}×`);
  return choice(label, texts, (index) => onChange(factors[index]), factors.indexOf(1));
}

/**
 * Returns the initial zoom. A long field, such as a platformer's level, is zoomed to about the pane's height.
 * @param {Recording} recording
 */
export function firstZoom({ replay: { size } }) {
  return ZOOMS.findLast((factor) => factor <= (1.2 * size[0]) / size[1] / MAX_RATIO) ?? 1;
}

/**
 * Creates a legend of the actors' shapes that always have the same color.
 * @param {Recording[]} recordings
 */
export function legend(recordings) {
  const tracks = recordings.flatMap(({ replay }) => replay.actors.flatMap((data) => data.tracks));
  /** @type {Map<string, Set<string>>} */
  const colors = new Map();
  const needsKey = (/** @type {Look} */ look) => look.form.kind !== "text";
  for (const { name, looks } of tracks.filter((track) => !track.is_sense && track.looks.values.some(needsKey))) {
    colors.set(name, new Set([...(colors.get(name) ?? []), ...looks.values.map((look) => look.color)]));
  }
  const keys = [...colors].filter(([, all]) => all.size === 1).map(([name, [color]]) => colorKey(name, color));
  return html("p", { class: "legend" }, keys.slice(0, MAX_KEYS));
}

export class Viewer {
  constructor() {
    /** @type {import("./pane.js").View} */
    this.view = { seconds: 0, selected: undefined, zoom: 1 };
    /** @type {string[]} */
    this.names = [];
    this.step = 1;
    this.end = 0;
    this.speed = 1;
    /** The id of the requested animation frame while the replay plays, and otherwise 0. */
    this.request = 0;
    /** @type {Pane[]} */
    this.panes = [];
    this.button = html("button", { type: "button", class: "play" }, "Play");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Time" });
    this.clock = html("span", { class: "clock" });
    this.agents = choice("Agent", [], (index) => this.select(this.names[index - 1]));
    this.zooms = factorChoice("Zoom", ZOOMS, (zoom) => {
      this.view.zoom = zoom;
      this.seek(this.view.seconds);
    });
    const speeds = factorChoice("Speed", SPEEDS, (speed) => (this.speed = speed));
    this.keys = html("div");
    this.controls = div("controls", speeds.element, this.zooms.element, this.agents.element);
    this.transport = div("controls transport", this.button, this.slider, this.clock);
    this.stage = div("panes");

    this.button.addEventListener("click", () => this.toggle());
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber * this.step));
    this.slider.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      this.toggle();
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.seek(this.view.seconds));
  }

  /**
   * Sets up the controls for all recordings that can be shown. The time and the selected agent are kept if possible.
   * @param {Recording[]} recordings
   */
  load(recordings) {
    const actors = recordings.flatMap(({ replay }) => followable(replay));
    if (this.panes.length === 0) this.view.zoom = firstZoom(recordings[0]);
    this.zooms.select.selectedIndex = ZOOMS.indexOf(this.view.zoom);
    this.names = [...new Set(actors.map((data) => data.name))];
    if (!this.names.includes(this.view.selected ?? "")) this.view.selected = actors.find((data) => data.agent)?.name;
    refill(this.agents.select, optionList(["none", ...this.names]));
    this.step = Math.min(...recordings.map(({ replay }) => replay.frame_seconds));
    this.end = Math.max(...recordings.map(({ replay }) => (replay.frames - 1) * replay.frame_seconds));
    this.slider.max = String(Math.round(this.end / this.step));
    refill(this.keys, legend(recordings));
  }

  /** @param {Recording[]} recordings */
  show(recordings) {
    this.panes = recordings.map((recording) => new Pane(recording, this.view, (name) => this.select(name)));
    this.stage.replaceChildren(...this.panes.map((pane) => pane.element));
    this.select(this.view.selected);
  }

  /** @param {string | undefined} name */
  select(name) {
    this.view.selected = name;
    this.agents.select.selectedIndex = name === undefined ? 0 : this.names.indexOf(name) + 1;
    this.seek(this.view.seconds);
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.view.seconds = Math.min(seconds, this.end);
    this.slider.valueAsNumber = Math.round(this.view.seconds / this.step);
    const decimals = Math.max(0, decimalsFor([this.step]) - 2);
    this.slider.ariaValueText = this.clock.textContent = `${number(this.slider.valueAsNumber * this.step, decimals)} s`;
    for (const pane of this.panes) pane.draw();
  }

  toggle() {
    this.button.textContent = this.request ? "Play" : "Pause";
    if (this.request) {
      cancelAnimationFrame(this.request);
      this.request = 0;
      return;
    }
    if (this.view.seconds >= this.end) this.view.seconds = 0;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      // After the tab has been hidden, the replay must not jump ahead.
      this.seek(this.view.seconds + this.speed * Math.min(0.25, (now - before) / 1000));
      [before, this.request] = [now, requestAnimationFrame(advance)];
      if (this.view.seconds >= this.end || !this.stage.isConnected) this.toggle();
    };
    this.request = requestAnimationFrame(advance);
  }
}
