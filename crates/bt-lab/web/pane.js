// One recording on show: its field, and the selected actor's senses and tree.

import { colorKey, html, onWidth, refill, remark } from "btlab/dom.js";
import { Actor, followable } from "btlab/film.js";
import { Painter } from "btlab/paint.js";
import { drawTree } from "btlab/tree.js";

/** How far from an actor a click still selects it, in pixels. */
const REACH = 28;

/** How many times as wide as high a pane can be. */
export const MOST_RATIO = 3;

/**
 * @typedef {object} View What all panes share.
 * @property {number} seconds
 * @property {string | undefined} selected
 * @property {number} zoom
 * @property {string} [followed] The actor to keep in the middle, if that is not the selected one.
 * @property {(actor: Actor | undefined, states: Map<number, string> | undefined) => void} [onDraw]
 */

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
    const style = `--ratio: ${Math.min(MOST_RATIO, Math.max(0.75, width / height))}`;
    this.canvas = html("canvas", { role: "img", "aria-label": `The field of ${recording.name}`, style });
    this.facts = html("p", { class: "facts" });
    this.brain = html("div");
    const inspector = html("div", { class: "inspector" }, this.facts, this.brain);
    this.element = html("div", { class: "pane" }, html("h3", {}, recording.name), this.canvas, inspector);
    /** @type {{key: string, boxes: HTMLElement[]} | undefined} */
    this.shown = undefined;
    /** @type {Painter | undefined} */
    this.painter = undefined;
    this.canvas.addEventListener("click", (event) => onSelect(this.nearest(event.offsetX, event.offsetY)));
    onWidth(this.canvas, () => this.draw());
  }

  /**
   * Goes on to a later recording of the same field.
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
    for (const actor of this.actors.filter((own) => this.followable.has(own.story) && own.isShown(this.frame))) {
      const [ownX, ownY] = this.painter?.pixels(actor.position(this.frame)) ?? [NaN, NaN];
      const distance = Math.hypot(ownX - x, ownY - y);
      if (distance < least) [name, least] = [actor.story.name, distance];
    }
    return name;
  }

  draw() {
    const [{ frame }, { replay }] = [this, this.recording];
    const [selected, followed] = [this.view.selected, this.view.followed].map((name) =>
      this.actors.find((actor) => actor.story.name === name),
    );
    const focus = (followed ?? selected)?.position(frame) ?? [replay.size[0] / 2, replay.size[1] / 2];
    const painter = (this.painter = new Painter(this.canvas, replay, this.view.zoom, focus));
    painter.field();
    if (selected) painter.path(selected, frame);
    for (const figure of selected?.figures(frame, true) ?? []) painter.figure(figure);
    painter.crowd(this.actors.map((actor) => actor.figures(frame, false)));
    if (followed ?? selected) painter.highlight(focus);
    this.inspect(selected);
  }

  /** @param {Actor | undefined} actor */
  inspect(actor) {
    const key = `${Boolean(actor)} ${actor?.drawing?.text}`;
    if (this.shown?.key !== key) {
      const tree = actor?.drawing && drawTree(actor.drawing, () => html("span", { class: "state" }));
      refill(this.brain, tree?.element ?? remark(actor ? "It runs no tree." : "Click an agent to follow it."));
      this.shown = { key, boxes: tree?.boxes ?? [] };
    }
    const states = actor?.states(this.frame);
    this.view.onDraw?.(actor, states);
    this.shown.boxes.forEach((box, index) => {
      const state = states?.get(index) ?? "";
      box.dataset.state = state;
      if (box.lastElementChild) box.lastElementChild.textContent = state;
    });
    refill(
      this.facts,
      actor?.notes(this.frame).map(({ name, text }) => html("span", {}, `${name}: `, html("b", {}, text))),
      actor?.figures(this.frame, true).map(({ name, look }) => colorKey(name, look.color)),
    );
  }
}
