//! Deals trees to the agents of one generation's trials, and gathers their scores.

use std::collections::HashMap;

use bt_chromosome::Tree;
use fitness_events::{MeasureKey, Scorer};

use super::budget::Cost;
use super::sheet::Sheet;
use crate::experiment::Opposition;
use crate::round::Round;
use crate::seeds::{self, Purpose, Seeds};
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
    /// The number of its first seed.
    first_seed: u64,
    agent_steps: u64,
    /// The first trial with an invalid score, and the place of a weighed measure that was not finite there.
    first_invalid: Option<(usize, Option<usize>)>,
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
        first_seed: u64,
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
        let round = Round::new(0, tables.len());
        let trees = lineup.trees;
        let mut places = HashMap::new();
        let firsts = (0..).zip(&trees).map(|(i, tree)| *places.entry(tree).or_insert(i)).collect();
        Self {
            trees,
            firsts,
            sizes,
            cases,
            oppositions,
            round,
            tables,
            sheet,
            first_seed,
            agent_steps: 0,
            first_invalid: None,
        }
    }

    /// Numbers its trials from here on.
    pub(super) fn starting_at(mut self, first_id: u64) -> Self {
        self.round.start_at(first_id);
        self
    }

    /// Whether one of its trials has this id.
    pub(super) fn has_trial(&self, id: TrialId) -> bool {
        (self.round.id(0)..self.round.id(self.tables.len())).contains(&id)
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
                let score = scorer.score(record, self.sizes[tree]);
                self.sheet.add(tree, *seed, *case, score);
                self.sheet.profiles[tree].add(record);
                if !score.is_finite() && self.first_invalid.is_none() {
                    let mut weighed = experiment.weighed().map(MeasureKey::index);
                    self.first_invalid = Some((index, weighed.find(|&at| !record[at].is_finite())));
                }
            }
        }
        // Without chance, an invalid score is the tree's own doing, and no other seed would mend it.
        if self.round.is_over() && !experiment.description().is_deterministic() {
            self.sheet.drop_spoilt_seeds();
        }
        Ok(())
    }

    /// The error for a generation in which no score was finite.
    pub(super) fn no_scores(&self, experiment: &Experiment, generation: usize) -> Error {
        let mut names = experiment.description().role().measures().names();
        Error::NoScores {
            generation,
            seed: self.first_invalid.map(|(index, _)| self.trial(experiment, index).seed),
            measure: self.first_invalid.and_then(|(_, place)| names.nth(place?)).map(str::to_owned),
        }
    }

    pub(super) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The scores, once all trials are in.
    pub(super) fn sheet(&self) -> Option<&Sheet> {
        self.round.is_over().then_some(&self.sheet)
    }

    /// All its trials, and the agent-steps of those that have been counted.
    pub(super) fn cost(&self) -> Cost {
        Cost { trials: self.tables.len() as u64, agent_steps: self.agent_steps }
    }

    fn trial(&self, experiment: &Experiment, index: usize) -> Trial {
        let Table { seed, case, seats } = &self.tables[index];
        // There are no more of these than trials, so no other generation has them.
        let number = self.first_seed + (seed * self.cases.len() + case) as u64;
        let agents = seats.iter().map(|&tree| self.firsts[tree]);
        let own = Cast::new(experiment.description().role().name(), &self.trees, agents);
        Trial {
            id: self.round.id(index),
            seed: Seeds::Searching.get(experiment.evolution().seed, number),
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
