//! How the archive's trees stand to the limits, and the penalties that follow from that.

use bt_chromosome::Tree;

use super::{Known, View};
use crate::stats::{Excess, Moments, SURE, guarded_deviation};
use crate::strategy::explore::aim::{Aim, Charge};

/// A confirmation gives its best tree about this many times the square root of the search's trials.
const CONFIRMING_SEEDS: f64 = 3.0;

/// The search aims at this many of that confirmation's standard errors within a limit, so that its trees can pass.
const MARGIN: f64 = 2.2;

/// After each generation a pressure is multiplied by one of these: if the incumbent is more than a standard error beyond the
/// limit, if it is within the margin, and if it is further inside.
const GROWTH: [f64; 3] = [2.0, 1.1, 0.85];
const PRESSURES: (f64, f64) = (0.5, 1000.0);

/// Among objectives, which are scaled to a range of 1, this takes the place of the standard deviation of the score.
const OBJECTIVES_SCALE: f64 = 0.5;

impl View<'_> {
    fn limits(&self) -> std::ops::Range<usize> {
        0..self.setup.criteria.bounds.len()
    }

    /// A limit's highest cost with its standard error, unless that is the start tree's and is not known yet.
    fn bound(&self, limit: usize) -> Option<(f64, f64)> {
        if let Some(bound) = self.setup.criteria.bounds[limit] {
            return Some((bound, 0.0));
        }
        let costs = self.archive.known.iter().find(|known| known.is_start)?.results.costs.of(limit);
        Some((costs.mean()?, self.deviation(costs, limit, f64::NAN) / costs.weight().sqrt()))
    }

    fn deviation(&self, costs: Moments, limit: usize, bound: f64) -> f64 {
        if self.setup.is_exact() { 0.0 } else { guarded_deviation(costs, bound, self.noise[limit]) }
    }

    /// A tree's excess over a limit, and the standard error that a confirmation would have for it.
    fn excess(&self, known: &Known, limit: usize) -> (Excess, f64) {
        let (costs, is_relative) =
            (known.results.costs.of(limit), self.setup.criteria.bounds[limit].is_none());
        let (Some(mean), Some((bound, bound_error))) = (costs.mean(), self.bound(limit)) else {
            return (Excess::UNKNOWN, 0.0);
        };
        if known.is_start && is_relative {
            return (Excess { mean: 0.0, error: 0.0 }, 0.0);
        }
        let deviation = self.deviation(costs, limit, bound);
        let error = libm::hypot(deviation / costs.weight().sqrt(), bound_error);
        let seeds = CONFIRMING_SEEDS * (self.archive.trials.max(1) as f64).sqrt();
        let trees = if is_relative { 2.0 } else { 1.0 };
        (Excess::new(mean, bound, error), deviation * (trees / seeds).sqrt())
    }

    pub(super) fn excesses(&self, known: &Known) -> Vec<Excess> {
        self.limits().map(|limit| self.excess(known, limit).0).collect()
    }

    /// What a confirmation would find. It passes a tree only if that is surely within the limit.
    pub(super) fn outlook(&self, known: &Known) -> Vec<Excess> {
        let outlook = |limit| {
            let (excess, future) = self.excess(known, limit);
            Excess { error: libm::hypot(excess.error, future), ..excess.with_margin(SURE * future) }
        };
        self.limits().map(outlook).collect()
    }

    /// A penalty grows while the incumbent breaks its limit, and otherwise falls, so that the search can pass through trees
    /// that break it a little.
    pub(super) fn adapted_pressures(&self, incumbent: &Tree) -> Vec<f64> {
        let Some(known) = self.archive.find(incumbent) else {
            return self.archive.pressures.clone();
        };
        let adapted = |(limit, pressure): (usize, &f64)| {
            let (excess, future) = self.excess(known, limit);
            let zone = match excess.with_margin(MARGIN * future).is_kept() {
                _ if excess.safety() < -1.0 => 0,
                false => 1,
                true => 2,
            };
            (pressure * GROWTH[zone]).clamp(PRESSURES.0, PRESSURES.1)
        };
        self.archive.pressures.iter().enumerate().map(adapted).collect()
    }

    /// A penalty is its pressure times the rate at which score and cost vary among all trees.
    pub(super) fn limit_charges(&self, incumbent: Option<&Known>) -> Vec<Charge> {
        let all = &self.archive.all;
        let or_one =
            |deviation: Option<f64>| deviation.filter(|&spread| spread > 0.0).unwrap_or(1.0);
        let has_objectives = !self.setup.criteria.objectives().is_empty();
        let scale = if has_objectives { OBJECTIVES_SCALE } else { or_one(all.scores.deviation()) };
        let charge = |limit: usize| {
            let (known, (bound, _)) = (incumbent?, self.bound(limit)?);
            let (level, (excess, future)) =
                (known.results.costs.mean(limit)?, self.excess(known, limit));
            let penalty =
                self.archive.pressures[limit] * scale / or_one(all.costs.of(limit).deviation());
            let kink = bound - MARGIN * future;
            Some(Charge { slope: 0.0, penalty, kink, level, error: excess.error })
                .filter(|charge| (charge.penalty + charge.error).is_finite())
        };
        self.limits().map(|limit| charge(limit).unwrap_or_default()).collect()
    }

    /// The index of a tree that is clearly better than the incumbent at the present penalties.
    pub(super) fn refuge(&self, incumbent: &Tree) -> Option<usize> {
        let held = self.archive.find(incumbent)?;
        let Aim { charges, .. } = self.archive.aim(self.setup, incumbent);
        // A value, and its standard error.
        let value = |known: &Known| {
            let (mut value, mut deviation) = (known.results.scores.mean()?, self.score_noise);
            for (limit, charge) in charges.iter().enumerate() {
                let cost = known.results.costs.mean(limit)?;
                value -= charge.at(cost);
                deviation = libm::hypot(deviation, charge.price_at(cost) * self.noise[limit]);
            }
            Some((value, deviation / known.results.scores.weight().sqrt()))
        };
        let (level, level_error) = value(held)?;
        let lead = |(index, known): (usize, &Known)| {
            let (value, error) = value(known).filter(|_| !known.is_set_aside)?;
            Some((index, value - level - libm::hypot(error, level_error))).filter(|one| one.1 > 0.0)
        };
        let leads = self.archive.known.iter().enumerate().filter_map(lead);
        leads.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
