//! The best tree so far, and what is known about it.

use std::collections::VecDeque;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::window::Samples;
use crate::stats::{Moments, Profile};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Incumbent {
    /// How many incumbents there were before it.
    pub number: u64,
    pub tree: Tree,
    /// Its results on the window. It was chosen for some of these, so they are too high.
    pub samples: Samples,
    /// Its scores on seeds that it has played after it was chosen. They give an unbiased estimate.
    pub fresh: Moments,
    /// Its agents' scores and measures in shared trials.
    pub shared: Moments,
    pub profile: Profile,
}

impl Incumbent {
    pub(super) fn new(number: u64, tree: Tree) -> Self {
        let (samples, fresh, shared, profile) = Default::default();
        Self { number, tree, samples, fresh, shared, profile }
    }

    /// The next incumbent, about which nothing is known yet.
    pub(super) fn followed_by(&self, tree: Tree) -> Self {
        Self::new(self.number.wrapping_add(1), tree)
    }

    /// The next incumbent, which behaves like this one and scores `gain` more because of its size.
    pub(super) fn pruned_to(&self, tree: Tree, gain: f64) -> Self {
        let mut samples = self.samples.clone();
        samples.values_mut().flat_map(|sample| &mut sample.score).for_each(|score| *score += gain);
        let (fresh, shared) = (self.fresh.shifted(gain), self.shared.shifted(gain));
        Self { samples, fresh, shared, profile: self.profile.clone(), ..self.followed_by(tree) }
    }

    /// Whichever of itself and its predecessors has this number, unless that one has been forgotten.
    pub(super) fn or_former<'a>(
        &'a self,
        former: &'a VecDeque<Self>,
        number: u64,
    ) -> Option<&'a Self> {
        [self].into_iter().chain(former).find(|known| known.number == number)
    }

    /// Its finite scores on the window.
    pub(super) fn window_scores(&self) -> Moments {
        self.samples.values().filter_map(|sample| sample.score).collect()
    }

    /// Whether its estimate, less one standard error, is above that of another.
    pub(super) fn outscores(&self, other: &Self) -> bool {
        let low =
            |known: &Self| Some(known.fresh.mean()? - known.fresh.standard_error().unwrap_or(0.0));
        low(self) > low(other)
    }
}
