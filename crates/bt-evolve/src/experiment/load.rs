//! Reads an experiment from TOML.

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document, Format, MAX_NODES, Source, Tree};
use fitness_events::Fitness;
use serde::Deserialize;
use toml::{Table, Value};

use super::layers::{BUDGET_KEYS, Layers, Reader, merge};
use super::resolved::{VERSION, role_folder};
use super::roles::Mode;
use super::{EXPERIMENT_FILE, Evolution, Experiment, Party, WorldTable};
use crate::World;
use crate::run::top_files;

const MAX_LISTED_TREES: usize = 1000;

/// A [`World`] that can be set up from an experiment file.
pub trait Loadable: World + Send + Sized + 'static {
    /// The files of the default experiment.
    fn starter() -> Starter;

    /// Sets the world up from the table `[world]`.
    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics>;

    /// The words that an editor is to offer for a key of `[world]`, such as the names of built-in maps.
    fn choices(_key: &str) -> Vec<String> {
        Vec::new()
    }
}

/// The files that a new project starts with. Its `experiment.toml` also gives the defaults: a user's
/// file need only say what differs, but one that has `[fitness]` must give every term.
#[derive(Clone, Debug)]
pub struct Starter {
    files: Vec<(String, String)>,
}

impl Starter {
    /// A starter with this text as its `experiment.toml`.
    pub fn new(experiment: &str) -> Self {
        Self { files: Vec::new() }.with_file(EXPERIMENT_FILE, experiment)
    }

    /// Adds a file that the experiment names, by its path relative to the experiment.
    #[must_use]
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// The path and the text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub(super) fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        let file = self.files().find(|(own, _)| *own == path);
        file.map(|(_, text)| Source::new(&format!("<default {path}>"), text))
            .ok_or_else(|| Diagnostic::error(format!("the game's starter has no file `{path}`")))
    }
}

/// From the path and the text of each file.
impl FromIterator<(String, String)> for Starter {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(files: I) -> Self {
        Self { files: Vec::from_iter(files) }
    }
}

