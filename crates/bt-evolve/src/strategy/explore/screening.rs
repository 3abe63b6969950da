//! Screening: where a trial holds many agents, each runs another child, and only the promising ones go on to race.
//!
//! A shared trial shows what one agent gains among others. In the game all agents will run the winner, and that can
//! be worth far more or far less. So screening only drops children, apart from deletions that change no measure.
//! Each child undergoes Wald's sequential test of "no better than the incumbent" against "better by a step".

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::children::{Child, Origin};
use super::incumbent::Incumbent;
use super::lead::{Lead, Pairs, Scatter};
use crate::experiment::Technique;
use crate::stats::{Fingerprint, Moments, Profile, pooled_deviation};
use crate::strategy::Setup;

/// With fewer agents in a trial than this, common random numbers and traces are worth more than sharing it.
const LEAST_CROWD: usize = 5;

/// How many children of one incumbent are remembered, so that none like them is screened again.
const REMEMBERED_CHILDREN: usize = 4096;

/// They all get another chance once the trials have grown by this factor, since the step is finer then.
const RETRY_GROWTH: f64 = 1.4;

/// An entrant's first plays, for each that the experiment asks for, and the most that it gets at once.
const PLAYS: (usize, usize) = (4, 200);

/// Gains are large in this many first trials of a search, so half of those first plays will do.
const EARLY_TRIALS: u64 = 300;

/// The step, in standard deviations of one play, is this factor over the trials so far to this power. It is never
/// below the finest step, and never above the coarsest one for a deletion.
const STEP: (f64, f64) = (2.5, 0.4);
const FINEST_STEP: f64 = 0.05;
const COARSEST_STEP_OF_CUT: f64 = 0.35;

/// The step for a child that adds no node is this share of that. There are few such children, and their gains are small.
const LEAN_STEP: f64 = 0.6;

/// What each further node costs a child, in steps.
const NODE_COST: f64 = 0.25;

/// What a deletion is credited for each node after the first, and the most, in steps. A branch that does nothing then
/// goes as a whole, and not one node at a time.
const CUT_CREDIT: (f64, f64) = (0.4, 2.0);

/// A test that is still open after this many plays, divided by the square of the step, is given up.
const LONGEST_TEST: f64 = 15.0;

/// Most plays would go to children with an idle addition, which are too like the incumbent to lose soon. So after
/// this many plays, one that is behind must have moved some measure.
const PLAYS_TO_SHOW: f64 = 32.0;

/// How many standard errors a measure must move to show any effect, for a deletion not to be harmless, and for a
/// child to go on to the race although it has not won.
const ANY_EFFECT: f64 = 2.0;
const HARM: f64 = 3.0;
const OTHER_BEHAVIOR: f64 = 4.0;

/// The weight that earlier entrants keep in the usual scatter, each time that another leaves.
const MEMORY: f64 = 0.995;

