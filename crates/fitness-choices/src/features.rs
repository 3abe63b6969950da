//! The terms that a learned fitness function may have, and what each makes of every behavior.

use fitness_events::Term;

use crate::Behavior;
use crate::behavior::{mean, rounded};

/// The ends of the bands that are tried, as quantiles of the behaviors' means.
const BAND_ENDS: [f64; 6] = [0.1, 0.3, 0.5, 0.65, 0.8, 0.93];

/// A spread below this share of the mean is rounding.
const ROUNDING: f64 = 1e-6;

/// A possible term.
#[derive(Clone, Debug)]
pub(crate) struct Feature {
    /// The term with a weight of 1, or a penalty of 1.
    pub term: Term,
    /// The standard deviation of its points among the behaviors.
    pub spread: f64,
    /// Each behavior's points, in standard deviations from their mean.
    pub values: Vec<f64>,
}

impl Feature {
    fn new(term: Term, behaviors: &[Behavior]) -> Option<Self> {
        let points =
            behaviors.iter().map(|behavior| behavior.points(&term)).collect::<Option<Vec<_>>>()?;
        let (values, spread) = standardized(&points)?;
        Some(Self { term, spread, values })
    }

    pub(crate) fn is_band(&self) -> bool {
        self.term.band().is_some()
    }
}

/// Returns some values in standard deviations from their mean, and that deviation. It is `None` if they do not vary.
pub(crate) fn standardized(values: &[f64]) -> Option<(Vec<f64>, f64)> {
    let centre = mean(values.iter().copied());
    let spread = mean(values.iter().map(|value| (value - centre) * (value - centre))).sqrt();
    let varies = spread.is_normal() && spread > ROUNDING * centre.abs();
    varies.then(|| (values.iter().map(|value| (value - centre) / spread).collect(), spread))
}

/// For each measure that all behaviors have and that varies among them: its weight, and then its bands.
pub(crate) fn by_measure(behaviors: &[Behavior]) -> Vec<Vec<Feature>> {
    let of_measure = |(name, _): (&str, f64)| {
        let weight = Feature::new(Term::new(name, 1.0), behaviors)?;
        let ends = band_ends(behaviors.iter().filter_map(|behavior| behavior.mean(name)).collect());
        let band = |ends: &[f64]| {
            let term = Term::within(name, [ends[0], ends[ends.len() - 1]]).ok()?;
            Feature::new(term.with_penalty(1.0), behaviors)
        };
        let bands = ends.windows(2).chain(ends.windows(3)).filter_map(band);
        Some([weight].into_iter().chain(bands).collect())
    };
    behaviors.iter().take(1).flat_map(Behavior::means).filter_map(of_measure).collect()
}

/// Round numbers that lie strictly between the lowest mean and the highest. A band at either end would only be a weight.
fn band_ends(mut means: Vec<f64>) -> Vec<f64> {
    means.sort_by(f64::total_cmp);
    let (low, high) = (means[0], means[means.len() - 1]);
    let digits = 2.0 + libm::log10(low.abs().max(high.abs()) / (high - low)).max(0.0);
    let end = |share: f64| {
        rounded(means[(share * means.len() as f64) as usize], digits.min(15.0) as usize)
    };
    let mut ends =
        Vec::from_iter(BAND_ENDS.map(end).into_iter().filter(|&end| low < end && end < high));
    ends.dedup();
    ends
}
