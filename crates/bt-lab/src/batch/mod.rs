//! Runs many searches as one resumable grid of jobs. A sweep and the paper's study are two such grids.

mod grid;
mod plot;
#[cfg(feature = "survival")]
pub(crate) mod study;
pub(crate) mod sweep;

pub(crate) use grid::Grid;
