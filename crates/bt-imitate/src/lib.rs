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
mod policy;
mod query;
mod rules;
mod similarity;
mod threshold;

pub use attribute::Attribute;
pub use bt_chromosome as chromosome;
pub use cases::{CaseBase, MAX_ACTIONS, MAX_ATTRIBUTES, MAX_NEIGHBOURS};
pub use error::Error;
pub use learner::{Learner, Mode};
pub use policy::Policy;
pub use query::QueryNode;
pub use rules::{RuleLimits, Rules};
pub use similarity::similarity;
pub use threshold::Threshold;
