//! Finds the experiment that a command is to use, and loads it together with its world.

mod choice;
mod common;
mod game;
pub(crate) mod home;
pub(crate) mod trees;
mod world;

pub(crate) use choice::Choice;
pub use choice::load_experiment;
pub(crate) use common::load_common;
pub(crate) use game::{Game, WorldKeys};
pub(crate) use world::{AnyWorld, Loaded, launcher};
#[cfg(feature = "studio")]
pub(crate) use world::{LoadedWorld, StartedWorld};
