#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod agent;
pub mod blackboard;
pub mod build;
mod encoding;
mod engine;
mod error;
#[cfg(feature = "file")]
pub mod file;
mod game;
mod kind;
mod layout;
mod observer;
mod pool;
mod program;
mod snapshot;
mod state;
mod status;
mod tree;

pub use agent::Agent;
pub use error::{Flaw, TreeError};
pub use game::Game;
pub use kind::{Abort, Count, Ends, NodeRole};
pub use observer::{NodeId, Observed, Observer, Transition};
pub use pool::{AgentId, Pool, StaleAgent};
pub use snapshot::{Snapshot, SnapshotError};
pub use status::{Directive, Exit, Status};
pub use tree::{MAX_DEPTH, MAX_NODES, Tree};
