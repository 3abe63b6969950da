//! All that a search knows between two generations, and the step from one to the next.
//!
//! Where several roles evolve, they take turns. In its era a population plays against the others'
//! champions so far, which do not change meanwhile. So every strategy works as it does alone, and no
//! population can win by forgetting how to beat an old opponent.

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::budget::Cost;
use super::memory::Memory;
use super::seating::{Lineup, Seating};
use super::setup::Setup;
use super::sheet::Sheet;
use super::strategy::Strategy;
use super::{Generation, TOP_TREES};
use crate::Error;
use crate::experiment::Opposition;
use crate::seeds::{self, Purpose};

/// How often the opponent is the latest champion. Otherwise it is any from the hall of fame.
const LATEST_SHARE: f64 = 0.5;

/// Random streams come from the generation's number. Methods take a [`Setup`] for each side.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub history: Vec<Generation>,
    /// One for each role that evolves, the main one first.
    pub sides: Vec<Side>,
    /// The side whose era it is, and the trials before that began.
    era: (usize, u64),
    pub memory: Memory,
    /// The generation in which the best tree so far took the lead.
    pub best_generation: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Side {
    pub strategy: Strategy,
    /// The start tree, and the best at the end of each era.
    hall: Vec<Tree>,
}

impl State {
    pub(super) fn new(setups: &[Setup]) -> Self {
        let side = |setup: &Setup| Side {
            strategy: Strategy::new(setup),
            hall: vec![setup.starts[0].clone()],
        };
        let (history, era, memory, best_generation) = Default::default();
        Self { history, sides: setups.iter().map(side).collect(), era, memory, best_generation }
    }

    pub(super) fn trials(&self) -> u64 {
        Cost::of(&self.history).trials
    }

    /// Whether the search has found that its world is not deterministic as it claims. Only then does it
    /// remember no score after a generation.
    pub(super) fn distrusts(&self, setups: &[Setup]) -> bool {
        setups[0].is_exact() && !self.history.is_empty() && self.memory.is_empty()
    }

    /// Counts trials that have led to no generation, in a way that a checkpoint keeps.
    pub(super) fn add_to_last_generation(&mut self, cost: Cost) {
        let Cost { trials, agent_steps } = Cost::of(&self.history) + cost;
        if let Some(last) = self.history.last_mut() {
            (last.trials, last.agent_steps) = (trials, agent_steps);
        }
    }

    /// Forgets all scores that were taken as exact.
    pub(super) fn forget_exact_scores(&mut self, setups: &[Setup]) {
        if !self.memory.is_empty() {
            self.memory = Memory::default();
            self.sides[0].strategy.forget_scores(&setups[0]);
        }
    }

