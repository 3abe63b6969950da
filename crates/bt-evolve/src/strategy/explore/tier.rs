//! The challengers that play the holder in one kind of trial.

use serde::{Deserialize, Serialize};

use super::challenger::{Challenger, step};
use super::lead::{Lead, Scatter};
use crate::eval::{ScoreSheet, SeedGroup};
use crate::stats::{Moments, Profile};
use crate::strategy::Setup;

/// A newcomer's plays, for each that the experiment asks for. Fewer say nothing about the spread.
const FIRST_PLAYS: usize = 4;

/// Until the holder has had so many plays it gets a third as many as its challengers, and then a tenth.
const SETTLED_PLAYS: f64 = 200.0;

/// The fewest and the most trials of its own that a challenger gets in a round.
const OWN_TRIALS: (usize, usize) = (2, 4);

/// In a request, a tier is the holder and then its challengers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tier {
    pub challengers: Vec<Challenger>,
    /// The holder's scores and measures.
    pub level: Moments,
    pub profile: Profile,
    /// Of all challengers in all rounds.
    pub usual: Scatter,
}

impl Tier {
    /// How many newcomers its challengers count as.
    pub(super) fn shares(&self) -> usize {
        self.challengers.iter().map(Challenger::share).sum()
    }

    /// Spreads the challengers' plays over as few seeds as will hold them, with the holder on each.
    /// In a tier that is not full, each gets more.
    pub(super) fn shared_deals(&self, setup: &Setup) -> Vec<SeedGroup> {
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
        let mut groups = vec![SeedGroup::default(); seeds];
        let deck = (1..).zip(plays()).flat_map(|(tree, plays)| std::iter::repeat_n(tree, plays));
        deck.zip((0..seeds).cycle()).for_each(|(tree, seed)| groups[seed].trees.push(tree));
        for SeedGroup { trees, .. } in &mut groups {
            trees.resize((trees.len() + 1).next_multiple_of(seats), 0);
        }
        groups
    }

    /// Gives each challenger a few trials of its own, and the holder one on each of their seeds.
    /// `holder` is that one's index in the request.
    pub(super) fn own_deals(&self, holder: usize) -> Vec<SeedGroup> {
        let trials = |rival: &Challenger| rival.share().clamp(OWN_TRIALS.0, OWN_TRIALS.1);
        let deal = |seed| {
            let playing = (holder + 1..).zip(&self.challengers).filter(|(_, c)| trials(c) > seed);
            let trees = [holder].into_iter().chain(playing.map(|(index, _)| index)).collect();
            SeedGroup { trees, is_unmixed: true }
        };
        (0..self.challengers.iter().map(trials).max().unwrap_or(0)).map(deal).collect()
    }

    /// Adds up a round. Returns `false` if the holder's score is not finite.
    pub(super) fn count(&mut self, sheet: &ScoreSheet, holder: usize) -> bool {
        let mut level = self.level;
        for seed in 0..sheet.seeds() {
            let Some((held, holders)) = sheet.on_seed(holder, seed) else { continue };
            level.add_weighted(held, holders);
            for (index, rival) in (holder + 1..).zip(&mut self.challengers) {
                if let Some((own, plays)) = sheet.on_seed(index, seed) {
                    rival.pairs.add(own, held, plays);
                }
            }
        }
        self.profile.merge(&sheet.profiles[holder]);
        for (index, rival) in (holder + 1..).zip(&mut self.challengers) {
            rival.profile.merge(&sheet.profiles[index]);
        }
        self.level = if level.is_finite() { level } else { self.level };
        level.is_finite()
    }

    /// Weighs the evidence, and drops the challengers that have lost. The one nearest to winning
    /// comes first.
    pub(super) fn weigh(
        &mut self,
        setup: &Setup,
        turn: usize,
        mut note: impl FnMut(&Challenger, Lead),
    ) {
        self.challengers.retain(|rival| rival.pairs.is_finite());
        let scatters = self.challengers.iter().map(|rival| rival.pairs.scatter());
        self.usual = scatters.fold(self.usual, |all, own| all.with(own, 1.0));
        self.challengers.retain_mut(|rival| {
            let lead = rival.pairs.lead(self.level, self.usual);
            note(rival, lead);
            rival.weigh(lead, turn, step(setup.evolution().preset, turn))
        });
        self.challengers.sort_by(|a, b| b.margin(turn).total_cmp(&a.margin(turn)));
    }

    /// Takes out the first challenger, if it has won.
    pub(super) fn winner(&mut self, turn: usize) -> Option<Challenger> {
        (self.challengers.first()?.margin(turn) >= 0.0).then(|| self.challengers.remove(0))
    }

    /// Forgets the holder, and gives back the challengers.
    pub(super) fn clear(&mut self) -> Vec<Challenger> {
        std::mem::replace(self, Self { usual: self.usual, ..Self::default() }).challengers
    }
}
