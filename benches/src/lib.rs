//! The workloads that `cargo bench` and `cargo xtask measure` time.

pub mod query;
pub mod sim;
#[cfg(test)]
mod tests;
pub mod tick;
