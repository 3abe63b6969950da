//! `btlab sweep`

use std::path::PathBuf;

use bt_evolve::{Error, Loadable};

use super::Play;
use crate::interrupt::resumable;
use crate::output::Output;
use crate::sweep::{self, Plan};

#[derive(clap::Args)]
pub(crate) struct Sweep {
    /// The experiment file [default: the game's own]
    experiment: Option<PathBuf>,
    /// A key and its values, such as world.humans=3,6,12. Several make a grid
    #[arg(long, value_name = "TABLE.KEY=VALUE,…", required_unless_present = "resume")]
    vary: Vec<String>,
    /// How often each combination runs, with seeds in a row
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// The sweep's folder
    #[arg(long, value_name = "DIR", default_value = "runs/sweep")]
    out: PathBuf,
    #[command(flatten)]
    play: Play,
    /// Go on with the sweep in the folder, as it was set up
    #[arg(long, conflicts_with_all = ["experiment", "vary", "repeats", "seed", "set"])]
    resume: bool,
}

impl Sweep {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let plan = if self.resume {
            Plan::read(&self.out)?
        } else {
            let plan = Plan::new(&self.vary, self.repeats)?;
            sweep::set_up(&self.out, &plan, |settings| {
                let play = Play { set: [&self.play.set[..], settings].concat(), ..self.play };
                Ok(play.load::<W>(self.experiment.as_deref())?.0)
            })?;
            plan
        };
        resumable("sweep", &self.out, || sweep::run::<W>(&self.out, &plan, self.play.threads()))
    }
}
