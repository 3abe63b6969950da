//! Scores side by side, as text.

use bt_evolve::fitness::{TREE_SIZE, Term};
use bt_evolve::{Experiment, Score};

use crate::output::counted;

/// With more cases than this, only their mean is shown.
const MOST_CASES: usize = 12;

const INVALID_REMARK: &str = "\nA score that is NaN or infinite counts as far below all others, and the terms \
    leave it out.\nA tree has no score if over a fifth are, or clearly more than for another tree.\n";

/// A column for each tree: its size, its score with the standard error, and each term's points.
fn scores(experiment: &Experiment, columns: &[(&str, &Score)]) -> String {
    let Some((_, first)) = columns.first() else { return String::new() };
    let decimals =
        decimals(columns.iter().flat_map(|(_, score)| score.terms()).map(|(_, points)| points));
    let row = |label: &str, cell: &dyn Fn(&str, &Score) -> String| -> Vec<String> {
        [label.to_owned()]
            .into_iter()
            .chain(columns.iter().map(|(name, score)| cell(name, score)))
            .collect()
    };
    let error = |score: &Score| {
        score.stderr().map_or("?".to_owned(), |error| format!("±{}", number(error, decimals)))
    };
    let mut rows = vec![
        row("", &|name, _| name.to_owned()),
        row("nodes", &|_, score| score.tree().size().to_string()),
        row("score", &|_, score| number(score.mean(), decimals)),
        row("standard error", &|_, score| error(score)),
    ];
    for (index, (term, _)) in
        experiment.fitness().terms().enumerate().filter(|(_, (_, t))| t.is_on())
    {
        let points =
            |score: &Score| score.terms().nth(index).map_or(f64::NAN, |(_, points)| points);
        rows.push(row(&format!("  {term}"), &|_, score| number(points(score), decimals)));
    }
    let mut add_cases = |label: &str, part: &dyn Fn(&Score) -> Option<&Score>| {
        let cases = part(first).map(Score::cases).filter(|cases| cases.len() <= MOST_CASES);
        for (index, (case, _)) in cases.into_iter().flatten().enumerate() {
            let mean = |score: &Score| {
                part(score).and_then(|own| own.cases().nth(index)).map_or(f64::NAN, |c| c.1)
            };
            rows.push(row(&format!("{label} {case}"), &|_, score| number(mean(score), decimals)));
        }
    };
    add_cases("score in", &|score| Some(score).filter(|score| score.cases().len() > 1));
    add_cases("held out:", &|score| score.held_out().filter(|other| other.cases().len() > 1));
    if first.held_out().is_some() {
        let mean = |score: &Score| score.held_out().map_or(f64::NAN, Score::mean);
        rows.push(row("held-out score", &|_, score| number(mean(score), decimals)));
        rows.push(row("standard error", &|_, score| {
            score.held_out().map(error).unwrap_or_default()
        }));
    }
    if columns.iter().any(|(_, score)| score.invalid() > 0) {
        rows.push(row("NaN or infinite", &|_, score| score.invalid().to_string()));
    }
    align(&rows)
}

/// A column for each tree, and a row for each measure.
pub(crate) fn measures(columns: &[(&str, &Score)]) -> String {
    let names = columns.iter().map(|(name, _)| (*name).to_owned());
    let header = Vec::from_iter([String::new()].into_iter().chain(names));
    let row = |(index, (name, _)): (usize, (&str, f64))| {
        let means =
            || columns.iter().filter_map(move |(_, own)| Some(own.measures().nth(index)?.1));
        let cells = means().map(|mean| number(mean, decimals(means())));
        Vec::from_iter([name.to_owned()].into_iter().chain(cells))
    };
    let rows = columns.iter().take(1).flat_map(|(_, first)| first.measures().enumerate().map(row));
    align(&Vec::from_iter([header].into_iter().chain(rows)))
}

/// A paragraph on a tree's padding and the terms that pay for it, if it has any.
pub(crate) fn padding(experiment: &Experiment, score: &Score) -> String {
    let (padding, size) = (score.padding(), score.tree().size());
    if padding.is_empty() {
        return String::new();
    }
    let pays = |term: &Term| term.points(size as f64) > term.points((size - padding.len()) as f64);
    let terms = experiment.fitness().terms().filter(|(_, t)| t.measure() == TREE_SIZE && pays(t));
    let nodes = padding.iter().filter_map(|&index| score.tree().node(index));
    format!(
        "Only padding: {}, marked in the tree ({}). It changes no behavior, but `{}` pays for it.\n\n",
        counted(padding.len(), "node"),
        Vec::from_iter(nodes.map(|node| format!("`{}`", node.head()))).join(", "),
        Vec::from_iter(terms.map(|(name, _)| name)).join("` and `"),
    )
}

/// Enough decimals to show three digits of the largest value.
pub(crate) fn decimals(values: impl Iterator<Item = f64>) -> usize {
    let largest = values.map(f64::abs).fold(0.0, f64::max);
    if largest == 0.0 { 0 } else { (2.0 - largest.log10().floor()).clamp(0.0, 12.0) as usize }
}

pub(crate) fn number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

/// The first column to the left, and the others to the right.
pub(crate) fn align(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!("  {cell:>width$}"));
        format!("{:width$}{}\n", row[0], String::from_iter(cells), width = widths[0])
    };
    rows.iter().map(line).collect()
}

/// A table of scores, under a line that says how they were found.
pub(crate) fn explained(
    experiment: &Experiment,
    columns: &[(&str, &Score)],
    source: &str,
) -> String {
    let (world, trials) = (experiment.description(), experiment.evolution().final_trials);
    let mut method = format!("Mean points for each {}", world.role().name());
    if !columns.iter().all(|(_, score)| score.is_exact()) {
        method += &format!(" in {}", counted(trials, "fresh trial"));
    }
    if world.cases().len() > 1 {
        method += " in each case";
    }
    method += source;
    method += &match &Vec::from_iter(experiment.other_roles())[..] {
        [] => String::new(),
        [one] => format!(", against the start tree of {one}"),
        [others @ .., last] => {
            format!(", with the start trees of {} and {last}", others.join(", "))
        }
    };
    let has_invalid = columns.iter().any(|(_, score)| score.invalid() > 0);
    let remark = if has_invalid { INVALID_REMARK } else { "" };
    format!("{method}:\n\n{}{remark}", scores(experiment, columns))
}
