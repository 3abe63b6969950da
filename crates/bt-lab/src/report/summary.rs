//! Describes the result of a run, as text.

use std::collections::BTreeSet;
use std::path::Path;

use bt_evolve::fitness::{TREE_SIZE, Term};
use bt_evolve::{Cell, Experiment, FrontPoint, Hall, Run, Score, Summary};

use super::{limits, scores};
use crate::support::text::{align, counted, decimals, estimate, number, row};

/// Returns what `btlab evolve` prints at the end of the run in `folder`, whose report is `page`.
pub(crate) fn text(
    experiment: &Experiment,
    summary: &Summary,
    folder: &Path,
    page: &Path,
) -> String {
    let (winner, starts) = (summary.best(), Vec::from_iter(summary.starts()));
    let mut columns = vec![("winner", winner)];
    columns.extend(starts.iter().map(|(name, score)| (name.as_str(), *score)));
    columns.extend(summary.references());

    let mut text = format!("{}:\n\n{}\n\n", heading(summary), winner.tree());
    text += &scores::padding(experiment, winner, summary.padding());
    text += &(scores::explained(experiment, &columns, "") + "\n");
    text += &limits::verdicts(summary);
    text.extend(experiment.fitness().terms().filter_map(|term| missed_band(term, winner)));
    if let Some(target) = experiment.evolution().target {
        let trials = counted(summary.trials() as usize, "trial");
        let verdict =
            if summary.reached_target() { "reached" } else { "could not show that it had reached" };
        text += &format!("In {trials} the search {verdict} the target of {target}.\n\n");
    }
    if summary.smaller().len() > 0 {
        text += &smaller_trees(summary, folder);
    }
    if !experiment.evolution().axes.is_empty() {
        text += &map(experiment, summary.cells(), folder);
    }
    if !experiment.evolution().objectives.is_empty() {
        text += &front(experiment, summary.front(), folder);
    }
    for (index, hall) in summary.halls().iter().enumerate() {
        let role = Some(hall.role()).filter(|_| index > 0);
        text += &hall_of_fame(hall, &Run::role_folder(folder, role));
    }
    let (best, seconds) = (folder.join("best.kdl"), summary.seconds().unwrap_or_default());
    let (best, page) = (best.display(), page.display());
    text + &format!("Saved as {best} after {seconds:.1} s. To watch it play, open {page}.\n")
}

/// Says where the winner comes from.
fn heading(summary: &Summary) -> String {
    if summary.confirmation().is_some_and(|confirmation| !confirmation.found_better()) {
        let start = if summary.starts().count() > 1 { "best start" } else { "start" };
        let trials = counted(summary.trials() as usize, "trial");
        return format!(
            "In {trials} the search found nothing better than the {start} tree, so that stays the winner"
        );
    }
    let (generation, all) = (summary.best_generation(), summary.generations());
    let pruned = summary.nodes_before_pruning().map(|nodes| format!(", pruned from {nodes} nodes"));
    format!("The winner, from generation {generation} of {all}{}", pruned.unwrap_or_default())
}

fn missed_band((name, term): (&str, &Term), winner: &Score) -> Option<String> {
    let [low, high] = term.band().filter(|_| term.is_on() && term.curve().is_none())?;
    let mut measures = winner.measures().chain([(TREE_SIZE, winner.tree().size() as f64)]);
    let (_, mean) = measures.find(|(measure, _)| *measure == term.measure())?;
    if (low..=high).contains(&mean) {
        return None;
    }
    let mean = number(mean, decimals([mean]));
    Some(format!(
        "The winner misses the band of `{name}`, {low} to {high}: its mean is {mean}.\n\n"
    ))
}

