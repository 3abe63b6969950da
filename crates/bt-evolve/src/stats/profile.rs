//! How a tree behaves, as far as the game's measures show.

use serde::{Deserialize, Serialize};

use super::Moments;

/// The mean and the spread of each measure over some plays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Profile(Vec<Moments>);

impl Profile {
    pub(crate) fn add(&mut self, record: &[f64]) {
        self.absorb(record.iter().map(|&value| Moments::from_iter([value])));
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.absorb(other.0.iter().copied());
    }

    /// Values that are not finite are left out, so that the profile can be stored as JSON.
    fn absorb(&mut self, measures: impl ExactSizeIterator<Item = Moments>) {
        self.0.resize(self.0.len().max(measures.len()), Moments::default());
        for (all, new) in self.0.iter_mut().zip(measures) {
            *all = Some(all.with(new)).filter(|sum| sum.is_finite()).unwrap_or(*all);
        }
    }

    pub(crate) fn mean(&self, measure: usize) -> Option<f64> {
        self.of(measure).mean()
    }

    pub(crate) fn of(&self, measure: usize) -> Moments {
        self.0.get(measure).copied().unwrap_or_default()
    }

    /// Whether the two means of any of these measures are more than `errors` standard errors apart.
    pub(crate) fn differs(&self, other: &Self, measures: &[usize], errors: f64) -> bool {
        let is_apart = |measure: usize| {
            let (one, other) = (self.0.get(measure)?, other.0.get(measure)?);
            // The larger spread is used for both, because a few plays may have missed a rare event.
            let spread = one.deviation()?.max(other.deviation()?);
            let error = spread * (1.0 / one.weight() + 1.0 / other.weight()).sqrt();
            Some((one.mean()? - other.mean()?).abs() > errors * error)
        };
        measures.iter().any(|&measure| is_apart(measure) == Some(true))
    }
}
