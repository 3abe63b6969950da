//! `btlab eval`

use std::ops::ControlFlow;
use std::path::PathBuf;

use bt_chromosome::Document;
use bt_evolve::{Error, Evaluation, Experiment, Loadable, Score};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use super::Play;
use crate::output::{Report, counted};
use crate::progress::Progress;
use crate::table;

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The tree files
    #[arg(required = true, value_name = "TREE")]
    trees: Vec<PathBuf>,
    /// The experiment that gives the world and the fitness [default: the game's own]
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
    /// How many trials each tree plays [default: evolution.final_trials, which is 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    trials: Option<u32>,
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
        let (mut experiment, world) = self.play.load::<W>(self.experiment.as_deref())?;
        if let Some(trials) = self.trials {
            experiment.evolution_mut().final_trials = trials as usize;
        }
        let trees = self.trees.iter().map(|path| Document::read(path)?.link());
        let mut evaluation = Evaluation::new(&experiment, trees.collect::<Result<_, _>>()?)?;

        let mut progress = Progress::new("trial", 0, evaluation.progress().1);
        self.play.driver()?.run_with(&world, &mut evaluation, |evaluation| {
            progress.show(evaluation.progress().0, "");
            ControlFlow::Continue(())
        })?;

        let names: Vec<String> = self.trees.iter().map(|path| path.display().to_string()).collect();
        let columns: Vec<_> = names.iter().map(String::as_str).zip(evaluation.scores()).collect();
        let json = json!({
            "seed": experiment.evolution().seed,
            "trials": experiment.evolution().final_trials,
            "agent_steps": evaluation.agent_steps(),
            "trees": Vec::from_iter(columns.iter().map(|&(file, score)| Entry { file, score })),
        });
        Ok(Report::new(scores_text(&experiment, &columns), json))
    }
}

/// A table of scores, under a line that says how they were found.
pub(super) fn scores_text(experiment: &Experiment, columns: &[(&str, &Score)]) -> String {
    let (world, trials) = (experiment.world(), experiment.evolution().final_trials);
    let mut method = format!("Mean points for each {}", world.role().name());
    if !world.is_deterministic() {
        method += &format!(" in {}", counted(trials, "fresh trial"));
    }
    if world.cases().len() > 1 {
        method += &format!(" of {} cases", world.cases().len());
    }
    format!("{method}:\n\n{}", table::scores(columns))
}
