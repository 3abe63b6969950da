//! How far a mean lies beyond a limit, and which trees to back when that is uncertain.

use super::Moments;

/// A mean is surely on its side of a limit at this many standard errors. The rest is one chance in 20.
pub(crate) const SURE: f64 = 1.65;

/// An excess below this share of the bound is rounding.
const ROUNDING: f64 = 1e-9;

/// A tree is not worth backing for less than this share of the range of scores.
const LEAST_GAIN: f64 = 1e-3;

/// An estimate of how far a mean lies beyond a limit. It is negative within the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Excess {
    pub mean: f64,
    /// The standard error, which is infinite if nothing is known.
    pub error: f64,
}

impl Excess {
    pub(crate) const UNKNOWN: Self = Self { mean: f64::MAX, error: f64::INFINITY };

    /// The excess of a mean `cost` over a bound.
    pub(crate) fn new(cost: f64, bound: f64, error: f64) -> Self {
        match cost - bound {
            mean if !mean.is_finite() || error.is_nan() => Self::UNKNOWN,
            mean if mean.abs() <= ROUNDING * bound.abs() => Self { mean: 0.0, error },
            mean => Self { mean, error },
        }
    }

    pub(crate) fn is_kept(self) -> bool {
        self.mean <= 0.0
    }

    /// By how many standard errors the limit is kept. It is negative if the limit is broken.
    pub(crate) fn safety(self) -> f64 {
        match (self.error > 0.0, self.is_kept()) {
            (true, _) => -self.mean / self.error,
            (false, true) => f64::INFINITY,
            (false, false) => f64::NEG_INFINITY,
        }
    }

    /// The chance that the true mean is within the limit.
    pub(crate) fn chance(self) -> f64 {
        if self.error.is_finite() { 0.5 * libm::erfc(-self.safety() / 2f64.sqrt()) } else { 0.0 }
    }

    /// The same estimate, for a limit that is stricter by `margin`.
    pub(crate) fn with_margin(self, margin: f64) -> Self {
        Self { mean: self.mean + margin, ..self }
    }
}

/// The standard deviation of some samples. A few may have missed a rare event, so the `usual` deviation counts as one
/// more. That does not apply to samples that all lie exactly on the bound, like no deaths where none are allowed.
pub(crate) fn guarded_deviation(samples: Moments, bound: f64, usual: f64) -> f64 {
    if samples.squares() == 0.0 && samples.mean() == Some(bound) {
        return 0.0;
    }
    ((samples.squares() + usual * usual) / samples.count().max(1) as f64).sqrt()
}

/// The standard deviation within some groups of samples, or 0 if that is not known.
pub(crate) fn pooled_deviation(groups: impl Iterator<Item = Moments>) -> f64 {
    let (squares, freedom) = groups.fold((0.0, 0), |(squares, freedom), group| {
        (squares + group.squares(), freedom + group.count().saturating_sub(1))
    });
    Some((squares / freedom as f64).sqrt()).filter(|noise| noise.is_finite()).unwrap_or(0.0)
}

/// A tree that may be the winner, if it turns out to keep its limits.
#[derive(Clone, Debug)]
pub(crate) struct Prospect {
    pub score: f64,
    pub excesses: Vec<Excess>,
}

impl Prospect {
    fn chance(&self) -> f64 {
        self.excesses.iter().map(|excess| excess.chance()).product()
    }
}

/// Orders trees so that the best keeper among the first few is expected to score as high as can be. That puts a safe tree
/// beside a bold one. Trees that add nothing follow: first those that break the fewest limits, and those by the least.
pub(crate) fn rank_prospects(prospects: &[Prospect]) -> Vec<usize> {
    let scores = || prospects.iter().map(|one| one.score).filter(|score| score.is_finite());
    let (low, high) = (scores().fold(f64::MAX, f64::min), scores().fold(f64::MIN, f64::max));
    let range = if high > low { high - low } else { 1.0 };
    // Any keeper is worth more than none.
    let worth =
        Vec::from_iter(prospects.iter().map(|one| (1.0 + (one.score - low) / range).max(0.0)));
    let chances = Vec::from_iter(prospects.iter().map(Prospect::chance));
    let expected = |chosen: &[usize], other: Option<usize>| {
        let mut all = Vec::from_iter(chosen.iter().copied().chain(other));
        all.sort_by(|&a, &b| worth[a].total_cmp(&worth[b]));
        all.iter().fold(0.0, |rest, &one| chances[one] * worth[one] + (1.0 - chances[one]) * rest)
    };
    let (mut ranked, mut rest) = (Vec::new(), by_shortfall(prospects));
    loop {
        let least = expected(&ranked, None) + LEAST_GAIN;
        let values = rest.iter().map(|&other| expected(&ranked, Some(other))).enumerate().rev();
        match values.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, value)| *value > least) {
            Some((place, _)) => ranked.push(rest.remove(place)),
            None => return [ranked, rest].concat(),
        }
    }
}

/// Orders trees by the number of limits that they break, then by how far, and then by score.
pub(crate) fn by_shortfall(prospects: &[Prospect]) -> Vec<usize> {
    let worst = |limit: usize| {
        let known = prospects.iter().map(|one| one.excesses[limit]);
        known.filter(|excess| excess.error.is_finite()).map(|one| one.mean).fold(0.0, f64::max)
    };
    let key = |one: &Prospect| {
        let broken = one.excesses.iter().enumerate().filter(|(_, excess)| !excess.is_kept());
        let shares =
            broken.clone().map(|(limit, excess)| (excess.mean + excess.error) / worst(limit));
        [broken.count() as f64, shares.sum::<f64>() + 0.0, -one.score.max(f64::MIN)]
    };
    let keys = Vec::from_iter(prospects.iter().map(key));
    let mut order = Vec::from_iter(0..prospects.len());
    order.sort_by(|&a, &b| {
        let parts = keys[a].iter().zip(&keys[b]).map(|(a, b)| a.total_cmp(b));
        parts.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
    });
    order
}

#[cfg(test)]
mod tests {
    use super::{Excess, Prospect, rank_prospects};

    fn ranked(trees: &[(f64, f64)]) -> Vec<usize> {
        let prospect = |&(score, mean): &(f64, f64)| Prospect {
            score,
            excesses: vec![Excess { mean, error: 0.1 }],
        };
        rank_prospects(&Vec::from_iter(trees.iter().map(prospect)))
    }

    #[test]
    fn a_safe_tree_and_a_bold_one_come_before_a_second_safe_one() {
        assert_eq!(ranked(&[(99.0, 1.0), (10.0, -1.0), (11.0, -1.0), (30.0, 0.05)]), [2, 3, 1, 0]);
    }

    #[test]
    fn among_trees_that_all_break_a_limit_the_nearest_is_first() {
        assert_eq!(ranked(&[(9.0, 3.0), (1.0, 2.0), (2.0, 2.0), (f64::NAN, 2.0)]), [2, 1, 3, 0]);
    }
}
