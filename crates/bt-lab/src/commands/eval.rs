//! `btlab eval`

use std::ops::ControlFlow;
use std::path::PathBuf;

use bt_chromosome::Diagnostic;
use bt_evolve::{Error, Evaluation, Experiment, Loadable, Score};
use serde::Serialize;
use serde_json::json;

use super::{Play, Scoring};
use crate::output::{Report, counted};
use crate::progress::Progress;
use crate::table;

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The tree files
    #[arg(required = true, value_name = "TREE")]
    trees: Vec<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    play: Play,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    #[serde(flatten)]
    score: &'a Score,
}

impl Eval {
    pub(super) fn run<W: Loadable>(self) -> Result<Report, Error> {
        let (experiment, world) = self.scoring.load::<W>(&self.play)?;
        let trees = self.trees.iter().map(|path| crate::trees::read(path)?.link());
        let mut evaluation = Evaluation::new(&experiment, trees.collect::<Result<_, _>>()?)?;

        let mut progress = Progress::new("trial", 0, evaluation.progress().1);
        self.play.driver()?.run_with(&world, &mut evaluation, |evaluation| {
            progress.show(evaluation.progress().0, "");
            ControlFlow::Continue(())
        })?;

        let names: Vec<String> = self.trees.iter().map(|path| path.display().to_string()).collect();
        let columns: Vec<_> = names.iter().map(String::as_str).zip(evaluation.scores()).collect();
        if let Some((name, _)) = columns.iter().find(|(_, score)| !score.mean().is_finite()) {
            let error = Diagnostic::error(format!("`{name}` has no finite score"));
            return Err(error
                .with_help("check the fitness weights, and what the game measures")
                .into());
        }
        let source = self
            .scoring
            .experiment
            .map_or("the default experiment".to_owned(), |path| path.display().to_string());
        let json = json!({
            "seed": experiment.evolution().seed,
            "trials": experiment.evolution().final_trials,
            "agent_steps": evaluation.agent_steps(),
            "trees": Vec::from_iter(columns.iter().map(|&(file, score)| Entry { file, score })),
        });
        Ok(Report::new(scores_text(&experiment, &columns, &format!(" of {source}")), json))
    }
}

/// A table of scores, under a line that says how they were found.
pub(super) fn scores_text(
    experiment: &Experiment,
    columns: &[(&str, &Score)],
    source: &str,
) -> String {
    let (world, trials) = (experiment.world(), experiment.evolution().final_trials);
    let mut method = format!("Mean points for each {}", world.role().name());
    if !world.is_deterministic() {
        method += &format!(" in {}", counted(trials, "fresh trial"));
    }
    if world.cases().len() > 1 {
        method += " in each case";
    }
    format!("{method}{source}:\n\n{}", table::scores(columns))
}
