//! The settings of a search: the table `[evolution]`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bt_chromosome::{MAX_DEPTH, MAX_NODES};
use gp_ops::{Crossover, Deviation, Limits};
use serde::{Deserialize, Serialize};

use super::Problem;

/// A way to search, with its default settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// The algorithm of the EvolvingBehavior paper: elites, tournaments, crossover and point mutation.
    Paper,
    /// The same with 100 trees, however many agents a trial holds. It gets stuck less often, and
    /// the several trials of a generation run side by side.
    #[default]
    Wide,
    /// The paper's baseline: its algorithm, but every tree has one child whatever its score.
    Random,
}

/// What the size of a perturbation is a share of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PerturbBy {
    /// The current value, as in the paper.
    Value,
    /// The width of the range, as in the paper's plugin.
    Range,
}

/// The settings of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Evolution {
    /// The way to search.
    pub preset: Preset,
    /// The seed of all chance in the run.
    pub seed: u64,
    /// How many rounds of trials there are.
    pub generations: usize,
    /// How many trees there are, if not one for each agent of a trial.
    pub population: Option<usize>,
    /// How often each tree plays each case in a generation.
    pub trials: usize,
    /// How many fresh trials of each case give a final score.
    pub final_trials: usize,
    /// The share of the population that is copied as it is.
    pub elite_share: f64,
    /// How many trees compete to be a parent.
    pub tournament: usize,
    /// The kind of crossover.
    pub crossover: Crossover,
    /// The chance of crossover for a child.
    pub crossover_rate: f64,
    /// The chance of each point mutator for a child.
    pub mutation_rate: f64,
    /// How many rounds of variation make the first population from the start tree.
    pub first_rounds: usize,
    /// `crossover_rate` in those rounds.
    pub first_crossover_rate: f64,
    /// `mutation_rate` in those rounds.
    pub first_mutation_rate: f64,
    /// The standard deviation by which a number is perturbed, as a share.
    pub perturbation: f64,
    /// What that is a share of.
    pub perturb_by: PerturbBy,
    /// The most nodes in a tree.
    pub max_nodes: usize,
    /// The most nodes on the way from a tree's root to a leaf.
    pub max_depth: usize,
}

impl Evolution {
    /// A preset's default settings.
    pub fn new(preset: Preset) -> Self {
        Self {
            preset,
            seed: 1,
            generations: 1000,
            population: (preset == Preset::Wide).then_some(100),
            trials: 1,
            final_trials: 100,
            elite_share: 0.12,
            tournament: 4,
            crossover: Crossover::DepthUniform,
            crossover_rate: 0.2,
            mutation_rate: 0.0184,
            first_rounds: 10,
            first_crossover_rate: 0.4,
            first_mutation_rate: 0.0417,
            perturbation: 0.1,
            perturb_by: PerturbBy::Value,
            max_nodes: 100,
            max_depth: 20,
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits::new(self.max_nodes, self.max_depth)
    }

    pub(crate) fn deviation(&self) -> Deviation {
        match self.perturb_by {
            PerturbBy::Value => Deviation::OfValue(self.perturbation),
            PerturbBy::Range => Deviation::OfRange(self.perturbation),
        }
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        // TOML's integers are signed.
        within("seed", self.seed, 0..=i64::MAX as u64)?;
        within("generations", self.generations, 1..=10_000_000)?;
        within("population", self.population.unwrap_or(1), 1..=100_000)?;
        within("trials", self.trials, 1..=10_000)?;
        within("final_trials", self.final_trials, 1..=1_000_000)?;
        within("elite_share", self.elite_share, 0.0..=1.0)?;
        within("tournament", self.tournament, 1..=10_000)?;
        within("crossover_rate", self.crossover_rate, 0.0..=1.0)?;
        within("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        within("first_rounds", self.first_rounds, 0..=10_000)?;
        within("first_crossover_rate", self.first_crossover_rate, 0.0..=1.0)?;
        within("first_mutation_rate", self.first_mutation_rate, 0.0..=1.0)?;
        within("perturbation", self.perturbation, 0.0..=100.0)?;
        within("max_nodes", self.max_nodes, 1..=MAX_NODES)?;
        within("max_depth", self.max_depth, 1..=MAX_DEPTH)
    }
}

impl Default for Evolution {
    fn default() -> Self {
        Self::new(Preset::default())
    }
}

fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Problem> {
    if range.contains(&value) {
        return Ok(());
    }
    let problem = format!("must be from {} to {}, not {value}", range.start(), range.end());
    Err(Problem::new(&["evolution", key], &problem))
}
