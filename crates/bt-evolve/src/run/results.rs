//! The files in which a run gives its results.

use std::fmt::Write;

use bt_chromosome::{Document, Tree};
use toml::Value;

use crate::experiment::role_folder;
use crate::search::TOP_TREES;
use crate::{Generation, Search, Summary};

const BEST_FILE: &str = "best.kdl";
pub(super) const GENERATIONS_FILE: &str = "generations.csv";

/// The folders that a run fills with numbered trees, and the files of its roles' best. It leaves all else
/// alone.
#[derive(Debug)]
pub(super) struct Owned {
    pub running: Vec<String>,
    /// Those that it fills at its end.
    pub last: Vec<String>,
    pub best: Vec<String>,
}

impl Owned {
    pub(super) fn of(search: &Search) -> Self {
        Self::by(&search.experiment().resolved().to_string())
    }

    /// Goes by a resolved experiment's text, so that it serves for a run that is being replaced too.
    pub(super) fn by(experiment: &str) -> Self {
        let experiment = Value::Table(experiment.parse().unwrap_or_default());
        let says = |table: Option<&Value>, key, word| {
            table.and_then(|own| own.get(key)?.as_str()) == Some(word)
        };
        let roles = experiment.get("roles").and_then(Value::as_table).into_iter().flatten();
        let evolving = roles.filter(|(name, role)| {
            says(Some(role), "mode", "evolve") && !name.contains(['.', '/'])
        });
        let others = Vec::from_iter(evolving.map(|(name, _)| role_folder(name)));
        let homes = || [""].into_iter().chain(others.iter().map(String::as_str));
        let halls = homes().filter(|_| !others.is_empty()).map(|home| format!("{home}hall"));
        let map = says(experiment.get("evolution"), "preset", "map-elites").then_some("map");
        Self {
            running: homes().map(|home| format!("{home}top")).chain(halls).collect(),
            last: ["smaller"].into_iter().chain(map).map(str::to_owned).collect(),
            best: homes().map(|home| format!("{home}{BEST_FILE}")).collect(),
        }
    }
}

/// `home` is empty for the main role.
pub(crate) fn top_files(home: &str) -> impl Iterator<Item = String> {
    (1..=TOP_TREES).map(move |rank| format!("{home}top/{rank}.kdl"))
}

pub(crate) fn cell_file(place: &[usize]) -> String {
    format!("map/{}.kdl", Vec::from_iter(place.iter().map(usize::to_string)).join("-"))
}

pub(crate) fn kdl(tree: &Tree) -> String {
    Document::from(tree.clone()).to_string()
}

/// The path and the text of each tree so far.
pub(super) fn running_trees(search: &Search) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (side, role) in search.experiment().evolving_roles().enumerate() {
        let (home, top) =
            (if side == 0 { String::new() } else { role_folder(role) }, search.top_of(role));
        files.extend(top_files(&home).zip(top.iter().map(kdl)));
        files.extend(top.first().map(|best| (format!("{home}{BEST_FILE}"), kdl(best))));
        let champions = search.champions(role).into_iter().enumerate();
        files.extend(champions.map(|(era, tree)| (format!("{home}hall/{era}.kdl"), kdl(&tree))));
    }
    files
}

pub(super) fn final_trees(summary: &Summary) -> impl Iterator<Item = (String, String)> {
    let smaller =
        (1..).zip(summary.smaller()).map(|(rank, own)| (format!("smaller/{rank}.kdl"), own));
    let cells = summary.cells().iter().map(|cell| (cell_file(cell.place()), cell.score()));
    smaller.chain(cells).map(|(path, score)| (path, kdl(score.tree())))
}

pub(super) fn csv(search: &Search) -> String {
    let roles = Vec::from_iter(search.experiment().evolving_roles());
    let mut csv = "generation,best,mean,deviation,best_nodes,mean_nodes,trees,distinct,invalid,trials,agent_steps,stage,role\n".to_owned();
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
