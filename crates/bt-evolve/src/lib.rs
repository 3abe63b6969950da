#![doc = include_str!("../README.md")]

mod ask;
#[cfg(feature = "rayon")]
mod driver;
mod error;
mod evaluation;
mod experiment;
mod outcome;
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
pub use experiment::{Evolution, Experiment, Loadable, PerturbBy, Preset, Starter, WorldTable};
pub use outcome::{Failure, Outcome};
pub use run::Run;
pub use score::Score;
pub use search::{Checkpoint, Generation, Search, Summary};
pub use trial::{Cast, Trial, TrialId};
pub use world::{Description, Role, World};
pub use {bt_chromosome as chromosome, fitness_events as fitness, gp_ops as operators};
