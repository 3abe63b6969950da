//! All that a search knows between two generations, and the step from one to the next.
//!
//! Where several roles evolve, they take turns. During its era a role plays against the others' champions so
//! far, which do not change meanwhile. So every strategy works as it does alone, and no role can win by
//! forgetting how to beat an old opponent.

use std::collections::HashMap;
use std::sync::Arc;

use bt_chromosome::Tree;
use gp_ops::Random;

use super::Generation;
use super::assignment::Assignment;
use super::attempt::Trials;
use super::generation::{cost_of, figures_of};
use super::opponents::HallOfFame;
use super::pipeline::Pipeline;
use super::progress::{Progress, RoleProgress};
use crate::eval::{Cost, Request};
use crate::experiment::{Experiment, Opponents};
use crate::protocol::Error;
use crate::stats::{Purpose, random_stream};
use crate::strategy::{Findings, Setup, Strategy, TOP_TREES, Work};

/// A role is named by its index among the roles that evolve, and the main role is 0.
#[derive(Debug)]
pub(super) struct State {
    pub setups: Vec<Arc<Setup>>,
    pub strategies: Vec<Box<dyn Strategy>>,
    pub progress: Progress,
}

/// Returns the setup of each role that evolves.
pub(super) fn setups_of(experiment: &Experiment) -> Result<Vec<Arc<Setup>>, Error> {
    let setup = |role| Ok(Arc::new(Setup::new(experiment.for_role(role)?)?));
    experiment.evolving_roles().map(setup).collect()
}

/// A strategy's random numbers follow from the number of the generation, so a checkpoint holds no generator.
pub(super) fn breeding_stream(setup: &Setup, generation: usize) -> Random {
    random_stream(setup.evolution().seed, Purpose::Breeding, generation as u64)
}

impl State {
    pub(super) fn new(experiment: &Experiment) -> Result<Self, Error> {
        let (setups, mut strategies) = (setups_of(experiment)?, Vec::new());
        let mut progress =
            Progress { is_noisy: !setups[0].is_deterministic(), ..Progress::default() };
        for setup in &setups {
            let random = &mut breeding_stream(setup, 0);
            strategies.push((setup.kind.start)(setup, &setup.starts, random)?);
            let hall_of_fame = vec![setup.starts[0].clone()];
            progress.roles.push(RoleProgress { hall_of_fame, ..RoleProgress::default() });
        }
        Ok(Self { setups, strategies, progress })
    }

    pub(super) fn main(&self) -> &Setup {
        &self.setups[0]
    }

    pub(super) fn role_index(&self, role: &str) -> Option<usize> {
        self.setups.iter().position(|setup| setup.role() == role)
    }

    pub(super) fn cost(&self) -> Cost {
        cost_of(&self.progress.history)
    }

    /// Adds the cost of trials that led to no generation to the last one, so that a checkpoint
    /// keeps it.
    pub(super) fn add_to_last_generation(&mut self, cost: Cost) {
        let Cost { trials, agent_steps } = self.cost() + cost;
        if let Some(last) = self.progress.history.last_mut() {
            (last.trials, last.agent_steps) = (trials, agent_steps);
        }
    }

    /// Treats the world as a game of chance from now on, and forgets the scores that were taken as exact.
    pub(super) fn distrust(&mut self) {
        self.progress.is_noisy = true;
        self.setups.iter_mut().for_each(|setup| Arc::make_mut(setup).experiment.distrust());
        self.clear_fitness_cache();
    }

    /// Acts on a cached score that has not repeated. Probes are suspected first, and only then the world.
    pub(super) fn blame_failed_audit(&mut self) {
        if self.strategies[0].stop_tracing() { self.clear_fitness_cache() } else { self.distrust() }
    }

    fn clear_fitness_cache(&mut self) {
        if !std::mem::take(&mut self.progress.fitness_cache).is_empty() {
            self.forget_scores(0);
        }
    }

    fn forget_scores(&mut self, role: usize) {
        let (strategy, setup) = (&mut self.strategies[role], &self.setups[role]);
        strategy.forget_scores(setup);
        self.progress.roles[role].rank_as(strategy.best(setup));
    }

    /// Returns a role's best trees in their final form, with any padding.
    pub(super) fn top(&self, role: usize) -> Vec<Tree> {
        let best = self.progress.roles[role].best_trees().take(TOP_TREES);
        best.map(|tree| self.setups[role].finish(tree)).collect()
    }

