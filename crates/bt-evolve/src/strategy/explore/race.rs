//! A race: challengers play the same seeds as a holder, each until its evidence decides.
//!
//! Trees that share a trial are cheap to compare, but each is then scored by what it gains alone among
//! others. A tree is handed out for all agents to run, and that can be worth far more or far less. So
//! shared trials are only the heats, and the finals are played in trials of a tree's own.

use std::collections::BTreeSet;

use bt_chromosome::{Change, Diff, Tree};
use serde::{Deserialize, Serialize};

use super::challenger::{Challenger, Origin};
use super::front::Front;
use super::tier::Tier;
use crate::eval::{Request, ScoreSheet};
use crate::experiment::Technique;
use crate::stats::Fingerprint;
use crate::strategy::Setup;

/// A challenger that lasts so many plays in the heats goes on to the finals too, unless it is likely
/// to be the holder with some junk added: no weighed measure is so many standard errors from the holder's.
const PLAYS_TO_QUALIFY: f64 = 80.0;
const OTHER_BEHAVIOR: f64 = 4.0;

/// Most plays would go to junk, which is too like the holder to lose soon. So after so many plays, a
/// neighbour that is behind must have moved some measure by so many standard errors.
const PLAYS_TO_SHOW: f64 = 32.0;
const ANY_EFFECT: f64 = 2.0;

/// A cut that wins the heats needs no finals, if every weighed measure is within so many.
const SAME_BEHAVIOR: f64 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Race {
    holder: Tree,
    heats: Tier,
    finals: Tier,
    /// The shapes of the holders that a larger tree has beaten. Going back to one is no harmless cut.
    outgrown: BTreeSet<Fingerprint>,
}

/// What a round has done to the holder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Holds,
    /// It has given way to a tree that is as good.
    Tied,
    Beaten,
}

impl Race {
    pub(super) fn new(holder: Tree) -> Self {
        let (heats, finals, outgrown) = Default::default();
        Self { holder, heats, finals, outgrown }
    }

    pub(super) fn enter(&mut self, setup: &Setup, tree: Tree, origin: Origin) {
        let is_removal = |change| matches!(change, Change::Removed { .. });
        let is_cut = setup.evolution().uses(Technique::Cuts)
            && tree.size() < self.holder.size()
            && Diff::new(&self.holder, &tree).changes().all(is_removal)
            && !self.outgrown.contains(&Fingerprint::of_shape(&tree));
        let origin = if is_cut { Origin::Cut } else { origin };
        self.heats.challengers.push(Challenger::new(tree, origin));
    }

    pub(super) fn holder(&self) -> &Tree {
        &self.holder
    }

