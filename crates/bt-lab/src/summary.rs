//! The result of a run, as text.

use std::collections::BTreeSet;
use std::path::Path;

use bt_evolve::{Cell, Experiment, Hall, Score, Summary};

use crate::output::counted;
use crate::table;

pub(crate) fn text(
    experiment: &Experiment,
    summary: &Summary,
    folder: &Path,
    page: &Path,
) -> String {
    let starts = Vec::from_iter(summary.starts());
    let mut columns = vec![("winner", summary.best())];
    columns.extend(starts.iter().map(|(name, score)| (name.as_str(), *score)));
    columns.extend(summary.references());
    format!(
        "The winner, from generation {} of {}:\n\n{}\n\n{}{}\n{}{}{}Saved as {} after {:.1} s. To watch it play, open {}.\n",
        summary.best_generation(),
        summary.generations(),
        summary.best().tree(),
        table::padding(experiment, summary.best()),
        table::explained(experiment, &columns, ""),
        smaller(summary, folder),
        map(experiment, summary.map(), folder),
        String::from_iter(summary.halls().iter().map(|own| hall(own, folder))),
        folder.join("best.kdl").display(),
        summary.seconds().unwrap_or_default(),
        page.display(),
    )
}

/// The choice by score against size.
fn smaller(summary: &Summary, folder: &Path) -> String {
    let decimals = table::decimals(summary.best().terms().map(|(_, points)| points));
    let row = |(rank, score): (usize, &Score)| {
        let file = folder.join("smaller").join(format!("{rank}.kdl")).display().to_string();
        vec![file, counted(score.tree().size(), "node"), table::number(score.mean(), decimals)]
    };
    let rows = Vec::from_iter((1..).zip(summary.smaller()).map(row));
    if rows.is_empty() {
        return String::new();
    }
    format!(
        "The best smaller trees that were found, and their scores:\n\n{}\n",
        table::align(&rows)
    )
}

fn map(experiment: &Experiment, cells: &[Cell], folder: &Path) -> String {
    let axes = &experiment.evolution().axes;
    if axes.is_empty() {
        return String::new();
    }
    format!(
        "The map has trees for {} of its {} cells, in {}. On fresh seeds they fall in {}.\n\n",
        cells.len(),
        axes.iter().map(|axis| axis.cells()).product::<usize>(),
        folder.join("map").display(),
        counted(
            BTreeSet::from_iter(cells.iter().filter_map(Cell::fresh_place)).len(),
            "different cell"
        ),
    )
}

fn hall(hall: &Hall, folder: &Path) -> String {
    let name = |generation: usize| match generation {
        0 => "start".to_owned(),
        _ => format!("gen. {generation}"),
    };
    let decimals = table::decimals(hall.champions().flat_map(|(.., all)| all).map(Score::mean));
    let header = [String::new()].into_iter().chain(hall.opponents().iter().copied().map(name));
    let rows = hall.champions().map(|(generation, _, scores)| {
        let cells = scores.iter().map(|score| table::number(score.mean(), decimals));
        Vec::from_iter([name(generation)].into_iter().chain(cells))
    });
    format!(
        "Each row is a champion of `{}`, from {}, against earlier and later opponents:\n\n{}\n",
        hall.role(),
        folder.join("hall").join(hall.role()).display(),
        table::align(&Vec::from_iter([header.collect()].into_iter().chain(rows))),
    )
}
