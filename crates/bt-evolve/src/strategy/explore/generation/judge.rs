//! Acts on the verdicts of the race.

use super::Generation;
use crate::experiment::Technique;
use crate::stats::is_same;
use crate::strategy::Setup;
use crate::strategy::explore::children::{Child, Origin};
use crate::strategy::explore::comparison::Comparison;
use crate::strategy::explore::incumbent::Incumbent;
use crate::strategy::explore::race::{Challenger, Verdict};
use crate::strategy::explore::screening::is_crowd;

impl Generation {
    pub(super) fn verdict(&self, setup: &Setup, challenger: &mut Challenger) -> Verdict {
        let explorer = &self.explorer;
        explorer.race.judge(
            setup,
            challenger,
            (&explorer.incumbent, &explorer.window),
            self.lengths,
        )
    }

    pub(super) fn compare(&self, setup: &Setup, challenger: &Challenger) -> Comparison {
        let explorer = &self.explorer;
        explorer.race.compare(setup, challenger, (&explorer.incumbent, &explorer.window))
    }

    pub(super) fn enter_race(&mut self, setup: &Setup, challenger: Challenger) {
        self.explorer.race.challengers.push(challenger);
        self.judge(setup, self.explorer.race.challengers.len() - 1);
    }

    /// Judges every challenger, the one with the greatest lead first.
    pub(super) fn judge_all(&mut self, setup: &Setup) {
        self.explorer.race.challengers.sort_by(|a, b| a.lead.total_cmp(&b.lead));
        let incumbent = self.explorer.incumbent.number;
        for index in (0..self.explorer.race.challengers.len()).rev() {
            self.judge(setup, index);
            if self.explorer.incumbent.number != incumbent {
                // All have been judged against the new incumbent.
                return;
            }
        }
        self.explorer.race.challengers.sort_by(|a, b| b.lead.total_cmp(&a.lead));
    }

    /// Drops the challenger at an index, lets it go on, or makes it the incumbent.
    pub(super) fn judge(&mut self, setup: &Setup, index: usize) {
        let mut challenger = self.explorer.race.challengers.remove(index);
        self.rebase_if_ahead(setup, &mut challenger);
        match self.verdict(setup, &mut challenger) {
            Verdict::Wins if !self.is_frozen(setup) => return self.crown(setup, challenger),
            Verdict::Loses => return self.retire(setup, &challenger),
            Verdict::Wins => challenger.allowance = 0,
            Verdict::Open(seeds) => self.explorer.window.extend_to(setup, seeds),
        }
        self.explorer.race.challengers.insert(index, challenger);
    }

    /// A child of a former incumbent has little chance against the present one. If its change has done well, that
    /// change is tried on the present one too.
    fn rebase_if_ahead(&mut self, setup: &Setup, challenger: &mut Challenger) {
        let (explorer, Child { parent, origin, .. }) = (&mut self.explorer, &challenger.child);
        if *parent == explorer.incumbent.number || *origin == Origin::Former {
            return;
        }
        let parent = explorer.incumbent.or_former(&explorer.former, *parent);
        if let Some(is_ahead) = parent
            .and_then(|parent| explorer.race.is_ahead(setup, challenger, parent, &explorer.window))
        {
            if is_ahead {
                explorer.queue.extend(explorer.rebased(setup, &challenger.child));
            }
            challenger.child.parent = explorer.incumbent.number;
        }
    }

    /// Learns from a child that leaves the race.
    fn retire(&mut self, setup: &Setup, challenger: &Challenger) {
        let comparison = self.compare(setup, challenger);
        self.explorer.race.learn(&comparison);
        self.offer_to_front(setup, challenger);
    }

    /// Offers a child to the archive, or else to the Pareto front of sizes with a score that it very likely reaches.
    pub(super) fn offer_to_front(&mut self, setup: &Setup, challenger: &Challenger) {
        if !setup.criteria.is_empty() {
            let Challenger { child, samples, .. } = challenger;
            return self.explorer.archive.offer(setup, &child.tree, samples, self.lengths.least);
        }
        let (level, seeds) = (self.explorer.incumbent.window_scores(), challenger.samples.len());
        let doubt =
            if setup.is_exact() { 0.0 } else { 2.0 * level.deviation().unwrap_or(f64::NAN) };
        if let Some(level) = level.mean().filter(|_| seeds >= setup.cases()) {
            self.explorer.front.offer(
                &challenger.child.tree,
                level + challenger.lead - doubt / (seeds as f64).sqrt(),
            );
        }
    }

    pub(super) fn crown(&mut self, setup: &Setup, winner: Challenger) {
        self.retire(setup, &winner);
        let (is_alike, explorer) =
            (self.compare(setup, &winner).differing_seeds() == 0, &mut self.explorer);
        let (Challenger { child, samples, lead, .. }, old) = (winner, &explorer.incumbent);
        if !is_same(lead + setup.size_points(&old.tree), setup.size_points(&child.tree)) {
            explorer.stalled = 0;
        }
        let new = Incumbent {
            samples,
            ..if is_alike { old.pruned_to(child.tree, lead) } else { old.followed_by(child.tree) }
        };
        if new.samples.len() < self.lengths.least && child.origin != Origin::Former {
            let former =
                Child { tree: old.tree.clone(), origin: Origin::Former, parent: new.number };
            explorer.race.challengers.push(Challenger::new(former, old.samples.clone()));
        }
        // The window shrinks to the seeds that the winner has played.
        let known =
            explorer.window.seeds.iter().rposition(|seed| new.samples.contains_key(&seed.number));
        explorer.window.seeds.truncate(known.map_or(0, |last| last + 1).max(self.lengths.least));
        self.succeed(setup, new);
    }

    /// Makes a tree the incumbent, and judges all children anew.
    pub(super) fn succeed(&mut self, setup: &Setup, new: Incumbent) {
        self.explorer.race.challengers.retain(|challenger| challenger.child.tree != new.tree);
        self.explorer.archive.enter(setup, &new.tree, &new.samples);
        self.explorer.replace_incumbent(new);
        self.explorer.renew_aim(setup);
        self.explorer.screening.forget_tried(self.explorer.trials);
        if is_crowd(setup) && setup.evolution().uses(Technique::Cuts) {
            self.explorer.queue_cuts(setup);
        }
        for index in (0..self.explorer.screening.entrants.len()).rev() {
            self.judge_entrant(setup, index);
        }
        self.judge_all(setup);
    }
}
