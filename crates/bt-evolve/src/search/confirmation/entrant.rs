//! One tree in a confirmation, and the paired test that compares it with another.

use bt_chromosome::Tree;

use crate::Score;
use crate::invalid::is_rare;
use crate::moments::{Moments, is_same, mean};
use crate::score::Sample;

/// What has not happened on `n` seeds may still happen on this many in `n`: the rule of three.
const UNSEEN_SEEDS: f64 = 3.0;

#[derive(Debug)]
pub(super) struct Entrant {
    pub tree: Tree,
    /// What the fitness function gives for its size.
    pub size_points: f64,
    /// Against each set of opponents, the start trees first. It is empty until the tree has played.
    pub scores: Vec<Score>,
}

impl Entrant {
    /// How many seeds it has played.
    pub(super) fn seeds(&self) -> usize {
        self.scores.first().map_or(0, |score| score.samples().len())
    }

    /// Its mean score. One without any ranks last.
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

    /// How sure it is that this tree is better than another, from the seeds that both have played. It is
    /// in standard deviations of a normal distribution, and negative if the other seems better.
    pub(super) fn evidence_against(&self, other: &Self) -> f64 {
        let pairs = self.samples().into_iter().zip(other.samples());
        // A seed that is invalid for both is the game's fault.
        let pairs =
            Vec::from_iter(pairs.filter(|(one, other)| one.invalid.min(other.invalid) < 1.0));
        let more_invalid: f64 = pairs.iter().map(|(one, other)| one.invalid - other.invalid).sum();
        let gaps: Moments = pairs.iter().map(|(one, other)| one.score - other.score).collect();
        let Some(gap) = gaps.mean() else { return 0.0 };
        let certain = |lead: f64| if lead == 0.0 { 0.0 } else { f64::INFINITY.copysign(lead) };
        if gap.is_nan() || !is_rare(more_invalid.abs(), pairs.len() as f64) {
            return certain(-more_invalid);
        }
        if self.scores[0].is_exact() {
            return if is_same(self.mean(), other.mean()) { 0.0 } else { certain(gap) };
        }
        let lead = (gap.abs() - self.hidden_gap(other, &pairs)).max(0.0);
        normal_equivalent(lead, gaps).copysign(gap)
    }

    /// Where two trees play alike, the smaller seems surely better by its size alone. But it may lack a
    /// branch for something rare. This is the gap that such an event could make.
    fn hidden_gap(&self, other: &Self, pairs: &[(Sample, Sample)]) -> f64 {
        let play_alike = |(own, others): &&(Sample, Sample)| {
            is_same(own.score + other.size_points, others.score + self.size_points)
        };
        let (alike, seeds) = (pairs.iter().filter(play_alike).count() as f64, pairs.len() as f64);
        let scores: Moments =
            pairs.iter().map(|(one, other)| one.score.midpoint(other.score)).collect();
        alike / seeds * UNSEEN_SEEDS / seeds * scores.deviation().unwrap_or(0.0)
    }

    /// Whether it is behind against the opponents that reported scores come from.
    pub(super) fn trails_as_reported(&self, other: &Self) -> bool {
        let pairs = self.scores.iter().zip(&other.scores).take(1);
        let pairs = pairs.flat_map(|(one, other)| one.samples().zip(other.samples()));
        pairs.map(|(one, other)| one.score - other.score).sum::<f64>() < 0.0
    }
}

/// Student's t of a lead, turned into a normal deviate that is as unlikely, by Wallace's approximation.
fn normal_equivalent(lead: f64, gaps: Moments) -> f64 {
    let Some(error) = gaps.standard_error().filter(|_| lead > 0.0) else { return 0.0 };
    let (t, freedom) = (lead / error, gaps.count() as f64 - 1.0);
    let deviate = (freedom * libm::log1p(t * t / freedom)).sqrt();
    let deviate = deviate * (8.0 * freedom + 1.0) / (8.0 * freedom + 3.0);
    if deviate.is_nan() { 0.0 } else { deviate.min(max_evidence(gaps.count())) }
}

/// A few seeds that agree by chance look like certainty. So they count for little more than in a sign test.
pub(super) fn max_evidence(seeds: usize) -> f64 {
    1.25 * (seeds as f64).sqrt()
}
