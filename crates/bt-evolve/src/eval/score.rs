//! A tree's score over many trials.

use bt_chromosome::Tree;
use fitness_events::{Measures, Scorer};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::coverage::Coverage;
use crate::stats::{Moments, ScoreTotals, evidence_of_fault, is_same, mean};

/// The evidence that it is invalid more often than another tree, at which a tree has no score.
const CLEAR_FAULT: f64 = 2.0;

/// How a tree did when every agent ran it. Every case weighs the same.
///
/// It serializes as `nodes`, `mean`, `stderr`, `invalid`, `terms`, `measures` and `cases`, and
/// `held_out` where there is that.
#[derive(Clone, Debug)]
pub struct Score {
    tree: Tree,
    /// The agents' scores in each trial: every case on the first seed, then on the second, and so on.
    trials: Vec<ScoreTotals>,
    /// Those of all trials together.
    pub(crate) total: ScoreTotals,
    /// Those of all trees that it is compared with, and whether one of those is clearly invalid less often.
    company: ScoreTotals,
    is_at_fault: bool,
    /// How many seeds have been played in every case.
    seeds: usize,
    is_exact: bool,
    terms: Vec<(String, Moments)>,
    /// For each term, the points of every single agent.
    pub(crate) spreads: Vec<Moments>,
    pub(crate) coverage: Coverage,
    pub(crate) measures: Vec<(String, Moments)>,
    cases: Vec<String>,
    pub(crate) held_out: Option<Box<Score>>,
}

/// How a tree did on one seed. The agents of a trial affect each other, so only these are independent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub score: f64,
    /// The share of the agents' scores that were NaN or infinite.
    pub invalid: f64,
}

impl Score {
    pub(crate) fn new(tree: Tree, scorer: &Scorer, measures: &Measures, is_exact: bool) -> Self {
        let unmeasured = |name: &str| (name.to_owned(), Moments::default());
        Self {
            tree,
            trials: Vec::new(),
            total: ScoreTotals::default(),
            company: ScoreTotals::default(),
            is_at_fault: false,
            seeds: 0,
            is_exact,
            terms: scorer.terms().map(unmeasured).collect(),
            spreads: vec![Moments::default(); scorer.terms().len()],
            coverage: Coverage::default(),
            measures: measures.names().map(unmeasured).collect(),
            cases: Vec::new(),
            held_out: None,
        }
    }

