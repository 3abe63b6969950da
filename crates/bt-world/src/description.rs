//! What a search must know about a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Library};
use fitness_events::Measures;
use serde::Serialize;

use crate::live::Query;
use crate::{Stepped, Stepper};

/// One kind of agent that runs trees, such as the zombies. It names the nodes that those trees can
/// use, and the measures that the game takes of each agent.
///
/// ```
/// # use bt_world::Role;
/// let nodes = "condition sees_sheep; action chase; mapped { sequence; chase }".parse()?;
/// let wolves = Role::new("wolf", 4, nodes, ["caught", "seconds_alive"].into_iter().collect());
/// assert_eq!(wolves.agents(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Role {
    name: String,
    agents: usize,
    library: Library,
    measures: Measures,
}

impl Role {
    /// Makes a role that has `agents` agents in every trial, whatever the size of the population.
    pub fn new(name: &str, agents: usize, library: Library, measures: Measures) -> Self {
        Self { name: name.to_owned(), agents, library, measures }
    }

    /// The name by which casts, records and the experiment file refer to this role.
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

    /// The measures that the game takes of each agent, in the order in which a record lists them.
    pub fn measures(&self) -> &Measures {
        &self.measures
    }
}

/// One situation in which trees are tried, such as a map. It is also called a fitness case. A
/// string converts into the case of that name.
///
/// ```
/// # use bt_world::Case;
/// let forest = Case::new("forest").with_agents("wolf", 8);
/// let swamp = Case::new("swamp").held_out();
/// assert!(swamp.is_held_out() && !forest.is_held_out());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Case {
    name: String,
    agents: BTreeMap<String, usize>,
    held_out: bool,
}

impl Case {
    /// Makes a case that the search plays, in which each role has its usual number of agents.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), agents: BTreeMap::new(), held_out: false }
    }

    /// Sets the number of agents that a role has in this case.
    #[must_use]
    pub fn with_agents(mut self, role: &str, agents: usize) -> Self {
        self.agents.insert(role.to_owned(), agents);
        self
    }

    /// Keeps this case from the search, so that the final scores show how trees do in a new
    /// situation.
    #[must_use]
    pub fn held_out(mut self) -> Self {
        self.held_out = true;
        self
    }

    /// The name that [`Trial::case`](crate::Trial::case) gives the game.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of agents that a role has in this case.
    pub fn agents(&self, role: &Role) -> usize {
        self.agents.get(role.name()).copied().unwrap_or(role.agents)
    }

    /// Whether this case is [kept from the search](Self::held_out).
    pub fn is_held_out(&self) -> bool {
        self.held_out
    }
}

impl<S: AsRef<str>> From<S> for Case {
    fn from(name: S) -> Self {
        Self::new(name.as_ref())
    }
}

/// What a search must know about a game: its roles, its cases, and whether chance plays a part in
/// it.
///
/// ```
/// # use bt_world::{Case, Description, Role};
/// fn describe(wolves: Role, sheep: Role) -> Description {
///     let maps = [Case::new("meadow"), Case::new("swamp").held_out()];
///     Description::new(wolves).with_role(sheep).with_cases(maps)
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Description {
    /// The main role comes first.
    roles: Vec<Role>,
    cases: Vec<Case>,
    deterministic: bool,
    controls: Option<String>,
    query: Option<Query>,
    stepper: Option<Arc<dyn Stepper>>,
}

impl Description {
    /// Describes a game of chance with one case, called `default`. `role` is the main role, whose
    /// trees evolve.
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

    /// Promises that a tree's record depends on nothing but the tree and the case, which saves most
    /// trials. The search checks the promise by playing some trials twice, and treats a world that
    /// breaks it as a game of chance.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.deterministic = true;
        self
    }

    /// Takes that promise back, once trials have shown it to be false.
    pub fn withdraw_determinism(&mut self) {
        self.deterministic = false;
    }

    /// Lets a search play the main role's game one frame at a time, which GP-BT needs.
    #[must_use]
    pub fn stepped(mut self, game: impl Stepped) -> Self {
        self.stepper = Some(Arc::new(game));
        self
    }

    /// Declares that a person can [take part](crate::World::host) in the game. `text` tells them in
    /// one sentence whom they play and how.
    #[must_use]
    pub fn with_controls(self, text: &str) -> Self {
        Self { controls: Some(text.to_owned()), ..self }
    }

    /// Says what a person can teach in a [lesson](crate::World::lesson).
    #[must_use]
    pub fn with_query(self, query: Query) -> Self {
        Self { query: Some(query), ..self }
    }

    /// The game behind [`stepped`](Self::stepped), if there is one.
    pub fn stepper(&self) -> Option<&Arc<dyn Stepper>> {
        self.stepper.as_ref()
    }

    /// The instructions for a person who takes part, if the game allows that.
    pub fn controls(&self) -> Option<&str> {
        self.controls.as_deref()
    }

    /// What a person can teach, if the game has lessons.
    pub fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }

    /// Looks a role up by its name. The error suggests the nearest name.
    pub fn find_role(&self, name: &str) -> Result<&Role, Diagnostic> {
        let unknown = || Diagnostic::unknown("role", name, self.roles.iter().map(Role::name));
        self.roles.iter().find(|role| role.name() == name).ok_or_else(unknown)
    }

    /// The main role, whose tree the search evolves.
    pub fn role(&self) -> &Role {
        &self.roles[0]
    }

    /// All roles, the main one first.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// Makes another role the main one.
    #[must_use]
    pub fn with_main_role(mut self, role: &str) -> Self {
        self.stepper.take_if(|_| self.roles[0].name != role);
        self.roles.sort_by_key(|other| other.name != role);
        self
    }

    /// All cases, including those that are held out.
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
