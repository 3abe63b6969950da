//! A search: generations of trials, then final scores on fresh seeds.

mod budget;
mod checkpoint;
mod explore;
mod generation;
mod memory;
mod paper;
mod parents;
mod seating;
mod setup;
mod sheet;
mod strategy;
mod summary;

use bt_chromosome::{Diagnostic, Tree};
use serde::{Deserialize, Serialize};

pub use checkpoint::Checkpoint;
pub use generation::{Generation, Stage};
pub use summary::Summary;

use crate::{Ask, AskTell, Error, Evaluation, Experiment, Failure, Outcome, TrialId};
use budget::Budget;
use memory::Memory;
use seating::{Lineup, Seating};
use setup::Setup;
use strategy::Strategy;

/// How many good trees are kept beside the winner, itself included.
pub(crate) const TOP_TREES: usize = 5;

/// How many smaller trees are offered beside the winner.
pub(crate) const SMALLER_TREES: usize = 4;

/// The first [`TOP_TREES`] different trees.
fn top_trees<'a>(ranked: impl Iterator<Item = &'a Tree>) -> Vec<&'a Tree> {
    let mut top = Vec::new();
    for tree in ranked {
        if top.len() < TOP_TREES && !top.contains(&tree) {
            top.push(tree);
        }
    }
    top
}

/// Evolves trees by [ask and tell](AskTell). It touches no file; [`Run`](crate::Run) does.
#[derive(Debug)]
pub struct Search {
    setup: Setup,
    budget: Budget,
    state: State,
    phase: Phase,
    resumed_from: Option<usize>,
}

/// All that is known between two generations. Random streams come from the generation's number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    history: Vec<Generation>,
    strategy: Strategy,
    memory: Memory,
    /// The generation in which the best tree so far took the lead.
    best_generation: usize,
}

#[derive(Debug)]
enum Phase {
    /// The trees of a generation, and the trials of those that have to play.
    Evolving(Vec<Tree>, Box<Seating>),
    Scoring(Box<Evaluation>),
}

impl Search {
    /// Starts a search, or says what is wrong with the experiment.
    pub fn new(experiment: Experiment) -> Result<Self, Error> {
        let setup = Setup::new(experiment)?;
        let (history, memory, best_generation) = Default::default();
        let state = State { history, strategy: Strategy::new(&setup), memory, best_generation };
        Self::begin(setup, state, None)
    }

    /// Goes on from a checkpoint, to the same end as if it had never stopped. The experiment must be
    /// the one that it was made with, but for its budget, its references and `final_trials`.
    pub fn resume(experiment: Experiment, checkpoint: Checkpoint) -> Result<Self, Error> {
        let setup = Setup::new(experiment)?;
        let state = checkpoint.open(&setup)?;
        let resumed_from = Some(state.history.len());
        Self::begin(setup, state, resumed_from)
    }

    fn begin(setup: Setup, state: State, resumed_from: Option<usize>) -> Result<Self, Error> {
        let budget = Budget::new(setup.evolution());
        let (trees, seating) = state.seat(&setup);
        if state.history.is_empty() && !budget.allows(&[], seating.trials()) {
            let message = format!(
                "`evolution.trials` is too low for even one generation, which takes {}",
                seating.trials()
            );
            return Err(Diagnostic::error(message).into());
        }
        let phase = Phase::Evolving(trees, seating);
        let mut search = Self { setup, budget, state, phase, resumed_from };
        search.move_on()?;
        Ok(search)
    }

