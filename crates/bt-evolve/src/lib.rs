#![doc = include_str!("../README.md")]

// The layers, from the bottom. Each imports only from those before it.
mod stats;

mod protocol;

mod experiment;

mod eval;

mod exec;

mod prune;

mod strategy;

mod search;

mod review;

mod choices;

mod config;

mod run;

pub use bt_world::protocol::{Connection, Declaration};
pub use bt_world::{
    Case, Cast, Description, Ending, Failure, Loadable, Outcome, Replay, Role, Starter, Stepped,
    Tally, Trial, TrialId, Watch, World, WorldTable, live, replay, serve, trace,
};
pub use choices::{Breeding, Choices, Specimen};
pub use config::External;
#[cfg(feature = "process")]
pub use config::Launcher;
pub use eval::{Evaluation, LimitCheck, Score, Scoreboard};
#[cfg(feature = "rayon")]
pub use exec::Driver;
pub use exec::{Cancellation, Executor, Finished, Job, Launch, Workers};
#[cfg(feature = "process")]
pub use exec::{GameLog, Processes};
pub use experiment::{
    Axis, Evolution, Experiment, Objectives, PerturbBy, Preset, Selection, Technique, Want,
};
pub use fitness_choices::{Behavior, Better, Choice, Preference, Taste};
pub use protocol::{Ask, AskTell, Error};
pub use prune::{BreadthFirstPruning, Pruning, Reason};
pub use review::{Drawing, Recording, Report, Review};
pub use run::Run;
pub use search::{
    Cell, Champion, Checkpoint, Confirmation, FrontPoint, Generation, Hall, Search, Summary,
};
pub use strategy::Stage;
pub use {bt_chromosome as chromosome, fitness_events as fitness, gp_ops as operators};
