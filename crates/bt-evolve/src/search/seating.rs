//! Deals a population to the agents of one generation's trials, and gathers each tree's score.

use bt_chromosome::Tree;
use fitness_events::Scorer;

use crate::round::Round;
use crate::score::Moments;
use crate::seeds::{self, Purpose};
use crate::{Ask, Cast, Error, Experiment, Failure, Outcome, Trial, TrialId};

/// Every tree plays `trials` times in every case. Each time the population is shuffled and dealt to
/// as many trials as it takes. Agents that are left over run trees again, and count too.
#[derive(Debug)]
pub(super) struct Seating {
    round: Round,
    /// For each trial, its case and the member of the population that each agent runs.
    tables: Vec<(usize, Vec<usize>)>,
    /// For each member and case.
    scores: Vec<Moments>,
    cases: usize,
    agent_steps: u64,
}

impl Seating {
    pub(super) fn new(experiment: &Experiment, generation: usize, first_id: u64) -> Self {
        let (world, evolution) = (experiment.world(), experiment.evolution());
        let (members, agents, cases) =
            (experiment.population(), world.role().agents(), world.cases().len());
        let repeats = if world.is_deterministic() { 1 } else { evolution.trials };
        let mut random = seeds::stream(evolution.seed, Purpose::Seating, generation as u64);
        let (mut order, mut tables) = (Vec::from_iter(0..members), Vec::new());
        for case in (0..cases).cycle().take(cases * repeats) {
            random.shuffle(&mut order);
            let mut deck = order.iter().copied().cycle();
            tables.extend(
                (0..members.div_ceil(agents)).map(|_| (case, deck.by_ref().take(agents).collect())),
            );
        }
        let (round, scores) =
            (Round::new(first_id, tables.len()), vec![Moments::default(); members * cases]);
        Self { round, tables, scores, cases, agent_steps: 0 }
    }

    pub(super) fn ask(&mut self, experiment: &Experiment, population: &[Tree]) -> Ask {
        self.round
            .ask()
            .map_or(Ask::Wait, |index| Ask::Trial(self.trial(experiment, population, index)))
    }

    pub(super) fn tell(
        &mut self,
        experiment: &Experiment,
        population: &[Tree],
        scorer: &Scorer,
        id: TrialId,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Error> {
        let role = experiment.world().role();
        let told = self.round.tell(id, outcome, role);
        told.map_err(|refusal| {
            refusal.into_error(|index| self.trial(experiment, population, index))
        })?;
        while let Some((index, outcome)) = self.round.pass_on() {
            self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
            let (case, members) = &self.tables[index];
            for (&member, record) in members.iter().zip(outcome.records(role.name())) {
                self.scores[member * self.cases + case]
                    .add(scorer.score(record, population[member].size()));
            }
        }
        Ok(())
    }

    /// Each member's mean over the cases, once all trials are in. One score that is not finite makes
    /// the mean so too.
    pub(super) fn scores(&self) -> Option<Vec<f64>> {
        let mean = |cases: &[Moments]| {
            cases.iter().filter_map(|case| case.mean()).sum::<f64>() / cases.len() as f64
        };
        self.round.is_over().then(|| self.scores.chunks(self.cases).map(mean).collect())
    }

    pub(super) fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    pub(super) fn trials(&self) -> u64 {
        self.tables.len() as u64
    }

    fn trial(&self, experiment: &Experiment, population: &[Tree], index: usize) -> Trial {
        let (id, (case, members), world) =
            (self.round.id(index), &self.tables[index], experiment.world());
        Trial {
            id,
            seed: seeds::searching(experiment.evolution().seed, id.into()),
            case: world.cases()[*case].clone(),
            casts: vec![Cast::new(
                world.role().name(),
                members.iter().map(|&member| &population[member]),
            )],
        }
    }
}
