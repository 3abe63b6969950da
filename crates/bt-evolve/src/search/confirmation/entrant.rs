//! One tree in a confirmation, and the paired test that compares it with another.

use bt_chromosome::Tree;

use crate::eval::{Sample, Score};
use crate::stats::{Fingerprint, Moments, evidence_of_fault, is_same, mean};

/// The rule of three: an event that has not happened on `n` seeds may still happen on up to three
/// seeds in `n`.
const UNSEEN_SEEDS: f64 = 3.0;

/// A tree cannot beat another once there is this much evidence that it is invalid more often. Two
/// invalid seeds against none reach it.
const LIKELY_FAULT: f64 = 1.4;

#[derive(Debug)]
pub(super) struct Entrant {
    pub tree: Tree,
    /// The fingerprint of the exactly simplified tree. Trees with the same one behave alike.
    pub core: Fingerprint,
    /// What the fitness function gives for its size.
    pub size_points: f64,
    /// Its score against each set of opponents, the start trees first. It is empty until the tree
    /// has played.
    pub scores: Vec<Score>,
}

/// How one tree did against another, on the seeds that both have played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Comparison {
    /// How sure it is that the tree is better, in standard deviations of a normal distribution. It is 0 if
    /// the tree does not seem better.
    pub evidence: f64,
    /// Whether its lead is too large to be undone by something rare that has not come up yet.
    pub is_out_of_reach: bool,
}

impl Entrant {
    /// How many seeds it has played.
    pub(super) fn seeds(&self) -> usize {
        self.scores.first().map_or(0, |score| score.samples().len())
    }

    /// Its mean score. A tree without a score ranks last.
    pub(super) fn mean(&self) -> f64 {
        mean(self.scores.iter().map(Score::mean)).max(f64::NEG_INFINITY)
    }

    /// For each seed, its mean over the sets of opponents.
    fn samples(&self) -> Vec<Sample> {
        let sets = Vec::from_iter(self.scores.iter().map(|score| Vec::from_iter(score.samples())));
        let sample = |seed: usize| Sample {
            score: mean(sets.iter().map(|set| set[seed].score)),
            invalid: mean(sets.iter().map(|set| set[seed].invalid)),
        };
        (0..self.seeds()).map(sample).collect()
    }

    /// `score_range` is the most by which one trial's score is known to differ from another's.
    pub(super) fn compare(&self, other: &Self, score_range: f64) -> Comparison {
        let pairs = Vec::from_iter(self.samples().into_iter().zip(other.samples()));
        if pairs.is_empty() {
            return Comparison::default();
        }
        if self.scores[0].is_exact() {
            let is_better = self.mean() > other.mean() && !is_same(self.mean(), other.mean());
            let evidence = if is_better { f64::INFINITY } else { 0.0 };
            return Comparison { evidence, is_out_of_reach: is_better };
        }
        let invalid: f64 = pairs.iter().map(|(one, _)| one.invalid).sum();
        let others: f64 = pairs.iter().map(|(_, others)| others.invalid).sum();
        if evidence_of_fault(invalid, others, pairs.len() as f64) >= LIKELY_FAULT {
            return Comparison::default();
        }
        // If the other tree was only unlucky with the game's faults, that is no merit of this one.
        // It counts only if there is a pattern to it.
        let by_faults = evidence_of_fault(others, invalid, pairs.len() as f64);
        let fair = pairs
            .iter()
            .filter(|(one, others)| others.invalid <= one.invalid && others.invalid < 1.0);
        let gaps: Moments = fair.clone().map(|(one, others)| one.score - others.score).collect();
        let (Some(gap), Some(error)) = (gaps.mean(), gaps.standard_error()) else {
            return Comparison { evidence: by_faults, is_out_of_reach: false };
        };
        let unseen = UNSEEN_SEEDS / gaps.count() as f64 * score_range;
        let scores: Moments = fair.map(|(_, others)| others.score).collect();
        let has_seen_chance =
            scores.deviation().is_some_and(|spread| !is_same(spread + score_range, score_range));
        let lead = gap - self.doubtful_size_points(other, error, has_seen_chance.then_some(unseen));
        // Trees that play alike differ by rounding, which is no lead however steady it is.
        let lead = if is_same(lead + score_range, score_range) { 0.0 } else { lead };
        Comparison {
            evidence: normal_equivalent(lead / error, gaps.count()).max(by_faults),
            is_out_of_reach: lead > unseen,
        }
    }

    /// Returns the part of this tree's advantage in points for size that cannot be relied on. Where
    /// two trees play alike, the smaller one seems surely better by its size alone, but it may lack
    /// a branch for a rare event. The doubtful points are those beyond one standard `error` of the
    /// trials, up to what an `unseen` event could cost.
    fn doubtful_size_points(&self, other: &Self, error: f64, unseen: Option<f64>) -> f64 {
        if self.core == other.core {
            return 0.0;
        }
        let points = (self.size_points - other.size_points - error).max(0.0);
        unseen.map_or(points, |unseen| points.min(unseen))
    }

    /// Whether it is behind the other tree against the opponents that reported scores come from.
    pub(super) fn trails_as_reported(&self, other: &Self) -> bool {
        let pairs = self.scores.iter().zip(&other.scores).take(1);
        let pairs = pairs.flat_map(|(one, other)| one.samples().zip(other.samples()));
        pairs.map(|(one, other)| one.score - other.score).sum::<f64>() < 0.0
    }
}

/// Turns Student's t into a normal deviate that is as unlikely, by Wallace's approximation.
fn normal_equivalent(t: f64, seeds: usize) -> f64 {
    if t.is_nan() || t <= 0.0 {
        return 0.0;
    }
    let freedom = seeds as f64 - 1.0;
    let deviate = (freedom * libm::log1p(t * t / freedom)).sqrt();
    (deviate * (8.0 * freedom + 1.0) / (8.0 * freedom + 3.0)).min(max_evidence(seeds))
}

/// A few seeds that agree by chance look like certainty. So they count for little more than in a sign test.
pub(super) fn max_evidence(seeds: usize) -> f64 {
    1.25 * (seeds as f64).sqrt()
}
