//! `btlab sweep`

use std::path::PathBuf;

use bt_evolve::{Error, Loadable};

use super::Play;
use crate::folders::{RUNS, Series};
use crate::interrupt::resumable;
use crate::output::{Output, note};
use crate::project::Choice;
use crate::sweep::{self, PLAN_FILE, Plan};

#[derive(clap::Args)]
pub(crate) struct Sweep {
    /// The experiment file or its folder, or `built-in` [default: that of the current folder or the project
    /// round it, or else the built-in one]
    experiment: Option<PathBuf>,
    /// A key and its values, such as world.humans=3,6,12. Several make a grid
    #[arg(long, value_name = "TABLE.KEY=VALUE,…", required_unless_present = "resume")]
    vary: Vec<String>,
    /// How often each combination runs, with seeds in a row
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// The sweep's folder [default: a new one of runs/sweep, runs/sweep-2 and so on, or with --resume the last]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: Play,
    /// Go on with the sweep in the folder, as it was set up
    #[arg(long, conflicts_with_all = ["experiment", "vary", "repeats", "seed", "set"])]
    resume: bool,
}

impl Sweep {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let series = Series::named(RUNS, "sweep");
        let (folder, plan) = if self.resume {
            let folder = series.to_resume(self.out.as_deref(), "sweep", PLAN_FILE)?;
            note(&format!("using the experiments that {} was set up with", folder.display()));
            let plan = Plan::read(&folder)?;
            (folder, plan)
        } else {
            let plan = Plan::new(&self.vary, self.repeats)?;
            self.out.iter().try_for_each(|folder| sweep::check_place(folder))?;
            let choice = Choice::find(self.experiment.as_deref(), None).announced();
            let experiments = sweep::check(&plan, |settings| {
                let play = Play { set: [&self.play.set[..], settings].concat(), ..self.play };
                Ok(play.load::<W>(&choice)?.0)
            })?;
            let folder = self.out.map_or_else(|| series.claim(), Ok)?;
            sweep::set_up(&folder, &plan, experiments)?;
            (folder, plan)
        };
        resumable("sweep", &folder, || sweep::run::<W>(&folder, &plan, self.play.threads()))
    }
}
