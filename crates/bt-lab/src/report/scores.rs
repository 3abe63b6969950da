//! Lays out the scores of several trees side by side, as text.

use bt_evolve::fitness::{TREE_SIZE, Term};
use bt_evolve::{Experiment, Score};

use super::limits;
use crate::support::text::{align, counted, decimals, number, row};

/// With more cases than this, only their mean is shown.
const MAX_CASES: usize = 12;

const INVALID_REMARK: &str = "\nA result that is NaN or infinite counts as far below all others, and is left out of \
    the terms.\nA tree gets no score if over a fifth of its results are like that, or clearly more than another \
    tree's.\n";

/// The name and the score of each tree.
type Columns<'a> = [(&'a str, &'a Score)];

/// Returns the table of scores, under a line that says how they were measured. `source` names the experiment.
pub(crate) fn explained(experiment: &Experiment, columns: &Columns, source: &str) -> String {
    let (world, trials) = (experiment.description(), experiment.evolution().final_trials);
    let mut method = format!("Mean points for each {}", world.role().name());
    if !columns.iter().all(|(_, score)| score.is_exact()) {
        method += &format!(" in {}", counted(trials, "fresh trial"));
    }
    if world.cases().len() > 1 {
        method += " in each case";
    }
    let opponents = match &Vec::from_iter(experiment.other_roles())[..] {
        [] => String::new(),
        [one] => format!(", against the start tree of {one}"),
        [rest @ .., last] => format!(", with the start trees of {} and {last}", rest.join(", ")),
    };
    format!("{method}{source}{opponents}:\n\n{}", table(experiment, columns))
}

/// Each tree's column has its size, its score with the standard error, and the points of each term.
fn table(experiment: &Experiment, columns: &Columns) -> String {
    let Some((_, first)) = columns.first() else { return String::new() };
    let scores = || columns.iter().map(|(_, score)| *score);
    let decimals = decimals(scores().flat_map(Score::terms).map(|(_, points)| points));
    let points = |label: &str, value: &dyn Fn(&Score) -> Option<f64>| {
        row(label, scores().map(|score| number(value(score).unwrap_or(f64::NAN), decimals)))
    };
    let stderr = |score: &Score| {
        score.stderr().map_or("?".to_owned(), |error| format!("±{}", number(error, decimals)))
    };
    let mut rows = vec![
        row("", columns.iter().map(|(name, _)| *name)),
        row("nodes", scores().map(|score| score.tree().size().to_string())),
        points("score", &|score| Some(score.mean())),
        row("standard error", scores().map(stderr)),
    ];
    for (index, (name, term)) in experiment.fitness().terms().enumerate() {
        if term.is_on() && !term.is_limit() {
            rows.push(points(&format!("  {name}"), &|score| Some(score.terms().nth(index)?.1)));
        }
    }
    rows.extend(limits::rows(scores(), scores().find(|score| score.tree() == experiment.start())));
    let mut add_cases = |label: &str, part: fn(&Score) -> Option<&Score>| {
        let cases =
            part(first).map(Score::cases).filter(|all| (2..=MAX_CASES).contains(&all.len()));
        for (index, (case, _)) in cases.into_iter().flatten().enumerate() {
            let mean = |score: &Score| Some(part(score)?.cases().nth(index)?.1);
            rows.push(points(&format!("{label} {case}"), &mean));
        }
    };
    add_cases("score in", |score| Some(score));
    add_cases("held out:", Score::held_out);
    if first.held_out().is_some() {
        rows.push(points("held-out score", &|score| score.held_out().map(Score::mean)));
        let errors = scores().map(|score| score.held_out().map(stderr).unwrap_or_default());
        rows.push(row("standard error", errors));
    }
    if scores().all(|score| score.invalid() == 0) {
        return align(&rows);
    }
    rows.push(row("NaN or infinite", scores().map(|score| score.invalid().to_string())));
    align(&rows) + INVALID_REMARK
}

/// Returns a table with a column for each tree and a row for each measure.
pub(crate) fn measures(columns: &Columns) -> String {
    let mut rows = vec![row("", columns.iter().map(|(name, _)| *name))];
    for (index, (name, _)) in columns[0].1.measures().enumerate() {
        let means = || columns.iter().filter_map(|(_, score)| Some(score.measures().nth(index)?.1));
        rows.push(row(name, means().map(|mean| number(mean, decimals(means())))));
    }
    align(&rows)
}

/// Returns a paragraph on the nodes that a tree has only because a term rewards its size, if it has any.
pub(crate) fn padding(experiment: &Experiment, score: &Score, padding: &[usize]) -> String {
    let size = score.tree().size();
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
