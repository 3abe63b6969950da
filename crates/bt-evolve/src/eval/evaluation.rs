//! Scores given trees, each with every agent running it.

use std::ops::Range;

use bt_chromosome::Tree;
use bt_files::Diagnostics;
use bt_world::{Case, Cast, Failure, Outcome, Replay, Role, Trial, TrialId};
use fitness_events::Scorer;

use super::{Cost, Round, Score};
use crate::experiment::{Experiment, Opponents};
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::Seeds;

/// How often a world that claims to be deterministic plays each trial, to show that it is.
pub(crate) const REPEATS: usize = 2;

/// The warning for a world that has not kept that claim.
pub(crate) const NOT_DETERMINISTIC: &str = "the world says that it is deterministic, but a tree scored \
    differently when it played again, so it was treated as a game of chance";

/// Scores trees by [ask and tell](AskTell). In each trial every agent runs the same tree, and all
/// trees play the same seeds.
///
/// The experiment's `seed` picks the seeds, and its `final_trials` says how many there are for each
/// case. No search ever uses these seeds, and a run's final scores come from them too. Other roles
/// that run trees run their start trees.
///
/// A [deterministic](crate::Description::deterministic) world plays only two seeds. If any tree's
/// scores differ between them, all trees go on to `final_trials` seeds, and no score is
/// [exact](Score::is_exact).
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Evaluation, Experiment, Score, World};
/// fn score_start_tree(experiment: &Experiment, world: &dyn World) -> Result<Score, Error> {
///     let mut evaluation = Evaluation::new(experiment, vec![experiment.start().clone()])?;
///     while let Ask::Trial(trial) = evaluation.ask() {
///         evaluation.tell(trial.id(), world.play(&trial))?;
///     }
///     Ok(evaluation.scores()[0].clone())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Evaluation {
    role: Role,
    scorer: Scorer,
    seed: u64,
    plan: Plan,
    round: Round,
    scores: Vec<Score>,
    agent_steps: u64,
    /// While the world's claim to be deterministic is being checked, the number of seeds to play if
    /// it is false.
    seeds_if_noisy: Option<usize>,
    has_refuted_claim: bool,
    /// For each trial on a search's seeds, the mean points from each term.
    pub(crate) points: Vec<Vec<f64>>,
    pub(crate) replays: Vec<(Trial, Replay)>,
    /// If the plan wants them: for each tree and each of its trials, the agents' records.
    records: Vec<Vec<Vec<Vec<f64>>>>,
}

/// Which trials each tree plays, and what they record.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The numbers of the seeds to play.
    pub seeds: Range<usize>,
    /// The set that the seeds come from.
    pub set: Seeds,
    pub cases: Vec<Case>,
    pub opponents: Opponents,
    /// The size that every tree is scored at, if not its own.
    pub size: Option<usize>,
    pub wants_coverage: bool,
    pub wants_replay: bool,
    pub wants_records: bool,
}

impl Plan {
    /// Plans this many fresh seeds of every case.
    pub(crate) fn new(experiment: &Experiment, seeds: usize) -> Self {
        Self {
            seeds: 0..seeds,
            set: Seeds::Fresh,
            cases: experiment.description().cases().to_vec(),
            opponents: experiment.opponents(),
            size: None,
            wants_coverage: false,
            wants_replay: false,
            wants_records: false,
        }
    }

    /// Like [`new`](Self::new), but leaves out the cases that are held out.
    pub(crate) fn training(experiment: &Experiment, seeds: usize) -> Self {
        let cases = experiment.description().training_cases().cloned().collect();
        Self { cases, ..Self::new(experiment, seeds) }
    }
}

