//! All that a search is given: a world's description, trees, a fitness function and settings.

mod check;
mod criteria;
mod evolution;
mod grid;
mod identity;
mod primitives;
mod retired;
mod roles;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use bt_chromosome::{Library, Tree};
use bt_world::Description;
use fitness_events::{Fitness, MeasureKey};
use gp_ops::{Operator, Variation};

use crate::protocol::Error;
pub(crate) use check::Problem;
pub(crate) use criteria::{Criteria, refuse_limits};
pub use criteria::{Objectives, Want};
pub use evolution::{Evolution, PerturbBy, Preset, Selection, Technique};
pub use grid::Axis;
pub(crate) use grid::Grid;
pub(crate) use identity::{DIGEST_PREFIX, to_table};
use primitives::PrimitiveSet;
pub(crate) use retired::{RETIRED_KEY, is_retired_technique, retire_keys};
pub(crate) use roles::{Mode, Opponents};

/// The most by which a node's or a mutator's chance can be multiplied.
pub(crate) const MAX_WEIGHT: f64 = 1000.0;

/// Everything that decides the course of a search: the world's description, the start trees, the
/// fitness function and the settings. Build one in code, as the [crate's example](crate) does, or
/// [`load`](Self::load) one from a file.
#[derive(Clone)]
pub struct Experiment {
    world: Description,
    pub(crate) world_settings: WorldSettings,
    evolution: Evolution,
    pub(crate) main: RoleSettings,
    others: Vec<roles::Other>,
    references: Vec<(String, Tree)>,
    operators: Vec<(Arc<dyn Operator>, f64)>,
    /// The files that it was loaded from.
    pub(crate) sources: Vec<PathBuf>,
    /// The keys of earlier releases that its files had, and that have been left out.
    pub(crate) retired_keys: Vec<String>,
}

/// The table `[world]` with every default filled in, and the files that it names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WorldSettings {
    pub table: toml::Table,
    /// For each key that names a file: the key, the file's name in a run folder, and its text.
    pub files: Vec<(String, String, String)>,
    /// The keys that hold the absolute path of a folder, and those that may change when a run is resumed.
    pub folder_keys: Vec<String>,
    pub free_keys: Vec<String>,
}

/// The name of a start tree, by its number from 1.
pub(crate) fn start_name(number: usize) -> String {
    if number == 1 { "start".to_owned() } else { format!("start-{number}") }
}

/// The settings that each role has of its own.
#[derive(Clone)]
pub(crate) struct RoleSettings {
    /// There is always at least one.
    pub starts: Vec<Tree>,
    pub fitness: Fitness,
    pub primitives: PrimitiveSet,
}

impl RoleSettings {
    fn new(start: Tree, fitness: Fitness) -> Self {
        Self { starts: vec![start], fitness, primitives: PrimitiveSet::default() }
    }
}

impl Experiment {
    /// Makes an experiment with the default settings and no reference trees.
    pub fn new(world: Description, start: Tree, fitness: Fitness) -> Self {
        let (world_settings, evolution, others, references, operators, sources, retired_keys) =
            Default::default();
        let main = RoleSettings::new(start, fitness);
        Self {
            world,
            world_settings,
            evolution,
            main,
            others,
            references,
            operators,
            sources,
            retired_keys,
        }
    }

    /// Makes a tree the only one to start from.
    pub fn set_start(&mut self, tree: Tree) {
        self.main.starts = vec![tree];
    }

    /// Adds another tree to start from, such as an earlier winner. A lock in one start tree holds for all.
    pub fn add_start(&mut self, tree: Tree) {
        self.main.starts.push(tree);
    }

    /// Multiplies how often evolution adds a node. `node` is a name, such as `wait` or `has_enemy`,
    /// or KDL with some of the node's fixed values, such as `move_to target=enemy`.
    pub fn set_node_weight(&mut self, node: &str, weight: f64) {
        self.main.primitives.weights.insert(node.to_owned(), weight);
    }