/// Lists the Pareto front of score against size.
fn smaller_trees(summary: &Summary, folder: &Path) -> String {
    let best = summary.best();
    let decimals = decimals(best.terms().map(|(_, points)| points));
    let file =
        |rank: usize| folder.join("smaller").join(format!("{rank}.kdl")).display().to_string();
    let rows = Vec::from_iter((1..).zip(summary.smaller()).map(|(rank, score)| {
        vec![file(rank), counted(score.tree().size(), "node"), number(score.mean(), decimals)]
    }));
    let variance = |score: &Score| score.stderr().unwrap_or_default().powi(2);
    let is_better = |score: &Score| {
        score.mean() - best.mean() > 2.0 * (variance(score) + variance(best)).sqrt()
            && score.limits(Some(summary.start())).iter().all(|check| check.is_kept)
    };
    let better = (1..).zip(summary.smaller()).filter(|(_, score)| is_better(score));
    let advice = match better.max_by(|(_, one), (_, other)| one.mean().total_cmp(&other.mean())) {
        Some((rank, _)) => format!(
            "{} has turned out better than the winner. Take that, or raise the budget.\n\n",
            file(rank)
        ),
        None => String::new(),
    };
    format!(
        "The best smaller trees that were found, and their scores:\n\n{}\n{advice}",
        align(&rows)
    )
}

fn map(experiment: &Experiment, cells: &[Cell], folder: &Path) -> String {
    let fresh_places = BTreeSet::from_iter(cells.iter().filter_map(Cell::fresh_place));
    format!(
        "The map has trees for {} of its {} cells, in {}. On fresh seeds they fall in {}.\n\n",
        cells.len(),
        experiment.evolution().axes.iter().map(|axis| axis.cells()).product::<usize>(),
        folder.join("map").display(),
        counted(fresh_places.len(), "different cell"),
    )
}

/// Lists the Pareto front of the objectives.
fn front(experiment: &Experiment, points: &[FrontPoint], folder: &Path) -> String {
    let objectives = Vec::from_iter(experiment.evolution().objectives.iter().map(|(name, _)| name));
    if points.is_empty() {
        return "The front is empty, because no tree has kept the limits on fresh seeds.\n\n"
            .to_owned();
    }
    let file = |point: &FrontPoint| folder.join(point.file()).display().to_string();
    let point_row = |point: &FrontPoint| {
        let figures =
            point.values().iter().zip(point.stderrs()).enumerate().map(|(axis, (mean, error))| {
                let decimals = decimals(points.iter().map(|point| point.values()[axis]));
                estimate(*mean, *error, decimals)
            });
        row(&file(point), figures.chain([point.score().tree().size().to_string()]))
    };
    let mut rows = vec![row("", objectives.iter().copied().chain(["nodes"]))];
    rows.extend(points.iter().map(point_row));
    let mut text = format!(
        "The Pareto front. On fresh seeds, none of these trees beats another:\n\n{}\n",
        align(&rows)
    );
    if let [low, between @ .., high] = points {
        let off_centre = |point: &&FrontPoint| {
            (2.0 * point.values()[0] - low.values()[0] - high.values()[0]).abs()
        };
        if let Some(middle) = between.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))
        {
            let [low, middle, high] = [low, middle, high].map(file);
            text += &format!(
                "For three levels of `{}`, such as easy, normal and hard, take {low}, {middle} and {high}.\n\n",
                objectives[0]
            );
        }
    }
    text
}

fn hall_of_fame(hall: &Hall, role_folder: &Path) -> String {
    let (role, champions) = (hall.role(), hall.champions());
    if champions.len() == 1 {
        return format!(
            "The budget ended before `{role}` had a turn. Raise it, or lower `evolution.era_trials`.\n\n"
        );
    }
    let name = |era: usize| if era == 0 { "start".to_owned() } else { format!("era {era}") };
    let decimals = decimals(champions.iter().flat_map(|one| one.scores()).map(Score::mean));
    let mut rows = vec![row("", hall.opponents().iter().copied().map(name))];
    for champion in champions {
        let means = champion.scores().iter().map(|score| number(score.mean(), decimals));
        rows.push(row(&name(champion.era()), means));
    }
    format!(
        "Each row is a champion of `{role}`, from {}, against earlier and later opponents:\n\n{}\n",
        role_folder.join("hall").display(),
        align(&rows),
    )
}
