//! The race: a sequential test of each child against the incumbent, on the seeds of the window.
//!
//! The test is impatient. Few children are better, so one that does not lead after its first trial is dropped. It
//! costs less to lose a good child now and then than to give every bad one a second trial.

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::children::{Child, Origin};
use super::comparison::Comparison;
use super::incumbent::Incumbent;
use super::lead::Scatter;
use super::traces::Departure;
use super::window::{FIRST_LENGTH_IN_CROWD, Lengths, Samples, Window};
use crate::experiment::Technique;
use crate::stats::Moments;
use crate::strategy::Setup;

/// What each further node costs a child, in standard deviations. It keeps out what only seems to be a gain.
const NODE_COST: f64 = 0.02;

/// A challenger wins before it has played the whole window, if it has played this many seeds and the sum of its
/// leads is this many standard deviations above what it needs to stay. New children then descend from it sooner.
const EARLY_WIN: (usize, f64) = (3, 2.5);

/// The same for a child that has won the screening: its seeds, and its lead in standard errors. Until the race is over,
/// a crowd's trials would go to the children of a tree that is plainly worse.
const EARLY_WIN_IF_SCREENED: (usize, f64) = (2, 3.0);

/// A challenger may have this many times as many trials pending as it has survived, and at most this many in a
/// close race that goes on beyond the window's least length.
const ALLOWANCE: (f64, usize) = (1.5, 4);

/// A challenger waits while its lead is less than this share of the greatest one. Only one of them can win.
const WAITING_SHARE: f64 = 0.7;

