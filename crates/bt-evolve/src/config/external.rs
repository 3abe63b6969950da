//! A game in another engine, as its experiment file describes it.

use std::path::Path;
use std::time::Duration;

use bt_chromosome::{Format, Library};
use bt_files::{Diagnostic, Diagnostics};
use bt_world::protocol::{Declaration, DeclaredRole};
use bt_world::{Description, Failure, Loadable, Outcome, Role, Starter, Trial, World, WorldTable};
use fitness_events::TREE_SIZE;
use serde::de::DeserializeOwned;
use toml::Table;

use super::EXPERIMENT_FILE;
use super::layers::merge;
use crate::exec::Launch;
use crate::experiment::to_table;

const MAX_AGENTS: usize = 100_000;

const TIMEOUT_SECONDS: f64 = 60.0;
const RETRIES: u32 = 3;

/// By default a game has as long for its start as for a trial, but at least this.
const LEAST_STARTUP_SECONDS: f64 = 10.0;

pub(super) const NO_COMMAND: &str = "the experiment has no `world.command`, so btlab cannot play this game's trials\n\
    help: name the program that plays them, as in command = [\"python\", \"game.py\"], or let the game's own \
    program run the search";

/// A game that is described in the table `[world]` of its experiment, and plays its trials itself. Either it runs the
/// search by [ask and tell](crate::AskTell), or a `Launcher` starts it. A [`Tally`](crate::Tally) collects the measures
/// of one trial.
///
/// ```toml
/// [world]
/// command = ["./wolves"]         # the program that btlab starts, if it is to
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
    settings: Table,
    launch: Option<Launch>,
}

impl External {
    /// Returns the files of an experiment whose `[world]` says what a game has declared, unless `over` says otherwise.
    pub fn starter_of(mut declaration: Declaration, over: &Starter) -> Starter {
        let mut files = Vec::new();
        let roles = [&mut declaration.main].into_iter().chain(declaration.roles.values_mut());
        for (number, nodes) in (1..).zip(roles.filter_map(|role| role.nodes.as_mut())) {
            let name = if number == 1 {
                "declared.kdl".to_owned()
            } else {
                format!("declared-{number}.kdl")
            };
            files.push((name.clone(), std::mem::replace(nodes, name)));
        }
        let mut table = Table::from_iter([("world".to_owned(), to_table(&declaration).into())]);
        for (name, text) in over.files() {
            if name == EXPERIMENT_FILE {
                merge(&mut table, text.parse().unwrap_or_default());
            } else {
                files.push((name.to_owned(), text.to_owned()));
            }
        }
        files.into_iter().chain([(EXPERIMENT_FILE.to_owned(), table.to_string())]).collect()
    }

    /// How the game is started, if the experiment has a `command`.
    pub fn launch(&self) -> Option<&Launch> {
        self.launch.as_ref()
    }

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
        Err(match self.launch {
            Some(_) => {
                Failure::fatal("only a `Launcher` starts the game that `world.command` names")
            }
            None => Failure::fatal(NO_COMMAND),
        })
    }
}

impl Loadable for External {
    fn starter() -> Starter {
        Starter::new("version = 1")
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let launch = read_launch(table)?;
        let name = table.take("role")?.unwrap_or_else(|| Declaration::DEFAULT_ROLE.to_owned());
        let main = load_role(take_main_role(table)?, &name, "", table)?;
        let (mut declared, mut others) = (Declaration::default(), Vec::new());
        declared.roles = table.take("roles")?.unwrap_or_default();
        for (other, role) in std::mem::take(&mut declared.roles) {
            if other == name || other.contains(['.', '/', '\\']) {
                let problem = format!("cannot have one called `{other}`");
                return Err(table.error("roles", &problem).into());
            }
            others.push(load_role(role, &other, &format!("roles.{other}."), table)?);
        }
        declared.cases = table.take_list("cases")?;
        declared.held_out = table.take_list("held_out")?;
        declared.deterministic = table.take("deterministic")?.unwrap_or(false);
        let settings = table.take("game")?.unwrap_or_default();
        Ok(Self { description: declared.with_roles(main, others), settings, launch })
    }
}

/// Reads `command` and the keys that go with it. None of them changes an outcome, as far as btlab can know.
pub(super) fn read_launch(table: &mut WorldTable<'_>) -> Result<Option<Launch>, Diagnostic> {
    let mut command = table.take_list("command")?.into_iter();
    let mut seconds = |key: &str, default: f64| {
        let given = table.take(key)?.unwrap_or(default);
        table.within(key, given, 0.001..=1e6)
    };
    let timeout = seconds("timeout_seconds", TIMEOUT_SECONDS)?;
    let startup = seconds("startup_seconds", timeout.max(LEAST_STARTUP_SECONDS))?;
    let retries = table.take("retries")?.unwrap_or(RETRIES);
    let retries = table.within("retries", retries, 0..=100)?;
    for key in ["command", "folder", "timeout_seconds", "startup_seconds", "retries"] {
        table.allow_change(key);
    }
    let Some(program) = command.next() else { return table.take::<String>("folder").map(|_| None) };
    let [timeout, startup] = [timeout, startup].map(Duration::from_secs_f64);
    let (arguments, folder) = (command.collect(), table.take_folder("folder")?);
    Ok(Some(Launch { program, arguments, folder, timeout, startup, retries }))
}

pub(super) fn take_main_role(table: &mut WorldTable<'_>) -> Result<DeclaredRole, Diagnostic> {
    Ok(DeclaredRole {
        nodes: table.take("nodes")?,
        agents: table.take("agents")?,
        measures: table.take_list("measures")?,
        trial_measures: table.take_list("trial_measures")?,
    })
}

/// `within` is the prefix of this role's keys within `[world]`, such as `roles.sheep.`.
fn load_role(
    role: DeclaredRole,
    name: &str,
    within: &str,
    table: &mut WorldTable<'_>,
) -> Result<Role, Diagnostic> {
    let (key, measures) = (|key: &str| format!("{within}{key}"), role.all_measures());
    let path = role
        .nodes
        .ok_or_else(|| table.error(&key("nodes"), "must name the game's node library"))?;
    let library =
        Library::parse(&table.read_file(&key("nodes"), &path)?, Format::of(Path::new(&path))?)?;
    let agents = table.within(&key("agents"), role.agents.unwrap_or(1) as usize, 1..=MAX_AGENTS)?;
    let listed = role.measures.len() + role.trial_measures.len();
    if measures.names().len() < listed.max(1) || measures.key(TREE_SIZE).is_some() {
        let problem = format!("must list what the game measures, each once, and not `{TREE_SIZE}`");
        return Err(table.error(&key("measures"), &problem));
    }
    Ok(Role::new(name, agents, library, measures))
}
