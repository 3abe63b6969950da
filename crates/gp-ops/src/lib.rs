#![doc = include_str!("../README.md")]

mod branch;
mod crossover;
mod cuts;
mod gate;
mod graft;
mod keys;
mod limits;
mod merge;
mod operator;
mod part;
mod point;
mod random;
mod rule;
mod selection;
mod values;
mod variation;
mod wiring;

pub use branch::BranchMutator;
pub use bt_chromosome as chromosome;
pub use crossover::Crossover;
pub use cuts::{cut_unentered, cuts};
pub use gate::{Refusal, admit};
pub use keys::KeyMutator;
pub use limits::Limits;
pub use merge::merge;
pub use operator::{Context, Operator};
pub use part::Part;
pub use point::PointMutator;
pub use random::Random;
pub use rule::RuleMutator;
pub use selection::{Lexicase, elites, tournament};
pub use values::{Deviation, draw as draw_value, readable};
pub use variation::Variation;
pub use wiring::{loose_ends, without_new_unread_writers};
