//! Makes trees smaller by trials, and pads them where the fitness function pays for size.

mod breadth_first;
mod cutting;
mod padding;
mod same_behavior;

pub use breadth_first::BreadthFirstPruning;
pub(crate) use padding::{Padding, size_terms};
pub use same_behavior::{Pruning, Reason};
