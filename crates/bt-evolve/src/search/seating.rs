//! Deals trees to the agents of one generation's trials, and gathers their scores.

use std::collections::HashMap;

use bt_chromosome::Tree;
use fitness_events::Scorer;

use super::sheet::Sheet;
use crate::experiment::Opposition;
use crate::round::Round;
use crate::seeds::{self, Purpose};
use crate::{Ask, Case, Cast, Error, Experiment, Failure, Outcome, Trial, TrialId};

/// The trees that a strategy wants scored in a generation.
#[derive(Clone, Debug)]
pub(super) struct Lineup {
    pub trees: Vec<Tree>,
    pub deals: Vec<Deal>,
}

/// The plays on one seed.
#[derive(Clone, Debug, Default)]
pub(super) struct Deal {
    /// The index of a tree for each play.
    pub trees: Vec<usize>,
    /// Whether each play is a whole trial, even in an experiment that mixes trees.
    pub is_unmixed: bool,
}

impl Lineup {
    /// Every tree plays once on each of so many seeds.
    pub(super) fn even(trees: Vec<Tree>, seeds: usize) -> Self {
        let deal = Deal { trees: Vec::from_iter(0..trees.len()), is_unmixed: false };
        Self { deals: vec![deal; seeds], trees }
    }
}

/// In each case, a deal is shuffled and dealt to as many trials as it takes, which all have the same
/// seed. Agents that are left over run trees again, and count too.
#[derive(Debug)]
pub(super) struct Seating {
    trees: Vec<Tree>,
    /// For each tree, the index of the first that equals it.
    firsts: Vec<usize>,
    /// The size that each tree is scored at.
    sizes: Vec<usize>,
    cases: Vec<Case>,
    /// For each seed.
    oppositions: Vec<Opposition>,
    round: Round,
    tables: Vec<Table>,
    sheet: Sheet,
    agent_steps: u64,
}

/// One trial.
#[derive(Debug)]
struct Table {
    seed: usize,
    case: usize,
    /// For each agent, the index of its tree.
    seats: Vec<usize>,
}

impl Seating {
    pub(super) fn new(
        experiment: &Experiment,
        lineup: Lineup,
        sizes: Vec<usize>,
        oppositions: Vec<Opposition>,
        generation: usize,
        first_id: u64,
    ) -> Self {
        let world = experiment.description();
        let cases = Vec::from_iter(world.open_cases().cloned());
        let random =
            &mut seeds::stream(experiment.evolution().seed, Purpose::Seating, generation as u64);
        let mut tables = Vec::new();
        for (seed, deal) in lineup.deals.iter().enumerate() {
            let mut order = deal.trees.clone();
            for (case, agents) in cases.iter().map(|case| case.agents(world.role())).enumerate() {
                random.shuffle(&mut order);
                let copies = if experiment.mixes_trees() && !deal.is_unmixed { 1 } else { agents };
                let mut deck = order.iter().flat_map(|&i| std::iter::repeat_n(i, copies)).cycle();
                let table = |_| Table { seed, case, seats: deck.by_ref().take(agents).collect() };
                tables.extend((0..(order.len() * copies).div_ceil(agents)).map(table));
            }
        }
        let sheet = Sheet::new(lineup.trees.len(), lineup.deals.len(), cases.len());
        let round = Round::new(first_id, tables.len());
        let trees = lineup.trees;
        let mut places = HashMap::new();
        let firsts = (0..).zip(&trees).map(|(i, tree)| *places.entry(tree).or_insert(i)).collect();
        Self { trees, firsts, sizes, cases, oppositions, round, tables, sheet, agent_steps: 0 }
    }

    pub(super) fn ask(&mut self, experiment: &Experiment) -> Ask {
        self.round.ask().map_or(Ask::Wait, |index| Ask::Trial(self.trial(experiment, index)))
    }

    pub(super) fn tell(
        &mut self,
        experiment: &Experiment,
        scorer: &Scorer,
        id: TrialId,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Error> {
        let (role, tables) = (experiment.description().role(), &self.tables);
        let check =
            |index: usize, outcome: &Outcome| outcome.check(role, tables[index].seats.len());
        let told = self.round.tell(id, outcome, check);
        told.map_err(|refusal| refusal.into_error(|index| self.trial(experiment, index)))?;
        while let Some((index, outcome)) = self.round.pass_on() {
            self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
            let Table { seed, case, seats } = &self.tables[index];
            for (&tree, record) in seats.iter().zip(outcome.records(role.name())) {
                self.sheet.add(tree, *seed, *case, scorer.score(record, self.sizes[tree]));
                self.sheet.profiles[tree].add(record);
            }
        }
        Ok(())
    }

    pub(super) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The scores, once all trials are in.
    pub(super) fn sheet(&self) -> Option<&Sheet> {
        self.round.is_over().then_some(&self.sheet)
    }

    pub(super) fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    pub(super) fn trials(&self) -> u64 {
        self.tables.len() as u64
    }

    fn trial(&self, experiment: &Experiment, index: usize) -> Trial {
        let Table { seed, case, seats } = &self.tables[index];
        // There are no more of these than trials, so no other generation has them.
        let number = u64::from(self.round.id(0)) + (seed * self.cases.len() + case) as u64;
        let agents = seats.iter().map(|&tree| self.firsts[tree]);
        let own = Cast::new(experiment.description().role().name(), &self.trees, agents);
        Trial {
            id: self.round.id(index),
            seed: seeds::searching(experiment.evolution().seed, number),
            case: self.cases[*case].name().to_owned(),
            casts: [own]
                .into_iter()
                .chain(self.oppositions[*seed].casts(&self.cases[*case]))
                .collect(),
            coverage: false,
            replay: false,
        }
    }
}
