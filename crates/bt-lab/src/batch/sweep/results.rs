//! Sums up a sweep as a table, a CSV file and a plot.

use std::collections::BTreeSet;

use bt_chromosome::Sheet;
use bt_evolve::Error;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use statrs::statistics::Statistics;

use super::{Plan, Sweep};
use crate::batch::grid::Files;
use crate::batch::plot;
use crate::support::output::Output;
use crate::support::text::{self, counted};

const CAUTION: &str = "\nScores under different fitness functions cannot be compared. sweep.csv has the winners' measures.\n";

/// The part of a run's `summary.json` that a sweep needs.
#[derive(Debug, Deserialize)]
pub(crate) struct Finding {
    seed: u64,
    best: Scored,
    references: Vec<Scored>,
}

#[derive(Debug, Deserialize)]
struct Scored {
    nodes: usize,
    mean: Option<f64>,
    stderr: Option<f64>,
    measures: Map<String, Value>,
}

impl Finding {
    fn score(&self) -> f64 {
        self.best.mean.unwrap_or(f64::NAN)
    }

    /// Returns the winner's lead over the best reference tree, or NaN if there is none.
    fn lead(&self) -> f64 {
        self.score() - self.references.iter().filter_map(|tree| tree.mean).fold(f64::NAN, f64::max)
    }
}

pub(super) fn conclude(sweep: &Sweep, findings: &[Finding]) -> Result<(Files, Output), Error> {
    let Sweep { folder, plan, .. } = sweep;
    let (repeats, scores) = (plan.repeats(), Vec::from_iter(findings.iter().map(Finding::score)));
    let keys = Vec::from_iter(plan.keys.iter().map(|(key, _)| key.as_str()));
    let decimals = text::decimals(scores.chunks(repeats).map(|runs| runs.mean()));
    let show = |sign, value: f64| match value.is_finite() {
        true => format!("{sign}{}", text::number(value, decimals)),
        false => "–".to_owned(),
    };
    let mut table = vec![row(&keys, ["score", "error", "lead", "nodes", "runs"])];
    let mut points = Vec::new();
    for (index, runs) in findings.chunks(repeats).enumerate() {
        let values = plan.values(index * repeats);
        let mean = runs.iter().map(Finding::score).mean();
        // This is the error between the repeats, so it is NaN for a single one.
        let stderr = runs.iter().map(Finding::score).std_dev() / (repeats as f64).sqrt();
        let lead = runs.iter().map(Finding::lead).mean();
        let nodes = runs.iter().map(|run| run.best.nodes as f64).mean();
        let (size, folders) = (text::number(nodes, 1), format!("{}-*", index + 1));
        table
            .push(row(&values, [show("", mean), show("±", stderr), show("", lead), size, folders]));
        let settings = Value::from_iter(keys.iter().copied().zip(values));
        points.push(json!({ "settings": settings, "mean": mean, "stderr": stderr, "lead": lead, "nodes": nodes }));
    }
    let text = format!(
        "The winners on fresh trials, as means of {}. The lead is over the best reference tree.\n\n{}{}\n\
        Saved in {}: sweep.csv, sweep.svg, and each run in runs/.\n",
        counted(repeats, "run"),
        text::align(&table),
        if keys.iter().any(|key| key.starts_with("fitness.")) { CAUTION } else { "" },
        folder.display(),
    );
    let (key, values) = &plan.keys[0];
    let line_runs = (0..plan.runs() / values.len()).step_by(repeats);
    let lines = Vec::from_iter(line_runs.map(|run| plan.settings(run)[1..].join(", ")));
    let figure = plot::sweep(key, values, &lines, &scores)?;
    let files = vec![("sweep.csv", csv(plan, &keys, findings)), ("sweep.svg", figure)];
    Ok((files, Output::new(text, json!({ "repeats": repeats, "points": points }))))
}

/// Writes a row for each run.
fn csv(plan: &Plan, keys: &[&str], findings: &[Finding]) -> String {
    let measures = BTreeSet::from_iter(findings.iter().flat_map(|run| run.best.measures.keys()));
    let mut rows = vec![row(keys, ["run", "seed", "nodes", "mean", "stderr", "lead"])];
    rows[0].extend(measures.iter().map(|name| format!("measure.{name}")));
    for (index, run @ Finding { seed, best, .. }) in findings.iter().enumerate() {
        let folder = plan.folder(index).display().to_string();
        let mut cells =
            row(&plan.values(index), [folder, seed.to_string(), best.nodes.to_string()]);
        let measured = measures.iter().map(|&name| best.measures.get(name)?.as_f64());
        for value in [best.mean, best.stderr, Some(run.lead())].into_iter().chain(measured) {
            cells.push(value.filter(|x| x.is_finite()).map_or(String::new(), |x| x.to_string()));
        }
        rows.push(cells);
    }
    Sheet::write(rows)
}

fn row<const N: usize>(labels: &[&str], cells: [impl Into<String>; N]) -> Vec<String> {
    labels.iter().map(|&label| label.to_owned()).chain(cells.map(Into::into)).collect()
}
