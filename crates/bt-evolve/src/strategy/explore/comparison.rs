//! A child's scores beside an incumbent's, on the seeds of the window that both have.

use super::aim::Aim;
use super::lead::{Pairs, Scatter};
use super::window::{Sample, Samples, Window};
use crate::stats::{Moments, ScoreTotals};
use crate::strategy::Setup;

/// A few seeds overstate how far a child's costs are from the incumbent's, so this many count as showing no difference.
const SEEDS_OF_DOUBT: f64 = 2.0;

pub(super) struct Comparison {
    /// Both scores, wherever the two are not known to have behaved alike.
    pairs: Vec<(f64, f64)>,
    /// The child's lead wherever they have. It comes from its size alone.
    alike: Vec<f64>,
    /// The incumbent's mean on all seeds but those.
    level: f64,
}

impl Comparison {
    /// Where there is an `aim`, both are scored at the prices that lie between them.
    pub(super) fn new(
        setup: &Setup,
        child: &Samples,
        incumbent: &Samples,
        (window, aim): (&Window, &Aim),
    ) -> Self {
        let prices = aim.prices(|criterion| {
            let cost = |sample: &Sample| sample.costs.get(criterion).copied();
            let step = |(seed, own)| Some(cost(own)? - cost(incumbent.get(seed)?)?);
            let steps = Moments::from_iter(child.iter().filter_map(step));
            let doubt = if setup.is_exact() { 0.0 } else { SEEDS_OF_DOUBT };
            steps.mean().unwrap_or(0.0) * steps.weight() / (steps.weight() + doubt)
        });
        let mut totals = ScoreTotals::default();
        let all = child.values().chain(incumbent.values());
        all.filter_map(|sample| prices.of(sample)).for_each(|score| totals.add(score));
        let invalid = Some(totals.stand_in()).filter(|score| score.is_finite()).unwrap_or(0.0);
        let (mut pairs, mut alike, mut level) = (Vec::new(), Vec::new(), Moments::default());
        for seed in &window.seeds {
            let Some(held) = incumbent.get(&seed.number) else { continue };
            let held_score = prices.of(held).unwrap_or(invalid);
            match child.get(&seed.number).map(|own| (prices.of(own).unwrap_or(invalid), own.trace))
            {
                Some((score, trace)) if trace.is_some() && trace == held.trace => {
                    alike.push(score - held_score)
                }
                own => {
                    pairs.extend(own.map(|(score, _)| (score, held_score)));
                    level.add(held_score);
                }
            }
        }
        Self { pairs, alike, level: level.mean().unwrap_or(0.0) }
    }

    pub(super) fn seeds(&self) -> usize {
        self.pairs.len() + self.alike.len()
    }

    /// The number of seeds on which the two are not known to have behaved alike.
    pub(super) fn differing_seeds(&self) -> usize {
        self.pairs.len()
    }

    /// The child's leads on those seeds. Only the share `slope` of the incumbent's luck on a seed is taken to be
    /// the child's luck too.
    pub(super) fn differing_leads(&self, slope: f64) -> impl Iterator<Item = f64> {
        self.pairs.iter().map(move |(own, held)| own - held + (1.0 - slope) * (held - self.level))
    }

    /// The child's leads on all seeds.
    pub(super) fn leads(&self, slope: f64) -> Moments {
        self.differing_leads(slope).chain(self.alike.iter().copied()).collect()
    }

    pub(super) fn scatter(&self) -> Scatter {
        let mut pairs = Pairs::default();
        self.pairs.iter().for_each(|&(own, held)| pairs.add(own, held, 1.0));
        pairs.scatter()
    }
}
