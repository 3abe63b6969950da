//! A tree's score over many trials.

use bt_chromosome::Tree;
use fitness_events::{Measures, Scorer};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::coverage::Coverage;
use crate::moments::Moments;

/// How a tree did when every agent ran it. Every case weighs the same.
///
/// It serializes as `nodes`, `mean`, `stderr`, `invalid`, `terms`, `measures` and `cases`, and
/// `held_out` where there is that.
#[derive(Clone, Debug)]
pub struct Score {
    tree: Tree,
    /// The agents of one seed affect each other, so it is their means that are independent samples.
    seeds: Moments,
    /// Those means, in order. One is NaN where no score was finite.
    pub(crate) samples: Vec<f64>,
    this_seed: Moments,
    is_exact: bool,
    invalid: usize,
    terms: Vec<(String, Moments)>,
    /// For each term, the points of every single agent.
    pub(crate) spreads: Vec<Moments>,
    pub(crate) coverage: Coverage,
    pub(crate) measures: Vec<(String, Moments)>,
    cases: Vec<(String, Moments)>,
    pub(crate) held_out: Option<Box<Score>>,
}

impl Score {
    pub(crate) fn new(tree: Tree, scorer: &Scorer, measures: &Measures, is_exact: bool) -> Self {
        let unmeasured = |name: &str| (name.to_owned(), Moments::default());
        Self {
            tree,
            seeds: Moments::default(),
            samples: Vec::new(),
            this_seed: Moments::default(),
            is_exact,
            invalid: 0,
            terms: scorer.terms().map(unmeasured).collect(),
            spreads: vec![Moments::default(); scorer.terms().len()],
            coverage: Coverage::default(),
            measures: measures.names().map(unmeasured).collect(),
            cases: Vec::new(),
            held_out: None,
        }
    }

    /// Takes the records of one trial, and returns the mean points from each term in it.
    pub(crate) fn add<'a>(
        &mut self,
        scorer: &Scorer,
        case: &str,
        size: usize,
        records: impl Iterator<Item = &'a [f64]>,
    ) -> Vec<f64> {
        let mut trial = vec![Moments::default(); 1 + self.terms.len() + self.measures.len()];
        for record in records {
            let score = scorer.score(record, size);
            if !score.is_finite() {
                self.invalid += 1;
                continue;
            }
            let values = [score].into_iter().chain(scorer.points(record, size));
            let values = values.chain(record.iter().copied());
            trial.iter_mut().zip(values).for_each(|(moments, value)| moments.add(value));
        }
        let place = self.cases.iter().position(|(name, _)| name == case).unwrap_or_else(|| {
            self.cases.push((case.to_owned(), Moments::default()));
            self.cases.len() - 1
        });
        let named = [&mut self.cases[place]].into_iter().chain(&mut self.terms);
        for ((_, all), trial) in named.chain(&mut self.measures).zip(&trial) {
            trial.mean().into_iter().for_each(|mean| all.add(mean));
        }
        self.spreads.iter_mut().zip(&trial[1..]).for_each(|(all, new)| *all = all.with(*new));
        trial[0].mean().into_iter().for_each(|mean| self.this_seed.add(mean));
        trial[1..=self.terms.len()].iter().map(|term| term.mean().unwrap_or(f64::NAN)).collect()
    }

    pub(crate) fn end_seed(&mut self) {
        let mean = std::mem::take(&mut self.this_seed).mean();
        mean.into_iter().for_each(|mean| self.seeds.add(mean));
        self.samples.push(mean.unwrap_or(f64::NAN));
        self.held_out.iter_mut().for_each(|score| score.end_seed());
    }

    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The indices of the tree's nodes that are marked as padding: they change no behavior, and are
    /// there only because a fitness term pays for them.
    #[doc(hidden)]
    pub fn padding(&self) -> Vec<usize> {
        crate::padding::find(&self.tree)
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

    /// The mean of one measure.
    pub fn measure(&self, name: &str) -> Option<f64> {
        self.measures().find(|(own, _)| *own == name).map(|(_, mean)| mean)
    }

    /// The mean score in each case.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.cases)
    }

    /// The score in the cases that are held out, if there are any. All other figures leave them out.
    pub fn held_out(&self) -> Option<&Score> {
        self.held_out.as_deref()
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

        let mut score = serializer.serialize_map(None)?;
        score.serialize_entry("nodes", &self.tree.size())?;
        score.serialize_entry("mean", &self.mean())?;
        score.serialize_entry("stderr", &self.stderr())?;
        score.serialize_entry("invalid", &self.invalid)?;
        score.serialize_entry("terms", &Means(&self.terms))?;
        score.serialize_entry("measures", &Means(&self.measures))?;
        score.serialize_entry("cases", &Means(&self.cases))?;
        self.held_out.iter().try_for_each(|other| score.serialize_entry("held_out", other))?;
        score.end()
    }
}
