//! Local search: a race whose free places are filled with neighbours of its holder.

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::challenger::Origin;
use super::front::Front;
use super::race::{Race, Verdict};
use crate::eval::{Request, ScoreSheet};
use crate::experiment::Technique;
use crate::stats::Fingerprint;
use crate::strategy::mutation::{Mutation, attempts};
use crate::strategy::{Setup, TOP_TREES};

/// How many trees of earlier populations are kept for crossover.
const MATES: usize = 20;

/// How often a neighbour is one of the holder's cuts, as long as there are untried ones.
const CUT_SHARE: f64 = 0.3;

/// Neighbours get further mutations this much less often than a population's children do.
const FURTHER_CHANGES: f64 = 0.3;

/// A gain takes several rounds to prove. So the first turn waits twice as long for one as breeding does,
/// the second four times, and so on up to this.
const MOST_PATIENCE: usize = 16;

/// Looking for a new neighbour costs in step with the holder's size. So a round gives up once the places
/// in a row that found none, times that size, pass this.
const MOST_MISSED_NODES: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Polish {
    race: Race,
    /// The last few holders before this one, the latest first.
    former: Vec<Tree>,
    /// Good trees to cross the holder with, the latest first.
    mates: Vec<Tree>,
    /// Roughly the trees that have raced against this holder in this turn.
    tried: BTreeSet<Fingerprint>,
    /// The holder's first node whose cuts have not all been tried.
    next_cut: usize,
    /// The number of this turn, from 1.
    turn: usize,
    /// The rounds since the last gain.
    stalled: usize,
}

impl Polish {
    pub(super) fn new(start: Tree) -> Self {
        let (former, mates, tried, next_cut, turn, stalled) = Default::default();
        Self { race: Race::new(start), former, mates, tried, next_cut, turn, stalled }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.turn > 0
    }

    /// `bred` challenge the holder. In the first turn, the first of them is the holder.
    pub(super) fn begin_turn(
        &mut self,
        mutation: &Mutation<'_>,
        bred: Vec<Tree>,
        random: &mut Random,
    ) {
        if let Some(best) = bred.first().filter(|_| !self.has_begun()) {
            self.race = Race::new(best.clone());
        }
        for tree in &bred {
            let print = Fingerprint::roughly(tree);
            if self.race.trees().all(|known| Fingerprint::roughly(known) != print) {
                self.race.enter(mutation.setup, tree.clone(), Origin::Bred);
            }
        }
        self.mates.splice(..0, bred);
        self.mates.truncate(MATES);
        (self.turn, self.stalled) = (self.turn.saturating_add(1), 0);
        self.forget();
        self.fill(mutation, random);
    }

    pub(super) fn request(&self, setup: &Setup) -> Request {
        self.race.request(setup)
    }

    /// The holder, and then other trees that have done well.
    pub(super) fn top(&self) -> impl Iterator<Item = &Tree> {
        [self.race.holder()].into_iter().chain(&self.former).chain(&self.mates)
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.top().chain(self.race.trees())
    }

    /// Takes the scores of a round, and returns whether the turn is over.
    pub(super) fn advance(
        &mut self,
        mutation: &Mutation<'_>,
        sheet: &ScoreSheet,
        front: &mut Front,
        random: &mut Random,
    ) -> bool {
        let holder = self.race.holder().clone();
        let verdict = self.race.advance(mutation.setup, sheet, front, self.turn);
        self.stalled = if verdict == Verdict::Beaten { 0 } else { self.stalled.saturating_add(1) };
        if verdict != Verdict::Holds {
            self.former.insert(0, holder);
            self.former.truncate(TOP_TREES - 1);
            self.forget();
        }
        self.fill(mutation, random);
        let patience = mutation.setup.evolution().patience;
        // Without noise a longer look finds no more.
        let rounds = if mutation.setup.is_exact() {
            1
        } else {
            self.turn.saturating_mul(2).min(MOST_PATIENCE)
        };
        self.stalled >= patience * rounds || self.race.is_empty()
    }

    pub(super) fn forget_scores(&mut self, setup: &Setup) {
        self.stalled = 0;
        self.race.start_over(setup);
        self.forget();
    }

    /// Makes every neighbour new again, but for those that are racing.
    fn forget(&mut self) {
        (self.tried, self.next_cut) = (self.race.trees().map(Fingerprint::roughly).collect(), 0);
    }

    fn fill(&mut self, mutation: &Mutation<'_>, random: &mut Random) {
        let evolution = mutation.setup.evolution();
        let places = if evolution.uses(Technique::LocalSearch) { evolution.rivals } else { 0 };
        let tuned_places = (evolution.tuning_share * places as f64).ceil() as usize;
        let untaken = tuned_places.saturating_sub(self.race.shares_of(Origin::Tuned));
        let (reshapes, mut misses) = (evolution.tuning_share < 1.0, 0);
        for place in 0..places.saturating_sub(self.race.shares()) {
            let neighbour = (place < untaken).then(|| self.tuned(mutation, random)).flatten();
            let reshaped = || reshapes.then(|| self.reshaped(mutation, random)).flatten();
            if let Some((tree, origin)) = neighbour.or_else(reshaped) {
                self.race.enter(mutation.setup, tree, origin);
                misses = 0;
            } else if (misses + 1) * self.race.holder().size() > MOST_MISSED_NODES {
                break;
            } else {
                misses += 1;
            }
        }
    }

    fn tuned(&self, mutation: &Mutation<'_>, random: &mut Random) -> Option<(Tree, Origin)> {
        let tree = mutation.tuned(self.race.holder(), random)?;
        self.race.trees().all(|known| *known != tree).then_some((tree, Origin::Tuned))
    }

    /// Most numbers matter little, and trees that are as good as the holder cost the most plays. So
    /// this gives no tree that is much like one that has raced.
    fn reshaped(&mut self, mutation: &Mutation<'_>, random: &mut Random) -> Option<(Tree, Origin)> {
        let holder = self.race.holder();
        let shape = Fingerprint::of_shape(holder);
        let mut is_new = |tree: &Tree| {
            Fingerprint::of_shape(tree) != shape && self.tried.insert(Fingerprint::roughly(tree))
        };
        let prunes = mutation.setup.evolution().uses(Technique::Cuts) && random.chance(CUT_SHARE);
        let mut cut = None;
        while prunes && cut.is_none() && self.next_cut < holder.size() {
            cut = mutation.cuts(holder, self.next_cut).find(&mut is_new);
            self.next_cut += usize::from(cut.is_none());
        }
        let child = || {
            let mate = random.pick(&self.mates).unwrap_or(holder);
            mutation.child(holder, mate, FURTHER_CHANGES, random).filter(&mut is_new)
        };
        let tree = cut.or_else(|| attempts(child))?;
        let origin =
            if tree.size() > holder.size() { Origin::Neighbour } else { Origin::Rearranged };
        Some((tree, origin))
    }
}
