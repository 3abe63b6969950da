//! Reads an experiment from TOML.

use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Format, Library, MAX_NODES, Tree};
use bt_files::{Diagnostic, Diagnostics, Source};
use bt_world::{Loadable, Starter};
use fitness_events::Fitness;
use serde::Deserialize;
use toml::Value;

use super::layers::{BUDGET_KEYS, Layers, Reader, merge};
use super::world_table::{WorldLoader, read_world};
use super::{VERSION, role_folder, top_files};
use crate::experiment::{Evolution, Experiment, Mode, RoleSettings, retire_keys, to_table};
use crate::strategy::check_for_search;

const MAX_LISTED_TREES: usize = 1000;

impl Experiment {
    /// Loads and checks an experiment, and sets up its world.
    ///
    /// The world's [`Starter`] gives the defaults. `file` overrides those, and may also be a folder
    /// that holds an `experiment.toml`. Each of `settings`, written `TABLE.KEY=VALUE`, overrides
    /// the file in turn. A path is relative to the file that gives it, or to the current folder if
    /// a setting gives it.
    ///
    /// ```no_run
    /// # use std::path::Path;
    /// # use bt_evolve::{Experiment, External};
    /// let settings = ["evolution.seed=7".to_owned()];
    /// let (experiment, world) = Experiment::load::<External>(Some(Path::new("wolves")), &settings)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load<W: Loadable>(
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(Self, W), Diagnostics> {
        Self::load_over(W::starter(), file, settings)
    }

