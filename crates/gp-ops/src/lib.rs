#![doc = include_str!("../README.md")]

mod crossover;
mod limits;
mod operator;
mod part;
mod point;
mod random;
mod selection;
mod values;
mod variation;

pub use bt_chromosome as chromosome;
pub use crossover::Crossover;
pub use limits::Limits;
pub use operator::{Context, Operator};
pub use part::Part;
pub use point::PointMutator;
pub use random::Random;
pub use selection::{elites, tournament};
pub use values::Deviation;
pub use variation::Variation;
