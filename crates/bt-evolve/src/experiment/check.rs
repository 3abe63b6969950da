//! Finds what is wrong with an experiment, and the key that it is about.

use std::collections::HashSet;

use bt_chromosome::{Diagnostic, Diagnostics, Tree};
use bt_world::Case;
use fitness_events::{Scorer, TREE_SIZE};

use super::{Experiment, Grid};
use crate::protocol::Error;

/// The most times that trees play in one generation.
const MAX_PLAYS: usize = 10_000_000;

/// An error, and the key of the experiment that it is about.
pub(crate) struct Problem {
    pub key: Vec<String>,
    pub errors: Diagnostics,
}

impl Problem {
    pub(crate) fn new(key: &[&str], problem: &str) -> Self {
        Self::of(key, Diagnostic::error(format!("`{}` {problem}", key.join("."))))
    }

    pub(crate) fn of(key: &[&str], errors: impl Into<Diagnostics>) -> Self {
        Self { key: key.iter().map(|&part| part.to_owned()).collect(), errors: errors.into() }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.errors)
    }
}

impl Experiment {
    /// Checks everything that does not depend on the strategy, and prepares the fitness function.
    pub(crate) fn check(&self) -> Result<Scorer, Problem> {
        self.evolution.check()?;
        self.check_cast()?;
        let scorer = self.check_evolvable()?;
        Grid::new(self)?;
        self.others.iter().try_for_each(|other| self.check_other(other))?;
        Ok(scorer)
    }

    /// All that it takes for the main role to play.
    pub(super) fn check_cast(&self) -> Result<(), Problem> {
        let (role, cases) = (self.world.role(), self.world.cases());
        let refuse = |problem: String| Err(Problem::new(&["world"], &problem));
        let mut agents = cases.iter().map(|case| case.agents(role)).chain([role.agents()]);
        if agents.any(|agents| agents == 0) {
            return refuse(format!("must have at least one `{}` to run trees", role.name()));
        }
        if self.world.training_cases().count() == 0 {
            return refuse("must have a case that is not held out".to_owned());
        }
        // It names folders and goes into a CSV file.
        let is_plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        if !role.name().starts_with(char::is_alphabetic) || !role.name().chars().all(is_plain) {
            return refuse(format!(
                "has the role `{}`, whose name is not plain words",
                role.name()
            ));
        }
        let mut names = HashSet::new();
        if let Some(name) = cases.iter().map(Case::name).find(|name| !names.insert(*name)) {
            return refuse(format!(
                "has the case `{name}` twice; it can be either played or held out, and only once"
            ));
        }
        let trees = self.starts().iter().chain(self.references().map(|(_, tree)| tree));
        Diagnostics::check(trees.filter_map(|tree| role.library().validate(tree).err()).flatten())
            .map_err(|errors| Problem::of(&["evolution"], errors))
    }

    /// What it takes besides for the main role to evolve.
    pub(super) fn check_evolvable(&self) -> Result<Scorer, Problem> {
        let (role, cases) = (self.world.role(), self.world.cases());
        let agents = cases.iter().map(|case| case.agents(role)).max().unwrap_or(1);
        let seats = self.population().max(self.evolution.rivals).next_multiple_of(agents);
        if seats.saturating_mul(self.evolution.plays).saturating_mul(cases.len()) > MAX_PLAYS {
            let problem = format!("times the population and the cases must be at most {MAX_PLAYS}");
            return Err(Problem::new(&["evolution", "plays"], &problem));
        }
        let (key, limits) = (["evolution", "start"], self.evolution.limits());
        if self.starts().len() > self.population() {
            return Err(Problem::new(&key, "has more trees than `evolution.population`"));
        }
        self.starts().iter().try_for_each(|start| limits.check(start)).map_err(|error| {
            let help = "raise `evolution.max_nodes` or `evolution.max_depth`";
            Problem::of(&key, error.with_help(help))
        })?;
        self.locked_starts()?;
        self.gate()?;
        self.scorer()
    }

    /// The start trees, each with the locks of all. Otherwise a winner could come from one without them.
    pub(crate) fn locked_starts(&self) -> Result<Vec<Tree>, Problem> {
        let starts = || (1..).zip(self.starts());
        let with_all_locks = |(number, start): (usize, &Tree)| {
            starts().try_fold(start.clone(), |own, (locking, other)| {
                other.pass_locks_to(own).ok_or_else(|| {
                    let message =
                        format!("start tree {number} lacks a part that start tree {locking} locks");
                    let help = "every start tree must have each locked part, in the same place";
                    Problem::of(
                        &["evolution", "start"],
                        start.root().error(message).with_help(help),
                    )
                })
            })
        };
        starts().map(with_all_locks).collect()
    }

    pub(crate) fn scorer(&self) -> Result<Scorer, Problem> {
        let measures = self.world.role().measures();
        self.fitness().scorer(measures).map_err(|error| {
            let diagnostic = Diagnostic::error(error.to_string());
            match &error {
                fitness_events::Error::UnknownMeasure { term, measure } => {
                    let terms = self
                        .fitness()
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
