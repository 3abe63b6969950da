//! Picks good trees that really behave differently.

use std::collections::{BTreeSet, HashSet};

use bt_chromosome::{Node, Tree, Value};

use crate::eval::Score;
use crate::search::Summary;

/// How many trees are tried, and how many are shown beside the winner.
const TRIED: usize = 12;
const SHOWN: usize = 3;

/// A good tree trails the winner by at most this share of the winner's gain over the start tree, or of
/// all the points that it wins and loses, whichever is more.
const SHORTFALL: f64 = 0.4;

/// A measure differs if its means are `ERRORS` standard errors apart, and also apart by `SHARE` of
/// the largest mean that any tree has. The second test ignores differences that are certain but
/// slight.
const ERRORS: f64 = 4.0;
const SHARE: f64 = 0.15;

/// Returns the first trees that each use another set of nodes than all trees before them. Most of a
/// search's trees are the same few with their nodes in another order, or with other numbers.
pub(super) fn candidates(summary: &Summary, notable: impl Iterator<Item = Tree>) -> Vec<Tree> {
    let words = |node: &Node| {
        let values = node.arguments().iter().chain(node.properties().map(|(_, value)| value));
        Vec::from_iter([node.name()].into_iter().chain(values.filter_map(Value::as_text))).join(" ")
    };
    let vocabulary = |tree: &Tree| BTreeSet::from_iter(tree.walk().map(|visit| words(visit.node)));
    let mut seen = HashSet::from([vocabulary(summary.best().tree())]);
    // The smaller trees are shown anyway.
    let notable = notable.filter(|tree| summary.smaller().all(|score| score.tree() != tree));
    notable.filter(|tree| seen.insert(vocabulary(tree))).take(TRIED).collect()
}

/// Picks, from the best candidate down, each one that differs from the winner and from all that
/// were picked before. Each comes with the measure that best tells it apart from each of those
/// trees. The scores in `all` set the scale of each measure.
pub(super) fn pick<'a>(
    summary: &Summary,
    candidates: &'a [Score],
    all: &[&Score],
) -> Vec<(&'a Score, Vec<usize>)> {
    let winner = summary.best();
    let at_stake: f64 = winner.terms().map(|(_, points)| points.abs()).sum();
    let floor = winner.mean() - SHORTFALL * at_stake.max(winner.mean() - summary.start().mean());
    let largest = |measure: usize| {
        let means = all.iter().filter_map(|score| score.measures[measure].1.mean());
        means.map(f64::abs).fold(0.0, f64::max)
    };
    let scales = Vec::from_iter((0..winner.measures.len()).map(largest));
    let is_good = |score: &&Score| score.mean() >= floor && score.keeps_limits(summary.start());
    let mut ranked = Vec::from_iter(candidates.iter().filter(is_good));
    ranked.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
    let mut picked: Vec<(&Score, Vec<usize>)> = Vec::new();
    for score in ranked {
        let shown = [winner].into_iter().chain(picked.iter().map(|(score, _)| *score));
        let clearest = shown.map(|other| clearest_difference(score, other, &scales)).collect();
        if let Some(measures) = clearest
            && picked.len() < SHOWN
        {
            picked.push((score, measures));
        }
    }
    picked
}

fn clearest_difference(one: &Score, other: &Score, scales: &[f64]) -> Option<usize> {
    let share = |measure: usize| {
        let [one, other] = [one, other].map(|score| score.measures[measure].1);
        let variance: f64 =
            [one, other].iter().filter_map(|moments| moments.standard_error()).map(|e| e * e).sum();
        let gap = (one.mean()? - other.mean()?).abs();
        let differs = gap > ERRORS * variance.sqrt() && gap > SHARE * scales[measure];
        differs.then_some((gap / scales[measure], measure))
    };
    let found = (0..scales.len()).filter_map(share);
    found.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, measure)| measure)
}
