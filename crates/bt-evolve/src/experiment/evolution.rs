//! The settings of a search: the table `[evolution]`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use bt_chromosome::{MAX_DEPTH, MAX_NODES};
use gp_ops::{Crossover, Deviation, Limits};
use serde::{Deserialize, Serialize};

use super::{Axis, Objectives, Problem};

/// A search algorithm, with its default settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// The default search. It races mutations of the best tree against that tree, on common random numbers.
    #[default]
    Explore,
    /// The same search, within a few changes of the start tree.
    FineTune,
    /// The same search, for the Pareto front of two or three `objectives`.
    Pareto,
    /// MAP-Elites: the best tree for each cell of a map, whose `axes` are measures.
    MapElites,
    /// GP-BT: it plays a [stepped](crate::Stepped) world, and adds a rule wherever the score stops
    /// rising. The start tree is the *safe subtree*, which has priority and never changes.
    GpBt,
    /// The algorithm of the EvolvingBehavior paper: elites, tournaments, crossover and point mutation.
    Paper,
    /// The paper's baseline: its algorithm, but every tree has one child whatever its score.
    Random,
}

/// A part of btlab's own search that can be turned off with [`Evolution::without`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Technique {
    /// Children are scored by running them against the traces of earlier trials, where the game gives those.
    Traces,
    /// A trace has the answers of all conditions of the primitive set, and not only of those in its own tree.
    Probes,
    /// A child is not played if it goes the way of trials that have ended badly.
    Veto,
    /// New thresholds are drawn from the values that traces have shown.
    ObservedThresholds,
    /// The mutators that add or change whole rules.
    RuleMutators,
    /// The mutators that insert, reorder, hoist, grow and delete.
    BranchMutators,
    /// The mutators that add a node which reads a blackboard key, together with a node that writes
    /// the key or a guard on it.
    KeyMutators,
    /// A child is dropped as soon as it is behind. Without racing, every child plays the whole window.
    Racing,
    /// Children that lack a node or a branch are tried systematically, and win unless they are worse.
    Cuts,
    /// Every tree is simplified exactly, and padded only where the fitness function pays for that.
    Simplifying,
    /// When gains stop, the search starts again.
    Restarts,
}

/// How parents are picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Selection {
    /// The best of a few random trees is picked, by its mean score over the cases.
    Tournament,
    /// Trees are filtered by one case after another, in random order. See [`gp_ops::Lexicase`].
    Lexicase,
}

/// The scale by which a mutation perturbs a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PerturbBy {
    /// The number's current value, as in the paper.
    Value,
    /// The width of the number's range, as in the paper's plugin.
    Range,
}

