//! What a search must know about a game.

use bt_chromosome::Library;
use fitness_events::Measures;

use crate::{Failure, Outcome, Trial};

/// A game that can play any trial from start to end, on any thread.
pub trait World: Sync {
    /// Its roles and cases.
    fn describe(&self) -> Description;

    /// Plays one trial. All randomness must come from the trial's seed.
    fn play(&self, trial: &Trial) -> Result<Outcome, Failure>;
}

/// One kind of agent that runs trees.
#[derive(Clone, Debug)]
pub struct Role {
    name: String,
    agents: usize,
    library: Library,
    measures: Measures,
}

impl Role {
    /// A role that has `agents` agents in every trial, whatever the size of the population.
    pub fn new(name: &str, agents: usize, library: Library, measures: Measures) -> Self {
        Self { name: name.to_owned(), agents, library, measures }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of agents in a trial.
    pub fn agents(&self) -> usize {
        self.agents
    }

    /// The nodes that its trees can have.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// What is measured about each agent.
    pub fn measures(&self) -> &Measures {
        &self.measures
    }
}

/// A game's roles and cases, and whether chance plays a part in it.
#[derive(Clone, Debug)]
pub struct Description {
    role: Role,
    cases: Vec<String>,
    deterministic: bool,
}

impl Description {
    /// A game with one case, in which chance plays a part and the trees of `role` evolve.
    pub fn new(role: Role) -> Self {
        Self { role, cases: vec!["default".to_owned()], deterministic: false }
    }

    /// Names the situations, such as maps, that every tree is tried in.
    #[must_use]
    pub fn with_cases<S: Into<String>>(mut self, cases: impl IntoIterator<Item = S>) -> Self {
        self.cases = cases.into_iter().map(Into::into).collect();
        self
    }

    /// Promises that a tree's record depends on nothing but the tree and the case.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.deterministic = true;
        self
    }

    /// The role whose trees evolve.
    pub fn role(&self) -> &Role {
        &self.role
    }

    /// The names of the cases.
    pub fn cases(&self) -> &[String] {
        &self.cases
    }

    /// Whether a tree's record depends on nothing but the tree and the case.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }
}
