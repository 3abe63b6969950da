#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod agent;
pub mod build;
mod engine;
mod error;
mod game;
mod kind;
mod layout;
mod observer;
mod program;
mod state;
mod status;
mod tree;

pub use agent::Agent;
pub use error::{Flaw, TreeError};
pub use game::Game;
pub use kind::{Abort, Count};
pub use observer::{NodeId, Observer, Transition};
pub use status::{Directive, Exit, Status};
pub use tree::{MAX_DEPTH, MAX_NODES, Tree};
