//! Makes room for a new run in a folder, without losing any file that a run did not write.

use std::fs;
use std::path::Path;

use bt_files::{Diagnostic, FolderLock};

use super::folder::Folder;
use super::results::{self, GENERATIONS_FILE};
use super::{CHECKPOINT_FILE, FINAL_FILES, Run, migration};
use crate::protocol::Error;
use crate::search::Search;

/// Locks a folder, and removes the run that it holds if that is allowed. If this is interrupted at
/// any point, the same call works again.
pub(super) fn take(path: &Path, search: &Search, may_replace: bool) -> Result<Folder, Error> {
    let belongs_to_a_run = Run::exists(path) || Folder::has_manifest(path);
    let inputs = search.experiment().to_starter_in(path);
    let mut results = results::trees_in(path, search.experiment().evolution().preset);
    let other_files = [CHECKPOINT_FILE, GENERATIONS_FILE].into_iter().chain(FINAL_FILES);
    results.extend(other_files.map(str::to_owned));
    let refuse = |name: &str| {
        let message = format!("a run would replace `{}`", path.join(name).display());
        Err(Diagnostic::error(message).with_help("give the run a folder of its own").into())
    };
    if !belongs_to_a_run {
        // A start that was cut off has written some of its inputs.
        let is_own = |name: &str, text: &str| {
            path.join(FolderLock::FILE_NAME).exists()
                && fs::read_to_string(path.join(name)).is_ok_and(|old| old == text)
        };
        let inputs =
            inputs.files().filter(|(name, text)| !is_own(name, text)).map(|(name, _)| name);
        if let Some(name) =
            inputs.chain(results.iter().map(String::as_str)).find(|name| path.join(name).exists())
        {
            return refuse(name);
        }
    }

    let mut folder = Folder::open(path)?;
    // A run cannot go on without its checkpoint, but its results are still valuable.
    if !may_replace && let Some(name) = results.iter().find(|name| path.join(name).exists()) {
        return if Run::exists(path) {
            Err(Error::RunExists(path.to_owned()))
        } else {
            refuse(name)
        };
    }
    migration::infer_manifest(&mut folder, None);
    let is_source = |name: &&str| {
        bt_files::canonicalize(path.join(name))
            .is_ok_and(|file| search.experiment().sources.contains(&file))
    };
    let inputs = inputs.files().map(|(name, _)| name);
    if let Some(name) = inputs.chain(folder.manifest.names()).find(is_source) {
        return refuse(name);
    }
    // The checkpoint goes first, so that a run that is half removed cannot be resumed.
    folder.remove(CHECKPOINT_FILE);
    folder.wait_for_held()?;
    folder.check_held(|name| name == CHECKPOINT_FILE)?;
    folder.remove_where(|_| true);
    folder.flush()?;
    Ok(folder)
}