/// Whether trials hold enough agents to be shared.
pub(super) fn is_crowd(setup: &Setup) -> bool {
    setup.experiment.mixes_trees() && setup.most_agents() >= LEAST_CROWD
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Screening {
    pub entrants: Vec<Entrant>,
    /// How the scores of all entrants have varied with the incumbent's.
    usual: Scatter,
    /// Roughly the children that have been screened against this incumbent, since the search had `tried_since` trials.
    tried: BTreeSet<Fingerprint>,
    tried_since: u64,
    /// The attempts in a row at a lean child, one that adds no node, that have given none to screen.
    pub lean_misses: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entrant {
    pub child: Child,
    pub pairs: Pairs,
    pub profile: Profile,
    /// The logarithm of the odds that its plays give for its being better.
    pub evidence: f64,
    /// How many agents are running it.
    #[serde(skip)]
    pub pending: usize,
}

pub(super) enum Standing {
    Loses,
    Open,
    /// It goes on to the race.
    Qualifies(Origin),
    /// It is smaller than the incumbent, and has shown no other difference.
    Harmless,
}

/// What an entrant must show.
struct Bar {
    /// The lead, in steps, above which plays count for it.
    lead: f64,
    /// The evidence at which it loses, and that at which it wins.
    loses: f64,
    wins: f64,
}

impl Bar {
    fn of(child: &Child, is_cut: bool, is_lean: bool) -> Self {
        let (lead, loses, wins) = match child.origin {
            Origin::Start => (0.25, -1.5, 2.5),
            _ if is_cut => (-0.4, -2.5, 1.5),
            // Shared trials cannot show so small a gain any better than the race can.
            _ if is_lean => (0.0, -1.2, 0.7),
            Origin::Rebased => (0.25, -1.0, 3.0),
            _ => (0.5, -0.5, 3.5),
        };
        Self { lead, loses, wins }
    }
}

impl Entrant {
    /// Whether it has another shape than its parent, and no more nodes.
    fn is_lean(&self, parent: &Tree) -> bool {
        self.child.origin != Origin::Tuned && self.child.tree.size() <= parent.size()
    }

    /// How many more agents should run it now. The more plays it has survived, the more it gets at once.
    pub(super) fn wanted_agents(&self, setup: &Setup, parent: &Tree, trials: u64) -> usize {
        let first = if trials < EARLY_TRIALS { PLAYS.0 / 2 } else { PLAYS.0 };
        let first = if setup.is_exact() { 1 } else { first * setup.evolution().plays };
        let times = if self.is_lean(parent) || self.evidence > 0.0 { 3 } else { 1 };
        first.max((self.pairs.plays() as usize * times).min(PLAYS.1)).saturating_sub(self.pending)
    }
}

impl Screening {
    pub(super) fn children(&self) -> impl Iterator<Item = &Child> {
        self.entrants.iter().map(|entrant| &entrant.child)
    }

    /// Gives all children another chance, after `trials` trials of the search.
    pub(super) fn forget_tried(&mut self, trials: u64) {
        (self.tried, self.tried_since, self.lean_misses) = (BTreeSet::new(), trials, 0);
    }

    pub(super) fn is_retry_due(&self, trials: u64) -> bool {
        trials as f64 > RETRY_GROWTH * self.tried_since as f64
    }

    /// Adds an entrant, unless one like it has been screened. Most numbers matter little, and children that are
    /// as good as the incumbent cost the most plays.
    pub(super) fn enter(&mut self, child: Child, incumbent: &Tree) -> bool {
        if self.tried.len() >= REMEMBERED_CHILDREN {
            self.tried.clear();
        }
        let is_new = match child.origin {
            Origin::Mutated => {
                let print = Fingerprint::roughly(&child.tree);
                print != Fingerprint::roughly(incumbent) && self.tried.insert(print)
            }
            _ => true,
        };
        let is_new = is_new && self.children().all(|known| known.tree != child.tree);
        if is_new {
            let (pairs, profile, evidence, pending) = Default::default();
            self.entrants.push(Entrant { child, pairs, profile, evidence, pending });
        }
        is_new
    }

    /// Learns from an entrant that leaves how much a shared seed is worth.
    pub(super) fn remove(&mut self, index: usize) -> Entrant {
        let entrant = self.entrants.remove(index);
        self.usual = entrant.pairs.scatter().with(self.usual, MEMORY);
        entrant
    }

    /// Updates the evidence of an entrant against its parent, and says where it stands after `trials` trials of
    /// the search.
    pub(super) fn judge(
        &mut self,
        setup: &Setup,
        index: usize,
        (parent, aim): (&Incumbent, &Aim),
        trials: u64,
    ) -> (Standing, Lead) {
        let is_lean = self.entrants[index].is_lean(&parent.tree);
        let Entrant { child, pairs, profile, evidence, .. } = &mut self.entrants[index];
        let costs = |profile, tree| setup.criteria.of_profile(profile, setup.size(tree));
        let costs = [costs(profile, &child.tree), costs(&parent.profile, &parent.tree)];
        let lead = toward(aim, pairs.lead(parent.shared, self.usual), costs);
        let is_cut =
            setup.evolution().uses(Technique::Cuts) && is_part_of(&child.tree, &parent.tree);
        if setup.is_exact() {
            let may_win = lead.mean > 0.0 || lead.mean == 0.0 && is_cut;
            *evidence = f64::from(may_win);
            return (
                if may_win { Standing::Qualifies(Origin::Screened) } else { Standing::Loses },
                lead,
            );
        }
        let bar = Bar::of(child, is_cut, is_lean);
        let step = STEP.0 / libm::pow(trials as f64 + 10.0, STEP.1);
        let step = match (is_cut, is_lean) {
            (true, _) => step.min(COARSEST_STEP_OF_CUT),
            (false, true) => LEAN_STEP * step,
            (false, false) => step,
        };
        let step = step.max(FINEST_STEP);
        let gain = if lead.mean == 0.0 { 0.0 } else { lead.mean / lead.deviation };
        let extra_nodes = child.tree.size().saturating_sub(parent.tree.size());
        let further_cuts = if is_cut { parent.tree.size() - child.tree.size() - 1 } else { 0 };
        let credit = (CUT_CREDIT.0 * further_cuts as f64).min(CUT_CREDIT.1);
        let needed = step * (bar.lead + NODE_COST * extra_nodes as f64 - credit);
        *evidence = (lead.plays * step * (gain - needed)).max(bar.loses).min(bar.wins);
        let differs = |errors| profile.differs(&parent.profile, &setup.weighed, errors);
        let is_due = pairs.plays() >= PLAYS_TO_SHOW;
        let is_idle = is_due && extra_nodes > 0 && *evidence < 0.0 && !differs(ANY_EFFECT);
        let standing = if *evidence == bar.wins && (is_due || is_cut || !is_lean) {
            // Its own means must be measured where a limit or an objective depends on them.
            if is_cut && !differs(HARM) && setup.criteria.is_empty() {
                Standing::Harmless
            } else {
                Standing::Qualifies(Origin::Screened)
            }
        } else if *evidence == bar.loses || is_idle || lead.plays * step * step > LONGEST_TEST {
            Standing::Loses
        } else if is_due && differs(OTHER_BEHAVIOR) {
            Standing::Qualifies(Origin::Distinct)
        } else {
            Standing::Open
        };
        (standing, lead)
    }
}

/// Turns an entrant's lead in score into its lead toward an aim, given its costs and those of its parent.
fn toward(aim: &Aim, lead: Lead, [own, held]: [Vec<Moments>; 2]) -> Lead {
    let step = |(own, held): (&Moments, &Moments)| Some(own.mean()? - held.mean()?);
    let steps = Vec::from_iter(own.iter().zip(&held).map(|pair| step(pair).unwrap_or(0.0)));
    // An entrant's few plays say little about the spread.
    let spread = |(own, held): (&Moments, &Moments)| pooled_deviation([*own, *held].into_iter());
    let spreads = Vec::from_iter(own.iter().zip(&held).map(spread));
    let prices = aim.prices(|criterion| steps[criterion]);
    Lead {
        mean: prices.value(lead.mean, &steps),
        deviation: prices.deviation(lead.deviation, &spreads),
        plays: lead.plays,
    }
}

/// Whether a tree has only some of the nodes of another, in the same order.
fn is_part_of(part: &Tree, whole: &Tree) -> bool {
    let mut nodes = whole.walk();
    part.size() < whole.size()
        && part.walk().all(|own| nodes.any(|other| other.node.head() == own.node.head()))
}
