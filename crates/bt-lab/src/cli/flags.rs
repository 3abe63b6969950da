//! The flags that several commands share.

use std::path::PathBuf;

use bt_evolve::{Driver, Error};
use clap::{Args, value_parser};

use crate::project::{Choice, Game, Loaded};
use crate::support::cores;

/// The flags of every command that plays trials.
#[derive(Args)]
pub(super) struct PlayFlags {
    /// The seed for all randomness [default: the experiment's, which is 1 unless it says otherwise]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
    /// How many threads, or copies of a game with a `world.command`, play trials. This does not change any result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Override a key of the experiment, such as world.map=small. It can be repeated
    #[arg(long, value_name = "TABLE.KEY=VALUE")]
    pub set: Vec<String>,
}

impl PlayFlags {
    pub(super) fn load(&self, game: Game, choice: &Choice) -> Result<Loaded, Error> {
        let (mut experiment, world) = choice.load(game, &self.set)?;
        if let Some(seed) = self.seed {
            experiment.evolution_mut().seed = seed;
        }
        Ok((experiment, world))
    }

    pub(super) fn driver(&self) -> Result<Driver, Error> {
        Driver::new(self.threads())
    }

    pub(super) fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }
}

/// The flags of the commands that score given trees.
#[derive(Args)]
pub(super) struct ScoreFlags {
    /// The experiment or run folder that defines the world and the fitness, or `built-in` [default: that of
    /// the run folder or project that holds the trees, or else that of the current folder]
    #[arg(long, value_name = "FILE")]
    pub experiment: Option<PathBuf>,
    /// How many trials each tree plays [default: evolution.final_trials, which is 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    trials: Option<u32>,
    /// The role whose agents run the trees. All other roles run their start trees [default: the main role]
    #[arg(long, value_name = "NAME")]
    pub role: Option<String>,
    #[command(flatten)]
    pub play: PlayFlags,
}

impl ScoreFlags {
    pub(super) fn load(&self, game: Game, choice: &Choice) -> Result<Loaded, Error> {
        let (mut experiment, world) = self.play.load(game, choice)?;
        if let Some(trials) = self.trials {
            experiment.evolution_mut().final_trials = trials as usize;
        }
        if let Some(role) = &self.role {
            experiment = experiment.for_role(role)?;
        }
        Ok((experiment, world))
    }
}
