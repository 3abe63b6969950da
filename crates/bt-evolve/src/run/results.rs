//! The files in which a run gives its results.

use std::fmt::Write;

use bt_chromosome::{Document, Tree};

use crate::search::TOP_TREES;
use crate::{Generation, Search, Summary};

pub(super) const BEST_FILE: &str = "best.kdl";
pub(super) const GENERATIONS_FILE: &str = "generations.csv";

/// The folders of numbered trees that are there while a run goes on, and those that it ends with.
pub(super) const RUNNING_FOLDERS: [&str; 2] = ["top", "hall"];
pub(super) const FINAL_FOLDERS: [&str; 2] = ["smaller", "map"];

pub(crate) fn top_files() -> impl Iterator<Item = String> {
    (1..=TOP_TREES).map(|rank| format!("top/{rank}.kdl"))
}

pub(crate) fn cell_file(place: &[usize]) -> String {
    format!("map/{}.kdl", Vec::from_iter(place.iter().map(usize::to_string)).join("-"))
}

fn kdl(tree: &Tree) -> String {
    Document::from(tree.clone()).to_string()
}

/// The path and the text of each tree so far.
pub(super) fn running_trees(search: &Search) -> Vec<(String, String)> {
    let top = search.top();
    let best = top.first().map(|best| (BEST_FILE.to_owned(), kdl(best)));
    let mut files = Vec::from_iter(top_files().zip(top.iter().map(kdl)).chain(best));
    for role in search.experiment().evolving_roles() {
        let champions = search.champions(role).into_iter().enumerate();
        files.extend(
            champions.map(|(era, (_, tree))| (format!("hall/{role}/{era}.kdl"), kdl(&tree))),
        );
    }
    files
}

pub(super) fn final_trees(summary: &Summary) -> impl Iterator<Item = (String, String)> {
    let smaller =
        (1..).zip(summary.smaller()).map(|(rank, own)| (format!("smaller/{rank}.kdl"), own));
    let cells = summary.map().iter().map(|cell| (cell_file(cell.place()), cell.score()));
    smaller.chain(cells).map(|(path, score)| (path, kdl(score.tree())))
}

pub(super) fn csv(search: &Search) -> String {
    let roles = Vec::from_iter(search.experiment().evolving_roles());
    let mut csv = "generation,best,mean,deviation,best_nodes,mean_nodes,distinct,invalid,trials,agent_steps,stage,role\n".to_owned();
    for row in search.history() {
        let Generation { number, best, mean, deviation, best_nodes, mean_nodes, .. } = row;
        let Generation { distinct, invalid, trials, agent_steps, stage, role, .. } = row;
        let role = roles[*role];
        // Writing to a string cannot fail.
        let _ = writeln!(
            csv,
            "{number},{best},{mean},{deviation},{best_nodes},{mean_nodes},{distinct},{invalid},{trials},{agent_steps},{stage},{role}"
        );
    }
    csv
}
