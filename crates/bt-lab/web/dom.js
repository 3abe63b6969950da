// Creates elements. Text is only ever inserted as text, so no name in a report can become markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function fill(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const part of content) {
    if (Array.isArray(part)) fill(element, {}, part);
    else if (part) element.append(part);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  return fill(document.createElement(tag), attributes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @param {Element} element
 * @param {Content[]} content
 */
export function refill(element, ...content) {
  element.replaceChildren();
  fill(element, {}, content);
}

/**
 * @param {string} className
 * @param {Content[]} content
 */
export const div = (className, ...content) => html("div", { class: className }, content);

/** @param {Content[]} content */
export const code = (...content) => html("code", {}, content);

/** @param {Content[]} content */
export const small = (...content) => html("small", {}, content);

/** @param {Content[]} content */
export const remark = (...content) => html("p", { class: "remark" }, content);

/**
 * An entry of a legend.
 * @param {string} name
 * @param {string} color
 */
export function colorKey(name, color, isFaint = false) {
  return html("span", { class: isFaint ? "key faint" : "key", style: `--color: var(--${color})` }, name);
}

/** @param {string[]} texts */
export const optionList = (texts) => texts.map((text) => html("option", {}, text));

/**
 * Creates a labelled drop-down list, which reports the index of the chosen option.
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} onChange
 */
export function choice(label, options, onChange, chosen = 0) {
  const select = html("select", { "aria-label": label }, optionList(options));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return { select, element: html("label", {}, html("span", {}, label), select) };
}

/**
 * Wraps content so that it scrolls if it is too wide for the window, also by keyboard.
 * @param {string} label
 * @param {Content} content
 */
export function scroller(label, content) {
  return html("div", { class: "scroller", role: "group", "aria-label": label, tabindex: 0 }, content);
}

/**
 * A table whose first row and first column are headings.
 * @param {string} label
 * @param {Content[]} header
 * @param {Content[][]} rows
 */
export function table(label, header, rows) {
  const cell = (/** @type {Content} */ content) => html("td", {}, content);
  const body = rows.map(([first, ...rest]) => html("tr", {}, html("th", { scope: "row" }, first), rest.map(cell)));
  return scroller(label, html("table", {}, tableHead(header), html("tbody", {}, body)));
}

/** @param {Content[]} headings */
export function tableHead(headings) {
  const cells = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("thead", {}, html("tr", {}, cells));
}

/**
 * Calls `draw` with an element's width, whenever that has changed.
 * @param {Element} element
 * @param {(width: number) => void} draw
 */
export function onWidth(element, draw) {
  let last = 0;
  // Drawing changes sizes too, which a resize observer must not do in its own callback.
  const check = () => {
    if (element.clientWidth > 0 && element.clientWidth !== last) draw((last = element.clientWidth));
  };
  new ResizeObserver(() => requestAnimationFrame(check)).observe(element);
}
