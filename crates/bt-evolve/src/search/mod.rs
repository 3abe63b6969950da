//! A search: generations of trials within a budget, a confirmation, and final scores on fresh seeds.

mod assignment;
mod attempt;
mod audit;
mod budget;
mod checkpoint;
mod closing;
mod confirmation;
mod front;
mod generation;
mod limits;
mod opponents;
mod pipeline;
mod progress;
mod scoring;
mod state;
mod summary;
mod target;

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, Trial, TrialId};

use crate::eval::{Cost, NOT_DETERMINISTIC};
use crate::experiment::{Experiment, Opponents};
use crate::protocol::{Ask, AskTell, Error};
use crate::strategy::Ending;
use attempt::Attempt;
use audit::Audit;
use budget::Budget;
pub use checkpoint::Checkpoint;
use closing::Closing;
pub use generation::Generation;
pub(crate) use limits::LimitsOutcome;
use scoring::Scoring;
use state::State;
pub use summary::{Cell, Champion, Confirmation, FrontPoint, Hall, Summary};

/// A generation without a finite score is played again on other seeds. It is an error only after this many
/// attempts, and this many trials.
const MIN_ATTEMPTS: usize = 3;
const MIN_WASTED_TRIALS: u64 = 30;

/// The warning for a winner that has had invalid scores.
const INVALID_SCORES: &str = "some of the winner's scores were NaN or infinite, and count against it; \
    `invalid` in the summary says how many";

const FORFEITS: &str = "the game has failed every time with some trees, so those rank last; \
    `failed_trials` in the summary says in how many trials";

/// Evolves trees by [ask and tell](AskTell). It touches no file; a [`Run`](crate::Run) is a search with a folder.
///
/// In every preset but the paper's two, the generations are followed by a [`Confirmation`], so a start tree
/// is the winner unless another tree has beaten it.
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Experiment, Search, World, chromosome::Tree};
/// fn evolve(experiment: Experiment, world: &dyn World) -> Result<Tree, Error> {
///     let mut search = Search::new(experiment)?;
///     while let Ask::Trial(trial) = search.ask() {
///         search.tell(trial.id(), world.play(&trial))?;
///     }
///     Ok(search.top().remove(0))
/// }
/// ```
#[derive(Debug)]
pub struct Search {
    /// The experiment as it was given, with the world's own claim about being deterministic.
    experiment: Experiment,
    budget: Budget,
    state: State,
    phase: Phase,
    /// The first id of the current attempt's trials.
    first_id: u64,
    /// How many attempts at the next generation have failed, and what they cost.
    failed_attempts: usize,
    wasted: Cost,
    /// The forfeited trials that the state has not counted.
    recent_forfeits: u64,
    resumed_from: Option<usize>,
    pub(crate) has_set_state_aside: bool,
    /// The warning for settings that have no effect.
    setup_warnings: Vec<String>,
}

#[derive(Debug)]
enum Phase {
    Evolving(Box<Attempt>),
    Closing(Box<Closing>),
}

impl Search {
    /// Starts a search, or says what is wrong with the experiment.
    pub fn new(experiment: Experiment) -> Result<Self, Error> {
        let state = State::new(&experiment)?;
        Self::begin(experiment, state, None)
    }

    /// Goes on from a checkpoint, to the same end as if the search had never stopped. The experiment must be
    /// the one that the checkpoint was made with, apart from its budget, its references, `final_trials` and
    /// `report_trials`.
    pub fn resume(experiment: Experiment, checkpoint: Checkpoint) -> Result<Self, Error> {
        let (state, has_set_state_aside) = checkpoint.open(&experiment)?;
        let resumed_from = Some(state.progress.history.len());
        Ok(Self { has_set_state_aside, ..Self::begin(experiment, state, resumed_from)? })
    }

    fn begin(
        experiment: Experiment,
        state: State,
        resumed_from: Option<usize>,
    ) -> Result<Self, Error> {
        let (budget, first_id) = (Budget::new(&state), state.cost().trials);
        let attempt = Attempt::new(&state, first_id, 0, resumed_from.is_some());
        let trials = attempt.most_trials();
        if state.progress.history.is_empty() && !budget.allows(&[], trials) {
            let message = format!(
                "`evolution.trials` is too low for even one generation, which takes {trials}"
            );
            return Err(Diagnostic::error(message).into());
        }
        let mut search = Self {
            setup_warnings: experiment
                .idle_settings()
                .into_iter()
                .chain(experiment.unused_nodes())
                .collect(),
            experiment,
            budget,
            state,
            phase: Phase::Evolving(attempt.into()),
            first_id,
            failed_attempts: 0,
            wasted: Cost::default(),
            recent_forfeits: 0,
            resumed_from,
            has_set_state_aside: false,
        };
        search.move_on()?;
        Ok(search)
    }

