//! A search: generations of trials, a confirmation, then final scores on fresh seeds.

mod archive;
mod attempt;
mod audit;
mod budget;
mod checkpoint;
mod closing;
mod confirmation;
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
pub use summary::{Cell, Champion, Confirmation, Hall, Summary};

use crate::experiment::Opposition;
use crate::{Ask, AskTell, Error, Experiment, Failure, Outcome, TrialId};
use attempt::{Attempt, Ending};
use budget::{Budget, Cost};
use closing::Closing;
use scoring::Scoring;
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

/// A generation without a finite score is played again on other seeds. It is an error only after so many
/// attempts, and so many trials.
const PATIENCE: (usize, u64) = (3, 30);

/// The warning for a winner that has had such scores.
const INVALID_SCORES: &str = "some of the winner's scores were NaN or infinite, and count against it; \
    `invalid` in the summary says how many";

/// Evolves trees by [ask and tell](AskTell). It touches no file; [`Run`](crate::Run) does.
///
/// In every preset but the paper's two, the generations are followed by a [`Confirmation`], so a start tree
/// is the winner unless another has beaten it.
#[derive(Debug)]
pub struct Search {
    /// As it was given. The setups no longer call the world deterministic once it has proved not to be.
    experiment: Experiment,
    /// For each role that evolves, the main one first.
    setups: Vec<Setup>,
    budget: Budget,
    state: State,
    phase: Phase,
    /// The first id of the phase's trials.
    first_id: u64,
    /// The attempts at the next generation that came to nothing: how many, and what they cost.
    wasted: (usize, Cost),
    resumed_from: Option<usize>,
}

#[derive(Debug)]
enum Phase {
    Evolving(Box<Attempt>),
    Closing(Box<Closing>),
}

impl Search {
    /// Starts a search, or says what is wrong with the experiment.
    pub fn new(experiment: Experiment) -> Result<Self, Error> {
        let setups = Setup::all(&experiment)?;
        let state = State::new(&setups);
        Self::begin(experiment, setups, state, None)
    }

    /// Goes on from a checkpoint, to the same end as if it had never stopped. The experiment must be
    /// the one that it was made with, but for its budget, its references, `final_trials` and
    /// `report_trials`.
    pub fn resume(experiment: Experiment, checkpoint: Checkpoint) -> Result<Self, Error> {
        let mut setups = Setup::all(&experiment)?;
        let state = checkpoint.open(&setups)?;
        if state.distrusts(&setups) {
            setups[0].experiment.distrust();
        }
        let resumed_from = Some(state.history.len());
        Self::begin(experiment, setups, state, resumed_from)
    }

    fn begin(
        experiment: Experiment,
        setups: Vec<Setup>,
        state: State,
        resumed_from: Option<usize>,
    ) -> Result<Self, Error> {
        let (budget, first_id) = (Budget::new(&setups, &state.history), state.trials());
        let attempt = Attempt::new(&setups, &state, (first_id, 0), resumed_from.is_some());
        if state.history.is_empty() && !budget.allows(&[], attempt.trials()) {
            let message = format!(
                "`evolution.trials` is too low for even one generation, which takes {}",
                attempt.trials()
            );
            return Err(Diagnostic::error(message).into());
        }
        let (phase, wasted) = (Phase::Evolving(attempt.into()), Default::default());
        let mut search =
            Self { experiment, setups, budget, state, phase, first_id, wasted, resumed_from };
        search.move_on()?;
        Ok(search)
    }

