//! A search: generations of trials, then final scores on fresh seeds.

mod archive;
mod budget;
mod checkpoint;
mod explore;
mod generation;
mod growth;
mod memory;
mod mutation;
mod paper;
mod parents;
mod scoring;
mod seating;
mod setup;
mod sheet;
mod state;
mod strategy;
mod summary;

use bt_chromosome::{Diagnostic, Tree};

pub use checkpoint::Checkpoint;
pub use generation::{Generation, Stage};
pub use summary::{Cell, Champion, Hall, Summary};

use crate::{Ask, AskTell, BreadthFirstPruning, Error, Experiment, Failure, Outcome, TrialId};
use budget::Budget;
use scoring::Scoring;
use seating::Seating;
use setup::Setup;
use state::State;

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
    /// For each role that evolves, the main one first.
    setups: Vec<Setup>,
    budget: Budget,
    state: State,
    phase: Phase,
    /// In GP-BT, once the last generation is over. The scoring waits for it.
    pruning: Option<Box<BreadthFirstPruning>>,
    resumed_from: Option<usize>,
}

#[derive(Debug)]
enum Phase {
    /// The trees of a generation, and the trials of those that have to play.
    Evolving(Vec<Tree>, Box<Seating>),
    Pruning,
    Scoring(Scoring),
}

impl Search {
    /// Starts a search, or says what is wrong with the experiment.
    pub fn new(experiment: Experiment) -> Result<Self, Error> {
        let setups = Setup::all(&experiment)?;
        let state = State::new(&setups);
        Self::begin(setups, state, None)
    }

    /// Goes on from a checkpoint, to the same end as if it had never stopped. The experiment must be
    /// the one that it was made with, but for its budget, its references, `final_trials` and
    /// `report_trials`.
    pub fn resume(experiment: Experiment, checkpoint: Checkpoint) -> Result<Self, Error> {
        let setups = Setup::all(&experiment)?;
        let state = checkpoint.open(&setups)?;
        let resumed_from = Some(state.history.len());
        Self::begin(setups, state, resumed_from)
    }

    fn begin(setups: Vec<Setup>, state: State, resumed_from: Option<usize>) -> Result<Self, Error> {
        let budget = Budget::new(setups[0].evolution());
        let (trees, seating) = state.seat(&setups);
        if state.history.is_empty() && !budget.allows(&[], seating.trials()) {
            let message = format!(
                "`evolution.trials` is too low for even one generation, which takes {}",
                seating.trials()
            );
            return Err(Diagnostic::error(message).into());
        }
        let phase = Phase::Evolving(trees, seating);
        let mut search = Self { setups, budget, state, phase, pruning: None, resumed_from };
        search.move_on()?;
        Ok(search)
    }