    /// Takes the records of one trial, and returns the mean points from each term in it. Those are NaN if
    /// any agent's score is invalid.
    pub(crate) fn add<'a>(
        &mut self,
        scorer: &Scorer,
        case: &str,
        size: usize,
        records: impl Iterator<Item = &'a [f64]>,
    ) -> Vec<f64> {
        let mut plays = ScoreTotals::default();
        let mut trial = vec![Moments::default(); self.terms.len() + self.measures.len()];
        for record in records {
            let score = scorer.score(record, size);
            plays.add(score);
            if score.is_finite() {
                let values = scorer.points(record, size).chain(record.iter().copied());
                trial.iter_mut().zip(values).for_each(|(moments, value)| moments.add(value));
            }
        }
        self.trials.push(plays);
        self.total = self.total.with(plays);
        if self.seeds == 0 {
            self.cases.push(case.to_owned());
        }
        for ((_, all), trial) in self.terms.iter_mut().chain(&mut self.measures).zip(&trial) {
            trial.mean().into_iter().for_each(|mean| all.add(mean));
        }
        self.spreads.iter_mut().zip(&trial).for_each(|(all, new)| *all = all.with(*new));
        let points = |term: &Moments| term.mean().filter(|_| plays.invalid == 0);
        trial[..self.terms.len()].iter().map(|term| points(term).unwrap_or(f64::NAN)).collect()
    }

    pub(crate) fn end_seed(&mut self) {
        self.seeds += 1;
        self.held_out.iter_mut().for_each(|score| score.end_seed());
    }

    /// Lets its invalid scores count as worse than any of these, which are other trees'.
    pub(crate) fn set_company(&mut self, company: ScoreTotals) {
        self.company = company;
    }

    /// Settles what invalid scores mean for trees that have played the same seeds.
    pub(crate) fn compare<'a>(scores: impl IntoIterator<Item = &'a mut Self>) {
        let scores = Vec::from_iter(scores);
        let company: ScoreTotals = scores.iter().map(|score| score.total).collect();
        let fewest = scores.iter().map(|score| score.invalid()).min().unwrap_or(0) as f64;
        let mut held_out = Vec::new();
        for score in scores {
            let (invalid, all) = (score.invalid() as f64, score.total.count() as f64);
            score.is_at_fault = evidence_of_fault(invalid, fewest, all) >= CLEAR_FAULT;
            score.set_company(company);
            held_out.extend(score.held_out.as_deref_mut());
        }
        if !held_out.is_empty() {
            Self::compare(held_out);
        }
    }

    fn stand_in(&self) -> f64 {
        self.total.with(self.company).stand_in()
    }

    /// One for each seed, in order.
    pub(crate) fn samples(&self) -> impl ExactSizeIterator<Item = Sample> {
        let stand_in = self.stand_in();
        let sample = move |trials: &[ScoreTotals]| Sample {
            score: mean(trials.iter().map(|trial| trial.mean(stand_in))),
            invalid: mean(trials.iter().map(|trial| trial.invalid as f64 / trial.count() as f64)),
        };
        self.trials.chunks(self.cases.len().max(1)).take(self.seeds).map(sample)
    }

    /// Whether it had the same score on every seed of each case.
    pub(crate) fn repeats(&self) -> bool {
        let scores = self.trials.iter().map(|trial| trial.mean(f64::NAN));
        scores.clone().zip(scores.skip(self.cases.len())).all(|(one, other)| is_same(one, other))
            && self.held_out().is_none_or(Self::repeats)
    }

    pub(crate) fn set_exact(&mut self, is_exact: bool) {
        self.is_exact = is_exact;
        self.held_out.iter_mut().for_each(|score| score.set_exact(is_exact));
    }

    /// Those of the samples, unless too many scores are invalid.
    fn moments(&self) -> Option<Moments> {
        let moments: Moments = self.samples().map(|sample| sample.score).collect();
        (self.total.is_sound() && !self.is_at_fault).then_some(moments)
    }

    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The mean of the agents' scores.
    ///
    /// One that is NaN or infinite counts as far below the lowest of all trees that were scored together.
    /// The mean is NaN if more than a fifth are, or clearly more than for another of those trees.
    pub fn mean(&self) -> f64 {
        self.moments().and_then(Moments::mean).unwrap_or(f64::NAN)
    }

    /// The standard error of the mean. One trial of a game of chance cannot give it.
    pub fn stderr(&self) -> Option<f64> {
        let moments = self.moments()?;
        if self.is_exact { Some(0.0) } else { moments.standard_error() }
    }

    /// Whether the world is deterministic: it says so, and trials that were played twice bore that out.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// How many agents' scores were NaN or infinite.
    pub fn invalid(&self) -> usize {
        self.total.invalid
    }

    /// The mean points from each fitness term, for the agents whose scores were finite.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.terms)
    }

    /// The mean of each of the game's measures, for the same agents.
    pub fn measures(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.measures)
    }

    /// The mean of one measure.
    pub fn measure(&self, name: &str) -> Option<f64> {
        self.measures().find(|(own, _)| *own == name).map(|(_, mean)| mean)
    }

    /// The mean score in each case.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.cases.iter().enumerate().map(|(place, name)| {
            let trials = self.trials[place..].iter().step_by(self.cases.len());
            (name.as_str(), mean(trials.map(|trial| trial.mean(self.stand_in()))))
        })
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
        struct Means<'a>(Vec<(&'a str, f64)>);

        impl Serialize for Means<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().copied())
            }
        }

        let mut score = serializer.serialize_map(None)?;
        score.serialize_entry("nodes", &self.tree.size())?;
        score.serialize_entry("mean", &self.mean())?;
        score.serialize_entry("stderr", &self.stderr())?;
        score.serialize_entry("invalid", &self.invalid())?;
        score.serialize_entry("terms", &Means(self.terms().collect()))?;
        score.serialize_entry("measures", &Means(self.measures().collect()))?;
        score.serialize_entry("cases", &Means(self.cases().collect()))?;
        self.held_out.iter().try_for_each(|other| score.serialize_entry("held_out", other))?;
        score.end()
    }
}
