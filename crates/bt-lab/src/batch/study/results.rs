//! Sums up a study as tables, rank tests and figures.

use std::path::Path;

use bt_evolve::Error;
use serde_json::{Value, json};

use super::figures;
use super::job::{ALGORITHMS, Condition, Finding, Job};
use crate::batch::grid::Files;
use crate::stats::{Analysis, Scores};
use crate::support::output::Output;
use crate::support::{error, text};

/// The condition that the paper's figure 3 shows.
const FIGURE_3: Condition = Condition("medium", 6);

type Results<'a> = [(&'a Job, &'a Finding)];

pub(super) fn conclude(folder: &Path, results: &Results) -> Result<(Files, Output), Error> {
    let names = ALGORITHMS.map(|(name, _)| name);
    let scores = mean_scores(results, &names);
    if !scores.rows.iter().flatten().all(|score| score.is_finite()) {
        return Err(error("a tree of the study has no finite score"));
    }
    let all = Analysis::of(&scores);
    let papers = Analysis::of(&mean_scores(results, &names[..names.len() - 1]));
    let curves =
        |name| (name, runs(results, FIGURE_3, name).iter().map(|run| &run.curve[..]).collect());
    let mut json = json!({ "all": all, "paper": papers });
    let exact_scores = table(&scores, f64::to_string);
    let files = [
        // The cells are numbers and our own plain names, so none needs quotes.
        ("scores.csv", exact_scores.iter().map(|row| row.join(",") + "\n").collect()),
        ("results.csv", csv(results)),
        ("stats.json", format!("{json:#}\n")),
        ("figure3.svg", figures::curves(["Evolved", "Random"].map(curves))?),
        ("figure4.svg", figures::boxes(&scores)?),
    ];
    let text = format!(
        "Mean score on fresh trials:\n\n{}\nThe paper's five algorithms\n\n{papers}\nAll six\n\n{all}\nSaved in {}: {}.\n",
        text::align(&table(&scores, |&score| text::number(score, 0))),
        folder.display(),
        files.each_ref().map(|(name, _)| *name).join(", "),
    );
    for (condition, row) in Condition::all().zip(scores.rows) {
        json["scores"][condition.name()] = Value::from_iter(names.into_iter().zip(row));
    }
    Ok((files.into(), Output::new(text, json)))
}

fn runs<'a>(results: &Results<'a>, condition: Condition, algorithm: &str) -> Vec<&'a Finding> {
    let is_wanted = |job: &Job| job.condition == condition && job.algorithm == algorithm;
    results.iter().filter(|(job, _)| is_wanted(job)).map(|&(_, finding)| finding).collect()
}

/// Returns the mean over the runs, for each condition and each of the algorithms.
fn mean_scores(results: &Results, algorithms: &[&str]) -> Scores {
    let mean =
        |runs: Vec<&Finding>| runs.iter().map(|run| run.mean).sum::<f64>() / runs.len() as f64;
    let row =
        |condition| algorithms.iter().map(|name| mean(runs(results, condition, name))).collect();
    let algorithms = algorithms.iter().map(|&name| name.to_owned()).collect();
    Scores { algorithms, rows: Condition::all().map(row).collect() }
}

/// Returns a row for each condition and a column for each algorithm, under a header.
fn table(scores: &Scores, cell: fn(&f64) -> String) -> Vec<Vec<String>> {
    let mut rows = vec![text::row("condition", &scores.algorithms)];
    for (condition, row) in Condition::all().zip(&scores.rows) {
        rows.push(text::row(&condition.name(), row.iter().map(cell)));
    }
    rows
}

/// Writes a row for each job.
fn csv(results: &Results) -> String {
    let mut csv = "condition,algorithm,run,seed,agent_steps,nodes,mean,stderr\n".to_owned();
    for (Job { condition, algorithm, run, .. }, finding) in results {
        let (condition, Finding { agent_steps, nodes, mean, .. }) = (condition.name(), finding);
        let seed = finding.seed.map_or(String::new(), |seed| seed.to_string());
        let stderr = finding.stderr.map_or(String::new(), |stderr| stderr.to_string());
        csv += &format!(
            "{condition},{algorithm},{run},{seed},{agent_steps},{nodes},{mean},{stderr}\n"
        );
    }
    csv
}
