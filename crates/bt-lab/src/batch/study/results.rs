//! The study's tables and statistics.

use std::path::Path;

use bt_chromosome::Diagnostic;
use bt_evolve::Error;
use serde_json::json;

use super::figures;
use super::job::{Finding, Job};
use super::plan::{ALGORITHMS, Condition, PLAN_FILE};
use crate::output::Output;
use crate::stats::{Analysis, Scores};
use crate::{destination, table};

pub(super) struct Results(Vec<(Job, Finding)>);

impl Results {
    pub(super) fn new(findings: impl Iterator<Item = (Job, Finding)>) -> Self {
        Self(findings.collect())
    }

    fn runs(&self, condition: Condition, algorithm: &str) -> impl Iterator<Item = &Finding> {
        let own = self
            .0
            .iter()
            .filter(move |(job, _)| job.condition == condition && job.algorithm == algorithm);
        own.map(|(_, finding)| finding)
    }

    /// The mean over the runs, for the first so many algorithms.
    fn scores(&self, algorithms: usize) -> Scores {
        let names = || ALGORITHMS[..algorithms].iter().map(|(name, _)| *name);
        let mean = |condition, name| {
            self.runs(condition, name).map(|run| run.mean).sum::<f64>()
                / self.runs(condition, name).count() as f64
        };
        let rows =
            Condition::all().map(|condition| names().map(|name| mean(condition, name)).collect());
        Scores { algorithms: names().map(str::to_owned).collect(), rows: rows.collect() }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<Output, Error> {
        let scores = self.scores(ALGORITHMS.len());
        if !scores.rows.iter().flatten().all(|score| score.is_finite()) {
            return Err(Diagnostic::error("a tree of the study has no finite score").into());
        }
        let (all, papers) =
            (Analysis::of(&scores), Analysis::of(&self.scores(ALGORITHMS.len() - 1)));
        let curves =
            |name| Vec::from_iter(self.runs(Condition::USUAL, name).map(|run| &run.curve[..]));
        let mut json = json!({ "all": all, "paper": papers });
        let files = [
            ("scores.csv", csv(&grid(&scores, |score| score.to_string()))),
            ("results.csv", csv(&self.list())),
            ("stats.json", format!("{json:#}\n")),
            (
                "figure3.svg",
                figures::curves([("Evolved", curves("Evolved")), ("Random", curves("Random"))])?,
            ),
            ("figure4.svg", figures::boxes(&scores)?),
        ];
        destination::write_results(&folder.join(PLAN_FILE), &files)?;

        let text = format!(
            "Mean score on fresh trials:\n\n{}\nThe paper's five algorithms\n\n{papers}\nAll six\n\n{all}\nSaved in {}: {}.\n",
            table::align(&grid(&scores, |score| table::number(score, 0))),
            folder.display(),
            files.map(|(name, _)| name).join(", "),
        );
        let by_name = |row: &Vec<f64>| {
            serde_json::Value::from_iter(scores.algorithms.iter().zip(row.clone()))
        };
        let conditions = Condition::all().map(|condition| condition.to_string());
        json["scores"] = conditions.zip(scores.rows.iter().map(by_name)).collect();
        Ok(Output::new(text, json))
    }

    fn list(&self) -> Vec<Vec<String>> {
        let header =
            ["condition", "algorithm", "run", "seed", "agent_steps", "nodes", "mean", "stderr"];
        let row = |(job, found): &(Job, Finding)| {
            vec![
                job.condition.to_string(),
                job.algorithm.to_owned(),
                job.run.to_string(),
                found.seed.map(|seed| seed.to_string()).unwrap_or_default(),
                found.agent_steps.to_string(),
                found.nodes.to_string(),
                found.mean.to_string(),
                found.stderr.map(|error| error.to_string()).unwrap_or_default(),
            ]
        };
        [header.map(str::to_owned).to_vec()].into_iter().chain(self.0.iter().map(row)).collect()
    }
}

/// Conditions by algorithms, under a header.
fn grid(scores: &Scores, cell: impl Fn(f64) -> String) -> Vec<Vec<String>> {
    let header = [&["condition".to_owned()], &scores.algorithms[..]].concat();
    let rows = Condition::all().zip(&scores.rows).map(|(condition, row)| {
        [condition.to_string()].into_iter().chain(row.iter().copied().map(&cell)).collect()
    });
    [header].into_iter().chain(rows).collect()
}

/// The cells are numbers and our own plain names, so none needs quotes.
fn csv(rows: &[Vec<String>]) -> String {
    rows.iter().map(|row| row.join(",") + "\n").collect()
}