    /// What a role's strategy has found, which is nothing before its first generation.
    pub(super) fn findings(&self, role: usize) -> Findings<'_> {
        if self.progress.roles[role].best.is_empty() {
            return Findings::default();
        }
        self.strategies[role].findings(&self.setups[role])
    }

    /// A role's opponents, with each role that evolves running its last champion.
    pub(super) fn last_champions(&self, role: usize) -> Opponents {
        let last = |name: &str| self.champions(self.role_index(name)?).pop();
        self.setups[role].experiment.opponents().with_champions(last)
    }

    /// A role's hall of fame, with its best tree so far if it is in the middle of an era.
    pub(super) fn champions(&self, role: usize) -> Vec<Tree> {
        let (playing, trials_before) = self.progress.era;
        let is_midway = playing == role && self.cost().trials > trials_before;
        let known = &self.progress.roles[role];
        let latest = known.best_trees().take(usize::from(is_midway));
        let latest = latest.map(|tree| self.setups[role].finish(tree));
        known.hall_of_fame.iter().cloned().chain(latest).collect()
    }

    /// The trials of the next generation. Cached scores need none.
    pub(super) fn next_generation(&self, wasted: u64, first_id: u64) -> Trials {
        let (role, _) = self.progress.era;
        let (setup, number) = (&self.setups[role], self.progress.history.len() + 1);
        let random =
            random_stream(setup.evolution().seed, Purpose::Breeding, number as u64 | wasted << 32);
        match self.strategies[role].work(setup, random, wasted) {
            Work::Stream(stream) => {
                Trials::Stream(Pipeline::new(setup.clone(), stream, self.hall_of_fame(), first_id))
            }
            Work::Batch(mut request) => {
                let trees = request.trees.clone();
                if setup.is_exact() {
                    request = Request::even(self.progress.fitness_cache.unknown(&trees), 1);
                }
                Trials::Batch(trees, self.assign(request, self.cost().trials + wasted, first_id))
            }
        }
    }

    fn hall_of_fame(&self) -> HallOfFame {
        let roles = self.setups.iter().zip(&self.progress.roles).filter(|_| self.setups.len() > 1);
        HallOfFame(
            roles
                .map(|(setup, role)| (setup.role().to_owned(), role.hall_of_fame.clone()))
                .collect(),
        )
    }

    /// Plans the trials that score a request of the role whose era it is.
    pub(super) fn assign(&self, request: Request, first_seed: u64, first_id: u64) -> Assignment {
        let (setup, generation) = (&self.setups[self.progress.era.0], self.progress.history.len());
        let random =
            &mut random_stream(setup.evolution().seed, Purpose::Opposing, generation as u64);
        let hall_of_fame = self.hall_of_fame();
        let opponents = request.groups.iter().map(|_| hall_of_fame.draw(setup, random)).collect();
        Assignment::new(setup.clone(), request, opponents, generation, first_seed, first_id)
    }

    /// Takes the result of an attempt, once all its trials are in. `cost` is all that was played since the last
    /// generation. After an error nothing has changed.
    pub(super) fn advance(&mut self, trials: &mut Trials, cost: Cost) -> Result<(), Error> {
        let ((role, _), number) = (self.progress.era, self.progress.history.len() + 1);
        match trials {
            Trials::Batch(trees, assignment) => return self.advance_batch(trees, assignment, cost),
            Trials::Stream(pipeline) => {
                let figures;
                (self.strategies[role], figures) = pipeline.finish(number)?;
                let best = self.strategies[role].best(&self.setups[role])[0].clone();
                if let Some(scores) = figures.exact_scores.clone() {
                    self.progress.fitness_cache.insert(&best, scores);
                }
                let row = Generation::new(
                    number,
                    (self.strategies[role].stage(), role),
                    &figures,
                    self.cost() + cost,
                );
                self.end_generation(row, &HashMap::from([(&best, figures.best)]));
            }
            Trials::Target(batch) => {
                self.add_to_last_generation(cost);
                self.count_target_batch(batch);
            }
        }
        Ok(())
    }

    fn advance_batch(
        &mut self,
        trees: &[Tree],
        assignment: &Assignment,
        cost: Cost,
    ) -> Result<(), Error> {
        let ((role, _), number) = (self.progress.era, self.progress.history.len() + 1);
        let spent = self.cost() + cost;
        let (setup, strategy) = (&self.setups[role], &mut self.strategies[role]);
        let (cache, played) = (&mut self.progress.fitness_cache, assignment.sheet());
        let recalled = setup.is_exact().then(|| {
            cache.learn(assignment.trees(), played);
            let profiles = assignment.trees().iter().zip(&played.profiles).collect();
            cache.recall(trees, setup.cases(), &profiles)
        });
        let sheet = recalled.as_ref().unwrap_or(played);
        let spent = spent + Cost { trials: 0, agent_steps: strategy.steps_outside_trials() };
        let row = figures_of(trees, sheet)
            .map(|figures| Generation::new(number, (strategy.stage(), role), &figures, spent))
            .ok_or_else(|| assignment.no_scores(number))
            .and_then(|row| {
                strategy.advance(setup, sheet, &mut breeding_stream(setup, number))?;
                Ok(row)
            })
            .inspect_err(|_| cache.forget(assignment.trees()))?;
        self.end_generation(row, &trees.iter().zip(sheet.scores()).collect());
        if !self.main().is_deterministic() && self.setups.len() == 1 {
            self.progress.note_milestone();
        }
        Ok(())
    }

    fn end_generation(&mut self, row: Generation, scores: &HashMap<&Tree, f64>) {
        let (role, era_began) = self.progress.era;
        let (setup, known) = (&self.setups[role], &mut self.progress.roles[role]);
        let best = self.strategies[role].best(setup);
        if role == 0 && best.first().copied() != known.best_trees().next() {
            self.progress.best_generation = row.number;
        }
        known.set_best(best, scores);
        self.progress.history.push(row);
        if self.setups.len() > 1 && row.trials - era_began >= setup.evolution().era_trials {
            self.end_era(role);
        }
    }

    fn end_era(&mut self, role: usize) {
        let next = (role + 1) % self.setups.len();
        self.progress.roles[role].hall_of_fame = self.champions(role);
        if self.progress.roles[next].hall_of_fame.len() > 1 {
            self.forget_scores(next);
        }
        self.progress.era = (next, self.cost().trials);
    }
}
