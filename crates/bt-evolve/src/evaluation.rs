//! Scores given trees on fresh seeds.

use bt_chromosome::{Diagnostics, Tree};
use fitness_events::Scorer;

use crate::round::Round;
use crate::{
    Ask, AskTell, Cast, Description, Error, Experiment, Failure, Outcome, Score, Trial, TrialId,
    seeds,
};

/// Scores trees, each with every agent running it, and all on the same seeds.
///
/// The experiment's `seed` picks the seeds and its `final_trials` says how many there are for each
/// case. No search ever uses these seeds, and a run's final scores come from them too.
#[derive(Clone, Debug)]
pub struct Evaluation {
    world: Description,
    scorer: Scorer,
    seed: u64,
    round: Round,
    scores: Vec<Score>,
    agent_steps: u64,
}

impl Evaluation {
    /// Fails if the experiment or one of the trees is unfit.
    pub fn new(experiment: &Experiment, trees: Vec<Tree>) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        let library = experiment.world().role().library();
        Diagnostics::check(trees.iter().filter_map(|tree| library.validate(tree).err()).flatten())?;
        Ok(Self::checked(experiment, scorer, trees, 0))
    }

    pub(crate) fn checked(
        experiment: &Experiment,
        scorer: Scorer,
        trees: Vec<Tree>,
        first_id: u64,
    ) -> Self {
        let world = experiment.world().clone();
        let is_exact = world.is_deterministic();
        let seeds = if is_exact { 1 } else { experiment.evolution().final_trials };
        let round = Round::new(first_id, seeds * trees.len() * world.cases().len());
        let score = |tree| Score::new(tree, &scorer, world.role().measures(), is_exact);
        let scores = trees.into_iter().map(score).collect();
        Self { world, scorer, seed: experiment.evolution().seed, round, scores, agent_steps: 0 }
    }

    /// The score of each tree so far, in the order in which they were given.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// How many trials have been counted, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        self.round.progress()
    }

    /// How many times trees have been ticked.
    pub fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    pub(crate) fn is_over(&self) -> bool {
        self.round.is_over()
    }

    /// The number of the seed, the tree and the case of a trial.
    fn place(&self, index: usize) -> [usize; 3] {
        let (trees, cases) = (self.scores.len(), self.world.cases().len());
        [index / cases / trees, index / cases % trees, index % cases]
    }

    fn trial(&self, index: usize) -> Trial {
        let ([seed, tree, case], role) = (self.place(index), self.world.role());
        let agents = std::iter::repeat_n(self.scores[tree].tree(), role.agents());
        Trial {
            id: self.round.id(index),
            seed: seeds::fresh(self.seed, (seed * self.world.cases().len() + case) as u64),
            case: self.world.cases()[case].clone(),
            casts: vec![Cast::new(role.name(), agents)],
        }
    }
}

impl AskTell for Evaluation {
    fn ask(&mut self) -> Ask {
        match self.round.ask() {
            Some(index) => Ask::Trial(self.trial(index)),
            None if self.is_over() => Ask::Done,
            None => Ask::Wait,
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let told = self.round.tell(id, outcome, self.world.role());
        told.map_err(|refusal| refusal.into_error(|index| self.trial(index)))?;
        while let Some((index, outcome)) = self.round.pass_on() {
            let [_, tree, case] = self.place(index);
            self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
            self.scores[tree].add(&self.scorer, outcome.records(self.world.role().name()));
            if case + 1 == self.world.cases().len() {
                self.scores[tree].end_seed();
            }
        }
        Ok(())
    }
}
