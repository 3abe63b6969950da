//! `btlab paper`

use std::path::PathBuf;

use bt_evolve::Error;

use super::Play;
use crate::interrupt::resumable;
use crate::output::Output;
use crate::study::{Plan, Study};

#[derive(clap::Args)]
pub(crate) struct Paper {
    /// The study's folder. The same command goes on with a study that was stopped
    #[arg(long, value_name = "DIR", default_value = "runs/paper")]
    out: PathBuf,
    /// How often each algorithm runs in each condition [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: Option<u16>,
    #[command(flatten)]
    play: Play,
    /// Take what is not given from the study in the folder
    #[arg(long)]
    resume: bool,
}

impl Paper {
    pub(super) fn run(self) -> Result<Output, Error> {
        let mut plan = if self.resume { Plan::read(&self.out)? } else { Plan::default() };
        plan.seed = self.play.seed.unwrap_or(plan.seed);
        plan.runs = self.runs.unwrap_or(plan.runs);
        let threads = self.play.threads();
        if !self.play.set.is_empty() {
            plan.settings = self.play.set;
        }
        let study = Study::open(self.out.clone(), plan)?;
        resumable("paper", &self.out, || study.run(threads))
    }
}
