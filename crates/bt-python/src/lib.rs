//! `btlab._native`. Its documentation is in `python/btlab/_native.pyi`.
#![cfg(feature = "extension")]

/// The docstring that the type stubs have for a class, a function or `Class.member`.
macro_rules! stub_doc {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

mod agent;
mod choices;
mod connection;
mod errors;
mod experiment;
mod keys;
mod leaves;
mod settings;
mod shape;
mod source;
mod tally;
mod tree;
mod trial;
mod workers;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        agent::Agent,
        choices::ChoiceLog,
        connection::Connection,
        errors::{Error, GameError, TrialError},
        experiment::Experiment,
        leaves::{Exit, Status},
        shape::Shape,
        source::Source,
        tally::Tally,
        tree::{Library, Signature, Tree},
        trial::{Outcome, Trial},
        world::{World, play_survival},
    };
}
