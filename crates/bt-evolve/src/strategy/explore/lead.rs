//! Estimates how far a challenger is ahead of the incumbent, from plays on the same seeds.
//!
//! How much a shared seed is worth differs from game to game. Where it decides most of a score, the
//! two should be compared seed by seed. Where each agent has its own luck, that only adds the incumbent's
//! noise, and its mean over all its plays is the better yardstick. So the incumbent's score on a seed is
//! a control variate, whose slope is learned.

use serde::{Deserialize, Serialize};

use crate::stats::Moments;

/// A few seeds say little, so what is usual in the race counts as this many more.
const BORROWED_FOR_SPREAD: f64 = 4.0;
const BORROWED_FOR_SLOPE: f64 = 16.0;

/// A challenger's deviation counts as at least this share of the incumbent's. Otherwise one that always gets
/// the top score could never prove itself against one that sometimes fails.
const LEAST_SPREAD: f64 = 0.5;

/// A challenger's scores and the incumbent's on the same seeds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pairs {
    own: Moments,
    held: Moments,
    gap: Moments,
}

/// Sums of squares and products round the means, and their degrees of freedom.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scatter {
    own: f64,
    held: f64,
    both: f64,
    freedom: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lead {
    pub mean: f64,
    /// The standard deviation of one play, without what the seed explains.
    pub deviation: f64,
    /// How many plays the estimate is worth, given that the incumbent's mean is uncertain too.
    pub plays: f64,
}

impl Pairs {
    pub(super) fn add(&mut self, own: f64, held: f64, plays: f64) {
        self.own.add_weighted(own, plays);
        self.held.add_weighted(held, plays);
        self.gap.add_weighted(own - held, plays);
    }

    pub(super) fn is_finite(&self) -> bool {
        self.own.is_finite() && self.held.is_finite() && self.gap.is_finite()
    }

    pub(super) fn plays(&self) -> f64 {
        self.own.weight()
    }

    /// The plain mean of the differences.
    fn gap(&self) -> f64 {
        self.gap.mean().unwrap_or(0.0)
    }

    pub(super) fn scatter(&self) -> Scatter {
        let (own, held) = (self.own.squares(), self.held.squares());
        let freedom = self.own.count().saturating_sub(1) as f64;
        Scatter { own, held, both: (own + held - self.gap.squares()) / 2.0, freedom }
    }

    /// `level` has all the incumbent's scores, and `usual` is the scatter of all challengers.
    pub(super) fn lead(&self, level: Moments, usual: Scatter) -> Lead {
        let scatter = self.scatter().with(usual, BORROWED_FOR_SPREAD / usual.freedom.max(1.0));
        let pooled = self.scatter().with(usual, BORROWED_FOR_SLOPE / usual.freedom.max(1.0));
        let slope = pooled.slope();
        let least = LEAST_SPREAD * (1.0 - slope) * level.deviation().unwrap_or(0.0);
        let variance = scatter.unexplained(slope).max(least * least);
        let luck = self.held.mean().zip(level.mean()).map_or(0.0, |(here, all)| here - all);
        let doubt = ((1.0 - slope) * level.standard_error().unwrap_or(0.0)).powi(2);
        let plays = self.own.weight();
        Lead {
            mean: self.gap() + (1.0 - slope) * luck,
            deviation: variance.sqrt(),
            plays: if variance > 0.0 { 1.0 / (1.0 / plays + doubt / variance) } else { plays },
        }
    }
}

impl Scatter {
    /// How much of the incumbent's luck on a seed a challenger shares, from 0 to 1.
    pub(super) fn slope(self) -> f64 {
        if self.held > 0.0 { (self.both / self.held).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// The variance of a challenger's score that a slope does not explain.
    fn unexplained(self, slope: f64) -> f64 {
        (self.own - 2.0 * slope * self.both + slope * slope * self.held) / self.freedom.max(1.0)
    }

    /// The standard deviation of a challenger's score that the seed does not explain.
    pub(super) fn residual(self) -> f64 {
        self.unexplained(self.slope()).max(0.0).sqrt()
    }

    /// This and a multiple of another. What would overflow is left out.
    pub(super) fn with(self, other: Self, times: f64) -> Self {
        let sum = Self {
            own: self.own + times * other.own,
            held: self.held + times * other.held,
            both: self.both + times * other.both,
            freedom: self.freedom + times * other.freedom,
        };
        if (sum.own + sum.held + sum.both).is_finite() { sum } else { self }
    }
}
