// The answer that a report opens with: who won, by how much and how surely, on which terms, and what changed.

import { code, html } from "btlab/dom.js";
import { counted, estimate, number, scoreDecimals } from "btlab/format.js";
import { brokenMark } from "btlab/limits.js";
import { behind, compared, leader, scoresTable } from "btlab/scores.js";

/** The standard errors from which a lead is likely, and from which it is clear. */
const [LIKELY, CLEAR] = [2, 3];
/** The most terms, and the most changes of one kind, that are named. */
const MAX_NAMED = 3;
/** A term is not named for less than this share of the largest difference. */
const LEAST_SHARE = 0.1;

/**
 * Joins some parts with commas and "and".
 * @param {Content[]} parts
 */
function listed(parts) {
  return parts.map((part, index) => [index > 0 && (index === parts.length - 1 ? " and " : ", "), part]);
}

/**
 * Says how the leader stands to another tree.
 * @param {ReportData} report
 * @param {Entry} other
 * @param {Content} name
 */
function standing(report, other, name) {
  const lead = behind(report, other);
  if (!lead) return ["cannot be compared with ", name];
  if (lead.mean === 0) return ["scores the same as ", name];
  const errors = lead.stderr === null ? 0 : Math.abs(lead.mean) / lead.stderr;
  const surety = errors >= CLEAR ? "clearly " : errors >= LIKELY ? "probably " : "";
  const size = html("strong", {}, estimate({ ...lead, mean: Math.abs(lead.mean) }, scoreDecimals(report)));
  const verb = lead.mean > 0 ? (surety ? "beats" : "leads") : surety ? "loses to" : "trails";
  return [`${surety}${verb} `, name, " by ", size, " points", !surety && " (which may be chance)"];
}

/**
 * Names the terms in which the leader differs most from another tree.
 * @param {ReportData} report
 * @param {Entry} other
 */
function difference(report, other) {
  const gaps = report.terms.map(({ name }, term) => ({
    name,
    gap: (leader(report).points[term] ?? 0) - (other.points[term] ?? 0),
  }));
  gaps.sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  const large = gaps.filter(({ gap }) => Math.abs(gap) > LEAST_SHARE * Math.abs(gaps[0].gap)).slice(0, MAX_NAMED);
  const side = (/** @type {string} */ verb, /** @type {number} */ sign) => {
    const terms = large.filter(({ gap }) => sign * gap > 0);
    const named = terms.map(({ name, gap }) => [number(Math.abs(gap), scoreDecimals(report)), " on ", code(name)]);
    return named.length > 0 ? [[`${verb} `, listed(named)]] : [];
  };
  const [first, second] = [...side("gains", 1), ...side("loses", -1)];
  return first && [`Against “${other.name}” it `, first, second && [", but ", second], ". "];
}

/**
 * Describes the marks of a drawing. Only the top of a new branch is named.
 * @param {Drawing} drawing
 */
function changes({ nodes, origin }) {
  const has = (
    /** @type {DrawnNode | undefined} */ node,
    /** @type {"added" | "moved" | "edited" | "padding"} */ mark,
  ) => node?.marks?.includes(mark);
  const isNew = (/** @type {DrawnNode | undefined} */ node) => has(node, "added") && !has(node, "padding");
  /** @type {(index: number) => DrawnNode[]} */
  const newLeaves = (index) =>
    nodes.flatMap((node, at) =>
      node.parent === index && isNew(node) ? (node.role === "action" ? [node] : newLeaves(at)) : [],
    );
  const added = nodes.flatMap((node, index) => {
    if (!isNew(node) || isNew(nodes[node.parent ?? -1])) return [];
    const leaves = newLeaves(index).slice(0, MAX_NAMED);
    return [
      [code(node.label), leaves.length > 0 && [" over ", leaves.map(({ label }, at) => [at > 0 && ", ", code(label)])]],
    ];
  });
  /** @type {[string, Content[]][]} */
  const kinds = [
    ["adds", added],
    ["changes", nodes.filter((node) => has(node, "edited")).map(({ was, label }) => [code(was), " to ", code(label)])],
    ["moves", nodes.filter((node) => has(node, "moved")).map(({ label }) => code(label))],
    ["removes", origin?.removed.map((label) => code(label)) ?? []],
  ];
  const sentences = kinds
    .filter(([, all]) => all.length > 0)
    .map(([verb, all], index) => {
      const rest = all.length > MAX_NAMED ? [`${all.length - MAX_NAMED} more`] : [];
      return [
        index === 0 ? `Compared with “${origin?.name}”, it ` : "It ",
        `${verb} `,
        listed([...all.slice(0, MAX_NAMED), ...rest]),
        ". ",
      ];
    });
  return sentences.length > 0 && html("p", {}, sentences);
}

