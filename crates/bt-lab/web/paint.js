// Paints one frame of a replay on a canvas.

/** A path is drawn strongly for this many seconds back, and faintly before that. */
const TRAIL_SECONDS = 10;

/** A step longer than this share of the field is a jump, such as a respawn, and leaves no path. */
const JUMP_SHARE = 0.08;

/** These sizes are in pixels. Bodies on a large field are drawn larger than they are. */
const MIN_RADIUS = 2.5;
const HIGHLIGHT_RADIUS = 11;
const TEXT_SIZE = 12;

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Recording["replay"]} replay
   * @param {number} zoom
   * @param {Pair} focus The place to keep in the middle, as far as the field's edges allow.
   */
  constructor(canvas, replay, zoom, focus) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.lineJoin = "round";
    this.style = getComputedStyle(canvas);
    this.replay = replay;
    this.scale = zoom * Math.min(width / replay.size[0], height / replay.size[1]);
    this.origin = [width, height].map((side, axis) => {
      const spare = side - this.scale * replay.size[axis];
      return spare >= 0 ? spare / 2 : Math.max(spare, Math.min(0, side / 2 - this.scale * focus[axis]));
    });
  }

  /**
   * @param {Pair} place
   * @returns {Pair}
   */
  pixels([x, y]) {
    return [this.origin[0] + this.scale * x, this.origin[1] + this.scale * y];
  }

  /** @param {string} color */
  use(color, alpha = 1, width = 1.5) {
    const { context } = this;
    context.fillStyle = context.strokeStyle = this.style.getPropertyValue(`--${color}`);
    [context.globalAlpha, context.lineWidth] = [alpha, width];
    context.beginPath();
  }

  field() {
    this.use("field");
    this.context.fillRect(...this.pixels([0, 0]), this.scale * this.replay.size[0], this.scale * this.replay.size[1]);
    for (const [look, at] of this.replay.scenery) this.figure({ look, at, from: at, heading: 0, name: "" });
  }

  /**
   * Paints the shapes of some actors, and then their labels on top.
   * @param {import("./film.js").Figure[][]} actors
   */
  actors(actors) {
    for (const figure of actors.flat()) if (figure.look.form.kind !== "text") this.figure(figure);
    for (const figures of actors) {
      const forms = figures.map(({ look }) => look.form);
      const radii = forms.map((form) => (form.kind === "disc" || form.kind === "dart" ? form.radius : 0));
      const lift = Math.max(HIGHLIGHT_RADIUS, this.scale * Math.max(...radii)) + TEXT_SIZE * 0.7;
      for (const figure of figures)
        if (figure.look.form.kind === "text") this.figure(figure, figure.look.is_placed ? 0 : lift);
    }
  }

  /**
   * @param {import("./film.js").Figure} figure
   * @param lift The pixels by which a label stands above its place.
   */
  figure({ look: { form, color }, at, from, heading }, lift = 0) {
    const { context, scale } = this;
    const radius = "radius" in form ? Math.max(scale * form.radius, form.kind === "ring" ? 1 : MIN_RADIUS) : 0;
    context.save();
    context.translate(...this.pixels(at));
    context.rotate(form.kind === "text" ? 0 : heading);
    this.use(color, form.kind === "cone" ? 0.25 : 1);
    switch (form.kind) {
      case "disc":
      case "ring":
        context.arc(0, 0, radius, 0, 2 * Math.PI);
        break;
      case "dart":
        context.arc(0, 0, radius, 0.95, -0.95);
        context.lineTo(1.7 * radius, 0);
        break;
      case "rectangle":
      case "outline":
        context.rect(
          (-scale * form.size[0]) / 2,
          (-scale * form.size[1]) / 2,
          scale * form.size[0],
          scale * form.size[1],
        );
        break;
      case "cone":
        context.moveTo(0, 0);
        context.arc(0, 0, radius, (-form.half_degrees * Math.PI) / 180, (form.half_degrees * Math.PI) / 180);
        break;
      case "line":
      case "link": {
        const [x, y] = form.kind === "line" ? form.offset : [from[0] - at[0], from[1] - at[1]];
        context.moveTo(0, 0);
        context.lineTo(scale * x, scale * y);
        break;
      }
      case "text":
        this.use(color === "gray" ? "text" : color);
        [context.font, context.textAlign] = [`${TEXT_SIZE}px system-ui, sans-serif`, "center"];
        context.textBaseline = "middle";
        [context.strokeStyle, context.lineWidth] = [this.style.getPropertyValue("--field"), 3];
        context.strokeText(form.text, 0, -lift);
        context.fillText(form.text, 0, -lift);
    }
    if (["ring", "outline", "line", "link"].includes(form.kind)) context.stroke();
    else context.fill();
    context.restore();
  }

  /**
   * Paints the path that an actor has taken.
   * @param {import("./film.js").Actor} actor
   * @param {number} frame
   */
  path(actor, frame) {
    const recent = Math.max(0, frame - Math.round(TRAIL_SECONDS / this.replay.frame_seconds));
    const jump = JUMP_SHARE * Math.max(...this.replay.size);
    for (const isRecent of [false, true]) {
      const [first, last] = isRecent ? [recent, frame] : [0, recent];
      this.use("text", isRecent ? 0.75 : 0.2);
      for (let at = first; at <= last; at++) {
        const [here, before] = [actor.position(at), actor.position(Math.max(0, at - 1))];
        const isJoined =
          at > first && actor.isShown(at - 1) && Math.hypot(here[0] - before[0], here[1] - before[1]) < jump;
        this.context[isJoined ? "lineTo" : "moveTo"](...this.pixels(here));
      }
      this.context.stroke();
    }
  }

  /** @param {Pair} place */
  highlight(place) {
    this.use("text", 1, 2);
    this.context.arc(...this.pixels(place), HIGHLIGHT_RADIUS, 0, 2 * Math.PI);
    this.context.stroke();
  }
}