impl Experiment {
    /// Loads and checks an experiment, and sets up its world.
    ///
    /// The world's [`Starter`] is overridden by `file` (or the one in that folder), and that by each of `settings`, which are
    /// written `TABLE.KEY=VALUE`. A path is relative to the file that gives it, and in a setting to
    /// the current folder.
    pub fn load<W: Loadable>(
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(Self, W), Diagnostics> {
        Self::load_over(W::starter(), file, settings)
    }

    /// The same with other defaults than the world's own. They may be a whole experiment that is in no file.
    pub fn load_over<W: Loadable>(
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(Self, W), Diagnostics> {
        Self::load_through(starter, file, settings, read_from_disk)
    }

    /// Sets up an experiment's world alone, without reading its trees. It also gives the files that it read.
    pub fn load_world<W: Loadable>(
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<(W, Vec<PathBuf>), Diagnostics> {
        let layers = stack(W::starter(), file, settings, &read_from_disk)?;
        let mut world_table = WorldTable::new(&layers, table(&layers, &["world"])?);
        let world = W::load(&mut world_table)?;
        world_table.finish()?;
        Ok((world, layers.files_read.take()))
    }

    /// The same, with `read` giving the text of each file. It can serve what an editor has not saved yet,
    /// or refuse a path.
    #[doc(hidden)]
    pub fn load_through<W: Loadable>(
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
        read: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Result<(Self, W), Diagnostics> {
        let layers = stack(starter, file, settings, &read)?;
        let mut world_table = WorldTable::new(&layers, table(&layers, &["world"])?);
        let world = W::load(&mut world_table)?;
        let mut experiment = Self::new(world.describe(), Tree::default(), Fitness::new());
        experiment.world_settings = world_table.finish()?;
        experiment.own = read_party(&layers, &[], &["evolution"])?;
        experiment.read_evolution(&layers)?;
        experiment.read_roles(&layers)?;
        experiment.check().map_err(|problem| problem.errors.at(layers.location(&problem.key)))?;
        experiment.sources = layers.files_read.take();
        Ok((experiment, world))
    }

    /// All its files, from which a machine that has none of them can [load](Self::load_over) it again. A
    /// combiner and operators that were added in code are left out.
    pub fn to_starter(&self) -> Starter {
        Starter { files: self.files() }
    }

    fn read_evolution(&mut self, layers: &Layers) -> Result<(), Diagnostic> {
        let mut given = table(layers, &["evolution"])?;
        given.remove("start");
        if let Some(paths) = given.remove("references") {
            let key = ["evolution", "references"];
            let paths: Vec<String> = layers.parse(&key, paths, &[])?;
            for (path, tree) in paths.iter().zip(read_trees(layers, &key, &paths)?) {
                let (file, name) = Document::split_path(Path::new(path));
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                self.add_reference(name.unwrap_or(&stem), tree);
            }
        }
        let preset = given
            .get("preset")
            .map(|preset| layers.parse(&["evolution", "preset"], preset.clone(), &[]));
        let mut settings =
            super::resolved::to_table(&Evolution::new(preset.transpose()?.unwrap_or_default()));
        if BUDGET_KEYS.iter().any(|&key| given.contains_key(key)) {
            settings.retain(|key, _| !BUDGET_KEYS.contains(&key));
        }
        merge(&mut settings, given);
        self.evolution = layers.parse(&["evolution"], settings.into(), &["start", "references"])?;
        Ok(())
    }

    fn read_roles(&mut self, layers: &Layers) -> Result<(), Diagnostic> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Rest {
            mode: Option<Mode>,
        }

        const PARTY: [&str; 3] = ["start", "fitness", "library"];
        for name in table(layers, &["roles"])?.keys() {
            let key = ["roles", name];
            self.world.find_role(name).map_err(|error| error.at(layers.location(&key)))?;
            let mut rest = table(layers, &key)?;
            rest.retain(|key, _| !PARTY.contains(&key));
            let mode =
                layers.parse::<Rest>(&key, rest.into(), &PARTY)?.mode.unwrap_or(Mode::Evolve);
            if mode != Mode::Off {
                self.set_role(name, mode == Mode::Evolve, read_party(layers, &key, &key)?);
            } else if layers.is_touched_after(&key, "mode") {
                let error = Diagnostic::error(format!(
                    "this has no effect while `roles.{name}.mode` is \"off\""
                ));
                return Err(error
                    .at(layers.location(&key))
                    .with_help("set that to \"fixed\" or \"evolve\""));
            }
        }
        Ok(())
    }
}

fn read_from_disk(path: &Path) -> Result<Source, Diagnostic> {
    Format::of(path).unwrap_or(Format::Kdl).read(path)
}

fn stack<'a>(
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

/// The table at a key, which is empty if it is not there.
fn table(layers: &Layers, key: &[&str]) -> Result<Table, Diagnostic> {
    let found = key.iter().try_fold(&layers.table, |table, name| match table.get(*name) {
        Some(Value::Table(inner)) => Ok(inner),
        other => Err(other.is_some()),
    });
    match found {
        Err(true) => Err(Diagnostic::error(format!("`{}` must be a table", key.join(".")))
            .at(layers.location(key))),
        found => Ok(found.cloned().unwrap_or_default()),
    }
}

/// Reads `fitness` and `library` from one table, and `start` from another.
fn read_party(layers: &Layers, tables: &[&str], start: &[&str]) -> Result<Party, Diagnostic> {
    let library = [tables, &["library"]].concat();
    Ok(Party {
        fitness: read_fitness(layers, &[tables, &["fitness"]].concat())?,
        offer: layers.parse(&library, table(layers, &library)?.into(), &[])?,
        starts: read_starts(layers, start)?,
    })
}

fn read_fitness(layers: &Layers, key: &[&str]) -> Result<Fitness, Diagnostic> {
    table(layers, key)?.into_iter().try_fold(Fitness::new(), |fitness, (name, mut term)| {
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

/// A path or a list of them. A run folder stands for its top trees of that role,
/// and no path for the empty tree.
fn read_starts(layers: &Layers, within: &[&str]) -> Result<Vec<Tree>, Diagnostic> {
    let key = &[within, &["start"]].concat();
    let paths: Vec<String> = match table(layers, within)?.remove("start") {
        None => Vec::new(),
        Some(Value::String(path)) => vec![path],
        Some(list) => layers.parse(key, list, &[])?,
    };
    let role = if let ["roles", name] = within { role_folder(name) } else { String::new() };
    let mut all = Vec::new();
    for path in paths {
        let Some(folder) = layers.find(key, &path).filter(|found| found.is_dir()) else {
            all.push(path);
            continue;
        };
        let files = Vec::from_iter(top_files(&role).filter(|file| folder.join(file).exists()));
        if files.is_empty() {
            let error = Diagnostic::error(format!(
                "`{path}` is a folder, but not that of a run in which this role has evolved"
            ));
            return Err(error
                .at(layers.location(key))
                .with_help("give a run's own folder, or tree files"));
        }
        all.extend(files.iter().map(|file| format!("{path}/{file}")));
    }
    let starts = read_trees(layers, key, &all)?;
    Ok(if starts.is_empty() { vec![Tree::default()] } else { starts })
}

fn read_trees(layers: &Layers, key: &[&str], paths: &[String]) -> Result<Vec<Tree>, Diagnostic> {
    let mut nodes = 0;
    let read = |path: &String| {
        let tree = read_tree(layers, key, path)?;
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

fn read_tree(layers: &Layers, key: &[&str], path: &str) -> Result<Tree, Diagnostic> {
    let (file, tree) = Document::split_path(Path::new(path));
    let mut document =
        Document::parse(&layers.read(key, &file.to_string_lossy())?, Format::of(&file)?)?;
    if let Some(name) = tree {
        document.set_main(name).map_err(|error| error.at(layers.location(key)))?;
    }
    document.link()
}