    /// Like [`load`](Self::load), but `starter` gives the defaults. It can hold a whole experiment
    /// that is in no file.
    pub fn load_over<W: Loadable>(
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(Self, W), Diagnostics> {
        Self::load_through(starter, file, settings, Self::read_file)
    }

    /// Sets up an experiment's world alone, without reading its trees. It also returns the files
    /// that it read.
    pub fn load_world<W: Loadable>(
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(W, Vec<PathBuf>), Diagnostics> {
        let layers = stack(W::starter(), file, settings, &Self::read_file)?;
        let (_, world) = keeping_world(|load| read_world(&layers, load))?;
        Ok((world, layers.files_read.take()))
    }

    /// Like [`load_over`](Self::load_over), but `read` gives the text of each file. An editor can use it to
    /// serve text that is not saved yet, or to refuse a path.
    pub fn load_through<W: Loadable>(
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
        read: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Result<(Self, W), Diagnostics> {
        let layers = stack(starter, file, settings, &read)?;
        keeping_world(|load| Self::read(&layers, load))
    }

    /// Reads one of an experiment's files from the disk, as [`load`](Self::load) does.
    pub fn read_file(path: &Path) -> Result<Source, Diagnostic> {
        Format::of(path).unwrap_or(Format::Kdl).read(path)
    }

    fn read(layers: &Layers, load: &mut WorldLoader<'_>) -> Result<Self, Diagnostics> {
        let (description, world_settings) = read_world(layers, load)?;
        let mut experiment = Self::new(description, Tree::default(), Fitness::new());
        experiment.world_settings = world_settings;
        experiment.main =
            read_role(layers, &[], &["evolution"], experiment.description().role().library())?;
        experiment.read_evolution(layers)?;
        experiment.read_roles(layers)?;
        check_for_search(&experiment)
            .map_err(|problem| problem.errors.at(layers.location(&problem.key)))?;
        experiment.sources = layers.files_read.take();
        Ok(experiment)
    }

    fn read_evolution(&mut self, layers: &Layers) -> Result<(), Diagnostic> {
        let mut given = layers.table_at(&["evolution"])?;
        given.remove("start");
        self.retired_keys = retire_keys(&mut given);
        if let Some(paths) = given.remove("references") {
            let key = ["evolution", "references"];
            let paths: Vec<String> = layers.parse(&key, paths, &[])?;
            for (path, tree) in paths.iter().zip(read_trees(
                layers,
                &key,
                &paths,
                self.description().role().library(),
            )?) {
                let (file, name) = Document::split_path(Path::new(path));
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                self.add_reference(name.unwrap_or(&stem), tree);
            }
        }
        let preset = given
            .get("preset")
            .map(|preset| layers.parse(&["evolution", "preset"], preset.clone(), &[]));
        let mut settings = to_table(&Evolution::new(preset.transpose()?.unwrap_or_default()));
        if BUDGET_KEYS.iter().any(|&key| given.contains_key(key)) {
            settings.retain(|key, _| !BUDGET_KEYS.contains(&key));
        }
        merge(&mut settings, given);
        *self.evolution_mut() =
            layers.parse(&["evolution"], settings.into(), &["start", "references"])?;
        Ok(())
    }

    fn read_roles(&mut self, layers: &Layers) -> Result<(), Diagnostic> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Rest {
            mode: Option<Mode>,
        }

        const ROLE_KEYS: [&str; 3] = ["start", "fitness", "library"];
        for name in layers.table_at(&["roles"])?.keys() {
            let key = ["roles", name];
            let role = self
                .description()
                .find_role(name)
                .map_err(|error| error.at(layers.location(&key)))?;
            let mut rest = layers.table_at(&key)?;
            rest.retain(|key, _| !ROLE_KEYS.contains(&key));
            let mode =
                layers.parse::<Rest>(&key, rest.into(), &ROLE_KEYS)?.mode.unwrap_or(Mode::Evolve);
            if mode != Mode::Off {
                let settings = read_role(layers, &key, &key, role.library())?;
                self.set_role(name, mode == Mode::Evolve, settings);
            } else if layers.is_touched_after(&key, "mode") {
                let message = format!("this has no effect while `roles.{name}.mode` is \"off\"");
                let error = Diagnostic::error(message).at(layers.location(&key));
                return Err(error.with_help("set that to \"fixed\" or \"evolve\""));
            }
        }
        Ok(())
    }
}

/// Runs code that knows a world only by its description, and returns the world beside its result. That code
/// is then compiled once, and not for each game.
fn keeping_world<W: Loadable, T>(
    read: impl FnOnce(&mut WorldLoader<'_>) -> Result<T, Diagnostics>,
) -> Result<(T, W), Diagnostics> {
    let mut world = None;
    let result = read(&mut |table| Ok(world.insert(W::load(table)?).describe()))?;
    Ok((result, world.expect("reading succeeds only once the world has been loaded")))
}

pub(super) fn stack<'a>(
    starter: Starter,
    file: Option<&Path>,
    settings: &[String],
    read: Reader<'a>,
) -> Result<Layers<'a>, Diagnostic> {
    let mut layers = Layers::new(starter, read)?;
    file.into_iter().try_for_each(|file| layers.add_file(file))?;
    settings.iter().try_for_each(|setting| layers.add_override(setting))?;
    check_top_level(&layers)?;
    Ok(layers)
}

fn check_top_level(layers: &Layers) -> Result<(), Diagnostic> {
    if let Some(version) = layers.table.get("version") {
        let version: u64 = layers.parse(&["version"], version.clone(), &[])?;
        Diagnostic::check_version("experiment", version, VERSION)
            .map_err(|error| error.at(layers.location(&["version"])))?;
    }
    let tables = ["world", "evolution", "fitness", "library", "roles"];
    let Some((key, value)) =
        layers.table.iter().find(|(key, _)| *key != "version" && !tables.contains(&key.as_str()))
    else {
        return Ok(());
    };
    let error = if value.is_table() {
        Diagnostic::unknown("table", key, tables)
    } else {
        Diagnostic::error(format!("`{key}` stands outside any table"))
            .with_help("put it under [world], [evolution], [fitness] or [library]")
    };
    Err(error.at(layers.location(&[key])))
}

/// Reads `fitness` and `library` from one table, and `start` from another.
fn read_role(
    layers: &Layers,
    tables: &[&str],
    start: &[&str],
    nodes: &Library,
) -> Result<RoleSettings, Diagnostic> {
    let library = [tables, &["library"]].concat();
    Ok(RoleSettings {
        fitness: read_fitness(layers, &[tables, &["fitness"]].concat())?,
        primitives: layers.parse(&library, layers.table_at(&library)?.into(), &[])?,
        starts: read_starts(layers, start, nodes)?,
    })
}

fn read_fitness(layers: &Layers, key: &[&str]) -> Result<Fitness, Diagnostic> {
    layers.table_at(key)?.into_iter().try_fold(Fitness::new(), |fitness, (name, mut term)| {
        if term.get("weight").and_then(Value::as_str) == Some("start") {
            let error = Diagnostic::error(format!(
                "`{name}` must say on which side of the start tree's mean to stay"
            ));
            let help = r#"write { at_most = "start" } or { at_least = "start" }"#;
            return Err(error.at(layers.location(&[key, &[&name]].concat())).with_help(help));
        }
        if let Value::Table(term) = &mut term {
            term.entry("measure").or_insert(name.as_str().into());
            // An empty curve takes away the one from a lower layer.
            term.retain(|key, value| {
                key != "curve" || value.as_array().is_none_or(|points| !points.is_empty())
            });
        }
        Ok(fitness.with_term(&name, layers.parse(&[key, &[&name]].concat(), term, &[])?))
    })
}

/// Reads `start`, which is a path or a list of paths. A run folder stands for that run's top trees
/// of this role. Without any path, the start tree is the empty tree.
fn read_starts(layers: &Layers, within: &[&str], nodes: &Library) -> Result<Vec<Tree>, Diagnostic> {
    let key = &[within, &["start"]].concat();
    let paths: Vec<String> = match layers.table_at(within)?.remove("start") {
        None => Vec::new(),
        Some(Value::String(path)) => vec![path],
        Some(list) => layers.parse(key, list, &[])?,
    };
    let role = role_folder(within.get(1).copied());
    let mut all = Vec::new();
    for path in paths {
        let Some(folder) = layers.find(key, &path).filter(|found| found.is_dir()) else {
            all.push(path);
            continue;
        };
        let files = Vec::from_iter(top_files(&role).filter(|file| folder.join(file).exists()));
        if files.is_empty() {
            let message = format!(
                "`{path}` is a folder, but not that of a run in which this role has evolved"
            );
            let error = Diagnostic::error(message).at(layers.location(key));
            return Err(error.with_help("give a run's own folder, or tree files"));
        }
        all.extend(files.iter().map(|file| format!("{path}/{file}")));
    }
    let starts = read_trees(layers, key, &all, nodes)?;
    Ok(if starts.is_empty() { vec![Tree::default()] } else { starts })
}

fn read_trees(
    layers: &Layers,
    key: &[&str],
    paths: &[String],
    library: &Library,
) -> Result<Vec<Tree>, Diagnostic> {
    let mut nodes = 0;
    let read = |path: &String| {
        let tree = read_tree(layers, key, path, library)?;
        nodes += tree.size();
        if paths.len() > MAX_LISTED_TREES || nodes > MAX_NODES {
            let most = format!("{MAX_LISTED_TREES} trees, with {MAX_NODES} nodes in all");
            let error = Diagnostic::error(format!("`{}` takes at most {most}", key.join(".")));
            return Err(error.at(layers.location(key)));
        }
        Ok(tree)
    };
    paths.iter().map(read).collect()
}

fn read_tree(
    layers: &Layers,
    key: &[&str],
    path: &str,
    library: &Library,
) -> Result<Tree, Diagnostic> {
    let (file, tree) = Document::split_path(Path::new(path));
    let mut document =
        Document::parse(&layers.read(key, &file.to_string_lossy())?, Format::of(&file)?)?;
    if let Some(name) = tree {
        document.set_main(name).map_err(|error| error.at(layers.location(key)))?;
    }
    document.link_for(library)
}