    /// The trees of the heats, and then those of the finals if there are any.
    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        let finals = Some(&self.finals).filter(|finals| !finals.challengers.is_empty());
        [&self.heats].into_iter().chain(finals).flat_map(|tier| {
            [&self.holder].into_iter().chain(tier.challengers.iter().map(|rival| &rival.tree))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.heats.challengers.is_empty() && self.finals.challengers.is_empty()
    }

    /// How many newcomers the challengers in the heats count as.
    pub(super) fn shares(&self) -> usize {
        self.heats.shares()
    }

    /// The same for those of one origin.
    pub(super) fn shares_of(&self, origin: Origin) -> usize {
        let rivals = self.heats.challengers.iter().filter(|rival| rival.origin == origin);
        rivals.map(Challenger::share).sum()
    }

    pub(super) fn request(&self, setup: &Setup) -> Request {
        let mut groups = self.heats.shared_deals(setup);
        groups.extend(self.finals.own_deals(1 + self.heats.challengers.len()));
        Request { trees: self.trees().cloned().collect(), groups }
    }

    /// Takes the scores of a round, and drops the challengers that have lost.
    pub(super) fn advance(
        &mut self,
        setup: &Setup,
        sheet: &ScoreSheet,
        front: &mut Front,
        turn: usize,
    ) -> Verdict {
        let in_heats = 1 + self.heats.challengers.len();
        if !self.finals.challengers.is_empty() {
            self.finals.count(sheet, in_heats);
        }
        if !self.heats.count(sheet, 0) {
            let best = gp_ops::elites(&sheet.scores()[..in_heats], 1).pop();
            let mut rivals = std::mem::take(&mut self.heats.challengers);
            self.finals.challengers.clear();
            let best = best.and_then(|best| Some(rivals.swap_remove(best.checked_sub(1)?)));
            return best.map_or(Verdict::Holds, |best| self.crown(setup, best, Verdict::Tied));
        }
        if setup.is_exact() || !setup.evolution().uses(Technique::Racing) {
            self.trees().zip(sheet.scores()).for_each(|(tree, score)| front.offer(tree, score));
            return self.judge_at_once(setup);
        }
        self.judge_heats(setup, front, turn);
        let winner = if setup.seats() > 1 && setup.evolution().uses(Technique::Finals) {
            self.finals.weigh(setup, turn, |_, _| ());
            let cut = self.harmless_cut(setup, turn);
            self.qualify(setup, turn);
            cut.or_else(|| self.finals.winner(turn))
        } else {
            self.heats.winner(turn)
        };
        winner.map_or(Verdict::Holds, |winner| self.crown(setup, winner, Verdict::Beaten))
    }

    fn judge_heats(&mut self, setup: &Setup, front: &mut Front, turn: usize) {
        let level = self.heats.level.mean().unwrap_or(f64::NAN);
        let error = self.heats.level.standard_error().unwrap_or(f64::INFINITY);
        front.offer(&self.holder, level - 2.0 * error);
        self.heats.weigh(setup, turn, |rival, lead| {
            front.offer(&rival.tree, level + lead.mean - 2.0 * lead.deviation / lead.plays.sqrt());
        });
        let Tier { challengers, profile, .. } = &mut self.heats;
        challengers.retain(|rival| {
            let is_due = rival.origin == Origin::Neighbour && rival.pairs.plays() >= PLAYS_TO_SHOW;
            !(is_due && rival.is_behind())
                || rival.profile.differs(profile, &setup.weighed, ANY_EFFECT)
        });
    }

    fn harmless_cut(&mut self, setup: &Setup, turn: usize) -> Option<Challenger> {
        let Challenger { origin, profile, .. } = self.heats.challengers.first()?;
        let differs = profile.differs(&self.heats.profile, &setup.weighed, SAME_BEHAVIOR);
        (*origin == Origin::Cut && !differs).then(|| self.heats.winner(turn))?
    }

    /// Moves challengers from the heats to the finals.
    fn qualify(&mut self, setup: &Setup, turn: usize) {
        let Tier { challengers, profile, usual, .. } = &mut self.heats;
        let has_won = |rival: &Challenger| rival.margin(turn) >= 0.0;
        let stands_out = |rival: &Challenger| {
            matches!(rival.origin, Origin::Rearranged | Origin::Bred)
                || rival.profile.differs(profile, &setup.weighed, OTHER_BEHAVIOR)
        };
        let qualified = challengers.extract_if(.., |rival| {
            has_won(rival) || rival.pairs.plays() >= PLAYS_TO_QUALIFY && stands_out(rival)
        });
        self.finals.challengers.extend(qualified.map(|rival| {
            let has_won = has_won(&rival);
            rival.anew(has_won)
        }));
        if self.finals.usual.is_empty() {
            self.finals.usual = usual.as_guess();
        }
    }

    /// A tie goes to a challenger that is no larger, so that the search can cross level ground.
    fn judge_at_once(&mut self, setup: &Setup) -> Verdict {
        let (lead, size) = (|c: &Challenger| c.pairs.gap(), |c: &Challenger| c.tree.size());
        let rivals = std::mem::take(&mut self.heats.challengers).into_iter();
        let best = rivals
            .filter(|rival| rival.pairs.is_finite())
            .min_by(|a, b| lead(b).total_cmp(&lead(a)).then(size(a).cmp(&size(b))));
        let may_tie = |best: &Challenger| size(best) <= self.holder.size() && !setup.stays_close();
        match best {
            Some(best) if lead(&best) > 0.0 => self.crown(setup, best, Verdict::Beaten),
            Some(best) if lead(&best) == 0.0 && may_tie(&best) => {
                self.crown(setup, best, Verdict::Tied)
            }
            _ => Verdict::Holds,
        }
    }

    /// Makes a challenger the holder. It was picked for its scores, so they are too high to keep.
    fn crown(&mut self, setup: &Setup, winner: Challenger, verdict: Verdict) -> Verdict {
        if winner.tree.size() > self.holder.size() {
            self.outgrown.insert(Fingerprint::of_shape(&self.holder));
        }
        self.holder = winner.tree;
        self.start_over(setup);
        verdict
    }

    /// Forgets all scores, and keeps the challengers that were ahead.
    pub(super) fn start_over(&mut self, setup: &Setup) {
        for rival in [self.finals.clear(), self.heats.clear()].into_iter().flatten() {
            if rival.is_ahead() && rival.tree != self.holder {
                let origin =
                    if rival.origin == Origin::Bred { Origin::Bred } else { Origin::Neighbour };
                self.enter(setup, rival.tree, origin);
            }
        }
    }
}
