#![doc = include_str!("../README.md")]

mod description;
mod failure;
pub mod live;
mod loadable;
mod outcome;
mod playthrough;
pub mod protocol;
pub mod replay;
mod stepped;
mod table;
mod tally;
pub mod trace;
mod trial;
mod watch;
mod world;

pub use description::{Case, Description, Role};
pub use failure::Failure;
pub use loadable::{Loadable, Starter};
pub use outcome::Outcome;
pub use playthrough::{Playthrough, Stepper};
pub use protocol::serve;
pub use replay::Replay;
pub use stepped::{Ending, Stepped};
pub use table::{SettingsReader, SettingsSource, WorldTable};
pub use tally::Tally;
pub use trial::{Cast, Trial, TrialId};
pub use watch::Watch;
pub use world::World;
pub use {bt_chromosome as chromosome, fitness_events as fitness};
