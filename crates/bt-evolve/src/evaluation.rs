//! Scores given trees, each with every agent running it.

use std::ops::Range;

use bt_chromosome::{Diagnostics, Tree};
use fitness_events::Scorer;

use crate::coverage::Coverage;
use crate::round::Round;
use crate::{
    Ask, AskTell, Case, Cast, Error, Experiment, Failure, Outcome, Role, Score, Trial, TrialId,
    seeds,
};

/// Scores trees, each with every agent running it, and all on the same seeds.
///
/// The experiment's `seed` picks the seeds and its `final_trials` says how many there are for each
/// case. No search ever uses these seeds, and a run's final scores come from them too.
#[derive(Clone, Debug)]
pub struct Evaluation {
    role: Role,
    cases: Vec<Case>,
    scorer: Scorer,
    seed: u64,
    first_seed: usize,
    round: Round,
    scores: Vec<Score>,
    agent_steps: u64,
    probe: Option<Probe>,
}

/// A closer look at one tree, on a search's seeds and in its cases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probe {
    /// For each trial, the mean points from each term.
    pub points: Vec<Vec<f64>>,
    pub wants_coverage: bool,
    pub coverage: Coverage,
}

impl Evaluation {
    /// Fails if the experiment or one of the trees is unfit.
    pub fn new(experiment: &Experiment, trees: Vec<Tree>) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        let library = experiment.world().role().library();
        Diagnostics::check(trees.iter().filter_map(|tree| library.validate(tree).err()).flatten())?;
        Ok(Self::checked(experiment, &scorer, trees, 0))
    }

    pub(crate) fn checked(
        experiment: &Experiment,
        scorer: &Scorer,
        trees: Vec<Tree>,
        first_id: u64,
    ) -> Self {
        let (cases, seeds) = (experiment.world().cases().to_vec(), 0..experiment.final_seeds());
        Self::of(experiment, scorer, trees, cases, seeds, first_id)
    }

    /// Makes a [`Probe`], on the seeds of these numbers.
    pub(crate) fn probing(
        experiment: &Experiment,
        scorer: &Scorer,
        tree: &Tree,
        seeds: Range<usize>,
        wants_coverage: bool,
        first_id: u64,
    ) -> Self {
        let probe = Some(Probe { wants_coverage, ..Probe::default() });
        let cases = experiment.world().open_cases().cloned().collect();
        Self { probe, ..Self::of(experiment, scorer, vec![tree.clone()], cases, seeds, first_id) }
    }

    fn of(
        experiment: &Experiment,
        scorer: &Scorer,
        trees: Vec<Tree>,
        cases: Vec<Case>,
        seeds: Range<usize>,
        first_id: u64,
    ) -> Self {
        let (role, is_exact) = (experiment.world().role(), experiment.world().is_deterministic());
        let score = |tree| {
            let mut score = Score::new(tree, scorer, role.measures(), is_exact);
            score.held_out = cases.iter().any(Case::is_held_out).then(|| Box::new(score.clone()));
            score
        };
        Self {
            role: role.clone(),
            scorer: scorer.clone(),
            seed: experiment.evolution().seed,
            first_seed: seeds.start,
            round: Round::new(first_id, seeds.len() * trees.len() * cases.len()),
            scores: trees.into_iter().map(score).collect(),
            cases,
            agent_steps: 0,
            probe: None,
        }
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

    pub(crate) fn take_probe(&mut self) -> Probe {
        self.probe.take().unwrap_or_default()
    }

    /// The number of the seed, the tree and the case of a trial.
    fn place(&self, index: usize) -> [usize; 3] {
        let (trees, cases) = (self.scores.len(), self.cases.len());
        [self.first_seed + index / cases / trees, index / cases % trees, index % cases]
    }

    fn trial(&self, index: usize) -> Trial {
        let [seed, tree, case] = self.place(index);
        let agents = self.cases[case].agents(&self.role);
        let seeds = if self.probe.is_some() { seeds::searching } else { seeds::fresh };
        Trial {
            id: self.round.id(index),
            seed: seeds(self.seed, (seed * self.cases.len() + case) as u64),
            case: self.cases[case].name().to_owned(),
            casts: vec![Cast::new(
                self.role.name(),
                std::slice::from_ref(self.scores[tree].tree()),
                std::iter::repeat_n(0, agents),
            )],
            coverage: self.probe.as_ref().is_some_and(|probe| probe.wants_coverage),
        }
    }

    fn count(&mut self, index: usize, outcome: &Outcome) {
        let [_, tree, place] = self.place(index);
        let (score, case, role) = (&mut self.scores[tree], &self.cases[place], self.role.name());
        let part = match &mut score.held_out {
            Some(held_out) if case.is_held_out() => held_out,
            _ => &mut *score,
        };
        let points = part.add(&self.scorer, case.name(), outcome.records(role));
        if place + 1 == self.cases.len() {
            score.end_seed();
        }
        self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
        if let Some(probe) = &mut self.probe {
            probe.points.push(points);
            let entries = outcome.coverage(role, 0).unwrap_or_default();
            probe.coverage.add(score.tree(), entries);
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
        let (role, cases) = (&self.role, &self.cases);
        let told = self.round.tell(id, outcome, |index, outcome| {
            outcome.check(role, cases[index % cases.len()].agents(role))
        });
        told.map_err(|refusal| refusal.into_error(|index| self.trial(index)))?;
        while let Some((index, outcome)) = self.round.pass_on() {
            self.count(index, &outcome);
        }
        Ok(())
    }
}