/// The settings of a search, which an experiment file gives in its table `[evolution]`. The search
/// ends as soon as it reaches any of `generations`, `trials`, `agent_steps` and `minutes` that is
/// set.
///
/// ```
/// # use bt_evolve::{Evolution, Preset};
/// let mut evolution = Evolution::new(Preset::FineTune);
/// evolution.trials = Some(500);
/// evolution.max_changes = Some(2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Evolution {
    pub(crate) preset: Preset,
    /// The seed that all randomness in the run comes from.
    pub seed: u64,
    /// The most generations. A generation is one round of trials.
    pub generations: Option<usize>,
    /// The most trials. The confirmation counts toward them, but the final scoring does not.
    pub trials: Option<u64>,
    /// The most agent-steps in those trials. The search estimates the steps of the next trials from
    /// the earlier ones.
    pub agent_steps: Option<u64>,
    /// The most time since the search was started or resumed. With this limit, the result depends
    /// on the machine's speed.
    pub minutes: Option<f64>,
    /// The score at which the search ends early, once the best tree is known to reach it.
    pub target: Option<f64>,
    /// The size of the population. If it is not set, there is one tree for each agent of a trial.
    pub population: Option<usize>,
    /// How often each tree plays each case in a generation.
    pub plays: usize,
    /// Whether different trees share a trial. That is far cheaper, but scores a tree by what its own
    /// agent gains, even at the cost of the others. See [`mixes_trees`](crate::Experiment::mixes_trees).
    pub mixed: bool,
    /// The number of trials on fresh seeds, for each case, behind a final score.
    pub final_trials: usize,
    /// The most trials spent on a secondary estimate: a node's ablation, a cell of a map, or an
    /// alternative tree. With 0, a [`Review`](crate::Review) plays no trials, and cells and
    /// champions get one trial each.
    pub report_trials: usize,
    /// The share of the population that passes to the next generation unchanged.
    pub elite_share: f64,
    /// How parents are picked.
    pub selection: Selection,
    /// How many trees compete to be a parent.
    pub tournament: usize,
    /// The kind of crossover in the paper's presets.
    pub crossover: Crossover,
    /// The chance that a child is made by crossover.
    pub crossover_rate: f64,
    /// In the paper's presets, the chance that each point mutator acts on a child. In the others,
    /// the chance of one more mutation after each change.
    pub mutation_rate: f64,
    /// How many rounds of variation make the first population from the start tree.
    pub first_rounds: usize,
    /// `crossover_rate` in those rounds, in the paper's presets.
    pub first_crossover_rate: f64,
    /// `mutation_rate` in those rounds, in the paper's presets.
    pub first_mutation_rate: f64,
    /// The standard deviation by which a mutation perturbs a number, as a share of the scale that
    /// `perturb_by` names.
    pub perturbation: f64,
    /// The scale of `perturbation`.
    pub perturb_by: PerturbBy,
    /// The most nodes in a tree.
    pub max_nodes: usize,
    /// The most nodes on the way from a tree's root to a leaf.
    pub max_depth: usize,
    /// The most [changes](bt_chromosome::Diff) from a start tree. If it is set, trees are not
    /// simplified. The paper's presets ignore it.
    pub max_changes: Option<usize>,
    /// In a deterministic world, the number of generations without a gain after which `explore` starts again.
    pub patience: usize,
    /// In `explore` and `fine-tune`, the trials that can be pending at once. More keep more workers busy, but use
    /// the budget less well, because each is chosen without the outcomes of the others.
    pub parallel_trials: usize,
    /// In `explore` and `fine-tune`, the share of children that differ from the incumbent only in values.
    pub tuning_share: f64,
    /// The parts of the search that are turned off.
    pub without: Vec<Technique>,
    /// Where several roles evolve, the length in trials of an era, which is one role's turn.
    pub era_trials: u64,
    /// In GP-BT, the frames without a gain after which the tree needs a new rule.
    pub window: usize,
    /// In MAP-Elites, the axes of the map.
    pub axes: Vec<Axis>,
    /// In `pareto`, the measures to trade off.
    #[serde(default, skip_serializing_if = "Objectives::is_empty")]
    pub objectives: Objectives,
    /// A factor on how often each operator acts, by the operator's [name](gp_ops::Operator::name).
    pub mutators: BTreeMap<String, f64>,
}

impl Evolution {
    /// The search algorithm. Only [`new`](Self::new) sets it, because all other defaults follow
    /// from it.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Returns a preset's default settings.
    pub fn new(preset: Preset) -> Self {
        let paper = Self {
            preset,
            seed: 1,
            generations: Some(1000),
            trials: None,
            agent_steps: None,
            minutes: None,
            target: None,
            population: None,
            plays: 1,
            mixed: true,
            final_trials: 100,
            report_trials: 30,
            elite_share: 0.12,
            selection: Selection::Tournament,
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
            max_changes: None,
            patience: 10,
            parallel_trials: 12,
            tuning_share: 0.05,
            without: Vec::new(),
            era_trials: 350,
            window: 20,
            axes: Vec::new(),
            objectives: Objectives::default(),
            mutators: BTreeMap::new(),
        };
        let explore = Self {
            generations: None,
            trials: Some(3500),
            population: Some(100),
            elite_share: 0.25,
            mutation_rate: 0.3,
            first_rounds: 4,
            perturbation: 0.2,
            perturb_by: PerturbBy::Range,
            ..paper.clone()
        };
        match preset {
            Preset::Paper | Preset::Random => paper,
            Preset::Explore | Preset::Pareto => explore,
            Preset::MapElites => Self { population: Some(24), ..explore },
            Preset::GpBt => Self {
                generations: Some(1000),
                trials: None,
                population: Some(25),
                max_nodes: 1000,
                ..explore
            },
            Preset::FineTune => {
                Self { trials: Some(1000), max_changes: Some(5), tuning_share: 0.3, ..explore }
            }
        }
    }

