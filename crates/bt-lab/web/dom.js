// Makes elements. Text goes in only as text, so no name in a report can become markup.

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

/** @param {Content[]} content */
export function remark(...content) {
  return html("p", { class: "remark" }, content);
}

/**
 * An entry of a legend.
 * @param {string} name
 * @param {string} color
 */
export function colorKey(name, color, isFaint = false) {
  return html("span", { class: isFaint ? "key faint" : "key", style: `--color: var(--${color})` }, name);
}

/**
 * A labelled choice among texts, which tells the index of the one that is chosen.
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} onChange
 */
export function choice(label, options, onChange, chosen = 0) {
  const select = html(
    "select",
    { "aria-label": label },
    options.map((text) => html("option", {}, text)),
  );
  select.selectedIndex = chosen;
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return { select, element: html("label", {}, html("span", {}, label), select) };
}

/**
 * What is too wide for the window scrolls, by keyboard too.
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
  const head = html(
    "tr",
    {},
    header.map((cell) => html("th", { scope: "col" }, cell)),
  );
  const body = rows.map(([first, ...rest]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      rest.map((cell) => html("td", {}, cell)),
    ),
  );
  return scroller(label, html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

/**
 * Calls `draw` with an element's width, whenever that has changed.
 * @param {Element} element
 * @param {(width: number) => void} draw
 */
export function onWidth(element, draw) {
  let last = 0;
  // Drawing changes sizes too, which an observer must not do within its own frame.
  const check = () => {
    if (element.clientWidth > 0 && element.clientWidth !== last) draw((last = element.clientWidth));
  };
  new ResizeObserver(() => requestAnimationFrame(check)).observe(element);
}
