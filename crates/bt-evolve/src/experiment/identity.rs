//! An experiment as one table of settings, and what two experiments must share to give the same search.

use std::collections::BTreeMap;

use serde::Serialize;
use toml::{Table, Value};

use super::{Experiment, Mode, RoleSettings};
use crate::stats::Fingerprint;

/// The prefix of a value that is the hash of a long text.
pub(crate) const DIGEST_PREFIX: char = '#';

/// The keys that may change when a run is resumed, because they only say how far it goes and how
/// its end is scored.
const FREE_ON_RESUME: [&str; 8] = [
    "evolution.generations",
    "evolution.trials",
    "evolution.agent_steps",
    "evolution.minutes",
    "evolution.target",
    "evolution.parallel_trials",
    "evolution.final_trials",
    "evolution.report_trials",
];

pub(crate) fn to_table(settings: &impl Serialize) -> Table {
    Table::try_from(settings).expect("checked settings are plain data")
}

impl Experiment {
    /// Every setting with its default filled in, apart from the paths of trees.
    pub(crate) fn to_table(&self) -> Table {
        let roles = self.world.roles()[1..].iter().map(|role| role.name());
        let roles = roles.map(|name| (name.to_owned(), self.role_table(name).into()));
        let mut table = Table::new();
        table.insert("world".to_owned(), self.world_settings.table.clone().into());
        table.insert("evolution".to_owned(), to_table(&self.evolution).into());
        table.extend(self.main.to_table());
        table.insert("roles".to_owned(), Value::Table(roles.collect()));
        table
    }

    fn role_table(&self, name: &str) -> Table {
        let (mode, mut table) = match self.others.iter().find(|other| other.role == name) {
            Some(other) if other.evolves => (Mode::Evolve, other.settings.to_table()),
            Some(other) => (Mode::Fixed, other.settings.to_table()),
            None => (Mode::Off, Table::new()),
        };
        table.insert("mode".to_owned(), Value::try_from(mode).expect("a mode is a word"));
        table
    }

    /// Whether every tree gets the same trials and outcomes from an [`Evaluation`](crate::Evaluation) of
    /// either experiment. The fitness functions and the numbers of trials may differ.
    pub fn has_same_trials(&self, other: &Self) -> bool {
        let (world, role, other_role) = (&self.world, self.world.role(), other.world.role());
        let has_same_opponents =
            |case| self.opponents().casts(case).eq(other.opponents().casts(case));
        self.evolution.seed == other.evolution.seed
            && self.world_settings == other.world_settings
            && world.cases() == other.world.cases()
            && (role.name(), role.agents()) == (other_role.name(), other_role.agents())
            && role.measures().names().eq(other_role.measures().names())
            && world.cases().iter().all(has_same_opponents)
    }

    /// Returns every setting that a checkpoint depends on, by key. A file is represented by the
    /// hash of its contents.
    pub(crate) fn identity(&self) -> BTreeMap<String, String> {
        let mut identity = BTreeMap::new();
        flatten("", &self.to_table(), &mut identity);
        identity.retain(|key, _| !FREE_ON_RESUME.contains(&key.as_str()));
        self.world_settings
            .free_keys
            .iter()
            .for_each(|key| _ = identity.remove(&format!("world.{key}")));
        let (world, role) = (&self.world, self.world.role());
        let measures = Vec::from_iter(role.measures().names());
        let game = (role.name(), role.agents(), measures, world.cases(), world.is_deterministic());
        identity.insert("evolution.population".to_owned(), self.population().to_string());
        let operators = self.operators.iter().map(|(operator, chance)| (operator.name(), chance));
        let contents = [
            ("evolution.start".to_owned(), self.main.start_texts()),
            ("evolution.operators".to_owned(), json(&operators.collect::<Vec<_>>())),
            ("library".to_owned(), json(&(role.library().mapped(), role.library().generated()))),
            ("world".to_owned(), json(&game)),
        ];
        let mut contents = BTreeMap::from(contents);
        for other in &self.others {
            contents.insert(format!("roles.{}.start", other.role), other.settings.start_texts());
        }
        for (key, _, text) in &self.world_settings.files {
            contents.entry(format!("world.{key}")).or_default().push_str(text);
        }
        identity.extend(contents.into_iter().map(|(key, text)| (key, digest(&text))));
        identity
    }
}

impl RoleSettings {
    fn to_table(&self) -> Table {
        let terms =
            self.fitness.terms().map(|(name, term)| (name.to_owned(), to_table(term).into()));
        Table::from_iter([
            ("fitness".to_owned(), Value::Table(terms.collect())),
            ("library".to_owned(), to_table(&self.primitives).into()),
        ])
    }

    fn start_texts(&self) -> String {
        self.starts.iter().map(|start| format!("{}\n", start.clone().bare())).collect()
    }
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
