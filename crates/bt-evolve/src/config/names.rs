//! The names of the files in a run folder that an experiment can be loaded from.

use bt_world::Starter;

use crate::strategy::TOP_TREES;

pub(crate) const EXPERIMENT_FILE: &str = Starter::EXPERIMENT_FILE;

/// The folder of a role's files. That of the main role, which has no name here, is the run folder itself.
pub(crate) fn role_folder(role: Option<&str>) -> String {
    role.map(|role| format!("roles/{}/", bt_files::portable_name(role))).unwrap_or_default()
}

/// The files of a role's best trees, in its folder.
pub(crate) fn top_files(folder: &str) -> impl Iterator<Item = String> {
    (1..=TOP_TREES).map(move |rank| format!("{folder}top/{rank}.kdl"))
}
