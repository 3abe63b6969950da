//! What the benchmarks and `cargo xtask measure` run.

pub mod query;
pub mod sim;
pub mod tick;
