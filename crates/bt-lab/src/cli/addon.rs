//! Puts the Godot addon into a new project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bt_evolve::Error;

use super::home::program_folder;
use crate::support::output::note;
use crate::support::path_error;

/// Where the addon comes from.
pub(super) enum Addon {
    /// The folder of a built addon.
    Built(PathBuf),
    /// A checkout of btlab, which can build it.
    Checkout(PathBuf),
}

impl Addon {
    /// Its place in a project.
    pub(super) const FOLDER: &str = "addons/btlab";

    /// The addon has this program in `bin/PLATFORM`.
    pub(super) fn around_this_program() -> Option<Self> {
        let folder = program_folder()?.ancestors().nth(2)?.to_owned();
        folder.join("btlab.gdextension").is_file().then_some(Self::Built(folder))
    }

    /// Whether a project in that folder would be copied into itself.
    pub(super) fn holds(&self, project: &Path) -> bool {
        matches!(self, Self::Built(folder) if bt_files::resolve_path(project).starts_with(folder))
    }

    pub(super) fn install(self, project: &Path) -> Result<(), Error> {
        let failure = match self {
            Self::Built(folder) => {
                copy(&folder, &project.join(Self::FOLDER)).err().map(|cause| cause.to_string())
            }
            Self::Checkout(checkout) => {
                note("building the addon, which takes some minutes the first time");
                let mut cargo = Command::new("cargo");
                cargo.args(["xtask", "godot", "--into"]).arg(bt_files::resolve_path(project));
                match cargo.current_dir(checkout).stdout(Stdio::null()).status() {
                    Ok(status) => (!status.success()).then(|| "its build has failed".to_owned()),
                    Err(cause) => Some(format!("cannot run cargo: {cause}")),
                }
            }
        };
        let help = "the other files have been written, so unpack the addon's zip there";
        failure.map_or(Ok(()), |cause| {
            Err(path_error(project, &format!("has not got the addon: {cause}"), help))
        })
    }
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name())))
    })
}
