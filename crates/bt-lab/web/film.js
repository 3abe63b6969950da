// Reads a replay: where everything is in a frame, and which nodes run.

/** How a transition ends a node, indexed by the last two bits of its code. */
const ENDINGS = ["", "succeeded", "failed", "aborted"];
export const PARTS_OF_A_TURN = 256;

/** @typedef {{look: Look, at: Pair, heading: number, from: Pair, name: string}} Figure A shape in one frame. */

/**
 * Decodes a number for each frame from its differences. A difference of 0 is followed by how many frames it lasts.
 * @param {number[]} steps
 * @param {number} frames
 */
function expand(steps, frames) {
  const values = new Int32Array(frames);
  let [frame, value] = [0, 0];
  for (let index = 0; index < steps.length; index++) {
    value += steps[index];
    const count = steps[index] === 0 ? steps[++index] : 1;
    values.fill(value, frame, frame + count);
    frame += count;
  }
  return values.fill(value, frame);
}

/**
 * @template T
 * @param {Timeline<T>} timeline
 * @param {number} frame
 * @returns {T | undefined}
 */
function valueAt({ values, changes }, frame) {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? values[changes[low - 1][1] - 1] : undefined;
}

/**
 * Returns the actors that are worth following. The others, such as food, only appear and disappear.
 * @param {Recording["replay"]} replay
 */
export function followable({ actors, frames }) {
  const moves = (/** @type {ActorData} */ data) => data.pose.some((steps) => new Set(expand(steps, frames)).size > 1);
  return actors.filter((data) => data.agent || data.notes.length || data.tracks.some((t) => t.is_sense) || moves(data));
}

export class Actor {
  /**
   * @param {ActorData} data
   * @param {Recording} recording
   */
  constructor(data, { casts, replay }) {
    const cast = casts.find(({ role }) => role === data.agent?.[0]);
    this.data = data;
    this.drawing = data.agent && cast ? cast.trees[cast.seats[data.agent[1]]] : undefined;
    this.pose = data.pose.map((steps) => expand(steps, replay.frames));
    this.places = data.tracks.map(({ at }) => at.map((steps) => expand(steps, replay.frames)));
  }

  /** @param {Recording} recording */
  static all(recording) {
    return recording.replay.actors.map((data) => new Actor(data, recording));
  }

  /** @param {number} frame */
  isShown(frame) {
    return this.data.tracks.some((track) => !track.is_sense && valueAt(track.looks, frame));
  }

  /**
   * @param {number} frame
   * @returns {Pair}
   */
  position(frame) {
    return [this.pose[0][frame], this.pose[1][frame]];
  }

  /**
   * Returns the actor's shapes in a frame, or with `senses` the shapes of its senses.
   * @param {number} frame
   * @param {boolean} senses
   * @returns {Figure[]}
   */
  figures(frame, senses) {
    const [from, heading] = [this.position(frame), (2 * Math.PI * this.pose[2][frame]) / PARTS_OF_A_TURN];
    return this.data.tracks.flatMap(({ name, is_sense, looks }, index) => {
      const [look, [xs, ys]] = [valueAt(looks, frame), this.places[index]];
      if (!look || is_sense !== senses) return [];
      return [
        look.is_placed
          ? { name, look, from, at: [xs[frame], ys[frame]], heading: 0 }
          : { name, look, from, at: from, heading },
      ];
    });
  }

  /** @param {number} frame */
  notes(frame) {
    return this.data.notes.flatMap(([name, texts]) => {
      const text = valueAt(texts, frame);
      return text === undefined ? [] : [{ name, text }];
    });
  }

  /**
   * Returns the state of each node: "running" at the end of the frame, or else how it ended in that frame.
   * @param {number} frame
   */
  states(frame) {
    const { values, changes } = this.data.transitions;
    /** @type {Map<number, string>} */
    const states = new Map();
    // Transitions that repeat leave the same nodes running, so each change counts once.
    for (const [from, number] of changes) {
      if (from > frame) break;
      for (const code of values[number - 1] ?? []) {
        if (code % 4 === 0) states.set(code >> 2, "running");
        else states.delete(code >> 2);
      }
    }
    for (const code of valueAt(this.data.transitions, frame) ?? []) {
      if (code % 4 > 0 && states.get(code >> 2) !== "running") states.set(code >> 2, ENDINGS[code % 4]);
    }
    return states;
  }
}
