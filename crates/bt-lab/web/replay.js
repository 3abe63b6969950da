// The replay's controls, over one pane or two.

import { choice, colorKey, html, refill, remark } from "./dom.js";
import { followable } from "./film.js";
import { decimalsFor, number } from "./format.js";
import { MOST_RATIO, Pane } from "./pane.js";
import { lastChampions } from "./scores.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const MOST_KEYS = 12;
const ZOOMS = [1, 2, 4, 8, 16];

class Player {
  /** @param {Recording[]} recordings */
  constructor(recordings) {
    const actors = recordings.flatMap(({ replay }) => followable(replay));
    this.names = [...new Set(actors.map((story) => story.name))];
    // A long field, such as a side-on level, begins at the zoom at which it about fills the pane's height.
    const [width, height] = recordings[0].replay.size;
    const zoom = ZOOMS.findLast((factor) => factor <= (1.2 * width) / height / MOST_RATIO) ?? 1;
    this.view = { seconds: 0, selected: actors.find((story) => story.agent)?.name, zoom };
    this.step = Math.min(...recordings.map(({ replay }) => replay.frame_seconds));
    this.end = Math.max(...recordings.map(({ replay }) => (replay.frames - 1) * replay.frame_seconds));
    this.speed = 1;
    /** The animation frame that is asked for while it plays, or 0. */
    this.request = 0;
    /** @type {Pane[]} */
    this.panes = [];
    this.button = html("button", { type: "button", class: "play" }, "Play");
    this.slider = html("input", { type: "range", min: 0, max: Math.round(this.end / this.step), "aria-label": "Time" });
    this.clock = html("span", { class: "clock" });
    this.agents = choice("Agent", ["none", ...this.names], (index) => this.select(this.names[index - 1]));
    this.button.addEventListener("click", () => this.toggle());
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber * this.step));
    this.slider.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      this.toggle();
    });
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
      // A tab that was hidden must not leap ahead.
      this.seek(this.view.seconds + this.speed * Math.min(0.25, (now - before) / 1000));
      [before, this.request] = [now, requestAnimationFrame(advance)];
      if (this.view.seconds >= this.end) this.toggle();
    };
    this.request = requestAnimationFrame(advance);
  }
}

/**
 * The shapes of actors that keep one color, by their names.
 * @param {Recording[]} recordings
 */
function legend(recordings) {
  const tracks = recordings.flatMap(({ replay }) => replay.actors.flatMap((story) => story.tracks));
  /** @type {Map<string, Set<string>>} */
  const colors = new Map();
  const needsKey = (/** @type {Look} */ look) => look.form.kind !== "text";
  for (const { name, looks } of tracks.filter((track) => !track.is_sense && track.looks.values.some(needsKey))) {
    colors.set(name, new Set([...(colors.get(name) ?? []), ...looks.values.map((look) => look.color)]));
  }
  const keys = [...colors].filter(([, own]) => own.size === 1).map(([name, [color]]) => colorKey(name, color));
  return html("p", { class: "legend" }, keys.slice(0, MOST_KEYS));
}

/** @param {ReportData} report */
export function replaySection(report) {
  const recordings = report.recordings.filter(({ replay }) => replay.frames > 0);
  if (recordings.length === 0) return remark("There is no replay: the game records none, or report_trials is 0.");
  const [player, stage] = [new Player(recordings), html("div", { class: "panes" })];
  const names = recordings.map((recording) => recording.name);
  const chosen = [0, 1];
  const show = (/** @type {number} */ side, /** @type {number} */ index) => {
    chosen[side] = index;
    const shown = chosen.flatMap((own) => recordings[own] ?? []);
    player.panes = shown.map((recording) => new Pane(recording, player.view, (name) => player.select(name)));
    refill(
      stage,
      player.panes.map((pane) => pane.element),
    );
    player.select(player.view.selected);
  };
  const zoom = (/** @type {number} */ index) => {
    player.view.zoom = ZOOMS[index];
    player.seek(player.view.seconds);
  };
  show(0, 0);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.seek(player.view.seconds));
  const choices = [
    choice(
      "Speed",
      SPEEDS.map((speed) => `${speed}×`),
      (index) => (player.speed = SPEEDS[index]),
      SPEEDS.indexOf(1),
    ),
    choice(
      "Zoom",
      ZOOMS.map((factor) => `${factor}×`),
      zoom,
      ZOOMS.indexOf(player.view.zoom),
    ),
    player.agents,
    ...(names.length > 1
      ? [
          choice("Watch", names, (index) => show(0, index)),
          choice("Beside it", [...names, "nothing"], (index) => show(1, index), 1),
        ]
      : []),
  ];
  return [
    remark(
      `One trial of “${recordings[0].case}”, with the seed ${recordings[0].seed} for every tree. Click an agent to follow it.`,
      lastChampions(report),
    ),
    legend(recordings),
    html(
      "div",
      { class: "controls" },
      choices.map((own) => own.element),
    ),
    html("div", { class: "controls transport" }, player.button, player.slider, player.clock),
    stage,
  ];
}
