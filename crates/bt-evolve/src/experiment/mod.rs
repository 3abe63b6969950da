//! All that a search is given: a world's description, trees, a fitness function and settings.

mod evolution;
mod layers;
mod load;
mod offer;
mod resolved;
mod world_table;

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Diagnostics, Library, Tree};
use fitness_events::{Fitness, Key, Scorer, TREE_SIZE};
use gp_ops::{Operator, Variation};

pub use evolution::{Evolution, PerturbBy, Preset, Selection, Technique};
pub use load::{Loadable, Starter};
pub(crate) use resolved::{DIGEST_PREFIX, EXPERIMENT_FILE};
pub use world_table::WorldTable;

use crate::{Case, Description};

/// The most times that trees play in one generation.
const MAX_PLAYS: usize = 10_000_000;

/// All that decides the course of a search. Build one in code, or [`load`](Self::load) one.
#[derive(Clone)]
pub struct Experiment {
    world: Description,
    world_settings: world_table::Resolved,
    evolution: Evolution,
    fitness: Fitness,
    offer: offer::Offer,
    start: Tree,
    references: Vec<(String, Tree)>,
    operators: Vec<(Arc<dyn Operator>, f64)>,
    /// The files that it was loaded from.
    pub(crate) sources: Vec<PathBuf>,
}

/// An error, and the key of the experiment that it is about.
struct Problem {
    key: Vec<String>,
    errors: Diagnostics,
}

impl Problem {
    fn new(key: &[&str], problem: &str) -> Self {
        Self::of(key, Diagnostic::error(format!("`{}` {problem}", key.join("."))))
    }

    fn of(key: &[&str], errors: impl Into<Diagnostics>) -> Self {
        Self { key: key.iter().map(|&part| part.to_owned()).collect(), errors: errors.into() }
    }
}

impl Experiment {
    /// An experiment with the default settings and no reference trees.
    pub fn new(world: Description, start: Tree, fitness: Fitness) -> Self {
        let (world_settings, evolution, offer, references, operators, sources) = Default::default();
        Self {
            world,
            world_settings,
            evolution,
            fitness,
            offer,
            start,
            references,
            operators,
            sources,
        }
    }

    /// Adds a tree for the winner to be compared with. A name that is taken gets a number.
    pub fn add_reference(&mut self, name: &str, tree: Tree) {
        // It names a file in the run folder too.
        let plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        let name = if name.is_empty() { "_".to_owned() } else { name.replace(|c| !plain(c), "_") };
        let is_free = |name: &String| {
            self.references().all(|(own, _)| own.to_lowercase() != name.to_lowercase())
        };
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.references.push((name, tree));
    }

    /// Adds an operator of your own, which gets its chance with each child after the preset's.
    pub fn add_operator(&mut self, operator: impl Operator + 'static, probability: f64) {
        self.operators.push((Arc::new(operator), probability));
    }

    /// What the game said about itself.
    pub fn world(&self) -> &Description {
        &self.world
    }

    /// The settings of the search.
    pub fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    /// The settings of the search, to change.
    pub fn evolution_mut(&mut self) -> &mut Evolution {
        &mut self.evolution
    }

    /// The fitness function.
    pub fn fitness(&self) -> &Fitness {
        &self.fitness
    }

    /// Replaces the fitness function.
    pub fn set_fitness(&mut self, fitness: Fitness) {
        self.fitness = fitness;
    }

    /// The tree that evolution starts from.
    pub fn start(&self) -> &Tree {
        &self.start
    }

    /// The trees that the winner is compared with, and their names.
    pub fn references(&self) -> impl ExactSizeIterator<Item = (&str, &Tree)> {
        self.references.iter().map(|(name, tree)| (name.as_str(), tree))
    }

    pub(crate) fn population(&self) -> usize {
        self.evolution.population.unwrap_or(self.world.role().agents())
    }

