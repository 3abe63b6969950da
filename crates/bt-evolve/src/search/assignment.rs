//! Assigns the trees of one generation to the agents of its trials, and gathers their scores.

use std::sync::Arc;

use bt_chromosome::Tree;
use bt_world::{Case, Cast, Failure, Outcome, Trial, TrialId};

use crate::eval::{Cost, Request, Round, ScoreSheet, SeedGroup};
use crate::experiment::Opponents;
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::{Purpose, Seeds, random_stream};
use crate::strategy::{InvalidScore, Setup, no_scores};

/// In each case, the trees of a seed group are shuffled and spread over as many trials as they
/// need, which all have the same seed. Spare agents in the last trial run some trees again, and
/// their scores count too.
#[derive(Debug)]
pub(super) struct Assignment {
    setup: Arc<Setup>,
    trees: Vec<Tree>,
    /// The size that each tree is scored at.
    sizes: Vec<usize>,
    cases: Vec<Case>,
    /// The opponents on each seed.
    opponents: Vec<Opponents>,
    round: Round,
    trials: Vec<PlannedTrial>,
    sheet: ScoreSheet,
    /// The number of the first seed that it plays.
    first_seed: u64,
    agent_steps: u64,
    first_invalid: Option<InvalidScore>,
}

#[derive(Debug)]
struct PlannedTrial {
    seed: usize,
    case: usize,
    /// For each agent, the index of its tree.
    agents: Vec<usize>,
}

impl Assignment {
    pub(super) fn new(
        setup: Arc<Setup>,
        Request { trees, groups }: Request,
        opponents: Vec<Opponents>,
        generation: usize,
        first_seed: u64,
        first_id: u64,
    ) -> Self {
        let (world, mixes) = (setup.experiment.description(), setup.experiment.mixes_trees());
        let cases = Vec::from_iter(world.training_cases().cloned());
        let random =
            &mut random_stream(setup.evolution().seed, Purpose::Assigning, generation as u64);
        let (sheet, mut trials) =
            (ScoreSheet::new(trees.len(), groups.len(), cases.len()), Vec::new());
        for (seed, SeedGroup { trees: mut order, is_unmixed }) in groups.into_iter().enumerate() {
            for (case, agents) in cases.iter().map(|case| case.agents(world.role())).enumerate() {
                random.shuffle(&mut order);
                let copies = if mixes && !is_unmixed { 1 } else { agents };
                let mut queue = order.iter().flat_map(|&i| std::iter::repeat_n(i, copies)).cycle();
                let trial =
                    |_| PlannedTrial { seed, case, agents: queue.by_ref().take(agents).collect() };
                trials.extend((0..(order.len() * copies).div_ceil(agents)).map(trial));
            }
        }
        Self {
            sizes: trees.iter().map(|tree| setup.size(tree)).collect(),
            round: Round::new(first_id, trials.len()),
            setup,
            trees,
            cases,
            opponents,
            trials,
            sheet,
            first_seed,
            agent_steps: 0,
            first_invalid: None,
        }
    }

    /// The first id after those of its trials.
    pub(super) fn next_id(&self) -> u64 {
        self.round.id(self.trials.len()).into()
    }

    pub(super) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    pub(super) fn is_over(&self) -> bool {
        self.round.is_over()
    }

    /// The scores so far.
    pub(super) fn sheet(&self) -> &ScoreSheet {
        &self.sheet
    }

    /// The number of all its trials, and the agent-steps of those that have been counted.
    pub(super) fn cost(&self) -> Cost {
        Cost { trials: self.trials.len() as u64, agent_steps: self.agent_steps }
    }

    /// The error for a generation in which no score was finite.
    pub(super) fn no_scores(&self, generation: usize) -> Error {
        no_scores(generation, self.first_invalid.clone())
    }

    fn seed(&self, PlannedTrial { seed, case, .. }: &PlannedTrial) -> u64 {
        // There are no more of these numbers than trials, so no other generation has them.
        let number = self.first_seed + (seed * self.cases.len() + case) as u64;
        Seeds::Searching.get(self.setup.evolution().seed, number)
    }

    fn trial(&self, index: usize) -> Trial {
        let planned @ PlannedTrial { seed, case, agents } = &self.trials[index];
        let cast = Cast::new(self.setup.role(), agents.iter().map(|&tree| &self.trees[tree]));
        let casts = [cast].into_iter().chain(self.opponents[*seed].casts(&self.cases[*case]));
        Trial::new(self.round.id(index), self.seed(planned), self.cases[*case].name(), casts)
    }

    fn count(&mut self, index: usize, outcome: &Outcome) {
        self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
        let planned @ PlannedTrial { seed, case, agents } = &self.trials[index];
        self.first_invalid = self
            .first_invalid
            .take()
            .or_else(|| self.setup.invalid_score(self.seed(planned), outcome));
        for (&tree, record) in agents.iter().zip(outcome.records(self.setup.role())) {
            let score = self.setup.scorer.score(record, self.sizes[tree]);
            self.sheet.add(tree, *seed, *case, score);
            self.sheet.profiles[tree].add(record);
        }
    }
}

impl AskTell for Assignment {
    fn ask(&mut self) -> Ask {
        self.round.ask().map_or(Ask::Wait, |index| Ask::Trial(self.trial(index)))
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let (index, role) = (self.round.take(id)?, self.setup.experiment.description().role());
        let agents = self.trials[index].agents.len();
        let checked = outcome.and_then(|outcome| outcome.check(role, agents).map(|()| outcome));
        let stored = self.round.store(index, checked);
        stored.map_err(|failure| Error::Trial { trial: self.trial(index).into(), failure })?;
        while let Some((index, outcome)) = self.round.pass_on() {
            self.count(index, &outcome);
        }
        // In a deterministic world an invalid score is the tree's own fault, and another seed would
        // not mend it.
        if self.is_over() && !self.setup.is_deterministic() {
            self.sheet.drop_invalid_seeds();
        }
        Ok(())
    }
}
