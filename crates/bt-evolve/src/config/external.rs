//! A game in another engine, as its experiment file describes it.

use std::collections::BTreeMap;
use std::path::Path;

use bt_chromosome::{Format, Library};
use bt_files::{Diagnostic, Diagnostics};
use bt_world::{
    Case, Description, Failure, Loadable, Outcome, Role, Starter, Trial, World, WorldTable,
};
use fitness_events::{Measures, TREE_SIZE};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MAX_AGENTS: usize = 100_000;

/// A game that describes itself in the table `[world]` of its experiment, and plays its trials itself by
/// [ask and tell](crate::AskTell). A [`Tally`](crate::Tally) collects the measures of one trial.
///
/// ```toml
/// [world]
/// nodes = "nodes.kdl"            # its node library
/// measures = ["caught"]          # what it measures about each agent
/// role = "wolf"                  # default: "agent"
/// agents = 4                     # in one trial; default: 1
/// trial_measures = ["seconds"]   # what it measures about the whole trial
/// cases = ["meadow", "forest"]   # default: one called "default"
/// held_out = ["swamp"]           # cases for the final scoring alone
/// deterministic = false
/// roles.sheep = { nodes = "sheep.kdl", measures = ["grass"], agents = 9 }
/// game = { speed = 2.5 }         # anything, for the game to read
/// ```
#[derive(Clone, Debug)]
pub struct External {
    description: Description,
    settings: toml::Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    nodes: Option<String>,
    agents: Option<usize>,
    #[serde(default)]
    measures: Vec<String>,
    #[serde(default)]
    trial_measures: Vec<String>,
}

impl External {
    /// Reads the table `[world.game]`.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        serde_path_to_error::deserialize(self.settings.clone()).map_err(|error| {
            let cause = error.inner().message();
            Diagnostic::error(format!("in `world.game`, at `{}`: {cause}", error.path()))
        })
    }
}

impl World for External {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn play(&self, _: &Trial) -> Result<Outcome, Failure> {
        Err(Failure::new("only the game's own program can play its trials"))
    }
}

impl Loadable for External {
    fn starter() -> Starter {
        Starter::new("version = 1")
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let name = table.take("role")?.unwrap_or_else(|| "agent".to_owned());
        let main = Declared {
            nodes: table.take("nodes")?,
            agents: table.take("agents")?,
            measures: table.take_list("measures")?,
            trial_measures: table.take_list("trial_measures")?,
        };
        let mut description = Description::new(main.role(&name, "", table)?);
        let others: BTreeMap<String, Declared> = table.take("roles")?.unwrap_or_default();
        for (other, declared) in others {
            if other == name || other.contains(['.', '/', '\\']) {
                let problem = format!("cannot have one called `{other}`");
                return Err(table.error("roles", &problem).into());
            }
            let role = declared.role(&other, &format!("roles.{other}."), table)?;
            description = description.with_role(role);
        }
        let mut cases = Vec::from_iter(table.take_list("cases")?.iter().map(Case::from));
        cases.extend(cases.is_empty().then(|| description.cases()[0].clone()));
        cases.extend(table.take_list("held_out")?.iter().map(|name| Case::new(name).held_out()));
        description = description.with_cases(cases);
        if table.take("deterministic")?.unwrap_or(false) {
            description = description.deterministic();
        }
        let settings = table.take("game")?.unwrap_or_default();
        Ok(Self { description, settings })
    }
}

impl Declared {
    /// `within` is the prefix of this role's keys within `[world]`, such as `roles.sheep.`.
    fn role(
        self,
        name: &str,
        within: &str,
        table: &mut WorldTable<'_>,
    ) -> Result<Role, Diagnostic> {
        let key = |key: &str| format!("{within}{key}");
        let path = self
            .nodes
            .ok_or_else(|| table.error(&key("nodes"), "must name the game's node library"))?;
        let library =
            Library::parse(&table.read_file(&key("nodes"), &path)?, Format::of(Path::new(&path))?)?;
        let agents = table.within(&key("agents"), self.agents.unwrap_or(1), 1..=MAX_AGENTS)?;
        let mut measures = Measures::from_iter(self.measures.iter().map(String::as_str));
        self.trial_measures.iter().for_each(|name| _ = measures.register_for_trial(name));
        let listed = self.measures.len() + self.trial_measures.len();
        if measures.names().len() < listed.max(1) || measures.key(TREE_SIZE).is_some() {
            let problem =
                format!("must list what the game measures, each once, and not `{TREE_SIZE}`");
            return Err(table.error(&key("measures"), &problem));
        }
        Ok(Role::new(name, agents, library, measures))
    }
}
