#![doc = include_str!("../README.md")]

mod ask;
mod batch;
mod breadth_first;
mod coverage;
mod digest;
#[cfg(feature = "rayon")]
mod driver;
mod error;
mod evaluation;
mod experiment;
mod external;
mod invalid;
pub mod live;
mod moments;
mod outcome;
mod padding;
mod playthrough;
mod profile;
mod pruning;
pub mod replay;
mod review;
mod round;
mod run;
mod score;
mod search;
mod seeds;
mod stepped;
mod tally;
mod trial;
mod watch;
mod world;

pub use ask::{Ask, AskTell};
pub use breadth_first::BreadthFirstPruning;
#[cfg(feature = "rayon")]
pub use driver::Driver;
pub use error::Error;
pub use evaluation::Evaluation;
pub use experiment::{
    Axis, Evolution, Experiment, Loadable, PerturbBy, Preset, Selection, Starter, Technique,
    WorldTable,
};
pub use external::External;
pub use outcome::{Failure, Outcome};
pub use pruning::{Pruning, Reason};
pub use replay::Replay;
pub use review::{Drawing, Recording, Report, Review};
pub use run::Run;
pub use score::Score;
pub use search::{
    Cell, Champion, Checkpoint, Confirmation, Generation, Hall, Search, Stage, Summary,
};
pub use stepped::{Ending, Stepped};
pub use tally::Tally;
pub use trial::{Cast, Trial, TrialId};
pub use watch::Watch;
pub use world::{Case, Description, Role, World};
pub use {bt_chromosome as chromosome, fitness_events as fitness, gp_ops as operators};
