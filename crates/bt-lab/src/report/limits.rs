//! Describes how trees stand to the limits of a fitness function, as text.

use bt_evolve::fitness::{Bound, Limit};
use bt_evolve::{LimitCheck, Score, Summary};

use crate::support::text::{decimals, estimate, number, row};

fn rule(LimitCheck { limit, .. }: &LimitCheck) -> String {
    let side = if matches!(limit, Limit::AtMost(_)) { "at most" } else { "at least" };
    match limit.bound() {
        Bound::Value(value) => format!("{side} {value}"),
        Bound::Start => format!("{side} the start tree's"),
    }
}

/// One row for each limit, with each tree's mean and whether that keeps the limit.
pub(super) fn rows<'a>(
    scores: impl Iterator<Item = &'a Score>,
    start: Option<&Score>,
) -> Vec<Vec<String>> {
    let checks = Vec::from_iter(scores.map(|score| score.limits(start)));
    let limit_row = |heading: &LimitCheck| {
        let is_same =
            |check: &&LimitCheck| (&check.term, check.limit) == (&heading.term, heading.limit);
        let column = || checks.iter().map(|all| all.iter().find(is_same));
        let decimals = decimals(column().flatten().map(|check| check.mean));
        let cell = |check: &LimitCheck| {
            format!(
                "{} {}",
                number(check.mean, decimals),
                if check.is_kept { "kept" } else { "BROKEN" }
            )
        };
        row(
            &format!("{} {}", heading.term, rule(heading)),
            column().map(|check| check.map_or("?".to_owned(), cell)),
        )
    };
    checks.iter().max_by_key(|all| all.len()).into_iter().flatten().map(limit_row).collect()
}

/// A paragraph with a sentence on each limit and on what is in the way of keeping them, or nothing without limits.
pub(super) fn verdicts(summary: &Summary) -> String {
    let verdict = |check: &LimitCheck| {
        let LimitCheck { term, mean, bound, stderr, is_kept, is_sure, .. } = check;
        let decimals = decimals([*mean, *bound]);
        let start = (check.limit.bound() == Bound::Start)
            .then(|| format!(" against {}", number(*bound, decimals)));
        format!(
            "The winner {} `{term}` {}: its mean on fresh seeds is {}{}{}.\n",
            if *is_kept { "keeps" } else { "does NOT keep" },
            rule(check),
            estimate(*mean, *stderr, decimals),
            start.unwrap_or_default(),
            if *is_sure { "" } else { ", which is too close to be sure" },
        )
    };
    let mut text = String::from_iter(summary.limits().iter().map(verdict));
    for [one, other] in summary.conflicts() {
        text += &format!(
            "The limits on `{one}` and `{other}` seem to exclude each other: the trees that do best on one break the other.\n"
        );
    }
    for term in summary.never_kept() {
        text += &format!(
            "No tree was found that surely keeps the limit on `{term}`. Loosen it, or raise the budget.\n"
        );
    }
    if text.is_empty() { text } else { text + "\n" }
}
