// Formats numbers for people.

/**
 * Returns how many decimals show three digits of the largest value.
 * @param {(number | null | undefined)[]} values
 */
export function decimalsFor(values) {
  const largest = values.reduce((/** @type {number} */ most, value) => Math.max(most, Math.abs(value ?? 0)), 0);
  return largest === 0 ? 0 : Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(largest))));
}

/** @param {number | null | undefined} value */
export function number(value, decimals = decimalsFor([value])) {
  if (value === null || value === undefined) return "–";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const text =
    Math.abs(value) >= 1e15 ? Math.abs(value).toExponential(2) : Math.abs(value).toLocaleString("en", digits);
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/**
 * Formats a number with up to three significant digits. From 1000 up it is rounded to a whole number.
 * @param {number} value
 */
export function plain(value) {
  return String(Math.abs(value) < 1000 ? Number(value.toPrecision(3)) : Math.round(value)).replace("-", "−");
}

/** @param {Estimate | null | undefined} figure */
export function estimate(figure, decimals = decimalsFor([figure?.mean])) {
  return number(figure?.mean, decimals) + (figure?.stderr ? ` ± ${number(figure.stderr, decimals)}` : "");
}

/**
 * Gives a formatted difference a plus sign, unless it is negative or zero.
 * @param {string} text
 */
export function signed(text) {
  return /^[\d,.]*[1-9]/.test(text) ? `+${text}` : text;
}

/**
 * Returns how many decimals the scores of a report are shown with.
 * @param {ReportData} report
 */
export function scoreDecimals(report) {
  return decimalsFor(report.trees.filter((tree) => tree.kind !== "start").flatMap((tree) => tree.points));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The lowest and the highest of any number of values.
 * @param {number[]} values
 * @returns {Pair}
 */
export function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}
