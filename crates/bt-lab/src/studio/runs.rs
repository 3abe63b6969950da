//! Reads the project's run folders, which are where suggestions and the course of each search come from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bt_chromosome::{Source, Tree};
use bt_evolve::{Error, Report, Run};
use serde_json::{Value, json};

use super::folder::{Folder, RUN_HISTORY, Stamp};

const SUMMARY: &str = "summary.json";
const REPORT: &str = "report.json";

/// The most generations that the page's chart gets.
const MAX_POINTS: usize = 400;
/// The most elites of a map that are suggested.
const MAX_ELITES: usize = 24;

#[derive(Default)]
pub(super) struct Runs(BTreeMap<String, RunFolder>);

pub(super) struct RunFolder {
    /// Those of its history, its summary and its report.
    stamps: [Stamp; 3],
    /// Its trees, the most important one first. Each has the path of its file, and a name.
    pub trees: Vec<(String, String, Tree)>,
    /// Whether the first of them is its winner, or its leader if it was cut short.
    pub has_best: bool,
    pub view: Value,
}

impl Runs {
    /// Reads those of the named folders that have changed, and returns whether any has.
    pub(super) fn update(&mut self, folder: &Folder, names: &BTreeSet<String>) -> bool {
        let mut has_changed = !self.0.keys().eq(names);
        self.0.retain(|name, _| names.contains(name));
        for name in names {
            let stamps =
                [RUN_HISTORY, SUMMARY, REPORT].map(|file| folder.stamp(&format!("{name}/{file}")));
            if self.0.get(name).is_none_or(|known| known.stamps != stamps) {
                self.0.insert(name.clone(), RunFolder::read(folder, name, stamps));
                has_changed = true;
            }
        }
        has_changed
    }

    /// The runs with their names, the one that was last written to first.
    pub(super) fn latest_first(&self) -> Vec<(&String, &RunFolder)> {
        let mut all = Vec::from_iter(self.0.iter().rev());
        all.sort_by_key(|(_, run)| std::cmp::Reverse(run.stamps[0].map(|(time, _)| time)));
        all
    }

    /// Reads the report of a run. Its page is not served, because anyone may have put a script into that.
    pub(super) fn report(folder: &Folder, name: &str) -> Result<Report, Error> {
        let path = folder.resolve(Run::report_file(Path::new(name)))?;
        let bytes = std::fs::read(&path).map_err(|cause| Error::Io(path, cause))?;
        Ok(Report::from_json(&Source::decode(REPORT, &bytes)?)?)
    }
}

impl RunFolder {
    fn read(folder: &Folder, name: &str, stamps: [Stamp; 3]) -> Self {
        let read = |file: &str| folder.read(&format!("{name}/{file}")).ok().flatten();
        let summary: Value =
            read(SUMMARY).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let (best, others) = named_files(&summary);
        let tree = |(file, title): (String, String)| {
            let tree = read(&file)?.parse().ok()?;
            Some((format!("{name}/{file}"), format!("{name}: {title}"), tree))
        };
        let best = best.and_then(tree);
        let generations = generations(&read(RUN_HISTORY).unwrap_or_default());
        let trials = summary.get("trials").or(generations.last().map(|last| &last["trials"]));
        let view = json!({
            "folder": name,
            "is_finished": stamps[2].is_some(),
            "trials": trials.unwrap_or(&0.into()),
            "generations": generations,
            "found_better": summary["confirmation"]["found_better"],
            "warnings": list(&summary["warnings"]),
            "objectives": list(&summary["objectives"]),
            "conflicts": list(&summary["conflicts"]),
            "never_kept": list(&summary["never_kept"]),
        });
        let has_best = best.is_some();
        Self {
            stamps,
            trees: best.into_iter().chain(others.into_iter().filter_map(tree)).collect(),
            has_best,
            view,
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A tree's path in the run folder, and its name in the studio.
type NamedFile = (String, String);

/// The file of a run's best tree and those of its other trees, each with its name. A start tree that has stayed the winner is
/// left out, because it is known under its own name.
fn named_files(summary: &Value) -> (Option<NamedFile>, Vec<NamedFile>) {
    if summary.is_null() {
        return (Some(("top/1.kdl".to_owned(), "best so far".to_owned())), Vec::new());
    }
    let numbered = |folder: &'static str, title: &'static str| {
        (1..=list(&summary[folder]).len())
            .map(move |rank| (format!("{folder}/{rank}.kdl"), format!("{title} {rank}")))
    };
    let on_front =
        list(&summary["front"]).iter().position(|point| point["tree"] == summary["best"]["tree"]);
    let title =
        on_front.map_or("winner".to_owned(), |index| format!("front {}, the winner", index + 1));
    let winner =
        (summary["confirmation"]["found_better"] != false).then(|| ("best.kdl".to_owned(), title));
    let runners_up =
        (2..=5).map(|rank| (format!("top/{rank}.kdl"), format!("runner-up {}", rank - 1)));
    let mut cells = Vec::from_iter(list(&summary["map"]));
    cells.sort_by(|a, b| {
        b["mean"].as_f64().unwrap_or(f64::MIN).total_cmp(&a["mean"].as_f64().unwrap_or(f64::MIN))
    });
    let cells = cells.into_iter().take(MAX_ELITES).map(|cell| {
        let place = Vec::from_iter(list(&cell["place"]).iter().map(Value::to_string)).join("-");
        (format!("map/{place}.kdl"), format!("variant {place}"))
    });
    (
        winner,
        numbered("front", "front")
            .chain(cells)
            .chain(numbered("smaller", "smaller"))
            .chain(runners_up)
            .collect(),
    )
}

/// Some evenly spread rows of the main role's generations, with the last one among them.
fn generations(csv: &str) -> Vec<Value> {
    let mut lines = csv.lines().map(|line| Vec::from_iter(line.split(',')));
    let header = lines.next().unwrap_or_default();
    let rows = Vec::from_iter(lines.filter(|row| row.len() == header.len()));
    let rows = Vec::from_iter(rows.iter().filter(|row| row.last() == rows[0].last()));
    let figures = |row: &&Vec<&str>| {
        let cell = |text: &str| text.parse::<f64>().map_or_else(|_| text.into(), Value::from);
        let names = ["number"].iter().chain(header.iter().skip(1));
        Value::from_iter(names.zip(row.iter()).map(|(name, text)| (*name, cell(text))))
    };
    rows.iter().rev().step_by(rows.len().div_ceil(MAX_POINTS).max(1)).rev().map(figures).collect()
}
