//! A sweep's table and its CSV file.

use std::collections::BTreeSet;
use std::path::Path;

use bt_chromosome::Sheet;
use bt_evolve::Error;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use statrs::statistics::Statistics;

use super::{PLAN_FILE, Plan, figure};
use crate::output::{Output, counted};
use crate::{destination, table};

/// What a sweep needs of a run's `summary.json`.
#[derive(Debug, Deserialize)]
pub(super) struct Finding {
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
    pub(super) fn score(&self) -> f64 {
        self.best.mean.unwrap_or(f64::NAN)
    }

    /// Over the best reference tree, or NaN.
    fn lead(&self) -> f64 {
        self.score() - self.references.iter().filter_map(|own| own.mean).fold(f64::NAN, f64::max)
    }
}

/// The means over the repeats of one combination.
struct Point<'a> {
    values: Vec<&'a str>,
    score: f64,
    /// Between the repeats, so NaN for a single one.
    stderr: f64,
    lead: f64,
    nodes: f64,
}

pub(super) fn write(folder: &Path, plan: &Plan, findings: &[Finding]) -> Result<Output, Error> {
    let repeats = usize::from(plan.repeats);
    let points = Vec::from_iter(findings.chunks(repeats).enumerate().map(|(index, runs)| Point {
        values: plan.values(index * repeats),
        score: runs.iter().map(Finding::score).mean(),
        stderr: runs.iter().map(Finding::score).std_dev() / (repeats as f64).sqrt(),
        lead: runs.iter().map(Finding::lead).mean(),
        nodes: runs.iter().map(|run| run.best.nodes as f64).mean(),
    }));
    let files = [("sweep.csv", csv(plan, findings)), ("sweep.svg", figure::draw(plan, findings)?)];
    destination::write_results(&folder.join(PLAN_FILE), &files)?;
    let varies_fitness = plan.keys.iter().any(|(key, _)| key.starts_with("fitness."));
    let caution = if varies_fitness {
        "\nScores under different fitness functions cannot be compared. sweep.csv has the winners' measures.\n"
    } else {
        ""
    };
    let text = format!(
        "The winners on fresh trials, as means of {}. The lead is over the best reference tree.\n\n{}{caution}\nSaved in {}: sweep.csv, sweep.svg, and each run in runs/.\n",
        counted(repeats, "run"),
        grid(plan, &points),
        folder.display(),
    );
    let entry = |Point { values, score, stderr, lead, nodes }: &Point<'_>| {
        let settings =
            Value::from_iter(plan.keys.iter().map(|(key, _)| key).zip(values.iter().copied()));
        json!({ "settings": settings, "mean": score, "stderr": stderr, "lead": lead, "nodes": nodes })
    };
    Ok(Output::new(
        text,
        json!({ "repeats": repeats, "points": Vec::from_iter(points.iter().map(entry)) }),
    ))
}

fn grid(plan: &Plan, points: &[Point<'_>]) -> String {
    let decimals = table::decimals(points.iter().map(|point| point.score));
    let number = |sign, value: f64| match value.is_finite() {
        true => format!("{sign}{}", table::number(value, decimals)),
        false => "–".to_owned(),
    };
    let keys = plan.keys.iter().map(|(key, _)| key.as_str());
    let header =
        keys.chain(["score", "error", "lead", "nodes", "runs"]).map(str::to_owned).collect();
    let row = |(index, point): (usize, &Point<'_>)| {
        let figures = [
            number("", point.score),
            number("±", point.stderr),
            number("", point.lead),
            table::number(point.nodes, 1),
            format!("{index}-*"),
        ];
        Vec::from_iter(point.values.iter().map(|&value| value.to_owned()).chain(figures))
    };
    table::align(&Vec::from_iter([header].into_iter().chain((1..).zip(points).map(row))))
}

/// A row for each run.
fn csv(plan: &Plan, findings: &[Finding]) -> String {
    let measures = BTreeSet::from_iter(findings.iter().flat_map(|run| run.best.measures.keys()));
    let keys = plan.keys.iter().map(|(key, _)| key.as_str());
    let own = keys.chain(["run", "seed", "nodes", "mean", "stderr", "lead"]).map(str::to_owned);
    let header = Vec::from_iter(own.chain(measures.iter().map(|name| format!("measure.{name}"))));
    let row = |(index, run): (usize, &Finding)| {
        let counts = [
            plan.folder(index).display().to_string(),
            run.seed.to_string(),
            run.best.nodes.to_string(),
        ];
        let measured = measures.iter().map(|&name| run.best.measures.get(name)?.as_f64());
        let figures =
            [run.best.mean, run.best.stderr, Some(run.lead())].into_iter().chain(measured);
        let figures = figures
            .map(|own| own.filter(|x| x.is_finite()).map(|x| x.to_string()).unwrap_or_default());
        Vec::from_iter(
            plan.values(index).into_iter().map(str::to_owned).chain(counts).chain(figures),
        )
    };
    Sheet::write([header].into_iter().chain(findings.iter().enumerate().map(row)))
}
