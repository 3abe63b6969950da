//! Finds the next child that is worth a trial.

use super::Generation;
use crate::experiment::Technique;
use crate::strategy::Setup;
use crate::strategy::explore::children::{self, Child, Origin};
use crate::strategy::explore::preview::{Knowledge, Preview};
use crate::strategy::explore::race::{Challenger, Verdict};
use crate::strategy::explore::trust::Use;

/// The work that may go into finding the child for one trial, as a number of replayed words. It takes about a
/// millisecond. After that, the most promising of the vetoed children plays.
const EFFORT: usize = 100_000;

/// If no child at all has been found, the search for one is given up after this many times that work.
const TIMES_IF_NONE: usize = 4;

/// Making a child counts as this many words, and this many more for each node.
const CHILD_EFFORT: (usize, usize) = (500, 50);

/// What a child's promise loses for each other child that is playing and leaves the traces in the same way.
const TWIN_PENALTY: f64 = 1.0;

/// Where replays cannot prune, this share of the children lack a node or a branch.
const CUT_SHARE: f64 = 0.15;

impl Generation {
    /// Lets a new child into the race, or prunes the incumbent. It returns `false` once `effort`, which counts the
    /// work for one trial, leaves no hope of either.
    pub(super) fn breed(&mut self, setup: &Setup, effort: &mut usize) -> bool {
        let mut best = None::<(Challenger, f64)>;
        while best.as_ref().map_or(*effort < TIMES_IF_NONE * EFFORT, |(_, promise)| {
            *promise < 0.0 && *effort < EFFORT
        }) {
            let incumbent = self.explorer.incumbent.number;
            *effort += CHILD_EFFORT.0 + CHILD_EFFORT.1 * self.explorer.incumbent.tree.size();
            // Half of the effort is kept for children.
            if *effort < EFFORT / 2 && self.prune(setup, effort) {
                if self.explorer.incumbent.number != incumbent {
                    return true;
                }
            } else if let Some(new) =
                self.next_child(setup).and_then(|child| self.preview(setup, child, effort))
            {
                best = best.filter(|(_, promise)| *promise >= new.1).or(Some(new));
            }
        }
        let Some((challenger, _)) = best else { return false };
        self.counts.add_tree(&challenger.child.tree);
        self.enter_race(setup, challenger);
        true
    }

    pub(super) fn next_child(&mut self, setup: &Setup) -> Option<Child> {
        self.explorer.queue.pop_front().or_else(|| {
            let tries_cuts = setup.evolution().uses(Technique::Cuts) && !self.prunes();
            let (incumbent, random) = (&self.explorer.incumbent, &mut self.random);
            let (tree, origin) = if tries_cuts && random.chance(CUT_SHARE) {
                let cuts =
                    children::cuts(setup, &incumbent.tree, random.index(incumbent.tree.size())?);
                (random.pick(&cuts)?.clone(), Origin::Mutated)
            } else {
                self.breeder.child(setup, &incumbent.tree, random)?
            };
            Some(Child { tree, origin, parent: incumbent.number })
        })
    }

    /// Finds what is known about a child. Unless that decides against it, it returns the child with its promise,
    /// which is negative for a child that is vetoed.
    fn preview(
        &mut self,
        setup: &Setup,
        child: Child,
        effort: &mut usize,
    ) -> Option<(Challenger, f64)> {
        let (explorer, race) = (&self.explorer, &self.explorer.race);
        if race.holds(&child.tree) || child.tree == explorer.incumbent.tree {
            return None;
        }
        let mut preview = Preview::new(setup, explorer, &self.conditions, &child.tree);
        let (samples, promise) = preview.on_window(self.lengths.least);
        *effort += preview.words;
        let departure = preview.departure;
        let is_twin = |other: &&Challenger| {
            departure.is_some() && other.departure == departure && !other.pending.is_empty()
        };
        let promise =
            promise - TWIN_PENALTY * race.challengers.iter().filter(is_twin).count() as f64;
        let may_be_vetoed = setup.evolution().uses(Technique::Veto)
            && matches!(child.origin, Origin::Mutated | Origin::Tuned);
        let mut challenger = Challenger { departure, ..Challenger::new(child, samples) };
        match self.verdict(setup, &mut challenger) {
            Verdict::Loses => {
                if self.compare(setup, &challenger).differing_seeds() > 0 {
                    self.counts.add_tree(&challenger.child.tree);
                }
                self.offer_to_front(setup, &challenger);
                None
            }
            Verdict::Open(_) if may_be_vetoed => Some((challenger, promise)),
            _ => Some((challenger, 0.0)),
        }
    }

    fn prunes(&self) -> bool {
        self.can_prune && self.explorer.trust.level == Use::Scores
    }

    /// Deletes the incumbent's next node, if replays show that to be no loss. It returns whether there was a node
    /// to try.
    fn prune(&mut self, setup: &Setup, effort: &mut usize) -> bool {
        let ((next, left), incumbent) = (self.explorer.pruning, &self.explorer.incumbent);
        let is_ready = self.prunes() && incumbent.samples.len() >= self.lengths.least;
        if left == 0
            || !is_ready
            || self.is_frozen(setup)
            || !setup.evolution().uses(Technique::Cuts)
        {
            return false;
        }
        let (index, parent) = (next % incumbent.tree.size(), incumbent.number);
        for tree in children::cuts(setup, &incumbent.tree, index) {
            let mut preview = Preview::new(setup, &self.explorer, &self.conditions, &tree);
            let seeds = self.explorer.window.seeds.iter().take(self.lengths.least);
            let known = seeds.map_while(|seed| match preview.on(seed) {
                Knowledge::Result(sample) => Some((seed.number, sample)),
                _ => None,
            });
            let samples = known.collect();
            *effort += preview.words;
            let mut cut = Challenger::new(Child { tree, origin: Origin::Mutated, parent }, samples);
            if self.verdict(setup, &mut cut) == Verdict::Wins {
                self.crown(setup, cut);
                return true;
            }
        }
        self.explorer.pruning = (index + 1, left - 1);
        true
    }
}