/// The weight that earlier challengers keep in the usual scatter, each time that another leaves the race.
const MEMORY: f64 = 0.97;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Race {
    pub challengers: Vec<Challenger>,
    /// How the scores of recent challengers have varied with the incumbent's.
    usual: Scatter,
    /// It is renewed before each generation, and whenever more is known.
    #[serde(skip)]
    pub aim: Aim,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Challenger {
    pub child: Child,
    pub samples: Samples,
    /// Its mean lead over the incumbent when it was last judged.
    pub lead: f64,
    /// How many trials it may have pending.
    pub allowance: usize,
    /// The seeds that it is playing, and where a replay has seen it leave the traces.
    #[serde(skip)]
    pub pending: BTreeSet<u64>,
    #[serde(skip)]
    pub departure: Option<Departure>,
}

impl Challenger {
    pub(super) fn new(child: Child, samples: Samples) -> Self {
        Self { child, samples, lead: 0.0, allowance: 0, pending: BTreeSet::new(), departure: None }
    }

    pub(super) fn forget_samples(&mut self) {
        (self.samples, self.pending) = Default::default();
    }

    /// Its lead, shrunk toward zero for as long as it rests on few seeds.
    fn merit(&self) -> f64 {
        self.lead * self.samples.len() as f64 / (self.samples.len() + 1) as f64
    }
}

/// What a challenger must show, in standard deviations of one trial.
struct Bar {
    /// After `k` trials, it is dropped unless the sum of its leads is above `slope * k - grace`.
    slope: f64,
    grace: f64,
    /// To win on the whole window, its mean lead must be this many standard errors.
    proof: f64,
    /// Whether there is reason to expect a gain. After its first trial it then gets two at once.
    is_favourite: bool,
}

impl Bar {
    fn of(origin: Origin, is_cut: bool, grows: bool) -> Self {
        let (slope, grace, proof, is_favourite) = match origin {
            Origin::Screened | Origin::Distinct if is_cut => (0.0, 1.5, 0.3, true),
            Origin::Screened | Origin::Distinct if !grows => (0.0, 2.0, 0.8, true),
            Origin::Screened => (0.0, 1.5, 1.5, true),
            Origin::Distinct => (0.0, 0.8, 2.0, true),
            Origin::Start | Origin::Former => (0.0, 2.0, 0.7, true),
            _ if is_cut => (0.0, 0.3, 0.0, false),
            Origin::Rebased => (0.22, 0.3, 0.7, false),
            Origin::Mutated | Origin::Tuned => (0.22, 0.1, 0.7, false),
        };
        Self { slope, grace, proof, is_favourite }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Loses,
    /// It needs more trials, in a window of at least this many seeds.
    Open(usize),
    Wins,
}

impl Verdict {
    fn wins_if(wins: bool) -> Self {
        if wins { Self::Wins } else { Self::Loses }
    }
}

/// Whether a challenger that has differed from the incumbent on some seeds need not play the whole window. `gain` is its
/// mean lead after the charge for its size, and `margin` is how far its summed lead is above what it needs to stay.
fn wins_early(
    origin: Origin,
    bar: &Bar,
    incumbent: &Incumbent,
    seeds: usize,
    [gain, margin]: [f64; 2],
    deviation: f64,
) -> bool {
    // With fewer scores of the incumbent, the noise is not known.
    if origin == Origin::Screened && incumbent.samples.len() >= FIRST_LENGTH_IN_CROWD {
        let (least, errors) = EARLY_WIN_IF_SCREENED;
        seeds >= least && gain * (seeds as f64).sqrt() > errors * deviation
    } else {
        !bar.is_favourite && seeds >= EARLY_WIN.0 && margin > EARLY_WIN.1 * deviation
    }
}

impl Race {
    /// The standard deviation of one trial's score that its seed does not explain.
    pub(super) fn noise(&self, incumbent: &Incumbent) -> f64 {
        let prices = self.aim.marginal_prices();
        let values = incumbent.samples.values().filter_map(|sample| prices.of(sample));
        self.usual.residual().min(Moments::from_iter(values).deviation().unwrap_or(0.0))
    }

    pub(super) fn compare(
        &self,
        setup: &Setup,
        challenger: &Challenger,
        (incumbent, window): (&Incumbent, &Window),
    ) -> Comparison {
        Comparison::new(setup, &challenger.samples, &incumbent.samples, (window, &self.aim))
    }

    /// How much of the incumbent's luck on a seed a child shares. Where there are traces, a seed repeats its trial.
    fn slope(&self, incumbent: &Incumbent) -> f64 {
        let is_traced = incumbent.samples.values().any(|sample| sample.trace.is_some());
        if is_traced { 1.0 } else { self.usual.slope() }
    }

    /// Updates a challenger's lead and allowance, and says where it stands.
    pub(super) fn judge(
        &self,
        setup: &Setup,
        challenger: &mut Challenger,
        (incumbent, window): (&Incumbent, &Window),
        lengths: Lengths,
    ) -> Verdict {
        let (evolution, comparison) =
            (setup.evolution(), self.compare(setup, challenger, (incumbent, window)));
        let (differing, seeds) = (comparison.differing_seeds(), comparison.seeds());
        let extra_nodes = challenger.child.tree.size() as f64 - incumbent.tree.size() as f64;
        let is_cut = extra_nodes < 0.0 && evolution.uses(Technique::Cuts);
        let (noise, bar) =
            (self.noise(incumbent), Bar::of(challenger.child.origin, is_cut, extra_nodes > 0.0));
        let (slope, is_charged) =
            (self.slope(incumbent), !setup.is_exact() && (extra_nodes > 0.0 || is_cut));
        let leads = comparison.leads(slope);
        challenger.lead = leads.mean().filter(|lead| lead.is_finite()).unwrap_or(0.0);
        let gain = challenger.lead - if is_charged { NODE_COST * noise * extra_nodes } else { 0.0 };
        if challenger.child.origin == Origin::Former {
            // It plays no more, and gets its place back if its successor turns out worse.
            let is_open = seeds < lengths.least.min(challenger.samples.len());
            return if is_open {
                Verdict::Open(0)
            } else {
                Verdict::wins_if(seeds > 0 && gain > 0.0)
            };
        }
        let first_trials = evolution.plays * if bar.is_favourite && seeds > 0 { 2 } else { 1 };
        challenger.allowance = first_trials.max((ALLOWANCE.0 * differing as f64) as usize);
        if seeds >= lengths.least && (setup.is_exact() || differing == 0) {
            // Moving to an equal tree lets an exact search cross level ground.
            let drifts = differing > 0 && extra_nodes <= 0.0 && !setup.stays_close();
            return Verdict::wins_if(gain > 0.0 || gain == 0.0 && (is_cut || drifts));
        }

        let needed = noise * (bar.slope * differing as f64 - bar.grace);
        let margin = comparison.differing_leads(slope).sum::<f64>() - needed;
        let (races, spread) = (evolution.uses(Technique::Racing), leads.deviation().unwrap_or(0.0));
        let scatter = noise.max(spread);
        let is_plain = differing >= setup.cases()
            && wins_early(
                challenger.child.origin,
                &bar,
                incumbent,
                differing,
                [gain, margin],
                scatter,
            );
        // A favourite's few trials may happen to scatter little.
        let deviation = if bar.is_favourite { spread.max(noise) } else { spread };
        let proof = bar.proof * deviation / (seeds.max(1) as f64).sqrt();
        if races && differing >= evolution.plays && !(margin > 0.0 || margin == 0.0 && is_cut) {
            Verdict::Loses
        } else if races && !setup.is_exact() && is_plain {
            Verdict::Wins
        } else if seeds < lengths.least {
            Verdict::Open(lengths.least)
        } else if races && seeds < lengths.most && gain > 0.0 && gain < proof {
            challenger.allowance = challenger.allowance.min(ALLOWANCE.1);
            Verdict::Open(
                (seeds + challenger.allowance).next_multiple_of(setup.cases()).min(lengths.most),
            )
        } else {
            Verdict::wins_if(gain >= proof && (gain > 0.0 || is_cut))
        }
    }

    /// Learns from a challenger that leaves the race how much a shared seed is worth.
    pub(super) fn learn(&mut self, comparison: &Comparison) {
        if comparison.differing_seeds() > 1 {
            self.usual = comparison.scatter().with(self.usual, MEMORY);
        }
    }

    /// Whether a challenger has done better than its parent. It is `None` as long as they have not differed.
    pub(super) fn is_ahead(
        &self,
        setup: &Setup,
        challenger: &Challenger,
        parent: &Incumbent,
        window: &Window,
    ) -> Option<bool> {
        let comparison = self.compare(setup, challenger, (parent, window));
        Some(Moments::from_iter(comparison.differing_leads(self.slope(parent))).mean()? > 0.0)
    }

    /// The indices of the challengers that may play another trial now.
    pub(super) fn ready(&self) -> impl Iterator<Item = usize> {
        let playing = self.challengers.iter().filter(|challenger| challenger.allowance > 0);
        let least = WAITING_SHARE * playing.map(Challenger::merit).fold(0.0, f64::max);
        (0..self.challengers.len()).filter(move |&index| {
            let challenger = &self.challengers[index];
            challenger.pending.len() < challenger.allowance
                && (challenger.lead <= 0.0 || challenger.merit() >= least)
        })
    }

    pub(super) fn holds(&self, tree: &Tree) -> bool {
        self.challengers.iter().any(|challenger| challenger.child.tree == *tree)
    }

    /// The challengers that have led on several seeds, the best first.
    pub(super) fn leaders(&self) -> impl Iterator<Item = &Tree> {
        let leads =
            |challenger: &&Challenger| challenger.lead > 0.0 && challenger.samples.len() > 2;
        let mut leaders = Vec::from_iter(self.challengers.iter().filter(leads));
        leaders.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        leaders.into_iter().map(|challenger| &challenger.child.tree)
    }
}
