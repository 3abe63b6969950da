//! What is compared, and the result of one comparison.

use std::collections::BTreeMap;

use fitness_events::{Fitness, Measures, Term};

/// The most values that are kept of one measure.
const MAX_VALUES: usize = 12;

/// What a game has measured for the agents that behave in one way.
///
/// A band gives points to each agent, so the mean of a measure is not enough. A behavior keeps up to twelve values of each, which
/// are the means of equal shares of all its values in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Behavior(BTreeMap<String, Vec<f64>>);

impl Behavior {
    /// Summarizes some records. A measure that is ever NaN or infinite is left out.
    pub fn new<'a>(measures: &Measures, records: impl IntoIterator<Item = &'a [f64]>) -> Self {
        let records = Vec::from_iter(records);
        let summary = |(index, name): (usize, &str)| {
            let finite =
                |record: &&[f64]| record.get(index).copied().filter(|value| value.is_finite());
            let values = records.iter().map(finite).collect::<Option<Vec<_>>>()?;
            Some((name.to_owned(), summarized(values))).filter(|_| !records.is_empty())
        };
        Self(measures.names().enumerate().filter_map(summary).collect())
    }

    /// Lists each measure with its mean, by name.
    pub fn means(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, values)| (name.as_str(), mean(values.iter().copied())))
    }

    /// Returns the mean of a measure, if it has one.
    pub fn mean(&self, measure: &str) -> Option<f64> {
        self.points(&Term::new(measure, 1.0))
    }

    /// Returns the mean sum of a fitness function's terms. Terms whose measure it lacks, such as the size of a tree, are left out.
    pub fn score(&self, fitness: &Fitness) -> f64 {
        fitness.terms().filter_map(|(_, term)| self.points(term)).sum()
    }

    pub(crate) fn points(&self, term: &Term) -> Option<f64> {
        let points = self.0.get(term.measure())?.iter().map(|&value| term.points(value));
        Some(mean(points)).filter(|points| points.is_finite())
    }
}

fn summarized(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    if values.first() == values.last() {
        values.truncate(1);
    }
    let (count, shares) = (values.len(), values.len().min(MAX_VALUES));
    // Each value is taken `shares` times, so that they divide evenly.
    let share =
        |share: usize| mean((share * count..(share + 1) * count).map(|at| values[at / shares]));
    (0..shares).map(|index| rounded(share(index), 7)).collect()
}

/// The mean, which is NaN for no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x, n + 1.0));
    sum / count
}

/// Rounds to some significant digits, of which there must be at least one.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Which of two behaviors was found better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Better {
    /// The first of the two.
    Left,
    /// The second of the two.
    Right,
    /// They are about equally good, or equally bad.
    Neither,
}

/// One answer. A choice between behaviors that do not exist counts for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Choice {
    /// The index of the first behavior.
    pub left: usize,
    /// The index of the second behavior.
    pub right: usize,
    /// The answer.
    pub better: Better,
}