impl Evaluation {
    /// Starts to score trees. It fails if the experiment or one of the trees is invalid.
    pub fn new(experiment: &Experiment, trees: Vec<Tree>) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        let library = experiment.description().role().library();
        Diagnostics::check(trees.iter().filter_map(|tree| library.validate(tree).err()).flatten())?;
        let plan = Plan::new(experiment, experiment.final_seeds());
        Ok(Self::of(experiment, &scorer, trees, plan)
            .testing_determinism(experiment.evolution().final_trials))
    }

    pub(crate) fn of(
        experiment: &Experiment,
        scorer: &Scorer,
        trees: Vec<Tree>,
        plan: Plan,
    ) -> Self {
        let (role, is_exact) =
            (experiment.description().role(), experiment.description().is_deterministic());
        let holds_out = plan.cases.iter().any(Case::is_held_out);
        let score = |tree| {
            let mut score = Score::new(tree, scorer, role.measures(), is_exact);
            score.held_out = holds_out.then(|| Box::new(score.clone()));
            score
        };
        Self {
            role: role.clone(),
            scorer: scorer.clone(),
            seed: experiment.evolution().seed,
            round: Round::new(0, plan.seeds.len() * trees.len() * plan.cases.len()),
            records: vec![Vec::new(); trees.len()],
            scores: trees.into_iter().map(score).collect(),
            plan,
            agent_steps: 0,
            seeds_if_noisy: None,
            has_refuted_claim: false,
            points: Vec::new(),
            replays: Vec::new(),
        }
    }

    /// Tests a world's claim to be deterministic by playing everything twice. If the scores differ, the
    /// evaluation goes on to `seeds_if_noisy` seeds.
    pub(crate) fn testing_determinism(self, seeds_if_noisy: usize) -> Self {
        let mut evaluation = self.repeating(REPEATS);
        evaluation.seeds_if_noisy = evaluation.seeds_if_noisy.map(|_| seeds_if_noisy.max(REPEATS));
        evaluation
    }

    /// Tests that claim by playing everything `times` times, and ends there whatever the result is.
    pub(crate) fn repeating(mut self, times: usize) -> Self {
        if self.scores.iter().any(Score::is_exact) {
            self.scores.iter_mut().for_each(|score| score.set_exact(false));
            self.seeds_if_noisy = Some(times);
            self.set_seeds(times);
        }
        self
    }

    /// Makes an evaluation of one tree add to the score that the tree has from earlier seeds.
    pub(crate) fn continuing(self, score: Score) -> Self {
        Self { scores: vec![score], ..self }
    }

    fn set_seeds(&mut self, seeds: usize) {
        self.plan.seeds = 0..seeds;
        self.round.resize(seeds * self.scores.len() * self.plan.cases.len());
    }

    /// Numbers its trials from `first_id` on.
    pub(crate) fn starting_at(mut self, first_id: u64) -> Self {
        self.round.start_at(first_id);
        self
    }

    /// The score of each tree so far, in the order in which they were given.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// How many trials have been counted, and how many there are.
    pub fn trials_done(&self) -> (usize, usize) {
        self.round.progress()
    }

    pub(super) fn trials_asked(&self) -> usize {
        self.round.asked()
    }

    /// How many times trees have been ticked.
    pub fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    pub(crate) fn cost(&self) -> Cost {
        Cost { trials: self.trials_done().0 as u64, agent_steps: self.agent_steps }
    }

    pub(super) fn scores_mut(&mut self) -> &mut [Score] {
        &mut self.scores
    }

    /// What a user should know about these scores, in whole sentences.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.has_refuted_claim.then_some(NOT_DETERMINISTIC).into_iter()
    }

    /// Whether it has [found](Self::testing_determinism) that the world is not deterministic as it claims.
    pub(crate) fn has_refuted_claim(&self) -> bool {
        self.has_refuted_claim
    }

    /// The agents' records in each trial of a tree, if the plan wants records.
    pub(crate) fn records_of(&self, tree: &Tree) -> &[Vec<Vec<f64>>] {
        let index = self.scores.iter().position(|score| score.tree() == tree);
        index.map_or(&[], |index| &self.records[index])
    }

    pub(crate) fn is_over(&self) -> bool {
        self.round.is_over()
    }

    /// Returns the indices of a trial's seed, tree and case.
    fn coordinates(&self, index: usize) -> [usize; 3] {
        let (trees, cases) = (self.scores.len(), self.plan.cases.len());
        [self.plan.seeds.start + index / cases / trees, index / cases % trees, index % cases]
    }

    /// The trial with an index, which may lie beyond the plan's seeds.
    pub(crate) fn trial(&self, index: usize) -> Trial {
        let ([seed, tree, case_index], plan) = (self.coordinates(index), &self.plan);
        let case = &plan.cases[case_index];
        let main_cast = Cast::uniform(&self.role, case, self.scores[tree].tree());
        let seed = plan.set.get(self.seed, (seed * plan.cases.len() + case_index) as u64);
        let casts = [main_cast].into_iter().chain(plan.opponents.casts(case));
        let trial = Trial::new(self.round.id(index), seed, case.name(), casts);
        let trial = if plan.wants_coverage { trial.with_coverage() } else { trial };
        if plan.wants_replay { trial.with_replay() } else { trial }
    }

    fn count(&mut self, index: usize, outcome: Outcome) {
        let [_, tree, case_index] = self.coordinates(index);
        let (score, case, role) =
            (&mut self.scores[tree], &self.plan.cases[case_index], self.role.name());
        let size = self.plan.size.unwrap_or(score.tree().size());
        let part = match &mut score.held_out {
            Some(held_out) if case.is_held_out() => held_out,
            _ => &mut *score,
        };
        let points = part.add(&self.scorer, case.name(), size, outcome.records(role));
        if let Some(entries) = outcome.coverage(role, 0) {
            part.add_coverage(entries);
        }
        if case_index + 1 == self.plan.cases.len() {
            score.end_seed();
        }
        self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
        self.points.extend(Some(points).filter(|_| self.plan.set == Seeds::Searching));
        if self.plan.wants_records {
            self.records[tree].push(outcome.records(role).map(<[f64]>::to_vec).collect());
        }
        if let Some(replay) = outcome.replay().filter(|_| self.plan.wants_replay) {
            self.replays.push((self.trial(index), replay.clone()));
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
        let (index, role) = (self.round.take(id)?, &self.role);
        let agents = self.plan.cases[index % self.plan.cases.len()].agents(role);
        let checked = outcome.and_then(|outcome| outcome.check(role, agents).map(|()| outcome));
        let stored = self.round.store(index, checked);
        stored.map_err(|failure| Error::Trial { trial: self.trial(index).into(), failure })?;
        while let Some((index, outcome)) = self.round.pass_on() {
            self.count(index, outcome);
        }
        if !self.is_over() {
            return Ok(());
        }
        Score::compare(&mut self.scores);
        if let Some(seeds) = self.seeds_if_noisy.take() {
            if self.scores.iter().all(Score::repeats) {
                self.scores.iter_mut().for_each(|score| score.set_exact(true));
            } else {
                self.has_refuted_claim = true;
                self.set_seeds(seeds);
            }
        }
        Ok(())
    }
}