    /// The search as it was at the end of the last whole generation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(self.experiment(), self.state.clone())
    }

    /// The experiment.
    pub fn experiment(&self) -> &Experiment {
        &self.setup.experiment
    }

    /// The generations so far.
    pub fn history(&self) -> &[Generation] {
        &self.state.history
    }

    /// The share of the budget that is used, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.scoring().is_some() { 1.0 } else { self.budget.share(self.history()) }
    }

    /// Ends the search with the generation that is being played. The final scoring follows.
    pub fn stop(&mut self) {
        self.budget.is_stopped = true;
    }

    /// The winner so far, and then other good trees. It is empty before the first generation ends.
    pub fn top(&self) -> Vec<Tree> {
        let top = if self.history().is_empty() {
            Vec::new()
        } else {
            self.state.strategy.top(&self.setup)
        };
        top.into_iter().take(TOP_TREES).map(|tree| self.setup.finish(tree)).collect()
    }

    /// The final scoring, once the last generation is over.
    pub fn scoring(&self) -> Option<&Evaluation> {
        if let Phase::Scoring(evaluation) = &self.phase { Some(evaluation) } else { None }
    }

    /// The result, once there is nothing left to ask.
    pub fn summary(&self) -> Option<Summary> {
        self.scoring()
            .filter(|scoring| scoring.is_over())
            .map(|scoring| Summary::new(self, scoring))
    }

    /// With a generation just seated, goes on to the first one that needs trials, or to the scoring.
    fn move_on(&mut self) -> Result<(), Error> {
        while let Phase::Evolving(_, seating) = &self.phase {
            if !self.budget.allows(self.history(), seating.trials()) {
                self.phase = Phase::Scoring(Box::new(self.final_scoring()));
            } else if seating.trials() == 0 {
                self.end_generation()?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// If all trials are in, ends the generation and seats the next. After an error it seats this
    /// one again.
    fn end_generation(&mut self) -> Result<bool, Error> {
        let Phase::Evolving(trees, seating) = &self.phase else { return Ok(false) };
        let Some(ended) = self.state.advance(&self.setup, trees, seating) else { return Ok(false) };
        let (trees, seating) = self.state.seat(&self.setup);
        self.phase = Phase::Evolving(trees, seating);
        ended.map(|()| true)
    }

    /// The winner, the start tree, the references, and then the smaller trees.
    fn final_scoring(&self) -> Evaluation {
        let experiment = self.experiment();
        let references = experiment.references().map(|(_, tree)| tree);
        let others = [experiment.start()].into_iter().chain(references);
        let others = others.chain(self.state.strategy.smaller(&self.setup)).cloned();
        let trees = self.top().into_iter().take(1).chain(others).collect();
        Evaluation::checked(experiment, &self.setup.scorer, trees, self.state.trials())
    }
}

impl State {
    fn trials(&self) -> u64 {
        self.history.last().map_or(0, |last| last.trials)
    }

    /// The trees of the next generation, and the trials that it takes.
    fn seat(&self, setup: &Setup) -> (Vec<Tree>, Box<Seating>) {
        let lineup = self.strategy.lineup(setup);
        let trees = lineup.trees.clone();
        let lineup =
            if setup.is_exact() { Lineup::even(self.memory.unknown(&trees), 1) } else { lineup };
        let sizes = lineup.trees.iter().map(|tree| setup.size(tree)).collect();
        let (generation, first_id) = (self.history.len(), self.trials());
        (trees, Box::new(Seating::new(&setup.experiment, lineup, sizes, generation, first_id)))
    }

    /// `None` while trials are out. After an error nothing has changed.
    fn advance(
        &mut self,
        setup: &Setup,
        trees: &[Tree],
        seating: &Seating,
    ) -> Option<Result<(), Error>> {
        let played = seating.sheet()?;
        let recalled = setup.is_exact().then(|| {
            self.memory.learn(seating.trees(), played);
            self.memory.recall(trees, setup.experiment.world().open_cases().count())
        });
        let sheet = recalled.as_ref().unwrap_or(played);
        let (previous, stage) = (self.history.last(), self.strategy.stage());
        let Some(generation) = Generation::new(previous, stage, trees, &sheet.scores(), seating)
        else {
            self.memory.forget(seating.trees());
            return Some(Err(Error::NoScores(self.history.len() + 1)));
        };
        let leader = self.strategy.top(setup).first().map(|&tree| tree.clone());
        self.strategy.advance(setup, sheet, &generation);
        if self.history.is_empty() || self.strategy.top(setup).first().copied() != leader.as_ref() {
            self.best_generation = generation.number;
        }
        self.history.push(generation);
        Some(Ok(()))
    }
}

impl AskTell for Search {
    fn ask(&mut self) -> Ask {
        match &mut self.phase {
            Phase::Evolving(_, seating) => seating.ask(&self.setup.experiment),
            Phase::Scoring(evaluation) => evaluation.ask(),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let Setup { experiment, scorer, .. } = &self.setup;
        match &mut self.phase {
            Phase::Evolving(_, seating) => seating.tell(experiment, scorer, id, outcome)?,
            Phase::Scoring(evaluation) => return evaluation.tell(id, outcome),
        }
        if self.end_generation()? { self.move_on() } else { Ok(()) }
    }
}
