//! The files in which a run gives its results.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::config::{kdl, role_folder, top_files};
use crate::experiment::Preset;
use crate::search::{Generation, Search, Summary};

pub(super) const BEST_FILE: &str = "best.kdl";
pub(super) const GENERATIONS_FILE: &str = "generations.csv";
pub(super) const CSV_HEADER: &str = "generation,best,mean,deviation,best_nodes,mean_nodes,trees,distinct,invalid,trials,agent_steps,stage,role\n";

/// The folders of numbered trees that a run keeps up to date for each role, and those that it fills at its end.
pub(super) const RUNNING_FOLDERS: [&str; 2] = ["top", "hall"];
pub(super) const FINAL_FOLDERS: [&str; 3] = ["smaller", "map", "front"];

/// The comment above the start tree in `best.kdl` until the confirmation.
const NOT_CONFIRMED: &str =
    "// The start tree. The run has not confirmed a better one yet; its leaders are in top/.\n";

/// Whether a file lies in one of these folders, of whichever role.
pub(super) fn is_in(name: &str, folders: &[&str]) -> bool {
    match Vec::from_iter(name.split('/'))[..] {
        [folder, _] | ["roles", _, folder, _] => folders.contains(&folder),
        _ => false,
    }
}

/// The files in a folder that have the names of the trees of a run with this preset.
pub(super) fn trees_in(root: &Path, preset: Preset) -> Vec<String> {
    let names_in = |folder: &str| {
        let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    };
    let is_number = |stem: &str| stem.split('-').all(|part| part.parse::<usize>().is_ok());
    let mut trees = Vec::new();
    for prefix in names_in("roles").map(|role| role_folder(Some(&role))).chain([String::new()]) {
        trees.extend(Some(format!("{prefix}{BEST_FILE}")).filter(|name| root.join(name).exists()));
        let folders = RUNNING_FOLDERS.into_iter().chain(FINAL_FOLDERS);
        let is_used = |folder: &&str| match *folder {
            "map" => preset == Preset::MapElites,
            "front" => preset == Preset::Pareto,
            _ => true,
        };
        for folder in folders.filter(is_used) {
            let numbered = names_in(&format!("{prefix}{folder}"))
                .filter(|name| name.strip_suffix(".kdl").is_some_and(is_number));
            trees.extend(numbered.map(|name| format!("{prefix}{folder}/{name}")));
        }
    }
    trees
}

/// Each role that evolves, with the folder for its files.
fn role_folders(search: &Search) -> impl Iterator<Item = (&str, String)> {
    let roles = search.experiment().evolving_roles().enumerate();
    roles.map(|(index, role)| (role, role_folder(Some(role).filter(|_| index > 0))))
}

/// The path and the text of each tree so far. A leader that awaits its confirmation is not yet a winner.
pub(super) fn running_trees(search: &Search) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (role, prefix) in role_folders(search) {
        let top = search.top_of(role);
        files.extend(top_files(&prefix).zip(top.iter().map(kdl)));
        let winner = top.first().filter(|_| !search.awaits_confirmation());
        files.extend(winner.map(|winner| (format!("{prefix}{BEST_FILE}"), kdl(winner))));
        let champions = search.champions(role).into_iter().enumerate();
        files.extend(champions.map(|(era, tree)| (format!("{prefix}hall/{era}.kdl"), kdl(&tree))));
    }
    files
}

/// Returns what each role's `best.kdl` holds until the role has had a winner.
pub(super) fn stand_ins(search: &Search) -> impl Iterator<Item = (String, String)> {
    let experiment = search.experiment();
    let evolves = |role: &str| experiment.evolving_roles().any(|evolving| evolving == role);
    let roles = experiment.role_settings().filter(move |(role, _)| role.is_none_or(evolves));
    roles.filter(|_| !search.history().is_empty()).map(|(role, settings)| {
        let text = format!("{NOT_CONFIRMED}{}", kdl(&settings.starts[0]));
        (format!("{}{BEST_FILE}", role_folder(role)), text)
    })
}

/// Each role's `best.kdl`, and where it is copied before a finished run is extended.
pub(super) fn earlier_winners(search: &Search) -> impl Iterator<Item = (String, String)> {
    let generations = search.history().len();
    role_folders(search).map(move |(_, prefix)| {
        (format!("{prefix}{BEST_FILE}"), format!("{prefix}earlier/{generations}.kdl"))
    })
}

pub(super) fn final_trees(summary: &Summary) -> impl Iterator<Item = (String, String)> {
    let smaller =
        (1..).zip(summary.smaller()).map(|(rank, score)| (format!("smaller/{rank}.kdl"), score));
    let cells = summary.cells().iter().map(|cell| (cell.file(), cell.score()));
    let front = summary.front().iter().map(|point| (point.file(), point.score()));
    smaller.chain(cells).chain(front).map(|(path, score)| (path, kdl(score.tree())))
}

pub(super) fn csv(search: &Search) -> String {
    let roles = Vec::from_iter(search.experiment().evolving_roles());
    let mut csv = CSV_HEADER.to_owned();
    for row in search.history() {
        let Generation { number, best, mean, deviation, best_nodes, mean_nodes, .. } = row;
        let Generation { trees, distinct, invalid, trials, agent_steps, stage, role, .. } = row;
        let role = roles[*role];
        // Writing to a string cannot fail.
        let _ = writeln!(
            csv,
            "{number},{best},{mean},{deviation},{best_nodes},{mean_nodes},{trees},{distinct},{invalid},{trials},{agent_steps},{stage},{role}"
        );
    }
    csv
}
