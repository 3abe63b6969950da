#![doc = include_str!("../README.md")]

mod attribute;
mod cases;
#[cfg(feature = "files")]
mod csv;
mod error;
#[cfg(feature = "files")]
mod file;
mod index;
mod learner;
mod query;
mod rules;
mod similarity;
mod strategy;
mod threshold;

pub use attribute::Attribute;
pub use bt_chromosome as chromosome;
pub use cases::{CaseBase, MAX_ACTIONS, MAX_ATTRIBUTES, MAX_NEIGHBOURS};
pub use error::Error;
pub use learner::{Learner, Mode};
pub use query::QueryNode;
pub use rules::{Pruning, Rules};
pub use similarity::similarity;
pub use strategy::{Strategy, Vote};
pub use threshold::Threshold;
