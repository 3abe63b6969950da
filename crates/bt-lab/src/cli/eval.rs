//! `btlab eval`

use std::ops::ControlFlow;
use std::path::PathBuf;

use bt_chromosome::{Diagnostic, Tree};
use bt_evolve::{Error, Evaluation, Experiment, Loadable, Review, Role, Score};
use serde::Serialize;
use serde_json::json;

use super::{Play, Scoring};
use crate::destination::{Destination, ForceFlag, Kind, Writer};
use crate::output::{Output, note, warn};
use crate::progress::Progress;
use crate::project::{self, Choice};
use crate::{page, table};

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The tree files [default: the experiment's first start tree, and its references]
    #[arg(value_name = "TREE")]
    trees: Vec<PathBuf>,
    /// Also write a page with each tree's nodes, fitness terms and replay
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Also print the mean of each of the game's measures
    #[arg(long)]
    measures: bool,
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
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let choices = Choice::find_each(self.scoring.experiment.as_deref(), &self.trees);
        let (choice, experiment, world) =
            project::load_common(choices, |choice| self.scoring.load::<W>(choice, &self.play))?;
        let sources = if self.trees.is_empty() { choice.file.as_slice() } else { &self.trees };
        let mut writer = Writer::new(sources, self.force);
        writer.protect(experiment.sources());
        let (names, trees): (Vec<_>, Vec<_>) =
            named_trees(&self.trees, &experiment, &mut writer)?.into_iter().unzip();
        let report_file = self.report.map(|path| {
            Destination::new(&path, Kind::Report).evidently_own(page::shows_only(&path, &names))
        });
        report_file.iter().try_for_each(|file| writer.check(file))?;
        let mut evaluation = Evaluation::new(&experiment, trees.clone()).inspect_err(|_| {
            let fits =
                |role: &&Role| trees.iter().all(|tree| role.library().validate(tree).is_ok());
            if let Some(role) = experiment.description().roles()[1..].iter().find(fits) {
                note(&format!("note: for trees of `{0}`, give --role {0}\n", role.name()));
            }
        })?;

        let (driver, mut progress) =
            (self.play.driver()?, Progress::new("trial", 0, evaluation.trials_done().1));
        driver.run_with(&world, &mut evaluation, |evaluation| {
            let (done, all) = evaluation.trials_done();
            progress.set_total(all);
            progress.show(done, "");
            ControlFlow::Continue(())
        })?;
        drop(progress);
        evaluation.warnings().for_each(warn);

        let columns: Vec<_> = names.iter().map(String::as_str).zip(evaluation.scores()).collect();
        if let [(name, _), ..] = columns[..]
            && columns.iter().all(|(_, score)| !score.mean().is_finite())
        {
            let error = Diagnostic::error(format!("`{name}` has no finite score"));
            return Err(error
                .with_help("check the fitness weights, and what the game measures")
                .into());
        }
        let json = json!({
            "seed": experiment.evolution().seed,
            "trials": experiment.evolution().final_trials,
            "agent_steps": evaluation.agent_steps(),
            "trees": Vec::from_iter(columns.iter().map(|&(file, score)| Entry { file, score })),
        });
        let mut text = table::explained(&experiment, &columns, &format!(" of {choice}"));
        if self.measures {
            text += &format!("\nMean measures:\n\n{}", table::measures(&columns));
        }
        if let Some(file) = &report_file {
            let mut review = Review::new(&experiment, columns)?;
            let mut progress = Progress::new("report trial", 0, review.trials_done().1);
            driver.run_with(&world, &mut review, |review| {
                progress.show(review.trials_done().0, "");
                ControlFlow::Continue(())
            })?;
            let report = review.report().expect("the driver has played every trial");
            writer.write(&[(file, page::render(&report).as_bytes())])?;
            text += &format!("\nThe report is {}.\n", file.path.display());
        }
        Ok(Output::new(text, json))
    }
}

fn named_trees(
    files: &[PathBuf],
    experiment: &Experiment,
    writer: &mut Writer,
) -> Result<Vec<(String, Tree)>, Diagnostic> {
    if files.is_empty() {
        let own = [("start", experiment.start())].into_iter().chain(experiment.references());
        return Ok(own.map(|(name, tree)| (name.to_owned(), tree.clone())).collect());
    }
    let read = |path: &PathBuf| {
        let (document, includes) = crate::trees::read_with_includes(path)?;
        writer.protect(&includes);
        Ok((path.display().to_string(), document.link()?))
    };
    files.iter().map(read).collect()
}
