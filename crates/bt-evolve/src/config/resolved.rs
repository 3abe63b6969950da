//! Writes an experiment as files, with every default filled in.

use std::path::Path;

use bt_chromosome::{Document, Tree};
use bt_files::{relative_path, resolve_path};
use bt_world::Starter;
use toml::{Table, Value};

use super::{EXPERIMENT_FILE, VERSION, role_folder};
use crate::experiment::{Experiment, start_name};

/// The first line of a run's experiment file.
pub(crate) const RESOLVED_HEADER: &str =
    "# The experiment of this run, with every default filled in.";

/// The text of a tree's file.
pub(crate) fn kdl(tree: &Tree) -> String {
    Document::from(tree.clone()).to_string()
}

impl Experiment {
    /// Returns all the files of this experiment, from which a machine that has none of them can
    /// [load](Self::load_over) it again. A combiner and operators that were added in code are left out.
    pub fn to_starter(&self) -> Starter {
        let mut table = Table::from_iter([("version".to_owned(), VERSION.into())]);
        table.extend(self.to_table());
        let mut files = Vec::new();
        let mut add_tree = |path: String, tree: &Tree| {
            files.push((path.clone(), kdl(tree)));
            Value::from(path)
        };
        for (role, settings) in self.role_settings() {
            let path = |number| format!("{}{}.kdl", role_folder(role), start_name(number));
            let starts = (1..).map(path).zip(&settings.starts);
            let mut paths = Vec::from_iter(starts.map(|(path, tree)| add_tree(path, tree)));
            let paths = if paths.len() == 1 { paths.remove(0) } else { paths.into() };
            match role {
                Some(role) => insert(&mut table["roles"][role], "start", paths),
                None => insert(&mut table["evolution"], "start", paths),
            }
        }
        let references = self.references();
        let paths = references.map(|(name, tree)| add_tree(format!("references/{name}.kdl"), tree));
        insert(&mut table["evolution"], "references", Value::Array(paths.collect()));
        let world_files = self.world_settings.files.iter();
        files.extend(world_files.map(|(_, path, text)| (path.clone(), text.clone())));
        files.push((EXPERIMENT_FILE.to_owned(), format!("{RESOLVED_HEADER}\n{table}")));
        files.into_iter().collect()
    }

    /// The same for a run folder. Paths of other folders start from there, so that a project can be moved with its runs.
    pub(crate) fn to_starter_in(&self, folder: &Path) -> Starter {
        let mut moved = self.clone();
        for key in &self.world_settings.folder_keys {
            if let Some(Value::String(path)) = moved.world_settings.table.get_mut(key) {
                let way = relative_path(Path::new(path), &resolve_path(folder));
                *path = way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            }
        }
        moved.to_starter()
    }
}

fn insert(table: &mut Value, key: &str, value: Value) {
    if let Value::Table(table) = table {
        table.insert(key.to_owned(), value);
    }
}
