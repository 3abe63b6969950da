//! One tree in a race, and the test that decides its fate.
//!
//! It is Wald's sequential test, of "no better than the holder" against "better by a step". So a bad
//! tree costs a few plays, a good one gets as many as it needs, and none is lost for being unlucky
//! beside another.

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::lead::{Lead, Pairs};
use crate::experiment::Preset;
use crate::stats::Profile;

const FIRST_STEP: f64 = 0.15;
const FINEST_STEP: f64 = 0.05;

/// Where no breeding has gone before, a plain flaw may be left, and a test for a large gain is short. So
/// `fine-tune` begins with this step, and halves it in each turn.
const COARSE_STEP: f64 = 1.0;

/// A test that is still open after this many plays, divided by the square of the step, is given up.
const LONGEST_TEST: f64 = 15.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Challenger {
    pub tree: Tree,
    pub origin: Origin,
    pub pairs: Pairs,
    pub profile: Profile,
    /// The logarithm of the odds that its plays give for its being better. `None` before the first.
    evidence: Option<f64>,
}

/// Where a challenger comes from says how likely it is to be better, and so how much it must prove.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    /// A random change to the holder. One in hundreds is a gain.
    Neighbour,
    /// The holder with one value changed.
    Tuned,
    /// A neighbour that adds no node. There are few, and none has to make up for its size.
    Rearranged,
    /// One of the best of a population.
    Bred,
    /// The holder less some nodes. Unless that is clearly worse, it is better.
    Cut,
    /// It has won in shared trials. Unless its own speak against it, it is better.
    Qualified,
}

/// What a challenger must show.
struct Test {
    /// The lead, in steps, above which plays count for it.
    bar: f64,
    /// The evidence at which it loses, and that at which it wins.
    loses: f64,
    wins: f64,
    /// What is added to its evidence when plays are shared out.
    favor: f64,
}

impl Origin {
    /// Later turns try more neighbours on a better holder, so they need more proof against a fluke.
    fn test(self, turn: usize) -> Test {
        let care = libm::log(turn as f64);
        let (bar, loses, wins, favor) = match self {
            Self::Neighbour | Self::Tuned => (0.5, -1.0 - 0.2 * care, 3.5, 0.5),
            Self::Rearranged => (0.3, -1.5, 3.0, 1.0),
            Self::Bred => (0.25, -1.5, 2.5, 2.0),
            Self::Cut => (-0.4, -2.5, 1.5, 2.5),
            Self::Qualified => (-0.1, -2.0, 1.0, 2.5),
        };
        Test { bar, loses, wins: wins + 0.5 * care, favor }
    }
}

/// The gain that a turn looks for, in standard deviations of one play.
pub(super) fn step(preset: Preset, turn: usize) -> f64 {
    let coarse =
        if preset == Preset::FineTune { COARSE_STEP / libm::exp2(turn as f64 - 1.0) } else { 0.0 };
    (FIRST_STEP / libm::pow(turn as f64, 0.4)).max(FINEST_STEP).max(coarse)
}

impl Challenger {
    pub(super) fn new(tree: Tree, origin: Origin) -> Self {
        Self { tree, origin, pairs: Pairs::default(), profile: Profile::default(), evidence: None }
    }

    /// The same tree at the start of another test.
    pub(super) fn anew(self, has_won: bool) -> Self {
        let origin =
            if has_won && self.origin != Origin::Cut { Origin::Qualified } else { self.origin };
        Self::new(self.tree, origin)
    }

    /// How many times a newcomer's plays it gets. The more promising it is, the sooner it is decided.
    pub(super) fn share(&self) -> usize {
        let promise = self.evidence.map_or(0.0, |evidence| evidence + self.origin.test(1).favor);
        1 << (1.5 * promise).clamp(0.0, 3.0) as usize
    }

    /// Brings its evidence up to date, and returns whether it stays in the race.
    pub(super) fn weigh(&mut self, lead: Lead, turn: usize, step: f64) -> bool {
        let Test { bar, loses, wins, .. } = self.origin.test(turn);
        let gain = if lead.mean == 0.0 { 0.0 } else { lead.mean / lead.deviation };
        let evidence = (lead.plays * step * (gain - bar * step)).clamp(-1e9, 1e9);
        self.evidence = Some(evidence);
        evidence >= wins || evidence > loses && lead.plays * step * step < LONGEST_TEST
    }

    /// How far its evidence is beyond what it needs to win.
    pub(super) fn margin(&self, turn: usize) -> f64 {
        self.evidence.unwrap_or(0.0) - self.origin.test(turn).wins
    }

    pub(super) fn is_behind(&self) -> bool {
        self.evidence.is_some_and(|evidence| evidence < 0.0)
    }

    /// Whether it deserves a start against a new holder.
    pub(super) fn is_ahead(&self) -> bool {
        let enough = if self.origin == Origin::Bred { 0.0 } else { 1.0 };
        self.origin == Origin::Qualified || self.evidence.is_some_and(|evidence| evidence > enough)
    }
}
