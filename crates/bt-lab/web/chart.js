// A line chart that fits its width.

import { colorKey, html, onWidth, refill, svg } from "btlab/dom.js";
import { extent, number, plain } from "btlab/format.js";

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {number} height
 * @property {number[]} xs
 * @property {Pair} [focus] The range of values to show, if not all.
 * @property {{name: string, color: string, ys: number[], xs?: number[], isBold?: boolean}[]} lines
 * @property {{name: string, color: string, lows: number[], highs: number[]}} [band]
 * @property {{name: string, color: string, y: number}[]} [levels] Lines straight across.
 */

const MARGIN = { left: 52, top: 8, bottom: 24, right: 84 };
const LABEL_HEIGHT = 14;

/**
 * Returns about `count` round numbers within a range.
 * @param {Pair} range
 * @param {number} count
 */
export function ticks([low, high], count, finest = 0) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {Pair} from
 * @param {Pair} to
 */
export function scale([low, high], [start, end]) {
  return (/** @type {number} */ value) => start + ((value - low) / (high - low)) * (end - start);
}

/**
 * @param {number[]} values
 * @param {number} share The room at each end.
 * @returns {Pair}
 */
export function paddedRange(values, share) {
  const [low, high] = extent(values.map((value) => Math.max(-1e300, Math.min(1e300, value))));
  const room = high > low ? share * (high - low) : Math.max(1, Math.abs(high) / 10);
  return [low - room, high + room];
}

/**
 * Draws the horizontal lines, and moves their labels apart where they would overlap.
 * @param {Chart} chart
 * @param {(value: number) => number} y
 * @param {number} right
 */
function drawLevels(chart, y, right) {
  let free = 0;
  const isShown = (/** @type {{y: number}} */ level) => y(level.y) <= chart.height - MARGIN.bottom;
  const levels = (chart.levels ?? []).filter(isShown).sort((a, b) => b.y - a.y);
  return levels.map(({ name, color, y: level }) => {
    const [y1, stroke] = [y(level), `var(--${color})`];
    const at = (free = Math.max(y1 + 4, free + LABEL_HEIGHT - 2));
    const label = name.length > 11 ? `${name.slice(0, 10)}…` : name;
    return [
      svg("line", { class: "level", x1: MARGIN.left, x2: right, y1, y2: y1, stroke }),
      svg("line", { x1: right, x2: right + 8, y1, y2: at - 4, stroke }),
      svg("text", { x: right + 10, y: at }, label, svg("title", {}, name)),
    ];
  });
}

/**
 * Returns the chart, a function that marks the point at an index, and one that draws the chart at a given width.
 * @param {Chart} chart
 * @param {(index: number) => void} onPoint Is told which point the mouse or a tap is nearest to.
 */
export function drawChart(chart, onPoint) {
  const { xs, lines, band, height } = chart;
  const values = [...lines.flatMap(({ ys }) => ys), ...(band?.lows ?? []), ...(band?.highs ?? [])];
  const [xRange, yRange] = [
    paddedRange(xs, 0),
    paddedRange(chart.focus ?? [...values, ...(chart.levels ?? []).map(({ y }) => y)], 0.05),
  ];
  const y = scale(yRange, [height - MARGIN.bottom, MARGIN.top]);
  const cursor = svg("line", { class: "cursor", y1: MARGIN.top, y2: height - MARGIN.bottom });
  const picture = svg("svg", { height, role: "img", "aria-label": chart.title });
  let [x, marked] = [scale(xRange, [0, 0]), 0];

  /** @param {number} index */
  function mark(index) {
    marked = index;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(xs[index])));
  }

  /** @param {number[]} ys */
  const points = (ys, own = xs) => ys.map((value, index) => `${x(own[index]).toFixed(1)},${y(value).toFixed(1)}`);
  const keys = [...lines, ...(band ? [band] : [])].map((key) => colorKey(key.name, key.color, key === band));
  const element = html("figure", {}, html("figcaption", {}, html("strong", {}, chart.title), keys), picture);
  const draw = (/** @type {number} */ width) => {
    const [right, plotHeight] = [width - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
    x = scale(xRange, [MARGIN.left, right]);
    const outline = band && [...points(band.highs), ...points(band.lows).reverse()].join(" ");
    refill(
      picture,
      ticks(yRange, Math.max(5, height / 40)).map((tick) => [
        svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: MARGIN.left - 6, y: y(tick) + 4, "text-anchor": "end" }, plain(tick)),
      ]),
      ticks(xRange, width / 100, 1).map((tick) =>
        svg("text", { x: x(tick), y: height - 6, "text-anchor": "middle" }, number(tick, 0)),
      ),
      // An inner picture cuts off what lies outside the range.
      svg(
        "svg",
        { y: MARGIN.top, height: plotHeight, width, viewBox: `0 ${MARGIN.top} ${width} ${plotHeight}` },
        band && svg("polygon", { class: "band", points: outline, fill: `var(--${band.color})` }),
        lines.map(({ ys, xs, color, isBold }) => {
          // A single point is drawn as a line of no length, whose round ends show.
          const all = points(ys, xs);
          return svg("polyline", {
            class: isBold && "bold",
            points: [all[0], ...all].join(" "),
            stroke: `var(--${color})`,
          });
        }),
      ),
      drawLevels(chart, y, right),
      cursor,
    );
    mark(marked);
  };
  onWidth(element, draw);
  const point = (/** @type {PointerEvent} */ event) => {
    const at = event.clientX - picture.getBoundingClientRect().left;
    onPoint(
      xs.reduce((best, value, index) => (Math.abs(x(value) - at) < Math.abs(x(xs[best]) - at) ? index : best), 0),
    );
  };
  picture.addEventListener("pointermove", point);
  picture.addEventListener("pointerdown", point);
  return { element, mark, draw };
}
