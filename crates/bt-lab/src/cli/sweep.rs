//! `btlab sweep`

use std::cell::Cell;
use std::path::PathBuf;

use bt_evolve::Error;

use super::flags::PlayFlags;
use crate::batch::{Grid, sweep};
use crate::project::{Choice, Game};
use crate::support::output::Output;

#[derive(clap::Args)]
pub(crate) struct Sweep {
    /// The experiment file or its folder, or `built-in` [default: that of the project that contains the current
    /// folder, or else the built-in one]
    experiment: Option<PathBuf>,
    /// A key and its values, such as world.humans=3,6,12. Repeat it to make a grid
    #[arg(long, value_name = "TABLE.KEY=VALUE,…", required_unless_present = "resume")]
    vary: Vec<String>,
    /// How often each combination runs, with consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// The sweep's folder [default: a new one of runs/sweep, runs/sweep-2 and so on, or with --resume the
    /// latest]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
    /// Continue the sweep in the folder, with the settings that it was started with
    #[arg(long, conflicts_with_all = ["experiment", "vary", "repeats", "seed", "set"])]
    resume: bool,
}

impl Sweep {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let threads = self.play.threads();
        if self.resume {
            return sweep::Sweep::resume(game, self.out)?.run(threads);
        }
        let plan = sweep::Plan::new(&self.vary, self.repeats)?;
        let choice = Choice::find(self.experiment.as_deref(), None).announced();
        let has_started = Cell::new(false);
        let load = |settings: &[String]| {
            let play = PlayFlags { set: [&self.play.set[..], settings].concat(), ..self.play };
            let (experiment, world) = play.load(game, &choice)?;
            // A game that cannot start must not leave a folder.
            if !has_started.replace(true) {
                world.start(1)?;
            }
            Ok(experiment)
        };
        sweep::Sweep::create(game, self.out, plan, load)?.run(threads)
    }
}
