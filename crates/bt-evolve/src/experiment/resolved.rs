//! An experiment with every default filled in, as the files of a run folder.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use serde::Serialize;
use toml::{Table, Value};

use super::roles::Mode;
use super::{Experiment, Party};
use crate::digest::Fingerprint;
use crate::run::kdl;

pub(crate) const EXPERIMENT_FILE: &str = "experiment.toml";
pub(super) const VERSION: u32 = 1;

/// The first line of a run's experiment file.
pub(crate) const RESOLVED_HEADER: &str =
    "# The experiment of this run, with every default filled in.";

/// Marks a value that stands for a long text.
pub(crate) const DIGEST_PREFIX: char = '#';

/// The keys that only say how far a run goes and how its end is scored.
const FREE_ON_RESUME: [&str; 7] = [
    "evolution.generations",
    "evolution.trials",
    "evolution.agent_steps",
    "evolution.minutes",
    "evolution.final_trials",
    "evolution.report_trials",
    "evolution.references",
];

pub(super) fn to_table(settings: &impl Serialize) -> Table {
    Table::try_from(settings).expect("checked settings are plain data")
}

impl Experiment {
    /// The path and the text of each file. Loading the last gives this experiment again, but for a
    /// combiner and operators that were added in code.
    pub(crate) fn files(&self) -> Vec<(String, String)> {
        let starts = self.parties().flat_map(|(folder, party)| party.start_files(folder));
        let mut files = Vec::from_iter(starts.map(|(path, tree)| (path, kdl(tree))));
        files.extend(self.references().map(|(name, tree)| (reference_file(name), kdl(tree))));
        files.extend(
            self.world_settings.files.iter().map(|(_, path, text)| (path.clone(), text.clone())),
        );
        files.push((EXPERIMENT_FILE.to_owned(), format!("{RESOLVED_HEADER}\n{}", self.resolved())));
        files
    }

    /// Each role that runs trees, with the folder for its files.
    fn parties(&self) -> impl Iterator<Item = (String, &Party)> {
        let others = self.others.iter().map(|other| (role_folder(&other.role), &other.party));
        [(String::new(), &self.own)].into_iter().chain(others)
    }

    fn resolved_role(&self, name: &str) -> Table {
        let mode = |mode: Mode| ("mode".to_owned(), Value::try_from(mode).expect("it is a word"));
        let Some(other) = self.others.iter().find(|other| other.role == name) else {
            return Table::from_iter([mode(Mode::Off)]);
        };
        Table::from_iter([
            mode(if other.evolves { Mode::Evolve } else { Mode::Fixed }),
            ("start".to_owned(), other.party.start_paths(role_folder(name))),
            ("fitness".to_owned(), other.party.terms()),
            ("library".to_owned(), to_table(&other.party.offer).into()),
        ])
    }

    fn resolved(&self) -> Table {
        let mut evolution = to_table(&self.evolution);
        let references = self.references().map(|(name, _)| Value::from(reference_file(name)));
        evolution.insert("start".to_owned(), self.own.start_paths(String::new()));
        evolution.insert("references".to_owned(), Value::Array(references.collect()));
        let roles = self.world.roles()[1..].iter().map(|role| role.name());
        let roles = roles.map(|name| (name.to_owned(), self.resolved_role(name).into()));
        let tables = [
            ("version", VERSION.into()),
            ("world", self.world_settings.table.clone().into()),
            ("evolution", evolution.into()),
            ("fitness", self.own.terms()),
            ("library", to_table(&self.own.offer).into()),
            ("roles", Value::Table(roles.collect())),
        ];
        tables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// All that a checkpoint depends on, by key. Files stand for their contents.
    pub(crate) fn identity(&self) -> BTreeMap<String, String> {
        let mut identity = BTreeMap::new();
        flatten("", &self.resolved(), &mut identity);
        identity.retain(|key, _| key != "version" && !FREE_ON_RESUME.contains(&key.as_str()));
        let (world, role) = (&self.world, self.world.role());
        let game = (
            role.name(),
            role.agents(),
            Vec::from_iter(role.measures().names()),
            world.cases(),
            world.is_deterministic(),
        );
        identity.insert("evolution.population".to_owned(), self.population().to_string());
        let operators = self.operators.iter().map(|(operator, chance)| (operator.name(), chance));
        let contents = [
            ("evolution.start".to_owned(), self.own.start_texts()),
            ("evolution.operators".to_owned(), json(&operators.collect::<Vec<_>>())),
            ("library".to_owned(), json(&(role.library().mapped(), role.library().generated()))),
            ("world".to_owned(), json(&game)),
        ];
        let mut contents = BTreeMap::from(contents);
        for other in &self.others {
            contents.insert(format!("roles.{}.start", other.role), other.party.start_texts());
        }
        for (key, _, text) in &self.world_settings.files {
            contents.entry(format!("world.{key}")).or_default().push_str(text);
        }
        identity.extend(contents.into_iter().map(|(key, text)| (key, digest(&text))));
        identity
    }
}

impl Party {
    fn start_files(&self, folder: String) -> impl Iterator<Item = (String, &Tree)> {
        let path = move |number| format!("{folder}{}.kdl", start_name(number));
        (1..).map(path).zip(&self.starts)
    }

    fn start_paths(&self, folder: String) -> Value {
        let mut paths = Vec::from_iter(self.start_files(folder).map(|(path, _)| Value::from(path)));
        if paths.len() == 1 { paths.remove(0) } else { paths.into() }
    }

    fn start_texts(&self) -> String {
        self.starts.iter().map(|start| format!("{}\n", start.clone().bare())).collect()
    }

    fn terms(&self) -> Value {
        let terms =
            self.fitness.terms().map(|(name, term)| (name.to_owned(), to_table(term).into()));
        Value::Table(terms.collect())
    }
}

/// The name of a start tree, by its number from 1.
pub(crate) fn start_name(number: usize) -> String {
    if number == 1 { "start".to_owned() } else { format!("start-{number}") }
}

pub(crate) fn role_folder(role: &str) -> String {
    format!("roles/{role}/")
}

fn reference_file(name: &str) -> String {
    format!("references/{name}.kdl")
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data can be serialized")
}

fn flatten(prefix: &str, table: &Table, flat: &mut BTreeMap<String, String>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, flat),
            _ => drop(flat.insert(format!("{prefix}{key}"), value.to_string())),
        }
    }
}

fn digest(text: &str) -> String {
    format!("{DIGEST_PREFIX}{}", String::from(Fingerprint::of_text(text)))
}
