//! What the benchmarks and `cargo xtask measure` run.

pub mod sim;
pub mod tick;
