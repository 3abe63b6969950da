//! `btlab paper`

use std::collections::BTreeMap;
use std::path::PathBuf;

use bt_evolve::Error;
use survival_sim::Survival;

use super::flags::PlayFlags;
use crate::batch::Grid;
use crate::batch::study::{Plan, Study};
use crate::project::Choice;
use crate::support::output::Output;

#[derive(clap::Args)]
pub(crate) struct Paper {
    /// The experiment that the conditions vary, or `built-in` for the paper's [default: that of the project that
    /// contains the current folder, or else the built-in one]
    #[arg(conflicts_with = "resume")]
    experiment: Option<PathBuf>,
    /// The study's folder. Repeating a command continues its study [default: runs/paper, or runs/paper-2 and so
    /// on for a different study]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How often each algorithm runs in each condition [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: Option<u16>,
    #[command(flatten)]
    play: PlayFlags,
    /// Continue the study in the folder, with its settings for everything that is not given
    #[arg(long)]
    resume: bool,
}

impl Paper {
    pub(super) fn run(self) -> Result<Output, Error> {
        let (folder, mut plan) = if self.resume {
            let (folder, source) = Study::find_to_resume(self.out)?;
            (Some(folder), Plan::parse(&source)?)
        } else {
            (self.out, new_plan(Choice::find(self.experiment.as_deref(), None).announced())?)
        };
        plan.seed = self.play.seed.unwrap_or(plan.seed);
        plan.runs = self.runs.unwrap_or(plan.runs);
        let threads = self.play.threads();
        if !self.play.set.is_empty() {
            plan.settings = self.play.set;
        }
        Study::open(folder, &plan)?.run(threads)
    }
}

fn new_plan(choice: Choice) -> Result<Plan, Error> {
    let mut experiment = BTreeMap::new();
    if choice.file.is_some() {
        let files = choice.load_as::<Survival>(&[])?.0.to_starter();
        experiment.extend(files.files().map(|(name, text)| (name.into(), text.into())));
    }
    Ok(Plan::new(experiment))
}