/**
 * The best of some trees, where those that keep the limits come first.
 * @param {Entry[]} trees
 */
function bestOf(trees) {
  const broken = (/** @type {Entry} */ tree) => tree.limits.filter((check) => !check.is_kept).length;
  return trees
    .toSorted((a, b) => broken(a) - broken(b) || (b.score?.mean ?? -Infinity) - (a.score?.mean ?? -Infinity))
    .at(0);
}

/**
 * The trees that the leader is measured against, each with the words for it.
 * @param {ReportData} report
 * @returns {[Entry, Content][]}
 */
export function rivals(report) {
  const others = compared(report).filter((tree) => tree !== leader(report));
  const [start, reference, next] = ["start", "reference", "given"].map((kind) =>
    bestOf(others.filter((tree) => tree.kind === kind)),
  );
  /** @type {[Entry | undefined, string][]} */
  const all = [
    [report.run?.found_better === false ? undefined : start, "your start tree"],
    [reference, `your best reference tree, “${reference?.name}”,`],
    [next, `the next best, “${next?.name}”,`],
  ];
  return all.flatMap(([tree, words]) => (tree ? [/** @type {[Entry, Content]} */ ([tree, words])] : []));
}

/**
 * With a small budget, one of the smaller trees can turn out better than the winner.
 * @param {ReportData} report
 */
function betterSmallerTree(report) {
  const tree = bestOf(report.trees.filter(({ kind, limits }) => kind === "smaller" && !brokenMark(limits)));
  const lead = tree && behind(report, tree);
  if (!tree || !lead || lead.mean >= -LIKELY * (lead.stderr ?? Infinity)) return null;
  const name = html("a", { href: "#size" }, tree.name);
  return [" It ", standing(report, tree, ["the search’s own ", name]), ", so take that, or raise the budget."];
}

/** @param {ReportData} report */
export function answerSection(report) {
  const [best, others] = [leader(report), rivals(report)];
  const figures = `${estimate(best.score, scoreDecimals(report))} points with ${counted(best.drawing.nodes.length, "node")}`;
  const hasStayed = report.run?.found_better === false;
  const opening = !report.run
    ? `“${best.name}” scores ${figures}.`
    : hasStayed
      ? `The search found nothing better, so the start tree is the winner. It scores ${figures}.`
      : `The evolved winner scores ${figures}.`;
  const broken = brokenMark(best.limits);
  const limits = best.limits.length > 0 && ` It ${broken ? broken.textContent : "keeps all limits"}.`;
  const comparisons = others.map(([tree, words]) => {
    const mark = !broken && brokenMark(tree.limits);
    if (!mark) return [" It ", standing(report, tree, words), "."];
    const score = estimate(tree.score, scoreDecimals(report));
    return [" It ranks above ", String(words).replace(/,$/, ""), `, which scores ${score} but ${mark.textContent}.`];
  });
  const front = report.front && [
    `The search found ${counted(report.front.trees.length, "tree")} on `,
    html("a", { href: "#front" }, "the front"),
    ` of ${report.front.objectives.map(([measure]) => measure).join(" against ")}. The fitness terms only pick the winner among them. `,
  ];
  return [
    html("p", { class: "answer" }, front, opening, limits, comparisons, betterSmallerTree(report)),
    html(
      "p",
      {},
      others.map(([tree]) => difference(report, tree)),
    ),
    report.run && !hasStayed && changes(best.drawing),
    scoresTable(report),
  ];
}
