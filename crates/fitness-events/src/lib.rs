#![doc = include_str!("../README.md")]

mod curve;
mod error;
mod fitness;
mod ledger;
mod limit;
mod measures;
mod roster;
mod scorer;
mod term;

pub use curve::Curve;
pub use error::Error;
pub use fitness::{Combiner, Fitness};
pub use ledger::Ledger;
pub use limit::{Bound, Limit};
pub use measures::{MeasureKey, Measures, TREE_SIZE};
pub use roster::Roster;
pub use scorer::Scorer;
pub use term::Term;
