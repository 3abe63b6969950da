//! A race: challengers play the same seeds as a holder, each until its evidence decides.

use std::collections::BTreeSet;

use bt_chromosome::{Change, Diff, Tree};
use serde::{Deserialize, Serialize};

use super::challenger::{Challenger, Origin};
use super::front::Front;
use super::lead::Scatter;
use crate::Technique;
use crate::coverage::Coverage;
use crate::digest::Fingerprint;
use crate::moments::Moments;
use crate::search::seating::Lineup;
use crate::search::setup::Setup;
use crate::search::sheet::Sheet;

/// A newcomer's plays, for each that the experiment asks for. Fewer say nothing about the spread.
const FIRST_PLAYS: usize = 4;

/// Until the holder has had so many plays it gets a third as many as its challengers, and then a tenth.
const SETTLED_PLAYS: f64 = 200.0;

/// After so many plays, what has never run in the holder is cut.
const PLAYS_TO_TRIM: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Race {
    holder: Tree,
    /// The holder's scores.
    level: Moments,
    coverage: Coverage,
    challengers: Vec<Challenger>,
    /// Of all challengers in all rounds.
    usual: Scatter,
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
        let (level, coverage, challengers, usual, outgrown) = Default::default();
        Self { holder, level, coverage, challengers, usual, outgrown }
    }

    pub(super) fn enter(&mut self, setup: &Setup, tree: Tree, origin: Origin) {
        let is_removal = |change| matches!(change, Change::Removed { .. });
        let is_cut = setup.evolution().uses(Technique::Cuts)
            && tree.size() < self.holder.size()
            && Diff::new(&self.holder, &tree).changes().all(is_removal)
            && !self.outgrown.contains(&Fingerprint::of_shape(&tree));
        self.challengers.push(Challenger::new(tree, if is_cut { Origin::Cut } else { origin }));
    }

    pub(super) fn holder(&self) -> &Tree {
        &self.holder
    }

    /// The holder, and then the challengers.
    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        [&self.holder].into_iter().chain(self.challengers.iter().map(|rival| &rival.tree))
    }

    /// How many newcomers its challengers count as.
    pub(super) fn shares(&self) -> usize {
        self.challengers.iter().map(Challenger::share).sum()
    }

    /// The same for those of one origin.
    pub(super) fn shares_of(&self, origin: Origin) -> usize {
        self.challengers.iter().filter(|rival| rival.origin == origin).map(Challenger::share).sum()
    }

    /// Spreads the challengers' plays over as few seeds as will hold them, with the holder on each.
    /// In a race that is not full, each gets more.
    pub(super) fn lineup(&self, setup: &Setup) -> Lineup {
        let (evolution, seats) = (setup.evolution(), setup.seats());
        let unit = FIRST_PLAYS * evolution.plays * (evolution.rivals / self.shares().max(1)).max(1);
        let plays = || self.challengers.iter().map(|rival| unit * rival.share());
        let (total, most) = (plays().sum::<usize>(), plays().max().unwrap_or(1));
        let held = most.max(total / if self.level.weight() < SETTLED_PLAYS { 3 } else { 10 });
        let seeds = match seats - (held * seats / (total + held)).max(1) {
            // A tree has its own trial, and a second on the same seed would go the same way.
            0 => most,
            // An even number, so that no core waits for the last trial where there are two.
            free => 2 * ((total + free) / (2 * free)).max(1),
        };
        let mut deals = vec![Vec::new(); seeds];
        let deck = (1..).zip(plays()).flat_map(|(tree, plays)| std::iter::repeat_n(tree, plays));
        deck.zip((0..seeds).cycle()).for_each(|(tree, seed)| deals[seed].push(tree));
        deals.iter_mut().for_each(|deal| deal.resize((deal.len() + 1).next_multiple_of(seats), 0));
        let wants_coverage = evolution.uses(Technique::Coverage);
        Lineup { trees: self.trees().cloned().collect(), deals, wants_coverage }
    }

    /// Takes the scores of a round, and drops the challengers that have lost.
    pub(super) fn advance(
        &mut self,
        setup: &Setup,
        sheet: &Sheet,
        front: &mut Front,
        turn: usize,
    ) -> Verdict {
        if !self.count(sheet) {
            let best =
                gp_ops::elites(&sheet.scores(), 1).first().and_then(|best| best.checked_sub(1));
            self.challengers = Vec::from_iter(best.map(|best| self.challengers.swap_remove(best)));
            return best.map_or(Verdict::Holds, |_| self.crown(setup, Verdict::Tied));
        }
        let is_at_once = setup.is_exact() || !setup.evolution().uses(Technique::Racing);
        if is_at_once {
            self.trees().zip(sheet.scores()).for_each(|(tree, score)| front.offer(tree, score));
        }
        self.challengers.retain(|rival| rival.pairs.is_finite());
        if is_at_once {
            return self.judge_at_once(setup);
        }
        let library = setup.gate.library();
        if !setup.stays_close()
            && let Some(trimmed) = self.coverage.trimmed(library, &self.holder, PLAYS_TO_TRIM)
        {
            (self.holder, self.level, self.coverage) =
                (trimmed, Moments::default(), Coverage::default());
            self.start_over(setup);
            return Verdict::Tied;
        }
        self.weigh(front, turn);
        // One that differs only in what never runs would take hundreds of plays to lose.
        let shape = Fingerprint::of_shape(&self.holder);
        self.challengers.retain(|rival| {
            let trimmed = rival.coverage.trimmed(library, &rival.tree, FIRST_PLAYS);
            trimmed.is_none_or(|trimmed| Fingerprint::of_shape(&trimmed) != shape)
        });
        self.challengers.sort_by(|a, b| b.margin(turn).total_cmp(&a.margin(turn)));
        match self.challengers.first() {
            Some(best) if best.margin(turn) >= 0.0 => self.crown(setup, Verdict::Beaten),
            _ => Verdict::Holds,
        }
    }

    /// Adds up the round. Returns `false` if the holder's score is not finite.
    fn count(&mut self, sheet: &Sheet) -> bool {
        let mut level = self.level;
        for seed in 0..sheet.seeds() {
            let Some((held, holders)) = sheet.on_seed(0, seed) else { continue };
            level.add_weighted(held, holders);
            for (index, rival) in (1..).zip(&mut self.challengers) {
                sheet
                    .on_seed(index, seed)
                    .into_iter()
                    .for_each(|(own, plays)| rival.pairs.add(own, held, plays));
            }
        }
        self.coverage.merge(&self.holder, &sheet.coverage[0]);
        for (rival, coverage) in self.challengers.iter_mut().zip(&sheet.coverage[1..]) {
            rival.coverage.merge(&rival.tree, coverage);
        }
        self.level = if level.is_finite() { level } else { self.level };
        level.is_finite()
    }

    fn weigh(&mut self, front: &mut Front, turn: usize) {
        let level = self.level.mean().unwrap_or(f64::NAN);
        let error = self.level.standard_error().unwrap_or(f64::INFINITY);
        front.offer(&self.holder, level - 2.0 * error);
        self.usual = self
            .challengers
            .iter()
            .fold(self.usual, |all, rival| all.with(rival.pairs.scatter(), 1.0));
        self.challengers.retain_mut(|rival| {
            let lead = rival.pairs.lead(self.level, self.usual);
            front.offer(&rival.tree, level + lead.mean - 2.0 * lead.deviation / lead.plays.sqrt());
            rival.weigh(lead, turn)
        });
    }

    /// A tie goes to a challenger that is no larger, so that the search can cross level ground.
    fn judge_at_once(&mut self, setup: &Setup) -> Verdict {
        let (lead, size) = (|c: &Challenger| c.pairs.gap(), |c: &Challenger| c.tree.size());
        self.challengers.sort_by(|a, b| lead(b).total_cmp(&lead(a)).then(size(a).cmp(&size(b))));
        self.challengers.truncate(1);
        match self.challengers.first() {
            Some(best) if lead(best) > 0.0 => self.crown(setup, Verdict::Beaten),
            Some(best)
                if lead(best) == 0.0
                    && size(best) <= self.holder.size()
                    && !setup.stays_close() =>
            {
                self.crown(setup, Verdict::Tied)
            }
            _ => {
                self.challengers.clear();
                Verdict::Holds
            }
        }
    }

    /// Makes the first challenger the holder. It was picked for its scores, so they are too high to keep.
    fn crown(&mut self, setup: &Setup, verdict: Verdict) -> Verdict {
        let winner = self.challengers.remove(0);
        if winner.tree.size() > self.holder.size() {
            self.outgrown.insert(Fingerprint::of_shape(&self.holder));
        }
        (self.holder, self.level, self.coverage) =
            (winner.tree, Moments::default(), winner.coverage);
        self.start_over(setup);
        verdict
    }

    /// Keeps the challengers that were ahead of the last holder.
    fn start_over(&mut self, setup: &Setup) {
        for rival in std::mem::take(&mut self.challengers) {
            if rival.is_ahead() && rival.tree != self.holder {
                let origin =
                    if rival.origin == Origin::Bred { Origin::Bred } else { Origin::Neighbour };
                self.enter(setup, rival.tree, origin);
            }
        }
    }
}
