//! Computes the p-values for pairs of algorithms.

use statrs::distribution::{ContinuousCDF, Normal};

/// Up to this many scores, the exact distribution takes under a second. Beyond it, the normal approximation is
/// close.
const MAX_EXACT_SCORES: usize = 20_000;

/// The null distribution of the difference between two algorithms' rank sums, after Eisinga, Heskes, Pelzer and
/// te Grotenhuis (2017).
pub(super) enum Gaps {
    /// For each whole difference, the probability of one that is at least as large.
    Exact(Vec<f64>),
    /// The standard deviation of the normal approximation.
    Normal(f64),
}

impl Gaps {
    pub(super) fn new(algorithms: usize, conditions: usize) -> Self {
        let is_large = algorithms * conditions > MAX_EXACT_SCORES;
        if is_large {
            Self::normal(algorithms, conditions)
        } else {
            Self::exact(algorithms, conditions)
        }
    }

    fn normal(algorithms: usize, conditions: usize) -> Self {
        Self::Normal(((conditions * algorithms * (algorithms + 1)) as f64 / 6.0).sqrt())
    }

    fn exact(algorithms: usize, conditions: usize) -> Self {
        let k = algorithms as f64;
        // In one condition, of the k(k - 1) ways to rank two algorithms, k - |d| have the gap d.
        let gaps = (1 - algorithms as i64..algorithms as i64).map(|gap| gap.abs() as f64);
        let one =
            Vec::from_iter(gaps.map(|d| if d == 0.0 { 0.0 } else { (k - d) / (k * (k - 1.0)) }));
        let all = (0..conditions).fold(vec![1.0], |sum, _| convolve(&sum, &one));
        // The sum starts at the tail, so that the smallest probabilities are not lost to rounding.
        let mut tail = 0.0;
        let outer_first = all[..=all.len() / 2].iter().map(|chance| {
            tail += 2.0 * chance;
            f64::min(tail, 1.0)
        });
        let mut tails = Vec::from_iter(outer_first);
        tails.reverse();
        Self::Exact(tails)
    }

    /// Returns the p-value of a difference. Ties can give half a rank, which gets the mean of its two
    /// neighbours.
    pub(super) fn p(&self, gap: f64) -> f64 {
        match self {
            Self::Exact(tails) => (tails[gap.floor() as usize] + tails[gap.ceil() as usize]) / 2.0,
            Self::Normal(deviation) => 2.0 * Normal::standard().sf(gap / deviation),
        }
    }
}

fn convolve(long: &[f64], short: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; long.len() + short.len() - 1];
    // Subnormal numbers are slow, and too small to matter here.
    for (start, chance) in long.iter().enumerate().filter(|(_, chance)| **chance > 1e-300) {
        sum[start..].iter_mut().zip(short).for_each(|(sum, other)| *sum += chance * other);
    }
    sum
}

/// Hommel's adjustment: for each p-value, the highest Simes p-value of any set that holds it.
pub(super) fn hommel(p: &[f64]) -> Vec<f64> {
    let mut sorted = p.to_vec();
    sorted.sort_by(f64::total_cmp);
    let mut adjusted = p.to_vec();
    for size in 2..=p.len() {
        // The worst set of this size is the p-value itself and the highest others.
        let others = (2..).zip(&sorted[p.len() + 1 - size..]);
        let simes = others.map(|(rank, p)| size as f64 * p / f64::from(rank)).fold(1.0, f64::min);
        for (adjusted, raw) in adjusted.iter_mut().zip(p) {
            *adjusted = adjusted.max(simes.min(size as f64 * raw.min(sorted[p.len() - size])));
        }
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::{Gaps, hommel};

    #[test]
    fn exact_p_values_count_the_rankings() {
        // Two algorithms make it a sign test: 5 wins of 5 have the chance 2 / 32.
        assert_eq!(Gaps::new(2, 5).p(5.0), 2.0 / 32.0);
        // Of the 36 ways to rank three algorithms twice, 2 put a pair 4 apart and 8 more 3 apart.
        let gaps = Gaps::new(3, 2);
        assert!((gaps.p(3.5) - 6.0 / 36.0).abs() < 1e-15 && gaps.p(0.0) == 1.0);
    }

    #[test]
    fn the_normal_distribution_is_close_long_before_it_takes_over() {
        let (exact, normal) = (Gaps::exact(40, 100).p(300.0), Gaps::normal(40, 100).p(300.0));
        assert!((exact / normal - 1.0).abs() < 0.01, "{exact} {normal}");
    }

    #[test]
    fn hommel_is_the_closure_of_simes_tests() {
        let p = [0.04, 0.001, 0.3, 0.012, 0.04, 0.9, 0.021];
        let simes = |set: usize| {
            let mut members =
                Vec::from_iter((0..p.len()).filter(|i| set >> i & 1 == 1).map(|i| p[i]));
            members.sort_by(f64::total_cmp);
            let scaled = |(rank, p): (u32, &f64)| members.len() as f64 * p / f64::from(rank);
            (1..).zip(&members).map(scaled).fold(1.0, f64::min)
        };
        for (index, adjusted) in hommel(&p).into_iter().enumerate() {
            let sets = (0..1 << p.len()).filter(|set| set >> index & 1 == 1);
            assert!((adjusted - sets.map(simes).fold(0.0, f64::max)).abs() < 1e-15);
        }
    }
}
