//! How the trees of a confirmation stand to the limits. Without limits, every tree keeps them and no order changes.

use super::entrant::Entrant;
use crate::eval::Costs;
use crate::stats::{
    Excess, Moments, Prospect, SURE, by_shortfall, pooled_deviation, rank_prospects,
};
use crate::strategy::Setup;

#[derive(Debug)]
pub(super) struct Standings {
    /// For each entrant and limit. An entrant that has not played has no costs.
    costs: Vec<Vec<Costs>>,
    excesses: Vec<Vec<Excess>>,
}

impl Standings {
    /// The first entrant is the start tree that limits refer to.
    pub(super) fn new(setup: &Setup, entrants: &[Entrant]) -> Self {
        let (limits, start) = (setup.criteria.bounds.len(), entrants[0].scores.first());
        let costs = |entrant: &Entrant| entrant.scores.first().map(|score| score.costs(start));
        let costs =
            Vec::from_iter(entrants.iter().map(|entrant| costs(entrant).unwrap_or_default()));
        let usual = |limit: usize| {
            pooled_deviation(costs.iter().filter_map(|all| all.get(limit)).map(Costs::moments))
        };
        let usual = Vec::from_iter((0..limits).map(usual));
        let excesses = |all: &Vec<Costs>| {
            let excess = |limit: usize| {
                all.get(limit).map_or(Excess::UNKNOWN, |one| one.excess(usual[limit]))
            };
            (0..limits).map(excess).collect()
        };
        Self { excesses: costs.iter().map(excesses).collect(), costs }
    }

    pub(super) fn keeps(&self, entrant: usize) -> bool {
        self.excesses[entrant].iter().all(|excess| excess.is_kept())
    }

    /// By how many standard errors an entrant keeps the limit that it is least sure to keep.
    pub(super) fn safety(&self, entrant: usize) -> f64 {
        self.excesses[entrant].iter().map(|excess| excess.safety()).fold(f64::INFINITY, f64::min)
    }

    /// For two entrants that break limits, the evidence that the first is nearer to keeping them, in standard errors.
    pub(super) fn nearness(&self, one: usize, other: usize) -> f64 {
        let broken = |entrant: usize| {
            self.excesses[entrant].iter().filter(|excess| !excess.is_kept()).count()
        };
        if broken(one) != broken(other) {
            return f64::INFINITY.copysign(broken(other) as f64 - broken(one) as f64);
        }
        let limits = self.costs[one].iter().zip(&self.costs[other]).enumerate();
        let at_stake = limits.filter(|(limit, _)| {
            [one, other].iter().any(|&entrant| !self.excesses[entrant][*limit].is_kept())
        });
        let evidence = at_stake.map(|(_, (own, others))| {
            let gaps = own.by_seed.iter().zip(&others.by_seed).map(|(own, others)| others - own);
            let gaps = Moments::from_iter(gaps.filter(|gap| gap.is_finite()));
            match (gaps.mean(), gaps.standard_error()) {
                (None | Some(0.0), _) => 0.0,
                (Some(gap), None) if own.is_exact => f64::INFINITY.copysign(gap),
                (Some(gap), error) => gap / error.unwrap_or(f64::INFINITY),
            }
        });
        // It must be no further from any of them.
        let (least, most) =
            evidence.fold((0.0, 0.0), |(least, most), one| (one.min(least), one.max(most)));
        if least < 0.0 { least } else { most }
    }

    /// Orders entrants for the next round, so that the first few hold both a safe tree and a bold one.
    pub(super) fn by_prospect(&self, entrants: &[Entrant], chosen: Vec<usize>) -> Vec<usize> {
        // More seeds will ask for a margin, though for less than these would.
        self.ordered(entrants, chosen, SURE / 2.0, rank_prospects)
    }

    /// Orders entrants by their scores, but those that break limits last.
    pub(super) fn keepers_first(&self, entrants: &[Entrant], chosen: Vec<usize>) -> Vec<usize> {
        self.ordered(entrants, chosen, 0.0, by_shortfall)
    }

    /// The same, but the keepers that may yet break a limit come after the sure ones, the safest first.
    pub(super) fn surest_first(&self, entrants: &[Entrant], chosen: Vec<usize>) -> Vec<usize> {
        let mut order = self.keepers_first(entrants, chosen);
        let doubt = |entrant: usize| match self.keeps(entrant) {
            true => -self.safety(entrant).min(SURE),
            false => f64::INFINITY,
        };
        order.sort_by(|&a, &b| doubt(a).total_cmp(&doubt(b)));
        order
    }

    /// `margin` is in standard errors.
    fn ordered(
        &self,
        entrants: &[Entrant],
        chosen: Vec<usize>,
        margin: f64,
        order: fn(&[Prospect]) -> Vec<usize>,
    ) -> Vec<usize> {
        if self.excesses[0].is_empty() {
            return chosen;
        }
        let with_margin = |excess: &Excess| match excess.error.is_finite() {
            true => excess.with_margin(margin * excess.error),
            false => *excess,
        };
        let prospect = |&entrant: &usize| Prospect {
            score: entrants[entrant].mean(),
            excesses: self.excesses[entrant].iter().map(with_margin).collect(),
        };
        order(&Vec::from_iter(chosen.iter().map(prospect)))
            .into_iter()
            .map(|place| chosen[place])
            .collect()
    }
}