    /// The game's measures that count for the score.
    pub(crate) fn weighed(&self) -> impl Iterator<Item = Key> {
        let active = self.fitness.terms().filter(|(_, term)| term.weight() != 0.0);
        active.filter_map(|(_, term)| self.world.role().measures().key(term.measure()))
    }

    /// How many seeds of each case give a final score.
    pub(crate) fn final_seeds(&self) -> usize {
        if self.world.is_deterministic() { 1 } else { self.evolution.final_trials }
    }

    pub(crate) fn operators(&self) -> impl Iterator<Item = (Arc<dyn Operator>, f64)> {
        self.operators.iter().cloned()
    }

    /// The library with what evolution may add.
    pub(crate) fn offer(&self) -> Result<Library, Diagnostic> {
        let offer = self.offer.apply(self.world.role().library(), &self.start);
        offer.map_err(|problem| problem.errors[0].clone())
    }

    /// Checks everything, and makes the fitness function ready.
    pub(crate) fn check(&self) -> Result<Scorer, Diagnostics> {
        self.find_problem().map_err(|problem| problem.errors)
    }

    fn find_problem(&self) -> Result<Scorer, Problem> {
        self.evolution.check()?;
        self.check_sizes()?;
        let library = self.world.role().library();
        let trees = [&self.start].into_iter().chain(self.references().map(|(_, tree)| tree));
        Diagnostics::check(trees.filter_map(|tree| library.validate(tree).err()).flatten())
            .map_err(|errors| Problem::of(&["evolution"], errors))?;
        self.evolution.limits().check(&self.start).map_err(|error| {
            let help = "raise `evolution.max_nodes` or `evolution.max_depth`";
            Problem::of(&["evolution", "start"], error.with_help(help))
        })?;
        Variation::new(self.offer.apply(library, &self.start)?, self.evolution.limits())
            .map_err(|error| Problem::of(&["library", "exclude"], error))?;
        self.scorer()
    }

    fn check_sizes(&self) -> Result<(), Problem> {
        let (role, cases) = (self.world.role(), self.world.cases());
        let agents = || cases.iter().map(|case| case.agents(role)).chain([role.agents()]);
        if agents().any(|agents| agents == 0) || self.world.open_cases().count() == 0 {
            let problem = "must have at least one agent, and one case that is not held out";
            return Err(Problem::new(&["world"], problem));
        }
        let mut names = HashSet::new();
        if let Some(name) = cases.iter().map(Case::name).find(|name| !names.insert(*name)) {
            return Err(Problem::new(
                &["world"],
                &format!(
                    "has the case `{name}` twice; it can be either played or held out, and only once"
                ),
            ));
        }
        let trees = self.population().max(self.evolution.rivals);
        let seats = trees.next_multiple_of(agents().max().unwrap_or(1));
        if seats.saturating_mul(self.evolution.plays).saturating_mul(cases.len()) > MAX_PLAYS {
            let problem = format!("times the population and the cases must be at most {MAX_PLAYS}");
            return Err(Problem::new(&["evolution", "plays"], &problem));
        }
        Ok(())
    }

    fn scorer(&self) -> Result<Scorer, Problem> {
        let measures = self.world.role().measures();
        self.fitness.scorer(measures).map_err(|error| {
            let diagnostic = Diagnostic::error(error.to_string());
            match &error {
                fitness_events::Error::UnknownMeasure { term, measure } => {
                    let terms = self
                        .fitness
                        .terms()
                        .map(|(name, _)| name)
                        .filter(|name| name != term && term == measure);
                    let mut known: Vec<&str> =
                        measures.names().chain([TREE_SIZE]).chain(terms).collect();
                    known.sort_unstable();
                    known.dedup();
                    Problem::of(&["fitness", term, "measure"], diagnostic.suggest(measure, known))
                }
                fitness_events::Error::BadWeight(term) => {
                    Problem::of(&["fitness", term, "weight"], diagnostic)
                }
                _ => Problem::of(&["fitness"], diagnostic),
            }
        })
    }
}

impl fmt::Debug for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.identity()).finish()
    }
}