    /// The search as it was at the end of the last whole generation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(&self.experiment, &self.state)
    }

    /// The experiment that the search was started with.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The figures of each generation so far.
    pub fn history(&self) -> &[Generation] {
        &self.state.progress.history
    }

    /// The share of the generations' budget that has been used, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_evolving() { self.budget.share(self.history()) } else { 1.0 }
    }

    /// Makes the generation that is being played the last one. The confirmation and the final scoring still
    /// follow.
    pub fn stop(&mut self) {
        self.budget.is_stopped = true;
    }

    /// The winner, and then other good trees. It is empty until the first generation ends.
    ///
    /// While the search [awaits its confirmation](Self::awaits_confirmation), these are only its leaders,
    /// and they may be worse than the start tree.
    pub fn top(&self) -> Vec<Tree> {
        self.top_of(self.state.main().role())
    }

    /// Like [`top`](Self::top), for any role that evolves.
    pub fn top_of(&self, role: &str) -> Vec<Tree> {
        match (self.state.role_index(role), self.closing()) {
            (Some(role), Some(closing)) => closing.results.top(&self.state, role),
            (Some(role), None) => self.state.top(role),
            (None, _) => Vec::new(),
        }
    }

    /// Where several roles evolve, returns a role's start tree and its best tree at the end of each era so far.
    pub fn champions(&self, role: &str) -> Vec<Tree> {
        let role = self.state.role_index(role).filter(|_| self.experiment.coevolves());
        role.map(|role| self.state.champions(role)).unwrap_or_default()
    }

    /// Whether the search has a confirmation that is not over yet.
    pub fn awaits_confirmation(&self) -> bool {
        self.state.main().kind.ending != Ending::Unconfirmed && self.final_scoring().is_none()
    }

    /// Whether a tree has beaten the start trees. It is `None` until the confirmation is over, and in the
    /// paper's presets, which have none.
    pub fn found_better(&self) -> Option<bool> {
        Some(self.closing()?.results.verdicts.first()?.found_better)
    }

    /// Whether the best tree's score is known to have reached `evolution.target`, which ends the generations.
    pub fn has_reached_target(&self) -> bool {
        self.state.has_reached_target()
    }

    /// How many trials have been [forfeited](crate::Executor::allows_forfeits) by a tree that the game keeps failing on.
    pub fn failed_trials(&self) -> u64 {
        self.state.progress.failed_trials.saturating_add(self.recent_forfeits)
    }

    /// During the confirmation, returns how many of its trials have been counted and the most that it will play.
    pub fn confirming(&self) -> Option<(usize, usize)> {
        self.closing()?.confirming().map(|(done, most)| (done as usize, most as usize))
    }

    /// Once the winner is known, returns how many trials of the final scoring have been counted and how many
    /// there are.
    pub fn scoring(&self) -> Option<(usize, usize)> {
        self.final_scoring().map(|scoring| scoring.batch.progress())
    }

    /// The result, once there is nothing left to ask.
    pub fn summary(&self) -> Option<Summary> {
        let scoring = self.final_scoring().filter(|scoring| scoring.batch.is_over())?;
        Some(Summary::new(self, &self.closing()?.results, scoring))
    }

    /// What a user should know about the search so far, in whole sentences. The summary has them too.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let claims_determinism = self.experiment.description().is_deterministic();
        let verdicts = self.closing().map_or(&[][..], |closing| &closing.results.verdicts);
        let winner = self.final_scoring().map(|scoring| &scoring.scores()[0]);
        let warnings = [
            (self.has_set_state_aside, checkpoint::SET_ASIDE),
            (claims_determinism && self.state.progress.is_noisy, NOT_DETERMINISTIC),
            (self.budget.lacks_steps(self.history()), budget::NO_STEPS),
            (verdicts.iter().any(|verdict| verdict.is_starved), confirmation::STARVED),
            (self.failed_trials() > 0, FORFEITS),
            (winner.is_some_and(|winner| winner.invalid() > 0), INVALID_SCORES),
        ];
        let warnings =
            warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning);
        self.setup_warnings.iter().map(String::as_str).chain(warnings)
    }

    /// Many trees that may be good, the most promising one first.
    pub(crate) fn notable(&self) -> impl Iterator<Item = Tree> {
        self.state.findings(0).notable.into_iter().map(|tree| self.state.main().finish(tree))
    }

    /// Some generations, each with the best tree so far. There are none where the generations' own best scores can be trusted.
    pub(crate) fn milestones(&self) -> Vec<(usize, Tree)> {
        self.state.progress.milestones.clone()
    }

    /// The main role's opponents, with each role that evolves running its last champion.
    pub(crate) fn last_champions(&self) -> Opponents {
        self.state.last_champions(0)
    }

    /// The first id that none of its trials has. It is valid only while no trial is pending.
    pub(crate) fn next_id(&self) -> u64 {
        match &self.phase {
            Phase::Evolving(attempt) => attempt.next_id(),
            Phase::Closing(closing) => closing.next_id(),
        }
    }

    pub(crate) fn is_evolving(&self) -> bool {
        self.closing().is_none()
    }

    fn closing(&self) -> Option<&Closing> {
        if let Phase::Closing(closing) = &self.phase { Some(closing) } else { None }
    }

    fn final_scoring(&self) -> Option<&Scoring> {
        self.closing()?.scoring()
    }

    /// Starting from a new attempt, goes on to the first attempt that needs trials, or to the
    /// closing.
    fn move_on(&mut self) -> Result<(), Error> {
        while let Phase::Evolving(attempt) = &self.phase {
            let (history, wasted) = (self.history(), self.wasted.trials);
            let is_finished =
                self.state.strategies[0].is_finished() || self.state.has_reached_target();
            if is_finished || !self.budget.allows(history, wasted + attempt.most_trials()) {
                let allowance = self.budget.allowance(history, self.state.cost().trials + wasted);
                self.phase =
                    Phase::Closing(Closing::new(&self.state, allowance, self.first_id).into());
            } else if !self.begin_trials()? {
                break;
            }
        }
        Ok(())
    }

    /// Lets the attempt plan its first trials. If it needs none, ends it and returns `true`.
    fn begin_trials(&mut self) -> Result<bool, Error> {
        if let Phase::Evolving(attempt) = &mut self.phase {
            attempt.begin();
        }
        self.end_attempt()
    }

    /// If all the trials of the attempt are in, ends it, begins the next and returns `true`. After an error the
    /// next attempt is at the same generation, as if none had been made.
    fn end_attempt(&mut self) -> Result<bool, Error> {
        let Phase::Evolving(attempt) = &mut self.phase else { return Ok(false) };
        if !attempt.is_over() {
            return Ok(false);
        }
        let (trials, attempts) =
            (attempt.cost().trials, std::mem::take(&mut self.failed_attempts) + 1);
        let spent = std::mem::take(&mut self.wasted) + attempt.cost();
        let should_retry =
            attempts < MIN_ATTEMPTS || trials > 0 && spent.trials < MIN_WASTED_TRIALS;
        // Once there is a generation, a search that has no room for another attempt can simply end.
        let can_retry = !self.state.progress.history.is_empty()
            || self.budget.allows(&[], 2 * spent.trials + trials);
        self.state.progress.failed_trials = self
            .state
            .progress
            .failed_trials
            .saturating_add(std::mem::take(&mut self.recent_forfeits));
        let mut ended = Ok(());
        if attempt.audit.as_ref().is_some_and(Audit::has_failed) {
            self.state.add_to_last_generation(spent);
            self.state.blame_failed_audit();
        } else {
            match self.state.advance(&mut attempt.trials, spent) {
                Err(Error::NoScores { .. }) if should_retry && can_retry => {
                    (self.failed_attempts, self.wasted) = (attempts, spent);
                }
                other => ended = other,
            }
        }
        self.budget.demand = confirmation::Demand::new(&self.state);
        self.begin_attempt();
        // After an error the caller may go on, and nothing else would begin the new attempt.
        if let (Err(_), Phase::Evolving(attempt)) = (&ended, &mut self.phase) {
            attempt.begin();
        }
        ended.map(|()| true)
    }

    fn begin_attempt(&mut self) {
        self.first_id = self.next_id();
        let attempt = Attempt::new(&self.state, self.first_id, self.wasted.trials, false);
        self.phase = Phase::Evolving(attempt.into());
    }
}

impl AskTell for Search {
    fn ask(&mut self) -> Ask {
        match &mut self.phase {
            Phase::Evolving(attempt) => attempt.ask(),
            Phase::Closing(closing) => closing.trials().ask(),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        match &mut self.phase {
            Phase::Evolving(attempt) => {
                attempt.tell(id, outcome)?;
                if self.end_attempt()? {
                    self.move_on()?;
                }
            }
            Phase::Closing(closing) => {
                closing.trials().tell(id, outcome)?;
                closing.move_on(&self.state);
                if closing.has_refuted_claim() {
                    self.state.distrust();
                    self.budget.demand = confirmation::Demand::new(&self.state);
                    self.begin_attempt();
                    self.move_on()?;
                }
            }
        }
        Ok(())
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        // The first generation plays it simplified, and a failure there must be recognized as the start tree's.
        let setup = self.state.role_index(role).map(|role| &self.state.setups[role]);
        let simplified =
            setup.and_then(|setup| setup.tidy_starts(&setup.starts).into_iter().next());
        simplified.or_else(|| self.experiment.start_of(role).cloned())
    }

    fn note_forfeit(&mut self, _: &[(Trial, Failure)]) {
        self.recent_forfeits += 1;
    }
}
