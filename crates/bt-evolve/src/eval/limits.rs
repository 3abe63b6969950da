//! Whether a scored tree keeps the limits of the fitness function.

use fitness_events::{Bound, Limit, Scorer};
use serde::{Deserialize, Serialize};

use super::Score;
use crate::stats::{Excess, Moments, SURE, guarded_deviation, is_same};

/// A term that is a limit, with the mean of its measure in each trial.
#[derive(Clone, Debug)]
pub(super) struct Limited {
    /// The term's index and its name.
    pub term: usize,
    name: String,
    limits: Vec<Limit>,
    pub trials: Vec<f64>,
}

impl Limited {
    pub(super) fn all(scorer: &Scorer) -> Vec<Self> {
        let terms = scorer.fitness().terms().enumerate().filter(|(_, (_, term))| term.is_limit());
        Vec::from_iter(terms.map(|(index, (name, term))| Self {
            term: index,
            name: name.to_owned(),
            limits: term.limits().collect(),
            trials: Vec::new(),
        }))
    }
}

/// How a tree stands to one limit, judged by its mean over all its trials.
///
/// ```
/// # use bt_evolve::Summary;
/// fn show(summary: &Summary) {
///     for check in summary.best().limits(Some(summary.start())) {
///         println!("{}: {} against {}, kept: {}", check.term, check.mean, check.bound, check.is_kept);
///     }
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LimitCheck {
    /// The name of the term that sets the limit.
    pub term: String,
    /// The limit as the term gives it.
    pub limit: Limit,
    /// The limit's value, or the start tree's mean on the same seeds.
    pub bound: f64,
    /// The tree's mean of the measure.
    pub mean: f64,
    /// The standard error of the distance between the mean and the bound. It is `None` after only one seed of a game of
    /// chance.
    pub stderr: Option<f64>,
    /// Whether the mean is within the limit.
    pub is_kept: bool,
    /// Whether the mean is so far from the bound that chance would put it there in fewer than one case in 20.
    pub is_sure: bool,
}

/// The costs of a tree on each seed, less those of the start tree if the limit refers to it.
#[derive(Clone, Debug)]
pub(crate) struct Costs {
    pub by_seed: Vec<f64>,
    /// The highest mean that the limit allows for them.
    bound: f64,
    pub is_exact: bool,
}

impl Costs {
    pub(crate) fn moments(&self) -> Moments {
        self.by_seed.iter().copied().filter(|cost| cost.is_finite()).collect()
    }

    /// `usual` is the standard deviation that such costs have for other trees.
    pub(crate) fn excess(&self, usual: f64) -> Excess {
        let costs = self.moments();
        let error = match costs.count() {
            _ if self.is_exact => 0.0,
            0 | 1 => f64::INFINITY,
            count => guarded_deviation(costs, self.bound, usual) / (count as f64).sqrt(),
        };
        Excess::new(costs.mean().unwrap_or(f64::NAN), self.bound, error)
    }
}

impl Score {
    /// Checks the tree against each limit of the fitness function. `start` is the start tree's score on the same seeds.
    /// Without it, limits that refer to the start tree are left out. So is any limit whose measure was never finite.
    pub fn limits(&self, start: Option<&Score>) -> Vec<LimitCheck> {
        let check = |(index, limit): (usize, Limit)| {
            let (limited, costs) = (&self.limited[index], self.costs_of(index, limit, start)?);
            let values = self.by_seed(&limited.trials).take(costs.by_seed.len());
            let mean = Moments::from_iter(values.filter(|value| value.is_finite())).mean()?;
            let excess = costs.excess(0.0);
            let bound = match limit.bound() {
                Bound::Value(value) => value,
                Bound::Start => mean - limit.sign() * costs.moments().mean()?,
            };
            (mean - bound).is_finite().then(|| LimitCheck {
                term: limited.name.clone(),
                limit,
                bound,
                mean,
                stderr: Some(excess.error).filter(|error| error.is_finite()),
                is_kept: excess.is_kept(),
                is_sure: excess.safety().abs() >= SURE,
            })
        };
        self.each_limit().filter_map(check).collect()
    }

    /// Its costs for each limit. They are empty where the limit refers to a start tree that has not played.
    pub(crate) fn costs(&self, start: Option<&Score>) -> Vec<Costs> {
        let unknown = Costs { by_seed: Vec::new(), bound: 0.0, is_exact: false };
        let costs = |(index, limit)| self.costs_of(index, limit, start).unwrap_or(unknown.clone());
        self.each_limit().map(costs).collect()
    }

    /// Its excess over each limit.
    pub(crate) fn excesses(&self, start: &Score) -> Vec<Excess> {
        self.costs(Some(start)).iter().map(|costs| costs.excess(0.0)).collect()
    }

    pub(crate) fn keeps_limits(&self, start: &Score) -> bool {
        self.excesses(start).into_iter().all(Excess::is_kept)
    }

    /// Each limit, with the index of its term among the limited ones.
    fn each_limit(&self) -> impl Iterator<Item = (usize, Limit)> {
        let terms = self.limited.iter().enumerate();
        terms.flat_map(|(index, limited)| limited.limits.iter().map(move |&limit| (index, limit)))
    }

    fn costs_of(&self, index: usize, limit: Limit, start: Option<&Score>) -> Option<Costs> {
        let (sign, own) = (limit.sign(), self.by_seed(&self.limited[index].trials));
        let (by_seed, bound) = match limit.bound() {
            Bound::Value(value) => (own.map(|own| sign * own).collect(), sign * value),
            Bound::Start => {
                let held = start?.by_seed(&start?.limited.get(index)?.trials);
                let gap = |(own, held): (f64, f64)| match own - held {
                    gap if gap.is_finite() && is_same(own, held) => 0.0,
                    gap => sign * gap,
                };
                (own.zip(held).map(gap).collect(), 0.0)
            }
        };
        Some(Costs { by_seed, bound, is_exact: self.is_exact() })
    }
}
