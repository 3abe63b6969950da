//! A search: generations of trials, then final scores on fresh seeds.

mod breeding;
mod checkpoint;
mod generation;
mod seating;
mod summary;

use bt_chromosome::Tree;
use fitness_events::Scorer;
use serde::{Deserialize, Serialize};

pub use checkpoint::Checkpoint;
pub use generation::Generation;
pub use summary::Summary;

use crate::{Ask, AskTell, Error, Evaluation, Experiment, Failure, Outcome, TrialId};
use breeding::Breeder;
use seating::Seating;

/// How many good trees are kept beside the winner, itself included.
pub(crate) const TOP_TREES: usize = 5;

/// Evolves trees by [ask and tell](AskTell). It touches no file; [`Run`](crate::Run) does.
#[derive(Debug)]
pub struct Search {
    experiment: Experiment,
    scorer: Scorer,
    breeder: Breeder,
    state: State,
    phase: Phase,
    resumed_from: Option<usize>,
}

/// All that is known between two generations. Random streams come from the generation's number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    history: Vec<Generation>,
    /// The trees of the next generation.
    population: Vec<Tree>,
    leader: Option<Leader>,
}

/// The generation that the winner comes from so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Leader {
    generation: usize,
    merit: f64,
    /// Its best different trees, best first.
    top: Vec<Tree>,
}

#[derive(Debug)]
enum Phase {
    Evolving(Seating),
    Scoring(Box<Evaluation>),
}

impl Search {
    /// Starts a search, or says what is wrong with the experiment.
    pub fn new(experiment: Experiment) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        let breeder = Breeder::new(&experiment)?;
        let state =
            State { history: Vec::new(), population: breeder.first(&experiment), leader: None };
        let phase = state.next_phase(&experiment, &scorer);
        Ok(Self { experiment, scorer, breeder, state, phase, resumed_from: None })
    }

    /// Goes on from a checkpoint, to the same end as if it had never stopped. The experiment must be
    /// the one that it was made with, but for `generations` and `final_trials`.
    pub fn resume(experiment: Experiment, checkpoint: Checkpoint) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        let (breeder, state) = (Breeder::new(&experiment)?, checkpoint.open(&experiment)?);
        let (phase, resumed_from) =
            (state.next_phase(&experiment, &scorer), Some(state.history.len()));
        Ok(Self { experiment, scorer, breeder, state, phase, resumed_from })
    }

    /// The search as it was at the end of the last whole generation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(&self.experiment, self.state.clone())
    }

    /// The experiment.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The generations so far.
    pub fn history(&self) -> &[Generation] {
        &self.state.history
    }

    /// The winner so far, and then other good trees. It is empty before the first generation ends.
    ///
    /// As in the paper, these are the best trees of the generation with the best mean. In a
    /// deterministic world they come from the generation with the best score.
    pub fn top(&self) -> &[Tree] {
        self.state.leader.as_ref().map_or(&[], |leader| &leader.top)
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

    fn end_generation(
        &mut self,
        scores: &[f64],
        agent_steps: u64,
        trials: u64,
    ) -> Result<(), Error> {
        let State { history, population, leader } = &mut self.state;
        let generation = Generation::new(history.last(), population, scores, trials, agent_steps)?;
        let merit = if self.experiment.world().is_deterministic() {
            generation.best
        } else {
            generation.mean
        };
        if leader.as_ref().is_none_or(|leader| merit > leader.merit) {
            let mut top: Vec<Tree> = Vec::new();
            for tree in gp_ops::elites(scores, scores.len()).into_iter().map(|i| &population[i]) {
                if top.len() < TOP_TREES && !top.contains(tree) {
                    top.push(tree.clone());
                }
            }
            *leader = Some(Leader { generation: generation.number, merit, top });
        }
        *population = self.breeder.next(&self.experiment, population, scores, generation.number);
        history.push(generation);
        Ok(())
    }
}

impl State {
    fn next_phase(&self, experiment: &Experiment, scorer: &Scorer) -> Phase {
        let first_id = self.history.last().map_or(0, |last| last.trials);
        match &self.leader {
            Some(leader) if self.history.len() >= experiment.evolution().generations => {
                let rivals = experiment.references().map(|(_, tree)| tree);
                let trees = [&leader.top[0], experiment.start()].into_iter().chain(rivals).cloned();
                let scoring =
                    Evaluation::checked(experiment, scorer.clone(), trees.collect(), first_id);
                Phase::Scoring(Box::new(scoring))
            }
            _ => Phase::Evolving(Seating::new(experiment, self.history.len(), first_id)),
        }
    }
}

impl AskTell for Search {
    fn ask(&mut self) -> Ask {
        match &mut self.phase {
            Phase::Evolving(seating) => seating.ask(&self.experiment, &self.state.population),
            Phase::Scoring(evaluation) => evaluation.ask(),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let seating = match &mut self.phase {
            Phase::Evolving(seating) => seating,
            Phase::Scoring(evaluation) => return evaluation.tell(id, outcome),
        };
        seating.tell(&self.experiment, &self.state.population, &self.scorer, id, outcome)?;
        let Some(scores) = seating.scores() else { return Ok(()) };
        let (agent_steps, trials) = (seating.agent_steps(), seating.trials());
        let ended = self.end_generation(&scores, agent_steps, trials);
        self.phase = self.state.next_phase(&self.experiment, &self.scorer);
        ended
    }
}
