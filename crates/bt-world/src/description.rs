//! What a search must know about a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Library};
use fitness_events::Measures;
use serde::Serialize;

use crate::live::Query;
use crate::{Stepped, Stepper};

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

    /// The number of agents in a trial, unless its [case](Case::with_agents) says otherwise.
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

/// One situation that trees are tried in, such as a map. A name alone turns into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Case {
    name: String,
    agents: BTreeMap<String, usize>,
    held_out: bool,
}

impl Case {
    /// A case that the search plays.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), agents: BTreeMap::new(), held_out: false }
    }

    /// Gives a role another number of agents here than its usual one.
    #[must_use]
    pub fn with_agents(mut self, role: &str, agents: usize) -> Self {
        self.agents.insert(role.to_owned(), agents);
        self
    }

    /// Keeps it from the search, so that final scores show how trees do in a new situation.
    #[must_use]
    pub fn held_out(mut self) -> Self {
        self.held_out = true;
        self
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of agents that a role has here.
    pub fn agents(&self, role: &Role) -> usize {
        self.agents.get(role.name()).copied().unwrap_or(role.agents)
    }

    /// Whether it is kept from the search.
    pub fn is_held_out(&self) -> bool {
        self.held_out
    }
}

impl<S: AsRef<str>> From<S> for Case {
    fn from(name: S) -> Self {
        Self::new(name.as_ref())
    }
}

/// A game's roles and cases, and whether chance plays a part in it.
#[derive(Clone, Debug)]
pub struct Description {
    /// The main one first.
    roles: Vec<Role>,
    cases: Vec<Case>,
    deterministic: bool,
    controls: Option<String>,
    query: Option<Query>,
    stepper: Option<Arc<dyn Stepper>>,
}

impl Description {
    /// A game with one case, in which chance plays a part and the trees of `role` evolve.
    pub fn new(role: Role) -> Self {
        let cases = vec![Case::new("default")];
        Self {
            roles: vec![role],
            cases,
            deterministic: false,
            controls: None,
            query: None,
            stepper: None,
        }
    }

    /// Adds a role whose agents can run trees too, if the experiment asks for that. In a trial without a
    /// [cast](crate::Trial::cast) for it, the game plays them in its own way.
    #[must_use]
    pub fn with_role(mut self, role: Role) -> Self {
        self.roles.push(role);
        self
    }

    /// Lists the situations that every tree is tried in. A tree's score is its mean over them.
    #[must_use]
    pub fn with_cases(mut self, cases: impl IntoIterator<Item = impl Into<Case>>) -> Self {
        self.cases = cases.into_iter().map(Into::into).collect();
        self
    }

    /// Promises that a tree's record depends on nothing but the tree and the case. That saves most trials.
    /// It is checked by playing some twice, and a world that breaks it is treated as a game of chance.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.deterministic = true;
        self
    }

    /// Takes that promise back, once trials have shown it to be false.
    pub fn withdraw_determinism(&mut self) {
        self.deterministic = false;
    }

    /// Lets a search play the main role's game a frame at a time, as GP-BT must.
    #[must_use]
    pub fn stepped(mut self, game: impl Stepped) -> Self {
        self.stepper = Some(Arc::new(game));
        self
    }

    /// Says that a person can [take part](crate::World::host), and tells them in a sentence whom they play and how.
    #[must_use]
    pub fn with_controls(self, text: &str) -> Self {
        Self { controls: Some(text.to_owned()), ..self }
    }

    /// Says what a person can teach in a [lesson](crate::World::lesson).
    #[must_use]
    pub fn with_query(self, query: Query) -> Self {
        Self { query: Some(query), ..self }
    }

    /// The means to play the game a frame at a time, if it is [stepped](Self::stepped).
    pub fn stepper(&self) -> Option<&Arc<dyn Stepper>> {
        self.stepper.as_ref()
    }

    /// What a person who takes part is told.
    pub fn controls(&self) -> Option<&str> {
        self.controls.as_deref()
    }

    /// What a person can teach.
    pub fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }

    /// The role of a name.
    pub fn find_role(&self, name: &str) -> Result<&Role, Diagnostic> {
        let unknown = || Diagnostic::unknown("role", name, self.roles.iter().map(Role::name));
        self.roles.iter().find(|role| role.name() == name).ok_or_else(unknown)
    }

    /// The main role, which a search's winner is for.
    pub fn role(&self) -> &Role {
        &self.roles[0]
    }

    /// All roles, the main one first.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The same game, with another role as the main one.
    #[must_use]
    pub fn with_main_role(mut self, role: &str) -> Self {
        self.stepper.take_if(|_| self.roles[0].name != role);
        self.roles.sort_by_key(|own| own.name != role);
        self
    }

    /// The cases, those that are held out too.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The cases that the search plays.
    pub fn training_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.cases.iter().filter(|case| !case.held_out)
    }

    /// Whether a tree's record depends on nothing but the tree and the case.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }
}