    /// The search as it was at the end of the last whole generation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(self.experiment(), self.state.clone())
    }

    /// The experiment.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The generations so far.
    pub fn history(&self) -> &[Generation] {
        &self.state.history
    }

    /// The share that is used of the budget for the generations, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_evolving() { self.budget.share(self.history()) } else { 1.0 }
    }

    /// Ends the search with the generation that is being played. Pruning, in GP-BT, the confirmation and
    /// the final scoring follow.
    pub fn stop(&mut self) {
        self.budget.is_stopped = true;
    }

    /// The winner, and then other good trees. It is empty before the first generation ends.
    ///
    /// While the search [awaits its confirmation](Self::awaits_confirmation), these are only its leaders,
    /// and may be worse than the start tree.
    pub fn top(&self) -> Vec<Tree> {
        self.top_of(self.setups[0].role())
    }

    /// The same for any role that evolves.
    pub fn top_of(&self, role: &str) -> Vec<Tree> {
        match (self.side(role), self.closing()) {
            (Some(side), Some(closing)) => closing.top(&self.setups, &self.state, side),
            (Some(side), None) => self.state.top(&self.setups, side),
            (None, _) => Vec::new(),
        }
    }

    /// Where several roles evolve: a role's start tree, and its best at the end of each era so far.
    pub fn champions(&self, role: &str) -> Vec<Tree> {
        let side = self.side(role).filter(|_| self.setups.len() > 1);
        side.map(|side| self.state.champions(&self.setups, side)).unwrap_or_default()
    }

    /// Whether its preset has a confirmation, and that is not over.
    pub fn awaits_confirmation(&self) -> bool {
        !self.experiment.evolution().preset.is_papers() && self.final_scoring().is_none()
    }

    /// Once the confirmation is over: whether a tree has beaten the start trees. The paper's presets have none.
    pub fn found_better(&self) -> Option<bool> {
        Some(self.closing()?.verdicts.first()?.found_better)
    }

    /// During the confirmation: how many of its trials have been counted, and the most that it will play.
    pub fn confirming(&self) -> Option<(usize, usize)> {
        self.closing()?.confirming().map(|(done, most)| (done as usize, most as usize))
    }

    /// Once the winner is known: how many trials of the final scoring have been counted, and how many
    /// there are.
    pub fn scoring(&self) -> Option<(usize, usize)> {
        self.final_scoring().map(|scoring| scoring.batch.progress())
    }

    /// The result, once there is nothing left to ask.
    pub fn summary(&self) -> Option<Summary> {
        let scoring = self.final_scoring().filter(|scoring| scoring.batch.is_over())?;
        Some(Summary::new(self, self.closing()?, scoring))
    }

    /// What a user should know about the search so far, in whole sentences. The summary has them too.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let [claimed, trusted] = [&self.experiment, &self.setups[0].experiment]
            .map(|experiment| experiment.description().is_deterministic());
        let verdicts = self.closing().map_or(&[][..], |closing| &closing.verdicts);
        let warnings = [
            (claimed && !trusted, crate::evaluation::NOT_DETERMINISTIC),
            (self.budget.lacks_steps(self.history()), budget::NO_STEPS),
            (verdicts.iter().any(|verdict| verdict.is_starved), confirmation::STARVED),
            (self.final_scoring().is_some_and(|own| own.scores()[0].invalid() > 0), INVALID_SCORES),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning)
    }

    /// Many trees that may be good, the likeliest first.
    pub(crate) fn notable(&self) -> impl Iterator<Item = Tree> {
        self.state.sides[0].strategy.notable().into_iter().map(|tree| self.setups[0].finish(tree))
    }

    /// The main role's opponents, with each role that evolves running its last champion.
    pub(crate) fn last_champions(&self) -> Opposition {
        self.state.last_champions(&self.setups, 0)
    }

    /// The first id that none of its trials has, while none is out.
    pub(crate) fn next_id(&self) -> u64 {
        match &self.phase {
            Phase::Evolving(attempt) => self.first_id + attempt.trials(),
            Phase::Closing(closing) => closing.next_id(),
        }
    }

    pub(crate) fn is_evolving(&self) -> bool {
        self.closing().is_none()
    }

    fn side(&self, role: &str) -> Option<usize> {
        self.setups.iter().position(|setup| setup.role() == role)
    }

    fn closing(&self) -> Option<&Closing> {
        if let Phase::Closing(closing) = &self.phase { Some(closing) } else { None }
    }

    fn final_scoring(&self) -> Option<&Scoring> {
        self.closing()?.scoring()
    }

    /// With a generation just seated, goes on to the first one that needs trials, or to the closing.
    fn move_on(&mut self) -> Result<(), Error> {
        while let Phase::Evolving(attempt) = &self.phase {
            let (history, wasted) = (&self.state.history, self.wasted.1.trials);
            let is_over = self.state.sides[0].strategy.is_over();
            if is_over || !self.budget.allows(history, wasted + attempt.cost().trials) {
                let allowance = self.budget.allowance(history, self.state.trials() + wasted);
                let closing = Closing::new(&self.setups, &self.state, allowance, self.first_id);
                self.phase = Phase::Closing(closing.into());
            } else if !self.end_attempt()? {
                break;
            }
        }
        Ok(())
    }

    /// If all its trials are in, ends the attempt and seats the next. After an error that is at the same
    /// generation, as if none had been made.
    fn end_attempt(&mut self) -> Result<bool, Error> {
        let Phase::Evolving(attempt) = &self.phase else { return Ok(false) };
        let Some(ending) = attempt.end(&self.setups, &mut self.state, self.wasted.1) else {
            return Ok(false);
        };
        let ((attempts, wasted), cost) = (std::mem::take(&mut self.wasted), attempt.cost());
        let mut ended = Ok(true);
        let played = (wasted + cost).trials;
        let has_patience = attempts + 1 < PATIENCE.0 || cost.trials > 0 && played < PATIENCE.1;
        // After a generation, a search that has no room for another attempt can end.
        let can_go_on = !self.history().is_empty() || self.budget.allows(&[], played + cost.trials);
        match ending {
            Ending::Advanced => {}
            Ending::Refuted => {
                self.state.add_to_last_generation(wasted + cost);
                self.distrust();
            }
            Ending::Failed(Error::NoScores { .. }) if has_patience && can_go_on => {
                self.wasted = (attempts + 1, wasted + cost);
            }
            Ending::Failed(error) => ended = Err(error),
        }
        self.seat();
        ended
    }

    fn seat(&mut self) {
        self.first_id = self.next_id();
        let firsts = (self.first_id, self.wasted.1.trials);
        self.phase = Phase::Evolving(Attempt::new(&self.setups, &self.state, firsts, false).into());
    }

    /// Treats the world as a game of chance from now on.
    fn distrust(&mut self) {
        self.setups.iter_mut().for_each(|setup| setup.experiment.distrust());
        self.state.forget_exact_scores(&self.setups);
        self.budget.demand = confirmation::Demand::new(&self.setups);
    }
}

impl AskTell for Search {
    fn ask(&mut self) -> Ask {
        match &mut self.phase {
            Phase::Evolving(attempt) => attempt.ask(self.state.playing(&self.setups)),
            Phase::Closing(closing) => closing.ask(&self.setups),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let has_seated = match &mut self.phase {
            Phase::Evolving(attempt) => {
                attempt.tell(self.state.playing(&self.setups), id, outcome)?;
                self.end_attempt()?
            }
            Phase::Closing(closing) => {
                closing.tell((&self.setups, &self.state), id, outcome)?;
                let is_refuted = closing.has_refuted_claim();
                if is_refuted {
                    self.distrust();
                    self.seat();
                }
                is_refuted
            }
        };
        if has_seated { self.move_on() } else { Ok(()) }
    }
}