    /// The search as it was at the end of the last whole generation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(self.experiment(), self.state.clone())
    }

    /// The experiment.
    pub fn experiment(&self) -> &Experiment {
        &self.setups[0].experiment
    }

    /// The generations so far.
    pub fn history(&self) -> &[Generation] {
        &self.state.history
    }

    /// The share of the budget that is used, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_evolving() { self.budget.share(self.history()) } else { 1.0 }
    }

    /// Ends the search with the generation that is being played. Pruning, in GP-BT, and the final scoring follow.
    pub fn stop(&mut self) {
        self.budget.is_stopped = true;
    }

    /// The winner so far, and then other good trees. It is empty before the first generation ends.
    pub fn top(&self) -> Vec<Tree> {
        self.top_of(self.setups[0].role())
    }

    /// The same for any role that evolves.
    pub fn top_of(&self, role: &str) -> Vec<Tree> {
        let side = self.setups.iter().position(|setup| setup.role() == role);
        let mut top = side.map(|side| self.state.top(&self.setups, side)).unwrap_or_default();
        if let Some((winner, pruning)) = top.first_mut().zip(self.pruning.as_ref()) {
            winner.clone_from(pruning.tree());
        }
        top
    }

    /// Where several roles evolve: a role's start tree, and its best at the end of each era so far.
    pub fn champions(&self, role: &str) -> Vec<Tree> {
        let side = self.setups.iter().position(|setup| setup.role() == role);
        let side = side.filter(|_| self.setups.len() > 1);
        side.map(|side| self.state.champions(&self.setups, side)).unwrap_or_default()
    }

    /// Once the last generation is over: how many trials of the final scoring have been counted, and how
    /// many there are.
    pub fn scoring(&self) -> Option<(usize, usize)> {
        self.final_scoring().map(|scoring| scoring.batch.progress())
    }

    /// The result, once there is nothing left to ask.
    pub fn summary(&self) -> Option<Summary> {
        let scoring = self.final_scoring().filter(|scoring| scoring.batch.is_over());
        scoring.map(|scoring| Summary::new(self, scoring))
    }

    /// Many trees that may be good, the likeliest first.
    pub(crate) fn notable(&self) -> impl Iterator<Item = Tree> {
        self.state.sides[0].strategy.notable().into_iter().map(|tree| self.setups[0].finish(tree))
    }

    /// The first id that none of its trials has.
    pub(crate) fn next_id(&self) -> u64 {
        self.final_scoring().map_or(0, |scoring| scoring.batch.next_id())
    }

    pub(crate) fn is_evolving(&self) -> bool {
        matches!(self.phase, Phase::Evolving(..))
    }

    fn final_scoring(&self) -> Option<&Scoring> {
        if let Phase::Scoring(scoring) = &self.phase { Some(scoring) } else { None }
    }

    /// With a generation just seated, goes on to the first one that needs trials, or to the scoring.
    fn move_on(&mut self) -> Result<(), Error> {
        while let Phase::Evolving(_, seating) = &self.phase {
            let is_over = self.state.sides[0].strategy.is_over();
            if is_over || !self.budget.allows(self.history(), seating.trials()) {
                self.begin_closing();
            } else if seating.trials() == 0 {
                self.end_generation()?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Begins the next of the phases that follow the last generation.
    fn begin_closing(&mut self) {
        let (setup, winner) = (&self.setups[0], self.top().into_iter().next().unwrap_or_default());
        let first_id = self.state.trials() + self.pruning.as_ref().map_or(0, |own| own.trials());
        self.phase = if setup.frame.is_some() && self.pruning.is_none() {
            let (experiment, scorer) = (setup.experiment.clone(), setup.scorer.clone());
            self.pruning =
                Some(BreadthFirstPruning::of(experiment, scorer, winner, first_id).into());
            Phase::Pruning
        } else {
            Phase::Scoring(Scoring::new(&self.setups, &self.state, winner, first_id))
        };
    }

    /// If all trials are in, ends the generation and seats the next. After an error it seats this
    /// one again.
    fn end_generation(&mut self) -> Result<bool, Error> {
        let Phase::Evolving(trees, seating) = &self.phase else { return Ok(false) };
        let Some(ended) = self.state.advance(&self.setups, trees, seating) else {
            return Ok(false);
        };
        let (trees, seating) = self.state.seat(&self.setups);
        self.phase = Phase::Evolving(trees, seating);
        ended.map(|()| true)
    }
}

impl AskTell for Search {
    fn ask(&mut self) -> Ask {
        match &mut self.phase {
            Phase::Evolving(_, seating) => {
                seating.ask(&self.state.playing(&self.setups).experiment)
            }
            Phase::Pruning => self.pruning.as_mut().map_or(Ask::Wait, |pruning| pruning.ask()),
            Phase::Scoring(scoring) => scoring.batch.ask(),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let Setup { experiment, scorer, .. } = self.state.playing(&self.setups);
        match &mut self.phase {
            Phase::Evolving(_, seating) => seating.tell(experiment, scorer, id, outcome)?,
            Phase::Pruning => {
                let pruning = self.pruning.as_mut().ok_or(Error::UnknownTrial(id))?;
                pruning.tell(id, outcome)?;
                if pruning.is_over() {
                    self.begin_closing();
                }
            }
            Phase::Scoring(scoring) => return scoring.batch.tell(id, outcome),
        }
        if self.end_generation()? { self.move_on() } else { Ok(()) }
    }
}
