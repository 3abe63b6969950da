#![doc = include_str!("../README.md")]
#![allow(
    clippy::missing_safety_doc,
    reason = "all functions share the rules at the top of the header"
)]

mod agent;
mod blackboard;
mod caller;
mod code;
#[cfg(feature = "evolve")]
mod evolve;
mod game;
mod handles;
mod pointers;
mod pool;
mod saved;
mod tree;

pub use agent::*;
pub use blackboard::*;
pub use code::*;
#[cfg(feature = "evolve")]
pub use evolve::*;
pub use game::*;
pub use pool::*;
pub use tree::*;
