//! A tree's score over many trials.

use bt_chromosome::Tree;
use fitness_events::{Measures, Scorer};
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A running mean and spread, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub(crate) fn add(&mut self, value: f64) {
        let before = value - self.mean().unwrap_or(value);
        (self.count, self.sum) = (self.count + 1.0, self.sum + value);
        self.squares += (before * (value - self.sum / self.count)).abs();
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// The standard deviation of the sample.
    pub(crate) fn deviation(self) -> Option<f64> {
        (self.count > 1.0).then(|| (self.squares / (self.count - 1.0)).sqrt())
    }

    fn standard_error(self) -> Option<f64> {
        Some(self.deviation()? / self.count.sqrt())
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// How a tree did when every agent ran it.
///
/// It serializes as `nodes`, `mean`, `stderr`, `invalid`, `terms` and `measures`.
#[derive(Clone, Debug)]
pub struct Score {
    tree: Tree,
    /// The agents of one seed affect each other, so it is their means that are independent samples.
    seeds: Moments,
    this_seed: Moments,
    is_exact: bool,
    invalid: usize,
    terms: Vec<(String, Moments)>,
    measures: Vec<(String, Moments)>,
}

impl Score {
    pub(crate) fn new(tree: Tree, scorer: &Scorer, measures: &Measures, is_exact: bool) -> Self {
        let unmeasured = |name: &str| (name.to_owned(), Moments::default());
        Self {
            tree,
            seeds: Moments::default(),
            this_seed: Moments::default(),
            is_exact,
            invalid: 0,
            terms: scorer.terms().map(unmeasured).collect(),
            measures: measures.names().map(unmeasured).collect(),
        }
    }

    pub(crate) fn add<'a>(&mut self, scorer: &Scorer, records: impl Iterator<Item = &'a [f64]>) {
        let size = self.tree.size();
        for record in records {
            let score = scorer.score(record, size);
            if !score.is_finite() {
                self.invalid += 1;
                continue;
            }
            self.this_seed.add(score);
            let values = scorer.points(record, size).chain(record.iter().copied());
            for ((_, moments), value) in self.terms.iter_mut().chain(&mut self.measures).zip(values)
            {
                moments.add(value);
            }
        }
    }

    pub(crate) fn end_seed(&mut self) {
        if let Some(mean) = std::mem::take(&mut self.this_seed).mean() {
            self.seeds.add(mean);
        }
    }

    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The mean of the agents' finite scores, or NaN if there were none.
    pub fn mean(&self) -> f64 {
        self.seeds.mean().unwrap_or(f64::NAN)
    }

    /// The standard error of the mean. One trial of a game of chance cannot give it.
    pub fn stderr(&self) -> Option<f64> {
        if self.is_exact { Some(0.0) } else { self.seeds.standard_error() }
    }

    /// How many agents' scores were NaN or infinite, and were left out.
    pub fn invalid(&self) -> usize {
        self.invalid
    }

    /// The mean points from each fitness term.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.terms)
    }

    /// The mean of each of the game's measures.
    pub fn measures(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.measures)
    }
}

fn means(named: &[(String, Moments)]) -> impl ExactSizeIterator<Item = (&str, f64)> {
    named.iter().map(|(name, moments)| (name.as_str(), moments.mean().unwrap_or(f64::NAN)))
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Means<'a>(&'a [(String, Moments)]);

        impl Serialize for Means<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(means(self.0))
            }
        }

        let mut score = serializer.serialize_struct("Score", 6)?;
        score.serialize_field("nodes", &self.tree.size())?;
        score.serialize_field("mean", &self.mean())?;
        score.serialize_field("stderr", &self.stderr())?;
        score.serialize_field("invalid", &self.invalid)?;
        score.serialize_field("terms", &Means(&self.terms))?;
        score.serialize_field("measures", &Means(&self.measures))?;
        score.end()
    }
}
