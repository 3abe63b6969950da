//! A tree's score over many trials.

use bt_chromosome::Tree;
use fitness_events::{Measures, Scorer};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::limits::Limited;
use crate::stats::{Moments, ScoreTotals, evidence_of_fault, is_same, mean};

/// A tree has no score once there is this much evidence that it has invalid scores more often than
/// another tree.
const CLEAR_FAULT: f64 = 2.0;

/// How a tree did in trials in which every agent ran it. Every case has the same weight.
///
/// It serializes with the fields `nodes`, `mean`, `stderr`, `invalid`, `terms`, `measures` and
/// `cases`, and with `held_out` if any case is held out.
///
/// ```
/// # use bt_evolve::Score;
/// fn show(score: &Score) {
///     println!("{:.1} ± {:.1}", score.mean(), score.stderr().unwrap_or(f64::NAN));
///     for (term, points) in score.terms() {
///         println!("  {term}: {points:.1}");
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Score {
    tree: Tree,
    /// The agents' scores in each trial: every case on the first seed, then on the second, and so on.
    trials: Vec<ScoreTotals>,
    /// The scores of all trials together.
    pub(crate) total: ScoreTotals,
    /// The scores of all trees that this one is compared with.
    compared: ScoreTotals,
    /// Whether one of those trees clearly has fewer invalid scores.
    is_at_fault: bool,
    /// How many seeds have been played in every case.
    seeds: usize,
    is_exact: bool,
    terms: Vec<(String, Moments)>,
    /// For each term, the moments of the points of the single agents.
    pub(crate) spreads: Vec<Moments>,
    /// How often each node was entered. It is empty if the game does not count that.
    pub(crate) coverage: Vec<u64>,
    pub(crate) measures: Vec<(String, Moments)>,
    /// The measures that have limits.
    pub(super) limited: Vec<Limited>,
    cases: Vec<String>,
    pub(crate) held_out: Option<Box<Score>>,
}

