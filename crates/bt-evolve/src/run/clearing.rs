//! Making room for a new run, at the cost of no file that is not a run's.

use std::fs;
use std::path::Path;

use bt_chromosome::Diagnostic;

use super::folder::{Folder, numbered_trees};
use super::results::{GENERATIONS_FILE, Owned};
use super::{CHECKPOINT_FILE, FINAL_FILES, Run};
use crate::{Error, Search};

/// Takes a folder, and removes the run that it holds if that is allowed. Wherever this is cut off, the
/// same call works again.
pub(super) fn take(path: &Path, search: &Search, may_replace: bool) -> Result<Folder, Error> {
    let was_taken = Folder::was_taken(path);
    let is_a_runs = Run::exists(path) || may_replace && was_taken;
    let old = fs::read_to_string(Run::experiment_file(path)).ok().filter(|_| is_a_runs);
    let results = results(path, [Some(Owned::of(search)), old.as_deref().map(Owned::by)]);

    let is_in_the_way = |name: &str, text: Option<&str>| {
        let file = path.join(name);
        if is_a_runs {
            let sources = &search.experiment().sources;
            return may_replace && file.canonicalize().is_ok_and(|file| sources.contains(&file));
        }
        // A start that was cut off has written some of its inputs.
        let is_own = |text| was_taken && fs::read_to_string(&file).is_ok_and(|old| old == text);
        file.exists() && !text.is_some_and(is_own)
    };
    let inputs = search.experiment().files();
    let inputs = inputs.iter().map(|(name, text)| (name, Some(text.as_str())));
    let mut files = inputs.chain(results.iter().map(|name| (name, None)));
    if let Some((name, _)) = files.find(|(name, text)| is_in_the_way(name, *text)) {
        let message = format!("a run would replace `{}`", path.join(name).display());
        return Err(Diagnostic::error(message)
            .with_help("give the run a folder of its own")
            .into());
    }

    let folder = Folder::open(path)?;
    if Run::exists(path) && !may_replace {
        return Err(Error::RunExists(path.to_owned()));
    }
    results.iter().try_for_each(|name| folder.remove(name))?;
    Ok(folder)
}

/// The checkpoint comes first, so that a run that is half removed cannot be resumed.
fn results(path: &Path, runs: [Option<Owned>; 2]) -> Vec<String> {
    let trees = runs.iter().flatten().flat_map(|Owned { running, last, best }| {
        running.iter().chain(last).flat_map(|own| numbered_trees(path, own)).chain(best.clone())
    });
    let others = [CHECKPOINT_FILE, GENERATIONS_FILE].into_iter().chain(FINAL_FILES);
    others.map(str::to_owned).chain(trees).collect()
}