    /// Adds a tree that the winner is compared with. If the name is taken, a number is added to it.
    pub fn add_reference(&mut self, name: &str, tree: Tree) {
        // The name is also that of a file in the run folder.
        let plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        let name = if name.is_empty() { "_".to_owned() } else { name.replace(|c| !plain(c), "_") };
        let name = bt_files::portable_name(&name).into_owned();
        let is_free = |name: &String| {
            self.references().all(|(taken, _)| taken.to_lowercase() != name.to_lowercase())
        };
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.references.push((name, tree));
    }

    /// Adds an operator of your own. It acts on each child with this probability, after the
    /// preset's operators.
    pub fn add_operator(&mut self, operator: impl Operator + 'static, probability: f64) {
        self.operators.push((Arc::new(operator), probability));
    }

    /// The files that the experiment was loaded from: its own file, and those that it names.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The description of the game, with its roles and cases.
    pub fn description(&self) -> &Description {
        &self.world
    }

    /// The settings of the search.
    pub fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    /// Lets the settings of the search be changed.
    pub fn evolution_mut(&mut self) -> &mut Evolution {
        &mut self.evolution
    }

    /// The fitness function of the main role.
    pub fn fitness(&self) -> &Fitness {
        &self.main.fitness
    }

    /// Replaces the fitness function.
    pub fn set_fitness(&mut self, fitness: Fitness) {
        self.main.fitness = fitness;
    }

    /// The first start tree.
    pub fn start(&self) -> &Tree {
        &self.main.starts[0]
    }

    /// The trees that evolution starts from.
    pub fn starts(&self) -> &[Tree] {
        &self.main.starts
    }

    /// The main role's library, whose mapped nodes and templates are those that evolution may add here.
    pub fn primitive_set(&self) -> Result<Library, Error> {
        Ok(self.gate()?.library().clone())
    }

    /// Whether different trees share a trial. They cannot where a term weighs a measure of the whole
    /// trial, nor in MAP-Elites, which must see what a tree does when all agents run it.
    pub fn mixes_trees(&self) -> bool {
        let is_of_trial = |key| self.world.role().measures().is_of_trial(key);
        self.evolution.mixed
            && self.evolution.preset != Preset::MapElites
            && !self.weighed().any(is_of_trial)
    }

    /// The trees that the winner is compared with, and their names.
    pub fn references(&self) -> impl ExactSizeIterator<Item = (&str, &Tree)> {
        self.references.iter().map(|(name, tree)| (name.as_str(), tree))
    }

    pub(crate) fn population(&self) -> usize {
        self.evolution.population.unwrap_or(self.world.role().agents())
    }

    /// The game's measures that count for a tree's rank.
    pub(crate) fn weighed(&self) -> impl Iterator<Item = MeasureKey> {
        let active = self.fitness().terms().filter(|(_, term)| term.is_on());
        let names = active.map(|(_, term)| term.measure().to_owned());
        let names = names.chain(self.objectives().into_iter().map(|(name, _)| name));
        names.filter_map(|name| self.world.role().measures().key(&name))
    }

    /// Treats the world as a game of chance from now on, even if it claims to be deterministic.
    pub(crate) fn distrust(&mut self) {
        self.world.withdraw_determinism();
    }

    /// How many seeds of each case give a final score.
    pub(crate) fn final_seeds(&self) -> usize {
        if self.world.is_deterministic() { 1 } else { self.evolution.final_trials }
    }

    /// How many seeds of each case give a secondary estimate, such as a node's ablation.
    pub(crate) fn report_seeds(&self) -> usize {
        self.final_seeds().min(self.evolution.report_trials).max(1)
    }

    pub(crate) fn operators(&self) -> impl Iterator<Item = (Arc<dyn Operator>, f64)> {
        self.operators.iter().cloned()
    }

    /// Returns the gate that every new tree must pass: the primitive set and the size limits,
    /// without any operator.
    pub(crate) fn gate(&self) -> Result<Variation, Problem> {
        let library = self.world.role().library();
        self.main.primitives.gate(library, self.starts(), self.evolution.limits())
    }
}

impl fmt::Debug for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.identity()).finish()
    }
}
