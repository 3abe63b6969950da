//! A game's description as plain data, with the keys of an experiment's table `[world]`.

use std::collections::BTreeMap;

use bt_chromosome::{Diagnostic, Library};
use fitness_events::Measures;
use serde::{Deserialize, Serialize};

use crate::{Case, Description, Role};

/// What a game says about itself in the handshake, so that an experiment need not. Every field is optional, and means
/// the same as the key of that name in `[world]`. A whole [`Description`] converts into one.
///
/// ```
/// # use bt_world::protocol::Declaration;
/// let mut wolves = Declaration::default();
/// wolves.main.nodes = Some("action chase; mapped { chase }".to_owned());
/// wolves.main.measures = vec!["caught".to_owned()];
/// assert_eq!(wolves.description()?.role().name(), "agent");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declaration {
    /// The name of the main role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The main role.
    #[serde(flatten)]
    pub main: DeclaredRole,
    /// The other roles, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<String, DeclaredRole>,
    /// The cases that the search plays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<String>,
    /// The cases that only the final scoring plays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held_out: Vec<String>,
    /// Whether a tree's measures depend only on the tree and the case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deterministic: bool,
}

/// One role of a [`Declaration`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeclaredRole {
    /// Its node library. In the handshake this is KDL text, and in an experiment it is a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<String>,
    /// The number of its agents in a trial. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agents: Option<u32>,
    /// What the game measures about each agent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<String>,
    /// What it measures about the whole trial.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trial_measures: Vec<String>,
}

impl DeclaredRole {
    /// Its measures of both kinds.
    pub fn all_measures(&self) -> Measures {
        let mut measures = Measures::from_iter(self.measures.iter().map(String::as_str));
        self.trial_measures.iter().for_each(|name| _ = measures.register_for_trial(name));
        measures
    }

    fn of(role: &Role) -> Self {
        let all = role.measures();
        let is_of_trial = |name: &String| all.key(name).is_some_and(|key| all.is_of_trial(key));
        let (trial_measures, measures) = all.names().map(str::to_owned).partition(is_of_trial);
        let (nodes, agents) = (Some(role.library().to_string()), u32::try_from(role.agents()).ok());
        Self { nodes, agents, measures, trial_measures }
    }

    fn to_role(&self, name: &str) -> Result<Role, Diagnostic> {
        let library = self.nodes.as_deref().unwrap_or_default().parse()?;
        Ok(Role::new(name, self.agents.unwrap_or(1) as usize, library, self.all_measures()))
    }
}

impl Declaration {
    /// The name of the main role, unless another is given.
    pub const DEFAULT_ROLE: &str = "agent";

    /// Parses its node libraries, and fills in the defaults.
    pub fn description(&self) -> Result<Description, Diagnostic> {
        let main = self.main.to_role(self.role.as_deref().unwrap_or(Self::DEFAULT_ROLE))?;
        let others = self.roles.iter().map(|(name, role)| role.to_role(name));
        Ok(self.with_roles(main, others.collect::<Result<Vec<_>, _>>()?))
    }

    /// Describes the game with its cases, but with roles that have been loaded elsewhere.
    pub fn with_roles(&self, main: Role, others: Vec<Role>) -> Description {
        let game = others.into_iter().fold(Description::new(main), Description::with_role);
        let named = Vec::from_iter(self.cases.iter().map(Case::from));
        let training = if named.is_empty() { game.cases().to_vec() } else { named };
        let held_out = self.held_out.iter().map(|name| Case::new(name).held_out());
        let game = game.with_cases(training.into_iter().chain(held_out));
        if self.deterministic { game.deterministic() } else { game }
    }

    /// What it says about one role of an experiment.
    pub(super) fn role_named(&self, name: &str) -> &DeclaredRole {
        self.roles.get(name).unwrap_or(&self.main)
    }

    /// Checks that a game which has declared this can play an experiment's trials.
    pub fn check_fit(&self, experiment: &Description) -> Result<(), Diagnostic> {
        let known = Vec::from_iter(self.role.iter().chain(self.roles.keys()).map(String::as_str));
        for role in experiment.roles() {
            let name = role.name();
            if self.role.is_some() && !known.contains(&name) {
                let help = format!("its roles are `{}`, so set `world.role`", known.join("`, `"));
                return Err(
                    Diagnostic::error(format!("the game has no role `{name}`")).with_help(help)
                );
            }
            let declared = self.role_named(name).all_measures();
            let is_missing =
                |name: &&str| declared.names().len() > 0 && declared.key(name).is_none();
            if let Some(missing) = role.measures().names().find(is_missing) {
                let message =
                    format!("the experiment lists the measure `{missing}`, which the game lacks");
                return Err(Diagnostic::error(message).suggest(missing, declared.names()));
            }
        }
        Ok(())
    }

    /// Lists where an experiment that describes the game by itself has probably overlooked what the game declares.
    pub fn differences(&self, experiment: &Description) -> Vec<String> {
        let mut found = Vec::new();
        let is_listed = |name: &&String| experiment.cases().iter().any(|case| case.name() == *name);
        let mut cases = self.cases.iter().chain(&self.held_out).peekable();
        if let Some(case) = cases.peek().copied()
            && !cases.any(|name| is_listed(&name))
        {
            found.push(format!(
                "the game has cases such as `{case}`, but `world.cases` lists none of them"
            ));
        }
        for role in experiment.roles() {
            let (name, declared) = (role.name(), self.role_named(role.name()));
            if let Some(agents @ 2..) = declared.agents.filter(|_| role.agents() == 1) {
                found.push(format!(
                    "the game has {agents} agents of `{name}`, but the experiment has 1"
                ));
            }
            let library = declared.nodes.as_ref().and_then(|text| text.parse::<Library>().ok());
            let is_lacking =
                |node: &&str| library.as_ref().is_some_and(|all| all.signature(node).is_none());
            if let Some(node) = role.library().signatures().map(|node| node.name()).find(is_lacking)
            {
                found.push(format!(
                    "the experiment lists the node `{node}`, which the game does not declare"
                ));
            }
        }
        found
    }
}

/// A case's own [numbers of agents](Case::with_agents) are left out.
impl From<&Description> for Declaration {
    fn from(game: &Description) -> Self {
        let cases = |is_held_out| {
            let cases = game.cases().iter().filter(|case| case.is_held_out() == is_held_out);
            cases.map(|case| case.name().to_owned()).collect()
        };
        let named = |role: &Role| (role.name().to_owned(), DeclaredRole::of(role));
        Self {
            role: Some(game.role().name().to_owned()),
            main: DeclaredRole::of(game.role()),
            roles: game.roles()[1..].iter().map(named).collect(),
            cases: cases(false),
            held_out: cases(true),
            deterministic: game.is_deterministic(),
        }
    }
}
