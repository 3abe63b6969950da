//! Checks an experiment, and names the key that each error is about.

use std::collections::{BTreeSet, HashSet};

use bt_chromosome::Tree;
use bt_files::{Diagnostic, Diagnostics};
use bt_world::Case;
use fitness_events::{Scorer, TREE_SIZE};

use super::{Criteria, Experiment, Grid};
use crate::protocol::Error;

/// The most plays in one generation. A play is one agent running one tree for one trial.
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
        self.check_playable()?;
        let scorer = self.check_evolvable()?;
        Grid::new(self)?;
        Criteria::new(self)?;
        self.others.iter().try_for_each(|other| self.check_other(other))?;
        Ok(scorer)
    }

    /// Checks what the main role needs in order to play.
    pub(super) fn check_playable(&self) -> Result<(), Problem> {
        let (role, cases) = (self.world.role(), self.world.cases());
        let refuse = |problem: String| Err(Problem::new(&["world"], &problem));
        let mut agents = cases.iter().map(|case| case.agents(role)).chain([role.agents()]);
        if agents.any(|agents| agents == 0) {
            return refuse(format!("must have at least one `{}` to run trees", role.name()));
        }
        if self.world.training_cases().count() == 0 {
            return refuse("must have a case that is not held out".to_owned());
        }
        // The role's name is used for folders, and goes into a CSV file.
        let is_plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        if !role.name().starts_with(char::is_alphabetic) || !role.name().chars().all(is_plain) {
            let rule =
                "must start with a letter and hold only letters, digits, spaces, `-` and `_`";
            return refuse(format!("has the role `{}`, whose name {rule}", role.name()));
        }
        let mut roles = HashSet::new();
        if let Some(twin) =
            self.world.roles().iter().find(|role| !roles.insert(role.name().to_lowercase()))
        {
            return refuse(format!(
                "has the role `{}` twice, if case is ignored as it is for folders",
                twin.name()
            ));
        }
        let mut names = HashSet::new();
        if let Some(name) = cases.iter().map(Case::name).find(|name| !names.insert(*name)) {
            let rule = "it can be either played or held out, and only once";
            return refuse(format!("has the case `{name}` twice; {rule}"));
        }
        let trees = self.starts().iter().chain(self.references().map(|(_, tree)| tree));
        Diagnostics::check(trees.filter_map(|tree| role.library().validate(tree).err()).flatten())
            .map_err(|errors| Problem::of(&["evolution"], errors))
    }

    /// Checks what the main role also needs in order to evolve.
    pub(super) fn check_evolvable(&self) -> Result<Scorer, Problem> {
        let (role, cases) = (self.world.role(), self.world.cases());
        let agents = cases.iter().map(|case| case.agents(role)).max().unwrap_or(1);
        let slots = self.population().next_multiple_of(agents);
        if slots.saturating_mul(self.evolution.plays).saturating_mul(cases.len()) > MAX_PLAYS {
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

    /// Returns the start trees, each with the locks of all the others too. Otherwise a winner could
    /// descend from a start tree that lacks a lock.
    pub(crate) fn locked_starts(&self) -> Result<Vec<Tree>, Problem> {
        let starts = || (1..).zip(self.starts());
        let with_all_locks = |(number, start): (usize, &Tree)| {
            starts().try_fold(start.clone(), |tree, (locking, other)| {
                other.pass_locks_to(tree).ok_or_else(|| {
                    let message =
                        format!("start tree {number} lacks a part that start tree {locking} locks");
                    let help = "every start tree must have each locked part, in the same place";
                    let error = start.root().error(message).with_help(help);
                    Problem::of(&["evolution", "start"], error)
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
                    let terms = self.fitness().terms().map(|(name, _)| name);
                    let terms = terms.filter(|name| name != term && term == measure);
                    let known =
                        BTreeSet::from_iter(measures.names().chain([TREE_SIZE]).chain(terms));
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
