// Shows one recording: its field, and the selected actor's senses and tree.

import { colorKey, div, html, onWidth, refill, remark } from "btlab/dom.js";
import { Actor, followable } from "btlab/film.js";
import { Painter } from "btlab/paint.js";
import { drawTree } from "btlab/tree.js";

/** How far from an actor a click still selects it, in pixels. */
const REACH = 28;

/** The largest ratio of a pane's width to its height. */
export const MAX_RATIO = 3;

/**
 * @typedef {object} View What all panes share.
 * @property {number} seconds
 * @property {string | undefined} selected
 * @property {number} zoom
 * @property {string} [followed] The actor to keep in the middle, if that is not the selected one.
 * @property {(actor: Actor | undefined, states: Map<number, string> | undefined) => void} [onDraw]
 */

/**
 * Shows the texts that the game has noted about an actor in one frame.
 * @param {Actor | undefined} actor
 * @param {number} frame
 */
export function noteList(actor, frame) {
  return actor?.notes(frame).map(({ name, text }) => html("span", {}, `${name}: `, html("b", {}, text)));
}

export class Pane {
  /**
   * @param {Recording} recording
   * @param {View} view
   * @param {(name: string | undefined) => void} onSelect
   */
  constructor(recording, view, onSelect) {
    const [width, height] = recording.replay.size;
    this.recording = recording;
    this.view = view;
    this.actors = Actor.all(recording);
    this.followable = new Set(followable(recording.replay));
    const style = `--ratio: ${Math.min(MAX_RATIO, Math.max(0.75, width / height))}`;
    this.canvas = html("canvas", { role: "img", "aria-label": `The field of ${recording.name}`, style });
    this.facts = html("p", { class: "facts" });
    this.tree = html("div");
    const inspector = div("inspector", this.facts, this.tree);
    this.element = div("pane", html("h3", {}, recording.name), this.canvas, inspector);
    /** @type {{key: string, boxes: HTMLElement[]} | undefined} */
    this.shown = undefined;
    /** @type {Painter | undefined} */
    this.painter = undefined;
    this.canvas.addEventListener("click", (event) => onSelect(this.nearest(event.offsetX, event.offsetY)));
    onWidth(this.canvas, () => this.draw());
  }

  /**
   * Switches to a later recording of the same field.
   * @param {Recording} recording
   */
  load(recording) {
    [this.recording, this.actors] = [recording, Actor.all(recording)];
  }

  get frame() {
    const { frames, frame_seconds } = this.recording.replay;
    return Math.min(frames - 1, Math.round(this.view.seconds / frame_seconds));
  }

  /**
   * The name of the actor under a pixel.
   * @param {number} x
   * @param {number} y
   */
  nearest(x, y) {
    let [name, least] = [/** @type {string | undefined} */ (undefined), REACH];
    for (const actor of this.actors.filter((actor) => this.followable.has(actor.data) && actor.isShown(this.frame))) {
      const [actorX, actorY] = this.painter?.pixels(actor.position(this.frame)) ?? [NaN, NaN];
      const distance = Math.hypot(actorX - x, actorY - y);
      if (distance < least) [name, least] = [actor.data.name, distance];
    }
    return name;
  }

  draw() {
    const [{ frame }, { replay }] = [this, this.recording];
    const [selected, followed] = [this.view.selected, this.view.followed].map((name) =>
      this.actors.find((actor) => actor.data.name === name),
    );
    const focus = (followed ?? selected)?.position(frame) ?? [replay.size[0] / 2, replay.size[1] / 2];
    const painter = (this.painter = new Painter(this.canvas, replay, this.view.zoom, focus));
    painter.field();
    if (selected) painter.path(selected, frame);
    for (const figure of selected?.figures(frame, true) ?? []) painter.figure(figure);
    painter.actors(this.actors.map((actor) => actor.figures(frame, false)));
    if (followed ?? selected) painter.highlight(focus);
    this.inspect(selected);
  }

  /** @param {Actor | undefined} actor */
  inspect(actor) {
    const key = `${Boolean(actor)} ${actor?.drawing?.text}`;
    if (this.shown?.key !== key) {
      const tree = actor?.drawing && drawTree(actor.drawing, () => html("span", { class: "state" }));
      refill(this.tree, tree?.element ?? remark(actor ? "It runs no tree." : "Click an agent to follow it."));
      this.shown = { key, boxes: tree?.boxes ?? [] };
    }
    const states = actor?.states(this.frame);
    this.view.onDraw?.(actor, states);
    this.shown.boxes.forEach((box, index) => {
      const state = states?.get(index) ?? "";
      box.dataset.state = state;
      if (box.lastElementChild) box.lastElementChild.textContent = state;
    });
    const senses = actor?.figures(this.frame, true).map(({ name, look }) => colorKey(name, look.color));
    refill(this.facts, noteList(actor, this.frame), senses);
  }
}