    /// The setup of the side that plays the next generation.
    pub(super) fn playing<'a>(&self, setups: &'a [Setup]) -> &'a Setup {
        &setups[self.era.0]
    }

    /// A side's best trees as they are handed out.
    pub(super) fn top(&self, setups: &[Setup], side: usize) -> Vec<Tree> {
        self.handed_out(setups, side, Strategy::top).take(TOP_TREES).collect()
    }

    /// A side's trees that may be the best of all, as they are handed out.
    pub(super) fn candidates(&self, setups: &[Setup], side: usize) -> Vec<Tree> {
        self.handed_out(setups, side, Strategy::candidates).collect()
    }

    fn handed_out<'a>(
        &'a self,
        setups: &'a [Setup],
        side: usize,
        pick: fn(&'a Strategy, &Setup) -> Vec<&'a Tree>,
    ) -> impl Iterator<Item = Tree> {
        let (setup, has_played) = (&setups[side], self.history.iter().any(|row| row.role == side));
        let trees = if has_played { pick(&self.sides[side].strategy, setup) } else { Vec::new() };
        trees.into_iter().map(|tree| setup.finish(tree))
    }

    /// The filled cells of a side's map, with their trees as they are handed out.
    pub(super) fn cells(&self, setups: &[Setup], side: usize) -> Vec<(Vec<usize>, Tree)> {
        let cells = self.sides[side].strategy.cells().into_iter();
        cells.map(|(place, tree)| (place.to_vec(), setups[side].finish(tree))).collect()
    }

    /// A side's opponents, with each role that evolves running its last champion.
    pub(super) fn last_champions(&self, setups: &[Setup], side: usize) -> Opposition {
        let mut opposition = setups[side].experiment.opposition();
        for (role, tree) in &mut opposition.0 {
            let other = setups.iter().position(|setup| setup.role() == role.name());
            let last = other.and_then(|other| self.champions(setups, other).pop());
            last.into_iter().for_each(|last| *tree = last);
        }
        opposition
    }

    /// A side's hall of fame, with its best tree so far if it is in the middle of an era.
    pub(super) fn champions(&self, setups: &[Setup], side: usize) -> Vec<Tree> {
        let is_midway = self.era.0 == side && self.trials() > self.era.1;
        let latest = self.top(setups, side).into_iter().take(usize::from(is_midway));
        self.sides[side].hall.iter().cloned().chain(latest).collect()
    }

    /// The trees of the next generation, and the trials that it takes.
    pub(super) fn seat(&self, setups: &[Setup], first_seed: u64) -> (Vec<Tree>, Seating) {
        let setup = self.playing(setups);
        let lineup = self.sides[self.era.0].strategy.lineup(setup);
        let trees = lineup.trees.clone();
        let lineup =
            if setup.is_exact() { Lineup::even(self.memory.unknown(&trees), 1) } else { lineup };
        (trees, self.deal(setups, lineup, first_seed))
    }

    /// The trials in which trees of the side that is playing get their scores.
    pub(super) fn deal(&self, setups: &[Setup], lineup: Lineup, first_seed: u64) -> Seating {
        let setup = self.playing(setups);
        let sizes = lineup.trees.iter().map(|tree| setup.size(tree)).collect();
        let oppositions = self.draw_oppositions(setups, lineup.deals.len());
        Seating::new(&setup.experiment, lineup, sizes, oppositions, self.history.len(), first_seed)
    }

    fn draw_oppositions(&self, setups: &[Setup], count: usize) -> Vec<Opposition> {
        let (experiment, generation) =
            (&self.playing(setups).experiment, self.history.len() as u64);
        let random = &mut seeds::stream(experiment.evolution().seed, Purpose::Opposing, generation);
        let mut oppositions = vec![experiment.opposition(); count];
        for (role, tree) in oppositions.iter_mut().flat_map(|opposition| &mut opposition.0) {
            let Some(side) = setups.iter().position(|own| own.role() == role.name()) else {
                continue;
            };
            let hall = &self.sides[side].hall;
            let drawn = if random.chance(LATEST_SHARE) { hall.last() } else { random.pick(hall) };
            drawn.into_iter().for_each(|champion| tree.clone_from(champion));
        }
        oppositions
    }

    /// Ends a generation, whose trials gave the sheet `played`. `cost` is all that was played since the last.
    /// After an error nothing has changed.
    pub(super) fn advance(
        &mut self,
        setups: &[Setup],
        trees: &[Tree],
        (seating, played): (&Seating, &Sheet),
        cost: Cost,
    ) -> Result<(), Error> {
        let (side, setup, number) = (self.era.0, self.playing(setups), self.history.len() + 1);
        let recalled = setup.is_exact().then(|| {
            self.memory.learn(seating.trees(), played);
            self.memory.recall(trees, setup.experiment.description().open_cases().count(), seating)
        });
        let (sheet, strategy) =
            (recalled.as_ref().unwrap_or(played), &mut self.sides[side].strategy);
        let lessons = Cost { trials: 0, agent_steps: strategy.other_steps() };
        let cost = Cost::of(&self.history) + cost + lessons;
        let leader = strategy.top(setup).first().map(|&tree| tree.clone());
        let generation = Generation::new(number, (strategy.stage(), side), trees, sheet, cost)
            .ok_or_else(|| seating.no_scores(&setup.experiment, number))
            .and_then(|generation| strategy.advance(setup, sheet, &generation).map(|()| generation))
            .inspect_err(|_| self.memory.forget(seating.trees()))?;
        let has_new_leader = strategy.top(setup).first().copied() != leader.as_ref();
        if self.history.is_empty() || side == 0 && has_new_leader {
            self.best_generation = generation.number;
        }
        self.history.push(generation);
        if setups.len() > 1 && self.trials() - self.era.1 >= setup.evolution().era_trials {
            self.end_era(setups);
        }
        Ok(())
    }

    fn end_era(&mut self, setups: &[Setup]) {
        let (side, next) = (self.era.0, (self.era.0 + 1) % setups.len());
        self.sides[side].hall = self.champions(setups, side);
        if self.sides[next].hall.len() > 1 {
            self.sides[next].strategy.forget_scores(&setups[next]);
        }
        self.era = (next, self.trials());
    }

    /// Whether one that was read from a file can go on.
    pub(super) fn is_sound(&self, setups: &[Setup]) -> bool {
        let is_fit = |(side, setup): (&Side, &Setup)| {
            let is_valid = |tree| setup.gate.library().validate(tree).is_ok();
            side.strategy.is_sound(setup) && !side.hall.is_empty() && side.hall.iter().all(is_valid)
        };
        let is_in_order = |(number, row): (usize, &Generation)| {
            row.number == number && row.trials < 1 << 53 && row.role < setups.len()
        };
        self.sides.len() == setups.len()
            && self.sides.iter().zip(setups).all(is_fit)
            && (self.era.0 < setups.len() && self.era.1 <= self.trials())
            && (1..).zip(&self.history).all(is_in_order)
            && self
                .history
                .is_sorted_by(|a, b| a.trials <= b.trials && a.agent_steps <= b.agent_steps)
            && (self.history.is_empty() || !self.top(setups, 0).is_empty())
    }
}
