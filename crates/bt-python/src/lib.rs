//! `btlab._native`. Its documentation is in `python/btlab/_native.pyi`.
#![cfg(feature = "extension")]

mod agent;
mod errors;
mod experiment;
mod leaves;
mod settings;
mod shape;
mod source;
mod tally;
mod tree;
mod trial;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        agent::Agent,
        errors::{Error, TrialError},
        experiment::Experiment,
        leaves::{Exit, Status},
        shape::Shape,
        source::Source,
        tally::Tally,
        tree::{Library, Tree},
        trial::{Outcome, Trial, play_survival},
    };
}