    pub(crate) fn uses(&self, technique: Technique) -> bool {
        let fits = match technique {
            Technique::Cuts => matches!(self.preset, Preset::Explore | Preset::Pareto),
            // Its rewrites would count as changes.
            Technique::Simplifying => {
                matches!(self.preset, Preset::Explore | Preset::Pareto | Preset::MapElites)
                    && self.max_changes.is_none()
            }
            _ => !matches!(self.preset, Preset::Paper | Preset::Random),
        };
        fits && !self.without.contains(&technique)
    }

    /// Whether the search returns a set of trees that it tells apart by their measures.
    pub(super) fn keeps_many_trees(&self) -> bool {
        matches!(self.preset, Preset::MapElites | Preset::Pareto)
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits::new(self.max_nodes, self.max_depth)
    }

    /// The size of a change to a number, at `scale` times `perturbation`.
    pub(crate) fn deviation(&self, scale: f64) -> Deviation {
        match self.perturb_by {
            PerturbBy::Value => Deviation::OfValue(scale * self.perturbation),
            PerturbBy::Range => Deviation::OfRange(scale * self.perturbation),
        }
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        // TOML's integers are signed.
        within("seed", self.seed, 0..=i64::MAX as u64)?;
        if (self.generations, self.trials, self.agent_steps, self.minutes)
            == (None, None, None, None)
        {
            let problem = "needs `generations`, `trials`, `agent_steps` or `minutes`";
            return Err(Problem::new(&["evolution"], problem));
        }
        within("generations", self.generations.unwrap_or(1), 1..=10_000_000)?;
        within("trials", self.trials.unwrap_or(1), 1..=1_000_000_000_000)?;
        within("agent_steps", self.agent_steps.unwrap_or(1), 1..=i64::MAX as u64)?;
        within("minutes", self.minutes.unwrap_or(1.0), 0.001..=1_000_000.0)?;
        within("population", self.population.unwrap_or(1), 1..=100_000)?;
        within("plays", self.plays, 1..=10_000)?;
        within("final_trials", self.final_trials, 1..=1_000_000)?;
        within("report_trials", self.report_trials, 0..=1_000_000)?;
        within("era_trials", self.era_trials, 1..=1_000_000_000_000)?;
        within("window", self.window, 1..=10_000)?;
        within("elite_share", self.elite_share, 0.0..=1.0)?;
        within("tournament", self.tournament, 1..=10_000)?;
        within("crossover_rate", self.crossover_rate, 0.0..=1.0)?;
        within("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        within("first_rounds", self.first_rounds, 0..=10_000)?;
        within("first_crossover_rate", self.first_crossover_rate, 0.0..=1.0)?;
        within("first_mutation_rate", self.first_mutation_rate, 0.0..=1.0)?;
        within("perturbation", self.perturbation, 0.0..=100.0)?;
        within("max_changes", self.max_changes.unwrap_or(1), 1..=2 * MAX_NODES)?;
        within("patience", self.patience, 1..=10_000_000)?;
        within("parallel_trials", self.parallel_trials, 1..=10_000)?;
        within("target", self.target.unwrap_or(0.0), f64::MIN..=f64::MAX)
            .map_err(|_| Problem::new(&["evolution", "target"], "must be a finite number"))?;
        within("tuning_share", self.tuning_share, 0.0..=1.0)?;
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
