//! The result of a run, as text.

use std::collections::BTreeSet;
use std::path::Path;

use bt_evolve::fitness::{TREE_SIZE, Term};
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
    let halls = summary.halls().iter().enumerate().map(|(side, own)| match side {
        0 => hall(own, folder),
        _ => hall(own, &folder.join("roles").join(own.role())),
    });
    format!(
        "{}:\n\n{}\n\n{}{}\n{}{}{}{}Saved as {} after {:.1} s. To watch it play, open {}.\n",
        heading(summary),
        summary.best().tree(),
        table::padding(experiment, summary.best()),
        table::explained(experiment, &columns, ""),
        missed_bands(experiment, summary.best()),
        smaller(summary, folder),
        map(experiment, summary.cells(), folder),
        String::from_iter(halls),
        folder.join("best.kdl").display(),
        summary.seconds().unwrap_or_default(),
        page.display(),
    )
}

/// Says where the winner comes from.
fn heading(summary: &Summary) -> String {
    if summary.confirmation().is_some_and(|own| !own.found_better()) {
        let start =
            if summary.starts().count() > 1 { "the best start tree" } else { "the start tree" };
        let trials = counted(summary.trials() as usize, "trial");
        return format!(
            "In {trials} the search found nothing better than {start}, so that stays the winner"
        );
    }
    let (generation, all) = (summary.best_generation(), summary.generations());
    let pruned = summary.nodes_before_pruning().map(|nodes| format!(", pruned from {nodes} nodes"));
    format!("The winner, from generation {generation} of {all}{}", pruned.unwrap_or_default())
}

fn missed_bands(experiment: &Experiment, winner: &Score) -> String {
    let missed = |(name, term): (&str, &Term)| {
        let [low, high] = term.band().filter(|_| term.is_on() && term.curve().is_none())?;
        let size = (TREE_SIZE, winner.tree().size() as f64);
        let (_, mean) = winner.measures().chain([size]).find(|(own, _)| *own == term.measure())?;
        let shown = table::number(mean, table::decimals([mean].into_iter()));
        (!(low..=high).contains(&mean)).then(|| {
            format!(
                "The winner misses the band of `{name}`, {low} to {high}: its mean is {shown}.\n\n"
            )
        })
    };
    experiment.fitness().terms().filter_map(missed).collect()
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

/// `home` is the folder of its role.
fn hall(hall: &Hall, home: &Path) -> String {
    if hall.champions().len() == 1 {
        return format!(
            "The budget ended before `{}` had a turn. Raise it, or lower `evolution.era_trials`.\n\n",
            hall.role()
        );
    }
    let name = |era: usize| match era {
        0 => "start".to_owned(),
        _ => format!("era {era}"),
    };
    let decimals =
        table::decimals(hall.champions().iter().flat_map(|own| own.scores()).map(Score::mean));
    let header = [String::new()].into_iter().chain(hall.opponents().iter().copied().map(name));
    let rows = hall.champions().iter().map(|own| {
        let cells = own.scores().iter().map(|score| table::number(score.mean(), decimals));
        Vec::from_iter([name(own.era())].into_iter().chain(cells))
    });
    format!(
        "Each row is a champion of `{}`, from {}, against earlier and later opponents:\n\n{}\n",
        hall.role(),
        home.join("hall").display(),
        table::align(&Vec::from_iter([header.collect()].into_iter().chain(rows))),
    )
}
