#![doc = include_str!("../README.md")]

mod ask;
mod coverage;
mod digest;
#[cfg(feature = "rayon")]
mod driver;
mod error;
mod evaluation;
mod experiment;
mod moments;
mod outcome;
mod padding;
mod profile;
mod pruning;
mod round;
mod run;
mod score;
mod search;
mod seeds;
mod trial;
mod world;

pub use ask::{Ask, AskTell};
#[cfg(feature = "rayon")]
pub use driver::Driver;
pub use error::Error;
pub use evaluation::Evaluation;
pub use experiment::{
    Evolution, Experiment, Loadable, PerturbBy, Preset, Selection, Starter, Technique, WorldTable,
};
pub use outcome::{Failure, Outcome};
pub use pruning::{Pruning, Reason};
pub use run::Run;
pub use score::Score;
pub use search::{Checkpoint, Generation, Search, Stage, Summary};
pub use trial::{Cast, Trial, TrialId};
pub use world::{Case, Description, Role, World};
pub use {bt_chromosome as chromosome, fitness_events as fitness, gp_ops as operators};
