//! Compares GP-BT with other learners, giving each the same budget of simulated frames.

mod contest;
mod figure;
mod machine;
mod tables;

use bt_lab::evolve::{Error, Starter};
use rayon::prelude::*;
use serde::Serialize;

use crate::Scenario;
pub use contest::{Contender, Entry};

/// The round with several levels: its scenario, the number of training levels, and the number of
/// held-out levels.
const SEVERAL: (u8, u32, u32) = (3, 30, 100);

/// The size of a comparison: its number of runs and their budget.
#[derive(Clone, Copy, Debug, Serialize, clap::Args)]
pub struct Plan {
    /// The number of runs for each contender and scenario. Each run has a different level
    #[arg(long, value_name = "N", default_value_t = Self::default().seeds, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub seeds: u32,
    /// The seed of the first run. The settings were tuned on seeds below 10,000
    #[arg(long, value_name = "N", default_value_t = Self::default().first_seed, value_parser = clap::value_parser!(u32).range(..=100_000_000))]
    pub first_seed: u32,
    /// The simulated frames that a run may use for each of its levels
    #[arg(long, value_name = "N", default_value_t = Self::default().frames, value_parser = clap::value_parser!(u64).range(10_000..=1_000_000_000_000))]
    pub frames: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { seeds: 20, first_seed: 10_000, frames: 500_000 }
    }
}

/// The results of all runs of a comparison. `Display` writes them as Markdown tables.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    plan: Plan,
    /// One round for each scenario, followed by the round with several levels.
    pub rounds: Vec<Round>,
}

/// All contenders' runs on one kind of task.
#[derive(Clone, Debug, Serialize)]
pub struct Round {
    scenario: u8,
    /// The number of levels that a run trains on.
    levels: u32,
    /// The number of held-out levels that it is then tested on.
    unseen: u32,
    /// The budget of a run, in simulated frames.
    frames: u64,
    runs: Vec<(Contender, Vec<Entry>)>,
}

impl Round {
    /// Returns a contender's runs, or none if it did not take part.
    pub fn runs(&self, contender: Contender) -> &[Entry] {
        self.runs.iter().find(|(runner, _)| *runner == contender).map_or(&[], |(_, runs)| runs)
    }

    /// Returns the mean of a figure over a contender's runs.
    pub fn mean(&self, contender: Contender, figure: impl Fn(&Entry) -> f64) -> f64 {
        self.runs(contender).iter().map(figure).sum::<f64>() / self.runs(contender).len() as f64
    }

    fn title(&self) -> String {
        match self.levels {
            1 => format!("Scenario {}", self.scenario),
            levels => format!("Scenario {}, {levels} levels", self.scenario),
        }
    }
}

impl Comparison {
    /// Plays every run of the experiment in `files`, on all cores. `announce` receives a progress
    /// message before each contender's turn.
    pub fn new(
        files: &Starter,
        plan: Plan,
        contenders: &[Contender],
        announce: impl Fn(&str),
    ) -> Result<Self, Error> {
        let single = Scenario::ALL.into_iter().map(|scenario| (scenario.number(), 1, 0));
        let play = |(scenario, levels, unseen): (u8, u32, u32)| {
            let frames = plan.frames * u64::from(levels);
            let mut round = Round { scenario, levels, unseen, frames, runs: Vec::new() };
            for &contender in contenders {
                announce(&format!("{}: {}", round.title(), contender.name()));
                let seeds = (plan.first_seed..plan.first_seed + plan.seeds).into_par_iter();
                let runs =
                    seeds.with_max_len(1).map(|seed| Entry::new(files, &round, contender, seed));
                round.runs.push((contender, runs.collect::<Result<_, _>>()?));
            }
            Ok(round)
        };
        Ok(Self { plan, rounds: single.chain([SEVERAL]).map(play).collect::<Result<_, Error>>()? })
    }
}