/// How a tree did on one seed. The agents of a trial affect each other, so only whole seeds are
/// independent samples.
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
            compared: ScoreTotals::default(),
            is_at_fault: false,
            seeds: 0,
            is_exact,
            terms: scorer.terms().map(unmeasured).collect(),
            spreads: vec![Moments::default(); scorer.terms().len()],
            coverage: Vec::new(),
            measures: measures.names().map(unmeasured).collect(),
            limited: Limited::all(scorer),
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
        let mut limited = vec![Moments::default(); self.limited.len()];
        for record in records {
            let score = scorer.score(record, size);
            plays.add(score);
            if score.is_finite() {
                let values = scorer.points(record, size).chain(record.iter().copied());
                trial.iter_mut().zip(values).for_each(|(moments, value)| moments.add(value));
                for (moments, Limited { term, .. }) in limited.iter_mut().zip(&self.limited) {
                    moments.add(scorer.values(record, size).nth(*term).unwrap_or(f64::NAN));
                }
            }
        }
        for (all, trial) in self.limited.iter_mut().zip(limited) {
            all.trials.push(trial.mean().unwrap_or(f64::NAN));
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

    /// Adds the counts of one trial, if the game gave one for each node.
    pub(super) fn add_coverage(&mut self, entries: &[u64]) {
        if entries.len() == self.tree.size() {
            self.coverage.resize(entries.len(), 0);
            self.coverage
                .iter_mut()
                .zip(entries)
                .for_each(|(all, new)| *all = all.saturating_add(*new));
        }
    }

    pub(crate) fn end_seed(&mut self) {
        self.seeds += 1;
        self.held_out.iter_mut().for_each(|score| score.end_seed());
    }

    /// Makes its invalid scores count as worse than any of these scores of other trees.
    pub(crate) fn set_compared(&mut self, compared: ScoreTotals) {
        self.compared = compared;
    }

    /// Decides what invalid scores count as, among trees that have played the same seeds.
    pub(crate) fn compare<'a>(scores: impl IntoIterator<Item = &'a mut Self>) {
        let scores = Vec::from_iter(scores);
        let compared: ScoreTotals = scores.iter().map(|score| score.total).collect();
        let fewest = scores.iter().map(|score| score.invalid()).min().unwrap_or(0) as f64;
        let mut held_out = Vec::new();
        for score in scores {
            let (invalid, all) = (score.invalid() as f64, score.total.count() as f64);
            score.is_at_fault = evidence_of_fault(invalid, fewest, all) >= CLEAR_FAULT;
            score.set_compared(compared);
            held_out.extend(score.held_out.as_deref_mut());
        }
        if !held_out.is_empty() {
            Self::compare(held_out);
        }
    }

    fn stand_in(&self) -> f64 {
        self.total.with(self.compared).stand_in()
    }

    /// Returns one sample for each seed, in order.
    pub(crate) fn samples(&self) -> impl ExactSizeIterator<Item = Sample> {
        let stand_in = self.stand_in();
        let sample = move |trials: &[ScoreTotals]| Sample {
            score: mean(trials.iter().map(|trial| trial.mean(stand_in))),
            invalid: mean(trials.iter().map(|trial| trial.invalid as f64 / trial.count() as f64)),
        };
        self.trials.chunks(self.cases.len().max(1)).take(self.seeds).map(sample)
    }

    /// Turns a figure of each trial into its mean on each seed.
    pub(super) fn by_seed(&self, trials: &[f64]) -> impl Iterator<Item = f64> {
        trials
            .chunks(self.cases.len().max(1))
            .take(self.seeds)
            .map(|seed| mean(seed.iter().copied()))
    }

    /// Whether it had the same score and the same limited measures on every seed of each case.
    pub(crate) fn repeats(&self) -> bool {
        let scores = Vec::from_iter(self.trials.iter().map(|trial| trial.mean(f64::NAN)));
        let repeats = |figures: &Vec<f64>| {
            let later = figures.iter().skip(self.cases.len());
            figures.iter().zip(later).all(|(one, other)| is_same(*one, *other))
        };
        self.limited.iter().map(|limited| &limited.trials).chain([&scores]).all(repeats)
            && self.held_out().is_none_or(Self::repeats)
    }

    pub(crate) fn set_exact(&mut self, is_exact: bool) {
        self.is_exact = is_exact;
        self.held_out.iter_mut().for_each(|score| score.set_exact(is_exact));
    }

    /// Returns the moments of the samples, or `None` if too many scores are invalid.
    fn moments(&self) -> Option<Moments> {
        let moments: Moments = self.samples().map(|sample| sample.score).collect();
        (self.total.is_sound() && !self.is_at_fault).then_some(moments)
    }

    /// The tree that was scored.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The mean of the agents' scores.
    ///
    /// An agent's score that is NaN or infinite is *invalid*, and counts as far below the lowest
    /// score of all trees that were scored together. The mean is NaN if more than a fifth of the
    /// scores are invalid, or clearly more than for another of those trees.
    pub fn mean(&self) -> f64 {
        self.moments().and_then(Moments::mean).unwrap_or(f64::NAN)
    }

    /// The standard error of the mean. It is `None` after only one trial of a game of chance.
    pub fn stderr(&self) -> Option<f64> {
        let moments = self.moments()?;
        if self.is_exact { Some(0.0) } else { moments.standard_error() }
    }

    /// Whether the score has no noise, because the world claims to be deterministic and repeated
    /// trials confirmed that.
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

    /// The mean of each of the game's measures, for the agents whose scores were finite.
    pub fn measures(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        means(&self.measures)
    }

    /// The mean of one measure, or `None` if the game has no measure of this name.
    pub fn measure(&self, name: &str) -> Option<f64> {
        self.measures().find(|(known, _)| *known == name).map(|(_, mean)| mean)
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
